//! The network file. `docs/network.md` gives the layout.

use std::io::{self, Read};
use std::path::Path;

use super::network::Inputs;
use super::{Network, Shape};

const MAGIC: &[u8; 8] = b"PASSNNUE";
/// The two versions differ only in how an input weight is stored: as a 16-bit word, or halved into a byte.
const WORDS_VERSION: u32 = 1;
const BYTES_VERSION: u32 = 2;
const HEADER_BYTES: usize = 52;
const CHECKSUM_BYTES: usize = 4;

#[derive(Debug, thiserror::Error)]
pub enum NetworkError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is not a Passant network")]
    Foreign,
    #[error("it has format version {0}, and this build reads versions up to {BYTES_VERSION}")]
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

struct Header {
    version: u32,
    shape: Shape,
}

impl Header {
    fn read(bytes: &[u8]) -> Result<Self, NetworkError> {
        let header: &[u8; HEADER_BYTES] =
            bytes.first_chunk().filter(|header| header.starts_with(MAGIC)).ok_or(NetworkError::Foreign)?;
        let [version, width, output_buckets] = [2, 3, 4].map(|word| u32::from_le_bytes(header.as_chunks().0[word]));
        if ![WORDS_VERSION, BYTES_VERSION].contains(&version) {
            return Err(NetworkError::Version(version));
        }
        let king_map = std::array::from_fn(|square| header[20 + square]);
        let shape = Shape { width: width as usize, king_map, output_buckets: output_buckets as usize };
        shape.validate()?;
        Ok(Self { version, shape })
    }

    fn input_bytes(&self) -> usize {
        self.shape.input_weights() * if self.version == WORDS_VERSION { 2 } else { 1 }
    }

    fn file_size(&self) -> usize {
        let output_bytes = 2 * self.shape.output_weights() + 4 * self.shape.output_buckets;
        HEADER_BYTES + self.input_bytes() + output_bytes + CHECKSUM_BYTES
    }
}

fn decode<T, const N: usize>(bytes: &[u8], number: impl Fn([u8; N]) -> T) -> Vec<T> {
    bytes.as_chunks().0.iter().map(|&bytes| number(bytes)).collect()
}

impl Network {
    pub fn open(path: &Path) -> Result<Self, NetworkError> {
        let file = crate::system::storage::open_regular(path)?;
        // The header says how much to read, so a huge foreign file is refused at once.
        let mut bytes = Vec::new();
        (&file).take(HEADER_BYTES as u64).read_to_end(&mut bytes)?;
        let size = Header::read(&bytes)?.file_size();
        file.take(size as u64).read_to_end(&mut bytes)?;
        Self::from_bytes(&bytes)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        let header = Header::read(bytes)?;
        let expected = header.file_size();
        if bytes.len() != expected {
            return Err(NetworkError::Length { expected, cut: bytes.len() < expected });
        }
        let (covered, checksum) = bytes.split_at(expected - CHECKSUM_BYTES);
        if crc32fast::hash(covered).to_le_bytes() != checksum {
            return Err(NetworkError::Checksum);
        }
        let (inputs, rest) = covered[HEADER_BYTES..].split_at(header.input_bytes());
        let (outputs, biases) = rest.split_at(2 * header.shape.output_weights());
        let inputs = match header.version {
            WORDS_VERSION => Inputs::words(&decode(inputs, i16::from_le_bytes))?,
            _ => Inputs::bytes(bytemuck::cast_slice(inputs))?,
        };
        Self::assemble(header.shape, inputs, &decode(outputs, i16::from_le_bytes), &decode(biases, i32::from_le_bytes))
    }

    #[cfg(any(test, feature = "lab"))]
    pub fn to_bytes(&self) -> Vec<u8> {
        let (inputs, outputs, biases) = self.weights();
        let encode = |weights: &[i16]| weights.iter().flat_map(|weight| weight.to_le_bytes()).collect::<Vec<u8>>();
        let (version, inputs) = match &self.inputs {
            Inputs::Words(_) => (WORDS_VERSION, encode(&inputs)),
            Inputs::Bytes(rows) => (BYTES_VERSION, bytemuck::cast_slice(rows).to_vec()),
        };
        let words = [version, self.shape.width as u32, self.shape.output_buckets as u32].map(u32::to_le_bytes);
        let mut bytes = [MAGIC, words.as_flattened(), &self.shape.king_map, &inputs, &encode(outputs)].concat();
        bytes.extend(biases.iter().flat_map(|bias| bias.to_le_bytes()));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }
}
