//! The root node, which keeps a record for each of its moves and prunes none by a margin.

use std::cmp::Reverse;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::goal::Goal;
use super::node::{Failures, Node, Pv, Query};
use super::root_move::RootMove;
use super::searcher::{Duty, Searched, Searcher};
use super::{Progress, Variation};
use crate::chess::rules::{Move, Position};
use crate::engine::score::{Bound, Score};

/// After this long, a search also tells of its work inside an iteration.
pub const TALKATIVE_AFTER: Duration = Duration::from_secs(2);

impl<G: Goal> Searcher<'_, G> {
    /// Searches `moves` once. `skipped` better moves came before them, in earlier lines of a MultiPV search.
    pub(super) fn search_root(&mut self, moves: &mut [RootMove], skipped: usize, query: Query) -> Searched {
        debug_assert!(self.ply == 0 && self.null_move_floor == 0);
        let node = &mut Node::new::<Pv>(self.task.root(), query);
        let _ = self.probe_table::<Pv>(node);
        self.evaluate(node);
        node.improving = true;
        self.prepare_children(node);
        let (context, mut failures) = (self.context(0), Failures::new());
        self.order_root_moves(node, &mut moves[1..]);
        moves[1..].iter_mut().for_each(|root| root.line = None);

        for (index, root) in moves.iter_mut().enumerate() {
            let mv = root.mv;
            if self.is_known_worse(node, mv) {
                continue;
            }
            node.tried += 1;
            if self.duty == Duty::Main && self.root_depth > 1 && self.task.signals.elapsed() >= TALKATIVE_AFTER {
                self.report(Progress::RootMove { depth: self.root_depth, mv, number: skipped + index + 1 });
            }
            let (candidate, nodes_before) = (self.candidate(node, &context, mv), self.nodes);
            let score = self.search_move::<Pv>(node, &candidate, 0)?;
            root.nodes.fetch_add(self.nodes - nodes_before, Relaxed);
            root.line = (index == 0 || score > node.alpha).then(|| self.root_line(node, mv, score));
            if root.line.is_some() {
                root.average = Some(root.average.map_or(score, |average| score.towards(average, 50)));
            }
            if self.record::<Pv>(node, mv, score).is_break() {
                break;
            }
            if Some(mv) != node.best_move {
                let _ = failures.try_push(mv);
            }
        }
        self.learn(node, &context, &failures);
        // Moves that were left out might be better.
        let is_whole = moves.len() == node.position.legal_moves().len();
        if skipped == 0 && (is_whole || node.best_move.is_some()) {
            self.store(node, if is_whole { node.bound() } else { Bound::Lower }, node.depth);
        }
        Ok(node.best_score)
    }

    /// Puts moves that have been best before first, then sound captures, then the rest by their history.
    fn order_root_moves(&mut self, node: &Node<'_>, moves: &mut [RootMove]) {
        let context = self.context(0);
        let history = self.histories.quiet(node.position, &context);
        moves.sort_by_cached_key(|root| {
            let (position, mv) = (node.position, root.mv);
            let class = if mv.is_noisy() { if position.see_ge(mv, 0) { 1 } else { -1 } } else { 0 };
            let score =
                if mv.is_noisy() { position.material_gain(mv) } else { history.of(position.moved_role(mv), mv) };
            Reverse((root.score().or(root.last_score), class, score))
        });
    }

    fn root_line(&self, node: &Node<'_>, mv: Move, score: Score) -> Variation {
        let bound = if score >= node.beta {
            Bound::Lower
        } else if score <= node.alpha {
            Bound::Upper
        } else {
            Bound::Exact
        };
        let moves: Vec<Move> = std::iter::once(mv).chain(self.variations[1].iter().copied()).collect();
        let step = |position: Position, &mv: &Move| position.is_legal(mv).then(|| position.after(mv));
        debug_assert!(moves.iter().try_fold(node.position.clone(), step).is_some(), "{moves:?} is not legal");
        Variation { moves, score, bound, depth: self.root_depth, selective_depth: self.selective_depth }
    }
}
