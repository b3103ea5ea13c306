//! What changes when several threads play a move on a clock. An analysis, or one thread, does none of this.

use std::sync::atomic::{AtomicI32, AtomicU16, Ordering::Relaxed};
use std::time::Duration;

use fearless_simd::Simd;

use super::table::Tenure;
use super::worker::{Duty, Searcher};
use crate::chess::rules::Move;
use crate::engine::score::{Depth, Score};
use crate::engine::time::Outlook;

/// The iterations before this one are over at once, and the deputy needs them to order its moves.
const AHEAD_FROM_DEPTH: Depth = 5;
/// The threads' trees differ, so together they search wider than one. This share of a `PLY` trades that for depth.
const EXTRA_REDUCTION: i32 = 1000;
/// A move missed near the root costs most, so the extra reduction shrinks with each ply of depth, up to a limit.
const TAPER_PER_DEPTH: i32 = 60;
const TAPER_TO_DEPTH: Depth = 14;
/// A team may have every core, so whoever reads its lines stops a thread. The many early ones are not worth that.
const SILENT_FOR: Duration = Duration::from_millis(20);
/// Scores that lie apart show a position that is not yet understood. The soft limit is scaled by `IN_ACCORD` when they
/// are equal, gains a whole limit for each `GAP_PER_LIMIT` between them, and is scaled by `AT_ODDS` at most.
const IN_ACCORD: f64 = 0.85;
const GAP_PER_LIMIT: f64 = 50.0;
const AT_ODDS: f64 = 1.55;

#[derive(Default)]
pub struct Team {
    /// The best move of the helper that last searched the root.
    second_opinion: AtomicU16,
    /// The main thread's best move, or none while that is failing low.
    first_opinion: AtomicU16,
    /// The iteration that the main thread is in.
    main_depth: AtomicI32,
    /// The scores of the latest iterations that the main thread and any helper have finished.
    main_score: AtomicI32,
    helper_score: AtomicI32,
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

    fn note_score(&self, duty: Duty, score: Score) {
        if duty == Duty::Main { &self.main_score } else { &self.helper_score }.store(score.0, Relaxed);
    }

    /// What the soft limit is to be scaled by.
    pub(super) fn patience(&self) -> f64 {
        let gap = self.main_score.load(Relaxed).abs_diff(self.helper_score.load(Relaxed));
        (IN_ACCORD + f64::from(gap) / GAP_PER_LIMIT).min(AT_ODDS)
    }

    fn disputes(&self, mv: Move) -> bool {
        Move::from_bits(self.second_opinion.load(Relaxed)).is_some_and(|other| other != mv)
    }
}

#[inline(always)]
fn extra_reduction(depth: Depth) -> i32 {
    EXTRA_REDUCTION - TAPER_PER_DEPTH * depth.min(TAPER_TO_DEPTH)
}

