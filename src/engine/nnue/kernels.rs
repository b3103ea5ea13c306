//! The network's arithmetic, written once and compiled for every instruction set.
//!
//! The loops index on purpose. An iterator adapter that is not inlined stays on the baseline instruction set and
//! spills every vector around its call, which was measured at three times the cost.
#![allow(clippy::needless_range_loop)]

use bytemuck::{Pod, Zeroable};
use fearless_simd::{i8x64, i16x32, i32x16, prelude::*};

use super::ACTIVATION_ONE;

const LANES: usize = 32;
const VECTORS: usize = 4;
/// Neurons handled in one turn of a loop.
pub const TILE: usize = LANES * VECTORS;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Tile([[i16; LANES]; VECTORS]);

/// A tile of input weights that were all even and small enough to halve into a byte, which halves the cache they need.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct ByteTile([[i8; 2 * LANES]; VECTORS / 2]);

/// A tile of input weights, as it is stored.
pub trait Weights {
    /// What a stored 1 stands for.
    const STEP: i16;

    fn load<S: Simd>(&self, simd: S, vector: usize) -> i16x32<S>;
}

impl Weights for Tile {
    const STEP: i16 = 1;

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, vector: usize) -> i16x32<S> {
        i16x32::load_array_ref(simd, &self.0[vector])
    }
}

impl Weights for ByteTile {
    const STEP: i16 = 2;

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, vector: usize) -> i16x32<S> {
        let (low, high) = i8x64::load_array_ref(simd, &self.0[vector / 2]).widen();
        if vector.is_multiple_of(2) { low } else { high }
    }
}

/// Sets `target` to `source` plus the `added` rows less the `removed` ones, in one pass.
#[inline(always)]
pub fn update<S: Simd, W: Weights, const ADDED: usize, const REMOVED: usize>(
    simd: S,
    target: &mut [Tile],
    source: &[Tile],
    added: [&[W]; ADDED],
    removed: [&[W]; REMOVED],
) {
    for tile in 0..target.len() {
        for vector in 0..VECTORS {
            let mut sum = source[tile].load(simd, vector);
            for row in 0..ADDED {
                sum += added[row][tile].load(simd, vector);
            }
            for row in 0..REMOVED {
                sum -= removed[row][tile].load(simd, vector);
            }
            sum.store_array(&mut target[tile].0[vector]);
        }
    }
}

/// Adds and removes any number of `rows` in `sums`, and leaves a copy in `target`. Rows go by their first tile.
#[inline(always)]
pub fn refresh<S: Simd, W: Weights>(
    simd: S,
    target: &mut [Tile],
    sums: &mut [Tile],
    rows: &[W],
    added: &[usize],
    removed: &[usize],
) {
    for tile in 0..target.len() {
        let mut sum = [i16x32::splat(simd, 0); VECTORS];
        for vector in 0..VECTORS {
            sum[vector] = sums[tile].load(simd, vector);
        }
        for row in 0..added.len() {
            for vector in 0..VECTORS {
                sum[vector] += rows[added[row] + tile].load(simd, vector);
            }
        }
        for row in 0..removed.len() {
            for vector in 0..VECTORS {
                sum[vector] -= rows[removed[row] + tile].load(simd, vector);
            }
        }
        for vector in 0..VECTORS {
            sum[vector].store_array(&mut sums[tile].0[vector]);
            sum[vector].store_array(&mut target[tile].0[vector]);
        }
    }
}

/// The sum of `weight * activation²` over both accumulators, with activations clipped to 0..1 (SCReLU).
#[inline(always)]
pub fn output<S: Simd, W: Weights>(simd: S, accumulators: [&[Tile]; 2], weights: [&[Tile]; 2]) -> i32 {
    let mut sums = [i32x16::splat(simd, 0); VECTORS];
    for tile in 0..accumulators[0].len() {
        for side in 0..2 {
            for vector in 0..VECTORS {
                let activation = (accumulators[side][tile].load(simd, vector) * W::STEP).max(0).min(ACTIVATION_ONE);
                // The square would overflow 16 bits; the product with a weight does not.
                sums[vector] += (activation * weights[side][tile].load(simd, vector)).pairwise_dot_product(activation);
            }
        }
    }
    (sums[0] + sums[1] + sums[2] + sums[3]).reduce_sum()
}
