//! Whether a mating net could be woven anywhere within the pieces' regions.

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, Color, Role, Square, attacks};

use super::mobility::Mobility;
use crate::chess::rules::Position;

/// The squares on which the loser's king might be mated. None is a proof that it cannot be.
pub fn mating_squares(position: &Position, winner: Color) -> Bitboard {
    let mobility = Mobility::of(position);
    let (mut attacked, mut kings, mut blockers) =
        (Bitboard::EMPTY, [Bitboard::EMPTY; 2], ArrayVec::<Bitboard, 16>::new());
    for unit in &mobility.units {
        match (unit.piece.role, unit.piece.color == winner) {
            (Role::King, is_winner) => kings[usize::from(is_winner)] = unit.region,
            (_, true) => attacked |= unit.attacks(),
            (_, false) => blockers.push(unit.anywhere()),
        }
    }
    let [loser_king, winner_king] = kings;

    let could_be_mate = |&square: &Square| {
        // Each flight that no piece can attack needs the winner's king, or a piece of the loser's own in the way.
        let flights = attacks::king_attacks(square) & !attacked;
        let posts = winner_king & !attacks::king_attacks(square).with(square);
        let covers = posts.into_iter().map(|post| attacks::king_attacks(post) & flights);
        posts.any()
            && covers
                .filter(|cover| cover.any())
                .chain([Bitboard::EMPTY])
                .any(|cover| can_fill(flights & !cover, &blockers))
    };
    (loser_king & attacked).into_iter().filter(could_be_mate).collect()
}

/// Whether each of `squares` can have a blocker of its own. By Hall's theorem, every subset needs enough of them.
fn can_fill(squares: Bitboard, blockers: &[Bitboard]) -> bool {
    squares
        .carry_rippler()
        .all(|subset| blockers.iter().filter(|region| region.intersects(subset)).count() >= subset.count())
}
