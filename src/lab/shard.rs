//! Labelled positions on disk. A shard is a short header and then fixed-size records, already shuffled.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bytemuck::{Pod, Zeroable};
use passant::lab::nnue::{Board, Feature};
use passant::lab::rules::Position;
use passant::lab::storage::write_atomically;
use shakmaty::{Bitboard, Square};

const MAGIC: &[u8; 8] = b"PASSDATA";
const VERSION: u32 = 1;
/// The magic, the version and the number of records.
const HEADER_BYTES: usize = 16;
pub const EXTENSION: &str = "shard";

/// A labelled position, turned so that the side to move plays up the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Record {
    occupied: [u8; 8],
    /// A nibble for each occupied square from a1 up: twice the kind (pawn 0 to king 5), plus 1 if the opponent's.
    planes: [u8; 16],
    value: [u8; 2],
}

impl Record {
    pub fn new(position: &Position, value: i32) -> Self {
        let flip = position.turn().fold_wb(Square::A1, Square::A8);
        let occupied = position.turn().fold_wb(position.occupied(), position.occupied().flip_vertical());
        let mut planes = [0; 16];
        for (i, piece) in occupied.into_iter().filter_map(|square| position.piece_at(square.xor(flip))).enumerate() {
            let plane = 2 * (piece.role as u8 - 1) + u8::from(piece.color != position.turn());
            planes[i / 2] |= plane << (i % 2 * 4);
        }
        let value = value.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
        Self { occupied: occupied.0.to_le_bytes(), planes, value: value.to_le_bytes() }
    }

    /// The label, for the side to move.
    pub fn value(&self) -> i16 {
        i16::from_le_bytes(self.value)
    }

    pub fn pieces(&self) -> u32 {
        u64::from_le_bytes(self.occupied).count_ones()
    }

    /// The side to move is White.
    #[inline(always)]
    pub fn board(&self) -> Board {
        let (mut board, mut planes) = (Board::EMPTY, u128::from_le_bytes(self.planes));
        for square in Bitboard(u64::from_le_bytes(self.occupied)) {
            board.put(Feature::on_plane(planes as u8 & 15, square));
            planes >>= 4;
        }
        board
    }
}

pub fn write(path: &Path, records: &[Record]) -> Result<()> {
    let count = u32::try_from(records.len()).context("too many records for one shard")?;
    let bytes = [MAGIC, &VERSION.to_le_bytes()[..], &count.to_le_bytes(), bytemuck::cast_slice(records)].concat();
    write_atomically(path, &bytes).with_context(|| format!("cannot write {}", path.display()))
}

/// A shard whose header and length have been checked. It stays readable if its file is removed.
pub struct Shard {
    path: PathBuf,
    file: File,
    pub len: usize,
}

impl Shard {
    pub fn open(path: &Path) -> Result<Self> {
        let check = || {
            let mut file = File::open(path)?;
            let mut header = [0; HEADER_BYTES];
            ensure!(file.read_exact(&mut header).is_ok() && header.starts_with(MAGIC), "it is not a Passant shard");
            let [version, len] = [2, 3].map(|word| u32::from_le_bytes(header.as_chunks().0[word]));
            ensure!(version == VERSION, "it has format version {version}, and this build reads {VERSION}");
            let (size, expected) = (file.metadata()?.len(), HEADER_BYTES + len as usize * size_of::<Record>());
            ensure!(size == expected as u64, "it has {size} bytes, and its header promises {expected}");
            Ok(Self { path: path.to_owned(), file, len: len as usize })
        };
        check().with_context(|| format!("cannot read {}", path.display()))
    }

    /// Fills `records`, starting at record number `first`.
    pub fn read(&self, first: usize, records: &mut [Record]) -> Result<()> {
        let mut read = || {
            let mut file = &self.file;
            file.seek(SeekFrom::Start((HEADER_BYTES + first * size_of::<Record>()) as u64))?;
            file.read_exact(bytemuck::cast_slice_mut(records))
        };
        read().with_context(|| format!("cannot read {}", self.path.display()))
    }
}
