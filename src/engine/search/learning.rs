//! What a node's result teaches the histories.

use super::goal::Goal;
use super::history::{Arrival, Context};
use super::node::{Failures, Node};
use super::params;
use super::searcher::Searcher;
use crate::chess::rules::Move;
use crate::engine::score::Depth;

/// Limits on what one evaluation swing teaches.
const SWING_RANGE: (i32, i32) = (-600, 1000);
/// The largest error of the evaluation that is learnt from in full.
const MAX_ERROR: i32 = 2000;
/// After this many moves, nothing more was expected of a node.
const LATE_MOVE: i32 = 6;
/// A best move earns more for each move that was tried before it, up to this many.
const MAX_LATENESS: i32 = 8;

#[inline(always)]
fn bonus(depth: Depth) -> i32 {
    (params::history_bonus() * (2 * depth - 1) / 2).min(params::history_bonus_max())
}

#[inline(always)]
fn penalty(depth: Depth) -> i32 {
    -(params::history_penalty() * (2 * depth - 1) / 2).min(params::history_penalty_max())
}

impl<G: Goal> Searcher<'_, G> {
    /// Rewards the best move and penalises those tried in vain. With no best move, the credit is the opponent's.
    #[inline(always)]
    pub(super) fn learn(&mut self, node: &Node<'_>, context: &Context, failures: &Failures) {
        let Some(best) = node.best_move else {
            // The parent rewards its own best move, so only a surprise earns more: this node was not expected to fail
            // low, or the parent had already tried other moves.
            let is_unexpected = node.cut || node.beta - node.alpha > 1;
            let surprise = 2 * i32::from(is_unexpected) + i32::from(self.stack(-1).tried > LATE_MOVE);
            return self.reward_last_move(node, bonus(node.depth) * params::fail_low_bonus() * surprise / 200);
        };
        // A move that succeeds where the evaluation said that none would has more to teach.
        let surprise = params::history_surprise() * i32::from(!node.position.in_check() && node.eval < node.alpha);
        // So has one that the ordering put too late.
        let lateness = params::history_late_bonus() * (node.tried - 1).min(MAX_LATENESS);
        self.reward(node, context, best, bonus(node.depth) + surprise + lateness);
        let mut blame = penalty(node.depth) - surprise;
        for &mv in failures.as_slice() {
            // That a capture worked says nothing against the quiet moves.
            if mv.is_noisy() || !best.is_noisy() {
                self.reward(node, context, mv, blame);
                // Later moves had a shallower search, so their failure says less.
                blame -= blame * params::history_penalty_decay() / 256;
            }
        }
        self.penalise_refuted_favourite(node);
    }

    #[inline(always)]
    fn reward(&mut self, node: &Node<'_>, context: &Context, mv: Move, bonus: i32) {
        if mv.is_noisy() {
            self.histories.noisy(node.position, context.attacked, mv).add(bonus);
        } else {
            self.histories.reward_quiet(node.position, context, mv, bonus);
        }
    }

    /// The opponent's last move, if it was quiet.
    #[inline(always)]
    fn last_quiet(&mut self) -> Option<Move> {
        self.stack(-1).mv.filter(|mv| !mv.is_noisy())
    }

    #[inline(always)]
    fn reward_last_move(&mut self, node: &Node<'_>, bonus: i32) {
        if let Some(mv) = self.last_quiet()
            && node.excluded.is_none()
        {
            let (context, arrival) = (self.context(-1), self.stack(-1).arrival);
            self.histories.plain(!node.position.turn(), context.attacked, mv).add(bonus);
            self.histories.reward_continuation(&context, arrival, bonus);
        }
    }

    /// The parent's first choice has just been refuted, so it was ranked too high.
    #[inline(always)]
    fn penalise_refuted_favourite(&mut self, node: &Node<'_>) {
        if self.last_quiet().is_some() && self.stack(-1).tried == 1 && node.excluded.is_none() {
            let (context, arrival) = (self.context(-1), self.stack(-1).arrival);
            self.histories.reward_continuation(&context, arrival, penalty(node.depth) / 2);
        }
    }

    /// A cutoff taken from the table is a success for its move all the same.
    #[inline(always)]
    pub(super) fn learn_from_table_cutoff(&mut self, node: &Node<'_>) {
        if let Some(mv) = node.entry.best_move
            && !mv.is_noisy()
        {
            let context = Context { attacked: node.position.threats().all, ..self.context(0) };
            self.histories.reward_quiet(node.position, &context, mv, bonus(node.depth) * 7 / 8);
        }
    }

    /// A reduced move that held up at full depth. Called while the move is on the board.
    #[inline(always)]
    pub(super) fn learn_from_research(&mut self, arrival: Arrival, depth: Depth) {
        let context = self.context(-1);
        self.histories.reward_continuation(&context, arrival, bonus(depth));
    }

    /// A quiet move that raised its player's evaluation is worth trying earlier, before any search says so.
    #[inline(always)]
    pub(super) fn learn_from_eval_swing(&mut self, node: &Node<'_>) {
        let parent = *self.stack(-1);
        if let Some((mv, before)) = self.last_quiet().zip(parent.eval) {
            // Any move gives up the turn, which the evaluation counts.
            let swing = -node.eval - before + params::eval_swing_tempo();
            let bonus = (params::eval_swing_weight() * swing).clamp(SWING_RANGE.0, SWING_RANGE.1);
            self.histories.plain(!node.position.turn(), parent.attacked, mv).add(bonus / 2);
        }
    }

    /// Correction history: where the search disagreed with the evaluation, it will in similar positions too.
    #[inline(always)]
    pub(super) fn learn_correction(&mut self, node: &Node<'_>) {
        // The evaluation is not meant to see captures, and a bound on the wrong side of it shows no error.
        let tactical = node.position.in_check() || node.best_move.is_some_and(Move::is_noisy);
        if !tactical && node.bound().settles(node.best_score, node.eval) {
            let error = (node.best_score - node.eval).clamp(-MAX_ERROR, MAX_ERROR);
            let earlier = self.context(0).earlier;
            self.histories.correct(node.position, earlier, error * node.depth * params::correction_rate() / 1024);
        }
    }
}
