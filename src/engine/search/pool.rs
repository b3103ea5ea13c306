//! Lazy SMP: every thread runs the same search, and they help each other mainly through the table.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use fearless_simd::Level as InstructionSet;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::searcher::Duty;
use super::worker::Worker;
use super::{MAX_DEPTH, Task, TranspositionTable, Variation};
use crate::engine::nnue::Network;
use crate::engine::score::{Bound, Depth};

/// Room for the deepest line in an unoptimised build. Only the part in use costs memory.
pub const STACK_BYTES: usize = 32 << 20;
/// The main thread's place among the results.
const MAIN: usize = 0;
/// Gives the thread with the worst score a say in the vote too.
const BASE_VOTE: i32 = 12;

pub struct Pool {
    threads: Arc<ThreadPool>,
    workers: Vec<Mutex<Worker>>,
}

impl Pool {
    pub fn new(threads: usize, network: &Arc<Network>) -> io::Result<Self> {
        let builder = ThreadPoolBuilder::new().num_threads(threads.max(1)).stack_size(STACK_BYTES);
        let threads = builder.thread_name(|index| format!("search-{index}")).build().map_err(io::Error::other)?;
        // Each thread makes its own worker, so that on a NUMA machine the memory is near it.
        let workers = threads.broadcast(|_| Worker::new(Arc::clone(network)).map(Mutex::new));
        Ok(Self { threads: Arc::new(threads), workers: workers.into_iter().collect::<io::Result<_>>()? })
    }

    pub fn threads(&self) -> usize {
        self.workers.len()
    }

    /// A search that starts on one of these needs to wake no thread but the helpers.
    pub fn hosts(&self) -> Arc<ThreadPool> {
        Arc::clone(&self.threads)
    }

    pub fn has_this_thread(&self) -> bool {
        self.threads.current_thread_index().is_some()
    }

    /// The caller is the main thread if it is in the pool.
    fn main_thread(&self) -> usize {
        self.threads.current_thread_index().unwrap_or(0)
    }

    fn worker(&self, index: usize) -> MutexGuard<'_, Worker> {
        self.workers[index].lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Forgets everything that earlier searches learnt.
    pub fn clear(&self, table: &mut TranspositionTable) {
        self.threads.install(|| table.clear());
        self.forget();
    }

    /// Forgets the histories alone.
    pub fn forget(&self) {
        self.threads.broadcast(|thread| self.worker(thread.index()).forget());
    }

    /// Runs `work` on all the threads, and tells it which is the main one.
    pub(super) fn on_each_thread<T: Send>(&self, work: impl Fn(bool) -> T + Sync) -> Vec<T> {
        let main = self.main_thread();
        self.threads.broadcast(|thread| work(thread.index() == main))
    }

    /// Runs `task` to its end and returns the best lines, or nothing if the main thread panicked.
    pub fn search(&self, instruction_set: InstructionSet, task: &Task<'_>) -> Vec<Variation> {
        let main = self.main_thread();
        task.open_vote(self.threads());
        let mut results = self.threads.broadcast(|thread| {
            let (index, duty) = (thread.index(), if thread.index() == main { Duty::Main } else { Duty::Helper });
            // A bug in one search must not take the process, and the game, with it.
            let lines = catch_unwind(AssertUnwindSafe(|| self.worker(index).search(instruction_set, task, duty)));
            task.finished.fetch_or(duty == Duty::Main, Relaxed);
            // A helper's fault costs no move, but must not pass unseen in a test.
            debug_assert!(lines.is_ok(), "the search panicked");
            lines.unwrap_or_default()
        });
        results.swap(MAIN, main);
        // A fixed depth or a mate is what the main thread was asked for, and a vote might return something else.
        let may_vote = task.lines == 1 && task.limits.depth >= MAX_DEPTH && task.limits.mate.is_none();
        results.swap_remove(if may_vote { vote(&results) } else { MAIN })
    }
}

/// The thread whose move has the most support, by depth and score. A proven result overrides the vote.
///
/// Only the deeper half of the threads have a say. A thread that is an iteration behind may not yet have seen why its
/// move fails, and its old score would outvote the one that has.
fn vote(results: &[Vec<Variation>]) -> usize {
    let lines = || results.iter().enumerate().filter_map(|(thread, lines)| Some((thread, lines.first()?)));
    let mut depths: Vec<Depth> = lines().map(|(_, line)| line.depth).collect();
    depths.sort_unstable();
    let Some(&median) = depths.get(depths.len() / 2) else { return MAIN };
    let voters = || lines().filter(|(_, line)| line.depth >= median || line.depth > 0 && line.score.is_decisive());
    let scores = || voters().map(|(_, line)| line.score);
    let Some((worst, best)) = scores().min().zip(scores().max()) else { return MAIN };
    let proven = if best.is_win() { Some(best) } else { worst.is_loss().then_some(worst) };
    let weight = |line: &Variation| i64::from(line.score - worst + BASE_VOTE) * i64::from(line.depth);
    let merit = |&(_, line): &(usize, &Variation)| {
        let backers = voters().filter(|(_, other)| other.moves[0] == line.moves[0]);
        let support: i64 = backers.map(|(_, other)| weight(other)).sum();
        (proven == Some(line.score), support, line.bound == Bound::Exact, weight(line))
    };
    // Reversed, so that a tie goes to the main thread.
    voters().rev().max_by_key(merit).map_or(MAIN, |(thread, _)| thread)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::rules::Move;
    use crate::engine::score::Score;

    fn result(mv: u16, score: Score, depth: i32) -> Vec<Variation> {
        vec![Variation {
            moves: vec![Move::from_bits(mv).unwrap()],
            score,
            bound: Bound::Exact,
            depth,
            selective_depth: 0,
        }]
    }

    #[test]
    fn two_threads_outvote_one_unless_it_has_a_mate() {
        let others = [result(2, Score(20), 10), result(2, Score(22), 10)];
        assert_eq!(vote(&[&[result(1, Score(25), 10)], &others[..]].concat()), 2);
        assert_eq!(vote(&[&others[..], &[result(1, Score::mate_in(9), 3)]].concat()), 2);
        assert_eq!(vote(&[result(1, Score(0), 5), result(2, Score(900), 0), vec![]]), 0);
    }

    #[test]
    fn a_thread_that_is_behind_cannot_bring_back_a_refuted_move() {
        let (behind, ahead) = (result(1, Score(60), 11), result(2, Score(20), 12));
        assert_eq!([vote(&[ahead.clone(), behind.clone()]), vote(&[behind, ahead])], [0, 1]);
    }

    #[test]
    fn at_one_depth_the_better_score_wins_and_a_tie_goes_to_the_main_thread() {
        let with = |score| vote(&[result(1, Score(20), 12), result(2, score, 12)]);
        assert_eq!([Score(19), Score(20), Score(21), Score::mate_in(9)].map(with), [0, 0, 1, 1]);
    }
}
