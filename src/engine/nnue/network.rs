//! A network's weights.

use std::io;
use std::sync::{Arc, OnceLock};

use bytemuck::Zeroable;

use super::inputs::LINK_ROWS;
use super::lanes::{ByteBlock, WordBlock};
use super::shape::Shape;
use super::single_layer::SingleLayer;
use super::stack::Stack;
use crate::engine::score::ScoreModel;
use crate::system::memory::LargeBuffer;

pub struct Network {
    pub shape: Shape,
    /// A row for each piece in each king bucket. There is no bias: it is part of the rows for the viewer's own king.
    pub pieces: LargeBuffer<ByteBlock>,
    /// Takes the place of `pieces` in a network of format 1, whose weights need 16 bits.
    pub(super) word_pieces: Option<LargeBuffer<WordBlock>>,
    /// A row for each threat and pawn pair, or none in a network of format 1 or 2.
    pub links: LargeBuffer<ByteBlock>,
    pub stacks: Vec<Stack>,
    /// Takes the place of `stacks` in a network of format 1 or 2.
    pub(super) single_layer: Option<SingleLayer>,
    pub(super) checksum: u32,
}

impl Network {
    /// The network inside the binary.
    pub fn embedded() -> Arc<Self> {
        static EMBEDDED: OnceLock<Arc<Network>> = OnceLock::new();
        let load =
            || Self::from_bytes(include_bytes!(env!("EMBEDDED_NETWORK"))).expect("a test loads the embedded network");
        Arc::clone(EMBEDDED.get_or_init(|| Arc::new(load())))
    }

    pub fn zeroed(shape: Shape) -> io::Result<Self> {
        let stack = Stack { first: vec![ByteBlock::zeroed(); shape.width / 4], tail: Zeroable::zeroed() };
        Ok(Self {
            shape,
            pieces: LargeBuffer::zeroed(shape.piece_rows() * shape.blocks())?,
            word_pieces: None,
            links: LargeBuffer::zeroed(LINK_ROWS * shape.blocks())?,
            stacks: vec![stack; shape.stacks],
            single_layer: None,
            checksum: 0,
        })
    }

    /// How its scores are shown.
    pub fn score_model(&self) -> ScoreModel {
        if self.single_layer.is_some() { ScoreModel::SINGLE_LAYER } else { ScoreModel::EMBEDDED }
    }

    /// Tells networks apart by the weights in their files.
    pub fn checksum(&self) -> u32 {
        self.checksum
    }
}
