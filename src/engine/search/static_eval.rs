//! From the raw evaluation to the one that the search prunes by.

use super::goal::Goal;
use super::node::Node;
use super::searcher::Searcher;
use super::table::Entry;
use crate::chess::rules::Threats;
use crate::engine::score::Score;

/// The evaluation would fade to nothing at this many plies without progress, so it is halved at the fifty-move limit.
const FADE_PLIES: i32 = 200;

impl<G: Goal> Searcher<'_, G> {
    /// Fills in the node's evaluation and all that follows from it.
    #[inline(always)]
    pub(super) fn evaluate(&mut self, node: &mut Node<'_>) {
        let position = node.position;
        if position.in_check() {
            self.stack(0).eval = None;
            return;
        }
        let raw = match node.entry.raw_eval {
            Some(raw) => raw,
            None => self.evaluate_afresh(node),
        };
        let earlier = self.context(0).earlier;
        let correction = self.histories.correction(position, earlier);
        let hopeful = raw.0 + self.optimism.bonus(position, self.ply);
        let faded = hopeful * (FADE_PLIES - i32::from(position.halfmoves()).min(FADE_PLIES / 2)) / FADE_PLIES;
        node.eval = Score::estimate(faded + correction);
        node.correction_size = correction.abs();

        let searched = !node.entry.score.is_decisive() && node.excluded.is_none() && node.entry.settles(node.eval);
        node.estimate = if searched { node.entry.score } else { node.eval };
        node.improving = self.stack(-2).eval.or(self.stack(-4).eval).is_some_and(|earlier| node.eval > earlier);
        self.stack(0).eval = Some(node.eval);
    }

    #[inline(always)]
    fn evaluate_afresh(&mut self, node: &mut Node<'_>) -> Score {
        let raw = self.goal.evaluate(self.evaluator, node.position, self.ply);
        debug_assert!(!raw.is_decisive());
        node.entry.raw_eval = Some(raw);
        // Most nodes are pruned before they store a result, and the next visit should not pay for the network again.
        self.table
            .store(self.table_key(node.position), Entry { raw_eval: Some(raw), was_pv: node.was_pv, ..Entry::MISSING });
        raw
    }

    /// Finds the opponent's threats, and leaves on the stack what the node's children will look for.
    #[inline(always)]
    pub(super) fn prepare_children(&mut self, node: &Node<'_>) -> Threats {
        let threats = node.position.threats();
        let entry = self.stack(0);
        (entry.attacked, entry.was_pv, entry.tried) = (threats.all, node.was_pv, 0);
        self.stack(2).cutoffs = 0;
        threats
    }
}
