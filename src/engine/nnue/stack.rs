//! From the accumulators to a value: pairwise products, and then a small stack of dense layers.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{f32x16, i8x64, i16x32, i32x16, prelude::*, u8x64, u16x32, u32x16};

use super::lanes::{BLOCK, Block, ByteBlock, WordBlock, byte_dot};

/// The integer that stands for 1.0 in a neuron of the accumulator, once it is scaled by its rows' step.
pub const NEURON_ONE: i16 = 255;
/// The same for the product of two neurons.
pub const PRODUCT_ONE: f32 = 127.0;
/// The same for a weight of the first dense layer.
pub const FIRST_WEIGHT_ONE: f32 = 64.0;
/// The value that an output of 1.0 stands for.
pub const OUTPUT_SCALE: f32 = 400.0;
/// The neurons of a dense layer come in groups of this many.
pub const GROUP: usize = 16;
/// No weight after the first layer is larger, so no sum can overflow.
pub const MAX_TAIL_WEIGHT: f32 = 1e6;
/// Far beyond any value that the search takes, and well within the integers.
const MAX_TERM: f32 = 1e6;

pub type Group = [f32; GROUP];

#[derive(Clone)]
pub struct Stack {
    /// For every four products, their weights to each of 16 neurons.
    pub first: Vec<ByteBlock>,
    pub tail: Tail,
}

/// The weights after the first layer's. They are few, so they stay floats.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Tail {
    pub first_bias: Group,
    /// For each clipped and then each squared neuron of the first layer, its weights to the second layer.
    pub second: [[[Group; 2]; GROUP]; 2],
    pub second_bias: [Group; 2],
    /// A weight for each of the `Neurons`.
    pub output: [Group; 5],
}

/// Every neuron of a stack feeds its output.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Neurons {
    pub first: Group,
    /// The first layer clipped to 0..1, and then squared up to 1.
    pub activated: [Group; 2],
    /// Clipped to 0..1.
    pub second: [Group; 2],
}

/// Multiplies each even block of an accumulator by the next. A stored 1 stands for `step` 255ths.
#[inline(always)]
pub fn multiply_pairs<S: Simd>(simd: S, sums: &[WordBlock], step: i16, products: &mut [[u8; BLOCK]]) {
    let pairs = &sums.as_chunks::<2>().0[..products.len()];
    for pair in 0..pairs.len() {
        let (a, b) = (pairs[pair][0].load(simd), pairs[pair][1].load(simd));
        let (low, high) = (product(a[0], b[0], step), product(a[1], b[1], step));
        let bytes: i8x64<S> = low.saturating_narrow(high);
        bytes.bitcast::<u8x64<S>>().store_array(&mut products[pair]);
    }
}

#[inline(always)]
pub fn clip<S: Simd>(sums: i16x32<S>, step: i16) -> i16x32<S> {
    (sums * step).max(0).min(NEURON_ONE)
}

#[inline(always)]
fn product<S: Simd>(a: i16x32<S>, b: i16x32<S>, step: i16) -> i16x32<S> {
    let product: u16x32<S> = (clip(a, step) * clip(b, step)).bitcast();
    ((product + 256) >> 9).bitcast()
}

impl Stack {
    /// `products` are the side to move's and then the other side's.
    ///
    /// Every float is summed in one order and none is fused, so all instruction sets give the same result.
    #[inline(always)]
    pub fn neurons<S: Simd>(&self, simd: S, products: &[[u8; BLOCK]]) -> Neurons {
        let (fours, weights) =
            (products.as_flattened().as_chunks::<4>().0.as_chunks::<4>().0, self.first.as_chunks::<4>().0);
        let weights = &weights[..fours.len()];
        // Four sums at a time hide the dot product's latency. The inner loop is short enough to be unrolled, which keeps
        // them in registers.
        let mut sums = [i32x16::splat(simd, 0); 4];
        for run in 0..fours.len() {
            for i in 0..4 {
                let four = u32x16::splat(simd, u32::from_ne_bytes(fours[run][i])).bitcast();
                sums[i] = byte_dot(simd, sums[i], four, i8x64::load_array_ref(simd, &weights[run][i].0));
            }
        }
        let sum: f32x16<S> = (sums[0] + sums[1] + sums[2] + sums[3]).to_float();
        let first = sum * (1.0 / (PRODUCT_ONE * FIRST_WEIGHT_ONE)) + f32x16::load_array(simd, self.tail.first_bias);
        let activated = [first.max(0.0).min(1.0).to_array(), (first * first).min(1.0).to_array()];

        let mut sums = [[f32x16::splat(simd, 0.0); 2]; 2];
        for i in 0..GROUP {
            for kind in 0..2 {
                for half in 0..2 {
                    sums[kind][half] += f32x16::load_array(simd, self.tail.second[kind][i][half]) * activated[kind][i];
                }
            }
        }
        let mut second = self.tail.second_bias;
        for half in 0..2 {
            let sum = sums[0][half] + sums[1][half] + f32x16::load_array(simd, second[half]);
            second[half] = sum.max(0.0).min(1.0).to_array();
        }
        Neurons { first: first.to_array(), activated, second }
    }

    /// The value for the side to move.
    #[inline(always)]
    pub fn value<S: Simd>(&self, simd: S, neurons: &Neurons) -> i32 {
        let neurons: &[Group; 5] = bytemuck::cast_ref(neurons);
        let mut sum = f32x16::splat(simd, 0.0);
        for group in 0..5 {
            sum += f32x16::load_array(simd, neurons[group]) * f32x16::load_array(simd, self.tail.output[group]);
        }
        // The lanes are added as integers, for which the order does not matter.
        let terms: i32x16<S> = ((sum * OUTPUT_SCALE).max(-MAX_TERM).min(MAX_TERM) * 64.0).to_int();
        (terms.reduce_sum() + 32) >> 6
    }
}
