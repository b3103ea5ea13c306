//! A position, and how a move turns it into the next. There is no unmake: copy, then play.

use shakmaty::{Bitboard, CastlingSide, Color, Piece, Role, Square, attacks};

use super::keys::{Key, castling_key, en_passant_key, piece_key, turn_key};
use super::{Change, Move, MoveKind};

/// Plies without a capture or pawn move that allow a draw claim.
pub const FIFTY_MOVES: u16 = 100;

/// A position with one king a side, in which the side that waits is not in check.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    by_role: [Bitboard; 6],
    by_color: [Bitboard; 2],
    roles: [Option<Role>; 64],
    pub(super) key: Key,
    pawn_key: Key,
    non_pawn_keys: [Key; 2],
    /// The rooks that may still castle.
    pub(super) castling: Bitboard,
    pub(super) checkers: Bitboard,
    /// The side to move's pieces that shield its king.
    pub(super) pinned: Bitboard,
    pub(super) fullmoves: u32,
    pub(super) halfmoves: u16,
    /// Plies back to the last move that cannot be undone, a null move, or the start of the record.
    reversible: u16,
    pub(super) turn: Color,
    /// Set only when the capture is legal, so that it never tells apart positions that the Laws call the same.
    pub(super) en_passant: Option<Square>,
}

impl Position {
    pub(super) const EMPTY: Self = Self {
        by_role: [Bitboard::EMPTY; 6],
        by_color: [Bitboard::EMPTY; 2],
        roles: [None; 64],
        key: 0,
        pawn_key: 0,
        non_pawn_keys: [0; 2],
        castling: Bitboard::EMPTY,
        checkers: Bitboard::EMPTY,
        pinned: Bitboard::EMPTY,
        fullmoves: 1,
        halfmoves: 0,
        reversible: 0,
        turn: Color::White,
        en_passant: None,
    };

    #[inline(always)]
    pub fn turn(&self) -> Color {
        self.turn
    }

    #[inline(always)]
    pub fn by_role(&self, role: Role) -> Bitboard {
        self.by_role[role as usize - 1]
    }

    #[inline(always)]
    pub fn by_color(&self, color: Color) -> Bitboard {
        self.by_color[color as usize]
    }

