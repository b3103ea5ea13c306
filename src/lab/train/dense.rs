//! A stack of dense layers in training: its weights, its backward pass and its step.

use bytemuck::{Zeroable, cast_mut, cast_ref};
use fastrand::Rng;
use fearless_simd::{f32x16, i16x32, i32x16, prelude::*, u8x64};
use passant::lab::nnue::lanes::{BLOCK, ByteBlock};
use passant::lab::nnue::stack::{FIRST_WEIGHT_ONE, GROUP, Group, Neurons, PRODUCT_ONE, Stack, Tail};

use super::adam::{self, Cell};

const TAIL_GROUPS: usize = size_of::<Tail>() / size_of::<Group>();
const FIRST_LIMIT: f32 = i8::MAX as f32 / FIRST_WEIGHT_ONE;
const TAIL_LIMIT: f32 = 8.0;
/// The width of the random weights that training starts from, and the bias that keeps their neurons alive.
const FIRST_SPREAD: f32 = 0.25;
const TAIL_SPREAD: f32 = 0.5;
const BIAS: f32 = 0.2;

pub struct Dense {
    /// A cell for each product's weights in the first layer, and then the `Tail`.
    pub cells: Vec<Cell>,
    /// The weights the other way round, for the backward pass. For each block of products and each two neurons of the
    /// first layer, the two weights of each product.
    first_turned: Vec<[[[i16; 32]; 4]; GROUP / 2]>,
    second_turned: [[Group; 2]; 2 * GROUP],
}

#[derive(Clone)]
pub struct Gradient {
    /// In units of a product's byte.
    pub first: Vec<Group>,
    pub tail: Tail,
}

impl Gradient {
    pub fn zeroed(width: usize) -> Self {
        Self { first: vec![[0.0; GROUP]; width], tail: Tail::zeroed() }
    }
}

#[inline(always)]
fn add<S: Simd>(simd: S, sum: &mut Group, vector: f32x16<S>, factor: f32) {
    vector.mul_add(factor, f32x16::load_array(simd, *sum)).store_array(sum);
}

/// `gradient` where `neurons` are not clipped, and zero elsewhere.
#[inline(always)]
pub fn unclipped<S: Simd>(neurons: f32x16<S>, top: f32, gradient: f32x16<S>) -> f32x16<S> {
    (neurons.simd_gt(0.0) & neurons.simd_lt(top)).select(gradient, f32x16::splat(gradient.simd, 0.0))
}

impl Dense {
    fn new(first: impl Iterator<Item = Group>, tail: &Tail) -> Self {
        let groups = first.chain(*cast_ref::<_, [Group; TAIL_GROUPS]>(tail));
        let cells: Vec<Cell> = groups.map(|weights| [weights, [0.0; GROUP], [0.0; GROUP]]).collect();
        let first_turned = bytemuck::zeroed_vec((cells.len() - TAIL_GROUPS) / BLOCK);
        Self { cells, first_turned, second_turned: Zeroable::zeroed() }
    }

    pub fn random(width: usize, rng: &mut Rng) -> Self {
        let mut random = |spread: f32| std::array::from_fn(|_| spread * (rng.f32() - 0.5));
        let mut tail: Tail = bytemuck::cast::<[Group; TAIL_GROUPS], _>(std::array::from_fn(|_| random(TAIL_SPREAD)));
        (tail.first_bias, tail.second_bias) = ([BIAS; GROUP], [[BIAS; GROUP]; 2]);
        Self::new((0..width).map(|_| random(FIRST_SPREAD)), &tail)
    }

    /// Each side's products beyond those that `stack` has get no weight.
    pub fn from_stack(stack: &Stack, width: usize) -> Self {
        let weights = |side: &[ByteBlock], product: usize| {
            let bytes = side.get(product / 4).map_or([0; BLOCK], |block| block.0);
            std::array::from_fn(|neuron| f32::from(bytes[4 * neuron + product % 4]) / FIRST_WEIGHT_ONE)
        };
        let sides = stack.first.chunks(stack.first.len() / 2);
        Self::new(sides.flat_map(|side| (0..width / 2).map(move |product| weights(side, product))), &stack.tail)
    }

