//! Turns a search's progress into events.

use std::sync::{Mutex, PoisonError};

use super::{Core, Event, Line, Sink, Statistics};
use crate::chess::rules::Game;
use crate::engine::score::ScoreModel;
use crate::engine::search::{Progress, Signals, Totals, Variation};

pub struct Reporter<'a> {
    sink: &'a Sink,
    signals: &'a Signals,
    model: ScoreModel,
    state: Mutex<State>,
}

struct State {
    game: Game,
    /// The lines sent last, and the node count that went with them.
    lines: Vec<Line>,
    nodes: u64,
}

impl Core {
    pub(super) fn reporter<'a>(&'a self, game: &Game, signals: &'a Signals) -> Reporter<'a> {
        let state = Mutex::new(State { game: game.clone(), lines: Vec::new(), nodes: 0 });
        Reporter { sink: &self.sink, signals, model: self.network.score_model(), state }
    }
}

impl Reporter<'_> {
    pub fn report(&self, progress: Progress<'_>, totals: Totals) {
        let state = &mut *self.state.lock().unwrap_or_else(PoisonError::into_inner);
        let statistics = Statistics::new(totals, self.signals.elapsed());
        let event = match progress {
            Progress::Heartbeat => Event::Progress(statistics),
            Progress::RootMove { depth, mv, number } => {
                Event::CurrentMove { depth: depth as u32, mv: state.game.write_move(mv), number }
            }
            Progress::Lines(variations) => {
                let lines: Vec<Line> =
                    variations.iter().map(|found| Line::new(&mut state.game, found, self.model)).collect();
                if lines == state.lines && totals.nodes == state.nodes {
                    return;
                }
                (state.lines, state.nodes) = (lines.clone(), totals.nodes);
                Event::Lines(lines, statistics)
            }
        };
        (self.sink)(event);
    }

    /// Sees that the last lines sent are `best`, and returns the moves of the first.
    pub fn conclude(&self, best: &[Variation], totals: Totals) -> Vec<String> {
        self.report(Progress::Lines(best), totals);
        let state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        state.lines.first().map(|line| line.moves.clone()).unwrap_or_default()
    }
}
