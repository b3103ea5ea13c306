//! One search as all its threads share it: the question, and the answers that come out.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::root::RootMove;
use super::{Optimism, SearchLimits, Signals, Table, Team};
use crate::chess::rules::{Move, Position};
use crate::engine::score::{Bound, Depth, Ply, Score};
use crate::engine::tablebase::{Tablebases, Verdict};
use crate::engine::time::Outlook;

/// A root move with its score and the play expected to follow.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variation {
    pub moves: Vec<Move>,
    pub score: Score,
    pub bound: Bound,
    pub depth: Depth,
    pub selective_depth: Ply,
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
    pub(super) table: &'a Table,
    pub(super) signals: &'a Signals,
    /// For probing inside the tree.
    pub(super) tablebases: Option<&'a Tablebases>,
    pub limits: SearchLimits,
    /// How many best lines to find.
    pub lines: usize,
    /// How much worse than even a draw is for the root's mover.
    pub contempt: i32,
    pub optimism: Optimism,
    /// Present when several threads play on a clock.
    pub team: Option<Team>,
    /// Iterations up to this one take up an earlier analysis.
    pub(super) recalled_depth: Depth,
    pub report: &'a (dyn Fn(Progress<'_>, Totals) + Sync),
    /// Set when the main thread or its deputy is done, to call the others off.
    pub(super) finished: AtomicBool,
    /// Threads count by themselves and add to these now and then, so that no node writes a shared counter.
    pub(super) nodes: AtomicU64,
    pub(super) tablebase_hits: AtomicU64,
}

impl<'a> Task<'a> {
    /// A search among `moves`, which must be legal and at least one, in the last position of `game`.
    pub fn new(game: &'a [Position], moves: &[Move], table: &'a Table, signals: &'a Signals) -> Self {
        Self {
            game,
            root_moves: moves.iter().map(|&mv| RootMove::new(mv)).collect(),
            table,
            signals,
            tablebases: None,
            limits: SearchLimits::default(),
            lines: 1,
            contempt: 0,
            optimism: Optimism::default(),
            team: None,
            recalled_depth: -1,
            report: &|_, _| {},
            finished: AtomicBool::new(false),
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

    pub(super) fn root(&self) -> &'a Position {
        &self.game[self.game.len() - 1]
    }

    /// `lines` with the scores that the outside world should see. A verdict on a root move has no optimism in it.
    pub(super) fn without_optimism(&self, mut lines: Vec<Variation>) -> Vec<Variation> {
        for line in &mut lines {
            if self.root_moves.iter().any(|root| root.mv == line.moves[0] && root.verdict.is_none()) {
                self.optimism.discount(line, self.root(), Score(-self.contempt));
            }
        }
        lines
    }

    pub(super) fn is_out_of_time(&self) -> bool {
        self.signals.is_stopped()
            || self.limits.budget.zip(self.signals.charged()).is_some_and(|(budget, charged)| charged >= budget.hard)
    }

    pub(super) fn soft_limit(&self, outlook: &Outlook) -> Option<Duration> {
        let limit = self.limits.budget?.soft_limit(outlook)?;
        Some(self.team.as_ref().map_or(limit, |team| limit.mul_f64(team.patience())))
    }

    /// `None` if the search has no such limit. Time spent pondering counts, though the clock was not charged for it.
    pub(super) fn is_past_soft_limit(&self, outlook: &Outlook) -> Option<bool> {
        Some(self.signals.elapsed() >= self.soft_limit(outlook)?)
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
