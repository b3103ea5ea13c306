//! Moves and positions as text: by the board's letters, or by the numbers 1 to 32 of the game's literature.

use std::fmt;

use shakmaty::{Bitboard, ByColor, Color, Square};

use super::rules::far_row;
use super::{DARK, LIGHT, Move, Position};

const MAX_PIECES: usize = 12;

pub fn side_name(side: Color) -> &'static str {
    side.fold_wb("Light", "Dark")
}

/// The numbers run from Dark's right hand, rank by rank.
fn number(square: Square) -> usize {
    4 * square.rank() as usize + (7 - square.file() as usize) / 2 + 1
}

fn read_square(word: &str) -> Option<Square> {
    word.parse().ok().or_else(|| Bitboard::DARK_SQUARES.into_iter().find(|&square| word.parse() == Ok(number(square))))
}

impl Move {
    fn spelled(&self, spell: impl Fn(Square) -> String) -> String {
        let squares: Vec<String> = self.path.iter().copied().map(spell).collect();
        squares.join(if self.captured.any() { "x" } else { "-" })
    }

    /// `11-15`
    pub(super) fn in_numbers(&self) -> String {
        self.spelled(|square| number(square).to_string())
    }
}

/// `c3-d4` or `c3xe5xg7`
impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelled(|square| square.to_string()))
    }
}

/// The squares that `text` names, if it is nothing but squares.
pub fn read_path(text: &str) -> Option<Vec<Square>> {
    // A letter starts a square, so `c3d4` needs nothing between.
    let spaced: String =
        text.to_lowercase().chars().flat_map(|c| c.is_alphabetic().then_some(' ').into_iter().chain([c])).collect();
    let words = spaced.split(|c: char| c.is_whitespace() || "x-:,\u{d7}\u{2013}".contains(c));
    words.filter(|word| !word.is_empty()).map(read_square).collect::<Option<Vec<_>>>().filter(|path| !path.is_empty())
}

fn either<'a>(moves: impl IntoIterator<Item = &'a Move>) -> String {
    moves.into_iter().map(Move::to_string).collect::<Vec<_>>().join(" or ")
}

/// The move along `path`, or why there is none. Where only one move fits, its two ends will do, or its last square.
pub fn read_move(position: &Position, path: &[Square]) -> Result<Move, String> {
    let moves = position.moves();
    let having = |test: &dyn Fn(&Move) -> bool| moves.iter().filter(|mv| test(mv)).collect::<Vec<_>>();
    let begun = having(&|mv| path.len() > 1 && mv.path.starts_with(path));
    let shortened = having(&|mv| path == [mv.from(), mv.to()] || path == [mv.to()]);
    match (&begun[..], &shortened[..]) {
        ([mv], _) if mv.path.len() == path.len() => Ok((*mv).clone()),
        ([_, ..], _) => Err(format!("the piece must go on capturing: {}", either(begun))),
        ([], [mv]) => Ok((*mv).clone()),
        ([], [_, ..]) => Err(format!("it could be {}", either(shortened))),
        ([], []) => Err(explain(position, &moves, path)),
    }
}

/// Why `path` is none of the legal `moves`, nor part of one.
fn explain(position: &Position, moves: &[Move], path: &[Square]) -> String {
    let (side, own) = (side_name(position.turn), position.pieces[position.turn]);
    let whole = moves.iter().find(|mv| path.starts_with(&mv.path));
    let is_backwards = |from: Square, to: Square| {
        let to_go = |square: Square| square.rank().distance(far_row(position.turn));
        !position.kings.contains(from) && to_go(to) > to_go(from)
    };
    match (path, whole) {
        _ if path.iter().any(|square| square.is_light()) => {
            "the pieces stay on the dark squares, moving diagonally".into()
        }
        (&[from, _, ..], _) if !own.contains(from) => format!("{side} has no piece on {from}"),
        (_, Some(mv)) if position.crowns(mv) => format!("the piece is crowned on {}, which ends the turn", mv.to()),
        (_, Some(mv)) => format!("the move ends on {}", mv.to()),
        _ if moves.iter().any(|mv| mv.captured.any()) => format!("{side} must capture: {}", either(moves)),
        (&[from, to, ..], _) if is_backwards(from, to) => "only a king moves backwards".into(),
        (&[_, to, ..], _) if position.occupied().contains(to) => format!("{to} is not empty"),
        ([_, _, ..], _) => "a piece moves one square diagonally, or jumps over one of the other side's".into(),
        _ => "give the piece's square, and then where it goes".into(),
    }
}

/// PDN's form, in which Dark is Black: `B:W18,K22:B1-3`.
pub fn read_position(fen: &str) -> Result<Position, String> {
    let fen = fen.replace(char::is_whitespace, "").to_lowercase();
    let side = |text: &str| text.chars().next().and_then(Color::from_char);
    let fields: Vec<&str> = fen.trim_end_matches('.').split(':').collect();
    let (turn, lists) = match fields[..] {
        [turn @ ("b" | "w"), first, second] if side(first).is_some_and(|first| side(second) == Some(!first)) => {
            (Color::from_white(turn == "w"), [first, second])
        }
        _ => return Err("a position is the side to move and each side's squares, as in B:W18,K22:B1-3".into()),
    };
    let mut position = Position { pieces: ByColor::default(), kings: Bitboard::EMPTY, turn };
    for list in lists {
        let owner = Color::from_white(list.starts_with('w'));
        for word in list[1..].split(',').filter(|word| !word.is_empty()) {
            let (is_king, squares) = word.strip_prefix('k').map_or((false, word), |rest| (true, rest));
            let (first, last) = squares.split_once('-').unwrap_or((squares, squares));
            let ends = [first, last].map(|end| read_square(end).filter(|square| square.is_dark()).map(number));
            let range = ends[0].zip(ends[1]).map(|(first, last)| first..=last).filter(|range| !range.is_empty());
            let range = range.ok_or_else(|| format!("{word:.12} is not a dark square, or a range of them"))?;
            for square in Bitboard::DARK_SQUARES.into_iter().filter(|&square| range.contains(&number(square))) {
                if position.occupied().contains(square) {
                    return Err(format!("there are two pieces on {} ({square})", number(square)));
                }
                position.pieces[owner].add(square);
                position.kings.set(square, is_king || square.rank() == far_row(owner));
            }
        }
        if position.pieces[owner].count() > MAX_PIECES {
            return Err(format!("{} has more than {MAX_PIECES} pieces", side_name(owner)));
        }
    }
    Ok(position)
}

pub(super) fn write_position(position: &Position) -> String {
    let spell = |square| format!("{}{}", if position.kings.contains(square) { "K" } else { "" }, number(square));
    let [light, dark] = [LIGHT, DARK].map(|side| position.pieces[side].into_iter().map(spell).collect::<Vec<_>>());
    format!("{}:W{}:B{}", position.turn.fold_wb('W', 'B'), light.join(","), dark.join(","))
}
