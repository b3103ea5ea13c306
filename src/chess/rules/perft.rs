//! Counting move paths, the standard proof of a move generator.

use super::Position;

/// The number of move sequences of `depth` plies, unless `stopped` says to give up.
pub fn perft(position: &Position, depth: u8, stopped: &dyn Fn() -> bool) -> Option<u64> {
    match depth {
        0 => Some(1),
        1 => Some(position.legal_moves().len() as u64),
        _ if stopped() => None,
        _ => position.legal_moves().iter().map(|&mv| perft(&position.after(mv), depth - 1, stopped)).sum(),
    }
}
