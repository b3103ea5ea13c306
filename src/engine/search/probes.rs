//! What is already known about a node, from the transposition table and the tablebases.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::Ordering::Relaxed;

use super::goal::Goal;
use super::node::{Kind, Node};
use super::searcher::Searcher;
use super::table::Entry;
use crate::chess::rules::FIFTY_MOVES;
use crate::engine::score::{Bound, Depth, Score};

/// Deeper nodes take a stored result whether or not they expected it.
const EXPECTATION_MAX_DEPTH: Depth = 5;
/// A tablebase result counts as a search this much deeper.
const TABLEBASE_DEPTH_BONUS: Depth = 6;

impl<G: Goal> Searcher<'_, G> {
    /// Fills in the node's entry, and settles a non-PV node that was searched deeply enough before.
    #[inline(always)]
    pub(super) fn probe_table<K: Kind>(&mut self, node: &mut Node<'_>) -> ControlFlow<Score> {
        let (position, mut entry) = (node.position, self.table.probe(self.table_key(node.position)));
        match entry.score.relative_to_root(self.ply, FIFTY_MOVES.saturating_sub(position.halfmoves()).into()) {
            Some(score) => entry.score = score,
            None => (entry.score, entry.bound) = (Score::DRAW, None),
        }
        // An illegal move shows that the entry belongs to another position.
        if let Some(mv) = entry.best_move
            && !position.is_legal(mv)
        {
            entry = Entry::MISSING;
        }
        if let Some(mv) = entry.best_move {
            self.prefetch_child(position, mv);
        }
        node.entry = entry;
        node.was_pv |= entry.was_pv;
        if K::PV
            && self.is_recalling()
            && let Some(score) = self.recall_line(node)
        {
            return Break(score);
        }

        // A result that goes against the node's expectation is believed only far from the horizon.
        let fails_high = entry.score >= node.beta;
        let expected = node.depth <= 0 || node.depth > EXPECTATION_MAX_DEPTH || node.cut == fails_high;
        let trusted = entry.depth >= node.depth && expected;
        if !K::PV && node.excluded.is_none() && trusted && entry.settles(node.beta) {
            if fails_high && node.depth > 0 {
                self.learn_from_table_cutoff(node);
            }
            return Break(entry.score);
        }
        Continue(())
    }

    #[inline(always)]
    pub(super) fn store(&self, node: &Node<'_>, bound: Bound, depth: Depth) {
        debug_assert!(node.best_score.0.abs() < Score::INFINITE.0 && depth >= 0 && node.excluded.is_none());
        debug_assert!(node.best_move.is_none_or(|mv| node.position.is_legal(mv)));
        if self.is_recalling() && node.entry.bound.is_some() && node.entry.depth > depth {
            return;
        }
        let (score, raw_eval) = (node.best_score.relative_to_node(self.ply), node.entry.raw_eval);
        let entry =
            Entry { best_move: node.best_move, score, bound: Some(bound), depth, raw_eval, was_pv: node.was_pv };
        self.table.store(self.table_key(node.position), entry);
    }

    /// Probes right after a capture or pawn move, where the result does not depend on the fifty-move count.
    #[inline(always)]
    pub(super) fn probe_tablebases<K: Kind>(&mut self, node: &mut Node<'_>) -> ControlFlow<Score> {
        let Some(tablebases) = self.task.tablebases else { return Continue(()) };
        if node.position.halfmoves() != 0 || node.excluded.is_some() || !tablebases.pays(node.position, node.depth) {
            return Continue(());
        }
        // The disk may be slow, so the clock is read again at the next node.
        self.next_poll = self.nodes;
        let Some(score) = tablebases.score_after_zeroing(node.position, self.ply) else { return Continue(()) };
        self.task.tablebase_hits.fetch_add(1, Relaxed);
        let score = if score == Score::DRAW { self.draw_score() } else { score };
        // A win is only a lower bound, since a search may find the mate.
        let bound = if score.is_win() {
            Bound::Lower
        } else if score.is_loss() {
            Bound::Upper
        } else {
            Bound::Exact
        };
        if bound == Bound::Exact || score >= node.beta && score.is_win() || score <= node.alpha && score.is_loss() {
            node.best_score = score;
            self.store(node, bound, node.depth + TABLEBASE_DEPTH_BONUS);
            return Break(score);
        }
        if K::PV && score.is_win() {
            (node.best_score, node.alpha) = (score, node.alpha.max(score));
        } else if K::PV {
            node.ceiling = score;
        }
        Continue(())
    }
}
