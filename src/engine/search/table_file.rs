//! The saved transposition table. `docs/uci.md` gives the layout.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use super::table::{CLUSTER_BYTES, Entry, Snapshot};
use super::{Landmarks, Table};
use crate::engine::nnue::Network;
use crate::system::storage::{open_regular, write_atomically_with};

const MAGIC: &[u8; 8] = b"PASSHASH";
const VERSION: u32 = 1;
const HEADER_BYTES: usize = 32;
const LANDMARK_BYTES: usize = 16;
const CHECKSUM_BYTES: usize = 4;
/// Files are streamed in pieces of this size, so that no table needs memory for a second copy.
const CHUNK_BYTES: usize = 1 << 20;

#[derive(Debug, thiserror::Error)]
pub enum TableFileError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is not a Passant hash file")]
    Foreign,
    #[error("it has format version {0}, and this build reads version {VERSION}")]
    Version(u32),
    #[error("it was saved with another network")]
    Network,
    #[error("it is truncated: it has {found} of {expected} bytes")]
    Truncated { found: u64, expected: u128 },
    #[error("it is longer than the {0} bytes that its header promises")]
    TooLong(u128),
    #[error("its checksum does not match, so it is damaged")]
    Checksum,
}

/// The network that a table's scores came from.
#[derive(Clone, Copy)]
pub struct Provenance {
    checksum: u32,
    is_embedded: bool,
}

impl Provenance {
    pub fn of(network: &Network) -> Self {
        let (checksum, embedded) = (network.checksum(), Network::embedded());
        Self { checksum, is_embedded: std::ptr::eq(network, &*embedded) || checksum == embedded.checksum() }
    }

    /// Every release's own network scores on one scale, so an upgrade costs nobody their analysis.
    fn suits(self, other: Self) -> bool {
        self.checksum == other.checksum || self.is_embedded && other.is_embedded
    }
}

struct Header {
    provenance: Provenance,
    clusters: u64,
    landmarks: u32,
    generation: u8,
}

impl Header {
    fn to_bytes(&self) -> Vec<u8> {
        let (low, high) = (self.clusters as u32, (self.clusters >> 32) as u32);
        let last = u32::from_le_bytes([self.generation, self.provenance.is_embedded.into(), 0, 0]);
        let words = [VERSION, self.provenance.checksum, low, high, self.landmarks, last];
        MAGIC.iter().copied().chain(words.into_iter().flat_map(u32::to_le_bytes)).collect()
    }

    fn read(file: &File) -> Result<Self, TableFileError> {
        let bytes = read_start(file)?;
        let (found, expected) = (bytes.len() as u64, HEADER_BYTES as u128);
        let [_, _, version, checksum, low, high, landmarks, last] = match bytes.as_chunks().0 {
            _ if !bytes.starts_with(MAGIC) => return Err(TableFileError::Foreign),
            words => <[[u8; 4]; 8]>::try_from(words).map_err(|_| TableFileError::Truncated { found, expected })?,
        }
        .map(u32::from_le_bytes);
        if version != VERSION {
            return Err(TableFileError::Version(version));
        }
        let clusters = u64::from(high) << 32 | u64::from(low);
        let [generation, is_embedded, ..] = last.to_le_bytes();
        Ok(Self { provenance: Provenance { checksum, is_embedded: is_embedded != 0 }, clusters, landmarks, generation })
    }

    fn file_bytes(&self) -> u128 {
        let body =
            u128::from(self.clusters) * CLUSTER_BYTES as u128 + u128::from(self.landmarks) * LANDMARK_BYTES as u128;
        body + (HEADER_BYTES + CHECKSUM_BYTES) as u128
    }
}

