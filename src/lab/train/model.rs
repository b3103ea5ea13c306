//! The weights being trained, their optimiser (AdamW), and the integer copy that the passes run on.

use anyhow::{Result, ensure};
use bytemuck::{cast_slice, cast_slice_mut};
use fastrand::Rng;
use fearless_simd::{Level, dispatch, f32x16, i16x32, i32x16, prelude::*};
use passant::lab::memory::LargeBuffer;
use passant::lab::nnue::{ACTIVATION_ONE, BYTE_LIMIT, BYTE_STEP, FEATURES, Network, OUTPUT_ONE, Shape};
use rayon::prelude::*;

use super::backprop::Gradients;

const MOMENTUM: f32 = 0.9;
const VARIANCE_MOMENTUM: f32 = 0.999;
const WEIGHT_DECAY: f32 = 0.01;
/// Keeps an output weight times an activation within 16 bits.
const WEIGHT_LIMIT: f32 = 1.98;
/// Keeps the moments of unused weights away from denormal numbers, which are slow.
const TINY: f32 = 1e-24;
/// Keeps a step finite for a weight that has had no gradient.
const EPSILON: f32 = 1e-9;
/// Where training starts: the widths of the random input and output weights, and a bias that keeps each neuron alive.
const FIRST_INPUT_SPREAD: f32 = 0.12;
const FIRST_OUTPUT_SPREAD: f32 = 0.2;
const FIRST_BIAS: f32 = 0.1;
/// The inputs for the viewer's own king. Exactly one is on, so their gradients add up to the bias's.
const OWN_KING: std::ops::Range<usize> = 640..704;

/// Sixteen weights with their two moments.
type Cell = [[f32; 16]; 3];

#[derive(Clone, Copy)]
pub struct Step {
    pub rate: f32,
    /// Counting from one.
    pub number: usize,
    pub batch: usize,
}

/// Updates a cell's weights by a summed gradient, and returns them.
#[inline(always)]
fn adam<S: Simd>(simd: S, cell: &mut Cell, gradient: f32x16<S>, (rate, scale): (f32, f32)) -> f32x16<S> {
    let gradient = gradient * scale;
    let mean = f32x16::load_array(simd, cell[1]) * MOMENTUM + gradient * (1.0 - MOMENTUM) + TINY;
    let variance =
        f32x16::load_array(simd, cell[2]) * VARIANCE_MOMENTUM + gradient * gradient * (1.0 - VARIANCE_MOMENTUM) + TINY;
    let weights =
        f32x16::load_array(simd, cell[0]) * (1.0 - rate * WEIGHT_DECAY) - mean * rate / (variance.sqrt() + EPSILON);
    let weights = weights.max(-WEIGHT_LIMIT).min(WEIGHT_LIMIT);
    *cell = [weights.to_array(), mean.to_array(), variance.to_array()];
    weights
}

#[inline(always)]
fn quantise<S: Simd>(low: f32x16<S>, high: f32x16<S>, one: f32) -> i16x32<S> {
    let low: i32x16<S> = (low * one).round_ties_even().to_int();
    low.saturating_narrow((high * one).round_ties_even().to_int())
}

pub struct Model {
    pub shape: Shape,
    /// For each input, a row for every king bucket and then one that they share (the factoriser), through which
    /// rare buckets learn from common ones. Then the bias, the output weights and the output biases.
    cells: LargeBuffer<Cell>,
    /// The passes use the rounded weights, which is fast and trains the network exactly as it will be played.
    pub inputs: LargeBuffer<i16>,
    pub outputs: Vec<i16>,
    pub biases: Vec<f32>,
}

/// The parts of `Model::cells`.
struct Parts<'a> {
    inputs: &'a mut [Cell],
    bias: &'a mut [Cell],
    outputs: &'a mut [Cell],
    biases: &'a mut [Cell],
}

impl<'a> Parts<'a> {
    fn lengths(shape: &Shape) -> [usize; 4] {
        let inputs = shape.input_weights() + FEATURES * shape.width;
        [inputs / 16, shape.width / 16, shape.output_weights() / 16, shape.output_buckets]
    }

    fn of(cells: &'a mut [Cell], shape: &Shape) -> Self {
        let [inputs, bias, outputs, _] = Self::lengths(shape);
        let (inputs, rest) = cells.split_at_mut(inputs);
        let (bias, rest) = rest.split_at_mut(bias);
        let (outputs, biases) = rest.split_at_mut(outputs);
        Self { inputs, bias, outputs, biases }
    }
}

fn weights_of(cells: &mut [Cell]) -> impl Iterator<Item = &mut f32> {
    cells.iter_mut().flat_map(|cell| &mut cell[0])
}

