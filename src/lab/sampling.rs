//! Which positions of a game are worth keeping, and when the game has no more of them.

use fastrand::Rng;
use passant::lab::rules::{MoveList, Position};

use crate::shard::Record;
use crate::teacher::Labeller;

/// Something hangs if a capture wins this much. One in so many such positions is kept all the same.
const HANGING: i32 = 100;
const HANGING_ONE_IN: u8 = 4;
/// A game ends once a side has led by this much for so many plies.
const HOPELESS: i32 = 1400;
const HOPELESS_PLIES: u32 = 3;
/// Some games run on to mate, or the network would never learn to convert.
const PLAYED_OUT_ONE_IN: u8 = 8;
/// A game also ends after this many plies with no capture or pawn move.
const SHUFFLING_PLIES: u16 = 24;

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
        !position.in_check()
            && (rng.u8(..HANGING_ONE_IN) == 0 || !captures.iter().any(|&mv| position.wins_exchange(mv, HANGING)))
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
    pub fn new(rng: &mut Rng) -> Self {
        Self { hopeless: if rng.u8(..PLAYED_OUT_ONE_IN) == 0 { i32::MAX } else { HOPELESS }, hopeless_plies: 0 }
    }

    pub fn stops(&mut self, position: &Position, value: i32) -> bool {
        self.hopeless_plies = if value.abs() > self.hopeless { self.hopeless_plies + 1 } else { 0 };
        self.hopeless_plies >= HOPELESS_PLIES
            || position.halfmoves() >= SHUFFLING_PLIES
            || position.has_insufficient_material()
    }
}