    #[inline(always)]
    pub fn pieces(&self, color: Color, role: Role) -> Bitboard {
        self.by_color(color) & self.by_role(role)
    }

    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        self.by_color[0] | self.by_color[1]
    }

    #[inline(always)]
    pub fn diagonal_sliders(&self) -> Bitboard {
        self.by_role(Role::Bishop) | self.by_role(Role::Queen)
    }

    #[inline(always)]
    pub fn straight_sliders(&self) -> Bitboard {
        self.by_role(Role::Rook) | self.by_role(Role::Queen)
    }

    #[inline(always)]
    pub fn king(&self, color: Color) -> Square {
        Square::new(self.pieces(color, Role::King).0.trailing_zeros() & 63)
    }

    #[inline(always)]
    pub fn role_at(&self, square: Square) -> Option<Role> {
        self.roles[square as usize]
    }

    #[inline(always)]
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        self.role_at(square).map(|role| role.of(Color::from_white(self.by_color(Color::White).contains(square))))
    }

    /// The kind of piece that plays `mv`.
    #[inline(always)]
    pub fn moved_role(&self, mv: Move) -> Role {
        self.role_at(mv.from()).unwrap_or(Role::Pawn)
    }

    /// Whether `mv` resets the fifty-move count.
    #[inline(always)]
    pub fn is_zeroing(&self, mv: Move) -> bool {
        mv.is_capture() | (self.moved_role(mv) == Role::Pawn)
    }

    #[inline(always)]
    pub fn victim(&self, mv: Move) -> Option<Role> {
        mv.is_capture().then(|| self.role_at(mv.to()).unwrap_or(Role::Pawn))
    }

    #[inline(always)]
    pub fn key(&self) -> Key {
        self.key
    }

    #[inline(always)]
    pub fn pawn_key(&self) -> Key {
        self.pawn_key
    }

    #[inline(always)]
    pub fn non_pawn_key(&self, color: Color) -> Key {
        self.non_pawn_keys[color as usize]
    }

    #[inline(always)]
    pub fn checkers(&self) -> Bitboard {
        self.checkers
    }

    #[inline(always)]
    pub fn in_check(&self) -> bool {
        self.checkers.any()
    }

    pub fn castling_rooks(&self) -> Bitboard {
        self.castling
    }

    pub fn en_passant(&self) -> Option<Square> {
        self.en_passant
    }

    /// Plies since the last capture or pawn move.
    #[inline(always)]
    pub fn halfmoves(&self) -> u16 {
        self.halfmoves
    }

    pub fn fullmoves(&self) -> u32 {
        self.fullmoves
    }

    /// How many plies back a repetition of this position could lie.
    #[inline(always)]
    pub fn reversible_plies(&self) -> usize {
        usize::from(self.reversible)
    }

    /// All the pieces on the board, counted in pawns: 78 at the start.
    #[inline(always)]
    pub fn material(&self) -> usize {
        let [pawns, knights, bishops, rooks, queens, _] = self.by_role;
        pawns.count() + 3 * (knights | bishops).count() + 5 * rooks.count() + 9 * queens.count()
    }

    /// The side to move's pieces, but for its king and pawns.
    #[inline(always)]
    pub fn pieces_to_move(&self) -> Bitboard {
        self.by_color(self.turn) & !self.by_role(Role::Pawn) & !self.by_role(Role::King)
    }

    /// Whether material alone shows that `color` can never mate, even with help.
    #[inline(always)]
    pub fn lacks_mating_material(&self, color: Color) -> bool {
        let ours = self.by_color(color);
        let [pawns, knights, bishops, _, queens, kings] = self.by_role;
        if (ours & (pawns | self.straight_sliders())).any() {
            false
        } else if (ours & knights).any() {
            // A lone knight needs an enemy piece to wall the king in, and a queen could always take the knight.
            ours.count() == 2 && (self.by_color(!color) & !kings & !queens).is_empty()
        } else if (ours & bishops).any() {
            let one_shade = bishops.is_subset(Bitboard::DARK_SQUARES) || bishops.is_subset(Bitboard::LIGHT_SQUARES);
            one_shade && (pawns | knights).is_empty()
        } else {
            true
        }
    }

    #[inline(always)]
    pub fn has_insufficient_material(&self) -> bool {
        self.lacks_mating_material(Color::White) && self.lacks_mating_material(Color::Black)
    }

    /// The pieces that the legal move `mv` lifts and puts down.
    #[inline(always)]
    pub fn change(&self, mv: Move) -> Change {
        let piece = self.moved_role(mv).of(self.turn);
        let lifted = (piece, mv.from());
        if mv.is(MoveKind::Castle) {
            let (king_to, rook_to) = mv.castling_targets();
            let rook = self.turn.rook();
            let (also_lifted, also_placed) = (Some((rook, mv.to())), Some((rook, rook_to)));
            return Change { lifted, placed: (piece, king_to), also_lifted, also_placed };
        }
        Change {
            lifted,
            placed: (mv.promotion().unwrap_or(piece.role).of(self.turn), mv.to()),
            also_lifted: self.victim(mv).map(|role| (role.of(!self.turn), mv.victim_square())),
            also_placed: None,
        }
    }

    /// The position after the legal move `mv`.
    #[inline(always)]
    pub fn after(&self, mv: Move) -> Self {
        let mut next = self.clone();
        next.play(mv);
        next
    }

    /// Plays the legal move `mv`.
    #[inline(always)]
    pub fn play(&mut self, mv: Move) -> Change {
        let change = self.change(mv);
        let role = change.lifted.0.role;
        let home_rank = Bitboard::from_rank(self.turn.backrank());
        let touched =
            Bitboard::from(mv.from()).with(mv.to()) | if role == Role::King { home_rank } else { Bitboard::EMPTY };
        self.toggle_castling_rights(self.castling & touched);

        self.lift(change.lifted);
        if let Some(other) = change.also_lifted {
            self.lift(other);
        }
        self.place(change.placed);
        if let Some(other) = change.also_placed {
            self.place(other);
        }

        let zeroing = role == Role::Pawn || mv.is_capture();
        self.halfmoves = if zeroing { 0 } else { self.halfmoves.saturating_add(1) };
        self.reversible = if zeroing { 0 } else { self.reversible.saturating_add(1) };
        self.end_turn();
        if mv.is(MoveKind::DoublePush) {
            self.offer_en_passant(Square::new((mv.from() as u32 + mv.to() as u32) / 2));
        }
        change
    }

    /// Passes the turn (a null move). The side to move must not be in check.
    #[inline(always)]
    pub fn pass(&mut self) {
        debug_assert!(!self.in_check());
        (self.halfmoves, self.reversible) = (self.halfmoves.saturating_add(1), 0);
        self.end_turn();
    }

    /// The key after `mv`, right for all but the rare moves that promote or touch a right. Good enough to prefetch.
    #[inline(always)]
    pub fn likely_key_after(&self, mv: Move) -> Key {
        let piece = self.moved_role(mv).of(self.turn);
        let victim = self.role_at(mv.to()).map_or(0, |role| piece_key(role.of(!self.turn), mv.to()));
        self.key ^ turn_key() ^ piece_key(piece, mv.from()) ^ piece_key(piece, mv.to()) ^ victim
    }

    #[inline(always)]
    fn end_turn(&mut self) {
        if let Some(square) = self.en_passant.take() {
            self.key ^= en_passant_key(square);
        }
        self.fullmoves = self.fullmoves.saturating_add(u32::from(self.turn.is_black()));
        self.turn = !self.turn;
        self.key ^= turn_key();
        self.find_checks_and_pins();
    }

    #[inline(always)]
    pub(super) fn offer_en_passant(&mut self, square: Square) {
        if self.en_passant_capturers(square).any() {
            self.en_passant = Some(square);
            self.key ^= en_passant_key(square);
        }
    }

    /// Grants or withdraws the rights of `rooks`. The kings must stand where they castle from.
    #[inline(always)]
    pub(super) fn toggle_castling_rights(&mut self, rooks: Bitboard) {
        for rook in rooks {
            let color = Color::from_white(rook < Square::A2);
            self.key ^= castling_key(color, CastlingSide::from_king_side(self.king(color) < rook));
        }
        self.castling ^= rooks;
    }

    #[inline(always)]
    pub(super) fn find_checks_and_pins(&mut self) {
        let (king, theirs) = (self.king(self.turn), self.by_color(!self.turn));
        let steppers = attacks::knight_attacks(king) & self.by_role(Role::Knight)
            | attacks::pawn_attacks(self.turn, king) & self.by_role(Role::Pawn);
        let snipers = attacks::bishop_attacks(king, Bitboard::EMPTY) & self.diagonal_sliders()
            | attacks::rook_attacks(king, Bitboard::EMPTY) & self.straight_sliders();
        self.checkers = steppers & theirs;
        self.pinned = Bitboard::EMPTY;
        for sniper in snipers & theirs {
            let blockers = attacks::between(king, sniper) & self.occupied();
            if blockers.is_empty() {
                self.checkers.add(sniper);
            } else if !blockers.more_than_one() {
                self.pinned |= blockers & !theirs;
            }
        }
    }

    #[inline(always)]
    fn lift(&mut self, (piece, square): (Piece, Square)) {
        self.toggle(piece, square);
        self.roles[square as usize] = None;
    }

    #[inline(always)]
    pub(super) fn place(&mut self, (piece, square): (Piece, Square)) {
        self.toggle(piece, square);
        self.roles[square as usize] = Some(piece.role);
    }

    #[inline(always)]
    fn toggle(&mut self, piece: Piece, square: Square) {
        self.by_role[piece.role as usize - 1].toggle(square);
        self.by_color[piece.color as usize].toggle(square);
        let key = piece_key(piece, square);
        let pawn_part = if piece.role == Role::Pawn { key } else { 0 };
        self.key ^= key;
        self.pawn_key ^= pawn_part;
        self.non_pawn_keys[piece.color as usize] ^= key ^ pawn_part;
    }
}
