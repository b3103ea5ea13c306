//! A fixed search whose node count is a signature: any change to the search or the network changes it.

use std::io;
use std::sync::Arc;
use std::time::Instant;

use fearless_simd::Level as InstructionSet;

use super::{DEFAULT_HASH_MEGABYTES, Statistics};
use crate::chess::rules::Game;
use crate::engine::nnue::Network;
use crate::engine::search::{Pool, Signals, Task, TranspositionTable};

pub const DEFAULT_DEPTH: u8 = 14;

/// Openings, middlegames and endings from Passant's own games.
const POSITIONS: &str = include_str!("bench.epd");

/// Searches each position on one thread, from an empty table. Only the searches are timed.
pub fn run(
    network: &Arc<Network>,
    instruction_set: InstructionSet,
    depth: u8,
    signals: &Signals,
) -> io::Result<Statistics> {
    let (pool, mut table) = (Pool::new(1, network)?, TranspositionTable::new(DEFAULT_HASH_MEGABYTES)?);
    let mut total = Statistics::default();
    for fen in POSITIONS.lines() {
        let game = Game::from_fen(fen).map_err(io::Error::other)?;
        pool.clear(&mut table);
        let mut task = Task::new(game.positions(), &game.position().legal_moves(), &table, signals);
        task.limits.depth = crate::engine::search::MAX_DEPTH.min(depth.into());
        let start = Instant::now();
        pool.search(instruction_set, &task);
        total.time += start.elapsed();
        total.nodes += task.totals().nodes;
    }
    Ok(total)
}

/// The line that testing tools read.
pub fn summary(statistics: &Statistics) -> String {
    format!("{} nodes {} nps", statistics.nodes, statistics.nodes_per_second())
}
