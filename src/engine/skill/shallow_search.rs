//! A short look at every move: the replies that the level notices, and the captures that follow.

use std::cmp::Reverse;

use arrayvec::ArrayVec;
use fearless_simd::{Level as InstructionSet, dispatch};
use shakmaty::Role;

use super::settings::{SkillSettings, biased};
use super::{principles, technique};
use crate::chess::rules::{FIFTY_MOVES, Game, Key, Move, MoveList, Position, piece_value};
use crate::engine::nnue::Evaluator;
use crate::engine::score::{Bound, Depth, Ply, Score};
use crate::engine::search::Variation;

/// Quiet moves are looked at for this many plies, and captures after that.
const PLIES: Ply = 2;
/// Enough to see a mate in two, and a waiting move that forces the bare king back.
const TECHNIQUE_PLIES: Ply = 4;
const MAX_PLIES: Ply = 10;
/// Past this, which only a board full of queens reaches, no further reply is looked at.
const MAX_NODES: u64 = 50_000;
/// What taking back is worth for its own sake, over and above any whim.
const RECAPTURE_HABIT: i32 = 60;

type Line = ArrayVec<Move, MAX_PLIES>;

pub struct ShallowSearch<'a> {
    evaluator: &'a mut Evaluator,
    instruction_set: InstructionSet,
    settings: &'a SkillSettings,
    game: &'a Game,
    /// The positions that could come again, up to the parent of the current one.
    keys: Vec<Key>,
    plies: Ply,
    nodes: u64,
}

impl<'a> ShallowSearch<'a> {
    pub fn new(
        evaluator: &'a mut Evaluator,
        instruction_set: InstructionSet,
        settings: &'a SkillSettings,
        game: &'a Game,
    ) -> Self {
        evaluator.reset(game.position());
        let first = game.plies().saturating_sub(game.position().reversible_plies());
        let keys = game.positions()[first..].iter().map(Position::key).collect();
        let plies = if settings.mops_up { TECHNIQUE_PLIES } else { PLIES };
        Self { evaluator, instruction_set, settings, game, keys, plies, nodes: 0 }
    }

    /// The move that looks best, then those that look nearly as good, and the nodes that it took.
    pub fn candidates(mut self, moves: &[Move]) -> (Vec<Variation>, u64) {
        let (root, margin) = (self.game.position(), self.settings.margin);
        let (mut best, mut seen) = (-Score::INFINITE, Vec::new());
        for mv in in_order(root, moves.iter().copied().collect()) {
            let bias = self.settings.whim(mv) + self.habit(mv);
            let floor = biased(best, -margin - bias);
            let (score, line) = self.try_move(root, mv, 0, floor, Score::INFINITE);
            if score > floor {
                best = best.max(biased(score, bias));
                let (depth, selective_depth) = (self.plies as Depth, line.len());
                let line = Variation { moves: line.to_vec(), score, bound: Bound::Exact, depth, selective_depth };
                seen.push((biased(score, bias), line));
            }
        }
        seen.retain(|&(merit, _)| merit >= biased(best, -margin));
        seen.sort_by_key(|&(merit, _)| Reverse(merit));
        (seen.into_iter().map(|(_, line)| line).collect(), self.nodes)
    }

    /// Even a beginner takes back, and opens as taught, unless something else looks clearly better.
    fn habit(&self, mv: Move) -> i32 {
        // Against a bare king, a waiting move and then the king's step looks as good as the step now, for ever.
        if self.settings.mops_up {
            return (self.game.position().moved_role(mv) == Role::King).into();
        }
        let last = self.game.moves().last().copied().flatten();
        let takes_back = last.is_some_and(|last| last.is_capture() && last.to() == mv.to());
        if takes_back && self.game.position().see_ge(mv, 1) {
            2 * self.settings.misjudgement + RECAPTURE_HABIT
        } else {
            -self.settings.misjudgement * principles::offence(self.game.position(), mv) / 2
        }
    }

    fn try_move(&mut self, position: &Position, mv: Move, ply: Ply, alpha: Score, beta: Score) -> (Score, Line) {
        let mut child = position.clone();
        self.evaluator.push(&child.play(mv));
        let (score, mut line) = self.look(&child, mv, ply + 1, -beta, -alpha);
        self.evaluator.pop();
        line.insert(0, mv);
        (-score, line)
    }

    /// Alpha-beta over the moves that are noticed.
    fn look(&mut self, position: &Position, last: Move, ply: Ply, alpha: Score, beta: Score) -> (Score, Line) {
        self.nodes += 1;
        let every_move = ply < self.plies || position.in_check();
        let mut moves = MoveList::new();
        if every_move {
            moves = position.legal_moves();
            if moves.is_empty() {
                return (if position.in_check() { Score::mated_in(ply) } else { Score::DRAW }, Line::new());
            }
        } else {
            position.noisy_moves(&mut moves);
        }
        if self.is_drawn(position) {
            return (Score::DRAW, Line::new());
        }
        if ply >= MAX_PLIES || ply >= PLIES && self.nodes >= MAX_NODES {
            return (self.judge(position), Line::new());
        }

        let count = moves.len();
        moves
            .retain(|&mut mv| (every_move || position.see_ge(mv, 0)) && self.settings.notices(position, last, mv, ply));
        // A move that is not looked at is taken to leave things as they are.
        let standing = if every_move && moves.len() == count { -Score::INFINITE } else { self.judge(position) };
        let mut best = (standing, Line::new());
        self.keys.push(position.key());
        for mv in in_order(position, moves) {
            if best.0 >= beta {
                break;
            }
            let tried = self.try_move(position, mv, ply, alpha.max(best.0), beta);
            best = if tried.0 > best.0 { tried } else { best };
        }
        self.keys.pop();
        best
    }

    /// One repetition counts, so that a level which is winning tries something new.
    fn is_drawn(&self, position: &Position) -> bool {
        position.halfmoves() >= FIFTY_MOVES
            || position.has_insufficient_material()
            || self.keys.iter().rev().take(position.reversible_plies()).any(|&key| key == position.key())
    }

    /// What the position is worth to the side to move, as far as the level understands it.
    fn judge(&mut self, position: &Position) -> Score {
        let count = |color, role| position.pieces(color, role).count() as i32;
        let (side, player) = (position.turn(), self.game.position().turn());
        let material: i32 =
            Role::ALL.into_iter().map(|role| piece_value(role) * (count(side, role) - count(!side, role))).sum();
        if self.settings.mops_up {
            let progress = technique::progress(position, player);
            return Score::estimate(material + if side == player { progress } else { -progress });
        }
        let evaluator = &mut *self.evaluator;
        let network = dispatch!(self.instruction_set, simd => evaluator.value(simd, position));
        Score::estimate(material + (self.settings.understanding * f64::from(network - material)) as i32)
    }
}

/// The biggest captures first, each by its least piece.
fn in_order(position: &Position, mut moves: MoveList) -> MoveList {
    moves.sort_by_key(|&mv| (Reverse(position.material_gain(mv)), position.moved_role(mv)));
    moves
}
