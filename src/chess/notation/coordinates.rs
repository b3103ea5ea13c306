//! Moves as UCI writes them: `e2e4`, `e7e8q`, and castling as `e1g1` or, in Chess960, `e1h1`.

use shakmaty::CastlingMode;
use shakmaty::uci::UciMove;

use crate::chess::rules::{Game, Move};

/// A pass, or no move at all.
pub const NULL_MOVE: &str = "0000";

/// Why a text is not a move that can be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct MoveError(String);

impl Game {
    /// Plays a move given in UCI notation. `0000` passes the turn, unless the side to move is in check.
    pub fn play(&mut self, text: &str) -> Result<(), MoveError> {
        match text {
            NULL_MOVE if self.position().in_check() => return Err(MoveError("a player in check cannot pass".into())),
            NULL_MOVE => self.push_null(),
            _ => self.push(self.parse_move(text)?),
        }
        Ok(())
    }

    /// The moves open to the player to move, in UCI notation.
    pub fn legal_moves(&self) -> Vec<String> {
        self.position().legal_moves().into_iter().map(|mv| self.write_move(mv)).collect()
    }

    pub(crate) fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        let uci: UciMove =
            text.to_ascii_lowercase().parse().map_err(|_| MoveError(format!("\"{text:.20}\" is not a move")))?;
        // King-takes-rook is never ambiguous, so it is understood in ordinary chess too.
        let is_meant = |mv: &Move| mv.uci(self.castling_mode()) == uci || mv.uci(CastlingMode::Chess960) == uci;
        self.position().legal_moves().into_iter().find(is_meant).ok_or_else(|| MoveError(format!("{uci} is not legal")))
    }

    pub(crate) fn write_move(&self, mv: Move) -> String {
        mv.uci(self.castling_mode()).to_string()
    }
}
