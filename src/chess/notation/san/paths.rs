//! Which pieces a written move may mean, whether or not it is legal.

use shakmaty::{Bitboard, Square, attacks};

use crate::chess::notation::written::Written;
use crate::chess::rules::Position;

/// Each origin and target that `text` could mean, among the side to move's pieces. Castling is a move of the king.
pub fn paths_meant(position: &Position, text: &str) -> Vec<(Square, Square)> {
    let (written, to) = match Written::parse(text) {
        Some(written @ Written::Step { to, .. }) => (written, to),
        Some(Written::Castle(side)) => {
            let king = position.king(position.turn());
            return vec![(king, Square::from_coords(side.king_to_file(), king.rank()))];
        }
        Some(Written::Capture { .. }) | None => return Vec::new(),
    };
    let own = position.by_color(position.turn()).without(to);
    let pieces: Bitboard = own.into_iter().filter(|&from| written.could_start(position, from)).collect();
    // Of two like pieces, the one whose way of moving leads there is meant.
    let leads_there = |&from: &Square| {
        position.piece_at(from).is_some_and(|piece| attacks::attacks(from, piece, Bitboard::EMPTY).contains(to))
    };
    let likely: Bitboard = pieces.into_iter().filter(leads_there).collect();
    let origins = if likely.any() { likely } else { pieces };
    origins.into_iter().map(|from| (from, to)).collect()
}
