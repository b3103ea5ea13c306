//! Positions from inside Passant's own search trees, as it plays itself. These are what a network is asked about.

use fastrand::Rng;
use fearless_simd::{Level, dispatch};
use passant::lab::rules::Position;

use crate::sampling::{Referee, Sampler};
use crate::self_play::Player;

/// Few nodes make for many games, and variety matters more than the quality of play.
pub const SOFT_NODES: u64 = 150;
/// One in this many evaluated positions is offered as a sample.
const SAMPLE_ONE_IN: u32 = 7;

pub fn play_game(player: &mut Player, start: Position, sampler: &mut Sampler<'_>, rng: &mut Rng) {
    let (mut game, mut referee) = (vec![start], Referee::new(rng));
    player.worker.evaluated.get_or_insert_default();
    while let Some(best) = player.think(&game) {
        for position in player.worker.evaluated.iter_mut().flat_map(|evaluated| evaluated.drain(..)) {
            if rng.u32(..SAMPLE_ONE_IN) == 0 && Sampler::wants(&position, rng) {
                let value = dispatch!(Level::new(), simd => sampler.labeller.value(simd, &position));
                sampler.keep(&position, value);
            }
        }
        let next = game[game.len() - 1].after(best.moves[0]);
        if referee.stops(&next, best.score.0) {
            return;
        }
        game.push(next);
    }
}
