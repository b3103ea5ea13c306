//! One iteration: each line is searched in an aspiration window, which widens until the score lies inside it.

use super::goal::Goal;
use super::node::{Node, Pv, Query};
use super::root::TALKATIVE_AFTER;
use super::root_move::{self, RootMove};
use super::searcher::{Searched, Searcher};
use super::{Progress, Variation, params};
use crate::engine::score::{Bound, Depth, Score};

const ASPIRATION_MIN_DEPTH: Depth = 4;
/// A window widens by one unit for each this much of the score squared, as large scores swing more.
const ASPIRATION_SWING: i32 = 16_000;
const MAX_FAIL_HIGH_REDUCTION: Depth = 4;

impl<G: Goal> Searcher<'_, G> {
    /// Searches the best `count` lines to `depth`.
    pub(super) fn iterate(&mut self, moves: &mut [RootMove], count: usize, depth: Depth) -> Searched<()> {
        self.root_depth = depth;
        moves.iter_mut().for_each(|root| root.last_score = root.score());
        (0..count).try_for_each(|line| self.search_line(moves, line))
    }

    /// A legal move and a score, in case even the first iteration is cut short.
    pub(super) fn first_impression(&mut self, root: &RootMove) -> Variation {
        let node = &mut Node::new::<Pv>(self.task.root(), Query::window(-Score::INFINITE, Score::INFINITE, 0));
        self.evaluate(node);
        let score = root.verdict.map_or(self.stack(0).eval.unwrap_or(Score::DRAW), |verdict| verdict.score);
        Variation { moves: vec![root.mv], score, bound: Bound::Exact, depth: 0, selective_depth: 0 }
    }

    /// Finds the best of the moves from `line` on, and puts it in its place.
    fn search_line(&mut self, moves: &mut [RootMove], line: usize) -> Searched<()> {
        // Only moves that the tablebases rank alike compete.
        let end = line + moves[line..].iter().take_while(|root| root.rank() == moves[line].rank()).count();
        let (mut alpha, mut beta, mut delta) = (-Score::INFINITE, Score::INFINITE, params::aspiration_window());
        // Aspiration: the score will probably stay near the last, and a narrow window cuts off far more.
        if let Some(guess) = moves[line].average
            && self.root_depth >= ASPIRATION_MIN_DEPTH
        {
            delta += guess.0 * guess.0 / ASPIRATION_SWING;
            (alpha, beta) = ((guess - delta).max(alpha), (guess + delta).min(beta));
        }
        let mut fail_highs = 0;
        self.selective_depth = 0;
        loop {
            let depth = (self.root_depth - fail_highs.min(MAX_FAIL_HIGH_REDUCTION)).max(1);
            let score = self.search_root(&mut moves[line..end], line, Query::window(alpha, beta, depth))?;
            root_move::sort(&mut moves[line..end]);
            // After a failure the window moves with the score, and its far side follows.
            if score <= alpha {
                (beta, alpha, fail_highs) = (alpha, (score - delta).max(-Score::INFINITE), 0);
                self.vote_to_stop(false);
            } else if score >= beta {
                (alpha, beta) = ((beta - delta).max(alpha), (score + delta).min(Score::INFINITE));
                fail_highs = if score.is_decisive() { 0 } else { fail_highs + 1 };
            } else {
                root_move::sort(&mut moves[..=line]);
                return Ok(());
            }
            delta += (delta * params::aspiration_growth() / 100).max(1);
            let is_open = !score.is_decisive() && self.hunted_mate.is_none();
            if self.task.lines == 1 && is_open && self.task.signals.elapsed() >= TALKATIVE_AFTER {
                self.report(Progress::Lines(moves[0].published().as_slice()));
            }
        }
    }
}
