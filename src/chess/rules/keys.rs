//! Zobrist keys. The numbers are shakmaty's, so a position's key equals its `zobrist_hash`.

use shakmaty::zobrist::{Zobrist64, ZobristValue};
use shakmaty::{CastlingSide, Color, Piece, Square};

/// A 64-bit hash of a position, or of some of its pieces.
pub type Key = u64;

#[inline(always)]
pub fn piece_key(piece: Piece, square: Square) -> Key {
    Zobrist64::zobrist_for_piece(square, piece).0
}

/// Present when White is to move.
#[inline(always)]
pub fn turn_key() -> Key {
    Zobrist64::zobrist_for_white_turn().0
}

#[inline(always)]
pub fn castling_key(color: Color, side: CastlingSide) -> Key {
    Zobrist64::zobrist_for_castling_right(color, side).0
}

#[inline(always)]
pub fn en_passant_key(square: Square) -> Key {
    Zobrist64::zobrist_for_en_passant_file(square.file()).0
}
