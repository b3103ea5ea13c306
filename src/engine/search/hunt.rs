//! Hunting for a mate in a won position.
//!
//! The network counts material, so it sees no use in a sacrifice and no end to good moves once it is far ahead. A hunt
//! is a search of its own with another evaluation: how few moves the defender has left. Its scores mean nothing until
//! one is a mate, which is as true as any other. It keeps its own table and histories, so that they mislead nobody.

use std::collections::BTreeSet;
use std::io;
use std::sync::Arc;

use super::goal::Goal;
use super::logarithms::Logarithms;
use super::root_move::RootMove;
use super::searcher::{Duty, Searcher, ThreadData};
use super::{MAX_DEPTH, TranspositionTable, Variation};
use crate::chess::rules::{Key, Move, Position};
use crate::engine::nnue::{Evaluator, Network};
use crate::engine::score::{Ply, Score};

/// A lead this large wins whatever happens, so a share of the nodes can be spared.
const WON: Score = Score(600);
/// The ordinary search gets this many nodes for each that the hunt gets.
const NODES_FOR_EACH_HUNTED: u64 = 3;
/// A shorter turn would not get beyond repeating the last one.
const MIN_TURN: u64 = 4000;
/// The first turn for finding an earlier search's mate again, where the ordinary search may see only a sacrifice.
const RETRACING_TURN: u64 = 20_000;
const TABLE_MEGABYTES: usize = 4;

/// The worth of a position in which the defender cannot move. It keeps any attack above a draw.
const CAGED: i32 = 1000;
/// What the attacker loses for each square that the king can flee to.
const PER_FLIGHT: i32 = 30;
/// What it loses each time that the defender's moves grow by a factor of e.
const PER_LOG_MOVES: i32 = 150;

/// The hunt's goal. The attacker moves at the even plies.
#[derive(Clone, Copy)]
struct Mate(Logarithms);

impl Goal for Mate {
    /// It has no vector code.
    fn enter<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline(never)]
    fn evaluate(self, _: &mut Evaluator, position: &Position, ply: Ply) -> Score {
        let mut defence = position.clone();
        if ply.is_multiple_of(2) {
            defence.pass();
        }
        let (moves, king) = (defence.legal_moves(), defence.king(defence.turn()));
        let flights = moves.iter().filter(|mv| mv.from() == king).count() as i32;
        let freedom = PER_FLIGHT * flights + PER_LOG_MOVES * self.0.of(moves.len() as i32 + 1) / Logarithms::ONE;
        Score(if ply.is_multiple_of(2) { CAGED - freedom } else { freedom - CAGED })
    }

    fn spares(self, position: &Position, mv: Move, ply: Ply) -> bool {
        ply.is_multiple_of(2) && position.checks_directly(mv)
    }

    /// At a hunt's horizon a mate is often one move away.
    #[inline(never)]
    fn quiet_mate(self, position: &Position, ply: Ply, nodes: &mut u64) -> Option<Move> {
        let checks = ply.is_multiple_of(2).then(|| position.legal_moves())?.into_iter();
        checks.filter(|&mv| position.checks_directly(mv)).find(|&mv| {
            *nodes += 1;
            position.after(mv).is_checkmate()
        })
    }
}

/// What hunts keep from one search to the next.
pub struct Hunter {
    data: ThreadData,
    table: TranspositionTable,
    /// The roots at which a mate was found.
    mated_at: BTreeSet<Key>,
}

impl Hunter {
    fn new(network: Arc<Network>) -> io::Result<Box<Self>> {
        let (data, table) = (ThreadData::new(network)?, TranspositionTable::new(TABLE_MEGABYTES)?);
        Ok(Box::new(Self { data, table, mated_at: BTreeSet::new() }))
    }

    /// Whether it found a mate in the game's last position, or a move earlier.
    fn is_on_trail(&self, game: &[Position]) -> bool {
        game.iter().rev().step_by(2).take(2).any(|position| self.mated_at.contains(&position.key()))
    }
}

/// The hunt beside one search.
pub struct Hunt<'a> {
    hunter: &'a mut Option<Box<Hunter>>,
    nodes: u64,
    best_mate: Option<Variation>,
}

impl<'a> Hunt<'a> {
    pub fn new(hunter: &'a mut Option<Box<Hunter>>) -> Self {
        Self { hunter, nodes: 0, best_mate: None }
    }

    /// Hunts after an iteration of `ordinary` that scored `score`, if a turn is due.
    pub(super) fn take_turn<G>(&mut self, ordinary: &mut Searcher<'_, G>, score: Score) {
        let Some(turn) = self.turn_due(ordinary, score) else { return };
        let hunter = self.hunter.take().or_else(|| Hunter::new(ordinary.evaluator.network()).ok());
        let Some(hunter) = hunter.map(|hunter| self.hunter.insert(hunter)) else { return };
        hunter.table.age();
        ordinary.share_nodes();
        let mut searcher = Searcher::new(Mate(ordinary.logarithms), &mut hunter.data, ordinary.task, Duty::Hunt);
        (searcher.table, searcher.turn) = (&hunter.table, turn);
        if let Some(mate) = searcher.find_mate(ordinary.hunted_mate) {
            hunter.mated_at.insert(ordinary.task.root().key());
            (ordinary.hunted_mate, self.best_mate) = (Some(mate.score), Some(mate));
        }
        searcher.share_nodes();
        self.nodes += searcher.nodes;
    }

    fn turn_due<G>(&self, ordinary: &Searcher<'_, G>, score: Score) -> Option<u64> {
        let task = ordinary.task;
        if ordinary.duty != Duty::Main || task.lines > 1 || score.plies_to_mate().is_some() {
            return None;
        }
        let is_on_trail = self.hunter.as_ref().is_some_and(|hunter| hunter.is_on_trail(task.game));
        if is_on_trail && self.nodes == 0 {
            return Some(RETRACING_TURN);
        }
        let share = if is_on_trail { ordinary.nodes } else { ordinary.nodes / NODES_FOR_EACH_HUNTED };
        let turn = share.saturating_sub(self.nodes);
        ((is_on_trail || score >= WON) && turn >= MIN_TURN.max(self.nodes / 2)).then_some(turn)
    }

    /// The best mate, in place of an ordinary `line` that promises less.
    pub fn or_better(&self, line: Variation) -> Variation {
        match &self.best_mate {
            Some(mate) if mate.score > line.score => Variation { depth: line.depth, ..mate.clone() },
            _ => line,
        }
    }
}

impl Searcher<'_, Mate> {
    /// Deepens until the turn is over, or there is a mate that beats `known`.
    fn find_mate(&mut self, known: Option<Score>) -> Option<Variation> {
        // The clock reads the root moves' node counts, which these nodes must not go into.
        let uncounted = |root: &RootMove| RootMove { nodes: Arc::default(), ..root.clone() };
        let mut moves: Vec<RootMove> = self.task.root_moves.iter().map(uncounted).collect();
        let is_news = |score: Score| score.is_win() && score.plies_to_mate().is_some() && Some(score) > known;
        for depth in 1..=MAX_DEPTH {
            self.iterate(&mut moves, 1, depth).ok()?;
            if let Some(mate) = moves[0].published().filter(|line| is_news(line.score)) {
                return Some(mate);
            }
        }
        None
    }
}
