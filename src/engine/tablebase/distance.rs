//! How far a won or lost position is from the next capture, pawn move or mate: the tables' DTZ.

use super::Tablebases;
use crate::chess::rules::{FIFTY_MOVES, Move, Position};

fn has_arrived(position: &Position) -> bool {
    position.halfmoves() == 0 || position.is_checkmate()
}

impl Tablebases {
    /// In plies with best play, `mv` included. The move must not draw. `None` without the DTZ table.
    pub fn distance_by(&self, position: &Position, mv: Move) -> Option<u32> {
        let child = position.after(mv);
        if has_arrived(&child) {
            return Some(1);
        }
        Some(1 + self.answer(self.tables.probe_dtz(&child.to_chess()))?.ignore_rounding().0.unsigned_abs())
    }

    /// `first`, and the play that covers that distance: the winner hurries, and the loser delays.
    pub fn line_by(&self, position: &Position, first: Move) -> Vec<Move> {
        let (mut line, mut position) = (vec![first], position.after(first));
        while !has_arrived(&position)
            && line.len() < FIFTY_MOVES.into()
            && let Some(Some((best, _))) = self.answer(self.tables.best_move(&position.to_chess()))
            && let Some(mv) = position.legal_moves().into_iter().find(|&mv| position.to_shakmaty_move(mv) == best)
        {
            position.play(mv);
            line.push(mv);
        }
        line
    }
}
