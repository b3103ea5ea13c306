//! What the prover has learnt of positions with the defender to move, shared by all threads without locks.
//!
//! A proof cannot afford the collisions that the ordinary table shrugs off. So the whole key is kept, mixed with the
//! data, which also makes a half-written slot match nothing.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytemuck::Zeroable;

use crate::chess::rules::{Key, Move};
use crate::system::memory::{LargeBuffer, prefetch};

/// A result with this many of the attacker's moves left. It also settles more moves if mated, and fewer if not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Proof {
    pub moves: u8,
    pub is_mated: bool,
    /// The move that held.
    pub defence: Option<Move>,
}

#[derive(Zeroable)]
struct Slot {
    check: AtomicU64,
    data: AtomicU64,
}

/// The first slot keeps the costliest result, and the second the latest.
#[derive(Zeroable)]
#[repr(C, align(32))]
struct Bucket([Slot; 2]);

pub struct Proofs(LargeBuffer<Bucket>);

impl Proofs {
    pub fn new(megabytes: usize) -> io::Result<Self> {
        LargeBuffer::zeroed((megabytes << 20) / size_of::<Bucket>()).map(Self)
    }

    fn bucket(&self, key: Key) -> &Bucket {
        self.0.slot(key)
    }

    pub fn prefetch(&self, key: Key) {
        prefetch(self.bucket(key));
    }

    pub fn probe(&self, key: Key) -> Option<Proof> {
        self.bucket(key).0.iter().find_map(|slot| {
            let data = slot.data.load(Relaxed);
            let (is_mated, defence) = (data >> 8 & 1 != 0, Move::from_bits((data >> 16) as u16));
            (slot.check.load(Relaxed) ^ data == key).then_some(Proof { moves: data as u8, is_mated, defence })
        })
    }

    pub fn store(&self, key: Key, proof: Proof) {
        let [costliest, latest] = &self.bucket(key).0;
        let slot = if proof.moves >= costliest.data.load(Relaxed) as u8 { costliest } else { latest };
        let defence = u64::from(proof.defence.map_or(0, Move::bits));
        let data = u64::from(proof.moves) | u64::from(proof.is_mated) << 8 | defence << 16;
        slot.check.store(key ^ data, Relaxed);
        slot.data.store(data, Relaxed);
    }
}
