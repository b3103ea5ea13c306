//! Moves in the order most likely to cut off, generated only as they are needed.

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, Role};

use super::history::{Context, Histories};
use super::params;
use crate::chess::rules::{MAX_MOVES, Move, MoveList, Position, Threats, piece_value};

/// A rank holds a move's score above its index, so that one branch-free maximum finds the best.
const INDEX_BITS: u32 = 9;
/// How much a capture's victim counts against its history.
const VICTIM_WEIGHT: i32 = 12;
/// What a noisy move's exchange must win for it to go before the quiet moves, less one for each `SCORE_PER_GAIN`.
const GOOD_NOISY_GAIN: i32 = 60;
const SCORE_PER_GAIN: i32 = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    HashMove,
    GenerateNoisy,
    GoodNoisy,
    Quiet,
    BadNoisy,
}

pub struct Picker {
    stage: Stage,
    hash_move: Option<Move>,
    /// Set when only noisy moves that win this much are wanted.
    threshold: Option<i32>,
    skip_quiets: bool,
    moves: MoveList,
    ranks: ArrayVec<i32, MAX_MOVES>,
    bad_noisy: MoveList,
    bad_noisy_given: usize,
}

impl Picker {
    /// Every legal move. `hash_move` must be legal.
    #[inline(always)]
    pub fn all(hash_move: Option<Move>) -> Self {
        let (moves, ranks, bad_noisy) = (MoveList::new(), ArrayVec::new(), MoveList::new());
        Self {
            stage: Stage::HashMove,
            hash_move,
            threshold: None,
            skip_quiets: false,
            moves,
            ranks,
            bad_noisy,
            bad_noisy_given: 0,
        }
    }

    /// Narrows a new picker to the noisy moves whose exchange wins `threshold`.
    #[inline(always)]
    pub fn only_noisy(&mut self, position: &Position, threshold: i32) {
        self.threshold = Some(threshold);
        if let Some(mv) = self.hash_move
            && !(mv.is_noisy() && position.see_ge(mv, threshold))
        {
            self.hash_move = None;
        }
    }

    #[inline(always)]
    pub fn skip_quiets(&mut self) {
        self.skip_quiets = true;
    }

    #[inline(always)]
    pub fn reached_bad_noisy(&self) -> bool {
        self.stage == Stage::BadNoisy
    }

    #[inline(always)]
    pub fn next(
        &mut self,
        position: &Position,
        threats: &Threats,
        context: &Context,
        histories: &mut Histories,
    ) -> Option<Move> {
        if self.stage == Stage::HashMove {
            self.stage = Stage::GenerateNoisy;
            if self.hash_move.is_some() {
                return self.hash_move;
            }
        }
        if self.stage == Stage::GenerateNoisy {
            self.stage = Stage::GoodNoisy;
            self.rank_noisy(position, threats, histories);
        }
        if self.stage == Stage::GoodNoisy {
            while let Some((mv, score)) = self.take_best() {
                // A capture with a good record may lose a little and still go early.
                let underpromotion = mv.promotion().is_some_and(|role| role != Role::Queen);
                if !underpromotion
                    && position.see_ge(mv, self.threshold.unwrap_or(GOOD_NOISY_GAIN - score / SCORE_PER_GAIN))
                {
                    return Some(mv);
                }
                self.bad_noisy.push(mv);
            }
            if self.threshold.is_some() {
                return None;
            }
            self.stage = Stage::Quiet;
            if !self.skip_quiets {
                self.rank_quiet(position, threats, context, histories);
            }
        }
        if self.stage == Stage::Quiet {
            if !self.skip_quiets
                && let Some((mv, _)) = self.take_best()
            {
                return Some(mv);
            }
            self.stage = Stage::BadNoisy;
        }
        self.bad_noisy_given += 1;
        self.bad_noisy.get(self.bad_noisy_given - 1).copied()
    }

    #[inline(always)]
    fn rank_noisy(&mut self, position: &Position, threats: &Threats, histories: &mut Histories) {
        position.noisy_moves(&mut self.moves);
        for index in 0..self.moves.len() {
            let mv = self.moves[index];
            let score = VICTIM_WEIGHT * position.material_gain(mv) + histories.noisy(position, threats.all, mv).get();
            self.ranks.push(score << INDEX_BITS | index as i32);
        }
    }

    #[inline(always)]
    fn rank_quiet(&mut self, position: &Position, threats: &Threats, context: &Context, histories: &Histories) {
        let first = self.moves.len();
        position.quiet_moves(threats.all, &mut self.moves);
        // For each kind of piece: where a cheaper piece would attack it, and where it would safely give check.
        let none = Bitboard::EMPTY;
        let danger = [none, threats.by_pawns, threats.by_pawns, threats.by_minors, threats.by_rooks, none];
        let (checks, history) = (position.checking_squares(), histories.quiet(position, context));
        for index in first..self.moves.len() {
            let mv = self.moves[index];
            let role = position.moved_role(mv);
            let (danger, checks) = (danger[role as usize - 1], checks[role as usize - 1] & !threats.all);
            let escape = i32::from(danger.contains(mv.from())) - i32::from(danger.contains(mv.to()));
            let score = history.of(role, mv)
                + escape * ((params::order_threat() * (piece_value(role) + 512)) >> 10)
                + i32::from(checks.contains(mv.to())) * params::order_check();
            self.ranks.push(score << INDEX_BITS | index as i32);
        }
    }

    /// Removes the best-ranked move other than the hash move, and returns it with its score.
    #[inline(always)]
    fn take_best(&mut self) -> Option<(Move, i32)> {
        loop {
            let last = self.ranks.pop()?;
            let mut best = last;
            for &rank in self.ranks.as_slice() {
                best = best.max(rank);
            }
            let index = best & ((1 << INDEX_BITS) - 1);
            // The last move fills the gap, so that a rank's index stays its place in both lists.
            if let Some(gap) = self.ranks.get_mut(index as usize) {
                *gap = last >> INDEX_BITS << INDEX_BITS | index;
            }
            let mv = self.moves.swap_remove(index as usize);
            if Some(mv) != self.hash_move {
                return Some((mv, best >> INDEX_BITS));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::history::Arrival;
    use super::*;
    use crate::chess::rules::testing::random_positions;

    #[test]
    fn every_legal_move_comes_once_and_the_hash_move_first() {
        let mut histories = bytemuck::zeroed_box::<Histories>();
        let mut rng = fastrand::Rng::with_seed(1);
        for position in random_positions(1, 3000) {
            let mut legal = position.legal_moves().to_vec();
            let hash_move = rng.choice(&legal).copied().filter(|_| rng.bool());
            let (threats, mut picker) = (position.threats(), Picker::all(hash_move));
            let context = Context { attacked: threats.all, earlier: [Arrival::NONE; 3] };
            let mut picked: Vec<_> =
                std::iter::from_fn(|| picker.next(&position, &threats, &context, &mut histories)).collect();
            assert!(hash_move.is_none() || picked.first() == hash_move.as_ref());
            picked.sort_by_key(|mv| mv.bits());
            legal.sort_by_key(|mv| mv.bits());
            assert_eq!(picked, legal);
        }
    }
}
