//! What changes when several threads play a move on a clock. An analysis, or one thread, does none of this.

use std::sync::atomic::{AtomicU16, Ordering::Relaxed};
use std::time::Duration;

use fearless_simd::Simd;

use super::table::Tenure;
use super::worker::Searcher;
use crate::rules::Move;

/// The threads' trees differ, so together they search wider than one. This share of a `PLY` trades that for depth.
const EXTRA_REDUCTION: i32 = 300;
/// A team may have every core, so whoever reads its lines stops a thread. The many early ones are not worth that.
const SILENT_FOR: Duration = Duration::from_millis(20);

#[derive(Default)]
pub struct Team {
    /// The best move of the helper that last searched the root.
    second_opinion: AtomicU16,
}

impl Team {
    fn advise(&self, mv: Move) {
        self.second_opinion.store(mv.bits(), Relaxed);
    }

    fn disputes(&self, mv: Move) -> bool {
        Move::from_bits(self.second_opinion.load(Relaxed)).is_some_and(|other| other != mv)
    }
}

impl<S: Simd> Searcher<'_, S> {
    /// Lets the main thread know a helper's best move.
    pub(super) fn advise(&self, mv: Move) {
        if let Some(team) = self.task.team.as_ref().filter(|_| !self.is_main) {
            team.advise(mv);
        }
    }

    /// Whether a helper prefers another move, which makes `mv` as doubtful as a new one.
    pub(super) fn is_disputed(&self, mv: Move) -> bool {
        self.task.team.as_ref().is_some_and(|team| team.disputes(mv))
    }

    pub(super) fn is_silent(&self) -> bool {
        self.task.team.is_some() && self.task.signals.elapsed() < SILENT_FOR
    }

    #[inline(always)]
    pub(super) fn team_reduction(&self) -> i32 {
        EXTRA_REDUCTION * i32::from(self.task.team.is_some())
    }

    #[inline(always)]
    pub(super) fn tenure(&self) -> Tenure {
        if self.task.team.is_some() { Tenure::IN_TEAM } else { Tenure::USUAL }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_latest_advice_disputes_a_move() {
        let (team, [first, second]) = (Team::default(), [1, 2].map(|bits| Move::from_bits(bits).unwrap()));
        assert!(!team.disputes(first));
        team.advise(second);
        assert_eq!([team.disputes(first), team.disputes(second)], [true, false]);
        team.advise(first);
        assert_eq!([team.disputes(first), team.disputes(second)], [false, true]);
    }
}
