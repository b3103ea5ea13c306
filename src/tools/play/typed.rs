//! A typed move: legal, illegal, or a slip of the fingers that names no move.

use shakmaty::{Role, Square};

use crate::chess::notation::{Letters, SanError, mentions_a_move, parse_san, paths_meant};
use crate::chess::rules::{Move, Position};

pub enum Typed {
    Legal(Move),
    /// The side to move has such a piece, and it may not go there. The path is known if only one piece can be meant.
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
    let capitalised = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
    [text.to_owned(), capitalised, lower]
}

/// Whether a capture along this path has a piece to aim at, be it legal or not.
fn has_victim(position: &Position, from: Square, to: Square) -> bool {
    let passed = Square::from_coords(to.file(), from.rank());
    let is_en_passant =
        position.role_at(from) == Some(Role::Pawn) && position.pieces(!position.turn(), Role::Pawn).contains(passed);
    position.occupied().contains(to) || is_en_passant
}

pub fn read(position: &Position, text: &str, letters: &Letters) -> Typed {
    // A move may come with its number, as on a score sheet.
    let after_digits = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let bare = if after_digits.starts_with('.') { after_digits.trim_start_matches('.') } else { text };
    // No move has a second word that is a move too: that would be two moves.
    let is_move = |word: &str| word.len() > 2 && parse_san(position, word) != Err(SanError::Unreadable);
    let two_moves = bare.split_whitespace().count() > 1 && bare.split_whitespace().skip(1).any(is_move);
    let nothing_on =
        |to: Square| Typed::Slip(format!("{text:.20} names no move: there is nothing on {to} to capture."));
    let spellings = spellings(&bare.replace(' ', "")).map(|spelling| letters.translate(&spelling).map(String::from));
    let mut readings = spellings.iter().flatten().map(|spelling| (spelling, parse_san(position, spelling)));
    match readings.find(|(_, reading)| *reading != Err(SanError::Unreadable)).filter(|_| !two_moves) {
        // Whoever writes a capture has misread the board or mistyped the square, and would not want the quiet move.
        Some((spelling, Ok(mv))) if spelling.contains('x') && !mv.is_capture() => nothing_on(mv.to()),
        Some((_, Ok(mv))) => Typed::Legal(mv),
        // `bc4` is a pawn's capture if there is one, and otherwise a bishop's move. So is `df3` with a German queen.
        Some((spelling, Err(_)))
            if matches!(spelling.as_bytes(), [b'a'..=b'h', second, ..] if !second.is_ascii_digit())
                && let Ok(capitalised) = &spellings[1]
                && let Ok(mv) = parse_san(position, capitalised)
                && (mv.is_capture() || !spelling.contains('x')) =>
        {
            Typed::Legal(mv)
        }
        Some((spelling, Err(SanError::Illegal(why)))) => match paths_meant(position, spelling).as_slice() {
            [] => Typed::Slip(format!("{text:.20} names no move: {why}.")),
            &[(from, to), ..] if spelling.contains('x') && !has_victim(position, from, to) => nothing_on(to),
            &[path] => Typed::Illegal { why, path: Some(path) },
            _ => Typed::Illegal { why, path: None },
        },
        Some((_, Err(error))) => Typed::Slip(format!("{text:.20} is not clear: {error}.")),
        None if mentions_a_move(bare)
            && let Err(why) = &spellings[0] =>
        {
            Typed::Slip(format!("{text:.20} is not clear: {why}."))
        }
        None => Typed::Slip(format!("\"{text:.20}\" is not a move or a command. Type help for a list.")),
    }
}
