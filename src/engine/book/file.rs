//! Reading and writing books. A book is searched where it lies, so its size costs no memory.

use std::cmp::Reverse;
use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::Path;

use super::BookMove;
use super::entry::{ENTRY_BYTES, Entry, key};
use crate::chess::rules::{Game, MAX_MOVES};
use crate::system::storage::open_regular;

const EMBEDDED: &[u8] = include_bytes!("../../../book/passant.bin");
/// The format has no magic number, so a file is known by its entries. This many are checked from its start,
const CHECKED_IN_FULL: u64 = 1 << 20;
/// and this many more, spread over the rest.
const CHECKED_BY_SAMPLE: u64 = 1 << 10;

#[derive(Debug, thiserror::Error)]
pub enum BookError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is empty")]
    Empty,
    #[error("it is not a Polyglot book")]
    Foreign,
    #[error("entry {0} is out of order, so it is damaged or not a Polyglot book")]
    Unsorted(u64),
    #[error("it is truncated: its last entry has {0} of {ENTRY_BYTES} bytes")]
    Truncated(u64),
}

trait Source: Read + Seek + Send {}
impl<T: Read + Seek + Send> Source for T {}

pub struct Book {
    source: Box<dyn Source>,
    entries: u64,
}

fn read_entry(source: &mut impl Read) -> io::Result<Entry> {
    let mut bytes = [0; ENTRY_BYTES];
    source.read_exact(&mut bytes)?;
    Ok(Entry::from_bytes(bytes))
}

impl Book {
    /// Passant's own book.
    pub fn embedded() -> Self {
        Self { source: Box::new(Cursor::new(EMBEDDED)), entries: (EMBEDDED.len() / ENTRY_BYTES) as u64 }
    }

    pub fn open(path: &Path) -> Result<Self, BookError> {
        let file = open_regular(path)?;
        let bytes = file.metadata()?.len();
        if bytes == 0 {
            return Err(BookError::Empty);
        }
        let mut book = Self { source: Box::new(file), entries: bytes / ENTRY_BYTES as u64 };
        book.check_entries()?;
        match bytes % ENTRY_BYTES as u64 {
            0 => Ok(book),
            rest => Err(BookError::Truncated(rest)),
        }
    }

    fn check_entries(&mut self) -> Result<(), BookError> {
        let mut start = BufReader::new(&mut self.source);
        let in_full = (0..self.entries.min(CHECKED_IN_FULL)).map(|index| Ok((index, read_entry(&mut start)?)));
        let mut sample = in_full.collect::<io::Result<Vec<(u64, Entry)>>>()?;
        for index in (CHECKED_IN_FULL..self.entries).step_by((self.entries / CHECKED_BY_SAMPLE).max(1) as usize) {
            sample.push((index, self.entry(index)?));
        }
        // A zero key marks a header, which holds text.
        sample.retain(|(_, entry)| entry.key != 0);
        // Real books carry a few damaged moves, which are never played.
        if 2 * sample.iter().filter(|(_, entry)| entry.is_conceivable()).count() < sample.len().max(1) {
            return Err(BookError::Foreign);
        }
        let disorder = sample.windows(2).find(|pair| pair[0].1.key > pair[1].1.key);
        disorder.map_or(Ok(()), |pair| Err(BookError::Unsorted(pair[1].0 + 1)))
    }

    fn entry(&mut self, index: u64) -> io::Result<Entry> {
        self.source.seek(SeekFrom::Start(index * ENTRY_BYTES as u64))?;
        read_entry(&mut self.source)
    }

    /// The legal moves that the book has for the last position of `game`, in its order. A weight of zero deletes a move.
    pub fn moves(&mut self, game: &Game) -> io::Result<Vec<BookMove>> {
        let key = key(game.position(), game.moves().last().copied().flatten());
        let (mut first, mut end) = (0, self.entries);
        while first < end {
            let middle = first.midpoint(end);
            if self.entry(middle)?.key < key { first = middle + 1 } else { end = middle }
        }
        let (legal, mut moves) = (game.position().legal_moves(), Vec::new());
        for index in (first..self.entries).take(MAX_MOVES) {
            let entry = self.entry(index)?;
            if entry.key != key {
                break;
            }
            let offer = entry.find_in(&legal).map(|mv| BookMove { mv, weight: entry.weight });
            moves.extend(offer.filter(|offer| offer.weight > 0));
        }
        Ok(moves)
    }
}

/// A book of these entries, each position's heaviest move first.
pub fn to_bytes(mut entries: Vec<Entry>) -> Vec<u8> {
    entries.sort_by_key(|entry| (entry.key, Reverse(entry.weight), entry.code));
    entries.into_iter().flat_map(Entry::to_bytes).collect()
}
