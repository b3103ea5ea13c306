//! What `passant-lab` needs of a [`Game`] beyond its stable surface.

use super::{Game, Move, Position};

/// Each method is the crate's own of the same name.
pub trait GameInternals {
    fn starting_at(start: Position) -> Self;
    fn position(&self) -> &Position;
    fn positions(&self) -> &[Position];
    fn push(&mut self, mv: Move);
    fn is_over_or_claimable(&self) -> bool;
}

impl GameInternals for Game {
    fn starting_at(start: Position) -> Self {
        Self::starting_at(start)
    }

    fn position(&self) -> &Position {
        self.position()
    }

    fn positions(&self) -> &[Position] {
        self.positions()
    }

    fn push(&mut self, mv: Move) {
        self.push(mv);
    }

    fn is_over_or_claimable(&self) -> bool {
        self.is_over_or_claimable()
    }
}
