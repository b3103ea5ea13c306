//! The prover at the root: mates in one, then in two, and so on, with the moves shared out among the threads.

use std::cmp::Reverse;
use std::io;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::proofs::Proofs;
use super::prover::{MAX_MATE, Prover};
use crate::chess::rules::Move;
use crate::engine::score::{Bound, Depth, Score};
use crate::engine::search::{Pool, Task, Variation};

/// The table of proofs is as large as the hash table, within these bounds.
const MEGABYTES: std::ops::RangeInclusive<usize> = 16..=256;

/// A root move that may be the key.
struct Try {
    mv: Move,
    /// It is known not to mate in this many moves or fewer.
    refuted: usize,
    nodes: u64,
}

pub struct Solver {
    proofs: Proofs,
    /// Those not yet known to mate.
    tries: Vec<Try>,
    /// The length of mate being looked for. There is no shorter one.
    moves: usize,
    max_moves: usize,
    mates: Vec<Variation>,
    /// Whether `mates` has all the lines that were asked for, or all that there are.
    is_solved: bool,
}

impl Solver {
    pub fn new(task: &Task<'_>, max_moves: usize) -> io::Result<Self> {
        let proofs = Proofs::new(task.table.megabytes().clamp(*MEGABYTES.start(), *MEGABYTES.end()))?;
        let may_win = task.root_moves.iter().filter(|root| root.verdict.is_none_or(|verdict| verdict.score.is_win()));
        let tries = may_win.map(|root| Try { mv: root.mv, refuted: 0, nodes: 0 }).collect();
        Ok(Self { proofs, tries, moves: 1, max_moves: max_moves.min(MAX_MATE), mates: Vec::new(), is_solved: false })
    }

    /// The shortest mates, each with the longest defence.
    pub fn mates(&self) -> &[Variation] {
        &self.mates
    }

    pub fn is_done(&self) -> bool {
        self.is_solved || self.moves > self.max_moves
    }

    /// Goes on until done or out of the task's nodes or time. `favourite` is tried first.
    pub fn work(&mut self, pool: &Pool, task: &Task<'_>, favourite: Option<Move>) {
        while !self.is_done() {
            self.tries.sort_by_key(|attempt| Some(attempt.mv) != favourite);
            self.try_each(pool, task);
            let has_tried_all = self.tries.iter().all(|attempt| attempt.refuted == self.moves);
            if self.mates.len() >= task.lines || has_tried_all && !self.mates.is_empty() {
                self.is_solved = true;
            } else if has_tried_all {
                // The move that was hardest to refute is the likeliest to work with one move more.
                self.tries.sort_by_key(|attempt| Reverse(attempt.nodes));
                self.moves += 1;
            } else {
                return;
            }
        }
    }

    fn try_each(&mut self, pool: &Pool, task: &Task<'_>) {
        let (next, found) = (AtomicUsize::new(0), AtomicUsize::new(self.mates.len()));
        let open: Vec<Move> = self.tries.iter().filter(|open| open.refuted < self.moves).map(|open| open.mv).collect();
        let results = pool.on_each_thread(|is_main| {
            let (mut prover, mut results) = (Prover::new(task, &self.proofs, is_main), Vec::new());
            while let Some(&mv) = open.get(next.fetch_add(1, Relaxed))
                && !task.finished.load(Relaxed)
            {
                let before = prover.nodes();
                let Ok(line) = prover.try_key(mv, self.moves) else { break };
                if line.is_some() && found.fetch_add(1, Relaxed) + 1 >= task.lines {
                    task.finished.store(true, Relaxed);
                }
                results.push((mv, line, prover.nodes() - before));
            }
            prover.share_nodes();
            results
        });
        for (mv, line, nodes) in results.into_iter().flatten() {
            if let Some(moves) = line {
                let plies = moves.len();
                let (score, depth) = (Score::mate_in(plies), plies as Depth);
                self.mates.push(Variation { moves, score, bound: Bound::Exact, depth, selective_depth: plies });
                self.tries.retain(|attempt| attempt.mv != mv);
            } else if let Some(attempt) = self.tries.iter_mut().find(|attempt| attempt.mv == mv) {
                (attempt.refuted, attempt.nodes) = (self.moves, nodes);
            }
        }
    }
}
