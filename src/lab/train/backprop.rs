//! The forward and backward passes over one thread's share of a batch. They run on the rounded weights, with the
//! engine's own arithmetic, so the network is trained exactly as it will play.

use anyhow::Result;
use fastrand::Rng;
use fearless_simd::{Level as InstructionSet, dispatch, f32x16, i16x32, i32x16, prelude::*};
use passant::lab::memory::{LargeBuffer, prefetch_run};
use passant::lab::nnue::lanes::{BLOCK, Block, ByteBlock, WordBlock};
use passant::lab::nnue::stack::{self, FIRST_WEIGHT_ONE, NEURON_ONE, OUTPUT_SCALE};
use passant::lab::nnue::{LINK_ROWS, Links, Perspective};
use shakmaty::Color;

use super::dense::{Dense, Gradient, unclipped};
use super::model::Model;
use super::rows::{Lists, Pair, to_bytes};
use crate::shard::Record;

/// Samples that go through a stripe together.
const GROUP: usize = 2048;
/// A second, flatter sigmoid in the loss keeps won positions apart where the first has saturated.
const FLAT: f32 = 0.25;
/// Beyond this output the sigmoids' exponentials would overflow.
const MAX_OUTPUT: f32 = 60.0;

/// The loss of `value` against `label`, and its slope by the network's output.
#[inline(always)]
pub fn loss(value: i32, label: i16) -> (f32, f32) {
    let sigmoids = |value: f32| {
        let flat = (-FLAT * (value / OUTPUT_SCALE).clamp(-MAX_OUTPUT, MAX_OUTPUT)).exp();
        (1.0 / (1.0 + flat.powi(4)), 1.0 / (1.0 + flat))
    };
    let ((steep, flat), (steep_label, flat_label)) = (sigmoids(value as f32), sigmoids(label.into()));
    let (steep_miss, flat_miss) = (steep - steep_label, flat - flat_label);
    let slope = steep_miss * steep * (1.0 - steep) + FLAT * flat_miss * flat * (1.0 - flat);
    (steep_miss * steep_miss + flat_miss * flat_miss, 2.0 * slope)
}

/// How the backward pass saves work. Both follow from the batch before.
#[derive(Clone, Copy)]
pub struct Scales {
    /// A sample with a smaller slope goes backward only now and then, with this one (importance sampling).
    pub least_slope: f32,
    /// What a byte of an accumulator's gradient stands for.
    pub unit: f32,
}

/// Sums over the samples of a pass.
#[derive(Clone, Copy, Default)]
pub struct Totals {
    pub loss: f64,
    pub slopes: f64,
    /// The squares of the accumulators' gradients, and how many there were.
    pub squares: f64,
    pub neurons: usize,
}

/// One thread's working memory, and what its last pass found.
pub struct Backprop {
    /// The rows and the sums of a group's accumulators: for each sample the side to move's, and then the other's.
    rows: Lists,
    sums: LargeBuffer<[WordBlock; 2]>,
    products: Vec<[u8; BLOCK]>,
    /// The rows of the accumulators that went backward.
    kept: Lists,
    rng: Rng,
    pub totals: Totals,
    /// For each stripe, the gradients of those accumulators.
    pub gradients: Vec<LargeBuffer<Pair>>,
    /// For each row, those that it went into.
    pub users: Lists,
    pub dense: Vec<Gradient>,
}

impl Backprop {
    /// For passes that take up to `samples` backward.
    pub fn new(model: &Model, samples: usize, seed: u64) -> Result<Self> {
        Ok(Self {
            rows: Lists::default(),
            sums: LargeBuffer::zeroed(2 * GROUP * model.stripes.len())?,
            products: vec![[0; BLOCK]; model.shape.blocks()],
            kept: Lists::default(),
            rng: Rng::with_seed(seed),
            totals: Totals::default(),
            gradients: model.stripes.iter().map(|_| LargeBuffer::zeroed(2 * samples)).collect::<Result<_, _>>()?,
            users: Lists::default(),
            dense: vec![Gradient::zeroed(model.shape.width); model.shape.stacks],
        })
    }

    /// Finds the loss of `records`, and with `scales` its gradient.
    pub fn run(&mut self, model: &Model, records: &[Record], scales: Option<Scales>) {
        self.totals = Totals::default();
        self.kept.clear();
        dispatch!(InstructionSet::new(), simd => {
            for group in records.chunks(GROUP) {
                self.rows.clear();
                for record in group {
                    self.list_rows(model, record);
                }
                self.accumulate(simd, model);
                for (sample, record) in group.iter().enumerate() {
                    self.finish(simd, model, record, sample, scales);
                }
            }
        });
        self.users.invert(&self.kept, model.ties.len());
    }

