//! The transposition table, shared by all threads without locks.
//!
//! An entry's key and its data are written apart, so a reader can pair one position's key with another's data. That
//! is no worse than a key collision, and the search survives both by checking every stored move before playing it.

use std::convert::Infallible;
use std::io;
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU64, Ordering::Relaxed};

use bytemuck::Zeroable;
use rayon::prelude::*;

use crate::chess::rules::{Key, Move};
use crate::engine::score::{Bound, Depth, Score};
use crate::system::memory::{LargeBuffer, prefetch};

const WAYS: usize = 3;
const GENERATIONS: u8 = 32;
/// Depths are stored from this one up, and zero marks an empty slot.
const DEPTH_OFFSET: Depth = -2;
/// Evaluations are stored with this bit flipped, so that zero means none. An empty slot matches a key that ends in
/// zeros.
const EVAL_FLIP: u16 = 1 << 15;
/// Where `Entry::pack` puts the evaluation.
const EVAL_BITS: u64 = 0xffff << 32;
/// An entry of the current search outlasts an inexact one for its position if it is this much deeper,
const DEPTH_LEAD: Depth = 4;
/// and by this much more if the new one is from a principal variation.
const PV_DEPTH_BONUS: Depth = 2;
/// What an entry loses in worth with each later search.
const DEPTH_PER_SEARCH: Depth = 4;
/// Threads clear the table in pieces of this size.
const CLUSTERS_PER_JOB: usize = 1 << 16;

#[derive(Zeroable)]
#[repr(C, align(32))]
struct Cluster {
    data: [AtomicU64; WAYS],
    keys: [AtomicU16; WAYS],
}

pub(super) const CLUSTER_BYTES: usize = size_of::<Cluster>();

/// A cluster's keys and data at one moment.
pub(super) struct Snapshot(pub [(u16, u64); WAYS]);

impl Snapshot {
    const WAY_BYTES: usize = 10;

    pub fn to_bytes(&self) -> [u8; CLUSTER_BYTES] {
        let mut bytes = [0; CLUSTER_BYTES];
        for (way, (key, data)) in bytes.chunks_exact_mut(Self::WAY_BYTES).zip(self.0) {
            way[..2].copy_from_slice(&key.to_le_bytes());
            way[2..].copy_from_slice(&data.to_le_bytes());
        }
        bytes
    }

    pub fn from_bytes(bytes: [u8; CLUSTER_BYTES]) -> Self {
        Self(std::array::from_fn(|way| {
            let [low, high, data @ ..] = bytes.as_chunks::<{ Self::WAY_BYTES }>().0[way];
            (u16::from_le_bytes([low, high]), u64::from_le_bytes(data))
        }))
    }

    pub fn without_evaluations(self) -> Self {
        Self(self.0.map(|(key, data)| (key, data & !EVAL_BITS)))
    }
}

/// What an earlier search learnt about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub best_move: Option<Move>,
    pub score: Score,
    /// `None` when only the evaluation is known.
    pub bound: Option<Bound>,
    pub depth: Depth,
    /// The network's value, before any correction.
    pub raw_eval: Option<Score>,
    /// Whether the position has been on a principal variation.
    pub was_pv: bool,
}

impl Entry {
    /// Stands for a position that is not in the table.
    pub const MISSING: Self = Self {
        best_move: None,
        score: Score::DRAW,
        bound: None,
        depth: DEPTH_OFFSET + 1,
        raw_eval: None,
        was_pv: false,
    };

    /// Whether the entry tells on which side of `threshold` the true value lies.
    #[inline(always)]
    pub fn settles(&self, threshold: Score) -> bool {
        self.bound.is_some_and(|bound| bound.settles(self.score, threshold))
    }

    #[inline(always)]
    pub(super) fn pack(&self, generation: u8) -> u64 {
        let flags = self.bound.map_or(0, |bound| bound as u8) | u8::from(self.was_pv) << 2 | generation << 3;
        u64::from(self.best_move.map_or(0, Move::bits))
            | u64::from(self.score.0 as u16) << 16
            | u64::from(self.raw_eval.map_or(0, |eval| eval.0 as u16 ^ EVAL_FLIP)) << 32
            | ((self.depth - DEPTH_OFFSET).clamp(1, 255) as u64) << 48
            | u64::from(flags) << 56
    }

    #[inline(always)]
    pub(super) fn unpack(data: u64) -> Self {
        let eval = (data >> 32) as u16;
        Self {
            best_move: Move::from_bits(data as u16),
            score: Score(((data >> 16) as i16).into()),
            bound: [None, Some(Bound::Upper), Some(Bound::Lower), Some(Bound::Exact)][(data >> 56) as usize & 3],
            depth: Depth::from((data >> 48) as u8) + DEPTH_OFFSET,
            raw_eval: (eval != 0).then_some(Score(((eval ^ EVAL_FLIP) as i16).into())),
            was_pv: data >> 58 & 1 != 0,
        }
    }
}