/// Regroups rows that lie bucket by bucket, as the network has them, so that threads can share out the inputs.
fn rows_by_feature<'a, T>(rows: impl Iterator<Item = &'a mut [T]>) -> Vec<Vec<&'a mut [T]>> {
    let mut features: Vec<_> = (0..FEATURES).map(|_| Vec::with_capacity(16)).collect();
    rows.enumerate().for_each(|(index, row)| features[index % FEATURES].push(row));
    features
}

impl Model {
    fn zeroed(shape: Shape) -> Result<Self> {
        Ok(Self {
            shape,
            cells: LargeBuffer::zeroed(Parts::lengths(&shape).iter().sum())?,
            inputs: LargeBuffer::zeroed(shape.input_weights())?,
            outputs: vec![0; shape.output_weights()],
            biases: vec![0.0; shape.output_buckets],
        })
    }

    pub fn random(shape: Shape, rng: &mut Rng) -> Result<Self> {
        let mut model = Self::zeroed(shape)?;
        let (parts, row) = (Parts::of(&mut model.cells, &shape), shape.width / 16);
        let shared_rows = parts.inputs.chunks_mut(row).skip(shape.king_buckets()).step_by(shape.king_buckets() + 1);
        shared_rows.flat_map(weights_of).for_each(|weight| *weight = FIRST_INPUT_SPREAD * (rng.f32() - 0.5));
        weights_of(parts.bias).for_each(|weight| *weight = FIRST_BIAS);
        // Every output bucket starts alike, so that a neuron means the same in all of them.
        let start: Vec<f32> = (0..2 * shape.width).map(|_| FIRST_OUTPUT_SPREAD * (rng.f32() - 0.5)).collect();
        weights_of(parts.outputs).zip(start.iter().cycle()).for_each(|(weight, &value)| *weight = value);
        model.round()
    }

    /// Starts from a finished network of the same shape.
    pub fn from_network(shape: Shape, network: &Network) -> Result<Self> {
        ensure!(*network.shape() == shape, "the network has another shape: {:?}", network.shape());
        let mut model = Self::zeroed(shape)?;
        let (parts, (inputs, outputs, biases)) = (Parts::of(&mut model.cells, &shape), network.weights());
        let (buckets, width) = (shape.king_buckets(), shape.width);
        for (feature, rows) in parts.inputs.chunks_mut((buckets + 1) * width / 16).enumerate() {
            let value = |bucket: usize, neuron: usize| {
                f32::from(inputs[(bucket * FEATURES + feature) * width + neuron]) / f32::from(ACTIVATION_ONE)
            };
            // The shared row takes the mean over buckets, as far as the limit allows, and each bucket keeps the rest.
            let shared = |neuron: usize| {
                let values = (0..buckets).map(|bucket| value(bucket, neuron));
                let mean = values.clone().sum::<f32>() / buckets as f32;
                let near_all =
                    values.fold(mean, |shared, value| shared.clamp(value - WEIGHT_LIMIT, value + WEIGHT_LIMIT));
                near_all.clamp(-WEIGHT_LIMIT, WEIGHT_LIMIT)
            };
            let mean: Vec<f32> = (0..width).map(shared).collect();
            for (index, weight) in weights_of(rows).enumerate() {
                let (bucket, neuron) = (index / width, index % width);
                *weight = if bucket == buckets { mean[neuron] } else { value(bucket, neuron) - mean[neuron] };
            }
        }
        weights_of(parts.outputs)
            .zip(outputs)
            .for_each(|(weight, &value)| *weight = f32::from(value) / f32::from(OUTPUT_ONE));
        for (cell, &bias) in parts.biases.iter_mut().zip(biases) {
            cell[0] = [bias as f32 / f32::from(ACTIVATION_ONE * OUTPUT_ONE); 16];
        }
        model.round()
    }

    /// Restores the weights and moments that `state` returned.
    pub fn from_state(shape: Shape, state: &[u8]) -> Result<Self> {
        let mut model = Self::zeroed(shape)?;
        ensure!(state.len() == model.state().len(), "it is for a network of another shape");
        cast_slice_mut(&mut model.cells).copy_from_slice(state);
        model.round()
    }

    pub fn state(&self) -> &[u8] {
        cast_slice(&self.cells)
    }

    /// Fills the integer copy, by a step that moves nothing.
    fn round(mut self) -> Result<Self> {
        let cells = self.cells.to_vec();
        self.step(&mut [Gradients::new(&self.shape)?], Step { rate: 0.0, number: 1, batch: 1 });
        self.cells.copy_from_slice(&cells);
        Ok(self)
    }

    pub fn to_network(&self) -> Result<Network> {
        let biases = self.biases.iter().map(|bias| (bias * f32::from(ACTIVATION_ONE * OUTPUT_ONE)).round() as i32);
        Ok(Network::new(self.shape, &self.inputs, &self.outputs, &biases.collect::<Vec<_>>())?)
    }

