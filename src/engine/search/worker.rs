//! One search thread: iterative deepening, and the choice of when to stop between iterations.

use std::io;
use std::sync::Arc;

use fearless_simd::{Level as InstructionSet, dispatch};

use super::goal::{BestMove, Goal};
use super::hunt::{Hunt, Hunter};
use super::optimism::Optimism;
use super::root_move::{self, RootMove};
use super::searcher::{Duty, Searcher, ThreadData};
use super::{Progress, Task, Variation};
use crate::engine::nnue::Network;
use crate::engine::score::{Bound, Depth, Score};
use crate::engine::time::Outlook;

/// A forced move is searched this deep, in microseconds, for a score and a move to ponder on.
const FORCED_MOVE_DEPTH: Depth = 4;
/// A mate is played once the search has gone this far beyond it.
const MATE_CONFIRMATION: Depth = 12;
/// The score's trend is taken over this many iterations.
const TREND_ITERATIONS: usize = 3;

pub struct Worker {
    data: ThreadData,
    /// The score of this thread's last search, to tell how the game is going.
    last_score: Option<Score>,
    /// Made when a position is first won.
    hunter: Option<Box<Hunter>>,
}

impl Worker {
    pub fn new(network: Arc<Network>) -> io::Result<Self> {
        Ok(Self { data: ThreadData::new(network)?, last_score: None, hunter: None })
    }

    /// Returns to the state of a new worker.
    pub fn forget(&mut self) {
        self.data.forget();
        (self.last_score, self.hunter) = (None, None);
    }

    /// Searches until the task ends, and returns the best lines.
    pub fn search(&mut self, instruction_set: InstructionSet, task: &Task<'_>, duty: Duty) -> Vec<Variation> {
        let (hunt, last_score) = (Hunt::new(&mut self.hunter), self.last_score);
        let data = &mut self.data;
        let lines = dispatch!(instruction_set, simd => Searcher::new(BestMove(simd), data, task, duty).deepen(hunt, last_score));
        self.last_score = lines.first().map(|line| line.score);
        lines
    }
}

impl<G: Goal> Searcher<'_, G> {
    /// Searches ever deeper until a limit is reached, and returns the best lines. `last_score` is the last move's.
    fn deepen(&mut self, mut hunt: Hunt<'_>, last_score: Option<Score>) -> Vec<Variation> {
        self.histories.fade();
        let mut moves = self.task.root_moves.clone();
        let count = self.task.lines.clamp(1, moves.len());
        let mut best = vec![self.first_impression(&moves[0])];
        let (mut scores, mut stability) = (Vec::new(), 0);

        for depth in 1..=self.task.limits.depth.max(1) {
            self.optimism = Optimism::new(self.task.scoring.optimism, moves[0].average.unwrap_or_default());
            if self.iterate(&mut moves, count, depth).is_err() {
                if count == 1
                    && let Some(line) = salvage(&mut moves)
                {
                    best = vec![hunt.or_better(line)];
                }
                break;
            }
            stability = if best[0].moves[0] == moves[0].mv { stability + 1 } else { 0 };
            best = moves[..count].iter().filter_map(RootMove::published).collect();
            let score = moves[0].score().unwrap_or(Score::DRAW);
            hunt.take_turn(self, score);
            best[0] = hunt.or_better(best[0].clone());
            self.report(Progress::Lines(&best));

            let score = self.hunted_mate.map_or(score, |mate| mate.max(score));
            let earlier = scores.iter().rev().take(TREND_ITERATIONS).next_back().copied().unwrap_or(score);
            scores.push(score);
            let outlook = Outlook {
                node_share: root_move::node_share(&moves),
                stability,
                score_drop: ((earlier - score) + (last_score.unwrap_or(score) - score)) / 2,
            };
            self.vote_to_stop(self.has_thought_enough(score, &outlook));
            if self.task.is_over() || self.duty == Duty::Main && self.has_met_limit(score) {
                break;
            }
        }
        self.share_nodes();
        self.add_reply(&mut best[0]);
        best
    }

    /// A move that failed high has no line, but the GUI still wants a move to ponder on.
    fn add_reply(&self, line: &mut Variation) {
        if let [mv] = line.moves[..] {
            let child = self.task.root().after(mv);
            let reply = self.table.probe(self.keys.of(&child, 1)).best_move;
            line.moves.extend(reply.filter(|&reply| child.is_legal(reply)));
        }
    }

    fn has_met_limit(&self, score: Score) -> bool {
        let limits = self.task.limits;
        limits.mate.is_some_and(|moves| score.mates_within(moves)) || self.nodes >= limits.soft_nodes
    }

    /// Whether this thread would play its move now. Time spent pondering counts, though the clock was not charged.
    fn has_thought_enough(&self, score: Score, outlook: &Outlook) -> bool {
        let Some(limit) = self.task.limits.budget.and_then(|budget| budget.soft_limit(outlook)) else { return false };
        let is_forced = self.task.root_moves.len() == 1 && self.root_depth >= FORCED_MOVE_DEPTH;
        let is_confirmed = |plies| self.root_depth >= 2 * plies as Depth + MATE_CONFIRMATION;
        is_forced || score.plies_to_mate().is_some_and(is_confirmed) || self.task.signals.elapsed() >= limit
    }
}

/// What an unfinished iteration still shows: a move that has held its score or beaten it.
fn salvage(moves: &mut [RootMove]) -> Option<Variation> {
    root_move::sort(moves);
    // A loss is not proven while other moves are unsearched, and a bound on a mate lacks its line.
    let sound = |line: &Variation| match line.bound {
        Bound::Exact => !line.score.is_loss(),
        Bound::Lower => !line.score.is_decisive(),
        Bound::Upper => false,
    };
    moves[0].line.as_ref().filter(|line| sound(line)).and(moves[0].published())
}