pub struct TranspositionTable {
    clusters: LargeBuffer<Cluster>,
    generation: AtomicU8,
}

impl TranspositionTable {
    /// The memory is only reserved. `clear` touches it, so that no search has to.
    pub fn new(megabytes: usize) -> io::Result<Self> {
        let clusters = megabytes.max(1).saturating_mul((1 << 20) / size_of::<Cluster>());
        Ok(Self { clusters: LargeBuffer::zeroed(clusters)?, generation: 0.into() })
    }

    pub fn megabytes(&self) -> usize {
        size_of_val(&*self.clusters) >> 20
    }

    /// Empties the table, on all the threads of the current pool.
    pub fn clear(&mut self) {
        self.generation = 0.into();
        self.clusters.par_chunks_mut(CLUSTERS_PER_JOB).for_each(bytemuck::fill_zeroes);
    }

    /// Makes all entries one search older.
    pub fn age(&self) {
        self.generation.store((self.generation() + 1) % GENERATIONS, Relaxed);
    }

    #[inline(always)]
    pub(super) fn generation(&self) -> u8 {
        self.generation.load(Relaxed)
    }

    /// The high bits of a key choose the cluster, at any table size, and the low bits are kept to recognise it.
    #[inline(always)]
    fn cluster(&self, key: Key) -> &Cluster {
        self.clusters.slot(key)
    }

    #[inline(always)]
    fn searches_since(&self, data: u64) -> Depth {
        Depth::from(self.generation().wrapping_sub((data >> 59) as u8) % GENERATIONS)
    }

    #[inline(always)]
    pub fn prefetch(&self, key: Key) {
        prefetch(self.cluster(key));
    }

    #[inline(always)]
    pub fn probe(&self, key: Key) -> Entry {
        let (cluster, check) = (self.cluster(key), key as u16);
        let mut data = Entry::MISSING.pack(0);
        // Which way matches cannot be predicted, so none is branched on. The first wins, as in `store`.
        for way in (0..WAYS).rev() {
            let matches = cluster.keys[way].load(Relaxed) == check;
            data = std::hint::select_unpredictable(matches, cluster.data[way].load(Relaxed), data);
        }
        Entry::unpack(data)
    }

    #[inline(always)]
    pub fn store(&self, key: Key, mut entry: Entry) {
        let (cluster, check) = (self.cluster(key), key as u16);
        let (mut victim, mut least_worth) = (0, Depth::MAX);
        for way in 0..WAYS {
            let data = cluster.data[way].load(Relaxed);
            let (old, age) = (Entry::unpack(data), self.searches_since(data));
            if cluster.keys[way].load(Relaxed) == check {
                // A search that failed low has no move of its own, and the old one is still the best guess.
                let best_move = entry.best_move.or(old.best_move);
                let is_far_deeper = old.depth >= entry.depth + DEPTH_LEAD + PV_DEPTH_BONUS * Depth::from(entry.was_pv);
                if age == 0 && is_far_deeper && entry.bound != Some(Bound::Exact) {
                    entry = old;
                }
                return cluster.data[way].store(Entry { best_move, ..entry }.pack(self.generation()), Relaxed);
            }
            let worth = self.worth(data);
            if worth < least_worth {
                (victim, least_worth) = (way, worth);
            }
        }
        cluster.keys[victim].store(check, Relaxed);
        cluster.data[victim].store(entry.pack(self.generation()), Relaxed);
    }

    /// How much would be lost with a slot's data.
    #[inline(always)]
    fn worth(&self, data: u64) -> Depth {
        if data == 0 { Depth::MIN } else { Entry::unpack(data).depth - DEPTH_PER_SEARCH * self.searches_since(data) }
    }

    /// Stores an exact entry, unless a deeper one is there. One ply deeper with another score is an unfinished
    /// iteration.
    pub(super) fn mark(&self, key: Key, entry: Entry) {
        let old = self.probe(key);
        if old.bound != Some(Bound::Exact) || old.depth <= entry.depth + Depth::from(old.score != entry.score) {
            self.store(key, Entry { raw_eval: old.raw_eval, ..entry });
        }
    }

    pub(super) fn snapshots(&self) -> impl ExactSizeIterator<Item = Snapshot> {
        let read = |cluster: &Cluster, way: usize| (cluster.keys[way].load(Relaxed), cluster.data[way].load(Relaxed));
        self.clusters.iter().map(move |cluster| Snapshot(std::array::from_fn(|way| read(cluster, way))))
    }

