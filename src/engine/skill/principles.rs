//! What every beginner is told about the opening: take the centre, bring out the knights and bishops, and castle.

use shakmaty::{File, Rank, Role};

use crate::chess::rules::{Move, MoveKind, Position};

const OPENING_MOVES: u32 = 10;
/// A composed ending has a low move number too.
const OPENING_PIECES: usize = 24;

/// How far `mv` goes against the advice: 0 if it follows it or has business of its own, 1 if it is idle, and 3 if it is
/// what the advice warns of.
pub fn offence(position: &Position, mv: Move) -> i32 {
    let (side, occupied) = (position.turn(), position.occupied());
    let is_opening = position.fullmoves() <= OPENING_MOVES && occupied.count() >= OPENING_PIECES;
    if !is_opening || mv.is_noisy() || mv.is(MoveKind::Castle) {
        return 0;
    }
    let attackers = position.attackers(mv.from(), occupied) & position.by_color(!side);
    let (file, is_at_home) = (mv.to().file(), side.relative_rank(mv.from().rank()) == Rank::First);
    match (position.moved_role(mv), file) {
        (Role::King, _) if position.in_check() => 1,
        (Role::King, _) => 3,
        _ if attackers.any() => 0,
        (Role::Pawn, File::D | File::E) => 0,
        (Role::Pawn, File::A | File::F | File::H) | (Role::Knight, File::A | File::H) => 3,
        (Role::Knight | Role::Bishop, _) if mv.to().rank() == side.backrank() => 3,
        (Role::Knight | Role::Bishop, _) if is_at_home && !matches!(file, File::A | File::H) => 0,
        (Role::Rook, _) if !matches!(file, File::C | File::D | File::E) => 3,
        _ => 1,
    }
}
