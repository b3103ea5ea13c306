//! What a position is worth, and the units that the search counts in.

mod model;

use std::ops::{Add, Neg, Sub};

pub use model::{CENTIPAWNS_PER_PAWN, Evaluation, ScoreModel, Wdl, WinModel};

/// Plies still to search. Reductions can take it below zero.
pub type Depth = i32;
/// Plies from the root.
pub type Ply = usize;

/// No line is searched beyond this many plies.
pub const MAX_PLY: Ply = 240;

/// A value for the side to move, in the search's own units.
///
/// From zero outwards come evaluations, then tablebase wins, then mates; sooner is further out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(pub i32);

impl Score {
    pub const DRAW: Self = Self(0);
    pub const INFINITE: Self = Self(32_001);
    const MATE: Self = Self(32_000);
    const SLOWEST_MATE: Self = Self(Self::MATE.0 - 500);
    const TABLEBASE_WIN: Self = Self(Self::SLOWEST_MATE.0 - 1);
    const SLOWEST_WIN: Self = Self(Self::TABLEBASE_WIN.0 - 500);
    const MAX_EVAL: Self = Self(Self::SLOWEST_WIN.0 - 1);

    /// An evaluation, kept out of the range of proven results.
    #[inline(always)]
    pub fn estimate(value: i32) -> Self {
        Self(value.clamp(-Self::MAX_EVAL.0, Self::MAX_EVAL.0))
    }

    #[inline(always)]
    pub fn mate_in(ply: Ply) -> Self {
        Self::MATE - ply as i32
    }

    #[inline(always)]
    pub fn mated_in(ply: Ply) -> Self {
        -Self::mate_in(ply)
    }

    #[inline(always)]
    pub fn tablebase_win_in(ply: Ply) -> Self {
        Self::TABLEBASE_WIN - ply as i32
    }

    /// A proven win, by mate or by tablebase.
    #[inline(always)]
    pub fn is_win(self) -> bool {
        self >= Self::SLOWEST_WIN
    }

    #[inline(always)]
    pub fn is_loss(self) -> bool {
        (-self).is_win()
    }

    #[inline(always)]
    pub fn is_decisive(self) -> bool {
        self.0.abs() >= Self::SLOWEST_WIN.0
    }

    /// Plies to the mate, whoever gives it.
    #[inline(always)]
    pub fn plies_to_mate(self) -> Option<Ply> {
        let plies = Self::MATE.0 - self.0.abs();
        (self.0.abs() >= Self::SLOWEST_MATE.0 && plies >= 0).then_some(plies as Ply)
    }

    /// Whether the side to move mates in `moves` moves or fewer.
    pub fn mates_within(self, moves: usize) -> bool {
        self.is_win() && self.plies_to_mate().is_some_and(|plies| plies < 2 * moves)
    }

    /// Moves `percent` of the way to `other`. Proven results are never averaged.
    #[inline(always)]
    pub fn towards(self, other: Self, percent: i32) -> Self {
        if self.is_decisive() || other.is_decisive() { self } else { self + (other - self) * percent / 100 }
    }

    /// Counts a proven result from the node at `ply` and not from the root, as a hash table must.
    #[inline(always)]
    pub fn relative_to_node(self, ply: Ply) -> Self {
        if self.is_decisive() { self + self.0.signum() * ply as i32 } else { self }
    }

    /// Undoes `relative_to_node`. A mate that the fifty-move rule might forestall, or that is too long to count, says
    /// nothing. Kept as a huge evaluation, it would lure the search away from mates that it can reach.
    #[inline(always)]
    pub fn relative_to_root(self, ply: Ply, plies_to_draw: Ply) -> Option<Self> {
        if !self.is_decisive() {
            return Some(self);
        }
        let distance = self.plies_to_mate().unwrap_or((Self::TABLEBASE_WIN.0 - self.0.abs()) as Ply);
        (distance <= plies_to_draw && distance + ply <= MAX_PLY).then_some(self - self.0.signum() * ply as i32)
    }
}

impl Neg for Score {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Add<i32> for Score {
    type Output = Self;

    #[inline(always)]
    fn add(self, margin: i32) -> Self {
        Self(self.0 + margin)
    }
}

impl Sub<i32> for Score {
    type Output = Self;

    #[inline(always)]
    fn sub(self, margin: i32) -> Self {
        Self(self.0 - margin)
    }
}

/// The gap between two scores is a margin, not a score.
impl Sub for Score {
    type Output = i32;

    #[inline(always)]
    fn sub(self, other: Self) -> i32 {
        self.0 - other.0
    }
}

/// How a score relates to the true value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// The true value is at most this.
    Upper = 1,
    /// The true value is at least this.
    Lower = 2,
    Exact = 3,
}

impl Bound {
    /// Whether `score`, with this bound, tells on which side of `threshold` the true value lies.
    #[inline(always)]
    pub(crate) fn settles(self, score: Score, threshold: Score) -> bool {
        let needed = if score >= threshold { Self::Lower } else { Self::Upper };
        self as u8 & needed as u8 != 0
    }
}
