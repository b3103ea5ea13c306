//! Positions from inside Passant's own search trees, as it plays itself. These are what a network is asked about.

use std::sync::Arc;

use anyhow::Result;
use fastrand::Rng;
use fearless_simd::{Level, dispatch};
use passant::lab::eval::Network;
use passant::lab::rules::Position;
use passant::lab::search::{Signals, Table, Task, Worker};

use crate::sampling::{Referee, Sampler};

/// Few nodes make for many games, and variety matters more than the quality of play.
const SOFT_NODES: u64 = 150;
const HARD_NODES: u64 = 1500;
/// One in this many evaluated positions is offered as a sample.
const SAMPLE_ONE_IN: u32 = 7;

pub struct TreePlayer {
    worker: Worker,
    table: Table,
}

impl TreePlayer {
    pub fn new(network: &Arc<Network>) -> Result<Self> {
        let mut worker = Worker::new(Arc::clone(network))?;
        worker.evaluated = Some(Vec::new());
        Ok(Self { worker, table: Table::new(1)? })
    }

    pub fn play_game(&mut self, start: Position, sampler: &mut Sampler<'_>, rng: &mut Rng) {
        let (mut game, mut referee, signals) = (vec![start], Referee::new(rng), Signals::new(false));
        loop {
            let mut position = game[game.len() - 1].clone();
            let moves = position.legal_moves();
            if moves.is_empty() {
                return;
            }
            self.table.age();
            let mut task = Task::new(&game, &moves, &self.table, &signals);
            (task.limits.soft_nodes, task.limits.nodes) = (SOFT_NODES, HARD_NODES);
            let best = self.worker.search(Level::new(), &task, true).swap_remove(0);
            for position in self.worker.evaluated.iter_mut().flat_map(|evaluated| evaluated.drain(..)) {
                if rng.u32(..SAMPLE_ONE_IN) == 0 && Sampler::wants(&position, rng) {
                    let value = dispatch!(Level::new(), simd => sampler.labeller.value(simd, &position));
                    sampler.keep(&position, value);
                }
            }
            position.play(best.moves[0]);
            if referee.stops(&position, best.score.0) {
                return;
            }
            game.push(position);
        }
    }
}
