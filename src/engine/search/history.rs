//! What one thread has learnt so far: which moves tend to work, and where the evaluation tends to be wrong.

use bytemuck::{Pod, Zeroable};
use shakmaty::{Bitboard, Color, Role};

use super::params;
use crate::chess::rules::{Move, Position};
use crate::system::memory::prefetch;

const PIECE_SQUARES: usize = 12 * 64;
const PAWN_STRUCTURES: usize = 512;
const CORRECTION_KEYS: usize = 1 << 14;
/// Turns the weighted sum of the correction tallies into a score.
const CORRECTION_DIVISOR: i32 = 768;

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

/// A move as the histories know it: a piece and the square that it goes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arrival(u16);

impl Arrival {
    /// Stands for a null move, or one before the root. Pawns never arrive on their own back rank.
    pub const NONE: Self = Self(63);

    #[inline(always)]
    pub fn of(position: &Position, mv: Move) -> Self {
        Self::new(position.moved_role(mv), position.turn(), mv)
    }

    #[inline(always)]
    fn new(role: Role, side: Color, mv: Move) -> Self {
        Self(128 * (role as u16 - 1) + 64 * side as u16 + mv.to() as u16)
    }

    #[inline(always)]
    fn index(self) -> usize {
        usize::from(self.0).min(PIECE_SQUARES - 1)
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

type ByArrival<const LIMIT: i32> = [Tally<LIMIT>; PIECE_SQUARES];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Histories {
    /// By side, by whether origin and target are attacked, and by origin and target.
    quiet: [[[Tally<8192>; 4096]; 4]; 2],
    /// By victim, and by whether the target is defended.
    noisy: [[ByArrival<12288>; 2]; 7],
    /// By an earlier move.
    continuation: [ByArrival<16384>; PIECE_SQUARES],
    by_pawns: [ByArrival<8192>; PAWN_STRUCTURES],
    /// By the pawns, Black's other pieces, White's other pieces and the minor pieces, then by side to move.
    corrections: [[[Tally<1024>; 2]; CORRECTION_KEYS]; 4],
    /// By the last move, and by the side to move's own move of two plies or four plies ago.
    move_corrections: [[ByArrival<1024>; PIECE_SQUARES]; 2],
}

#[inline(always)]
fn threat_index(attacked: Bitboard, mv: Move) -> usize {
    2 * usize::from(attacked.contains(mv.from())) + usize::from(attacked.contains(mv.to()))
}

/// The tallies that bear on one node's quiet moves.
pub struct QuietHistory<'a> {
    side: Color,
    attacked: Bitboard,
    plain: &'a [[Tally<8192>; 4096]; 4],
    continuations: [&'a ByArrival<16384>; 3],
    by_pawns: &'a ByArrival<8192>,
}

impl QuietHistory<'_> {
    /// How well `mv`, by a piece of this `role`, has done.
    #[inline(always)]
    pub fn of(&self, role: Role, mv: Move) -> i32 {
        let arrival = Arrival::new(role, self.side, mv).index();
        (params::weight_plain() * self.plain[threat_index(self.attacked, mv)][mv.path()].get()
            + params::weight_one_ply() * self.continuations[0][arrival].get()
            + params::weight_two_plies() * self.continuations[1][arrival].get()
            + params::weight_four_plies() * self.continuations[2][arrival].get()
            + params::weight_pawns() * self.by_pawns[arrival].get())
            >> 6
    }
}

#[inline(always)]
fn correction_keys(position: &Position) -> [usize; 4] {
    let (black, white) = (position.non_pawn_key(Color::Black), position.non_pawn_key(Color::White));
    let index = |key: u64| key as usize % CORRECTION_KEYS;
    [index(position.pawn_key()), index(black), index(white), index(minor_key(position))]
}

/// A hash of where each side's kings, bishops and knights stand.
#[inline(always)]
fn minor_key(position: &Position) -> u64 {
    let pieces = |color| {
        position.pieces(color, Role::Knight) | position.pieces(color, Role::Bishop) | position.pieces(color, Role::King)
    };
    let product = u128::from(pieces(Color::White).0 ^ 0x9e37_79b9_7f4a_7c15)
        * u128::from(pieces(Color::Black).0 ^ 0xbf58_476d_1ce4_e5b9);
    ((product >> 64) as u64 ^ product as u64).wrapping_mul(0x94d0_49bb_1331_11eb) >> 32
}

impl Histories {
    /// The tally that needs no earlier move.
    #[inline(always)]
    pub fn plain(&mut self, side: Color, attacked: Bitboard, mv: Move) -> &mut Tally<8192> {
        &mut self.quiet[side as usize][threat_index(attacked, mv)][mv.path()]
    }

    #[inline(always)]
    pub fn quiet(&self, position: &Position, context: &Context) -> QuietHistory<'_> {
        let after = |index: usize| &self.continuation[context.earlier[index].index()];
        QuietHistory {
            side: position.turn(),
            attacked: context.attacked,
            plain: &self.quiet[position.turn() as usize],
            continuations: [after(0), after(1), after(2)],
            by_pawns: &self.by_pawns[position.pawn_key() as usize % PAWN_STRUCTURES],
        }
    }

    /// The plain tallies say least about the position, so they fade from one search to the next.
    pub fn fade(&mut self) {
        for tally in self.quiet.as_flattened_mut().as_flattened_mut() {
            tally.0 = (tally.get() * params::history_kept() / 128) as i16;
        }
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
    pub fn correction(&self, position: &Position, earlier: [Arrival; 3]) -> i32 {
        let (keys, side) = (correction_keys(position), position.turn() as usize);
        let by_pieces = |table: usize| self.corrections[table][keys[table]][side].get();
        let by_moves =
            |table: usize| self.move_corrections[table][earlier[1 + table].index()][earlier[0].index()].get();
        (params::correction_pawn() * by_pieces(0)
            + params::correction_non_pawn() * (by_pieces(1) + by_pieces(2))
            + params::correction_minors() * by_pieces(3)
            + params::correction_moves() * by_moves(0)
            + params::correction_earlier_moves() * by_moves(1))
            / CORRECTION_DIVISOR
    }

    #[inline(always)]
    pub fn prefetch_correction(&self, position: &Position, earlier: [Arrival; 3]) {
        let keys = correction_keys(position);
        for table in [0, 1, 2, 3] {
            prefetch(&self.corrections[table][keys[table]]);
        }
        for table in [0, 1] {
            prefetch(&self.move_corrections[table][earlier[1 + table].index()][earlier[0].index()]);
        }
    }

    #[inline(always)]
    pub fn correct(&mut self, position: &Position, earlier: [Arrival; 3], bonus: i32) {
        let keys = correction_keys(position);
        for table in [0, 1, 2, 3] {
            self.corrections[table][keys[table]][position.turn() as usize].add(bonus);
        }
        for table in [0, 1] {
            if earlier[0] != Arrival::NONE && earlier[1 + table] != Arrival::NONE {
                self.move_corrections[table][earlier[1 + table].index()][earlier[0].index()].add(bonus);
            }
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
