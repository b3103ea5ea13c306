//! What changes when several threads play a move on a clock. An analysis, or one thread, does none of this.

use std::sync::atomic::{AtomicI32, AtomicU16, Ordering::Relaxed};
use std::time::Duration;

use fearless_simd::Simd;

use super::table::Tenure;
use super::worker::Searcher;
use crate::clock::Outlook;
use crate::rules::Move;
use crate::score::Depth;

/// The thread that searches a ply ahead of the main one, and may end the search when the two agree. There is one at
/// any thread count, or the first of many to finish an iteration would cut every search short.
pub(super) const DEPUTY: usize = 1;
/// The iterations before this one are over at once, and the deputy needs them to order its moves.
const AHEAD_FROM_DEPTH: Depth = 5;
/// The threads' trees differ, so together they search wider than one. This share of a `PLY` trades that for depth.
const EXTRA_REDUCTION: i32 = 300;
/// A team may have every core, so whoever reads its lines stops a thread. The many early ones are not worth that.
const SILENT_FOR: Duration = Duration::from_millis(20);

#[derive(Default)]
pub struct Team {
    /// The best move of the helper that last searched the root.
    second_opinion: AtomicU16,
    /// The main thread's best move, or none while that is failing low.
    first_opinion: AtomicU16,
    /// The iteration that the main thread is in.
    main_depth: AtomicI32,
}

impl Team {
    fn advise(&self, mv: Move) {
        self.second_opinion.store(mv.bits(), Relaxed);
    }

    fn propose(&self, mv: Option<Move>) {
        self.first_opinion.store(mv.map_or(0, Move::bits), Relaxed);
    }

    fn is_proposed(&self, mv: Move) -> bool {
        self.first_opinion.load(Relaxed) == mv.bits()
    }

    /// The iteration for the deputy to start, when `depth` is its next.
    fn ahead_of_main(&self, depth: Depth) -> Depth {
        if depth < AHEAD_FROM_DEPTH { depth } else { depth.max(self.main_depth.load(Relaxed) + 1) }
    }

    fn disputes(&self, mv: Move) -> bool {
        Move::from_bits(self.second_opinion.load(Relaxed)).is_some_and(|other| other != mv)
    }
}

impl<S: Simd> Searcher<'_, S> {
    /// Lets the team know this thread's best move, which `holds` unless it has just failed low.
    pub(super) fn advise(&self, mv: Move, holds: bool) {
        match self.task.team.as_ref().filter(|_| !self.is_hunting) {
            Some(team) if self.is_main => team.propose(holds.then_some(mv)),
            Some(team) => team.advise(mv),
            None => {}
        }
    }

    /// The iteration to start, when `depth` is this thread's next.
    pub(super) fn depth_in_team(&self, depth: Depth) -> Depth {
        let Some(team) = &self.task.team else { return depth };
        if self.is_main {
            team.main_depth.store(depth, Relaxed);
        }
        if self.is_deputy { team.ahead_of_main(depth) } else { depth }
    }

    /// Ends the search if the deputy, past the soft limit, has confirmed the main thread's move.
    pub(super) fn ends_for_team(&self, mv: Move, outlook: &Outlook) -> bool {
        let (task, signals) = (self.task, self.task.signals);
        let agrees = self.is_deputy && task.team.as_ref().is_some_and(|team| team.is_proposed(mv));
        let soft = task.limits.budget.and_then(|budget| budget.soft_limit(outlook));
        let is_free = !signals.is_pondering() && task.limits.mate.is_none();
        let ends = agrees && is_free && soft.is_some_and(|soft| signals.elapsed() >= soft);
        if ends {
            task.finished.store(true, Relaxed);
        }
        ends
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

    #[test]
    fn a_move_that_fails_low_is_no_longer_proposed() {
        let (team, [first, second]) = (Team::default(), [1, 2].map(|bits| Move::from_bits(bits).unwrap()));
        team.propose(Some(first));
        assert_eq!([team.is_proposed(first), team.is_proposed(second)], [true, false]);
        team.propose(None);
        assert!(!team.is_proposed(first));
    }

    #[test]
    fn after_its_first_iterations_the_deputy_starts_ahead_and_never_goes_back() {
        let team = Team::default();
        team.main_depth.store(9, Relaxed);
        assert_eq!([4, 5, 9, 10, 12].map(|depth| team.ahead_of_main(depth)), [4, 10, 10, 10, 12]);
    }
}
