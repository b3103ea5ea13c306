//! A book's sixteen-byte entry, and Polyglot's way of writing positions and moves.

use shakmaty::zobrist::{Zobrist64, ZobristValue};
use shakmaty::{Role, Square, attacks};

use crate::chess::rules::{Key, Move, MoveKind, Position};

pub const ENTRY_BYTES: usize = 16;
/// Where the parts of a move's code start. The target comes first.
const ORIGIN_SHIFT: u16 = 6;
const PROMOTION_SHIFT: u16 = 12;
const SQUARE_MASK: u16 = 63;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub key: Key,
    /// The move. Castling is the king taking its rook.
    pub(super) code: u16,
    pub weight: u16,
}

/// The key of `position`, which `last_move` led to.
///
/// It is our own key, except that Polyglot counts an en passant square even when the pawn that could take is pinned.
pub fn key(position: &Position, last_move: Option<Move>) -> Key {
    let is_beside_a_pawn = |push: &Move| {
        let pawns = position.pieces(position.turn(), Role::Pawn);
        pawns.into_iter().any(|pawn| pawn.rank() == push.to().rank() && pawn.distance(push.to()) == 1)
    };
    let uncounted = last_move.filter(|mv| mv.is(MoveKind::DoublePush) && position.en_passant().is_none());
    let file = uncounted.filter(is_beside_a_pawn).map(|push| push.to().file());
    position.key() ^ file.map_or(0, |file| Zobrist64::zobrist_for_en_passant_file(file).0)
}

fn encode(from: Square, to: Square, promotion: Option<Role>) -> u16 {
    to as u16 | (from as u16) << ORIGIN_SHIFT | promotion.map_or(0, promotion_code) << PROMOTION_SHIFT
}

fn promotion_code(role: Role) -> u16 {
    role as u16 - Role::Pawn as u16
}

impl Entry {
    pub fn new(key: Key, mv: Move, weight: u16) -> Self {
        Self { key, code: encode(mv.from(), mv.to(), mv.promotion()), weight }
    }

    /// The last four bytes are for learning, which Passant does not do.
    pub(super) fn from_bytes(bytes: [u8; ENTRY_BYTES]) -> Self {
        let bits = u128::from_be_bytes(bytes);
        Self { key: (bits >> 64) as Key, code: (bits >> 48) as u16, weight: (bits >> 32) as u16 }
    }

    pub(super) fn to_bytes(self) -> [u8; ENTRY_BYTES] {
        (u128::from(self.key) << 64 | u128::from(self.code) << 48 | u128::from(self.weight) << 32).to_be_bytes()
    }

    /// Which of the `legal` moves this is. Some books write castling as the king's two steps.
    pub(super) fn find_in(self, legal: &[Move]) -> Option<Move> {
        let is_written = |mv: &&Move| encode(mv.from(), mv.to(), mv.promotion()) == self.code;
        let is_king_step =
            |mv: &&Move| mv.is(MoveKind::Castle) && encode(mv.from(), mv.castling_targets().0, None) == self.code;
        legal.iter().find(is_written).or_else(|| legal.iter().find(is_king_step)).copied()
    }

    /// Whether any piece could make the move in any position.
    pub(super) fn is_conceivable(self) -> bool {
        let [to, from] = [0, ORIGIN_SHIFT].map(|shift| Square::new(u32::from(self.code >> shift & SQUARE_MASK)));
        let reach = attacks::queen_attacks(from, Default::default()) | attacks::knight_attacks(from);
        let promotion = self.code >> PROMOTION_SHIFT;
        reach.contains(to) && (promotion == 0 || promotion <= promotion_code(Role::Queen) && from.distance(to) == 1)
    }
}
