//! A typed move: legal, illegal, or a slip of the fingers that names no move.

use shakmaty::{File, Rank, Role, Square, attacks};

use crate::notation::{SanError, parse_san};
use crate::rules::{Move, Position};

pub enum Typed {
    Legal(Move),
    /// The mover has such a man, and it may not go there. The path is known if only one man can be meant.
    Illegal {
        why: String,
        path: Option<(Square, Square)>,
    },
    /// Why the text names no move.
    Slip(String),
}

/// The text as typed, and then as it would be with its case mended.
fn spellings(text: &str) -> [String; 3] {
    let lower = text.to_lowercase();
    let mut letters = lower.chars();
    let capitalised = letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect();
    [text.to_owned(), capitalised, lower]
}

pub fn read(position: &Position, text: &str) -> Typed {
    // A move may come with its number, as on a score sheet.
    let after_digits = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let bare = if after_digits.starts_with('.') { after_digits.trim_start_matches('.') } else { text };
    // No move has a second word that is a move too: that would be two moves.
    let is_move = |word: &str| word.len() > 2 && parse_san(position, word) != Err(SanError::Unreadable);
    let two_moves = bare.split_whitespace().count() > 1 && bare.split_whitespace().skip(1).any(is_move);
    let spellings = spellings(&bare.replace(' ', ""));
    let mut readings = spellings.iter().map(|spelling| (spelling, parse_san(position, spelling)));
    match readings.find(|(_, reading)| *reading != Err(SanError::Unreadable)).filter(|_| !two_moves) {
        // Whoever writes a capture has misread the board or mistyped the square, and would not want the quiet move.
        Some((spelling, Ok(mv))) if spelling.contains('x') && !mv.is_capture() => {
            Typed::Slip(format!("{text:.20} names no move: there is nothing on {} to capture.", mv.to()))
        }
        Some((_, Ok(mv))) => Typed::Legal(mv),
        // `bc4` is a pawn's capture if there is one, and otherwise a bishop's move.
        Some((spelling, Err(_)))
            if spelling.strip_prefix('b').is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
                && let Ok(mv) = parse_san(position, &spellings[1]) =>
        {
            Typed::Legal(mv)
        }
        Some((spelling, Err(SanError::Illegal(why)))) => match paths(position, spelling).as_slice() {
            [] => Typed::Slip(format!("{text:.20} names no move: {why}.")),
            &[path] => Typed::Illegal { why, path: Some(path) },
            _ => Typed::Illegal { why, path: None },
        },
        Some((_, Err(error))) => Typed::Slip(format!("{text:.20} is not clear: {error}.")),
        None => Typed::Slip(format!("\"{text:.20}\" is not a move or a command. Type help for a list.")),
    }
}

/// The origins and target that a readable move could mean, among the mover's men.
fn paths(position: &Position, text: &str) -> Vec<(Square, Square)> {
    let (turn, king) = (position.turn(), position.king(position.turn()));
    let circles = text.matches(['O', 'o', '0']).count();
    if circles >= 2 {
        return vec![(king, Square::from_coords(if circles == 2 { File::G } else { File::C }, king.rank()))];
    }
    let Some(end) = text.rfind(|c| Rank::from_char(c).is_some()) else { return Vec::new() };
    let mut letters: Vec<char> = text[..=end].chars().filter(|c| c.is_alphanumeric() && *c != 'x').collect();
    let (rank, file) = (letters.pop().and_then(Rank::from_char), letters.pop().and_then(File::from_char));
    let Some(to) = file.zip(rank).map(|(file, rank)| Square::from_coords(file, rank)) else { return Vec::new() };

    let figurine = text.chars().find_map(|c| "♙♘♗♖♕♔♟♞♝♜♛♚".chars().position(|figurine| figurine == c));
    let letter = letters.first().filter(|c| c.is_uppercase()).and_then(|&c| Role::from_char(c));
    let file = letters.iter().find_map(|&c| File::from_char(c));
    let rank = letters.iter().find_map(|&c| Rank::from_char(c));
    let named = letter.or(figurine.map(|index| Role::ALL[index % Role::ALL.len()]));
    let role = named.or((file.is_none() || rank.is_none()).then_some(Role::Pawn));
    let file = file.or((role == Some(Role::Pawn)).then_some(to.file()));
    let fits = |from: &Square| {
        *from != to
            && role.is_none_or(|role| position.role_at(*from) == Some(role))
            && file.is_none_or(|file| file == from.file())
            && rank.is_none_or(|rank| rank == from.rank())
    };
    let men: Vec<Square> = position.by_color(turn).into_iter().filter(fits).collect();
    // Of two like men, the one whose way of moving leads there is meant.
    let leads_there = |from: &&Square| {
        position.piece_at(**from).is_some_and(|man| attacks::attacks(**from, man, Default::default()).contains(to))
    };
    let likely: Vec<Square> = men.iter().filter(leads_there).copied().collect();
    (if likely.is_empty() { men } else { likely }).into_iter().map(|from| (from, to)).collect()
}
