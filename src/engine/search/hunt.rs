//! Hunting for a mate in a won position.
//!
//! The network counts material, so it sees no use in a sacrifice and no end to good moves once it is far ahead. A hunt
//! is the same search with another evaluation: how few moves the defender has left. Its scores mean nothing until one
//! is a mate, which is as true as any other. It keeps its own table and histories, so that they mislead nobody.

use std::collections::BTreeSet;
use std::io;

use fearless_simd::Simd;

use super::node::Kind;
use super::reductions::Logarithms;
use super::worker::{Duty, Searcher, Worker};
use super::{Table, Variation};
use crate::chess::rules::{Key, Position};
use crate::engine::score::Score;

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

pub(super) struct Hunter {
    worker: Worker,
    table: Table,
    /// The roots at which it has found a mate.
    mated_at: BTreeSet<Key>,
}

impl Hunter {
    fn beside<S: Simd>(searcher: &Searcher<'_, S>) -> io::Result<Box<Self>> {
        let (worker, table) = (Worker::new(searcher.evaluator.network())?, Table::new(TABLE_MEGABYTES)?);
        Ok(Box::new(Self { worker, table, mated_at: BTreeSet::new() }))
    }

    /// Whether it found a mate in the game's last position, or a move earlier.
    fn is_on_trail(&self, game: &[Position]) -> bool {
        game.iter().rev().step_by(2).take(2).any(|position| self.mated_at.contains(&position.key()))
    }
}

impl<S: Simd> Searcher<'_, S> {
    /// Gives the hunt its turn after an iteration that scored `score`, if one is due.
    pub(super) fn offer_hunt(&mut self, score: Score) {
        let Some(turn) = self.turn_due(score) else { return };
        let Some(mut hunter) = self.hunter.take().or_else(|| Hunter::beside(self).ok()) else { return };
        hunter.table.age();
        self.share_nodes();
        let mut hunt = Searcher::new(self.simd, &mut hunter.worker, self.task, Duty::Main);
        (hunt.table, hunt.is_hunting, hunt.turn) = (&hunter.table, true, turn);
        hunt.stop_on_ponder_hit = self.stop_on_ponder_hit;
        let mate = hunt.hunt(self.quarry.as_ref().map(|old| old.score));
        hunt.share_nodes();
        self.hunted += hunt.nodes;
        if mate.is_some() {
            hunter.mated_at.insert(self.task.root().key());
        }
        self.quarry = mate.or(self.quarry.take());
        *self.hunter = Some(hunter);
    }

    fn turn_due(&self, score: Score) -> Option<u64> {
        if self.duty != Duty::Main || self.task.lines > 1 || score.plies_to_mate().is_some() {
            return None;
        }
        let is_on_trail = self.hunter.as_ref().is_some_and(|hunter| hunter.is_on_trail(self.task.game));
        if is_on_trail && self.hunted == 0 {
            return Some(RETRACING_TURN.min(self.task.limits.nodes / NODES_FOR_EACH_HUNTED));
        }
        let share = if is_on_trail { self.nodes } else { self.nodes / NODES_FOR_EACH_HUNTED };
        let turn = share.saturating_sub(self.hunted);
        ((is_on_trail || score >= WON) && turn >= MIN_TURN.max(self.hunted / 2)).then_some(turn)
    }

    /// Deepens until the turn is over, or there is a mate that beats `known`.
    fn hunt(&mut self, known: Option<Score>) -> Option<Variation> {
        let mut moves = self.task.root_moves.clone();
        let is_news = |score: Score| score.is_win() && score.plies_to_mate().is_some() && Some(score) > known;
        for depth in 1..=self.task.limits.depth {
            self.iterate(&mut moves, 1, depth).ok()?;
            if let Some(mate) = moves[0].published().filter(|line| is_news(line.score)) {
                return Some(mate);
            }
        }
        None
    }

    /// Puts the hunt's mate in place of an ordinary line that promises less.
    pub(super) fn prefer_quarry(&self, line: &mut Variation) {
        if let Some(mate) = self.quarry.as_ref().filter(|mate| mate.score > line.score) {
            *line = Variation { depth: line.depth, ..mate.clone() };
        }
    }

    /// Whether this is a hunt, with the hunter to move.
    #[inline(always)]
    pub(super) fn is_attacking(&self) -> bool {
        self.is_hunting && self.ply.is_multiple_of(2)
    }

    /// The hunt's evaluation, for the mover, who must not be in check.
    #[inline(never)]
    pub(super) fn tightness(&self, position: &Position) -> Score {
        let mut defence = position.clone();
        if self.is_attacking() {
            defence.pass();
        }
        let (moves, king) = (defence.legal_moves(), defence.king(defence.turn()));
        let flights = moves.iter().filter(|mv| mv.from() == king).count() as i32;
        let freedom =
            PER_FLIGHT * flights + PER_LOG_MOVES * self.logarithms.of(moves.len() as i32 + 1) / Logarithms::ONE;
        Score(if self.is_attacking() { CAGED - freedom } else { freedom - CAGED })
    }

    /// Quiescence tries no quiet checks, and at a hunt's horizon a mate is often one move away.
    #[inline(never)]
    pub(super) fn mate_in_one<K: Kind>(&mut self, position: &Position) -> Option<Score> {
        let mate = position.legal_moves().into_iter().filter(|&mv| position.checks_directly(mv)).find(|&mv| {
            self.nodes += 1;
            position.after(mv).is_checkmate()
        })?;
        if K::PV {
            self.variations[self.ply + 1].clear();
            self.extend_variation(mate);
        }
        Some(Score::mate_in(self.ply + 1))
    }
}
