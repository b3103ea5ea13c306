//! The network file. `docs/network.md` gives the layout.

use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::path::Path;

use bytemuck::{bytes_of_mut, cast_slice, cast_slice_mut};
use flate2::bufread::DeflateDecoder;
use flate2::{Crc, CrcReader};

use super::Network;
use super::shape::Shape;
use super::single_layer::SingleLayer;
use super::stack::MAX_TAIL_WEIGHT;
use crate::system::memory::LargeBuffer;

const MAGIC: &[u8; 8] = b"PASSNNUE";
const VERSION: u32 = 3;
const HEADER_BYTES: usize = 52;
const _: () = assert!(cfg!(target_endian = "little"), "the weights are read as they lie in the file");

#[derive(Debug, thiserror::Error)]
pub enum NetworkError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is not a Passant network")]
    Foreign,
    #[error("it has format version {0}, and this build reads versions up to {VERSION}")]
    Version(u32),
    #[error("its width must be a multiple of {step} up to {max_width}, with 1 to {max_buckets} buckets of each kind")]
    Shape { step: usize, max_width: usize, max_buckets: usize },
    #[error("it is shorter than its header promises")]
    Short,
    #[error("it is longer than its header promises")]
    Long,
    #[error("its weights do not unpack, so it is damaged")]
    Packing,
    #[error("its checksum does not match, so it is damaged")]
    Checksum,
    #[error("a weight is out of range, so it is damaged")]
    Weight,
}

impl Network {
    pub fn open(path: &Path) -> Result<Self, NetworkError> {
        Self::read(BufReader::new(crate::system::storage::open_regular(path)?))
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        Self::read(bytes)
    }

    /// The header says how much to read, so a huge foreign file is refused at once.
    fn read(mut file: impl BufRead) -> Result<Self, NetworkError> {
        let mut header = [0; HEADER_BYTES];
        if file.read_exact(&mut header).is_err() || !header.starts_with(MAGIC) {
            return Err(NetworkError::Foreign);
        }
        let [version, width, stacks] = [2, 3, 4].map(|word| u32::from_le_bytes(header.as_chunks().0[word]));
        let king_map = std::array::from_fn(|square| header[20 + square]);
        let shape = Shape { width: width as usize, king_map, stacks: stacks as usize };
        let network = match version {
            1 | 2 => {
                shape.validate_width(128, 4096)?;
                checked(&header, &mut file, |body| Self::read_single_layer(body, shape, version == 1))
            }
            VERSION => {
                shape.validate()?;
                checked(&header, DeflateDecoder::new(&mut file), |body| Self::read_weights(body, shape))
            }
            _ => Err(NetworkError::Version(version)),
        };
        match network {
            Err(NetworkError::Io(error)) if error.kind() == ErrorKind::UnexpectedEof => Err(NetworkError::Short),
            Err(NetworkError::Io(error)) if error.kind() == ErrorKind::InvalidInput => Err(NetworkError::Packing),
            Ok(_) if !file.fill_buf()?.is_empty() => Err(NetworkError::Long),
            network => network,
        }
    }

    fn read_weights(body: &mut impl Read, shape: Shape) -> Result<Self, NetworkError> {
        let mut network = Self::zeroed(shape)?;
        body.read_exact(cast_slice_mut(&mut network.pieces))?;
        body.read_exact(cast_slice_mut(&mut network.links))?;
        for stack in &mut network.stacks {
            body.read_exact(cast_slice_mut(&mut stack.first))?;
            body.read_exact(bytes_of_mut(&mut stack.tail))?;
            if !cast_slice::<_, f32>(&[stack.tail]).iter().all(|weight| weight.abs() <= MAX_TAIL_WEIGHT) {
                return Err(NetworkError::Weight);
            }
        }
        Ok(network)
    }

    /// Format 1 has `words` for its piece rows, and format 2 bytes.
    fn read_single_layer(body: &mut impl Read, shape: Shape, words: bool) -> Result<Self, NetworkError> {
        let mut network = Self { links: LargeBuffer::zeroed(0)?, stacks: Vec::new(), ..Self::zeroed(shape)? };
        if words {
            body.read_exact(cast_slice_mut(network.word_pieces.insert(LargeBuffer::zeroed(network.pieces.len())?)))?;
        } else {
            body.read_exact(cast_slice_mut(&mut network.pieces))?;
        }
        network.single_layer = Some(SingleLayer::read(body, shape)?);
        Ok(network)
    }

    /// The file of a network of today's format.
    #[cfg(any(test, feature = "lab"))]
    pub fn to_bytes(&self) -> io::Result<Vec<u8>> {
        let words = [VERSION, self.shape.width as u32, self.shape.stacks as u32].map(u32::to_le_bytes);
        let mut bytes = [MAGIC, words.as_flattened(), &self.shape.king_map].concat();
        bytes.extend([cast_slice::<_, u8>(&self.pieces), cast_slice(&self.links)].concat());
        for stack in &self.stacks {
            bytes.extend([cast_slice(&stack.first), bytemuck::bytes_of(&stack.tail)].concat());
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        let body = bytes.split_off(HEADER_BYTES);
        flate2::bufread::DeflateEncoder::new(&body[..], flate2::Compression::default()).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

/// Reads a network from `body`, which must end with the checksum of the header and the weights.
fn checked<R: Read>(
    header: &[u8],
    body: R,
    read: impl FnOnce(&mut CrcReader<R>) -> Result<Network, NetworkError>,
) -> Result<Network, NetworkError> {
    let (mut body, mut whole, mut stored) = (CrcReader::new(body), Crc::new(), [0; 4]);
    let network = read(&mut body)?;
    let checksum = body.crc().sum();
    whole.update(header);
    whole.combine(body.crc());
    body.read_exact(&mut stored)?;
    if whole.sum().to_le_bytes() != stored {
        Err(NetworkError::Checksum)
    } else if body.read(&mut stored)? > 0 {
        Err(NetworkError::Long)
    } else {
        Ok(Network { checksum, ..network })
    }
}
