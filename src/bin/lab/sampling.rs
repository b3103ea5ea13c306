//! Which positions of a game are worth keeping, and when the game has no more of them.

use fastrand::Rng;
use passant::lab::rules::{MoveList, Position};

use crate::shard::Record;
use crate::teacher::Labeller;

/// Collects the samples of one shard.
pub struct Sampler<'a> {
    pub labeller: Labeller<'a>,
    pub records: &'a mut Vec<Record>,
}

impl Sampler<'_> {
    /// The search never evaluates in check, and rarely rests on a position in which something hangs.
    pub fn wants(position: &Position, rng: &mut Rng) -> bool {
        let mut captures = MoveList::new();
        position.noisy_moves(&mut captures);
        !position.in_check() && (rng.u8(..4) == 0 || !captures.iter().any(|&mv| position.wins_exchange(mv, 100)))
    }

    pub fn keep(&mut self, position: &Position, value: i32) {
        self.records.push(Record::new(position, value));
    }
}

/// Ends games that have nothing more to teach.
pub struct Referee {
    hopeless: i32,
    hopeless_plies: u32,
}

impl Referee {
    const SHUFFLING_PLIES: u16 = 24;

    pub fn new(rng: &mut Rng) -> Self {
        // Some games run on to mate, or the network would never learn to convert.
        Self { hopeless: if rng.u8(..8) == 0 { i32::MAX } else { 1400 }, hopeless_plies: 0 }
    }

    pub fn stops(&mut self, position: &Position, value: i32) -> bool {
        self.hopeless_plies = if value.abs() > self.hopeless { self.hopeless_plies + 1 } else { 0 };
        self.hopeless_plies >= 3
            || position.halfmoves() >= Self::SHUFFLING_PLIES
            || position.has_insufficient_material()
    }
}