    /// One optimiser step on the sum of `gradients`, which are left zeroed.
    pub fn step(&mut self, gradients: &mut [Gradients], step: Step) {
        let debias = |momentum: f32| 1.0 - momentum.powf(step.number as f32);
        let pace = (step.rate * debias(VARIANCE_MOMENTUM).sqrt() / debias(MOMENTUM), 1.0 / step.batch as f32);
        let (buckets, width) = (self.shape.king_buckets(), self.shape.width);
        let parts = Parts::of(&mut self.cells, &self.shape);
        dispatch!(Level::new(), simd => {
            for (index, cell) in parts.bias.iter_mut().enumerate() {
                let mut sum = f32x16::splat(simd, 0.0);
                for share in gradients.iter() {
                    let cells = share.inputs.as_chunks().0;
                    for row in (0..buckets).flat_map(|bucket| OWN_KING.map(move |king| bucket * FEATURES + king)) {
                        sum += f32x16::load_array(simd, cells[row * width / 16 + index]);
                    }
                }
                adam(simd, cell, sum, pace);
            }
            let mut shares: Vec<_> = gradients.iter_mut().map(|share| share.outputs.as_chunks_mut().0).collect();
            for (pair, rounded) in self.outputs.as_chunks_mut().0.iter_mut().enumerate() {
                let [low, high] = [2 * pair, 2 * pair + 1].map(|i| adam(simd, &mut parts.outputs[i], drain(simd, &mut shares, 1, i), pace));
                *rounded = quantise(low, high, OUTPUT_ONE.into()).to_array();
            }
            for (bucket, cell) in parts.biases.iter_mut().enumerate() {
                let sum: f32 = gradients.iter_mut().map(|share| std::mem::take(&mut share.biases[bucket])).sum();
                self.biases[bucket] = adam(simd, cell, f32x16::splat(simd, sum), pace)[0];
            }
        });

        let shares = gradients.iter_mut().flat_map(|share| share.inputs.as_chunks_mut().0.chunks_mut(width / 16));
        let cells = parts.inputs.par_chunks_mut((buckets + 1) * width / 16);
        let features =
            cells.zip(rows_by_feature(self.inputs.chunks_mut(width))).zip(rows_by_feature(shares)).enumerate();
        features.for_each(|(feature, ((cells, mut rounded), mut shares))| {
            let bias = OWN_KING.contains(&feature).then_some(&*parts.bias);
            dispatch!(Level::new(), simd => step_feature(simd, cells, &mut rounded, &mut shares, bias, width / 16, pace));
        });
    }
}

/// Sums one cell's gradient over the threads' shares, which lie `stride` apart, and zeroes it.
#[inline(always)]
fn drain<S: Simd>(simd: S, shares: &mut [&mut [[f32; 16]]], stride: usize, index: usize) -> f32x16<S> {
    let mut sum = f32x16::splat(simd, 0.0);
    let mut share = 0;
    while share < shares.len() {
        sum += f32x16::load_array(simd, shares[share][index]);
        shares[share][index] = [0.0; 16];
        share += stride;
    }
    sum
}

/// Updates every row of one input, each `row` cells long, and rounds them with the shared row and the bias added in.
#[inline(always)]
fn step_feature<S: Simd>(
    simd: S,
    cells: &mut [Cell],
    rounded: &mut [&mut [i16]],
    shares: &mut [&mut [[f32; 16]]],
    bias: Option<&[Cell]>,
    row: usize,
    pace: (f32, f32),
) {
    let (own, shared) = cells.split_at_mut(cells.len() - row);
    let mut common = vec![f32x16::splat(simd, 0.0); row];
    let buckets = own.len() / row;
    for bucket in 0..buckets {
        for i in 0..row {
            let gradient = drain(simd, &mut shares[bucket..], buckets, i);
            common[i] += gradient;
            adam(simd, &mut own[bucket * row + i], gradient, pace);
        }
    }
    for i in 0..row {
        common[i] = adam(simd, &mut shared[i], common[i], pace);
        if let Some(bias) = bias {
            common[i] += f32x16::load_array(simd, bias[i][0]);
        }
    }
    for bucket in 0..buckets {
        for pair in 0..row / 2 {
            let low = common[2 * pair] + f32x16::load_array(simd, own[bucket * row + 2 * pair][0]);
            let high = common[2 * pair + 1] + f32x16::load_array(simd, own[bucket * row + 2 * pair + 1][0]);
            // Rounded to what fits a byte.
            let steps = quantise(low, high, f32::from(ACTIVATION_ONE) / f32::from(BYTE_STEP));
            rounded[bucket].as_chunks_mut().0[pair] = (steps * BYTE_STEP).max(-BYTE_LIMIT).min(BYTE_LIMIT).to_array();
        }
    }
}
