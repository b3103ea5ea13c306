//! The network's shape and weights, and how a board becomes its inputs.

use std::io;
use std::sync::{Arc, OnceLock};

use bytemuck::Pod;
use shakmaty::{Color, Piece, Square};

use super::NetworkError;
use super::kernels::{ByteTile, TILE, Tile};
use crate::system::memory::LargeBuffer;

/// Inputs for each king bucket: 6 kinds of man, 2 owners, 64 squares.
pub const FEATURES: usize = 768;
/// The integer that stands for 1.0 in an accumulator.
pub const ACTIVATION_ONE: i16 = 255;
/// The integer that stands for 1.0 in an output weight.
pub const OUTPUT_ONE: i16 = 64;
/// The value that an output of 1.0 stands for.
pub const OUTPUT_SCALE: i32 = 400;

const MAX_WIDTH: usize = 4096;
const MAX_BUCKETS: usize = 32;

/// A man's input number from White's side, before mirroring.
#[inline(always)]
pub fn feature(piece: Piece, square: Square) -> usize {
    128 * (piece.role as usize - 1) + 64 * usize::from(piece.color.is_black()) + square as usize
}

/// How one side sees the board: its own men first, from its own end, with its king on files a to d.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct View {
    pub bucket: u8,
    flip: u8,
}

impl View {
    /// The row of weights that `feature` switches on in this view.
    #[inline(always)]
    pub fn row(self, feature: usize) -> usize {
        FEATURES * usize::from(self.bucket) + (feature ^ usize::from(self.flip))
    }

    #[inline(always)]
    pub fn is_mirrored(self) -> bool {
        self.flip & 7 != 0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// Neurons in each side's accumulator.
    pub width: usize,
    /// The set of input weights for each king square on files a to d, a1 first.
    pub king_map: [u8; 32],
    /// Sets of output weights, chosen by the number of men.
    pub output_buckets: usize,
}

impl Shape {
    pub fn validate(&self) -> Result<(), NetworkError> {
        let sound = self.width.is_multiple_of(TILE)
            && (TILE..=MAX_WIDTH).contains(&self.width)
            && self.king_buckets() <= MAX_BUCKETS
            && (1..=MAX_BUCKETS).contains(&self.output_buckets);
        if sound {
            Ok(())
        } else {
            Err(NetworkError::Shape { step: TILE, max_width: MAX_WIDTH, max_buckets: MAX_BUCKETS })
        }
    }

    pub fn king_buckets(&self) -> usize {
        self.king_map.iter().max().map_or(0, |&last| usize::from(last) + 1)
    }

    pub fn input_weights(&self) -> usize {
        self.king_buckets() * FEATURES * self.width
    }

    pub fn output_weights(&self) -> usize {
        self.output_buckets * 2 * self.width
    }

    #[inline(always)]
    pub fn view(&self, viewer: Color, king: Square) -> View {
        let flip = viewer.fold_wb(0, 64 | 56) | if king as u8 & 4 != 0 { 7 } else { 0 };
        let king = usize::from((king as u8 ^ flip) & 63);
        View { bucket: self.king_map[4 * (king / 8) + king % 4], flip }
    }

    #[inline(always)]
    pub fn output_bucket(&self, men: usize) -> usize {
        (men.clamp(1, 32) - 1) * self.output_buckets / 32
    }
}

/// The input weights that fit a byte are the multiples of this, up to `BYTE_LIMIT` either side of zero.
#[cfg(any(test, feature = "lab"))]
pub const BYTE_STEP: i16 = <ByteTile as super::kernels::Weights>::STEP;
#[cfg(feature = "lab")]
pub const BYTE_LIMIT: i16 = BYTE_STEP * i8::MAX as i16;

pub(super) enum Inputs {
    Words(LargeBuffer<Tile>),
    Bytes(LargeBuffer<ByteTile>),
}

impl Inputs {
    pub(super) fn words(weights: &[i16]) -> io::Result<Self> {
        tiles(weights).map(Self::Words)
    }

