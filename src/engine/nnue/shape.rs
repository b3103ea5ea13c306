//! The sizes of a network.

use super::NetworkError;
use super::inputs::PIECE_ROWS;
use super::lanes::BLOCK;

const MAX_BUCKETS: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// Neurons in each side's accumulator.
    pub width: usize,
    /// The set of piece rows for each king square on files a to d, a1 first.
    pub king_map: [u8; 32],
    /// Sets of dense layers, chosen by the number of pieces.
    pub stacks: usize,
}

impl Shape {
    pub fn validate(&self) -> Result<(), NetworkError> {
        self.validate_width(4 * BLOCK, 2048)
    }

    pub(super) fn validate_width(&self, step: usize, max_width: usize) -> Result<(), NetworkError> {
        let sound = self.width.is_multiple_of(step)
            && (step..=max_width).contains(&self.width)
            && self.king_buckets() <= MAX_BUCKETS
            && (1..=MAX_BUCKETS).contains(&self.stacks);
        if sound { Ok(()) } else { Err(NetworkError::Shape { step, max_width, max_buckets: MAX_BUCKETS }) }
    }

    pub fn king_buckets(&self) -> usize {
        self.king_map.iter().max().map_or(0, |&last| usize::from(last) + 1)
    }

    pub fn piece_rows(&self) -> usize {
        self.king_buckets() * PIECE_ROWS
    }

    /// The length of a row, and of an accumulator.
    #[inline(always)]
    pub fn blocks(&self) -> usize {
        self.width / BLOCK
    }

    #[inline(always)]
    pub fn stack(&self, pieces: usize) -> usize {
        (pieces.clamp(1, 32) - 1) * self.stacks / 32
    }
}
