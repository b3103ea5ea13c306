//! A best-first search through every position that can arise. Finding a mate answers yes; running out of positions
//! answers no.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};
use std::hash::BuildHasherDefault;
use std::rc::Rc;

use nohash_hasher::NoHashHasher;
use shakmaty::{Bitboard, Color, Role};

use super::nets::mating_squares;
use super::plan::Plan;
use super::{CanMate, Effort};
use crate::chess::rules::threats::pawn_steps;
use crate::chess::rules::{Key, Move, Position};

/// A static analysis takes about as long as trying this many moves.
const ANALYSIS_COST: u64 = 30;

type ByKey = BuildHasherDefault<NoHashHasher<Key>>;

/// A position that is waiting its turn, as a move from one that has had it.
struct Pending {
    parent: Rc<Position>,
    /// The parent's place in `Search::trail`.
    parent_index: usize,
    mv: Move,
}

struct Search {
    plan: Plan,
    seen: HashSet<Key, ByKey>,
    /// Each searched position's parent and move. The root has neither.
    trail: Vec<Option<(usize, Move)>>,
    /// The pending positions by priority. Among equals the newest goes first, which follows a line through.
    queues: HashMap<u32, Vec<Pending>>,
    priorities: BinaryHeap<Reverse<u32>>,
    /// How often each kind of piece has come to each square at each distance from the goal.
    arrivals: HashMap<Key, u32, ByKey>,
    spent: u64,
}

pub fn search(root: &Position, winner: Color, effort: Effort) -> CanMate {
    if is_mate_by(root, winner) {
        return CanMate::Yes(Vec::new());
    }
    let mut search = Search {
        plan: Plan { winner, mating_squares: possible_mating_squares(root, winner) },
        seen: [root.key()].into_iter().collect(),
        trail: vec![None],
        queues: HashMap::new(),
        priorities: BinaryHeap::new(),
        arrivals: HashMap::default(),
        spent: 0,
    };
    let mut next = search.plan.mating_squares.any().then(|| root.clone());
    while let Some(position) = next {
        if search.spent > effort.0 {
            return CanMate::Undecided;
        }
        if let Some(mate) = search.expand(Rc::new(position)) {
            return CanMate::Yes(search.line_to(mate));
        }
        next = search.next_position();
    }
    CanMate::No
}

fn is_mate_by(position: &Position, winner: Color) -> bool {
    position.turn() != winner && position.is_checkmate()
}

/// None if material or the static analysis rules a mate out.
fn possible_mating_squares(position: &Position, winner: Color) -> Bitboard {
    // Without a blocked pawn there are no walls worth analysing.
    let locked = pawn_steps(Color::White, position.pieces(Color::White, Role::Pawn))
        .intersects(position.pieces(Color::Black, Role::Pawn));
    let crowded = position.by_role(Role::Pawn).count() >= 6;
    if position.lacks_mating_material(winner) {
        Bitboard::EMPTY
    } else if (locked || crowded) && position.en_passant().is_none() {
        mating_squares(position, winner)
    } else {
        Bitboard::FULL
    }
}

impl Search {
    /// Queues the new positions that follow the latest one in the trail, or returns the move that mates.
    fn expand(&mut self, position: Rc<Position>) -> Option<Move> {
        for mv in position.legal_moves() {
            self.spent += 1;
            let child = position.after(mv);
            if !self.seen.insert(child.key()) {
                continue;
            }
            if is_mate_by(&child, self.plan.winner) {
                return Some(mv);
            }
            self.spent += 2;
            let priority = self.priority(&position, mv, &child);
            let queue = self.queues.entry(priority).or_default();
            if queue.is_empty() {
                self.priorities.push(Reverse(priority));
            }
            queue.push(Pending { parent: Rc::clone(&position), parent_index: self.trail.len() - 1, mv });
        }
        None
    }

    /// Nearness to the goal, spoilt by familiarity. Without that, idle moves would fill each plateau for ever.
    fn priority(&mut self, position: &Position, mv: Move, child: &Position) -> u32 {
        let distance = self.plan.distance(child) as u32;
        let arrival = crate::chess::rules::piece_key(position.moved_role(mv).of(position.turn()), mv.to());
        let count = self.arrivals.entry(arrival.wrapping_mul(2 * u64::from(distance) + 1)).or_default();
        *count += 1;
        distance + 6 * count.ilog2()
    }

    /// The most promising pending position that is not provably hopeless.
    fn next_position(&mut self) -> Option<Position> {
        loop {
            let &Reverse(priority) = self.priorities.peek()?;
            let queue = self.queues.get_mut(&priority)?;
            let Pending { parent, parent_index, mv } = queue.pop()?;
            if queue.is_empty() {
                self.priorities.pop();
            }
            let position = parent.after(mv);
            // Only a move that cannot be undone, or one that ends a check or a right, can change the analysis.
            if position.halfmoves() == 0 || parent.en_passant().is_some() || parent.in_check() {
                self.spent += ANALYSIS_COST;
                if possible_mating_squares(&position, self.plan.winner).is_empty() {
                    continue;
                }
            }
            self.trail.push(Some((parent_index, mv)));
            return Some(position);
        }
    }

    fn line_to(&self, mate: Move) -> Vec<Move> {
        let steps = std::iter::successors(self.trail[self.trail.len() - 1], |&(parent, _)| self.trail[parent]);
        let mut line: Vec<Move> = std::iter::once(mate).chain(steps.map(|(_, mv)| mv)).collect();
        line.reverse();
        line
    }
}
