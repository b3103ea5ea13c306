//! Positions from noisy games that the teacher plays against itself, one ply deep. This needs no network of ours.

use std::ops::RangeInclusive;

use fastrand::Rng;
use fearless_simd::Simd;
use passant::lab::rules::{Move, MoveList, Position};

use crate::sampling::{Referee, Sampler};

/// Beyond any value that the teacher gives.
const INFINITE: i32 = 30_000;
/// One in this many evaluated positions is offered as a sample.
const SAMPLE_ONE_IN: u32 = 3;
const MAX_CAPTURE_PLIES: u32 = 6;
const MAX_REPLIES: usize = 3;
/// Of the quiet moves, unless there are few moves in all.
const OVERLOOK_ONE_IN: u8 = 3;
const FEW_MOVES: usize = 8;
/// Of the moves that lose more than this by exchange, only one in so many is looked at.
const SACRIFICE: i32 = 100;
const SACRIFICE_ONE_IN: u8 = 4;
/// A lead that grows by this much in one ply shows a blunder.
const BLUNDER: i32 = 150;
const MAX_TAKE_BACKS: u8 = 16;
const TAKEN_BACK_PLIES: RangeInclusive<usize> = 2..=5;

pub struct NoisyPlayer<'a, 'b, S> {
    pub simd: S,
    pub sampler: &'a mut Sampler<'b>,
    pub rng: &'a mut Rng,
}

impl<S: Simd> NoisyPlayer<'_, '_, S> {
    pub fn play_game(&mut self, start: Position) {
        let (mut referee, mut take_backs) = (Referee::new(self.rng), self.rng.u8(..=MAX_TAKE_BACKS));
        // Each position, with the size of the lead that the move into it promised.
        let mut game = vec![(start, INFINITE)];
        while let Some((position, lead)) = game.last()
            && let Some((mv, value)) = self.choose(position)
        {
            // Playing the plies before a blunder again keeps the game as close as a good one.
            if value.abs() > lead + BLUNDER && take_backs > 0 {
                take_backs -= 1;
                game.truncate(game.len().saturating_sub(self.rng.usize(TAKEN_BACK_PLIES)).max(1));
                continue;
            }
            let next = position.after(mv);
            if referee.stops(&next, value) {
                break;
            }
            game.push((next, value.abs()));
        }
    }

    /// The best of the moves looked at. Overlooking some of the quiet moves is what makes the games differ.
    fn choose(&mut self, position: &Position) -> Option<(Move, i32)> {
        let mut best: Option<(Move, i32)> = None;
        let moves = position.legal_moves();
        let (offset, few) = (self.rng.usize(..moves.len().max(1)), moves.len() < FEW_MOVES);
        for &mv in moves.iter().cycle().skip(offset).take(moves.len()) {
            let overlooked = !mv.is_noisy() && !few && self.rng.u8(..OVERLOOK_ONE_IN) == 0;
            if best.is_some()
                && (overlooked || !position.wins_exchange(mv, -SACRIFICE) && self.rng.u8(..SACRIFICE_ONE_IN) > 0)
            {
                continue;
            }
            let alpha = best.map_or(-INFINITE - 1, |(_, value)| value);
            let value = -self.quiescence(&position.after(mv), -INFINITE - 1, -alpha, 0);
            if value > alpha {
                best = Some((mv, value));
            }
        }
        best
    }

    fn quiescence(&mut self, position: &Position, mut alpha: i32, beta: i32, ply: u32) -> i32 {
        let mut best = -INFINITE;
        if !position.in_check() || ply >= MAX_CAPTURE_PLIES {
            best = self.sampler.labeller.value(self.simd, position);
            if self.rng.u32(..SAMPLE_ONE_IN) == 0 && Sampler::wants(position, self.rng) {
                self.sampler.keep(position, best);
            }
            if best >= beta || ply >= MAX_CAPTURE_PLIES {
                return best;
            }
        }
        let mut moves = MoveList::new();
        if position.in_check() {
            moves = position.legal_moves();
        } else {
            position.noisy_moves(&mut moves);
            moves.retain(|&mut mv| position.wins_exchange(mv, 0));
        }
        moves.sort_by_key(|&mv| -position.material_gain(mv));
        for mv in moves.into_iter().take(MAX_REPLIES) {
            alpha = alpha.max(best);
            best = best.max(-self.quiescence(&position.after(mv), -beta, -alpha, ply + 1));
            if best >= beta {
                break;
            }
        }
        best
    }
}
