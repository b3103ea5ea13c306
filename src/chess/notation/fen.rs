//! FEN, with Shredder and X-FEN castling, and the position part of EPD.

use shakmaty::fen::Fen;
use shakmaty::{Board, Square};

use crate::chess::rules::{Game, Position, Repair};

/// The board, the side to move, castling rights and the en passant square. Two counters may follow.
pub(super) const POSITION_FIELDS: usize = 4;
const ALL_FIELDS: usize = POSITION_FIELDS + 2;

/// Why a text gives no position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct FenError(String);

/// Reads four to six fields. Of any EPD operations after them, only the two counters matter here.
pub fn parse_fen(text: &str) -> Result<(Position, Vec<Repair>), FenError> {
    let words: Vec<&str> = text.split(';').next().unwrap_or_default().split_whitespace().collect();
    let is_field = |&(index, word): &(usize, &&str)| index < POSITION_FIELDS || !word.starts_with(char::is_alphabetic);
    let (fields, rest) = words.split_at(words.iter().enumerate().take_while(is_field).take(ALL_FIELDS).count());
    if fields.len() < POSITION_FIELDS {
        return Err(FenError("a FEN needs the board, the side to move, castling rights and en passant square".into()));
    }
    // An operation ends in a semicolon, or at least is a plain word. Anything else may be a move that would be lost.
    if let Some(word) = rest.first().filter(|word| !text.contains(';') && !word.chars().all(|c| c.is_ascii_lowercase()))
    {
        return Err(FenError(format!("\"{word:.20}\" follows the FEN; write \"moves\" before any moves")));
    }
    let mut setup = fields.join(" ").parse::<Fen>().map_err(|error| FenError(error.to_string()))?.into_setup();
    let counter = |opcode: &str| {
        let operations = std::iter::once(rest.join(" ")).chain(text.split(';').skip(1).map(str::to_owned));
        operations.filter_map(|operation| operation.trim().strip_prefix(opcode)?.trim().parse::<u32>().ok()).next()
    };
    setup.halfmoves = counter("hmvc").unwrap_or(setup.halfmoves);
    setup.fullmoves = counter("fmvn").and_then(std::num::NonZeroU32::new).unwrap_or(setup.fullmoves);
    if setup.pockets.is_some() || setup.remaining_checks.is_some() {
        return Err(FenError("this FEN is for a chess variant".into()));
    }
    Position::from_setup(setup).map_err(|error| FenError(format!("impossible position: {error}")))
}

/// The pieces of a FEN that need not give a position. A diagram needs nothing else, and a teacher's may have no kings.
pub fn parse_board(text: &str) -> Option<Board> {
    let mut words = text.split_whitespace();
    let board = words.next()?.parse().ok()?;
    // A word that is no field in its place may be a move, which would be lost.
    let is_field = |(index, word): (usize, &str)| match index {
        _ if word.parse::<u32>().is_ok() => true,
        0 => matches!(word, "w" | "b" | "W" | "B"),
        1 => word.chars().all(|c| matches!(c.to_ascii_lowercase(), '-' | 'k' | 'q' | 'a'..='h')),
        2 => word == "-" || word.parse::<Square>().is_ok(),
        _ => false,
    };
    words.enumerate().all(is_field).then_some(board)
}

pub fn write_fen(position: &Position) -> String {
    Fen::try_from_setup(position.to_setup()).unwrap_or_else(|lossy| lossy.ignore()).to_string()
}

impl Game {
    /// A game that starts from a FEN. Castling rights and an en passant square that the board rules out are dropped.
    pub fn from_fen(fen: &str) -> Result<Self, FenError> {
        Ok(Self::starting_at(parse_fen(fen)?.0))
    }

    /// The current position. It names an en passant square only if the capture is legal.
    pub fn fen(&self) -> String {
        write_fen(self.position())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_stale_and_epd_forms_are_read() {
        for (text, fen, repairs) in [
            ("4k3/8/8/8/8/8/8/R3K3\tb  Q -", "4k3/8/8/8/8/8/8/R3K3 b Q - 0 1", 0),
            ("4k3/8/8/8/8/8/8/R3K3 w - - hmvc 150; fmvn 100;", "4k3/8/8/8/8/8/8/R3K3 w - - 150 100", 0),
            ("4k3/8/8/8/8/8/8/R3K3 w A - 120 0", "4k3/8/8/8/8/8/8/R3K3 w Q - 120 1", 0),
            ("4k3/8/8/8/8/8/8/R3K3 w KQk e6 3", "4k3/8/8/8/8/8/8/R3K3 w Q - 3 1", 2),
            ("4k3/8/8/8/8/8/8/R3K3 w - - bm Ra8; id \"1 2\";", "4k3/8/8/8/8/8/8/R3K3 w - - 0 1", 0),
            ("4k3/8/8/8/8/8/8/R3K3 w - - 99999999 7 ;D1 15", "4k3/8/8/8/8/8/8/R3K3 w - - 65535 7", 0),
        ] {
            let (position, found) = parse_fen(text).unwrap();
            assert_eq!((write_fen(&position).as_str(), found.len()), (fen, repairs));
        }
    }

    #[test]
    fn a_refusal_names_its_cause() {
        for (text, cause) in [
            ("nonsense", "needs the board"),
            ("4k3/8/8/8/8/8/8/4K3 w - - 0 1 e1e2", "follows the FEN"),
            ("4k3/8/8/8/8/8/8/4K3 x - -", "turn"),
            ("4k3/8/8/8/8/8/8/4K3 w - - -1 1", "halfmove"),
            ("4k3/8/8/8/8/8/8/4K3[Q] w - -", "variant"),
            ("4k3/8/8/8/8/8/8/8 w - -", "white has 0 kings"),
            ("4k3/4R3/8/8/8/8/8/4K3 w - -", "black is in check"),
            ("P3k3/8/8/8/8/8/8/4K3 w - -", "a8"),
            ("4k3/8/8/8/8/P7/PPPPPPPP/4K3 w - -", "9 pawns"),
            ("kBQQQQQQ/BR5Q/Q6Q/Q6Q/Q6Q/Q6Q/Q6Q/KQQQQQQQ w - -", "the limit is 16"),
        ] {
            let error = parse_fen(text).unwrap_err().to_string();
            assert!(error.contains(cause), "{text}: {error}");
        }
    }
}