    /// Fills `stack` and the turned weights.
    #[inline(always)]
    pub fn round(&mut self, stack: &mut Stack) {
        let (first, tail) = self.cells.split_at(4 * stack.first.len());
        for (product, cell) in first.iter().enumerate() {
            for neuron in 0..GROUP {
                let byte = (cell[0][neuron] * FIRST_WEIGHT_ONE).round_ties_even() as i8;
                stack.first[product / 4].0[4 * neuron + product % 4] = byte;
                self.first_turned[product / BLOCK][neuron / 2].as_flattened_mut()[2 * (product % BLOCK) + neuron % 2] =
                    byte.into();
            }
        }
        *cast_mut::<_, [Group; TAIL_GROUPS]>(&mut stack.tail) = std::array::from_fn(|group| tail[group][0]);
        for (input, weights) in stack.tail.second.as_flattened().iter().enumerate() {
            for (neuron, &weight) in weights.as_flattened().iter().enumerate() {
                self.second_turned[neuron][input / GROUP][input % GROUP] = weight;
            }
        }
    }

    /// Steps by the sum of `gradients`, which are left zeroed.
    #[inline(always)]
    pub fn step<S: Simd>(&mut self, simd: S, gradients: &mut [&mut Gradient], rate: f32) {
        let width = self.cells.len() - TAIL_GROUPS;
        for i in 0..self.cells.len() {
            let mut sum = f32x16::splat(simd, 0.0);
            for Gradient { first, tail } in gradients.iter_mut() {
                let group =
                    first.get_mut(i).unwrap_or_else(|| &mut cast_mut::<_, [Group; TAIL_GROUPS]>(tail)[i - width]);
                sum += f32x16::load_array(simd, std::mem::replace(group, [0.0; GROUP]));
            }
            let (unit, limit) = if i < width { (1.0 / PRODUCT_ONE, FIRST_LIMIT) } else { (1.0, TAIL_LIMIT) };
            adam::step(simd, &mut self.cells[i], sum * unit, rate, limit);
        }
    }

    /// Adds to `gradient`, given the loss's `slope` by the output. Returns the gradient of the first layer's neurons.
    #[inline(always)]
    pub fn backward_tail<S: Simd>(
        &self,
        simd: S,
        tail: &Tail,
        neurons: &Neurons,
        slope: f32,
        gradient: &mut Tail,
    ) -> f32x16<S> {
        let mut by_output = [f32x16::splat(simd, 0.0); 5];
        for group in 0..5 {
            let neurons = f32x16::load_array(simd, cast_ref::<_, [Group; 5]>(neurons)[group]);
            add(simd, &mut gradient.output[group], neurons, slope);
            by_output[group] = f32x16::load_array(simd, tail.output[group]) * slope;
        }
        let [by_first, by_clipped, by_squared, ..] = by_output;
        let mut by_activated = [by_clipped, by_squared];
        for half in 0..2 {
            let by_second = unclipped(f32x16::load_array(simd, neurons.second[half]), 1.0, by_output[3 + half]);
            add(simd, &mut gradient.second_bias[half], by_second, 1.0);
            let by_neuron = by_second.to_array();
            for i in 0..GROUP {
                for kind in 0..2 {
                    add(simd, &mut gradient.second[kind][i][half], by_second, neurons.activated[kind][i]);
                    let weights = f32x16::load_array(simd, self.second_turned[GROUP * half + i][kind]);
                    by_activated[kind] = weights.mul_add(by_neuron[i], by_activated[kind]);
                }
            }
        }
        let first = f32x16::load_array(simd, neurons.first);
        let by_first = by_first
            + unclipped(first, 1.0, by_activated[0])
            + unclipped(first * first, 1.0, by_activated[1] * first * 2.0);
        add(simd, &mut gradient.first_bias, by_first, 1.0);
        by_first
    }

    /// Adds to the `gradient` of the first layer's weights. Most products are zero, and add nothing.
    #[inline(always)]
    pub fn backward_first<S: Simd>(simd: S, products: &[[u8; BLOCK]], by_first: f32x16<S>, gradient: &mut [Group]) {
        for (products, gradient) in products.iter().zip(gradient.as_chunks_mut::<BLOCK>().0) {
            let mut active = u8x64::load_array_ref(simd, products).simd_ne(0).to_bitmask();
            while active != 0 {
                let i = active.trailing_zeros() as usize;
                add(simd, &mut gradient[i], by_first, products[i].into());
                active &= active - 1;
            }
        }
    }

    /// The gradient of one block of products, in 64ths of the units of `by_first`.
    #[inline(always)]
    pub fn by_products<S: Simd>(&self, simd: S, block: usize, by_first: &[i32; GROUP / 2]) -> [i32x16<S>; 4] {
        let mut sums = [i32x16::splat(simd, 0); 4];
        for pair in 0..GROUP / 2 {
            let two: i16x32<S> = i32x16::splat(simd, by_first[pair]).bitcast();
            for i in 0..4 {
                sums[i] += two.pairwise_dot_product(i16x32::load_array_ref(simd, &self.first_turned[block][pair][i]));
            }
        }
        sums
    }
}
