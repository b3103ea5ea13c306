//! The saved transposition table. `docs/development.md` gives the layout.

mod merge;
mod upgrade;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use self::merge::{Clusters, merge};
pub use self::upgrade::lines_under_first_keys;
use super::table::{CLUSTER_BYTES, Entry, Snapshot};
use super::{PvEntries, TranspositionTable};
use crate::chess::rules::Key;
use crate::engine::nnue::Network;
use crate::system::replacement::{IfBusy, Replacement};
use crate::system::storage::{has_contents, is_read_only, open_regular};

const MAGIC: &[u8; 8] = b"PASSHASH";
const VERSION: u32 = 1;
const HEADER_BYTES: usize = 32;
const PV_ENTRY_BYTES: usize = 16;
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
    #[error("it is read-only")]
    ReadOnly,
}

/// Where a table's scores came from: which network, and which releases.
#[derive(Clone, Copy)]
pub struct Provenance {
    checksum: u32,
    is_embedded: bool,
    /// Whether some entries may be under the keys of release 0.1.0, for `upgrade` to find.
    pub has_first_keys: bool,
}

impl Provenance {
    pub fn of(network: &Network) -> Self {
        let (checksum, embedded) = (network.checksum(), Network::embedded());
        let is_embedded = std::ptr::eq(network, &*embedded) || checksum == embedded.checksum();
        Self { checksum, is_embedded, has_first_keys: false }
    }

    /// Every release's own network scores on one scale, so an upgrade costs nobody their analysis.
    fn suits(self, other: Self) -> bool {
        self.checksum == other.checksum || self.is_embedded && other.is_embedded
    }
}

struct Header {
    provenance: Provenance,
    clusters: u64,
    pv_entries: u32,
    generation: u8,
}

impl Header {
    fn to_bytes(&self) -> Vec<u8> {
        let (low, high) = (self.clusters as u32, (self.clusters >> 32) as u32);
        let Provenance { checksum, is_embedded, has_first_keys } = self.provenance;
        let last = u32::from_le_bytes([self.generation, is_embedded.into(), (!has_first_keys).into(), 0]);
        let words = [VERSION, checksum, low, high, self.pv_entries, last];
        MAGIC.iter().copied().chain(words.into_iter().flat_map(u32::to_le_bytes)).collect()
    }

    fn read(file: &File) -> Result<Self, TableFileError> {
        let mut bytes = Vec::new();
        file.take(HEADER_BYTES as u64).read_to_end(&mut bytes)?;
        let (found, expected) = (bytes.len() as u64, HEADER_BYTES as u128);
        let [_, _, version, checksum, low, high, pv_entries, last] = match bytes.as_chunks().0 {
            _ if !bytes.starts_with(MAGIC) => return Err(TableFileError::Foreign),
            words => <[[u8; 4]; 8]>::try_from(words).map_err(|_| TableFileError::Truncated { found, expected })?,
        }
        .map(u32::from_le_bytes);
        if version != VERSION {
            return Err(TableFileError::Version(version));
        }
        let clusters = u64::from(high) << 32 | u64::from(low);
        let [generation, is_embedded, keys, _] = last.to_le_bytes();
        Ok(Self {
            provenance: Provenance { checksum, is_embedded: is_embedded != 0, has_first_keys: keys == 0 },
            clusters,
            pv_entries,
            generation,
        })
    }

    fn megabytes(&self) -> u64 {
        (self.clusters * CLUSTER_BYTES as u64) >> 20
    }

    fn file_bytes(&self) -> u128 {
        let body =
            u128::from(self.clusters) * CLUSTER_BYTES as u128 + u128::from(self.pv_entries) * PV_ENTRY_BYTES as u128;
        body + (HEADER_BYTES + CHECKSUM_BYTES) as u128
    }
}

fn read_array<const N: usize>(source: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    source.read_exact(&mut bytes)?;
    Ok(bytes)
}

/// The deepest PV entry of each position. An old one that the table has searched well past would only hold it back.
fn merge_pv_entries(mut old: Vec<(Key, Entry)>, new: &PvEntries, table: &TranspositionTable) -> BTreeMap<Key, Entry> {
    old.retain(|(key, entry)| table.probe(*key).depth <= entry.depth + 1);
    // Of two equal ones the new wins, and among the new the first, which lies on the better line.
    old.extend(new.0.iter().rev());
    old.sort_by_key(|(_, entry)| entry.depth);
    let mut deepest = BTreeMap::new();
    deepest.extend(old);
    deepest
}

/// A file that has been read through once and found whole, so that a bad one never costs the table in memory.
pub struct TableFile {
    file: File,
    header: Header,
}

