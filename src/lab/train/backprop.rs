//! The forward and backward passes, in 16-bit integers.
//!
//! Memory traffic is the whole cost, so two things are done to cut it. Samples are sorted by king bucket, which keeps
//! the rows in use in cache. And the backward pass runs input by input over a group of samples: it sums their
//! gradients in registers and touches each row of floats once.

use anyhow::Result;
use fearless_simd::{Level, dispatch, f32x16, i16x32, i32x16, prelude::*};
use passant::lab::memory::LargeBuffer;
use passant::lab::nnue::{ACTIVATION_ONE, FEATURES, OUTPUT_ONE, OUTPUT_SCALE, Shape, View};
use shakmaty::{Color, Square};

use super::model::Model;
use crate::shard::Record;

/// Vectors of 32 neurons that are summed in registers at a time.
const SPAN: usize = 8;
/// The trainer's widths are multiples of this.
pub const WIDTH_STEP: usize = 32 * SPAN;
/// Samples whose gradients are gathered before they are added to the rows.
const GROUP: usize = 256;
/// Room for one row's users in a group. The padding keeps the lists from sharing cache sets.
const USERS: usize = 2 * GROUP + 32;
/// Brings the loss's slope, at most 0.35, into 16 bits.
const SLOPE_ONE: f32 = 90_000.0;
/// A second, flatter sigmoid in the loss keeps won positions apart where the first has saturated.
const FLAT: f32 = 0.25;
/// Beyond this output the sigmoids' exponentials would overflow.
const MAX_OUTPUT: f32 = 60.0;
/// A record's last two planes.
const OUR_KING: usize = 10;
const THEIR_KING: usize = 11;

type Lanes = [i16; 32];

pub struct Gradients {
    pub inputs: LargeBuffer<f32>,
    pub outputs: LargeBuffer<f32>,
    pub biases: Vec<f32>,
}

impl Gradients {
    pub fn new(shape: &Shape) -> Result<Self> {
        let (inputs, outputs) =
            (LargeBuffer::zeroed(shape.input_weights())?, LargeBuffer::zeroed(shape.output_weights())?);
        Ok(Self { inputs, outputs, biases: vec![0.0; shape.output_buckets] })
    }
}

#[derive(Clone, Copy)]
struct Sample {
    features: [u16; 32],
    men: u8,
    value: i16,
    /// The mover's, then the other side's.
    views: [View; 2],
}

impl Sample {
    #[inline(always)]
    fn new(record: &Record, shape: &Shape) -> Self {
        let (mut features, mut men, mut squares) = ([0; 32], 0, [0; 16]);
        for (plane, square) in record.men() {
            // A damaged record teaches nonsense, but stays within the tables.
            features[men % 32] = (64 * plane.min(THEIR_KING) + square) as u16;
            squares[plane] = square as u32;
            men += 1;
        }
        let views = [
            shape.view(Color::White, Square::new(squares[OUR_KING])),
            shape.view(Color::Black, Square::new(squares[THEIR_KING])),
        ];
        Self { features, men: men as u8, value: record.value(), views }
    }
}

/// The loss of `output` against `target`, and its slope.
#[inline(always)]
pub fn loss(output: f32, target: f32) -> (f32, f32) {
    let sigmoids = |x: f32| {
        let flat = (-FLAT * x.clamp(-MAX_OUTPUT, MAX_OUTPUT)).exp();
        (1.0 / (1.0 + flat.powi(4)), 1.0 / (1.0 + flat))
    };
    let ((steep, flat), (steep_target, flat_target)) = (sigmoids(output), sigmoids(target));
    let (steep_miss, flat_miss) = (steep - steep_target, flat - flat_target);
    let slope = steep_miss * steep * (1.0 - steep) + FLAT * flat_miss * flat * (1.0 - flat);
    (steep_miss * steep_miss + flat_miss * flat_miss, 2.0 * slope)
}

/// One thread's working memory.
pub struct Backprop {
    /// For each sample of the group and each side: first the activations, then their gradients.
    neurons: LargeBuffer<Lanes>,
    /// For each row, the accumulators of the group that used it.
    users: Vec<[u16; USERS]>,
    user_counts: Vec<u16>,
}

impl Backprop {
    pub fn new(shape: &Shape) -> Result<Self> {
        let rows = shape.king_buckets() * FEATURES;
        Ok(Self {
            neurons: LargeBuffer::zeroed(2 * GROUP * shape.width / 32)?,
            users: vec![[0; USERS]; rows],
            user_counts: vec![0; rows],
        })
    }

    /// Returns the summed loss over `records`, and adds its gradient to `gradients` if they are given.
    pub fn run(&mut self, model: &Model, records: &[Record], mut gradients: Option<&mut Gradients>) -> f64 {
        dispatch!(Level::new(), simd => {
            let mut samples = Vec::with_capacity(records.len());
            let mut order = Vec::with_capacity(records.len());
            for index in 0..records.len() {
                let sample = Sample::new(&records[index], &model.shape);
                let [ours, theirs] = sample.views.map(|view| u64::from(view.bucket));
                // By the pair of buckets, and then by the men. The low half is the index.
                order.push(ours.min(theirs) << 48 | ours.max(theirs) << 40 | u64::from(sample.men) << 32 | index as u64);
                samples.push(sample);
            }
            order.sort_unstable();
            let samples: Vec<Sample> = order.iter().map(|&key| samples[key as u32 as usize]).collect();
            let mut total = 0.0;
            for group in samples.chunks(GROUP) {
                self.user_counts.fill(0);
                for slot in 0..group.len() {
                    let sample = &group[slot];
                    let output = self.forward(simd, model, sample, slot);
                    let (loss, slope) = loss(output, f32::from(sample.value) / OUTPUT_SCALE as f32);
                    total += f64::from(loss);
                    if let Some(gradients) = &mut gradients {
                        self.backward_output(simd, model, sample, slot, slope, gradients);
                    }
                }
                if let Some(gradients) = &mut gradients {
                    self.backward_inputs(simd, model.shape.width / 32, gradients);
                }
            }
            total
        })
    }

