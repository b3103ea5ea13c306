//! The pieces alone, as the network needs them: which are linked, and which links a move makes and breaks.

use shakmaty::{Bitboard, Color, Square, attacks};

use super::inputs::{Feature, Links, counts, pair_zone};
use crate::chess::rules::{Change, Position};

const PAWN: usize = 0;
const KNIGHT: usize = 1;
const BISHOP: usize = 2;
const ROOK: usize = 3;
const QUEEN: usize = 4;
const KING: usize = 5;

#[derive(Clone, Copy)]
pub struct Board {
    planes: [u8; 64],
    by_kind: [Bitboard; 6],
    black: Bitboard,
    /// What blocks a line. In the middle of a move this may hold a square whose piece has been lifted.
    blockers: Bitboard,
}

impl Board {
    pub const EMPTY: Self =
        Self { planes: [0; 64], by_kind: [Bitboard::EMPTY; 6], black: Bitboard::EMPTY, blockers: Bitboard::EMPTY };

    #[inline(always)]
    pub fn of(position: &Position) -> Self {
        let mut board = Self::EMPTY;
        for square in position.occupied() {
            if let Some(piece) = position.piece_at(square) {
                board.put(Feature::new(piece, square));
            }
        }
        board
    }

    #[inline(always)]
    pub fn put(&mut self, piece: Feature) {
        self.planes[piece.square() as usize] = piece.plane() as u8;
        self.toggle(piece);
        self.blockers.add(piece.square());
    }

