//! Networks of formats 1 and 2: pieces alone feed the accumulators, and their squared neurons feed the output (SCReLU).
//!
//! Such a network could be recast as pairwise products and a stack, but would then search at half the speed.

use std::io::Read;

use bytemuck::cast_slice_mut;
use fearless_simd::{i32x16, prelude::*};

use super::NetworkError;
use super::lanes::{Block, WordBlock};
use super::shape::Shape;
use super::stack::{NEURON_ONE, OUTPUT_SCALE, clip};

/// The integer that stands for 1.0 in an output weight.
const WEIGHT_ONE: i64 = 64;
/// A neuron is multiplied by its weight in 16 bits.
const MAX_WEIGHT: i16 = i16::MAX / NEURON_ONE;

pub struct SingleLayer {
    /// For each output bucket, the weights on the side to move's accumulator and then on the other side's.
    weights: Vec<WordBlock>,
    /// In units of `1 / (NEURON_ONE * WEIGHT_ONE)`.
    biases: Vec<i32>,
}

impl SingleLayer {
    pub fn read(body: &mut impl Read, shape: Shape) -> Result<Self, NetworkError> {
        let mut layer =
            Self { weights: bytemuck::zeroed_vec(2 * shape.stacks * shape.blocks()), biases: vec![0; shape.stacks] };
        let weights: &mut [i16] = cast_slice_mut(&mut layer.weights);
        body.read_exact(cast_slice_mut(weights))?;
        body.read_exact(cast_slice_mut(&mut layer.biases))?;
        let sound = weights.iter().all(|weight| (-MAX_WEIGHT..=MAX_WEIGHT).contains(weight));
        if sound { Ok(layer) } else { Err(NetworkError::Weight) }
    }

    /// `sums` are the side to move's and then the other side's, and a 1 in them stands for `step` 255ths.
    #[inline(always)]
    pub fn value<S: Simd>(&self, simd: S, bucket: usize, sums: [&[WordBlock]; 2], step: i16) -> i32 {
        let (blocks, mut totals) = (sums[0].len(), [[i32x16::splat(simd, 0); 2]; 2]);
        let weights = &self.weights[2 * bucket * blocks..][..2 * blocks];
        for block in 0..blocks {
            for side in 0..2 {
                let (sums, weights) = (sums[side][block].load(simd), weights[side * blocks + block].load(simd));
                for half in 0..2 {
                    // The square would overflow 16 bits; the product with a weight does not.
                    let neurons = clip(sums[half], step);
                    totals[side][half] += (neurons * weights[half]).pairwise_dot_product(neurons);
                }
            }
        }
        let total = (totals[0][0] + totals[0][1] + totals[1][0] + totals[1][1]).reduce_sum();
        let output = i64::from(total / i32::from(NEURON_ONE)) + i64::from(self.biases[bucket]);
        (output * OUTPUT_SCALE as i64 / (i64::from(NEURON_ONE) * WEIGHT_ONE)) as i32
    }
}
