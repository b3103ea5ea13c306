//! From the network's output to the evaluation that the search prunes by.

use std::sync::Arc;

use fearless_simd::{Level, Simd, dispatch};

use super::node::Node;
use super::table::Entry;
use super::worker::Searcher;
use super::{endings, params};
use crate::chess::rules::{Position, Threats};
use crate::engine::nnue::{Evaluator, Network};
use crate::engine::score::Score;

/// The evaluation would fade to nothing at this many plies without progress, so it is halved at the fifty-move limit.
const FADE_PLIES: i32 = 200;
/// The `material_scale` that changes nothing.
const SCALE_ONE: i32 = 1024;

/// An advantage counts for more with pieces on the board, which keeps the better side from trading into a draw.
#[inline(always)]
fn material_scale(position: &Position) -> i32 {
    params::eval_scale_base() + params::eval_scale_material() * position.material() as i32 / 10
}

#[inline(always)]
fn scale_by_material(value: i32, position: &Position) -> Score {
    Score::estimate(Score::estimate(value).0 * material_scale(position) / SCALE_ONE)
}

/// The evaluation of a position by itself, outside any search.
pub fn evaluate(network: Arc<Network>, level: Level, position: &Position) -> Score {
    let mut evaluator = Evaluator::new(network);
    evaluator.reset(position);
    let value = dispatch!(level, simd => evaluator.value(simd, position));
    endings::bishop_and_knight(position).unwrap_or_else(|| scale_by_material(value, position))
}

impl<S: Simd> Searcher<'_, S> {
    /// Fills in the node's evaluation and all that follows from it.
    #[inline(always)]
    pub(super) fn evaluate(&mut self, node: &mut Node<'_>) {
        let position = node.position;
        if position.in_check() {
            self.frame(0).eval = None;
            return;
        }
        let raw = match node.entry.raw_eval {
            Some(raw) => raw,
            None => self.consult_network(node),
        };
        let earlier = self.context(0).earlier;
        let correction = self.histories.correction(position, earlier);
        let faded = raw.0 * (FADE_PLIES - i32::from(position.halfmoves()).min(FADE_PLIES / 2)) / FADE_PLIES;
        let bonus = if self.is_hunting { 0 } else { self.task.optimism.bonus(position, self.ply) };
        node.eval = Score::estimate(faded + correction + bonus);
        node.doubt = correction.abs();

        let searched = !node.entry.score.is_decisive() && node.excluded.is_none() && node.entry.settles(node.eval);
        node.estimate = if searched { node.entry.score } else { node.eval };
        node.improving = self.frame(-2).eval.or(self.frame(-4).eval).is_some_and(|earlier| node.eval > earlier);
        self.frame(0).eval = Some(node.eval);
    }

    #[inline(always)]
    fn consult_network(&mut self, node: &mut Node<'_>) -> Score {
        let raw = if self.is_hunting {
            self.tightness(node.position)
        } else if let Some(known) = endings::bishop_and_knight(node.position) {
            known
        } else {
            scale_by_material(self.evaluator.value(self.simd, node.position), node.position)
        };
        node.entry.raw_eval = Some(raw);
        // Most nodes are pruned before they store a result, and the next visit should not pay for the network again.
        self.table.store(node.position.key(), Entry { raw_eval: Some(raw), was_pv: node.was_pv, ..Entry::MISSING });
        raw
    }

    /// Finds the opponent's threats, and leaves in the frames what the node's children will look for.
    #[inline(always)]
    pub(super) fn prepare_children(&mut self, node: &Node<'_>) -> Threats {
        let threats = node.position.threats();
        let frame = self.frame(0);
        (frame.attacked, frame.was_pv, frame.tried) = (threats.all, node.was_pv, 0);
        self.frame(2).cutoffs = 0;
        threats
    }
}
