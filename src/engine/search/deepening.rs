//! Iterative deepening with aspiration windows, and the choice of when to stop between iterations.

use fearless_simd::Simd;

use super::node::{Node, Pv, Query};
use super::root::{self, RootMove, TALKATIVE_AFTER};
use super::worker::{Duty, Searched, Searcher};
use super::{Progress, Variation, params};
use crate::engine::score::{Bound, Depth, Score};
use crate::engine::time::Outlook;

const ASPIRATION_MIN_DEPTH: Depth = 4;
/// A window widens by one unit for each this much of the score squared, as large scores swing more.
const ASPIRATION_SWING: i32 = 16_000;
const MAX_FAIL_HIGH_REDUCTION: Depth = 3;
/// A forced move is searched this deep, in microseconds, for a score and a move to ponder on.
const FORCED_MOVE_DEPTH: Depth = 4;
/// A mate is played once the search has gone this far beyond it.
const MATE_CONFIRMATION: Depth = 12;
/// The score's trend is taken over this many iterations.
const TREND_ITERATIONS: usize = 3;

impl<S: Simd> Searcher<'_, S> {
    /// Searches ever deeper until a limit is reached, and returns the best lines. `last_score` is the last move's.
    pub(super) fn deepen(&mut self, last_score: Option<Score>) -> Vec<Variation> {
        let mut moves = self.task.root_moves.clone();
        let count = self.task.lines.clamp(1, moves.len());
        let mut best = vec![self.first_impression(&moves[0])];
        let (mut scores, mut stability) = (Vec::new(), 0);

        while let Some(depth) = self.next_depth() {
            if self.iterate(&mut moves, count, depth).is_err() {
                if count == 1
                    && let Some(line) = salvage(&mut moves)
                {
                    best = vec![line];
                    self.prefer_quarry(&mut best[0]);
                }
                break;
            }
            let holds = best[0].moves[0] == moves[0].mv && !self.is_disputed(moves[0].mv);
            stability = if holds { stability + 1 } else { 0 };
            best = moves[..count].iter().filter_map(RootMove::published).collect();
            let score = moves[0].score().unwrap_or(Score::DRAW);
            self.offer_hunt(score);
            self.prefer_quarry(&mut best[0]);
            if !self.is_silent() {
                self.report(Progress::Lines(&best));
            }

            let score = self.quarry.as_ref().map_or(score, |mate| mate.score.max(score));
            let earlier = scores.iter().rev().take(TREND_ITERATIONS).next_back().copied().unwrap_or(score);
            scores.push(score);
            self.share_score(score);
            let outlook = Outlook {
                node_share: root::node_share(&moves),
                stability,
                score_drop: ((earlier - score) + (last_score.unwrap_or(score) - score)) / 2,
            };
            let is_done = match self.duty {
                Duty::Main => self.has_thought_enough(score, &outlook),
                Duty::Deputy => self.ends_for_team(moves[0].mv, &outlook),
                Duty::Helper => false,
            };
            if is_done {
                break;
            }
        }
        self.share_nodes();
        self.add_reply(&mut best[0]);
        best
    }

    fn next_depth(&self) -> Option<Depth> {
        let limit = self.task.limits.depth.max(1);
        (self.root_depth < limit).then(|| self.depth_in_team(self.root_depth + 1).min(limit))
    }

    /// Searches the best `count` lines to `depth`.
    pub(super) fn iterate(&mut self, moves: &mut [RootMove], count: usize, depth: Depth) -> Searched<()> {
        self.root_depth = depth;
        moves.iter_mut().for_each(|root| root.last_score = root.score());
        (0..count).try_for_each(|line| self.search_line(moves, line))
    }

    /// A move that failed high has no line, but the GUI still wants a move to ponder on.
    fn add_reply(&self, line: &mut Variation) {
        if let [mv] = line.moves[..] {
            let child = self.task.root().after(mv);
            line.moves.extend(self.table.probe(child.key()).best_move.filter(|&reply| child.is_legal(reply)));
        }
    }

    /// A legal move and a score, in case even the first iteration is cut short.
    fn first_impression(&mut self, root: &RootMove) -> Variation {
        let node = &mut Node::new::<Pv>(self.task.root(), Query::window(-Score::INFINITE, Score::INFINITE, 0));
        self.evaluate(node);
        let score = root.verdict.map_or(self.frame(0).eval.unwrap_or(Score::DRAW), |verdict| verdict.score);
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
            root::sort(&mut moves[line..end]);
            self.advise(moves[0].mv, score > alpha);
            if score <= alpha {
                (beta, alpha, fail_highs) = (Score((alpha.0 + beta.0) / 2), (score - delta).max(-Score::INFINITE), 0);
                self.stop_on_ponder_hit = false;
            } else if score >= beta {
                beta = (score + delta).min(Score::INFINITE);
                fail_highs = if score.is_decisive() { 0 } else { fail_highs + 1 };
            } else {
                root::sort(&mut moves[..=line]);
                return Ok(());
            }
            delta += (delta * params::aspiration_growth() / 100).max(1);
            let is_open = !score.is_decisive() && self.quarry.is_none();
            if self.task.lines == 1 && is_open && self.task.signals.elapsed() >= TALKATIVE_AFTER {
                self.report(Progress::Lines(moves[0].published().as_slice()));
            }
        }
    }

    fn has_thought_enough(&mut self, score: Score, outlook: &Outlook) -> bool {
        let (limits, mate) = (self.task.limits, score.plies_to_mate());
        let mate_found = limits.mate.is_some_and(|moves| score.mates_within(moves));
        if mate_found || self.nodes >= limits.soft_nodes || self.task.is_out_of_time() {
            return true;
        }
        let Some(is_late) = self.task.is_past_soft_limit(outlook) else { return false };
        let forced = self.task.root_moves.len() == 1 && self.root_depth >= FORCED_MOVE_DEPTH;
        let mate_confirmed = mate.is_some_and(|plies| self.root_depth >= 2 * plies as Depth + MATE_CONFIRMATION);
        self.stop_on_ponder_hit = forced || mate_confirmed || is_late;
        self.stop_on_ponder_hit && !self.task.signals.is_pondering()
    }
}

/// What an unfinished iteration still shows: a move that has held its score or beaten it.
fn salvage(moves: &mut [RootMove]) -> Option<Variation> {
    root::sort(moves);
    // A loss is not proven while other moves are unsearched, and a bound on a mate lacks its line.
    let sound = |line: &Variation| match line.bound {
        Bound::Exact => !line.score.is_loss(),
        Bound::Lower => !line.score.is_decisive(),
        Bound::Upper => false,
    };
    moves[0].line.as_ref().filter(|line| sound(line)).and(moves[0].published())
}
