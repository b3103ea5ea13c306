//! FEN, with Shredder and X-FEN castling, and the position part of EPD.

use shakmaty::fen::Fen;

use crate::rules::{Game, Position, Repair};

/// Why a text gives no position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct FenError(String);

/// Reads four to six fields. EPD operations after them are passed over.
pub fn parse_fen(text: &str) -> Result<(Position, Vec<Repair>), FenError> {
    let words = text.split(';').next().unwrap_or_default().split_whitespace();
    let is_field = |&(index, word): &(usize, &str)| index < 4 || !word.starts_with(char::is_alphabetic);
    let fields: Vec<&str> = words.enumerate().take_while(is_field).map(|(_, word)| word).take(6).collect();
    if fields.len() < 4 {
        return Err(FenError("a FEN needs the board, the side to move, castling rights and en passant square".into()));
    }
    let setup = fields.join(" ").parse::<Fen>().map_err(|error| FenError(error.to_string()))?.into_setup();
    if setup.pockets.is_some() || setup.remaining_checks.is_some() {
        return Err(FenError("this FEN is for a chess variant".into()));
    }
    Position::from_setup(setup).map_err(|error| FenError(format!("impossible position: {error}")))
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
