//! Legal moves in two stages, so that a search which cuts off on a capture never pays for the quiet moves.

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, Rank, Role, Square, attacks};

use super::threats::{pawn_attack_sets, pawn_steps};
use super::{Move, MoveKind, Position};

/// No arrangement of pieces, however absurd, is known to have more than 271 moves.
pub const MAX_MOVES: usize = 288;

pub type MoveList = ArrayVec<Move, MAX_MOVES>;

impl Position {
    pub fn legal_moves(&self) -> MoveList {
        let mut moves = MoveList::new();
        self.noisy_moves(&mut moves);
        self.quiet_moves(self.threats().all, &mut moves);
        moves
    }

    pub fn is_checkmate(&self) -> bool {
        // A flight square settles it before any move is generated.
        let steps = attacks::king_attacks(self.king(self.turn)) & !self.by_color(self.turn);
        self.in_check() && steps.is_subset(self.threats().all) && self.legal_moves().is_empty()
    }

    /// Whether the side to move has only king and pawns, and is stalemated. It is quick to say no.
    #[inline(always)]
    pub fn is_bare_stalemate(&self) -> bool {
        self.pieces_to_move().is_empty()
            && !self.in_check()
            && self.is_stuck(Bitboard::EMPTY)
            && self.legal_moves().is_empty()
    }

    /// Whether `mv` is by the last piece of a side whose king and pawns cannot step anywhere.
    #[inline(always)]
    pub fn is_desperado(&self, mv: Move) -> bool {
        self.pieces_to_move() == mv.from().into() && self.is_stuck(mv.from().into())
    }

    /// Whether the side to move has such a piece, and it is a rook or queen, which can offer itself check after check.
    #[inline(always)]
    pub fn has_rampant_piece(&self) -> bool {
        let pieces = self.pieces_to_move();
        !pieces.more_than_one() && (pieces & self.straight_sliders()).any() && self.is_stuck(pieces)
    }

    /// Whether no pawn can advance and the king has no safe step, were the `ignored` squares empty.
    #[inline(always)]
    fn is_stuck(&self, ignored: Bitboard) -> bool {
        let advances =
            pawn_steps(self.turn, self.pieces(self.turn, Role::Pawn) & !self.pinned) & (!self.occupied() | ignored);
        let steps = attacks::king_attacks(self.king(self.turn)) & (!self.by_color(self.turn) | ignored);
        advances.is_empty() && !steps.into_iter().any(|square| self.is_safe_for_king(square))
    }

    /// Appends the legal captures and promotions.
    #[inline(always)]
    pub fn noisy_moves(&self, moves: &mut MoveList) {
        let (king, theirs) = (self.king(self.turn), self.by_color(!self.turn));
        let answers = self.check_answers();
        let pawns = self.pieces(self.turn, Role::Pawn);
        let forward = self.turn.fold_wb(8, -8);

        let [west, east] = pawn_attack_sets(self.turn, pawns);
        let promotions = pawn_steps(self.turn, pawns) & Bitboard::BACKRANKS & !self.occupied();
        for (targets, step) in [(west & theirs, forward - 1), (east & theirs, forward + 1), (promotions, forward)] {
            for to in targets & answers {
                let from = behind(to, step);
                if !self.respects_pin(from, to) {
                    continue;
                }
                if Bitboard::BACKRANKS.contains(to) {
                    for role in [Role::Queen, Role::Knight, Role::Rook, Role::Bishop] {
                        moves.push(Move::promoting(from, to, role, step != forward));
                    }
                } else {
                    moves.push(Move::new(from, to, MoveKind::Capture));
                }
            }
        }
        if let Some(to) = self.en_passant {
            for from in self.en_passant_capturers(to) {
                moves.push(Move::new(from, to, MoveKind::EnPassant));
            }
        }

        self.piece_moves(theirs & answers, MoveKind::Capture, moves);
        for to in attacks::king_attacks(king) & theirs {
            if self.is_safe_for_king(to) {
                moves.push(Move::new(king, to, MoveKind::Capture));
            }
        }
    }

    /// Appends the other legal moves. `attacked` is `self.threats().all`.
    #[inline(always)]
    pub fn quiet_moves(&self, attacked: Bitboard, moves: &mut MoveList) {
        let (king, empty) = (self.king(self.turn), !self.occupied());
        let answers = self.check_answers();
        let forward = self.turn.fold_wb(8, -8);

        // A pinned pawn can advance only along its king's file.
        let pawns = self.pieces(self.turn, Role::Pawn) & (!self.pinned | Bitboard::from_file(king.file()));
        let singles = pawn_steps(self.turn, pawns) & empty & !Bitboard::BACKRANKS;
        let doubles = pawn_steps(self.turn, singles) & empty & self.turn.relative_rank(Rank::Fourth);
        for to in singles & answers {
            moves.push(Move::new(behind(to, forward), to, MoveKind::Quiet));
        }
        for to in doubles & answers {
            moves.push(Move::new(behind(to, 2 * forward), to, MoveKind::DoublePush));
        }

        self.piece_moves(empty & answers, MoveKind::Quiet, moves);
        push_all(king, attacks::king_attacks(king) & empty & !attacked, MoveKind::Quiet, moves);
        for rook in self.castling & self.by_color(self.turn) {
            if self.may_castle(rook) {
                moves.push(Move::new(king, rook, MoveKind::Castle));
            }
        }
    }

    #[inline(always)]
    fn piece_moves(&self, targets: Bitboard, kind: MoveKind, moves: &mut MoveList) {
        let (ours, occupied) = (self.by_color(self.turn), self.occupied());
        for from in ours & self.by_role(Role::Knight) & !self.pinned {
            push_all(from, attacks::knight_attacks(from) & targets, kind, moves);
        }
        for from in ours & self.diagonal_sliders() {
            push_all(from, attacks::bishop_attacks(from, occupied) & targets & self.pin_line(from), kind, moves);
        }
        for from in ours & self.straight_sliders() {
            push_all(from, attacks::rook_attacks(from, occupied) & targets & self.pin_line(from), kind, moves);
        }
    }
}

#[inline(always)]
fn behind(square: Square, step: i32) -> Square {
    Square::new((square as i32 - step) as u32 & 63)
}

#[inline(always)]
fn push_all(from: Square, targets: Bitboard, kind: MoveKind, moves: &mut MoveList) {
    for to in targets {
        moves.push(Move::new(from, to, kind));
    }
}
