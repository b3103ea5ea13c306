//! Positions from Passant's own games, labelled by its search, the game's result and the tablebases. No teacher.

use std::sync::Arc;

use anyhow::Result;
use fearless_simd::Level;
use passant::lab::nnue::{Network, OUTPUT_SCALE};
use passant::lab::rules::unstable::GameInternals;
use passant::lab::rules::{Ending, Game, Position};
use passant::lab::search::{Duty, Signals, Table, Task, Variation, Worker, network_units};
use passant::lab::tablebase::Tablebases;
use shakmaty::Color;

use crate::shard::Record;

/// How much of a label is the game's result. The rest is the search's score.
const RESULT_SHARE: f32 = 0.25;
/// An iteration is finished past the soft limit, but not past this many times it.
const HARD_OVER_SOFT: u64 = 10;
/// The table grows with the nodes a move.
const NODES_A_MEGABYTE: usize = 2000;
/// A label stays this far from a certain result, whose value would be infinite.
const LEAST_DOUBT: f32 = 1e-4;

/// A search on the calling thread, for playing both sides of a game.
pub struct Player {
    pub worker: Worker,
    table: Table,
    soft_nodes: u64,
}

impl Player {
    pub fn new(network: &Arc<Network>, soft_nodes: u64) -> Result<Self> {
        Ok(Self {
            worker: Worker::new(Arc::clone(network))?,
            table: Table::new(1 + soft_nodes as usize / NODES_A_MEGABYTE)?,
            soft_nodes,
        })
    }

    /// The best line in the last position of `game`, unless there is no move.
    pub fn think(&mut self, game: &[Position]) -> Option<Variation> {
        let moves = Some(game.last()?.legal_moves()).filter(|moves| !moves.is_empty())?;
        let signals = Signals::new(false);
        self.table.age();
        let mut task = Task::new(game, &moves, &self.table, &signals);
        (task.limits.soft_nodes, task.limits.nodes) = (self.soft_nodes, HARD_OVER_SOFT * self.soft_nodes);
        self.worker.search(Level::new(), &task, Duty::Main).pop()
    }
}

/// The winner, or `None` for a draw, once the game is decided.
fn result(game: &Game, tablebases: Option<&Tablebases>) -> Option<Option<Color>> {
    if game.is_over_or_claimable() {
        return Some((game.ending() == Some(Ending::Checkmate)).then_some(!game.position().turn()));
    }
    tablebases?.winner(game.position())
}

/// Blends a value for the mover with its share of the game's points, on the scale that the trainer's loss uses.
fn label(value: i32, points: f32) -> i32 {
    let expected = 1.0 / (1.0 + (-value as f32 / OUTPUT_SCALE as f32).exp());
    let blend = (expected + RESULT_SHARE * (points - expected)).clamp(LEAST_DOUBT, 1.0 - LEAST_DOUBT);
    ((blend / (1.0 - blend)).ln() * OUTPUT_SCALE as f32).round() as i32
}

pub fn play_game(player: &mut Player, start: Position, tablebases: Option<&Tablebases>, records: &mut Vec<Record>) {
    let (mut game, mut samples) = (Game::starting_at(start), Vec::new());
    let winner = loop {
        if let Some(winner) = result(&game, tablebases) {
            break winner;
        }
        let Some(line) = player.think(game.positions()) else { return };
        let (position, mv) = (game.position(), line.moves[0]);
        // A static evaluation is not meant to see captures or mates.
        if !position.in_check() && !mv.is_noisy() && !line.score.is_decisive() {
            samples.push((game.plies(), network_units(line.score, position)));
        }
        game.push(mv);
    };
    for (ply, value) in samples {
        let position = &game.positions()[ply];
        let points = winner.map_or(0.5, |winner| f32::from(winner == position.turn()));
        records.push(Record::new(position, label(value, points)));
    }
}

#[cfg(test)]
mod tests {
    use passant::lab::notation::parse_fen;

    use super::*;

    #[test]
    fn the_result_pulls_a_label_towards_itself() {
        assert_eq!([0.0, 0.5, 1.0].map(|points| label(0, points)), [-204, 0, 204]);
    }

    #[test]
    fn a_won_game_is_labelled_for_whoever_is_to_move() {
        let (mut player, mut records) = (Player::new(&Network::embedded(), 2000).unwrap(), Vec::new());
        play_game(&mut player, parse_fen("4k3/pppppppp/8/8/8/8/PPPPPPPP/R2QK2R w - -").unwrap().0, None, &mut records);
        assert!(records.len() > 5);
        for record in records {
            let mover_has_pieces = record.men().any(|(plane, _)| plane == 6 || plane == 8);
            assert!(record.value().abs() > 500 && (record.value() > 0) == mover_has_pieces);
        }
    }
}