    #[inline(always)]
    fn forward<S: Simd>(&mut self, simd: S, model: &Model, sample: &Sample, slot: usize) -> f32 {
        let (vectors, men) = (model.shape.width / 32, usize::from(sample.men));
        let bucket = model.shape.output_bucket(men);
        let spans = vectors / SPAN;
        let inputs: &[[Lanes; SPAN]] = bytemuck::cast_slice(&model.inputs);
        let outputs: &[[Lanes; SPAN]] = bytemuck::cast_slice(&model.outputs);
        let neurons: &mut [[Lanes; SPAN]] = self.neurons.as_chunks_mut().0;
        let mut output = i32x16::splat(simd, 0);
        for side in 0..2 {
            let mut starts = [0; 32];
            for man in 0..men {
                let row = sample.views[side].row(sample.features[man].into());
                self.users[row][usize::from(self.user_counts[row])] = (2 * slot + side) as u16;
                self.user_counts[row] += 1;
                starts[man] = row * spans;
            }
            for span in 0..spans {
                let mut sums = [i16x32::splat(simd, 0); SPAN];
                for man in 0..men {
                    let row = &inputs[starts[man] + span];
                    for i in 0..SPAN {
                        sums[i] += i16x32::load_array_ref(simd, &row[i]);
                    }
                }
                let weights = &outputs[(2 * bucket + side) * spans + span];
                let activations = &mut neurons[(2 * slot + side) * spans + span];
                for i in 0..SPAN {
                    let activation = sums[i].max(0).min(ACTIVATION_ONE);
                    output += (activation * i16x32::load_array_ref(simd, &weights[i])).pairwise_dot_product(activation);
                    activation.store_array(&mut activations[i]);
                }
            }
        }
        output.reduce_sum() as f32 / (f32::from(ACTIVATION_ONE).powi(2) * f32::from(OUTPUT_ONE)) + model.biases[bucket]
    }

    /// Adds the output layer's gradient, and turns the sample's activations into their gradients.
    #[inline(always)]
    fn backward_output<S: Simd>(
        &mut self,
        simd: S,
        model: &Model,
        sample: &Sample,
        slot: usize,
        slope: f32,
        gradients: &mut Gradients,
    ) {
        let (count, bucket) = (2 * model.shape.width, model.shape.output_bucket(sample.men.into()));
        gradients.biases[bucket] += slope;
        let neurons = &mut self.neurons.as_flattened_mut()[slot * count..][..count];
        let sums = gradients.outputs[bucket * count..][..count].as_chunks_mut::<16>().0;
        let scale = slope / f32::from(ACTIVATION_ONE).powi(2);
        for i in 0..count / 32 {
            let (low, high) = i16x32::load_array_ref(simd, &neurons.as_chunks().0[i]).widen();
            let (low, high): (f32x16<S>, f32x16<S>) = (low.to_float(), high.to_float());
            (low * low).mul_add(scale, f32x16::load_array(simd, sums[2 * i])).store_array(&mut sums[2 * i]);
            (high * high).mul_add(scale, f32x16::load_array(simd, sums[2 * i + 1])).store_array(&mut sums[2 * i + 1]);
        }
        let (weights, slope) = (&model.outputs[bucket * count..][..count], (slope * SLOPE_ONE) as i16);
        // Plain arithmetic, because the compiler turns it into a high multiply, which the portable types lack.
        for i in 0..count {
            let activation = if neurons[i] == ACTIVATION_ONE { 0 } else { neurons[i] };
            let high = ((i32::from(activation.wrapping_mul(weights[i])) * i32::from(slope)) >> 16) as i16;
            neurons[i] = high.wrapping_add(1) >> 1;
        }
    }

    #[inline(always)]
    fn backward_inputs<S: Simd>(&mut self, simd: S, vectors: usize, gradients: &mut Gradients) {
        // Undoes the scales of `backward_output`, and supplies the 2 from differentiating a square.
        let scale = 2.0 * (1 << 17) as f32 / (SLOPE_ONE * f32::from(ACTIVATION_ONE * OUTPUT_ONE));
        let spans = vectors / SPAN;
        let neurons: &[[Lanes; SPAN]] = self.neurons.as_chunks().0;
        let rows: &mut [[[f32; 16]; 2 * SPAN]] = bytemuck::cast_slice_mut(&mut gradients.inputs);
        for row in 0..self.users.len() {
            let users = &self.users[row][..self.user_counts[row].into()];
            if users.is_empty() {
                continue;
            }
            for span in 0..spans {
                let mut sums = [i16x32::splat(simd, 0); SPAN];
                for user in 0..users.len() {
                    let gradient = &neurons[usize::from(users[user]) * spans + span];
                    for i in 0..SPAN {
                        sums[i] = sums[i].saturating_add(i16x32::load_array_ref(simd, &gradient[i]));
                    }
                }
                let target = &mut rows[row * spans + span];
                for i in 0..SPAN {
                    let (low, high) = sums[i].widen();
                    let (low, high): (f32x16<S>, f32x16<S>) = (low.to_float(), high.to_float());
                    low.mul_add(scale, f32x16::load_array(simd, target[2 * i])).store_array(&mut target[2 * i]);
                    high.mul_add(scale, f32x16::load_array(simd, target[2 * i + 1]))
                        .store_array(&mut target[2 * i + 1]);
                }
            }
        }
    }
}
