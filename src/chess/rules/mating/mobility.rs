//! Where each piece could ever stand.
//!
//! Every piece starts as a wall on its square. It stops being one once it could move or be taken, which may free
//! others, until nothing changes. Turns, pins and most checks are ignored, so the regions can only be too large:
//! whatever is impossible within them is impossible in the game.

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, ByColor, Color, File, Piece, Role, Square};

use crate::chess::rules::threats::{pawn_attack_sets, pawn_steps};
use crate::chess::rules::{Move, MoveKind, Position};

#[derive(Clone, Copy)]
pub struct Unit {
    pub piece: Piece,
    pub home: Square,
    /// Where it could stand as what it is now.
    pub region: Bitboard,
    /// Where a pawn could stand after promoting.
    pub promoted: Bitboard,
    capturable: bool,
}

pub struct Mobility {
    pub units: ArrayVec<Unit, 32>,
    /// The pieces that can never move and never be taken.
    pub walls: Bitboard,
    /// The squares that each side's walls attack for ever. Nothing can come between, as these are single steps.
    pub guarded: ByColor<Bitboard>,
}

fn sideways(squares: Bitboard) -> Bitboard {
    squares.shift(1) & !Bitboard::from_file(File::A) | squares.shift(-1) & !Bitboard::from_file(File::H)
}

fn lengthways(squares: Bitboard) -> Bitboard {
    squares.shift(8) | squares.shift(-8)
}

/// The squares that `piece` attacks in one step from any of `from`. A slider's long move is a series of such steps.
pub fn steps(piece: Piece, from: Bitboard) -> Bitboard {
    let (across, along) = (sideways(from), lengthways(from));
    match piece.role {
        Role::Pawn => pawn_attack_sets(piece.color, from).into_iter().fold(Bitboard::EMPTY, |all, set| all | set),
        Role::Knight => {
            let two_across =
                (from & Bitboard(0x3f3f_3f3f_3f3f_3f3f)).shift(2) | (from & Bitboard(0xfcfc_fcfc_fcfc_fcfc)).shift(-2);
            lengthways(two_across) | across.shift(16) | across.shift(-16)
        }
        Role::Bishop => lengthways(across),
        Role::Rook => across | along,
        Role::Queen | Role::King => across | along | lengthways(across),
    }
}

/// A promoted pawn may be any piece, so it is given the steps of all.
fn promoted_steps(color: Color, from: Bitboard) -> Bitboard {
    steps(color.queen(), from) | steps(color.knight(), from)
}

fn flood(mut region: Bitboard, open: Bitboard, step: impl Fn(Bitboard) -> Bitboard) -> Bitboard {
    loop {
        let grown = region | step(region) & open;
        if grown == region {
            return region;
        }
        region = grown;
    }
}

impl Unit {
    pub fn anywhere(&self) -> Bitboard {
        self.region | self.promoted
    }

    /// Every square that it could ever attack.
    pub fn attacks(&self) -> Bitboard {
        steps(self.piece, self.region) | promoted_steps(self.piece.color, self.promoted)
    }

    /// Whether it is a pawn that stays on its file, and on the board, for good.
    fn holds_file(&self) -> bool {
        let file = Bitboard::from_file(self.home.file());
        self.piece.role == Role::Pawn && !self.capturable && self.promoted.is_empty() && self.region.is_subset(file)
    }
}

impl Mobility {
    /// The position must have no en passant capture. Later ones are covered, since a double step is two single ones.
    pub fn of(position: &Position) -> Self {
        let unit = |home: Square| {
            Some(Unit {
                piece: position.piece_at(home)?,
                home,
                region: home.into(),
                promoted: Bitboard::EMPTY,
                capturable: false,
            })
        };
        let units = position.occupied().into_iter().filter_map(unit).collect();
        let mut mobility = Self { units, walls: position.occupied(), guarded: ByColor::default() };
        while mobility.grow(position) {}
        mobility
    }

    /// Lets every piece go as far as the walls allow. Returns whether anything changed.
    fn grow(&mut self, position: &Position) -> bool {
        let mut prey = ByColor::<Bitboard>::default();
        self.guarded = ByColor::default();
        for unit in &self.units {
            if self.walls.contains(unit.home) {
                self.guarded[unit.piece.color] |= steps(unit.piece, unit.home.into());
            }
            if unit.piece.role != Role::King {
                prey[unit.piece.color] |= unit.anywhere();
            }
        }

        let (mut changed, mut reach) = (false, ByColor::<Bitboard>::default());
        for index in 0..self.units.len() {
            let unit = self.units[index];
            let (color, mut grown) = (unit.piece.color, unit);
            let open = !(self.walls & (position.by_color(color) | position.by_role(Role::King)));
            grown.region |= self.castling_targets(position, &unit);
            match unit.piece.role {
                Role::Pawn => {
                    let (clear, prey) = (!self.walls & !self.barred(&unit), prey[!color] & open);
                    let region = flood(unit.region, Bitboard::FULL, |from| {
                        pawn_steps(color, from) & clear | steps(unit.piece, from) & prey
                    });
                    grown.region = region & !Bitboard::BACKRANKS;
                    grown.promoted =
                        flood(unit.promoted | region & Bitboard::BACKRANKS, open, |from| promoted_steps(color, from));
                }
                Role::King => {
                    grown.region = flood(grown.region, open & !self.guarded[!color], |from| steps(unit.piece, from))
                }
                _ => grown.region = flood(grown.region, open, |from| steps(unit.piece, from)),
            }
            reach[color] |=
                grown.attacks() & if unit.piece.role == Role::King { !self.guarded[!color] } else { Bitboard::FULL };
            changed |= (grown.region, grown.promoted) != (unit.region, unit.promoted);
            self.units[index] = grown;
        }

        for unit in &mut self.units {
            let capturable = unit.piece.role != Role::King && unit.anywhere().intersects(reach[!unit.piece.color]);
            changed |= capturable && !unit.capturable;
            unit.capturable |= capturable;
            if unit.capturable || unit.anywhere().more_than_one() {
                self.walls.discard(unit.home);
            }
        }
        changed
    }

    /// The squares of its file that a pawn can never reach, because it cannot pass a pawn that never leaves the file.
    fn barred(&self, pawn: &Unit) -> Bitboard {
        let (color, file) = (pawn.piece.color, Bitboard::from_file(pawn.home.file()));
        // After a capture it might come back to the file beyond the other pawn.
        if !pawn.region.is_subset(file) {
            return Bitboard::EMPTY;
        }
        let is_ahead = |other: &&Unit| {
            file.contains(other.home) && other.home != pawn.home && (other.home > pawn.home) == color.is_white()
        };
        let furthest = |other: &Unit| color.fold_wb(other.region.last(), other.region.first());
        self.units.iter().filter(is_ahead).filter(|other| other.holds_file()).filter_map(furthest).collect()
    }

    /// Where castling would put a king or rook. It is the one move that jumps a wall.
    fn castling_targets(&self, position: &Position, unit: &Unit) -> Bitboard {
        let king = position.king(unit.piece.color);
        let rooks = position.castling_rooks() & position.by_color(unit.piece.color);
        let target = |rook: Square| {
            let (king_to, rook_to) = Move::new(king, rook, MoveKind::Castle).castling_targets();
            let path = shakmaty::attacks::between(king, rook).with(king_to).with(rook_to).without(king).without(rook);
            let target = if unit.home == king { Some(king_to) } else { (unit.home == rook).then_some(rook_to) };
            target.filter(|_| path.is_disjoint(self.walls))
        };
        rooks.into_iter().filter_map(target).collect()
    }
}
