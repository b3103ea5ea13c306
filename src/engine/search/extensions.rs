//! Searching a move deeper because everything depends on it.

use std::ops::ControlFlow::{self, Break, Continue};

use super::goal::Goal;
use super::node::{Kind, Node, NonPv, Query};
use super::params;
use super::searcher::{Searched, Searcher};
use crate::chess::rules::Move;
use crate::engine::score::{Bound, Depth, Score};

const SINGULAR_MIN_DEPTH: Depth = 5;
/// How much shallower than the node its entry may be.
const SINGULAR_ENTRY_SLACK: Depth = 3;

impl<G: Goal> Searcher<'_, G> {
    /// Singular extension: if every other move falls well short of the hash move in a shallow search, the node
    /// hangs on that move. Returns the plies to add to it, which may be negative, or else the node's score.
    #[inline(always)]
    pub(super) fn singular_extension<K: Kind>(
        &mut self,
        node: &Node<'_>,
        mv: Move,
    ) -> Searched<ControlFlow<Score, Depth>> {
        let entry = &node.entry;
        // The cap on the ply keeps a chain of extensions from running away.
        if entry.best_move != Some(mv) || self.ply as Depth >= 2 * self.root_depth {
            return Ok(Continue(0));
        }
        if node.depth < SINGULAR_MIN_DEPTH + Depth::from(node.was_pv) {
            return Ok(Continue(Self::looks_singular(node).into()));
        }
        let trusted = entry.depth >= node.depth - SINGULAR_ENTRY_SLACK
            && matches!(entry.bound, Some(Bound::Lower | Bound::Exact))
            && !entry.score.is_decisive();
        if !trusted {
            return Ok(Continue(0));
        }
        // The other moves must fall further short of a bound than of an exact score, and at a former PV node.
        let doublings = i32::from(entry.bound == Some(Bound::Lower)) + i32::from(node.was_pv && !K::PV);
        let margin = (params::singular_margin() << doublings) * node.depth / 32;
        let target = Score::estimate((entry.score - margin).0);
        let query = Query { excluded: Some(mv), ..Query::reaches(target, (node.depth - 1) / 2, node.cut) };
        let others = self.search::<NonPv>(node.position, query)?;
        self.stack(0).was_pv = node.was_pv;

        Ok(if others < target {
            // Where the evaluation is in doubt, a small gap is enough.
            let gap = target - others + params::double_correction() * node.correction_size / 128
                - params::double_margin_pv() * i32::from(K::PV);
            let triple = gap > params::triple_margin() + params::triple_margin_noisy() * i32::from(mv.is_noisy());
            Continue(1 + Depth::from(gap > params::double_margin()) + Depth::from(triple))
        } else if others >= node.beta && !others.is_decisive() {
            // Multi-cut: a second move beats beta too, so one of them will hold.
            Break(others.towards(node.beta, params::multicut_blend()))
        } else if entry.score >= node.beta || node.cut {
            // The hash move is not alone, and the node is expected to cut off anyway.
            Continue(-params::negative_extension())
        } else {
            Continue(0)
        })
    }

    /// Too near the horizon for that search: a move that cut off where the evaluation is poor is probably the only one.
    #[inline(always)]
    fn looks_singular(node: &Node<'_>) -> bool {
        node.cut
            && node.entry.bound == Some(Bound::Lower)
            && !node.position.in_check()
            && node.eval + params::shallow_singular_margin() <= node.alpha
    }
}