impl<S: Simd> Searcher<'_, S> {
    /// Lets the team know this thread's best move, which `holds` unless it has just failed low.
    pub(super) fn advise(&self, mv: Move, holds: bool) {
        match self.task.team.as_ref().filter(|_| !self.is_hunting) {
            Some(team) if self.duty == Duty::Main => team.propose(holds.then_some(mv)),
            Some(team) => team.advise(mv),
            None => {}
        }
    }

    /// Lets the team know the score of the iteration that this thread has finished.
    pub(super) fn share_score(&self, score: Score) {
        if let Some(team) = &self.task.team {
            team.note_score(self.duty, score);
        }
    }

    /// The iteration to start, when `depth` is this thread's next.
    pub(super) fn depth_in_team(&self, depth: Depth) -> Depth {
        let Some(team) = &self.task.team else { return depth };
        match self.duty {
            Duty::Main => team.main_depth.store(depth, Relaxed),
            Duty::Deputy => return team.ahead_of_main(depth),
            Duty::Helper => {}
        }
        depth
    }

    /// Ends the search if the deputy's `mv`, found past the soft limit, is the main thread's too.
    pub(super) fn ends_for_team(&self, mv: Move, outlook: &Outlook) -> bool {
        let task = self.task;
        let agrees = task.team.as_ref().is_some_and(|team| team.is_proposed(mv));
        let is_free = !task.signals.is_pondering() && task.limits.mate.is_none();
        let ends = agrees && is_free && task.is_past_soft_limit(outlook) == Some(true);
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
    pub(super) fn team_reduction(&self, depth: Depth) -> i32 {
        extra_reduction(depth) * i32::from(self.task.team.is_some())
    }

    #[inline(always)]
    pub(super) fn tenure(&self) -> Tenure {
        if self.task.team.is_some() { Tenure::IN_TEAM } else { Tenure::USUAL }
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::Level;

    use super::*;
    use crate::chess::rules::Game;
    use crate::engine::nnue::Network;
    use crate::engine::search::worker::Worker;
    use crate::engine::search::{Signals, Table, Task};
    use crate::engine::time::Budget;

    const DEPTH_LIMIT: Depth = AHEAD_FROM_DEPTH + 1;
    const DAY: Duration = Duration::from_secs(86_400);

    /// One thread of a team, searching alone while the main one is in its last iteration.
    #[derive(Clone, Copy)]
    struct Scene {
        duty: Duty,
        agrees: bool,
        soft: Duration,
        ponders: bool,
        mate: Option<usize>,
    }

    impl Scene {
        /// The depth that the thread reaches, and whether it calls the others off.
        fn outcome(self) -> (Depth, bool) {
            let (game, table, signals) = (Game::default(), Table::new(1).unwrap(), Signals::new(self.ponders));
            let (moves, team) = (game.position().legal_moves(), Team::default());
            team.propose(Some(moves[usize::from(!self.agrees)]));
            team.main_depth.store(DEPTH_LIMIT, Relaxed);
            let mut task = Task::new(game.positions(), &moves[..1], &table, &signals);
            (task.limits.depth, task.limits.mate) = (DEPTH_LIMIT, self.mate);
            (task.limits.budget, task.team) = (Some(Budget::new(self.soft, DAY)), Some(team));
            let lines = Worker::new(Network::embedded()).unwrap().search(Level::new(), &task, self.duty);
            (lines[0].depth, task.finished.load(Relaxed))
        }
    }

    #[test]
    fn only_a_deputy_that_agrees_past_the_soft_limit_ends_the_search() {
        let due = Scene { duty: Duty::Deputy, agrees: true, soft: Duration::ZERO, ponders: false, mate: None };
        assert_eq!(due.outcome(), (1, true));
        // These run to the depth limit, which holds for a thread that is ahead too.
        let others = [
            Scene { duty: Duty::Helper, ..due },
            Scene { agrees: false, ..due },
            Scene { soft: DAY, ..due },
            Scene { ponders: true, ..due },
            Scene { mate: Some(3), ..due },
        ];
        assert_eq!(others.map(Scene::outcome), [(DEPTH_LIMIT, false); 5]);
    }

    #[test]
    fn the_soft_limit_grows_with_the_gap_between_scores_up_to_a_cap() {
        let (game, table, signals) = (Game::default(), Table::new(1).unwrap(), Signals::new(false));
        let mut task = Task::new(game.positions(), &game.position().legal_moves(), &table, &signals);
        task.limits.budget = Some(Budget::new(DAY, 10 * DAY));
        let outlook = Outlook { node_share: 0.5, stability: 3, score_drop: 0 };
        let alone = task.soft_limit(&outlook).unwrap();
        task.team = Some(Team::default());
        let percent = |(main, helper)| {
            let team = task.team.as_ref().unwrap();
            team.note_score(Duty::Main, main);
            team.note_score(Duty::Deputy, helper);
            (100.0 * task.soft_limit(&outlook).unwrap().div_duration_f64(alone)).round()
        };
        let (low, high, mate) = (Score(300), Score(310), Score::mate_in(3));
        assert_eq!([(low, low), (low, high), (high, low), (mate, -mate)].map(percent), [85.0, 105.0, 105.0, 155.0]);
    }

    #[test]
    fn a_search_shares_the_score_of_its_last_iteration() {
        let (game, table, signals) = (Game::default(), Table::new(1).unwrap(), Signals::new(false));
        let mut task = Task::new(game.positions(), &game.position().legal_moves(), &table, &signals);
        (task.limits.depth, task.team) = (DEPTH_LIMIT, Some(Team::default()));
        let lines = Worker::new(Network::embedded()).unwrap().search(Level::new(), &task, Duty::Helper);
        let Team { main_score, helper_score, .. } = task.team.unwrap();
        assert_ne!(lines[0].score, Score::DRAW);
        assert_eq!([main_score, helper_score].map(AtomicI32::into_inner), [0, lines[0].score.0]);
    }

    #[test]
    fn the_extra_reduction_tapers_with_depth_and_never_becomes_an_extension() {
        assert_eq!([2, 5, 14, 200].map(extra_reduction), [880, 700, 160, 160]);
    }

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
