//! The basic endings that the network misjudges.

use shakmaty::{Color, Role};

use crate::chess::rules::Position;
use crate::engine::score::Score;

/// About what the network gives the ending, so that no neighbouring one looks better or worse than it should.
const BISHOP_AND_KNIGHT: i32 = 560;
const PER_STEP_TO_CORNER: i32 = 80;
const PER_KING_DISTANCE: i32 = 14;
const PER_KNIGHT_DISTANCE: i32 = 5;

/// The evaluation for the side to move, if two minor pieces face a lone king and are not both bishops.
#[inline(always)]
pub fn known_ending(position: &Position) -> Option<Score> {
    if position.occupied().count() != 4 {
        return None;
    }
    let winner = Color::from_white(position.by_color(Color::White).more_than_one());
    // Two knights can mate only with help, and the search sees such a slip.
    if position.pieces(winner, Role::Knight).more_than_one() {
        Some(Score::DRAW)
    } else {
        bishop_and_knight(position, winner)
    }
}

/// Mate can be forced only in a corner of the bishop's shade, and the way there is too long for a search to see.
#[inline(always)]
fn bishop_and_knight(position: &Position, winner: Color) -> Option<Score> {
    let (bishop, knight) =
        (position.pieces(winner, Role::Bishop).first()?, position.pieces(winner, Role::Knight).first()?);
    let king = position.king(!winner);
    // Seen with a1 and h8 as the mating corners, the diagonal from a8 to h1 is the furthest from both.
    let seen = if bishop.is_dark() { king } else { king.flip_horizontal() };
    let progress = (7 - seen.file() as i32 - seen.rank() as i32).abs();
    let value = BISHOP_AND_KNIGHT + PER_STEP_TO_CORNER * progress
        - PER_KING_DISTANCE * king.distance(position.king(winner)) as i32
        - PER_KNIGHT_DISTANCE * king.distance(knight) as i32;
    Some(Score(if position.turn() == winner { value } else { -value }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::rules::Game;

    fn value(fen: &str) -> Option<Score> {
        known_ending(Game::from_fen(fen).unwrap().position())
    }

    #[test]
    fn the_bishops_corner_is_worth_most_for_either_side() {
        let (right, wrong) =
            (value("k7/8/8/3KN3/8/8/8/5B2 w - -").unwrap(), value("k7/8/8/3KN3/8/8/8/2B5 w - -").unwrap());
        assert!(right > wrong && wrong > Score::DRAW);
        assert_eq!(value("5b2/8/8/8/3kn3/8/8/K7 w - -"), Some(-right));
    }

    #[test]
    fn other_endings_are_left_to_the_network() {
        for pieces in ["3Kn3/8/8/8/5B2", "3KB3/8/8/8/5B2", "3KN3/8/8/7p/5B2"] {
            assert_eq!(value(&format!("k7/8/8/{pieces} w - -")), None);
        }
    }
}
