//! The network file. `docs/network.md` gives the layout.

use std::io::{self, Read};
use std::path::Path;

use super::{Network, Shape};

const MAGIC: &[u8; 8] = b"PASSNNUE";
const VERSION: u32 = 1;
const HEADER_BYTES: usize = 52;
const CHECKSUM_BYTES: usize = 4;

#[derive(Debug, thiserror::Error)]
pub enum NetworkError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is not a Passant network")]
    Foreign,
    #[error("it has format version {0}, and this build reads version {VERSION}")]
    Version(u32),
    #[error("its width must be a multiple of {step} up to {max_width}, with 1 to {max_buckets} buckets of each kind")]
    Shape { step: usize, max_width: usize, max_buckets: usize },
    #[error("it is {} than the {expected} bytes that its header promises", if *cut { "shorter" } else { "longer" })]
    Length { expected: usize, cut: bool },
    #[error("its checksum does not match, so it is damaged")]
    Checksum,
    #[error("an output weight is {0}, outside -128 to 128")]
    OutputWeight(i16),
}

fn read_header(bytes: &[u8]) -> Result<Shape, NetworkError> {
    let header: &[u8; HEADER_BYTES] =
        bytes.first_chunk().filter(|header| header.starts_with(MAGIC)).ok_or(NetworkError::Foreign)?;
    let [version, width, output_buckets] = [2, 3, 4].map(|word| u32::from_le_bytes(header.as_chunks().0[word]));
    if version != VERSION {
        return Err(NetworkError::Version(version));
    }
    let king_map = std::array::from_fn(|square| header[20 + square]);
    let shape = Shape { width: width as usize, king_map, output_buckets: output_buckets as usize };
    shape.validate()?;
    Ok(shape)
}

fn file_size(shape: &Shape) -> usize {
    HEADER_BYTES + 2 * (shape.input_weights() + shape.output_weights()) + 4 * shape.output_buckets + CHECKSUM_BYTES
}

fn decode<T, const N: usize>(bytes: &[u8], number: impl Fn([u8; N]) -> T) -> Vec<T> {
    bytes.as_chunks().0.iter().map(|&bytes| number(bytes)).collect()
}

impl Network {
    pub fn open(path: &Path) -> Result<Self, NetworkError> {
        let file = crate::storage::open_regular(path)?;
        // The header says how much to read, so a huge foreign file is refused at once.
        let mut bytes = Vec::new();
        (&file).take(HEADER_BYTES as u64).read_to_end(&mut bytes)?;
        let size = file_size(&read_header(&bytes)?);
        file.take(size as u64).read_to_end(&mut bytes)?;
        Self::from_bytes(&bytes)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        let shape = read_header(bytes)?;
        let expected = file_size(&shape);
        if bytes.len() != expected {
            return Err(NetworkError::Length { expected, cut: bytes.len() < expected });
        }
        let (covered, checksum) = bytes.split_at(expected - CHECKSUM_BYTES);
        if crc32fast::hash(covered).to_le_bytes() != checksum {
            return Err(NetworkError::Checksum);
        }
        let (inputs, rest) = covered[HEADER_BYTES..].split_at(2 * shape.input_weights());
        let (outputs, biases) = rest.split_at(2 * shape.output_weights());
        let [inputs, outputs] = [inputs, outputs].map(|bytes| decode(bytes, i16::from_le_bytes));
        Self::new(shape, &inputs, &outputs, &decode(biases, i32::from_le_bytes))
    }

    #[cfg(any(test, feature = "lab"))]
    pub fn to_bytes(&self) -> Vec<u8> {
        let (inputs, outputs, biases) = self.weights();
        let mut bytes = MAGIC.to_vec();
        let words = [VERSION, self.shape.width as u32, self.shape.output_buckets as u32];
        bytes.extend(words.iter().flat_map(|word| word.to_le_bytes()));
        bytes.extend(self.shape.king_map);
        bytes.extend(inputs.iter().chain(outputs).flat_map(|weight| weight.to_le_bytes()));
        bytes.extend(biases.iter().flat_map(|bias| bias.to_le_bytes()));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }
}