    pub(super) fn bytes(weights: &[i8]) -> io::Result<Self> {
        tiles(weights).map(Self::Bytes)
    }
}

fn tiles<W: Pod, T: Pod>(weights: &[W]) -> io::Result<LargeBuffer<T>> {
    let mut tiles = LargeBuffer::<T>::zeroed(weights.len() / TILE)?;
    bytemuck::cast_slice_mut(&mut tiles).copy_from_slice(weights);
    Ok(tiles)
}

pub struct Network {
    pub(super) shape: Shape,
    /// A row for each input. There is no bias: it is part of the rows for the viewer's own king.
    pub(super) inputs: Inputs,
    /// For each bucket, the weights on the mover's accumulator and then on the other side's.
    pub(super) outputs: Vec<Tile>,
    /// In units of `1 / (ACTIVATION_ONE * OUTPUT_ONE)`.
    pub(super) biases: Vec<i32>,
}

impl Network {
    /// The network inside the binary.
    pub fn embedded() -> Arc<Self> {
        static EMBEDDED: OnceLock<Arc<Network>> = OnceLock::new();
        let load =
            || Self::from_bytes(include_bytes!(env!("EMBEDDED_NETWORK"))).expect("a test loads the embedded network");
        Arc::clone(EMBEDDED.get_or_init(|| Arc::new(load())))
    }

    /// Tells networks apart by their weights.
    pub fn checksum(&self) -> u32 {
        let inputs: &[u8] = match &self.inputs {
            Inputs::Words(rows) => bytemuck::cast_slice(rows),
            Inputs::Bytes(rows) => bytemuck::cast_slice(rows),
        };
        let mut checksum = crc32fast::Hasher::new();
        for part in [inputs, bytemuck::cast_slice(&self.outputs), bytemuck::cast_slice(&self.biases)] {
            checksum.update(part);
        }
        checksum.finalize()
    }

    pub(super) fn assemble(
        shape: Shape,
        inputs: Inputs,
        outputs: &[i16],
        biases: &[i32],
    ) -> Result<Self, NetworkError> {
        // The kernel multiplies an activation by its weight in 16 bits.
        if let Some(&weight) = outputs.iter().find(|weight| weight.checked_mul(ACTIVATION_ONE).is_none()) {
            return Err(NetworkError::OutputWeight(weight));
        }
        Ok(Self { shape, inputs, outputs: bytemuck::pod_collect_to_vec(outputs), biases: biases.to_vec() })
    }
}

#[cfg(any(test, feature = "lab"))]
impl Network {
    /// The input weights are kept as bytes if they all fit.
    pub fn new(shape: Shape, inputs: &[i16], outputs: &[i16], biases: &[i32]) -> Result<Self, NetworkError> {
        shape.validate()?;
        let expected = (shape.input_weights(), shape.output_weights(), shape.output_buckets);
        assert_eq!((inputs.len(), outputs.len(), biases.len()), expected, "the weights must fit the shape");
        let as_byte = |weight: &i16| i8::try_from(weight / BYTE_STEP).ok().filter(|_| weight % BYTE_STEP == 0);
        let bytes: Option<Vec<i8>> = inputs.iter().map(as_byte).collect();
        Self::assemble(
            shape,
            bytes.map_or_else(|| Inputs::words(inputs), |bytes| Inputs::bytes(&bytes))?,
            outputs,
            biases,
        )
    }

    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// The input weights, output weights and biases, as `new` takes them.
    pub fn weights(&self) -> (Vec<i16>, &[i16], &[i32]) {
        let inputs = match &self.inputs {
            Inputs::Words(rows) => bytemuck::cast_slice(rows).to_vec(),
            Inputs::Bytes(rows) => {
                bytemuck::cast_slice(rows).iter().map(|&byte: &i8| BYTE_STEP * i16::from(byte)).collect()
            }
        };
        (inputs, bytemuck::cast_slice(&self.outputs), &self.biases)
    }
}
