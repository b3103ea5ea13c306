//! The input rows in training: the pieces', and then the threats' and pairs'.
//!
//! Reading rows is most of the work, so they are cut into **stripes** of 128 neurons, and each stripe is worked on by
//! itself while it fits the cache. A row's gradient is the sum of those of the accumulators that it went into. Each
//! thread lists these by row, so that the sum stays in registers and the row's floats are touched once a step.

use std::io;

use fearless_simd::{Level as InstructionSet, dispatch, f32x16, i8x64, i16x32, i32x16, prelude::*};
use passant::lab::memory::{LargeBuffer, prefetch_run};
use passant::lab::nnue::lanes::{BLOCK, Block, ByteBlock, Span};
use passant::lab::nnue::stack::NEURON_ONE;
use rayon::prelude::*;

use super::adam::{self, Cell};

/// The byte that stands for a weight of 1.0.
pub const WEIGHT_ONE: f32 = NEURON_ONE as f32 / ByteBlock::STEP as f32;
const LIMIT: f32 = i8::MAX as f32 / WEIGHT_ONE;
/// Cells in a block.
const CELLS: usize = BLOCK / 16;
/// Rows that a thread takes at a time.
const SHARE: usize = 1024;
/// So many bytes always sum within 16 bits.
const RUN: usize = 256;
/// How far ahead in a list its rows are prefetched.
const AHEAD: usize = 12;

/// A stripe of one row: two blocks that multiply each other.
pub type Pair = [ByteBlock; 2];

/// Lists of numbers, laid end to end.
#[derive(Default)]
pub struct Lists {
    pub items: Vec<u32>,
    ends: Vec<u32>,
}

impl Lists {
    pub fn clear(&mut self) {
        self.items.clear();
        self.ends.clear();
    }

    /// Ends a list with the items pushed since the last.
    #[inline(always)]
    pub fn close(&mut self) {
        self.ends.push(self.items.len() as u32);
    }

    pub fn count(&self) -> usize {
        self.ends.len()
    }

    #[inline(always)]
    pub fn range(&self, list: usize) -> std::ops::Range<usize> {
        list.checked_sub(1).map_or(0, |before| self.ends[before] as usize)..self.ends[list] as usize
    }

    /// Becomes, for each number below `limit`, the lists of `other` that hold it.
    pub fn invert(&mut self, other: &Self, limit: usize) {
        self.clear();
        self.ends.resize(limit, 0);
        other.items.iter().for_each(|&item| self.ends[item as usize] += 1);
        self.ends.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        self.items.resize(other.items.len(), 0);
        for list in 0..other.count() {
            for &item in &other.items[other.range(list)] {
                let end = &mut self.ends[item as usize];
                self.items[*end as usize] = list as u32;
                *end += 1;
            }
        }
    }

    /// The sum of the entries of `table` that the items in `range` name.
    #[inline(always)]
    pub fn sum<S: Simd>(&self, simd: S, range: std::ops::Range<usize>, table: &[Pair]) -> Span<S, 2> {
        let ahead = &self.items[(range.start + AHEAD).min(self.items.len() - range.len())..];
        let mut sum = Span::zero(simd);
        for (&item, &later) in self.items[range].iter().zip(ahead) {
            prefetch_run(table, later as usize, 1);
            sum.add(simd, &table[item as usize]);
        }
        sum
    }
}

/// A stripe of one thread's accumulator gradients, and for each row the accumulators that used it.
pub type Users<'a> = (&'a [Pair], &'a Lists);

pub struct Stripe {
    pub cells: LargeBuffer<[[Cell; CELLS]; 2]>,
    pub rounded: LargeBuffer<Pair>,
}

impl Stripe {
    pub fn zeroed(rows: usize) -> io::Result<Self> {
        Ok(Self { cells: LargeBuffer::zeroed(rows)?, rounded: LargeBuffer::zeroed(rows)? })
    }

    pub fn weights(&mut self) -> impl Iterator<Item = &mut f32> {
        self.cells.as_flattened_mut().as_flattened_mut().iter_mut().flat_map(|cell| &mut cell[0])
    }

    pub fn round(&mut self) {
        dispatch!(InstructionSet::new(), simd => {
            for (cells, rounded) in self.cells.as_flattened().iter().zip(self.rounded.as_flattened_mut()) {
                *rounded = to_bytes(cells.map(|cell| f32x16::load_array(simd, cell[0]) * WEIGHT_ONE));
            }
        });
    }

    /// Steps every row that has users at its `rate`, and rounds it. A gradient's byte stands for `unit`.
    pub fn step(&mut self, threads: &[Users<'_>], unit: f32, rate: impl Fn(usize) -> f32 + Sync) {
        let parts = self.cells.par_chunks_mut(SHARE).zip(self.rounded.par_chunks_mut(SHARE));
        parts.enumerate().for_each(|(part, (cells, rounded))| {
            let first = part * SHARE;
            let is_used = |&i: &usize| threads.iter().any(|(_, users)| !users.range(first + i).is_empty());
            let used: Vec<usize> = (0..cells.len()).filter(is_used).collect();
            dispatch!(InstructionSet::new(), simd => {
                for (order, &i) in used.iter().enumerate() {
                    if let Some(&next) = used.get(order + 1) {
                        prefetch_run(cells, next, 1);
                    }
                    let (gradient, rate) = (sum_users(simd, threads, first + i), rate(first + i));
                    for block in 0..2 {
                        let mut weights = [f32x16::splat(simd, 0.0); CELLS];
                        for cell in 0..CELLS {
                            let gradient = gradient[block][cell].to_float::<f32x16<_>>() * unit;
                            weights[cell] = adam::step(simd, &mut cells[i][block][cell], gradient, rate, LIMIT) * WEIGHT_ONE;
                        }
                        rounded[i][block] = to_bytes(weights);
                    }
                }
            });
        });
    }
}

#[inline(always)]
pub fn sum_users<S: Simd>(simd: S, threads: &[Users<'_>], row: usize) -> [[i32x16<S>; CELLS]; 2] {
    let mut total = [[i32x16::splat(simd, 0); CELLS]; 2];
    for &(gradients, users) in threads {
        let mut left = users.range(row);
        while !left.is_empty() {
            let end = left.end.min(left.start + RUN);
            let Span(sums) = users.sum(simd, left.start..end, gradients);
            for block in 0..2 {
                for half in 0..2 {
                    let (low, high) = sums[block][half].widen();
                    total[block][2 * half] += low;
                    total[block][2 * half + 1] += high;
                }
            }
            left.start = end;
        }
    }
    total
}

/// Rounds to the nearest bytes.
#[inline(always)]
pub fn to_bytes<S: Simd>(floats: [f32x16<S>; CELLS]) -> ByteBlock {
    let low: i32x16<S> = floats[0].round_ties_even().to_int();
    let high: i32x16<S> = floats[2].round_ties_even().to_int();
    let low: i16x32<S> = low.saturating_narrow(floats[1].round_ties_even().to_int());
    let bytes: i8x64<S> = low.saturating_narrow(high.saturating_narrow(floats[3].round_ties_even().to_int()));
    ByteBlock(bytes.to_array())
}
