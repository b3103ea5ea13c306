//! A guess at how far a position is from a helpmate. It only orders the search, so it can never make an answer wrong.

use shakmaty::{Bitboard, Color, Rank, Role, Square, attacks};

use crate::chess::rules::Position;

/// Distances are below this.
pub const MAX_DISTANCE: usize = 256;

pub struct Plan {
    pub winner: Color,
    /// Where the static analysis allows a mate.
    pub mating_squares: Bitboard,
}

fn nearest(from: Square, targets: Bitboard) -> u32 {
    targets.into_iter().map(|target| from.distance(target)).min().unwrap_or(0)
}

/// Steps that the most advanced of `color`'s pawns needs to promote, and two more for each piece in its way.
fn promotion_distance(position: &Position, color: Color) -> Option<u32> {
    let distance = |pawn: Square| {
        let goal = Square::from_coords(pawn.file(), color.relative_rank(Rank::Eighth));
        pawn.distance(goal) + 2 * (attacks::between(pawn, goal) & position.by_role(Role::Pawn)).count() as u32
    };
    position.pieces(color, Role::Pawn).into_iter().map(distance).min()
}

impl Plan {
    pub fn distance(&self, position: &Position) -> usize {
        let (winner, loser) = (self.winner, !self.winner);
        let (king, ours) = (position.king(loser), position.by_color(winner));
        let pieces = ours & !position.by_role(Role::Pawn) & !position.by_role(Role::King);
        let (mut attacked, occupied) = (Bitboard::EMPTY, position.occupied().without(king));
        for from in ours {
            attacked |=
                position.piece_at(from).map_or(Bitboard::EMPTY, |piece| attacks::attacks(from, piece, occupied));
        }
        let flights = attacks::king_attacks(king) & !attacked & !position.by_color(loser);
        let net = 2 * flights.count() as u32 + u32::from(!attacked.contains(king));
        let approach = position.king(winner).distance(king);

        let distance = if (ours & position.straight_sliders()).any() {
            // With a rook or queen, any edge will do, and the loser's other pieces only get in the way.
            let crowd = position.by_color(loser).count() as u32;
            net + nearest(king, pieces) + approach + crowd + nearest(king, self.mating_squares & edges())
        } else if let Some(steps) = promotion_distance(position, winner) {
            let pawns = position.by_role(Role::Pawn).count() as u32;
            50 + 4 * steps + pawns + net / 2 + nearest(position.king(winner), position.pieces(loser, Role::Pawn))
        } else {
            100 + net + approach + self.corner_distance(position, pieces)
        };
        (distance as usize).min(MAX_DISTANCE - 1)
    }

    /// Minor pieces mate in a corner that they can attack, with a piece of the loser's beside its king.
    fn corner_distance(&self, position: &Position, pieces: Bitboard) -> u32 {
        let (loser, king) = (!self.winner, position.king(!self.winner));
        let (mut corners, mut blockers) = (
            Bitboard::CORNERS,
            position.by_color(loser) & !position.by_role(Role::Pawn) & !position.by_role(Role::King),
        );
        for shade in [Bitboard::LIGHT_SQUARES, Bitboard::DARK_SQUARES] {
            if pieces.is_subset(position.by_role(Role::Bishop) & shade) {
                corners &= shade;
                blockers &= !position.straight_sliders() & !(position.by_role(Role::Bishop) & shade);
            }
        }
        blockers &= !position.by_role(Role::Queen);
        let targets =
            if corners.intersects(self.mating_squares) { corners & self.mating_squares } else { self.mating_squares };
        let help = match promotion_distance(position, loser) {
            _ if blockers.any() => nearest(king, blockers),
            Some(steps) => 10 + 3 * steps,
            None if pieces.more_than_one() => 8,
            None => 40,
        };
        let meddlers = (position.by_color(loser) & position.straight_sliders()).count() as u32;
        3 * nearest(king, targets) + help + nearest(king, pieces) + 2 * meddlers
    }
}

fn edges() -> Bitboard {
    Bitboard::BACKRANKS | Bitboard::BACKRANKS.flip_diagonal()
}
