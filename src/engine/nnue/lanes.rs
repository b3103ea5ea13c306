//! Rows of weights as vectors, and their sums, written once and compiled for every instruction set.
//!
//! The loops index on purpose. An iterator adapter that is not inlined stays on the baseline instruction set and
//! spills every vector around its call, which was measured at three times the cost.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{i8x64, i16x32, i32x16, prelude::*, u8x64};

/// Neurons in a block.
pub const BLOCK: usize = 64;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct WordBlock(pub [[i16; 32]; 2]);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct ByteBlock(pub [i8; BLOCK]);

/// A block of a row, as it is stored.
pub trait Block: Pod {
    /// The 255ths that a stored 1 stands for.
    const STEP: i16;

    fn load<S: Simd>(&self, simd: S) -> [i16x32<S>; 2];
}

impl Block for WordBlock {
    const STEP: i16 = 1;

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> [i16x32<S>; 2] {
        [i16x32::load_array_ref(simd, &self.0[0]), i16x32::load_array_ref(simd, &self.0[1])]
    }
}

impl Block for ByteBlock {
    const STEP: i16 = 2;

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> [i16x32<S>; 2] {
        i8x64::load_array_ref(simd, &self.0).widen().into()
    }
}

/// A running sum over `N` blocks of some rows, held in registers.
#[derive(Clone, Copy)]
pub struct Span<S: Simd, const N: usize>(pub [[i16x32<S>; 2]; N]);

impl<S: Simd, const N: usize> Span<S, N> {
    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        Self([[i16x32::splat(simd, 0); 2]; N])
    }

    #[inline(always)]
    pub fn add<B: Block>(&mut self, simd: S, blocks: &[B; N]) {
        for i in 0..N {
            let [low, high] = blocks[i].load(simd);
            self.0[i] = [self.0[i][0] + low, self.0[i][1] + high];
        }
    }

    #[inline(always)]
    pub fn subtract<B: Block>(&mut self, simd: S, blocks: &[B; N]) {
        for i in 0..N {
            let [low, high] = blocks[i].load(simd);
            self.0[i] = [self.0[i][0] - low, self.0[i][1] - high];
        }
    }

    #[inline(always)]
    pub fn store(&self, blocks: &mut [WordBlock; N]) {
        for i in 0..N {
            self.0[i][0].store_array(&mut blocks[i].0[0]);
            self.0[i][1].store_array(&mut blocks[i].0[1]);
        }
    }
}

/// Whether rows of so many `blocks` are summed four at a time, which needs registers of 64 bytes, or else two.
#[inline(always)]
pub fn spans_four<S: Simd>(blocks: usize) -> bool {
    size_of::<S::i16s>() == 64 && blocks.is_multiple_of(4)
}

/// Adds some rows of `table` to `sums`, and takes others away. The rows are as long as `sums`.
#[inline(always)]
pub fn apply<S: Simd, B: Block>(simd: S, sums: &mut [WordBlock], table: &[B], added: &[u16], removed: &[u16]) {
    if spans_four::<S>(sums.len()) {
        apply_in_spans::<S, B, 4>(simd, sums, table, added, removed);
    } else {
        apply_in_spans::<S, B, 2>(simd, sums, table, added, removed);
    }
}

#[inline(always)]
fn apply_in_spans<S: Simd, B: Block, const N: usize>(
    simd: S,
    sums: &mut [WordBlock],
    table: &[B],
    added: &[u16],
    removed: &[u16],
) {
    let (sums, table) = (sums.as_chunks_mut::<N>().0, table.as_chunks::<N>().0);
    let spans = sums.len();
    for i in 0..spans {
        let mut span = Span::zero(simd);
        span.add(simd, &sums[i]);
        for row in 0..added.len() {
            span.add(simd, &table[usize::from(added[row]) * spans + i]);
        }
        for row in 0..removed.len() {
            span.subtract(simd, &table[usize::from(removed[row]) * spans + i]);
        }
        span.store(&mut sums[i]);
    }
}

/// Adds to each of `sums` the dot product of four `inputs`, which must be below 128, with four `weights`.
///
/// The portable types have no byte dot product, so x86 gets its own instructions.
#[inline(always)]
pub fn byte_dot<S: Simd>(simd: S, sums: i32x16<S>, inputs: u8x64<S>, weights: i8x64<S>) -> i32x16<S> {
    #[cfg(target_arch = "x86_64")]
    if let Some(sums) = x86::byte_dot(simd, sums, inputs, weights) {
        return sums;
    }
    let (inputs, weights): (i16x32<S>, i16x32<S>) = (inputs.bitcast(), weights.bitcast());
    let even = (inputs & i16x32::splat(simd, 255)).pairwise_dot_product(weights << 8 >> 8);
    sums + even + (inputs >> 8).pairwise_dot_product(weights >> 8)
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use bytemuck::cast;
    use fearless_simd::{i8x64, i32x16, kernel, prelude::*, u8x64};

    #[inline(always)]
    pub fn byte_dot<S: Simd>(simd: S, sums: i32x16<S>, inputs: u8x64<S>, weights: i8x64<S>) -> Option<i32x16<S>> {
        let (level, sums, inputs, weights) = (simd.level(), sums.to_array(), inputs.to_array(), weights.to_array());
        let sums = if let Some(token) = level.as_avx512() {
            cast(avx512(token, cast(sums), cast(inputs), cast(weights)))
        } else if let Some(token) = level.as_avx2() {
            cast(avx2(token, cast(sums), cast(inputs), cast(weights)))
        } else {
            cast(sse(level.as_sse4_2()?, cast(sums), cast(inputs), cast(weights)))
        };
        Some(i32x16::load_array(simd, sums))
    }

    kernel!(
        #[inline(always)]
        fn avx512(_token: Avx512, sums: __m512i, inputs: __m512i, weights: __m512i) -> __m512i {
            _mm512_dpbusd_epi32(sums, inputs, weights)
        }
    );

    kernel!(
        #[inline(always)]
        fn avx2(_token: Avx2, sums: [__m256i; 2], inputs: [__m256i; 2], weights: [__m256i; 2]) -> [__m256i; 2] {
            let mut sums = sums;
            for i in 0..2 {
                let pairs = _mm256_maddubs_epi16(inputs[i], weights[i]);
                sums[i] = _mm256_add_epi32(sums[i], _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
            }
            sums
        }
    );

    kernel!(
        #[inline(always)]
        fn sse(_token: Sse4_2, sums: [__m128i; 4], inputs: [__m128i; 4], weights: [__m128i; 4]) -> [__m128i; 4] {
            let mut sums = sums;
            for i in 0..4 {
                let pairs = _mm_maddubs_epi16(inputs[i], weights[i]);
                sums[i] = _mm_add_epi32(sums[i], _mm_madd_epi16(pairs, _mm_set1_epi16(1)));
            }
            sums
        }
    );
}
