//! Who attacks what.

use shakmaty::{Bitboard, Color, File, Role, Square, attacks};

use super::{Move, Position};

/// The squares that the waiting side attacks, seen through the side to move's king.
#[derive(Clone, Copy, Debug, Default)]
pub struct Threats {
    pub by_pawns: Bitboard,
    /// By pawns, knights and bishops.
    pub by_minors: Bitboard,
    /// By anything cheaper than a queen.
    pub by_rooks: Bitboard,
    pub all: Bitboard,
}

/// The squares that `pawns` attack towards the a-file, and towards the h-file.
#[inline(always)]
pub fn pawn_attack_sets(color: Color, pawns: Bitboard) -> [Bitboard; 2] {
    let ahead = pawn_steps(color, pawns);
    [Bitboard(ahead.0 >> 1) & !Bitboard::from_file(File::H), Bitboard(ahead.0 << 1) & !Bitboard::from_file(File::A)]
}

/// The squares straight ahead of `pawns`.
#[inline(always)]
pub fn pawn_steps(color: Color, pawns: Bitboard) -> Bitboard {
    Bitboard(color.fold_wb(pawns.0 << 8, pawns.0 >> 8))
}

impl Position {
    /// Whether a cheaper piece attacks one of the side to move's pieces.
    #[inline(always)]
    pub fn has_piece_en_prise(&self, threats: &Threats) -> bool {
        let ours = |role| self.pieces(self.turn(), role);
        let minors = ours(Role::Knight) | ours(Role::Bishop);
        (minors & threats.by_pawns | ours(Role::Rook) & threats.by_minors | ours(Role::Queen) & threats.by_rooks).any()
    }

    /// The pieces of either side that attack `square`, given the squares that block sliders.
    #[inline(always)]
    pub fn attackers(&self, square: Square, occupied: Bitboard) -> Bitboard {
        attacks::rook_attacks(square, occupied) & self.straight_sliders()
            | attacks::bishop_attacks(square, occupied) & self.diagonal_sliders()
            | attacks::knight_attacks(square) & self.by_role(Role::Knight)
            | attacks::king_attacks(square) & self.by_role(Role::King)
            | attacks::pawn_attacks(Color::White, square) & self.pieces(Color::Black, Role::Pawn)
            | attacks::pawn_attacks(Color::Black, square) & self.pieces(Color::White, Role::Pawn)
    }

    #[inline(always)]
    pub fn threats(&self) -> Threats {
        let them = !self.turn;
        let occupied = self.occupied() ^ self.pieces(self.turn, Role::King);
        let [west, east] = pawn_attack_sets(them, self.pieces(them, Role::Pawn));
        let by_pawns = west | east;
        let mut by_minors = by_pawns;
        for from in self.pieces(them, Role::Knight) {
            by_minors |= attacks::knight_attacks(from);
        }
        for from in self.pieces(them, Role::Bishop) {
            by_minors |= attacks::bishop_attacks(from, occupied);
        }
        let mut by_rooks = by_minors;
        for from in self.pieces(them, Role::Rook) {
            by_rooks |= attacks::rook_attacks(from, occupied);
        }
        let mut all = by_rooks | attacks::king_attacks(self.king(them));
        for from in self.pieces(them, Role::Queen) {
            all |= attacks::queen_attacks(from, occupied);
        }
        Threats { by_pawns, by_minors, by_rooks, all }
    }

    /// For each kind of piece, pawn first, the squares from which the side to move's would give check.
    #[inline(always)]
    pub fn checking_squares(&self) -> [Bitboard; 6] {
        let (king, occupied) = (self.king(!self.turn), self.occupied());
        let (diagonal, straight) = (attacks::bishop_attacks(king, occupied), attacks::rook_attacks(king, occupied));
        let pawn = attacks::pawn_attacks(!self.turn, king);
        [pawn, attacks::knight_attacks(king), diagonal, straight, diagonal | straight, Bitboard::EMPTY]
    }

    /// Whether the piece that plays `mv` gives check from its new square. Uncovered checks are not seen.
    #[inline(always)]
    pub fn checks_directly(&self, mv: Move) -> bool {
        let piece = mv.promotion().unwrap_or(self.moved_role(mv)).of(self.turn);
        attacks::attacks(mv.to(), piece, self.occupied().without(mv.from())).contains(self.king(!self.turn))
    }
}
