//! A DGT board is told the result by putting both kings in the centre, and may record that as moves.

use shakmaty::{Color, Square};

use super::Record;
use super::lexer::{Lexer, Token};
use crate::chess::notation::{Letters, write_san};

/// Begins the comment that keeps the signal. A game that has it has already lost its signal.
const COMMENT: &str = "Probably the board's signal for the result:";
/// DGT's broadcasting program writes this tag.
const LIVE_BOARD_TAG: &str = "LiveChessVersion";
const KINGS: usize = 2;

/// Light squares mean that White has won, dark ones that Black has, and one of each a draw.
fn is_signal(record: &Record, english: &str) -> bool {
    let square = english.trim_end_matches(['+', '#']).strip_prefix('K').and_then(|to| to.parse::<Square>().ok());
    square.is_some_and(|square| {
        shakmaty::Bitboard::CENTER.contains(square)
            && (record.is_drawn() || record.winner() == Some(Color::from_white(square.is_light())))
    })
}

/// The moves and comments of `unread`, if its moves are all signals.
fn illegal_signal(record: &Record, unread: &str, letters: &Letters) -> Option<(Vec<String>, Vec<String>)> {
    let (mut moves, mut comments) = (Vec::new(), Vec::new());
    for lexeme in Lexer::new(unread, 1) {
        match lexeme.token {
            Token::Word(word) if is_signal(record, &letters.translate(word).ok()?) => moves.push(word.to_owned()),
            Token::Comment(text) => comments.push(text.to_owned()),
            Token::Number(_) | Token::Result(_) => {}
            _ => return None,
        }
    }
    (1..=KINGS).contains(&moves.len()).then_some((moves, comments))
}

/// The last move, if it may be a signal. One that ends the game, or that somebody has annotated, was played.
fn legal_signal(record: &Record) -> Option<String> {
    let (game, annotation) = (&record.game, record.annotations.last()?);
    let san = write_san(&game.positions()[game.plies() - 1], (*game.moves().last()?)?);
    let is_plain = annotation.glyphs.is_empty() && annotation.variations.is_empty();
    (is_signal(record, &san) && is_plain && !game.is_over_or_claimable()).then_some(san)
}

/// Turns a signal at the game's end into a comment, and returns a note of it. `unread` follows a fault, if there was
/// one. A legal move to the centre is common enough to be taken for a signal only in a live board's own record.
pub fn remove(record: &mut Record, unread: Option<&str>, letters: &Letters) -> Option<String> {
    let (mut moves, mut comments) =
        unread.map_or(Some(Default::default()), |text| illegal_signal(record, text, letters))?;
    let is_from_board = record.tag(LIVE_BOARD_TAG).is_some() && !record.closing.contains(COMMENT);
    while is_from_board
        && moves.len() < KINGS
        && let Some(san) = legal_signal(record)
    {
        record.game.take_back();
        record.annotations.pop();
        comments.splice(..0, record.comments.pop());
        moves.insert(0, san);
    }
    let moves = Some(moves.join(" ")).filter(|moves| !moves.is_empty())?;
    record.read_comment(&format!("{COMMENT} {moves}."));
    comments.iter().for_each(|text| record.read_comment(text));
    Some(format!("{moves} is probably a DGT board's signal for the result, and is kept as a comment"))
}
