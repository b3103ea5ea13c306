//! What an engine tells.

use std::time::Duration;

use crate::chess::rules::{Game, Position};
use crate::engine::score::{Bound, Evaluation, ScoreModel, Wdl};
use crate::engine::search::{Totals, Variation};

/// Moves are in UCI notation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// The best lines so far, best first. With no legal move there is one line, of no moves.
    Lines(Vec<Line>, Statistics),
    /// The root move that a long search has reached, numbered from one.
    #[non_exhaustive]
    CurrentMove { depth: u32, mv: String, number: usize },
    /// Sent about once a second when there is no other news.
    Progress(Statistics),
    /// The end of a search. There is no best move if there is no legal one.
    #[non_exhaustive]
    BestMove { best: Option<String>, ponder: Option<String> },
    /// The answer to a ping.
    Ready,
    /// A remark for the user, such as that a move came from the book.
    Notice(String),
    /// Why a setting was refused, or the hash was not saved or loaded.
    Refusal(String),
}

/// A move and the play expected to follow, scored for the side to move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    pub depth: u32,
    pub selective_depth: u32,
    pub score: Evaluation,
    pub bound: Bound,
    pub wdl: Wdl,
    pub moves: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    pub nodes: u64,
    pub time: Duration,
    pub tablebase_hits: u64,
    /// In thousandths.
    pub hash_full: u16,
}

impl Statistics {
    pub(super) fn new(totals: Totals, time: Duration) -> Self {
        Self { nodes: totals.nodes, time, tablebase_hits: totals.tablebase_hits, hash_full: totals.permille_full }
    }

    pub fn nodes_per_second(&self) -> u64 {
        (u128::from(self.nodes) * 1_000_000 / self.time.as_micros().max(1)) as u64
    }
}

impl Line {
    /// Cuts the variation where the game would end. `game` is left as it was.
    pub(super) fn new(game: &mut Game, variation: &Variation, model: ScoreModel) -> Self {
        let model = model.at(game.position().material());
        let mut moves = Vec::new();
        for &mv in &variation.moves {
            moves.push(game.write_move(mv));
            game.push(mv);
            if game.is_over_or_claimable() {
                break;
            }
        }
        moves.iter().for_each(|_| _ = game.take_back());
        Self {
            depth: variation.depth as u32,
            selective_depth: variation.selective_depth as u32,
            score: model.evaluation(variation.score),
            bound: variation.bound,
            wdl: possible(model.wdl(variation.score), game.position()),
            moves,
        }
    }
}

/// A side that cannot mate has no chance to win, whatever the score.
fn possible(chances: Wdl, position: &Position) -> Wdl {
    let chance = |side, chance| if position.lacks_mating_material(side) { 0 } else { chance };
    let (win, loss) = (chance(position.turn(), chances.win), chance(!position.turn(), chances.loss));
    Wdl { win, draw: 1000 - win - loss, loss }
}
