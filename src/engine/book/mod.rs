//! Polyglot opening books. `docs/book.md` describes the format.

mod entry;
mod file;
#[cfg(test)]
mod tests;

use fastrand::Rng;

pub use self::entry::{Entry, key};
pub use self::file::{Book, to_bytes};
use crate::chess::rules::Move;

/// A legal move that a book offers. Its weight is never zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BookMove {
    pub mv: Move,
    pub weight: u16,
}

/// The heaviest move, or the first of them.
pub fn best(moves: &[BookMove]) -> Option<Move> {
    moves.iter().rev().max_by_key(|offer| offer.weight).map(|offer| offer.mv)
}

/// A move at random, in proportion to its weight.
pub fn weighted(moves: &[BookMove], rng: &mut Rng) -> Option<Move> {
    let mut ticket = rng.choice(0..moves.iter().map(|offer| u32::from(offer.weight)).sum())?;
    for offer in moves {
        match ticket.checked_sub(offer.weight.into()) {
            Some(rest) => ticket = rest,
            None => return Some(offer.mv),
        }
    }
    None
}
