//! "Can this side still mate?", by any series of legal moves, with the opponent helping.
//!
//! The method follows Miguel Ambrona's *A Practical Algorithm for Chess Unwinnability* (2022) in pairing a static
//! analysis of where each piece can ever go with a search for a helpmate. A yes comes with its line, a no is a proof,
//! and anything else is undecided. The move-count and repetition rules are not considered.

mod helpmate;
mod mobility;
mod nets;
mod plan;
#[cfg(test)]
mod tests;

use shakmaty::Color;

use super::{Move, Position};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CanMate {
    /// With a line that ends in the mate.
    Yes(Vec<Move>),
    No,
    Undecided,
}

impl CanMate {
    pub fn as_bool(&self) -> Option<bool> {
        (*self != Self::Undecided).then_some(*self != Self::No)
    }
}

/// How many moves one question may try. Counting moves and not time gives the same answer on every machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effort(pub u64);

impl Effort {
    /// Some tens of microseconds: enough for locked walls and short forced lines.
    pub const QUICK: Self = Self(100);
    /// About half a second at most, so a second for both sides.
    pub const DEFAULT: Self = Self(3_000_000);
}

impl Position {
    pub fn can_mate(&self, winner: Color, effort: Effort) -> CanMate {
        helpmate::search(self, winner, effort)
    }

    /// Whether it is proved that neither side can mate.
    pub fn is_dead(&self, effort: Effort) -> bool {
        Color::ALL.into_iter().all(|color| self.can_mate(color, effort) == CanMate::No)
    }
}
