//! Optimism: the side that the root's score favours counts each piece on the board a little in its favour. It then
//! keeps up the fight when ahead, and looks for trades and repetitions when behind.

use crate::chess::rules::Position;
use crate::engine::score::{Ply, Score};

pub const DEFAULT_OPTIMISM: u32 = 45;
pub const MAX_OPTIMISM: u32 = 100;
/// Both sides' pieces at the start of a game, in pawns.
const FULL_MATERIAL: i32 = 78;
/// The root's score at which optimism has half of its size.
const HALF_WAY: i32 = 100;

/// What a full board is worth to the side to move at the root, in `Score` units.
#[derive(Clone, Copy, Debug, Default)]
pub struct Optimism(i32);

impl Optimism {
    /// None when the root's `average` score is level, and nearly `size` when it is decided.
    pub fn new(size: u32, average: Score) -> Self {
        Self(size as i32 * average.0 / (average.0.abs() + HALF_WAY))
    }

    /// What it adds to the evaluation of `position`, for the side to move.
    #[inline(always)]
    pub fn bonus(self, position: &Position, ply: Ply) -> i32 {
        let bonus = self.0 * position.material() as i32 / FULL_MATERIAL;
        if ply.is_multiple_of(2) { bonus } else { -bonus }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::rules::Game;

    #[test]
    fn the_bonus_follows_the_roots_score_and_the_material() {
        let (start, ending) = (Game::default(), Game::from_fen("q3k3/8/8/8/8/8/8/R3K3 w - - 0 1").unwrap());
        let bonus = |score, game: &Game, ply| Optimism::new(80, Score(score)).bonus(game.position(), ply);
        assert_eq!([-100, 0, 100, 31_000].map(|score| bonus(score, &start, 0)), [-40, 0, 40, 79]);
        assert_eq!([bonus(100, &start, 1), bonus(100, &ending, 0)], [-40, 7]);
    }
}
