//! The tests that keep a king out of check, and the legality of a single move.

use shakmaty::{Bitboard, Rank, Role, Square, attacks};

use super::threats::pawn_steps;
use super::{Move, MoveKind, Position};

impl Position {
    /// Whether the generator would produce `mv`, which may be any 16 bits from a hash table.
    #[inline(always)]
    pub fn is_legal(&self, mv: Move) -> bool {
        let (from, to) = (mv.from(), mv.to());
        let ours = self.by_color(self.turn);
        if !ours.contains(from) {
            return false;
        }
        let role = self.moved_role(mv);
        if mv.is(MoveKind::Castle) {
            return role == Role::King && (self.castling & ours).contains(to) && self.may_castle(to);
        }
        if mv.is(MoveKind::EnPassant) {
            return self.en_passant == Some(to) && self.en_passant_capturers(to).contains(from);
        }
        let landing = if mv.is_capture() { self.by_color(!self.turn) } else { !self.occupied() };
        let plain = mv.is(MoveKind::Quiet) || mv.is(MoveKind::Capture);
        let reach = match role {
            Role::Pawn => self.pawn_reach(mv, plain),
            _ if plain => attacks::attacks(from, role.of(self.turn), self.occupied()),
            _ => Bitboard::EMPTY,
        };
        (reach & landing).contains(to)
            && match role {
                Role::King => self.is_safe_for_king(to),
                _ => self.check_answers().contains(to) && self.respects_pin(from, to),
            }
    }

    /// Where a pawn could go by a move of the same kind as `mv`.
    #[inline(always)]
    fn pawn_reach(&self, mv: Move, plain: bool) -> Bitboard {
        let ahead = pawn_steps(self.turn, mv.from().into());
        let step = if mv.is_capture() { attacks::pawn_attacks(self.turn, mv.from()) } else { ahead };
        if plain {
            step & !Bitboard::BACKRANKS
        } else if mv.promotion().is_some() {
            step & Bitboard::BACKRANKS
        } else if mv.is(MoveKind::DoublePush) {
            pawn_steps(self.turn, ahead & !self.occupied()) & self.turn.relative_rank(Rank::Fourth)
        } else {
            Bitboard::EMPTY
        }
    }

    /// Where a piece other than the king must land: anywhere, or on the squares that end a check.
    #[inline(always)]
    pub(super) fn check_answers(&self) -> Bitboard {
        match self.checkers.first() {
            None => Bitboard::FULL,
            Some(_) if self.checkers.more_than_one() => Bitboard::EMPTY,
            Some(checker) => attacks::between(self.king(self.turn), checker) | self.checkers,
        }
    }

    /// The squares that the piece on `from` must keep to so as to shield its king.
    #[inline(always)]
    pub(super) fn pin_line(&self, from: Square) -> Bitboard {
        if self.pinned.contains(from) { attacks::ray(self.king(self.turn), from) } else { Bitboard::FULL }
    }

    #[inline(always)]
    pub(super) fn respects_pin(&self, from: Square, to: Square) -> bool {
        self.pin_line(from).contains(to)
    }

    #[inline(always)]
    pub(super) fn is_safe_for_king(&self, square: Square) -> bool {
        let occupied = self.occupied() ^ self.pieces(self.turn, Role::King);
        (self.attackers(square, occupied) & self.by_color(!self.turn)).is_empty()
    }

    /// The pawns that may legally take en passant on `to`. Two pawns leave the rank, so pins alone cannot tell.
    #[inline(always)]
    pub(super) fn en_passant_capturers(&self, to: Square) -> Bitboard {
        let victim = pawn_steps(!self.turn, to.into());
        let mut capturers = attacks::pawn_attacks(!self.turn, to) & self.pieces(self.turn, Role::Pawn);
        for from in capturers {
            let occupied = (self.occupied() ^ victim).without(from).with(to);
            if (self.attackers(self.king(self.turn), occupied) & self.by_color(!self.turn) & !victim).any() {
                capturers.discard(from);
            }
        }
        capturers
    }

    /// The squares that castling with `rook` takes the king over and onto, and those that it takes either piece.
    #[inline(always)]
    pub(crate) fn castling_paths(&self, rook: Square) -> (Bitboard, Bitboard) {
        let king = self.king(self.turn);
        let (king_to, rook_to) = Move::new(king, rook, MoveKind::Castle).castling_targets();
        let king_path = attacks::between(king, king_to).with(king_to);
        (king_path, king_path | attacks::between(rook, rook_to).with(rook_to))
    }

    /// Whether the side to move may castle now with `rook`, which has the right.
    pub(super) fn may_castle(&self, rook: Square) -> bool {
        let (king_path, both_paths) = self.castling_paths(rook);
        // In Chess960 the rook may have been shielding the king's new square, so it is lifted first.
        let others = self.occupied().without(self.king(self.turn)).without(rook);
        !self.in_check()
            && others.is_disjoint(both_paths)
            && king_path.into_iter().all(|square| self.attackers(square, others).is_disjoint(self.by_color(!self.turn)))
    }
}
