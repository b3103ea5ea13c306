//! The computer's move: a plain alpha-beta search, deepened until its level's depth or nodes are spent.

use std::cmp::Reverse;
use std::fmt;
use std::str::FromStr;

use shakmaty::{Bitboard, Color, Square};

use super::game::DRAWN_PLIES;
use super::rules::far_row;
use super::{Game, Move, Position};

/// The plies that each level looks ahead. All but the first then follow the captures to their end.
const DEPTHS: [u32; 5] = [1, 2, 4, 6, 20];
/// No iteration starts after this many nodes.
const ENOUGH_NODES: u64 = 30_000;
const WIN: i32 = 100_000;
/// For so many plies, chance adds up to this much to each move, so that games differ.
const OPENING_PLIES: usize = 10;
const OPENING_NOISE: i32 = 12;

const PIECE: i32 = 100;
const KING: i32 = 140;
/// For each rank that a piece has advanced.
const ADVANCE: i32 = 1;
/// For a piece that keeps the other side from being crowned.
const HOME_GUARD: i32 = 10;
const CENTRE: i32 = 5;
/// c3 to f6.
const CENTRE_SQUARES: Bitboard = Bitboard(0x0000_3c3c_3c3c_0000);
/// A lead counts double once this few pieces are left, so the side that has it trades.
const FEW_PIECES: i32 = 4;
/// For each step between a king of the side ahead and its nearest prey.
const PURSUIT: i32 = 3;

/// How well the computer plays, from 1 to 5.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Strength(usize);

impl Strength {
    pub const DEFAULT: Self = Self(2);
    pub const MAX: Self = Self(DEPTHS.len());
}

impl FromStr for Strength {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let level = text.parse().ok().filter(|level| (1..=Self::MAX.0).contains(level));
        level.map(Self).ok_or_else(|| format!("the levels are 1 to {}", Self::MAX))
    }
}

impl fmt::Display for Strength {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// What the position is worth to the side to move.
fn evaluate(position: &Position) -> i32 {
    let count = |squares: Bitboard| squares.count() as i32;
    let material = |side: Color| {
        PIECE * count(position.pieces[side] & !position.kings) + KING * count(position.pieces[side] & position.kings)
    };
    let placement = |side: Color| {
        let (own, prey, home) = (position.pieces[side], position.pieces[!side], far_row(!side));
        let advance: u32 = (own & !position.kings).into_iter().map(|piece| piece.rank().distance(home)).sum();
        let hunters = if material(side) > material(!side) { own & position.kings } else { Bitboard::EMPTY };
        let nearest = |king: Square| prey.into_iter().map(|piece| king.distance(piece)).min();
        let pursuit: u32 = hunters.into_iter().filter_map(nearest).sum();
        ADVANCE * advance as i32 - PURSUIT * pursuit as i32
            + HOME_GUARD * count(own & !position.kings & home)
            + CENTRE * count(own & CENTRE_SQUARES)
    };
    let (side, lead) = (position.turn, material(position.turn) - material(!position.turn));
    lead + lead * FEW_PIECES / count(position.occupied()) + placement(side) - placement(!side)
}

struct Search {
    /// The positions before the current one, back to the game's last move that was not a king's step.
    history: Vec<Position>,
    follows_captures: bool,
    nodes: u64,
}

impl Search {
    /// What `mv` is worth to its player. `reversible` counts the kings' steps in a row that led to `position`.
    fn try_move(
        &mut self,
        position: &Position,
        mv: &Move,
        reversible: usize,
        depth: u32,
        alpha: i32,
        beta: i32,
    ) -> i32 {
        let reversible = if position.is_reversible(mv) { reversible + 1 } else { 0 };
        self.history.push(*position);
        let score = -self.alpha_beta(&position.after(mv), reversible, depth.saturating_sub(1), -beta, -alpha);
        self.history.pop();
        score
    }

    fn alpha_beta(&mut self, position: &Position, reversible: usize, depth: u32, mut alpha: i32, beta: i32) -> i32 {
        self.nodes += 1;
        let moves = position.moves();
        // A later loss is a better one.
        let Some(first) = moves.first() else { return self.history.len() as i32 - WIN };
        // One repetition counts, so that the side ahead tries something new.
        if reversible >= DRAWN_PLIES || self.history.iter().rev().take(reversible).any(|earlier| earlier == position) {
            return 0;
        }
        if depth == 0 && (first.captured.is_empty() || !self.follows_captures) {
            return evaluate(position);
        }
        for mv in &moves {
            alpha = alpha.max(self.try_move(position, mv, reversible, depth, alpha, beta));
            if alpha >= beta {
                break;
            }
        }
        alpha
    }
}

impl Game {
    /// The same game and seed give the same move. There is none if the side to move has lost.
    pub fn best_move(&self, strength: Strength) -> Option<Move> {
        let (position, history) = self.reversible_positions().split_last()?;
        let mut search = Search { history: history.to_vec(), follows_captures: strength.0 > 1, nodes: 0 };
        let salt = fastrand::Rng::with_seed(self.seed).u64(..);
        let mut lots = fastrand::Rng::with_seed(salt ^ self.moves().len() as u64);
        let noise = if self.moves().len() < OPENING_PLIES { OPENING_NOISE } else { 0 };
        // Each with its score and its luck. The first of equal moves is played.
        let mut moves: Vec<(i32, i32, Move)> =
            position.moves().into_iter().map(|mv| (0, lots.i32(0..=noise), mv)).collect();
        lots.shuffle(&mut moves);
        for depth in 1..=DEPTHS[strength.0 - 1] {
            let mut best = -WIN;
            for (score, luck, mv) in &mut moves {
                *score = *luck + search.try_move(position, mv, history.len(), depth, best - *luck, WIN);
                best = best.max(*score);
            }
            moves.sort_by_key(|&(score, ..)| Reverse(score));
            if moves.len() < 2 || best.abs() > WIN / 2 || search.nodes > ENOUGH_NODES {
                break;
            }
        }
        moves.into_iter().next().map(|(.., mv)| mv)
    }
}