impl TableFile {
    /// Adds `table`, which a search may be using, to what the file holds, and returns the file's megabytes. A file
    /// that cannot be read is refused, not replaced.
    pub fn save(
        path: &Path,
        table: &TranspositionTable,
        pv_entries: &PvEntries,
        mut provenance: Provenance,
    ) -> Result<u64, TableFileError> {
        if is_read_only(path) {
            return Err(TableFileError::ReadOnly);
        }
        // First, so that no other process saves between our reading and our writing.
        let mut replacement = Replacement::begin(path, IfBusy::Wait)?;
        let old = has_contents(path).then(|| Self::open(path, provenance)).transpose()?;
        provenance.has_first_keys |= old.as_ref().is_some_and(Self::has_first_keys);
        let pv_entries =
            merge_pv_entries(old.as_ref().map(Self::pv_entries).transpose()?.unwrap_or_default(), pv_entries, table);
        let (new_count, old_count) =
            (table.snapshots().len() as u64, old.as_ref().map_or(0, |old| old.header.clusters));
        let (clusters, generation) = (new_count.max(old_count), table.generation());
        let header = Header { provenance, clusters, pv_entries: pv_entries.len() as u32, generation };

        // The file counted its generations in another process.
        let renew = |data| if data == 0 { 0 } else { Entry::unpack(data).pack(generation) };
        let old_clusters = old.as_ref().map(Self::clusters).transpose()?.into_iter().flatten();
        let mut old_clusters =
            old_clusters.map(|cluster| Ok(Snapshot(cluster?.0.map(|(key, data)| (key, renew(data))))));
        let (mut bytes, mut checksum) = (header.to_bytes(), crc32fast::Hasher::new());
        merge(
            Clusters(new_count, &mut table.snapshots().map(Ok)),
            Clusters(old_count, &mut old_clusters),
            |cluster| {
                bytes.extend_from_slice(&cluster.to_bytes());
                if bytes.len() >= CHUNK_BYTES {
                    checksum.update(&bytes);
                    replacement.write_all(&bytes)?;
                    bytes.clear();
                }
                Ok(())
            },
        )?;
        bytes.extend(pv_entries.iter().flat_map(|(key, entry)| [*key, entry.pack(0)]).flat_map(u64::to_le_bytes));
        checksum.update(&bytes);
        bytes.extend(checksum.finalize().to_le_bytes());
        replacement.write_all(&bytes)?;
        // Windows may not replace an open file all at once.
        drop(old_clusters);
        drop(old);
        replacement.commit()?;
        Ok(header.megabytes())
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

    pub fn has_first_keys(&self) -> bool {
        self.header.provenance.has_first_keys
    }

    /// The size of the table that was saved.
    pub fn megabytes(&self) -> u64 {
        self.header.megabytes()
    }

    fn read_from(&self, offset: u64) -> io::Result<BufReader<&File>> {
        (&self.file).seek(SeekFrom::Start(offset))?;
        Ok(BufReader::with_capacity(CHUNK_BYTES, &self.file))
    }

    /// Static evaluations are left out: they may be an earlier release's.
    fn clusters(&self) -> io::Result<impl Iterator<Item = io::Result<Snapshot>>> {
        let mut source = self.read_from(HEADER_BYTES as u64)?;
        Ok((0..self.header.clusters)
            .map(move |_| Ok(Snapshot::from_bytes(read_array(&mut source)?).without_evaluations())))
    }

    fn pv_entries(&self) -> io::Result<Vec<(Key, Entry)>> {
        let mut source = self.read_from(HEADER_BYTES as u64 + self.header.clusters * CLUSTER_BYTES as u64)?;
        let mut word = || read_array(&mut source).map(u64::from_le_bytes);
        (0..self.header.pv_entries).map(|_| Ok((word()?, Entry::unpack(word()?)))).collect()
    }

    /// Fills an empty table of any size.
    pub fn load_into(self, table: &mut TranspositionTable) -> io::Result<()> {
        let mut clusters = self.clusters()?;
        let next = || clusters.next().unwrap_or_else(|| Err(io::ErrorKind::UnexpectedEof.into()));
        table.refill(self.header.clusters, self.header.generation, next)?;
        self.pv_entries()?.into_iter().for_each(|(key, entry)| table.mark(key, entry));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::rules::Move;
    use crate::engine::score::{Bound, Depth, Score};

    const NETWORK: Provenance = Provenance { checksum: 7, is_embedded: true, has_first_keys: false };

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
    fn deep_entries_and_pv_entries_reach_a_table_of_any_size() {
        let (folder, saved, mut rng) =
            (tempfile::tempdir().unwrap(), TranspositionTable::new(3).unwrap(), fastrand::Rng::with_seed(1));
        (0..500_000).for_each(|_| saved.store(rng.u64(..), entry(1)));
        let keys: Vec<u64> = (0..200).map(|_| rng.u64(..)).chain([1, u64::MAX]).collect();
        keys.iter().for_each(|&key| saved.store(key, entry(20)));
        let (path, pv_entry) = (folder.path().join("hash"), (rng.u64(..), entry(30)));
        TableFile::save(&path, &saved, &PvEntries(vec![pv_entry]), NETWORK).unwrap();
        for megabytes in [1, 2, 3, 7] {
            let mut table = TranspositionTable::new(megabytes).unwrap();
            TableFile::open(&path, NETWORK).unwrap().load_into(&mut table).unwrap();
            assert!(keys.iter().all(|&key| table.probe(key) == entry(20)), "{megabytes} MB");
            assert_eq!(table.probe(pv_entry.0), pv_entry.1);
        }
    }

    #[test]
    fn a_later_releases_network_keeps_the_searches_and_an_unrelated_one_is_refused() {
        let (folder, saved) = (tempfile::tempdir().unwrap(), TranspositionTable::new(1).unwrap());
        let path = folder.path().join("hash");
        saved.store(1, Entry { raw_eval: Some(Score(33)), ..entry(20) });
        TableFile::save(&path, &saved, &PvEntries::default(), NETWORK).unwrap();
        let open = |checksum, is_embedded| TableFile::open(&path, Provenance { checksum, is_embedded, ..NETWORK });
        for (checksum, is_embedded) in [(8, true), (7, false)] {
            let mut table = TranspositionTable::new(1).unwrap();
            open(checksum, is_embedded).unwrap().load_into(&mut table).unwrap();
            assert_eq!(table.probe(1), entry(20));
        }
        assert!(matches!(open(8, false), Err(TableFileError::Network)));
    }

    #[test]
    fn a_save_keeps_the_entries_of_the_file_and_of_the_table_at_any_sizes() {
        for sizes in [[1, 1], [3, 1], [1, 3], [2, 3], [3, 2]] {
            let (folder, mut rng) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(1));
            let (path, shared) = (folder.path().join("hash"), rng.u64(..));
            let mut keys = vec![(shared, 30)];
            for (megabytes, depth) in sizes.into_iter().zip([30, 10]) {
                let table = TranspositionTable::new(megabytes).unwrap();
                for key in (0..500).map(|_| rng.u64(..)) {
                    table.store(key, entry(depth));
                    keys.push((key, depth));
                }
                table.store(shared, entry(depth));
                let pv_entry = (rng.u64(..), entry(depth + 1));
                keys.push((pv_entry.0, depth + 1));
                TableFile::save(&path, &table, &PvEntries(vec![pv_entry]), NETWORK).unwrap();
            }
            let (file, mut table) = (TableFile::open(&path, NETWORK).unwrap(), TranspositionTable::new(3).unwrap());
            assert_eq!(file.megabytes(), sizes[0].max(sizes[1]) as u64);
            file.load_into(&mut table).unwrap();
            assert!(keys.iter().all(|&(key, depth)| table.probe(key) == entry(depth)), "{sizes:?}");
        }
    }

    #[test]
    fn a_full_file_loses_nothing_by_a_trip_through_a_smaller_table() {
        let (folder, full, mut rng) =
            (tempfile::tempdir().unwrap(), TranspositionTable::new(2).unwrap(), fastrand::Rng::with_seed(1));
        let (path, mut small) = (folder.path().join("hash"), TranspositionTable::new(1).unwrap());
        (0..400_000).for_each(|_| full.store(rng.u64(..), entry(rng.i32(1..30))));
        TableFile::save(&path, &full, &PvEntries::default(), NETWORK).unwrap();
        let before = std::fs::read(&path).unwrap();
        TableFile::open(&path, NETWORK).unwrap().load_into(&mut small).unwrap();
        TableFile::save(&path, &small, &PvEntries::default(), NETWORK).unwrap();
        let changed = before
            .chunks(CLUSTER_BYTES)
            .zip(std::fs::read(&path).unwrap().chunks(CLUSTER_BYTES))
            .filter(|(old, new)| old != new)
            .count();
        // Neighbours that share their 16 bits of key cannot be told apart.
        assert!(changed < 20, "{changed} clusters");
    }

    #[test]
    fn a_header_counts_past_32_bits() {
        let header = Header { provenance: NETWORK, clusters: 5 << 32, pv_entries: 1, generation: 0 };
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(&header.to_bytes()).and_then(|()| file.rewind()).unwrap();
        assert_eq!(Header::read(&file).unwrap().file_bytes(), (160 << 32) + 52);
    }
}
