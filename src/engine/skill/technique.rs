//! Mating a bare king as it is taught: bring up the king, and drive the other to the edge and on to a corner.

use shakmaty::{Bitboard, Color, Square};

use crate::chess::rules::Position;

/// What a step is worth, as a king walks and as a rook does: of the bare king from the centre, and between the kings.
const OUTWARD_STEP: [i32; 2] = [15, 10];
const CLOSING_STEP: [i32; 2] = [6, 4];

/// Whether the side to move has a queen or a rook against a bare king.
pub fn applies(position: &Position) -> bool {
    let ours = position.by_color(position.turn());
    !position.by_color(!position.turn()).more_than_one() && (position.straight_sliders() & ours).any()
}

fn worth_of_way(from: Square, to: Square, [kings_step, rooks_step]: [i32; 2]) -> i32 {
    let (files, ranks) = (from.file().distance(to.file()) as i32, from.rank().distance(to.rank()) as i32);
    kings_step * files.max(ranks) + rooks_step * (files + ranks)
}

/// How far `attacker` has got, in `Score` units. Material is not counted.
pub fn progress(position: &Position, attacker: Color) -> i32 {
    let king = position.king(!attacker);
    let driven = Bitboard::CENTER.into_iter().map(|centre| worth_of_way(centre, king, OUTWARD_STEP)).min();
    driven.unwrap_or(0) - worth_of_way(position.king(attacker), king, CLOSING_STEP)
}
