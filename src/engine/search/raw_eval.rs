//! The evaluation of a position by itself: the network's value, scaled by the material.

use std::sync::Arc;

use fearless_simd::{Level as InstructionSet, Simd, dispatch};

use super::{endings, params};
use crate::chess::rules::Position;
use crate::engine::nnue::{Evaluator, Network};
use crate::engine::score::Score;

/// The scale that changes nothing.
const SCALE_ONE: i32 = 1024;
const RAMPANT_DIVISOR: i32 = 16;

/// `evaluator` must have followed the moves to `position`.
#[inline(always)]
pub(super) fn raw_evaluation<S: Simd>(simd: S, evaluator: &mut Evaluator, position: &Position) -> Score {
    if let Some(known) = endings::known_ending(position) {
        return known;
    }
    // An advantage counts for more with pieces on the board, which keeps the better side from trading into a draw.
    let scale = params::eval_scale_base() + params::eval_scale_material() * position.material() as i32 / 10;
    let value = Score::estimate(evaluator.value(simd, position)).0 * scale / SCALE_ONE;
    // The checks may outlast any search, so the lead counts for little until the search finds a way out of them.
    Score::estimate(if value < 0 && position.has_rampant_piece() { value / RAMPANT_DIVISOR } else { value })
}

/// The evaluation outside any search.
pub fn evaluate(network: Arc<Network>, instruction_set: InstructionSet, position: &Position) -> Score {
    let mut evaluator = Evaluator::new(network);
    evaluator.reset(position);
    dispatch!(instruction_set, simd => raw_evaluation(simd, &mut evaluator, position))
}
