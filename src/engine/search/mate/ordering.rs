//! Which moves the prover tries first.

use std::cmp::Reverse;

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, Role, attacks};

use super::prover::MAX_MATE;
use crate::chess::rules::{MAX_MOVES, Move, MoveKind, Position, piece_value};

/// What has worked for one side.
pub struct Experience {
    /// The move that worked last, for each number of moves left.
    pub killers: [Option<Move>; MAX_MATE + 1],
    /// How often a move from one square to another has worked.
    history: Vec<u32>,
}

impl Experience {
    pub fn new() -> Self {
        Self { killers: [None; MAX_MATE + 1], history: vec![0; 64 * 64] }
    }

    pub fn reward(&mut self, mv: Move, moves: usize) {
        self.killers[moves] = Some(mv);
        self.history[mv.path()] = self.history[mv.path()].saturating_add(1);
    }

    /// The legal moves, likeliest first. A check leaves few replies, so it is the cheapest move to try for either side.
    pub fn ordered(
        &self,
        position: &Position,
        moves: usize,
        hint: Option<Move>,
    ) -> ArrayVec<(Reverse<u64>, Move), MAX_MOVES> {
        let checks = Checks::new(position);
        let merit = |mv: Move| {
            let (is_check, is_hint, is_killer) =
                (checks.is_direct(mv), Some(mv) == hint, Some(mv) == self.killers[moves]);
            let class = u64::from(is_hint) << 2 | u64::from(is_check) << 1 | u64::from(is_killer);
            let gain = position.victim(mv).map_or(0, piece_value) + mv.promotion().map_or(0, piece_value);
            class << 48 | (gain as u64) << 32 | u64::from(self.history[mv.path()])
        };
        let mut ordered: ArrayVec<_, MAX_MOVES> =
            position.legal_moves().iter().map(|&mv| (Reverse(merit(mv)), mv)).collect();
        ordered.sort_unstable_by_key(|&(merit, _)| merit);
        ordered
    }
}

/// Tells the moves that may give check without playing them.
pub struct Checks<'a> {
    position: &'a Position,
    squares: [Bitboard; 6],
    /// The pieces that stand alone between one of the side to move's sliders and the other king.
    screens: Bitboard,
}

impl<'a> Checks<'a> {
    pub fn new(position: &'a Position) -> Self {
        let king = position.king(!position.turn());
        let sliders = attacks::bishop_attacks(king, Bitboard::EMPTY) & position.diagonal_sliders()
            | attacks::rook_attacks(king, Bitboard::EMPTY) & position.straight_sliders();
        let blockers = |slider| attacks::between(king, slider) & position.occupied();
        let lines = (sliders & position.by_color(position.turn())).into_iter().map(blockers);
        let screens = lines.filter(|pieces| !pieces.more_than_one()).fold(Bitboard::EMPTY, |all, pieces| all | pieces);
        Self { position, squares: position.checking_squares(), screens }
    }

    fn is_direct(&self, mv: Move) -> bool {
        self.squares[self.position.moved_role(mv) as usize - Role::Pawn as usize].contains(mv.to())
    }

    /// Never false for a check.
    pub fn is_possible(&self, mv: Move) -> bool {
        let is_special = mv.promotion().is_some() || mv.is(MoveKind::Castle) || mv.is(MoveKind::EnPassant);
        self.is_direct(mv) || self.screens.contains(mv.from()) || is_special
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::rules::Game;

    #[test]
    fn no_check_is_overlooked() {
        let (mut rng, mut indirect) = (fastrand::Rng::with_seed(1), 0);
        // Castling, en passant, and promotion along the line that the pawn has left all give check here.
        for fen in ["5k2/8/8/8/8/8/8/4K2R w K -", "8/8/8/R2pP2k/8/8/8/4K3 w - d6", "8/1P6/8/1k6/8/1N4p1/8/1R2K3 w - -"]
            .repeat(50)
        {
            let mut position = Game::from_fen(fen).unwrap().position().clone();
            for _ in 0..20 {
                let checks = Checks::new(&position);
                for mv in position.legal_moves().into_iter().filter(|&mv| position.after(mv).in_check()) {
                    assert!(checks.is_possible(mv), "{mv:?} in {position:?}");
                    indirect += usize::from(!checks.is_direct(mv));
                }
                let Some(mv) = rng.choice(position.legal_moves()) else { break };
                position.play(mv);
            }
        }
        assert!(indirect >= 150);
    }
}
