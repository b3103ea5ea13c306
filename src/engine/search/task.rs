//! One search as all its threads share it: the question, and the answers that come out.

use std::sync::atomic::{AtomicBool, AtomicIsize, AtomicU64, Ordering::Relaxed};

use super::root_move::{RootMove, Variation};
use super::{Scoring, SearchLimits, Signals, TableKeys, TranspositionTable};
use crate::chess::rules::{Move, Position};
use crate::engine::score::Depth;
use crate::engine::tablebase::{Tablebases, Verdict};

/// The search's two modes. Limits say when a search stops, and nothing else.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Playing,
    /// Takes up what the table already holds.
    Analysing,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Totals {
    pub nodes: u64,
    pub tablebase_hits: u64,
    pub permille_full: u16,
}

/// News from a running search.
pub enum Progress<'a> {
    /// The best lines, best first.
    Lines(&'a [Variation]),
    /// The root move being searched, numbered from one.
    RootMove { depth: Depth, mv: Move, number: usize },
    /// Nothing new but the totals.
    Heartbeat,
}

pub struct Task<'a> {
    /// Every position of the game, the root last.
    pub(super) game: &'a [Position],
    /// Never empty. Moves that the tablebases rank higher come first.
    pub(super) root_moves: Vec<RootMove>,
    pub(super) table: &'a TranspositionTable,
    pub(super) signals: &'a Signals,
    /// For probing inside the tree.
    pub(super) tablebases: Option<&'a Tablebases>,
    pub limits: SearchLimits,
    /// How many best lines to find.
    pub lines: usize,
    /// How much worse than even a draw is for the root's side to move, in `Score` units.
    pub contempt: i32,
    pub scoring: Scoring,
    /// Iterations up to this one take up an earlier analysis.
    pub(super) recalled_depth: Depth,
    pub report: &'a (dyn Fn(Progress<'_>, Totals) + Sync),
    /// Set when the main thread is done, to call the others off.
    pub(super) finished: AtomicBool,
    /// How many more threads must vote to stop, for a majority.
    pub(super) votes_missing: AtomicIsize,
    /// Threads count by themselves and add to these now and then, so that no node writes a shared counter.
    pub(super) nodes: AtomicU64,
    pub(super) tablebase_hits: AtomicU64,
}

impl<'a> Task<'a> {
    /// A search among `moves`, which must be legal and at least one, in the last position of `game`.
    pub fn new(game: &'a [Position], moves: &[Move], table: &'a TranspositionTable, signals: &'a Signals) -> Self {
        Self {
            game,
            root_moves: moves.iter().map(|&mv| RootMove::new(mv)).collect(),
            table,
            signals,
            tablebases: None,
            limits: SearchLimits::default(),
            lines: 1,
            contempt: 0,
            scoring: Scoring::default(),
            recalled_depth: -1,
            report: &|_, _| {},
            finished: AtomicBool::new(false),
            votes_missing: AtomicIsize::new(1),
            nodes: AtomicU64::new(0),
            tablebase_hits: AtomicU64::new(0),
        }
    }

    /// Ranks the root moves if the tables cover the root, and otherwise probes them inside the tree.
    pub fn use_tablebases(&mut self, tablebases: &'a Tablebases) {
        let moves: Vec<Move> = self.root_moves.iter().map(|root| root.mv).collect();
        let Some(ranking) = tablebases.rank_root(self.game, &moves, || self.is_out_of_time()) else {
            self.tablebases = Some(tablebases);
            return;
        };
        self.tablebase_hits = AtomicU64::new(moves.len() as u64);
        for (root, verdict) in self.root_moves.iter_mut().zip(ranking.verdicts) {
            root.verdict = verdict;
        }
        self.root_moves.sort_by_key(|root| std::cmp::Reverse(root.rank()));
        self.tablebases = (!ranking.is_enough).then_some(tablebases);
    }

    /// Scores every move as a draw, since nobody can mate whatever is played.
    pub fn declare_dead(&mut self) {
        self.root_moves.iter_mut().for_each(|root| root.verdict = Some(Verdict::DRAW));
    }

    pub fn has_verdicts(&self) -> bool {
        self.root_moves.iter().any(|root| root.verdict.is_some())
    }

    pub(super) fn root(&self) -> &'a Position {
        &self.game[self.game.len() - 1]
    }

    pub fn keys(&self) -> TableKeys {
        TableKeys::new(self.game, self.scoring)
    }

    pub(super) fn is_out_of_time(&self) -> bool {
        self.signals.is_stopped()
            || self.limits.budget.zip(self.signals.charged()).is_some_and(|(budget, charged)| charged >= budget.hard)
    }

    pub(super) fn open_vote(&self, threads: usize) {
        self.votes_missing.store(threads as isize / 2 + 1, Relaxed);
    }

    pub(super) fn count_vote(&self, stops: bool) {
        self.votes_missing.fetch_add(if stops { -1 } else { 1 }, Relaxed);
    }

    /// A vote that is carried while pondering takes effect at the ponder hit.
    pub(super) fn is_over(&self) -> bool {
        let is_carried = self.votes_missing.load(Relaxed) <= 0 && !self.signals.is_pondering();
        is_carried || self.finished.load(Relaxed) || self.is_out_of_time()
    }

    /// Adds those of a thread's `nodes` that it has not yet `shared`, and returns the count of all threads.
    pub(super) fn share_nodes(&self, nodes: u64, shared: &mut u64) -> u64 {
        let new = nodes - std::mem::replace(shared, nodes);
        self.nodes.fetch_add(new, Relaxed) + new
    }

    pub fn totals(&self) -> Totals {
        let (nodes, tablebase_hits) = (self.nodes.load(Relaxed), self.tablebase_hits.load(Relaxed));
        Totals { nodes, tablebase_hits, permille_full: self.table.permille_full() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_majority_of_the_threads_ends_a_search_once_it_is_on_the_clock() {
        let (game, table) = ([Position::default()], TranspositionTable::new(1).unwrap());
        for (threads, majority) in [(1, 1), (2, 2), (3, 2), (8, 5)] {
            let signals = Signals::new(true);
            let task = Task::new(&game, &game[0].legal_moves(), &table, &signals);
            task.open_vote(threads);
            (0..majority).for_each(|_| task.count_vote(true));
            assert!(!task.is_over());
            signals.ponder_hit();
            assert!(task.is_over());
            task.count_vote(false);
            assert!(!task.is_over());
        }
    }
}