    #[inline(always)]
    fn list_rows(&mut self, model: &Model, record: &Record) {
        let (board, king_map) = (record.board(), &model.shape.king_map);
        let view = |side| Perspective::new(side, board.king(side), king_map);
        let mut links = Links::new([view(Color::White), view(Color::Black)]);
        board.list_links(&mut links);
        let link_ties = &model.ties[model.ties.len() - LINK_ROWS..];
        for side in 0..2 {
            for square in board.occupied() {
                self.rows.items.push(model.ties[usize::from(links.views[side].piece_row(board.at(square)))]);
            }
            self.rows.items.extend(links.rows.iter().map(|rows| link_ties[usize::from(rows[side])]));
            self.rows.close();
        }
    }

    #[inline(always)]
    fn accumulate<S: Simd>(&mut self, simd: S, model: &Model) {
        for (index, stripe) in model.stripes.iter().enumerate() {
            for accumulator in 0..self.rows.count() {
                let sum = self.rows.sum(simd, self.rows.range(accumulator), &stripe.rounded);
                sum.store(&mut self.sums[accumulator * model.stripes.len() + index]);
            }
        }
    }

    /// Takes one sample from its accumulators to its loss, and perhaps back.
    #[inline(always)]
    fn finish<S: Simd>(&mut self, simd: S, model: &Model, record: &Record, sample: usize, scales: Option<Scales>) {
        let (pairs, index) = (self.products.len(), model.shape.stack(record.pieces() as usize));
        stack::multiply_pairs(simd, self.sums[sample * pairs..].as_flattened(), ByteBlock::STEP, &mut self.products);
        prefetch_run(&self.sums, (sample + 1) * pairs, pairs);
        let (stack, dense, gradient) = (&model.stacks[index], &model.dense[index], &mut self.dense[index]);
        let neurons = stack.neurons(simd, &self.products);
        let (loss, slope) = loss(stack.value(simd, &neurons), record.value());
        self.totals.loss += f64::from(loss);
        self.totals.slopes += f64::from(slope.abs());
        if let Some(Scales { least_slope, unit }) = scales
            && slope.abs() > least_slope * self.rng.f32()
        {
            let slope = slope.abs().max(least_slope).copysign(slope);
            let by_first = dense.backward_tail(simd, &stack.tail, &neurons, slope, &mut gradient.tail);
            Dense::backward_first(simd, &self.products, by_first, &mut gradient.first);
            self.backward_products(simd, dense, by_first, unit, sample);
        }
    }

    /// Keeps the gradients of both accumulators of `sample`.
    #[inline(always)]
    fn backward_products<S: Simd>(&mut self, simd: S, dense: &Dense, by_first: f32x16<S>, unit: f32, sample: usize) {
        // Sixteen bits are plenty for the first layer's gradient, and twice as fast as floats.
        let word = by_first.abs().reduce_max().max(f32::EPSILON) / f32::from(i16::MAX);
        let words: i32x16<S> = (by_first * (1.0 / word)).to_int();
        let words: [[i32; 8]; 2] = bytemuck::cast(words.saturating_narrow(words).to_array());
        let (top, mut squares) = (f32::from(NEURON_ONE), f32x16::splat(simd, 0.0));
        let (scale, stripes) = (word / (FIRST_WEIGHT_ONE * top * unit), self.gradients.len());
        for side in 0..2 {
            for stripe in 0..stripes {
                let by_products = dense.by_products(simd, side * stripes + stripe, &words[0]);
                let sums = &self.sums[(2 * sample + side) * stripes + stripe];
                let (a, b) = (clipped(simd, &sums[0]), clipped(simd, &sums[1]));
                let (mut by_a, mut by_b) = (a, b);
                for i in 0..4 {
                    let by_product = by_products[i].to_float::<f32x16<S>>() * scale;
                    (by_a[i], by_b[i]) =
                        (unclipped(a[i], top, by_product * b[i]), unclipped(b[i], top, by_product * a[i]));
                    squares = by_a[i].mul_add(by_a[i], squares);
                }
                self.gradients[stripe][self.kept.count()] = [to_bytes(by_a), to_bytes(by_b)];
            }
            self.kept.items.extend_from_slice(&self.rows.items[self.rows.range(2 * sample + side)]);
            self.kept.close();
        }
        self.totals.squares += f64::from(squares.reduce_sum() * unit * unit);
        self.totals.neurons += 2 * BLOCK * stripes;
    }
}

#[inline(always)]
fn clipped<S: Simd>(simd: S, sums: &WordBlock) -> [f32x16<S>; 4] {
    let [low, high]: [i16x32<S>; 2] = sums.load(simd);
    let ((a, b), (c, d)) = (stack::clip(low, ByteBlock::STEP).widen(), stack::clip(high, ByteBlock::STEP).widen());
    [a.to_float(), b.to_float(), c.to_float(), d.to_float()]
}
