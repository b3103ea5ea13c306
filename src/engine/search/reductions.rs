//! How deep to search a move: late moves get less, and the depth back if they surprise.

use super::goal::Goal;
use super::history::{Arrival, Context};
use super::node::{Kind, Node, NonPv, Pv, Query};
use super::params;
use super::searcher::{Searched, Searcher};
use crate::chess::rules::{Move, Position};
use crate::engine::score::{Depth, Score};

/// Reductions are summed in fractions of a ply, and this is a whole one.
pub const PLY: i32 = 1024;
const NO_HASH_MOVE_MIN_DEPTH: Depth = 4;
/// Limits on how far below alpha an evaluation counts as being.
const DEFICIT_RANGE: (i32, i32) = (-64, 128);
/// The logarithms reduce very late moves too much, so each move from the typical one to this gets a little back.
const LAST_COUNTED_MOVE: i32 = 32;
const TYPICAL_MOVE: i32 = 6;
/// With less material than this, in pawns, there are fewer moves and each is reduced less.
const TYPICAL_MATERIAL: i32 = 48;

/// A move about to be searched.
pub struct Candidate {
    pub mv: Move,
    pub history: i32,
    /// What its lateness alone would take off its depth.
    pub reduction: i32,
}

impl<G: Goal> Searcher<'_, G> {
    #[inline(always)]
    pub(super) fn candidate(&mut self, node: &Node<'_>, context: &Context, mv: Move) -> Candidate {
        self.prefetch_child(node.position, mv);
        let history = if mv.is_noisy() {
            self.histories.noisy(node.position, context.attacked, mv).get()
        } else {
            self.histories.quiet(node.position, context).of(node.position.moved_role(mv), mv)
        };
        let lateness = self.logarithms.of(node.depth) * self.logarithms.of(node.tried);
        Candidate { mv, history, reduction: params::reduction_base() + params::reduction_slope() * lateness / 1024 }
    }

    /// Hindsight: the parent chose its reduction before seeing this position's evaluation.
    #[inline(always)]
    pub(super) fn revise_reduction(&mut self, node: &mut Node<'_>) {
        let parent = *self.stack(-1);
        // Taken, so that a verification search of this same node does not apply it again.
        self.stack(-1).reduction = 0;
        let Some(parent_eval) = parent.eval else { return };
        let parents_loss = node.eval - -parent_eval;
        if parent.reduction >= 3 && parents_loss < 0 {
            node.depth += 1;
        } else if parent.reduction >= 1 && node.depth >= 2 && !node.was_pv && parents_loss > params::hindsight_margin()
        {
            node.depth -= 1;
        }
    }

    /// Internal iterative reduction: with no hash move the ordering is poor, and a cheaper search will find one.
    #[inline(always)]
    pub(super) fn reduce_without_hash_move<K: Kind>(&self, node: &mut Node<'_>) {
        if (K::PV || node.cut) && node.depth >= NO_HASH_MOVE_MIN_DEPTH && node.entry.best_move.is_none() {
            node.depth -= 1;
        }
    }

    /// Plays a move and searches it: with a null window unless it is the first of a PV node or proves to beat alpha.
    #[inline(always)]
    pub(super) fn search_move<K: Kind>(
        &mut self,
        node: &Node<'_>,
        candidate: &Candidate,
        extension: Depth,
    ) -> Searched {
        let mut child = node.position.clone();
        self.stack(0).tried = node.tried;
        let is_favourite = node.tried == 1 && (K::PV || node.entry.best_move == Some(candidate.mv));
        let reduction = if is_favourite { 0 } else { self.reduction::<K>(node, candidate) };
        self.make(&mut child, candidate.mv);
        let mut depth = node.depth - 1 + extension;
        let mut score = node.alpha;

        if node.depth >= 2 && node.tried > 1 {
            let reduction = reduction - params::reduction_check() * i32::from(child.in_check());
            (score, depth) = self.search_late_move::<K>(node, candidate.mv, &child, depth, reduction)?;
        } else if !K::PV || node.tried > 1 {
            // Even a first move loses a ply if all the signs are against it.
            let is_doubtful = reduction > params::doubtful_first_move();
            let query = Query::reaches(-node.alpha, depth - Depth::from(is_doubtful), !node.cut);
            score = -self.search::<NonPv>(&child, query)?;
        }
        if K::PV && (node.tried == 1 || score > node.alpha) {
            // A line that an earlier search followed further is not dropped into quiescence.
            if node.entry.best_move == Some(candidate.mv)
                && node.entry.depth > 1
                && self.ply as Depth <= 2 * self.root_depth
            {
                depth = depth.max(1);
            }
            score = -self.search::<Pv>(&child, Query::window(-node.beta, -node.alpha, depth))?;
        }
        self.unmake();
        Ok(score)
    }

    /// Late move reduction. Returns the move's score, and the depth that it has earned.
    #[inline(always)]
    fn search_late_move<K: Kind>(
        &mut self,
        node: &Node<'_>,
        mv: Move,
        child: &Position,
        full: Depth,
        reduction: i32,
    ) -> Searched<(Score, Depth)> {
        // A PV node gets a ply back even where the reduction had left next to nothing.
        let reduced = (full - reduction / PLY).clamp(1, full + Depth::from(K::PV || node.cut)) + Depth::from(K::PV);
        debug_assert!(node.tried > 1 && reduced >= 1);
        self.stack(-1).reduction = full - reduced;
        let mut score = -self.search::<NonPv>(child, Query::reaches(-node.alpha, reduced, true))?;
        self.stack(-1).reduction = 0;
        if score <= node.alpha {
            return Ok((score, full));
        }
        // The margin over the best move so far says how much more depth the move deserves.
        let deeper = score > node.best_score + params::deeper_margin() + 2 * full && reduced < full;
        let shallower = score < node.best_score + params::shallower_margin() && self.ply > 1;
        let earned = full + Depth::from(deeper) - Depth::from(shallower);
        if earned > reduced {
            score = -self.search::<NonPv>(child, Query::reaches(-node.alpha, earned, !node.cut))?;
            if !mv.is_noisy() && score >= node.beta {
                self.learn_from_research(Arrival::of(node.position, mv), earned);
            }
        }
        Ok((score, earned))
    }

    /// Reduces more where a cutoff is expected from some other move, and less where the node or the move has mattered.
    #[inline(always)]
    fn reduction<K: Kind>(&mut self, node: &Node<'_>, candidate: &Candidate) -> i32 {
        let when = |condition: bool, amount: i32| amount * i32::from(condition);
        let quiet = !candidate.mv.is_noisy();
        let history_weight = if quiet { params::reduction_history() } else { params::reduction_noisy_history() };
        candidate.reduction
            + params::reduction_searched()
            + params::reduction_material() * (node.position.material() as i32 - TYPICAL_MATERIAL)
            + when(node.cut, params::reduction_cut_node())
            + when(!node.improving, params::reduction_not_improving())
            + when(quiet && node.entry.best_move.is_some_and(Move::is_noisy), params::reduction_noisy_hash_move())
            + when(self.stack(1).cutoffs > 2, params::reduction_child_cutoffs())
            + when(
                node.was_pv && node.entry.settles(node.alpha) && node.entry.score < node.alpha,
                params::reduction_failed_low(),
            )
            + when(node.best_move.is_some(), params::reduction_alpha_raised())
            + when(
                quiet && !node.position.in_check(),
                (node.alpha - node.estimate).clamp(DEFICIT_RANGE.0, DEFICIT_RANGE.1) * params::reduction_deficit() / 8,
            )
            - params::reduction_per_move() * (node.tried.min(LAST_COUNTED_MOVE) - TYPICAL_MOVE)
            - when(!quiet, params::reduction_noisy())
            - when(K::PV, params::reduction_pv())
            - when(node.was_pv, params::reduction_was_pv())
            - when(node.was_pv && node.entry.depth >= node.depth, params::reduction_deep_entry())
            - when(
                node.was_pv && node.entry.bound.is_some() && node.entry.score > node.alpha,
                params::reduction_above_alpha(),
            )
            - when(quiet && self.stack(0).attacked.contains(candidate.mv.from()), params::reduction_escape())
            - candidate.history * history_weight / 1024
            - node.correction_size * params::reduction_correction()
    }
}
