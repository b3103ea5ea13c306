//! Nodes and moves that are not worth a full search.

use std::ops::ControlFlow::{self, Break, Continue};

use super::goal::Goal;
use super::node::{Node, NonPv, Query};
use super::params;
use super::picker::Picker;
use super::reductions::{Candidate, PLY};
use super::searcher::{Searched, Searcher};
use crate::chess::rules::{Move, Threats};
use crate::engine::score::{Bound, Depth, Ply, Score};

const CRUSHING: Score = Score(2000);
const REVERSE_FUTILITY_MAX_DEPTH: Depth = 14;
const MIN_REVERSE_FUTILITY_MARGIN: i32 = 10;
const NULL_MOVE_MIN_DEPTH: Depth = 3;
const NULL_MOVE_MAX_SURPLUS_PLIES: Depth = 3;
const NULL_MOVE_VERIFY_DEPTH: Depth = 15;
const PROBCUT_MIN_DEPTH: Depth = 4;
const PROBCUT_REDUCTION: Depth = 4;
const FUTILITY_MAX_DEPTH: Depth = 10;
const HISTORY_PRUNE_MAX_DEPTH: Depth = 6;

/// This much history is worth one unit of a capture's margin.
const HISTORY_PER_MARGIN: i32 = 36;

impl<G: Goal> Searcher<'_, G> {
    /// Tries to settle a non-PV node that is not in check, without searching its moves in full.
    #[inline(always)]
    pub(super) fn prune_node(&mut self, node: &Node<'_>, threats: &Threats) -> Searched<ControlFlow<Score>> {
        debug_assert!(!node.position.in_check() && !node.eval.is_decisive());
        // Guesses say nothing about a mate, and would hide one.
        if node.beta.is_decisive() || node.alpha.is_decisive() {
            return Ok(Continue(()));
        }
        if Self::can_razor(node) {
            return self.quiesce::<NonPv>(node.position, node.alpha, node.beta).map(Break);
        }
        if Self::is_reverse_futile(node, threats) {
            return Ok(Break(node.estimate.towards(node.beta, params::reverse_futility_blend())));
        }
        if let Break(score) = self.null_move(node)? {
            return Ok(Break(score));
        }
        if Self::table_probcut(node) {
            return Ok(Break(node.beta + params::probcut_table_margin() / 2));
        }
        self.probcut(node, threats)
    }

    /// A somewhat shallower search has already beaten beta by a wide margin.
    #[inline(always)]
    fn table_probcut(node: &Node<'_>) -> bool {
        let (entry, target) = (&node.entry, node.beta + params::probcut_table_margin());
        entry.depth >= (node.depth - PROBCUT_REDUCTION).max(1)
            && entry.score >= target
            && entry.settles(target)
            && !entry.score.is_decisive()
    }

    /// Razoring: far below alpha only a capture can help, and quiescence will find it.
    #[inline(always)]
    fn can_razor(node: &Node<'_>) -> bool {
        let margin = params::razor_base() + params::razor_per_depth() * node.depth * node.depth;
        // With a crushing lead elsewhere, only sacrifices that mate can still matter. Quiescence would discard a quiet
        // hash move.
        node.estimate + margin < node.alpha && node.alpha < CRUSHING && node.entry.best_move.is_none_or(Move::is_noisy)
    }

    /// Reverse futility: far above beta, the opponent will not catch up in the plies that are left.
    #[inline(always)]
    fn is_reverse_futile(node: &Node<'_>, threats: &Threats) -> bool {
        let margin = (params::reverse_futility_per_depth() + params::reverse_futility_quadratic() * node.depth / 16)
            * node.depth
            - params::reverse_futility_safe() * i32::from(!node.position.has_piece_en_prise(threats))
            - params::reverse_futility_improving() * i32::from(node.improving)
            - params::reverse_futility_all_node() * i32::from(!node.cut)
            + params::reverse_futility_correction() * node.correction_size / 128;
        !node.was_pv
            && node.depth <= REVERSE_FUTILITY_MAX_DEPTH
            && node.estimate - margin.max(MIN_REVERSE_FUTILITY_MARGIN) >= node.beta
    }

    /// Null move: if passing still beats beta in a shallow search, a real move will too, unless it is zugzwang.
    #[inline(always)]
    fn null_move(&mut self, node: &Node<'_>) -> Searched<ControlFlow<Score>> {
        let surplus = params::null_move_surplus() - params::null_move_surplus_per_depth() * node.depth;
        let promising = node.cut && node.estimate >= node.beta && node.eval >= node.beta + surplus;
        let allowed =
            node.depth >= NULL_MOVE_MIN_DEPTH && self.ply >= self.null_move_floor && self.stack(-1).mv.is_some();
        if !(promising && allowed && node.position.pieces_to_move().any()) {
            return Ok(Continue(()));
        }
        let by_surplus =
            ((node.estimate - node.beta) / params::null_move_eval_divisor()).min(NULL_MOVE_MAX_SURPLUS_PLIES);
        let depth = node.depth
            - (params::null_move_reduction() + node.depth * params::null_move_reduction_per_depth()) / PLY
            - by_surplus;
        let mut child = node.position.clone();
        self.make_null(&mut child);
        let score = -self.search::<NonPv>(&child, Query::reaches(-node.alpha, depth, false))?;
        self.unmake_null();
        if score < node.beta {
            return Ok(Continue(()));
        }
        // A mate that follows a pass is not proven.
        let score = if score.is_win() { node.beta } else { score };
        if node.depth < NULL_MOVE_VERIFY_DEPTH || self.null_move_floor > 0 {
            return Ok(Break(score));
        }
        // Near the root a zugzwang would be costly, so a search without null moves must agree.
        self.null_move_floor = self.ply + (3 * depth / 4).max(1) as Ply;
        let verified = self.search::<NonPv>(node.position, Query::reaches(node.beta, depth, false))?;
        self.null_move_floor = 0;
        Ok(if verified >= node.beta { Break(score) } else { Continue(()) })
    }

    /// ProbCut: a capture that beats beta by a wide margin in a shallow search will beat it in a deep one.
    #[inline(always)]
    fn probcut(&mut self, node: &Node<'_>, threats: &Threats) -> Searched<ControlFlow<Score>> {
        let target = node.beta + (params::probcut_margin() - params::probcut_improving() * i32::from(node.improving));
        let table_disagrees = node.entry.bound.is_some() && node.entry.score < target;
        if node.depth < PROBCUT_MIN_DEPTH || table_disagrees || target.is_decisive() {
            return Ok(Continue(()));
        }
        let (context, depth) = (self.context(0), node.depth - PROBCUT_REDUCTION);
        let mut picker = Picker::all(node.entry.best_move);
        picker.only_noisy(node.position, target - node.eval);
        while let Some(mv) = picker.next(node.position, threats, &context, self.histories) {
            let mut child = node.position.clone();
            self.make(&mut child, mv);
            let mut score = -self.quiesce::<NonPv>(&child, -target, -target + 1)?;
            if score >= target && depth > 0 {
                score = -self.search::<NonPv>(&child, Query::reaches(-target + 1, depth, !node.cut))?;
            }
            self.unmake();
            if score >= target {
                self.store(&Node { best_score: score, best_move: Some(mv), ..*node }, Bound::Lower, depth + 1);
                return Ok(Break(if score.is_decisive() { score } else { score - (target - node.beta) }));
            }
        }
        Ok(Continue(()))
    }

    /// Whether to skip a move. Nothing is skipped until some move has avoided mate.
    #[inline(always)]
    pub(super) fn prune_move(&mut self, node: &mut Node<'_>, candidate: &Candidate, picker: &mut Picker) -> bool {
        if node.best_score.is_loss() || node.position.pieces_to_move().is_empty() && node.depth > 2 {
            return false;
        }
        if self.goal.spares(node.position, candidate.mv, self.ply) {
            return false;
        }
        // Giving up the last piece may save the game by stalemate.
        if node.alpha < Score::DRAW && node.position.is_desperado(candidate.mv) {
            return false;
        }
        // Late move pruning: with good ordering, a quiet move this far down the list hardly ever matters. Evasions are
        // few, and any may be the only one that holds.
        let sixteenths = params::late_move_base() + params::late_move_quadratic() * node.depth * node.depth;
        let sixteenths =
            (sixteenths >> i32::from(!node.improving)) + params::late_move_history() * candidate.history / 4096;
        if node.tried >= sixteenths / 16 && !node.position.in_check() {
            picker.skip_quiets();
        }
        let depth = node.depth - 1 - (candidate.reduction + PLY * i32::from(node.was_pv)) / PLY;
        if candidate.mv.is_noisy() {
            Self::is_poor_noisy(node, candidate, depth.max(0), picker.reached_bad_noisy())
        } else {
            Self::is_poor_quiet(node, candidate, (depth + candidate.history / params::history_per_ply()).max(0), picker)
        }
    }

    /// `depth` is roughly what the move would be searched to.
    #[inline(always)]
    fn is_poor_quiet(node: &mut Node<'_>, candidate: &Candidate, depth: Depth, picker: &mut Picker) -> bool {
        let (position, mv) = (node.position, candidate.mv);
        // Futility: a quiet move will not lift the evaluation this far.
        let optimistic = node.eval
            + params::futility_base()
            + params::futility_per_depth() * depth
            + params::futility_correction() * node.correction_size / 128
            + params::futility_history() * candidate.history / 4096;
        if !position.in_check()
            && depth <= FUTILITY_MAX_DEPTH
            && optimistic <= node.alpha
            && !position.checks_directly(mv)
        {
            node.best_score = node.best_score.max(Score::estimate(optimistic.0));
            picker.skip_quiets();
            return true;
        }
        // History pruning: the move has failed again and again. SEE pruning: it gives a piece away.
        node.depth <= HISTORY_PRUNE_MAX_DEPTH && candidate.history < -params::history_prune_per_depth() * node.depth
            || !position.see_ge(mv, -(params::see_quiet() * depth + params::see_quiet_per_depth()) * depth)
    }

    #[inline(always)]
    fn is_poor_noisy(node: &Node<'_>, candidate: &Candidate, depth: Depth, loses_material: bool) -> bool {
        let (position, mv, record) = (node.position, candidate.mv, candidate.history / HISTORY_PER_MARGIN);
        if !loses_material {
            return false;
        }
        let margin = params::noisy_futility_base() + params::noisy_futility_per_depth() * depth + record;
        let futile = depth <= FUTILITY_MAX_DEPTH && node.eval + margin + position.material_gain(mv) / 2 <= node.alpha;
        futile && !position.in_check() && !position.checks_directly(mv)
            || !position.see_ge(mv, (-params::see_noisy() * node.depth - record).min(0))
    }
}
