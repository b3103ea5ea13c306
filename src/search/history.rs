//! What one thread has learnt so far: which moves tend to work, and where the evaluation tends to be wrong.

use bytemuck::{Pod, Zeroable};
use shakmaty::{Bitboard, Color};

use super::params;
use crate::memory::prefetch;
use crate::rules::{Move, Position};

const MEN_ON_SQUARES: usize = 12 * 64;
const PAWN_STRUCTURES: usize = 512;
const CORRECTION_KEYS: usize = 1 << 14;

/// A running average that stays within `LIMIT` either side of zero.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Tally<const LIMIT: i32>(i16);

impl<const LIMIT: i32> Tally<LIMIT> {
    #[inline(always)]
    pub fn get(self) -> i32 {
        self.0.into()
    }

    /// Each update also pulls towards zero in proportion to the tally's size ("gravity"), so old lessons fade.
    #[inline(always)]
    pub fn add(&mut self, bonus: i32) {
        let bonus = bonus.clamp(-LIMIT / 4, LIMIT / 4);
        self.0 += (bonus - self.get() * bonus.abs() / LIMIT) as i16;
    }
}

/// A move as the histories know it: a man and the square that it goes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arrival(u16);

impl Arrival {
    /// Stands for a null move, or one before the root. Pawns never arrive on their own back rank.
    pub const NONE: Self = Self(63);

    #[inline(always)]
    pub fn of(position: &Position, mv: Move) -> Self {
        Self(128 * (position.mover(mv) as u16 - 1) + 64 * position.turn() as u16 + mv.to() as u16)
    }

    #[inline(always)]
    fn index(self) -> usize {
        usize::from(self.0).min(MEN_ON_SQUARES - 1)
    }
}

/// What the worth of a quiet move depends on, besides the move.
#[derive(Clone, Copy)]
pub struct Context {
    /// The squares that the opponent attacks.
    pub attacked: Bitboard,
    /// The moves made 1, 2 and 4 plies ago.
    pub earlier: [Arrival; 3],
}

type ByArrival<const LIMIT: i32> = [Tally<LIMIT>; MEN_ON_SQUARES];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Histories {
    /// By side, by whether origin and target are attacked, and by origin and target.
    quiet: [[[Tally<8192>; 4096]; 4]; 2],
    /// By victim, and by whether the target is defended.
    noisy: [[ByArrival<12288>; 2]; 7],
    /// By an earlier move.
    continuation: [ByArrival<16384>; MEN_ON_SQUARES],
    by_pawns: [ByArrival<8192>; PAWN_STRUCTURES],
    /// By the pawns, Black's other men and White's other men, then by side to move.
    corrections: [[[Tally<1024>; 2]; CORRECTION_KEYS]; 3],
    /// By the last two moves.
    move_corrections: [ByArrival<1024>; MEN_ON_SQUARES],
}

#[inline(always)]
fn threat_index(attacked: Bitboard, mv: Move) -> usize {
    2 * usize::from(attacked.contains(mv.from())) + usize::from(attacked.contains(mv.to()))
}

#[inline(always)]
fn correction_keys(position: &Position) -> [usize; 3] {
    let (black, white) = (position.non_pawn_key(Color::Black), position.non_pawn_key(Color::White));
    [position.pawn_key() as usize % CORRECTION_KEYS, black as usize % CORRECTION_KEYS, white as usize % CORRECTION_KEYS]
}

impl Histories {
    /// The tally that needs no earlier move.
    #[inline(always)]
    pub fn plain(&mut self, side: Color, attacked: Bitboard, mv: Move) -> &mut Tally<8192> {
        &mut self.quiet[side as usize][threat_index(attacked, mv)][mv.path()]
    }

    #[inline(always)]
    pub fn quiet(&self, position: &Position, context: &Context, mv: Move) -> i32 {
        let arrival = Arrival::of(position, mv).index();
        self.quiet[position.turn() as usize][threat_index(context.attacked, mv)][mv.path()].get()
            + self.continuation[context.earlier[0].index()][arrival].get()
            + self.continuation[context.earlier[1].index()][arrival].get()
            + self.continuation[context.earlier[2].index()][arrival].get() / 2
            + self.by_pawns[position.pawn_key() as usize % PAWN_STRUCTURES][arrival].get()
    }

    #[inline(always)]
    pub fn reward_quiet(&mut self, position: &Position, context: &Context, mv: Move, bonus: i32) {
        let arrival = Arrival::of(position, mv);
        self.plain(position.turn(), context.attacked, mv).add(bonus);
        self.by_pawns[position.pawn_key() as usize % PAWN_STRUCTURES][arrival.index()].add(bonus);
        self.reward_continuation(context, arrival, bonus);
    }

    #[inline(always)]
    pub fn reward_continuation(&mut self, context: &Context, arrival: Arrival, bonus: i32) {
        for earlier in context.earlier {
            if earlier != Arrival::NONE {
                self.continuation[earlier.index()][arrival.index()].add(bonus);
            }
        }
    }

    #[inline(always)]
    pub fn noisy(&mut self, position: &Position, attacked: Bitboard, mv: Move) -> &mut Tally<12288> {
        let victim = position.victim(mv).map_or(0, |role| role as usize);
        &mut self.noisy[victim][usize::from(attacked.contains(mv.to()))][Arrival::of(position, mv).index()]
    }

    /// By how much searches have lately beaten the evaluation in positions like this one.
    #[inline(always)]
    pub fn correction(&self, position: &Position, last_moves: [Arrival; 2]) -> i32 {
        let ([pawns, black, white], side) = (correction_keys(position), position.turn() as usize);
        let pieces = self.corrections[1][black][side].get() + self.corrections[2][white][side].get();
        (params::correction_pawn() * self.corrections[0][pawns][side].get()
            + params::correction_non_pawn() * pieces
            + params::correction_moves() * self.move_corrections[last_moves[1].index()][last_moves[0].index()].get())
            / 768
    }

    #[inline(always)]
    pub fn prefetch_correction(&self, position: &Position, last_moves: [Arrival; 2]) {
        let [pawns, black, white] = correction_keys(position);
        prefetch(&self.corrections[0][pawns]);
        prefetch(&self.corrections[1][black]);
        prefetch(&self.corrections[2][white]);
        prefetch(&self.move_corrections[last_moves[1].index()][last_moves[0].index()]);
    }

    #[inline(always)]
    pub fn correct(&mut self, position: &Position, last_moves: [Arrival; 2], bonus: i32) {
        let keys = correction_keys(position);
        for (table, key) in [(0, keys[0]), (1, keys[1]), (2, keys[2])] {
            self.corrections[table][key][position.turn() as usize].add(bonus);
        }
        if last_moves[0] != Arrival::NONE && last_moves[1] != Arrival::NONE {
            self.move_corrections[last_moves[1].index()][last_moves[0].index()].add(bonus);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tally_saturates_at_its_limit() {
        let mut tally = Tally::<16384>(0);
        for (bonus, limit) in [(1_000_000, 16384), (-3000, -16384)] {
            (0..200).for_each(|_| tally.add(bonus));
            assert_eq!(tally.get(), limit);
        }
    }
}
