//! What changes when several threads play a move on a clock. An analysis, or one thread, does none of this.

use std::sync::atomic::{AtomicU16, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use fearless_simd::Simd;

use super::node::Node;
use super::table::Tenure;
use super::worker::Searcher;
use crate::rules::{Key, Move};
use crate::score::{Depth, Ply};

/// The threads' trees differ, so together they search wider than one. The first of each pair trades that for depth,
/// by this share of a `PLY`.
const EXTRA_REDUCTION: i32 = 300;
/// Two threads at one node would repeat each other's work. They reduce this much less there, and so look at more.
const MEETING_BONUS: i32 = 800;
/// A shallower node is over before a meeting could matter, and there are too many to tell a partner of.
const MEETING_MIN_DEPTH: Depth = 3;
const TRAIL_PLIES: usize = 32;
/// A team may have every core, so whoever reads its lines stops a thread. The many early ones are not worth that.
const SILENT_FOR: Duration = Duration::from_millis(20);

/// The keys of the nodes whose moves a thread is searching, by ply. No two trails share a cache line.
#[derive(Default)]
#[repr(align(128))]
struct Trail([AtomicU64; TRAIL_PLIES]);

pub struct Team {
    /// The best move of the helper that last searched the root.
    second_opinion: AtomicU16,
    /// Threads work in pairs, so that a trail has one reader however many threads there are.
    pairs: Vec<[Trail; 2]>,
}

impl Team {
    pub fn new(threads: usize) -> Self {
        let pairs = (0..threads.div_ceil(2)).map(|_| Default::default()).collect();
        Self { second_opinion: AtomicU16::new(0), pairs }
    }

    pub(super) fn seat(&self, thread: usize) -> Option<Seat<'_>> {
        let (pair, side) = (self.pairs.get(thread / 2)?, thread % 2);
        let extra_reduction = if side == 0 { EXTRA_REDUCTION } else { 0 };
        Some(Seat { own: &pair[side], partners: &pair[1 - side], extra_reduction })
    }

    fn advise(&self, mv: Move) {
        self.second_opinion.store(mv.bits(), Relaxed);
    }

    fn disputes(&self, mv: Move) -> bool {
        Move::from_bits(self.second_opinion.load(Relaxed)).is_some_and(|other| other != mv)
    }
}

/// One thread's place in a team.
#[derive(Clone, Copy)]
pub(super) struct Seat<'a> {
    own: &'a Trail,
    partners: &'a Trail,
    extra_reduction: i32,
}

impl Seat<'_> {
    /// Threads are always at the root together, so it is not marked.
    #[inline(always)]
    fn is_marked(ply: Ply, depth: Depth) -> bool {
        depth >= MEETING_MIN_DEPTH && (1..TRAIL_PLIES).contains(&ply)
    }

    /// Marks a node for the length of one move's search, and returns what to add to that move's reduction.
    #[inline(always)]
    fn arrive(self, ply: Ply, depth: Depth, key: Key) -> i32 {
        if !Self::is_marked(ply, depth) {
            return self.extra_reduction;
        }
        self.own.0[ply].store(key, Relaxed);
        self.extra_reduction - MEETING_BONUS * i32::from(self.partners.0[ply].load(Relaxed) == key)
    }

    #[inline(always)]
    fn leave(self, ply: Ply, depth: Depth) {
        if Self::is_marked(ply, depth) {
            self.own.0[ply].store(0, Relaxed);
        }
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

    /// Shows the partner that a move of `node` is being searched. Returns what the team adds to its reduction.
    #[inline(always)]
    pub(super) fn mark_trail(&self, node: &Node<'_>) -> i32 {
        self.seat.map_or(0, |seat| seat.arrive(self.ply, node.depth, node.position.key()))
    }

    #[inline(always)]
    pub(super) fn clear_trail(&self, node: &Node<'_>) {
        if let Some(seat) = self.seat {
            seat.leave(self.ply, node.depth);
        }
    }

    #[inline(always)]
    pub(super) fn tenure(&self) -> Tenure {
        if self.seat.is_some() { Tenure::InTeam } else { Tenure::Usual }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_latest_advice_disputes_a_move() {
        let (team, [first, second]) = (Team::new(2), [1, 2].map(|bits| Move::from_bits(bits).unwrap()));
        assert!(!team.disputes(first));
        team.advise(second);
        assert_eq!([team.disputes(first), team.disputes(second)], [true, false]);
        team.advise(first);
        assert_eq!([team.disputes(first), team.disputes(second)], [false, true]);
    }

    #[test]
    fn a_thread_reduces_less_only_while_its_own_partner_is_at_the_node() {
        let team = Team::new(3);
        let [main, partner, odd_one] = [0, 1, 2].map(|thread| team.seat(thread).unwrap());
        assert_eq!(main.arrive(4, 8, 77), EXTRA_REDUCTION);
        assert_eq!([partner.arrive(4, 8, 78), partner.arrive(4, 8, 77)], [0, -MEETING_BONUS]);
        assert_eq!(odd_one.arrive(4, 8, 77), EXTRA_REDUCTION);
        main.leave(4, 8);
        assert_eq!(partner.arrive(4, 8, 77), 0);
    }

    #[test]
    fn threads_do_not_meet_at_the_root_near_the_horizon_or_beyond_the_trail() {
        let team = Team::new(2);
        for (ply, depth) in [(0, 8), (4, MEETING_MIN_DEPTH - 1), (TRAIL_PLIES, 8)] {
            let reductions = [0, 1].map(|thread| team.seat(thread).unwrap().arrive(ply, depth, 77));
            assert_eq!(reductions, [EXTRA_REDUCTION, 0]);
        }
    }
}
