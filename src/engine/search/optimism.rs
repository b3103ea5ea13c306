//! Playing for a win. Each man on the board counts a little for the root's mover, who then avoids the trades and
//! repetitions that end a level game before the better player can show it.

use super::Variation;
use crate::chess::rules::Position;
use crate::engine::score::{Ply, Score};

/// Both sides' men at the start of a game, in pawns.
const FULL_MATERIAL: i32 = 78;
/// About right for a full board. It is not taken from the score model, so that a new fit leaves play alone.
const UNITS_PER_CENTIPAWN: i32 = 2;
/// By the root's mover. An analysis that nears the fifty-move limit salts with its count, which is far smaller.
const SALTS: [u16; 2] = [0x5a5a, 0xa5a5];

/// What a full board is worth to the root's mover, in `Score` units. The default is none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Optimism(i32);

impl Optimism {
    pub fn from_centipawns(centipawns: u32) -> Self {
        Self(UNITS_PER_CENTIPAWN * centipawns as i32)
    }

    /// What it adds to the evaluation of `position`, for its mover.
    #[inline(always)]
    pub(super) fn bonus(self, position: &Position, ply: Ply) -> i32 {
        let bonus = self.0 * position.material() as i32 / FULL_MATERIAL;
        if ply.is_multiple_of(2) { bonus } else { -bonus }
    }

    /// Scores that favour one side would mislead the other, and an analysis, so the table keeps them apart.
    pub(super) fn salt(self, root: &Position) -> u16 {
        if self == Self::default() { 0 } else { root.turn().fold_wb(SALTS[0], SALTS[1]) }
    }

    /// Takes the bonus at the end of `line` out of its score, for people to read. A `draw` or a result has none.
    pub(super) fn discount(self, line: &mut Variation, root: &Position, draw: Score) {
        if self != Self::default() && line.score != draw && !line.score.is_decisive() {
            let end = line.moves.iter().fold(root.clone(), |position, &mv| position.after(mv));
            line.score = Score::estimate(line.score.0 - self.bonus(&end, 0));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::rules::Game;
    use crate::engine::score::Bound;

    /// One for each pawn's worth of material.
    const BY_THE_PAWN: Optimism = Optimism(FULL_MATERIAL);
    /// Rook takes queen leaves 5 of 14.
    const HANGING_QUEEN: &str = "q3k3/8/8/8/8/8/8/R3K3 w - - 0 1";

    #[test]
    fn the_bonus_follows_the_material_and_favours_the_roots_mover() {
        let (start, ending) = (Game::default(), Game::from_fen(HANGING_QUEEN).unwrap());
        assert_eq!([0, 1, 2].map(|ply| BY_THE_PAWN.bonus(start.position(), ply)), [78, -78, 78]);
        assert_eq!(BY_THE_PAWN.bonus(ending.position(), 0), 14);
        assert_eq!(Optimism::default().bonus(start.position(), 0), 0);
    }

    #[test]
    fn a_score_loses_the_bonus_at_the_end_of_its_line_unless_it_is_a_result() {
        let (game, draw) = (Game::from_fen(HANGING_QUEEN).unwrap(), Score(-20));
        let shown = |score| {
            let moves = vec![game.parse_move("a1a8").unwrap()];
            let mut line = Variation { moves, score, bound: Bound::Exact, depth: 1, selective_depth: 1 };
            BY_THE_PAWN.discount(&mut line, game.position(), draw);
            line.score
        };
        assert_eq!([Score(900), Score(-900)].map(shown), [Score(895), Score(-905)]);
        let results = [draw, Score::mate_in(9), Score::mated_in(4)];
        assert_eq!(results.map(shown), results);
    }
}
