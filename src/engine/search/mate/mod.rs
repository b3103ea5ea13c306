//! `go mate N`.
//!
//! The prover tries every move and prunes nothing, so it finds any mate, zugzwang or not, and can show that there is
//! none. Its work grows some thirtyfold with each move, though, and the ordinary search finds most long mates far
//! sooner. So the two take turns, each turn twice as long as the last, until either has a mate with its whole line.

mod ordering;
mod proofs;
mod prover;
mod solver;
#[cfg(test)]
mod tests;

use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

use fearless_simd::Level as InstructionSet;

use self::solver::Solver;
use super::{MAX_DEPTH, Pool, Progress, Task, Totals, Variation};
use crate::chess::rules::Position;

/// The nodes of the ordinary search's first turn.
const FIRST_TURN: u64 = 20_000;
/// The prover's nodes cost a fraction of the ordinary search's, so its turns have this many times more.
const PROVER_SHARE: u64 = 8;

pub struct Solution {
    /// The mates, or with none the ordinary search's best lines.
    pub lines: Vec<Variation>,
    /// Whether it is proved that there is no mate as short as was asked for.
    pub is_refuted: bool,
    pub totals: Totals,
}

/// Looks for a mate in `moves` or fewer, within the task's limits.
pub fn solve(pool: &Pool, instruction_set: InstructionSet, task: Task<'_>, moves: usize) -> Solution {
    // Each turn of the ordinary search starts again from depth one, which is no news.
    let (report, deepest) = (task.report, AtomicI32::new(0));
    let report_news = |progress: Progress<'_>, totals: Totals| match progress {
        Progress::Lines([first, ..]) if deepest.fetch_max(first.depth, Relaxed) > first.depth => {}
        Progress::RootMove { depth, .. } if depth <= deepest.load(Relaxed) => {}
        _ => report(progress, totals),
    };
    let mut task = Task { report: &report_news, ..task };
    task.limits.mate = Some(moves);
    let Ok(mut solver) = Solver::new(&task, moves) else {
        // With no memory for proofs, the ordinary search is all there is.
        return Solution { lines: pool.search(instruction_set, &task), is_refuted: false, totals: task.totals() };
    };
    let limits = task.limits;
    let (mut lines, mut turn) = (Vec::<Variation>::new(), FIRST_TURN);

    loop {
        let left = limits.nodes.saturating_sub(task.totals().nodes);
        task.begin_turn(turn.saturating_mul(PROVER_SHARE).min(left / 2));
        solver.work(pool, &task, lines.first().map(|line| line.moves[0]));
        // The ordinary search fills up a MultiPV batch, and gives a move where there is no mate.
        if solver.mates().len() >= task.lines || solver.is_done() && !lines.is_empty() {
            break;
        }

        task.begin_turn(turn.min(limits.nodes.saturating_sub(task.totals().nodes)));
        let found = pool.search(instruction_set, &task);
        let Some(best) = found.first() else { break };
        let (depth, plies) = (best.depth, best.score.plies_to_mate());
        let is_short = best.score.mates_within(moves);
        let is_solved = is_short && ends_in_mate(task.root(), best);
        let is_mated = best.score.is_loss() && plies.is_some();
        // Only the clock, the depth limit or a mate ends a turn early.
        let has_met_limit = task.totals().nodes < task.limits.nodes && !is_short && depth < MAX_DEPTH;
        if is_solved || lines.first().is_none_or(|line| line.depth <= depth) {
            lines = found;
        }
        if is_short {
            // If the mate lacks its line, deeper iterations will supply it.
            task.limits.mate = Some(0);
        }
        let is_spent = has_met_limit || task.totals().nodes >= limits.nodes || task.is_out_of_time();
        if is_solved || is_mated || is_spent || solver.is_done() {
            break;
        }
        turn = turn.saturating_mul(2);
    }
    let is_refuted = solver.is_done() && solver.mates().is_empty() && moves <= prover::MAX_MATE;
    Solution { lines: merge(solver.mates(), lines, task.lines), is_refuted, totals: task.totals() }
}

impl Task<'_> {
    fn begin_turn(&mut self, nodes: u64) {
        self.limits.nodes = self.nodes.load(Relaxed).saturating_add(nodes);
        self.finished = false.into();
    }
}

/// Whether `line` is as long as its score says, and mates.
fn ends_in_mate(root: &Position, line: &Variation) -> bool {
    let end = line.moves.iter().fold(root.clone(), |position, &mv| position.after(mv));
    line.score.plies_to_mate() == Some(line.moves.len()) && end.is_checkmate()
}

/// One batch of `count` lines at one depth: the proved mates, and then the best of the rest.
fn merge(mates: &[Variation], others: Vec<Variation>, count: usize) -> Vec<Variation> {
    let depth = mates.iter().chain(&others).map(|line| line.depth).max().unwrap_or(0);
    let others = others.into_iter().filter(|line| mates.iter().all(|mate| mate.moves[0] != line.moves[0]));
    mates.iter().cloned().chain(others).take(count).map(|line| Variation { depth, ..line }).collect()
}
