//! Grows an opening tree by searching, always where a game is likeliest to go next.
//!
//! Each position is searched from an empty table on one thread, and batches do not depend on the number of threads.
//! So the same settings give the same book, however often the work is interrupted.

use std::collections::{BinaryHeap, HashMap, HashSet};
use std::io;
use std::path::Path;

use fearless_simd::Level as InstructionSet;
use rayon::prelude::*;

use super::journal::{Journal, JournalError};
use super::tree::{Candidate, Node, Standards, Tree, likelihood};
use crate::chess::rules::{Game, Key, Position};
use crate::engine::book::{Entry, key};
use crate::engine::nnue::Network;
use crate::engine::score::{Evaluation, WinModel};
use crate::engine::search::{Pool, Signals, Task, TranspositionTable};

/// Positions searched side by side, and saved together.
const BATCH: usize = 32;
const HASH_MEGABYTES: usize = 16;
/// An iteration that has begun may take this many times the nodes asked for.
const HARD_OVER_SOFT: u64 = 3;
/// An opponent's move is answered if it loses no more centipawns than this.
const PLAUSIBLE_LOSS: i32 = 60;
/// A position in which either side leads by more centipawns needs no book.
const DECIDED: i32 = 150;
const MATE_CENTIPAWNS: i32 = 30_000;
/// Odds are kept as logarithms, in these parts.
const SURPRISE_UNIT: f64 = 1000.0;
/// A position that arises in more than about one game in fifty is a main line.
const MAIN_LINE_ODDS: i64 = -3900;
/// A main line gets this many times the nodes, and the lines.
const MAIN_LINE_NODES: u64 = 8;
const MAIN_LINE_LINES: usize = 2;

/// How each position is searched.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// No iteration starts after this many.
    pub nodes: u64,
    /// How many best moves to score.
    pub lines: usize,
}

impl Effort {
    /// Most games pass through a few positions, and these deserve a wider choice and a longer look.
    fn at_odds(self, odds: i64) -> Self {
        if odds >= MAIN_LINE_ODDS {
            Self { nodes: self.nodes.saturating_mul(MAIN_LINE_NODES), lines: MAIN_LINE_LINES * self.lines }
        } else {
            self
        }
    }
}

/// A position that is due to be searched.
struct Job {
    key: Key,
    position: Position,
    plies: usize,
    odds: i64,
}

pub struct Explorer {
    effort: Effort,
    max_plies: usize,
    journal: Journal,
    searchers: Vec<(Pool, TranspositionTable)>,
    tree: Tree,
    /// Keys by the logarithm of their chance of arising, likeliest first.
    queue: BinaryHeap<(i64, Key)>,
    /// The queued positions, each with its plies from the start.
    frontier: HashMap<Key, (Position, usize)>,
    taken: HashSet<Key>,
}

impl Explorer {
    /// Starts from the last position of each of `starts`, and takes up the searches that `journal` holds.
    pub fn new(
        starts: &[Game],
        effort: Effort,
        max_plies: usize,
        threads: usize,
        journal: &Path,
    ) -> Result<Self, JournalError> {
        let network = Network::embedded();
        let settings = format!("nodes {} lines {}", effort.nodes, effort.lines);
        let searcher = |_| Ok((Pool::new(1, &network)?, TranspositionTable::new(HASH_MEGABYTES)?));
        let mut explorer = Self {
            effort,
            max_plies,
            journal: Journal::open(journal, &settings)?,
            searchers: (0..threads.clamp(1, BATCH)).map(searcher).collect::<io::Result<_>>()?,
            tree: Tree::default(),
            queue: BinaryHeap::new(),
            frontier: HashMap::new(),
            taken: HashSet::new(),
        };
        for start in starts {
            let key = key(start.position(), start.moves().last().copied().flatten());
            explorer.enqueue(key, start.position().clone(), 0, 0);
        }
        Ok(explorer)
    }

    pub fn positions(&self) -> usize {
        self.tree.len()
    }

    pub fn entries(&self, standards: Standards) -> Vec<Entry> {
        self.tree.entries(standards)
    }

    fn enqueue(&mut self, key: Key, position: Position, plies: usize, odds: i64) {
        if plies < self.max_plies && !self.taken.contains(&key) && !position.legal_moves().is_empty() {
            self.queue.push((odds, key));
            self.frontier.entry(key).or_insert((position, plies));
        }
    }

    /// Searches up to `most` more positions. Returns false if none is left to search.
    pub fn grow(&mut self, most: usize) -> Result<bool, JournalError> {
        let mut batch = Vec::new();
        while batch.len() < most.min(BATCH)
            && let Some((odds, key)) = self.queue.pop()
        {
            // A position is queued once for each way to it.
            batch.extend(self.frontier.remove(&key).map(|(position, plies)| Job { key, position, plies, odds }));
            self.taken.insert(key);
        }
        let new: Vec<&Job> = batch.iter().filter(|job| !self.journal.has(job.key)).collect();
        let results = self.search_all(&new);
        self.journal.append(results)?;

        let has_grown = !batch.is_empty();
        for Job { key, position, plies, odds } in batch {
            let node = Node { candidates: self.journal.candidates(key, &position)?, position };
            self.branch(&node, plies, odds);
            self.tree.insert(key, node);
        }
        Ok(has_grown)
    }

    fn branch(&mut self, node: &Node, plies: usize, odds: i64) {
        let best = node.best().unwrap_or(0);
        let total: f64 = node.candidates.iter().map(|candidate| likelihood(best - candidate.centipawns)).sum();
        for &Candidate { mv, centipawns } in &node.candidates {
            if best - centipawns <= PLAUSIBLE_LOSS && centipawns.abs() <= DECIDED {
                let (key, child) = node.child(mv);
                let surprise = (SURPRISE_UNIT * (total / likelihood(best - centipawns)).ln()).round() as i64;
                self.enqueue(key, child, plies + 1, odds - surprise);
            }
        }
    }

    fn search_all(&mut self, jobs: &[&Job]) -> Vec<(Key, Vec<Candidate>)> {
        let (effort, share) = (self.effort, jobs.len().div_ceil(self.searchers.len()).max(1));
        let search_share = |(share, (pool, table)): (&[&Job], &mut (Pool, TranspositionTable))| {
            let search_one = |job: &&Job| (job.key, search(&job.position, effort.at_odds(job.odds), pool, table));
            share.iter().map(search_one).collect::<Vec<_>>()
        };
        jobs.par_chunks(share).zip(&mut self.searchers).flat_map_iter(search_share).collect()
    }
}

fn search(position: &Position, effort: Effort, pool: &Pool, table: &mut TranspositionTable) -> Vec<Candidate> {
    pool.clear(table);
    let signals = Signals::new(false);
    let mut task = Task::new(std::slice::from_ref(position), &position.legal_moves(), table, &signals);
    (task.limits.soft_nodes, task.limits.nodes) = (effort.nodes, effort.nodes.saturating_mul(HARD_OVER_SOFT));
    task.lines = effort.lines;
    let model = WinModel::for_material(position.material());
    let centipawns = |score| match model.evaluation(score) {
        Evaluation::Centipawns(centipawns) => centipawns,
        Evaluation::Mate(moves) => moves.signum() * MATE_CENTIPAWNS - moves,
    };
    let lines = pool.search(InstructionSet::new(), &task);
    lines.iter().map(|line| Candidate { mv: line.moves[0], centipawns: centipawns(line.score) }).collect()
}
