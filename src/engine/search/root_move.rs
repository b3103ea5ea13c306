//! What is known of each move at the root.

use std::cmp::Reverse;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::chess::rules::Move;
use crate::engine::score::{Bound, Depth, Ply, Score};
use crate::engine::tablebase::Verdict;

/// A root move with its score and the play expected to follow.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variation {
    pub moves: Vec<Move>,
    pub score: Score,
    pub bound: Bound,
    pub depth: Depth,
    pub selective_depth: Ply,
}

#[derive(Clone)]
pub struct RootMove {
    pub mv: Move,
    /// The latest result, unless the move is only known to be worse than another.
    pub line: Option<Variation>,
    /// Its score when the last iteration ended.
    pub last_score: Option<Score>,
    /// Its scores over the iterations, smoothed. The next window opens around this.
    pub average: Option<Score>,
    /// The nodes that all threads have spent on it. Clones share the count.
    pub nodes: Arc<AtomicU64>,
    pub verdict: Option<Verdict>,
}

impl RootMove {
    pub fn new(mv: Move) -> Self {
        Self { mv, line: None, last_score: None, average: None, nodes: Arc::default(), verdict: None }
    }

    pub fn score(&self) -> Option<Score> {
        self.line.as_ref().map(|line| line.score)
    }

    pub fn rank(&self) -> i32 {
        self.verdict.map_or(0, |verdict| verdict.rank)
    }

    /// The line as the outside world should see it: the tablebases know better than any score short of mate.
    pub fn published(&self) -> Option<Variation> {
        let line = self.line.clone()?;
        Some(match self.verdict {
            Some(verdict) if line.score.plies_to_mate().is_none() => {
                Variation { score: verdict.score, bound: Bound::Exact, ..line }
            }
            _ => line,
        })
    }
}

/// Best first. The sort is stable, so moves without a score keep their order.
pub fn sort(moves: &mut [RootMove]) {
    moves.sort_by_key(|root| Reverse((root.rank(), root.score())));
}

/// The first move's part of all the nodes. One thread's own would mislead, as it skips what the others have searched.
pub fn node_share(moves: &[RootMove]) -> f64 {
    let nodes = |root: &RootMove| root.nodes.load(Relaxed);
    nodes(&moves[0]) as f64 / moves.iter().map(nodes).sum::<u64>().max(1) as f64
}
