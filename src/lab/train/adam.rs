//! The optimiser, AdamW. A row that a batch does not use is left alone, so its moments count uses and not steps.

use fearless_simd::{f32x16, prelude::*};

const MOMENTUM: f32 = 0.9;
/// Short enough that the moments need no correction for starting at zero.
const VARIANCE_MOMENTUM: f32 = 0.99;
const WEIGHT_DECAY: f32 = 0.01;
/// Keeps a step finite for a weight that has had no gradient, and its moments away from slow denormal numbers.
const TINY: f32 = 1e-16;

/// Sixteen weights, and then their two moments.
pub type Cell = [[f32; 16]; 3];

/// Steps a cell's weights against `gradient`, keeps them within `limit`, and returns them.
#[inline(always)]
pub fn step<S: Simd>(simd: S, cell: &mut Cell, gradient: f32x16<S>, rate: f32, limit: f32) -> f32x16<S> {
    let (weights, mean, variance) =
        (f32x16::load_array(simd, cell[0]), f32x16::load_array(simd, cell[1]), f32x16::load_array(simd, cell[2]));
    let mean = mean.mul_add(MOMENTUM, gradient.mul_add(1.0 - MOMENTUM, TINY));
    let variance = variance.mul_add(VARIANCE_MOMENTUM, (gradient * gradient).mul_add(1.0 - VARIANCE_MOMENTUM, TINY));
    let weights = (mean / variance.sqrt()).mul_add(-rate, weights * (1.0 - rate * WEIGHT_DECAY));
    let weights = weights.max(-limit).min(limit);
    *cell = [weights.to_array(), mean.to_array(), variance.to_array()];
    weights
}