fn read_start(file: &File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.take(HEADER_BYTES as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn read_array<const N: usize>(source: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    source.read_exact(&mut bytes)?;
    Ok(bytes)
}

/// A file that has been read through once and found whole, so that a bad one never costs the table in memory.
pub struct TableFile {
    file: File,
    header: Header,
}

impl TableFile {
    /// Writes `table`, which a search may be using. Any other kind of file at `path` is refused, not replaced.
    pub fn save(
        path: &Path,
        table: &Table,
        landmarks: &Landmarks,
        provenance: Provenance,
    ) -> Result<(), TableFileError> {
        if path.exists() {
            let start = read_start(&open_regular(path)?)?;
            if !start.starts_with(MAGIC) && !MAGIC.starts_with(&start) {
                return Err(TableFileError::Foreign);
            }
        }
        let (clusters, generation) = (table.snapshots().len() as u64, table.generation());
        let header = Header { provenance, clusters, landmarks: landmarks.0.len() as u32, generation };
        Ok(write_atomically_with(path, |file| {
            let (mut bytes, mut checksum) = (header.to_bytes(), crc32fast::Hasher::new());
            for snapshot in table.snapshots() {
                bytes.extend_from_slice(&snapshot.to_bytes());
                if bytes.len() >= CHUNK_BYTES {
                    checksum.update(&bytes);
                    file.write_all(&bytes)?;
                    bytes.clear();
                }
            }
            bytes.extend(landmarks.0.iter().flat_map(|(key, entry)| [*key, entry.pack(0)]).flat_map(u64::to_le_bytes));
            checksum.update(&bytes);
            bytes.extend(checksum.finalize().to_le_bytes());
            file.write_all(&bytes)
        })?)
    }

    pub fn open(path: &Path, provenance: Provenance) -> Result<Self, TableFileError> {
        let mut file = open_regular(path)?;
        let header = Header::read(&file)?;
        let (found, expected) = (file.metadata()?.len(), header.file_bytes());
        if u128::from(found) < expected {
            return Err(TableFileError::Truncated { found, expected });
        } else if u128::from(found) > expected {
            return Err(TableFileError::TooLong(expected));
        } else if !header.provenance.suits(provenance) {
            return Err(TableFileError::Network);
        }

        file.rewind()?;
        let (mut chunk, mut checksum) = (vec![0; CHUNK_BYTES], crc32fast::Hasher::new());
        let mut left = found - CHECKSUM_BYTES as u64;
        while left > 0 {
            let chunk = &mut chunk[..left.min(CHUNK_BYTES as u64) as usize];
            file.read_exact(chunk)?;
            checksum.update(chunk);
            left -= chunk.len() as u64;
        }
        let sound = read_array(&mut file)? == checksum.finalize().to_le_bytes();
        if sound { Ok(Self { file, header }) } else { Err(TableFileError::Checksum) }
    }

    /// The size of the table in the file at `path`, if that starts as a hash file does.
    pub fn megabytes_of(path: &Path) -> Option<u64> {
        let file = open_regular(path).ok()?;
        Some(Self { header: Header::read(&file).ok()?, file }.megabytes())
    }

    /// The size of the table that was saved.
    pub fn megabytes(&self) -> u64 {
        (self.header.clusters * CLUSTER_BYTES as u64) >> 20
    }

    /// Fills an empty table of any size. Static evaluations are left out: they may be an earlier release's.
    pub fn load_into(mut self, table: &mut Table) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(HEADER_BYTES as u64))?;
        let mut source = BufReader::with_capacity(CHUNK_BYTES, self.file);
        table.refill(self.header.clusters, self.header.generation, || {
            read_array(&mut source).map(|bytes| Snapshot::from_bytes(bytes).without_evaluations())
        })?;
        for _ in 0..self.header.landmarks {
            let [key, data] = [read_array(&mut source)?, read_array(&mut source)?].map(u64::from_le_bytes);
            table.mark(key, Entry::unpack(data));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::rules::Move;
    use crate::engine::score::{Bound, Depth, Score};

    const NETWORK: Provenance = Provenance { checksum: 7, is_embedded: true };

    fn entry(depth: Depth) -> Entry {
        Entry {
            best_move: Move::from_bits(0x1234),
            score: Score(depth),
            bound: Some(Bound::Exact),
            depth,
            ..Entry::MISSING
        }
    }

    #[test]
    fn deep_entries_and_landmarks_reach_a_table_of_any_size() {
        let (folder, saved, mut rng) =
            (tempfile::tempdir().unwrap(), Table::new(3).unwrap(), fastrand::Rng::with_seed(1));
        (0..500_000).for_each(|_| saved.store(rng.u64(..), entry(1)));
        let keys: Vec<u64> = (0..200).map(|_| rng.u64(..)).chain([1, u64::MAX]).collect();
        keys.iter().for_each(|&key| saved.store(key, entry(20)));
        let (path, landmark) = (folder.path().join("hash"), (rng.u64(..), entry(30)));
        TableFile::save(&path, &saved, &Landmarks(vec![landmark]), NETWORK).unwrap();
        for megabytes in [1, 2, 3, 7] {
            let mut table = Table::new(megabytes).unwrap();
            TableFile::open(&path, NETWORK).unwrap().load_into(&mut table).unwrap();
            assert!(keys.iter().all(|&key| table.probe(key) == entry(20)), "{megabytes} MB");
            assert_eq!(table.probe(landmark.0), landmark.1);
        }
    }

    #[test]
    fn a_later_releases_network_keeps_the_searches_and_an_unrelated_one_is_refused() {
        let (folder, saved) = (tempfile::tempdir().unwrap(), Table::new(1).unwrap());
        let path = folder.path().join("hash");
        saved.store(1, Entry { raw_eval: Some(Score(33)), ..entry(20) });
        TableFile::save(&path, &saved, &Landmarks::default(), NETWORK).unwrap();
        let open = |checksum, is_embedded| TableFile::open(&path, Provenance { checksum, is_embedded });
        for (checksum, is_embedded) in [(8, true), (7, false)] {
            let mut table = Table::new(1).unwrap();
            open(checksum, is_embedded).unwrap().load_into(&mut table).unwrap();
            assert_eq!(table.probe(1), entry(20));
        }
        assert!(matches!(open(8, false), Err(TableFileError::Network)));
    }

    #[test]
    fn a_header_counts_past_32_bits() {
        let header = Header { provenance: NETWORK, clusters: 5 << 32, landmarks: 1, generation: 0 };
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(&header.to_bytes()).and_then(|()| file.rewind()).unwrap();
        assert_eq!(Header::read(&file).unwrap().file_bytes(), (160 << 32) + 52);
    }
}
