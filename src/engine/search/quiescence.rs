//! Quiescence search: at the horizon, play out the captures, so that no evaluation is taken in mid-exchange.

use super::goal::Goal;
use super::node::{Kind, Node, Query, settle};
use super::params;
use super::picker::Picker;
use super::searcher::{Searched, Searcher};
use crate::chess::rules::{Move, Position};
use crate::engine::score::{Bound, Score};

/// Captures tried at one node, besides recaptures and checks.
const MAX_CAPTURES: i32 = 2;

impl<G: Goal> Searcher<'_, G> {
    #[inline(always)]
    pub(super) fn quiesce<K: Kind>(&mut self, position: &Position, alpha: Score, beta: Score) -> Searched {
        self.goal.enter(
            #[inline(always)]
            move || self.quiescence_node::<K>(&mut Node::new::<K>(position, Query::window(alpha, beta, 0))),
        )
    }

    #[inline(always)]
    fn quiescence_node<K: Kind>(&mut self, node: &mut Node<'_>) -> Searched {
        self.poll()?;
        settle!(self.enter::<K>(node));
        settle!(self.probe_table::<K>(node));
        node.was_pv = node.entry.was_pv;
        self.evaluate(node);

        // Standing pat: out of check, the side to move need not capture at all.
        let position = node.position;
        node.best_score = node.estimate;
        if node.best_score >= node.beta {
            // A cutoff this shallow overstates, so its score is moved part of the way back to beta.
            return Ok(node.best_score.towards(node.beta, params::stand_pat_blend()));
        }
        node.alpha = node.alpha.max(node.best_score);

        if let Some(mate) = self.goal.quiet_mate(position, self.ply, &mut self.nodes) {
            if K::PV {
                self.variations[self.ply + 1].clear();
                self.extend_variation(mate);
            }
            return Ok(Score::mate_in(self.ply + 1));
        }

        let (threats, hash_move) = (position.threats(), node.entry.best_move);
        self.stack(0).attacked = threats.all;
        let context = self.context(0);
        let mut picker = Picker::all(hash_move);
        if !position.in_check() {
            picker.only_noisy(position, -params::quiescence_see());
        }
        while let Some(mv) = picker.next(position, &threats, &context, self.histories) {
            self.prefetch_child(position, mv);
            node.tried += 1;
            if !node.best_score.is_loss() && self.is_futile_capture(node, mv) {
                continue;
            }
            let mut child = position.clone();
            self.make(&mut child, mv);
            let score = -self.quiesce::<K>(&child, -node.beta, -node.alpha)?;
            self.unmake();
            if self.record::<K>(node, mv, score).is_break() {
                node.best_score = score.towards(node.beta, params::quiescence_blend());
                break;
            }
            // One escape from check shows that it is not mate.
            if !node.best_score.is_loss() {
                picker.skip_quiets();
            }
        }
        if position.in_check() && node.tried == 0 {
            debug_assert!(position.is_checkmate());
            return Ok(Score::mated_in(self.ply));
        }
        self.store(node, if node.best_score >= node.beta { Bound::Lower } else { Bound::Upper }, 0);
        Ok(node.best_score)
    }

    /// Whether a capture comes too late in the list, or wins too little to reach alpha.
    #[inline(always)]
    fn is_futile_capture(&mut self, node: &mut Node<'_>, mv: Move) -> bool {
        let position = node.position;
        if position.in_check() {
            return !position.see_ge(mv, -params::quiescence_see());
        }
        let recapture = self.stack(-1).mv.is_some_and(|last| last.to() == mv.to());
        if recapture || mv.promotion().is_some() || position.checks_directly(mv) {
            return false;
        }
        let optimistic = node.eval + params::quiescence_futility();
        let deficit = node.alpha - optimistic;
        if deficit >= 0 && !position.see_ge(mv, 1 + deficit * params::quiescence_deficit() / 64) {
            node.best_score = node.best_score.max(Score::estimate(optimistic.0));
            return true;
        }
        node.tried > MAX_CAPTURES
    }
}
