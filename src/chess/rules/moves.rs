//! A move packed into 16 bits, and what it changes on the board.

use std::fmt;
use std::num::NonZeroU16;

use shakmaty::uci::UciMove;
use shakmaty::{CastlingMode, CastlingSide, Piece, Role, Square};

/// How a move is played, beyond lifting a piece and putting it down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveKind {
    Quiet = 1,
    DoublePush = 2,
    Castle = 3,
    Capture = 4,
    EnPassant = 6,
}

const CAPTURE_FLAG: u16 = 4 << 12;
const PROMOTION_FLAG: u16 = 8 << 12;
const PROMOTIONS: [Role; 4] = [Role::Knight, Role::Bishop, Role::Rook, Role::Queen];

/// A move. It has meaning only in the position that it came from.
// Six bits of origin, six of target, four of kind. Castling is stored as the king taking its rook.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move(NonZeroU16);

impl Move {
    #[inline(always)]
    fn pack(from: Square, to: Square, flags: u16) -> Self {
        // Every kind sets a flag bit, so the fallback is never taken.
        Self(NonZeroU16::new(from as u16 | (to as u16) << 6 | flags).unwrap_or(NonZeroU16::MAX))
    }

    #[inline(always)]
    pub fn new(from: Square, to: Square, kind: MoveKind) -> Self {
        Self::pack(from, to, (kind as u16) << 12)
    }

    #[inline(always)]
    pub fn promoting(from: Square, to: Square, role: Role, capture: bool) -> Self {
        let role_bits = (role as u16 - Role::Knight as u16) << 12;
        Self::pack(from, to, PROMOTION_FLAG | role_bits | if capture { CAPTURE_FLAG } else { 0 })
    }

    /// Unpacks any 16 bits. Check the result with `Position::is_legal` before playing it.
    #[inline(always)]
    pub fn from_bits(bits: u16) -> Option<Self> {
        NonZeroU16::new(bits).map(Self)
    }

    #[inline(always)]
    pub fn bits(self) -> u16 {
        self.0.get()
    }

    #[inline(always)]
    pub fn from(self) -> Square {
        Square::new(u32::from(self.bits() & 63))
    }

    /// The target square; for castling, the rook's.
    #[inline(always)]
    pub fn to(self) -> Square {
        Square::new(u32::from(self.bits() >> 6 & 63))
    }

    /// Origin and target as one index below 4096. One piece's moves are neighbours, so they share cache lines.
    #[inline(always)]
    pub fn path(self) -> usize {
        64 * self.from() as usize + self.to() as usize
    }

    #[inline(always)]
    pub fn is(self, kind: MoveKind) -> bool {
        self.bits() >> 12 == kind as u16
    }

    /// Whether the move takes a piece, en passant included.
    #[inline(always)]
    pub fn is_capture(self) -> bool {
        self.bits() & CAPTURE_FLAG != 0
    }

    /// Whether the move captures or promotes.
    #[inline(always)]
    pub fn is_noisy(self) -> bool {
        self.bits() & (CAPTURE_FLAG | PROMOTION_FLAG) != 0
    }

    #[inline(always)]
    pub fn promotion(self) -> Option<Role> {
        (self.bits() & PROMOTION_FLAG != 0).then(|| PROMOTIONS[usize::from(self.bits() >> 12 & 3)])
    }

    /// Where the king and the rook land, if this move castles.
    #[inline(always)]
    pub fn castling_targets(self) -> (Square, Square) {
        let side = CastlingSide::from_king_side(self.from() < self.to());
        let rank = self.from().rank();
        (Square::from_coords(side.king_to_file(), rank), Square::from_coords(side.rook_to_file(), rank))
    }

    /// The square of the piece that this move takes, if it takes one.
    #[inline(always)]
    pub fn victim_square(self) -> Square {
        if self.is(MoveKind::EnPassant) { Square::from_coords(self.to().file(), self.from().rank()) } else { self.to() }
    }

    pub fn uci(self, mode: CastlingMode) -> UciMove {
        let king_step = self.is(MoveKind::Castle) && mode == CastlingMode::Standard;
        let to = if king_step { self.castling_targets().0 } else { self.to() };
        UciMove::Normal { from: self.from(), to, promotion: self.promotion() }
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.uci(CastlingMode::Chess960))
    }
}

/// The pieces that a move lifts and puts down, for whoever follows the board incrementally.
#[derive(Clone, Copy, Debug)]
pub struct Change {
    pub lifted: (Piece, Square),
    pub placed: (Piece, Square),
    /// The victim of a capture, or the rook that castles.
    pub also_lifted: Option<(Piece, Square)>,
    /// The rook that castles.
    pub also_placed: Option<(Piece, Square)>,
}