    /// Fills an empty table from one of another size.
    pub fn copy_from(&mut self, other: &Self) {
        let mut snapshots = other.snapshots();
        let next = || Ok::<_, Infallible>(snapshots.next().unwrap_or(Snapshot(Default::default())));
        let Ok(()) = self.refill(other.clusters.len() as u64, other.generation(), next);
    }

    /// Fills an empty table from the `count` clusters of another, which `next` gives in order.
    ///
    /// An entry's place is all that is left of its key's high bits, so it goes to every cluster here that those keys
    /// could choose. Where a smaller table has no room for all, the entries that are worth most stay.
    pub(super) fn refill<E>(
        &mut self,
        count: u64,
        generation: u8,
        mut next: impl FnMut() -> Result<Snapshot, E>,
    ) -> Result<(), E> {
        self.generation = (generation % GENERATIONS).into();
        let (theirs, ours) = (u128::from(count), self.clusters.len() as u128);
        for index in 0..theirs {
            for (key, data) in next()?.0.into_iter().filter(|&(_, data)| data != 0) {
                let targets = (index * ours / theirs) as usize..((index + 1) * ours).div_ceil(theirs) as usize;
                self.clusters[targets].iter().for_each(|cluster| self.admit(cluster, key, data));
            }
        }
        // Most of a larger table's entries are now stray copies, which should give way to new work.
        if ours > theirs {
            self.age();
        }
        Ok(())
    }

    fn admit(&self, cluster: &Cluster, key: u16, data: u64) {
        let worth = |way: usize| self.worth(cluster.data[way].load(Relaxed));
        // A key may stand only once in a cluster.
        let way = (0..WAYS).min_by_key(|&way| (cluster.keys[way].load(Relaxed) != key, worth(way))).unwrap_or(0);
        if self.worth(data) > worth(way) {
            cluster.keys[way].store(key, Relaxed);
            cluster.data[way].store(data, Relaxed);
        }
    }

    /// Thousandths of the table that the current search has written, from a sample.
    pub fn permille_full(&self) -> u16 {
        let sample = self.clusters.iter().flat_map(|cluster| &cluster.data).take(1000).map(|data| data.load(Relaxed));
        sample.filter(|&data| data != 0 && self.searches_since(data) == 0).count() as u16
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(depth: Depth, bits: u16) -> Entry {
        let (score, raw_eval) = (Score::mated_in(3), Some(Score(-17)));
        Entry { best_move: Move::from_bits(bits), score, bound: Some(Bound::Lower), depth, raw_eval, was_pv: false }
    }

    #[test]
    fn an_entry_comes_back_whole_until_cleared() {
        let mut table = TranspositionTable::new(3).unwrap();
        let stored = Entry { was_pv: true, ..entry(200, 0xffff) };
        table.store(u64::MAX, stored);
        assert_eq!((table.probe(u64::MAX), table.probe(u64::MAX - 1)), (stored, Entry::MISSING));
        table.clear();
        assert_eq!(table.probe(u64::MAX), Entry::MISSING);
    }

    #[test]
    fn an_empty_slot_tells_nothing_even_to_a_key_that_matches_it() {
        let table = TranspositionTable::new(1).unwrap();
        assert!(matches!(table.probe(0), Entry { best_move: None, bound: None, raw_eval: None, .. }));
        table.store(0, entry(5, 1));
        assert_eq!(table.probe(0), entry(5, 1));
    }

    #[test]
    fn a_fail_low_keeps_the_stored_move() {
        let table = TranspositionTable::new(1).unwrap();
        table.store(7, entry(5, 0x1234));
        table.store(7, entry(6, 0));
        assert_eq!(table.probe(7), entry(6, 0x1234));
    }

    #[test]
    fn a_deep_entry_survives_only_while_current() {
        let table = TranspositionTable::new(1).unwrap();
        table.store(7, entry(12, 1));
        table.store(7, entry(2, 1));
        assert_eq!(table.probe(7).depth, 12);
        table.age();
        table.store(7, entry(2, 1));
        assert_eq!(table.probe(7).depth, 2);
    }

    #[test]
    fn a_full_cluster_evicts_its_shallowest_entry() {
        let table = TranspositionTable::new(1).unwrap();
        for (key, depth) in [(1, 9), (2, 3), (3, 7), (4, 1)] {
            table.store(key, entry(depth, 1));
        }
        assert_eq!([1, 2, 3, 4].map(|key| table.probe(key) != Entry::MISSING), [true, false, true, true]);
    }
}
