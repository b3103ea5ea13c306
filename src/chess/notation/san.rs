//! Algebraic notation: written as PGN wants it, and read as people write it.

pub mod paths;

use shakmaty::san::SanPlus;

use super::illegal::explain;
use super::written::Written;
use crate::chess::rules::{Move, Position};

/// Why a text gives no move. The Laws punish only the last kind.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SanError {
    #[error("it is not a move in algebraic notation")]
    Unreadable,
    #[error("it could mean {0}")]
    Ambiguous(String),
    #[error("{0}")]
    Illegal(String),
}

pub fn write_san(position: &Position, mv: Move) -> String {
    SanPlus::from_move(position.to_chess(), position.to_shakmaty_move(mv)).to_string()
}

/// The number that goes before a move from `position`: `12.` for White, `12...` for Black.
pub fn move_number(position: &Position) -> String {
    format!("{}{}", position.fullmoves(), position.turn().fold_wb(".", "..."))
}

/// Each move of a legal line that starts at `position`.
pub fn write_line(position: &Position, moves: &[Move]) -> Vec<String> {
    let mut position = position.clone();
    let write = |&mv: &Move| {
        let san = write_san(&position, mv);
        position.play(mv);
        san
    };
    moves.iter().map(write).collect()
}

/// Written moves from `position` with their numbers: `12... Nf6 13. e5 Nd5`.
pub fn number_line(position: &Position, moves: &[String]) -> String {
    let first = u64::from(position.fullmoves()) * 2 + u64::from(position.turn().is_black());
    let numbered = (first..).zip(moves).map(|(ply, san)| match ply % 2 {
        _ if ply == first => format!("{} {san}", move_number(position)),
        0 => format!("{}. {san}", ply / 2),
        _ => san.clone(),
    });
    numbered.collect::<Vec<_>>().join(" ")
}

/// Reads PGN's forms, those of FIDE's Appendix C (`0-0`, `ed4`, `d8Q`, `exd6e.p.`), figurines, and coordinates.
pub fn parse_san(position: &Position, text: &str) -> Result<Move, SanError> {
    let written = Written::parse(text).ok_or(SanError::Unreadable)?;
    let mut moves = position.legal_moves();
    moves.retain(|&mut mv| written.describes(position, mv));
    match moves.as_slice() {
        [mv] => Ok(*mv),
        [] => Err(SanError::Illegal(explain(position, written))),
        _ => Err(SanError::Ambiguous(moves.iter().map(|&mv| write_san(position, mv)).collect::<Vec<_>>().join(" or "))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::rules::testing::{position_and_move, random_positions};

    #[test]
    fn every_move_reads_back_from_its_notation() {
        for position in random_positions(3, 600) {
            for mv in position.legal_moves() {
                assert_eq!(parse_san(&position, &write_san(&position, mv)), Ok(mv));
                assert_eq!(parse_san(&position, &format!("{mv:?}")), Ok(mv));
            }
        }
    }

    #[test]
    fn appendix_c_forms_and_figurines_are_read() {
        let fen = "r3k3/1P6/8/3pP3/8/8/8/R3K1NR w Q d6";
        for (uci, texts) in [
            ("e1c1", "0-0-0 o-o-o O-O-O+ e1c1 O\u{2013}O\u{2013}O"),
            ("e5d6", "exd6 ed6 exd6e.p. e5xd6 e:d6 e5-d6"),
            ("b7b8q", "b8Q b8=Q++ b8=q b8(Q)# b7b8q"),
            ("b7a8n", "bxa8N ba8=N"),
            ("g1f3", "Nf3!? Ng1f3 Ng1-f3 Nxf3 \u{2658}f3 \u{265e}f3 nf3 Nf3(=) Nf3+-"),
            ("e5e6", "e6 Pe6"),
        ] {
            let (position, mv) = position_and_move(fen, uci);
            texts.split(' ').for_each(|text| assert_eq!(parse_san(&position, text), Ok(mv), "{text}"));
        }
    }

    #[test]
    fn foreign_letters_and_ambiguity_are_refused_not_guessed() {
        let (position, _) = position_and_move("4k3/8/8/8/8/5P2/4K3/R6R w - -", "a1d1");
        assert_eq!(parse_san(&position, "Rd1"), Err(SanError::Ambiguous("Rad1 or Rhd1".into())));
        for text in ["Sf4", "Tad1", "", "x", "f9", "Rd1d1d1"] {
            assert_eq!(parse_san(&position, text), Err(SanError::Unreadable), "{text}");
        }
    }
}
