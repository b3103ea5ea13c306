//! Noisy games, one ply deep, that a network of ours plays against itself. The teacher labels a few of the positions
//! that it evaluates on the way, which are the kind that a search asks about.

use std::ops::RangeInclusive;

use fastrand::Rng;
use fearless_simd::Simd;
use passant::lab::nnue::Evaluator;
use passant::lab::rules::{Move, MoveList, Position};

use crate::shard::Record;
use crate::teacher::Labeller;

/// Beyond any value that a network gives.
const INFINITE: i32 = 30_000;
const MAX_CAPTURE_PLIES: u32 = 6;
const MAX_REPLIES: usize = 2;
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
/// A game ends once a side has led by this much for so many plies.
const HOPELESS: i32 = 1200;
const HOPELESS_PLIES: u32 = 3;
/// Some games run on to mate, or the network would never learn to convert.
const PLAYED_OUT_ONE_IN: u8 = 8;
/// A game also ends after this many plies with no capture or pawn move.
const SHUFFLING_PLIES: u16 = 20;
/// Something hangs if a capture wins this much. One in so many such positions is kept all the same.
const HANGING: i32 = 100;
const HANGING_ONE_IN: u8 = 4;
/// A position that is already decided teaches little, so only one in so many is kept.
const LOPSIDED: i32 = 900;
const LOPSIDED_ONE_IN: u32 = 3;
/// Brings the teacher's values to the scale that the search's margins were made for.
const LABEL_SCALE: f32 = 0.75;

pub struct NoisyPlayer<'a> {
    pub evaluator: Evaluator,
    pub labeller: Labeller<'a>,
    /// One in this many evaluated positions is offered as a sample.
    pub sample_one_in: u32,
    pub rng: Rng,
    pub records: Vec<Record>,
}

impl NoisyPlayer<'_> {
    pub fn play_game<S: Simd>(&mut self, simd: S, start: Position) {
        let hopeless = if self.rng.u8(..PLAYED_OUT_ONE_IN) == 0 { i32::MAX } else { HOPELESS };
        let (mut hopeless_plies, mut take_backs) = (0, self.rng.u8(..=MAX_TAKE_BACKS));
        // Each position, with the size of the lead that the move into it promised.
        let mut game = vec![(start, INFINITE)];
        while let Some((position, lead)) = game.last()
            && let Some((mv, value)) = self.choose(simd, position)
        {
            // Playing the plies before a blunder again keeps the game as close as a good one.
            if value.abs() > lead + BLUNDER && take_backs > 0 {
                take_backs -= 1;
                game.truncate(game.len().saturating_sub(self.rng.usize(TAKEN_BACK_PLIES)).max(1));
                continue;
            }
            let next = position.after(mv);
            hopeless_plies = if value.abs() > hopeless { hopeless_plies + 1 } else { 0 };
            if hopeless_plies >= HOPELESS_PLIES
                || next.halfmoves() >= SHUFFLING_PLIES
                || next.has_insufficient_material()
            {
                break;
            }
            game.push((next, value.abs()));
        }
    }

    /// The best of the moves looked at. Overlooking some of the quiet moves is what makes the games differ.
    fn choose<S: Simd>(&mut self, simd: S, position: &Position) -> Option<(Move, i32)> {
        self.evaluator.reset(position);
        // The moves' accumulators start from this one.
        simd.vectorize(
            #[inline(always)]
            || self.evaluator.value(simd, position),
        );
        let mut best: Option<(Move, i32)> = None;
        let moves = position.legal_moves();
        let (offset, few) = (self.rng.usize(..moves.len().max(1)), moves.len() < FEW_MOVES);
        for &mv in moves[offset..].iter().chain(&moves[..offset]) {
            let overlooked = !mv.is_noisy() && !few && self.rng.u8(..OVERLOOK_ONE_IN) == 0;
            if best.is_some() && (overlooked || self.rng.u8(..SACRIFICE_ONE_IN) > 0 && !position.see_ge(mv, -SACRIFICE))
            {
                continue;
            }
            let alpha = best.map_or(-INFINITE - 1, |(_, value)| value);
            let value = self.try_move(simd, position, mv, alpha, INFINITE + 1, 0);
            if value > alpha {
                best = Some((mv, value));
            }
        }
        best
    }

    fn try_move<S: Simd>(&mut self, simd: S, position: &Position, mv: Move, alpha: i32, beta: i32, ply: u32) -> i32 {
        simd.vectorize(
            #[inline(always)]
            || {
                let mut next = position.clone();
                self.evaluator.push(&next.play(mv));
                let value = -self.quiescence(simd, &next, -beta, -alpha, ply);
                self.evaluator.pop();
                value
            },
        )
    }

    #[inline(always)]
    fn quiescence<S: Simd>(&mut self, simd: S, position: &Position, mut alpha: i32, beta: i32, ply: u32) -> i32 {
        let mut best = -INFINITE;
        if !position.in_check() || ply >= MAX_CAPTURE_PLIES {
            best = self.evaluator.value(simd, position);
            let one_in = self.sample_one_in * if best.abs() > LOPSIDED { LOPSIDED_ONE_IN } else { 1 };
            if self.rng.u32(..one_in) == 0 && self.is_worth_labelling(position) {
                let label = LABEL_SCALE * self.labeller.value(simd, position) as f32;
                self.records.push(Record::new(position, label.round() as i32));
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
            moves.retain(|&mut mv| position.see_ge(mv, 0));
        }
        moves.sort_by_key(|&mv| -position.material_gain(mv));
        for &mv in moves.iter().take(MAX_REPLIES) {
            alpha = alpha.max(best);
            best = best.max(self.try_move(simd, position, mv, alpha, beta, ply + 1));
            if best >= beta {
                break;
            }
        }
        best
    }

    /// The search never evaluates in check, and rarely rests on a position in which something hangs.
    fn is_worth_labelling(&mut self, position: &Position) -> bool {
        let mut captures = MoveList::new();
        position.noisy_moves(&mut captures);
        !position.in_check()
            && (self.rng.u8(..HANGING_ONE_IN) == 0 || !captures.iter().any(|&mv| position.see_ge(mv, HANGING)))
    }
}