    #[inline(always)]
    fn toggle(&mut self, piece: Feature) {
        self.by_kind[piece.kind()].toggle(piece.square());
        self.black.0 ^= (piece.plane() as u64 & 1) << piece.square() as u32;
    }

    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        self.blockers
    }

    /// The piece on an occupied square.
    #[inline(always)]
    pub fn at(&self, square: Square) -> Feature {
        Feature::on_plane(self.planes[square as usize], square)
    }

    #[cfg(feature = "lab")]
    #[inline(always)]
    pub fn king(&self, color: Color) -> Square {
        let kings = self.by_kind[KING] & color.fold_wb(!self.black, self.black);
        Square::new(kings.0.trailing_zeros() & 63)
    }

    /// The squares whose piece, or lack of one, differs in `other`.
    #[inline(always)]
    pub(super) fn differences(&self, other: &Self) -> Bitboard {
        let mut squares = self.black ^ other.black;
        for kind in PAWN..=KING {
            squares |= self.by_kind[kind] ^ other.by_kind[kind];
        }
        squares
    }

    /// The pieces that count as targets for a piece of `kind`.
    #[inline(always)]
    fn targets(&self, kind: usize) -> Bitboard {
        let mut targets = 0;
        for target in PAWN..KING {
            targets |= self.by_kind[target].0 * u64::from(counts(kind, target));
        }
        Bitboard(targets)
    }

    /// Lists every threat and pawn pair.
    #[inline(always)]
    pub fn list_links(&self, links: &mut Links) {
        let (pawns, targets) = (self.by_kind[PAWN], self.targets(PAWN));
        let (white, black) = (pawns & !self.black, pawns & self.black);
        for to in targets {
            for from in
                attacks::pawn_attacks(Color::Black, to) & white | attacks::pawn_attacks(Color::White, to) & black
            {
                links.threat(self.at(from), self.at(to));
            }
        }
        self.list_threats_by(KNIGHT, links);
        self.list_threats_by(BISHOP, links);
        self.list_threats_by(ROOK, links);
        self.list_threats_by(QUEEN, links);
        for pawn in pawns {
            for other in pawns & pair_zone(pawn) & below(pawn) {
                links.pair(self.at(pawn), self.at(other));
            }
        }
    }

    #[inline(always)]
    fn list_threats_by(&self, kind: usize, links: &mut Links) {
        let (peers, targets) = (self.by_kind[kind], self.targets(kind));
        for from in peers {
            let reach = match kind {
                KNIGHT => attacks::knight_attacks(from),
                BISHOP => attacks::bishop_attacks(from, self.blockers),
                ROOK => attacks::rook_attacks(from, self.blockers),
                _ => attacks::queen_attacks(from, self.blockers),
            };
            for to in reach & targets & (!peers | below(from)) {
                links.threat(self.at(from), self.at(to));
            }
        }
    }

    /// Plays a move, and lists the links that it makes and breaks.
    #[inline(always)]
    pub(super) fn play(&mut self, change: &Change, made: &mut Links, broken: &mut Links) {
        let (lifted, placed) = (feature(change.lifted), feature(change.placed));
        match (change.also_lifted.map(feature), change.also_placed.map(feature)) {
            (None, _) => {
                // The line that the piece moves along stays blocked.
                let crossing = !attacks::ray(lifted.square(), placed.square());
                self.lift(lifted, crossing, made, broken);
                self.place(placed, crossing, made, broken);
            }
            (Some(victim), None) if victim.square() == placed.square() => {
                // The victim's square blocks throughout, so no line opens through it.
                self.toggle(victim);
                self.list_changes(victim, Bitboard::EMPTY, broken, made);
                self.lift(lifted, Bitboard::FULL, made, broken);
                self.place(placed, Bitboard::EMPTY, made, broken);
            }
            (Some(also_lifted), also_placed) => {
                for piece in [lifted, also_lifted] {
                    self.lift(piece, Bitboard::FULL, made, broken);
                }
                for piece in [Some(placed), also_placed].into_iter().flatten() {
                    self.place(piece, Bitboard::FULL, made, broken);
                }
            }
        }
    }

    /// Plays a move, for a network that has no links.
    #[inline(always)]
    pub(super) fn play_unlinked(&mut self, change: &Change) {
        self.remove(feature(change.lifted));
        if let Some(piece) = change.also_lifted {
            self.remove(feature(piece));
        }
        self.put(feature(change.placed));
        if let Some(piece) = change.also_placed {
            self.put(feature(piece));
        }
    }

    #[inline(always)]
    fn remove(&mut self, piece: Feature) {
        self.toggle(piece);
        self.blockers.discard(piece.square());
    }

    #[inline(always)]
    fn lift(&mut self, piece: Feature, lines: Bitboard, made: &mut Links, broken: &mut Links) {
        self.remove(piece);
        self.list_changes(piece, lines, broken, made);
    }

    #[inline(always)]
    fn place(&mut self, piece: Feature, lines: Bitboard, made: &mut Links, broken: &mut Links) {
        self.list_changes(piece, lines, made, broken);
        self.put(piece);
    }

    /// For a piece that is off the board: the links that it would have, and those that it would block of the sliders
    /// on `lines`.
    #[inline(always)]
    fn list_changes(&self, piece: Feature, lines: Bitboard, own: &mut Links, blocked: &mut Links) {
        let (square, kind) = (piece.square(), piece.kind());
        let [pawns, knights, bishops, rooks, queens, _] = self.by_kind;
        let diagonal = attacks::bishop_attacks(square, self.blockers);
        let straight = attacks::rook_attacks(square, self.blockers);
        let jumps = attacks::knight_attacks(square);
        let [up, down] = [Color::White, Color::Black].map(|color| attacks::pawn_attacks(color, square));

        let mut reach =
            [[up, down][piece.plane() & 1], jumps, diagonal, straight, diagonal | straight, Bitboard::EMPTY];
        let attackers = [
            pawns & (up & self.black | down & !self.black),
            knights & jumps,
            bishops & diagonal,
            rooks & straight,
            queens & (diagonal | straight),
        ];
        // The rules fold into constants when they are applied to every kind, which is cheaper than looking one up.
        let mut counted = [Bitboard::EMPTY; 6];
        for kind in PAWN..KING {
            reach[kind] &= self.targets(kind);
            for attacker in PAWN..KING {
                counted[kind].0 |= attackers[attacker].0 * u64::from(counts(attacker, kind) & (attacker != kind));
            }
        }
        for to in reach[kind] {
            own.threat(piece, self.at(to));
        }
        for from in counted[kind] {
            own.threat(self.at(from), piece);
        }
        let neighbours = (diagonal | straight) & (pawns | knights | bishops | rooks | queens);
        for from in (attackers[BISHOP] | attackers[ROOK] | attackers[QUEEN]) & lines {
            if let Some(to) = (attacks::ray(from, square) & neighbours).without(from).first() {
                let (slider, target) = (self.at(from), self.at(to));
                if counts(slider.kind(), target.kind()) & ((slider.kind() != target.kind()) | (to < from)) {
                    blocked.threat(slider, target);
                }
            }
        }
        if kind == PAWN {
            for other in pawns & pair_zone(square) {
                own.pair(piece, self.at(other));
            }
        }
    }
}

#[inline(always)]
fn feature((piece, square): (shakmaty::Piece, Square)) -> Feature {
    Feature::new(piece, square)
}

#[inline(always)]
fn below(square: Square) -> Bitboard {
    Bitboard((1 << square as u32) - 1)
}
