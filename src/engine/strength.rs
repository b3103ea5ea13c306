//! The engine at a playing level.

use std::sync::Arc;

use super::Core;
use crate::chess::rules::{Game, Move};
use crate::engine::nnue::Network;
use crate::engine::search::{SearchLimits, Signals, Totals};
use crate::engine::skill::{Choice, Question, SkillLevel, SkillPlayer};

pub struct Strength {
    pub is_limited: bool,
    pub by_elo: SkillLevel,
    pub by_skill: Option<SkillLevel>,
    /// `None` gives each game a seed of its own.
    pub seed: Option<u64>,
    game_seed: u64,
    /// Made when a level is chosen, so that no move pays for it.
    player: Option<SkillPlayer>,
}

impl Default for Strength {
    fn default() -> Self {
        Self { is_limited: false, by_elo: SkillLevel::DEFAULT, by_skill: None, seed: None, game_seed: 0, player: None }
    }
}

impl Strength {
    /// `None` is full strength.
    pub fn level(&self) -> Option<SkillLevel> {
        if self.is_limited { Some(self.by_elo) } else { self.by_skill }
    }

    pub fn new_game(&mut self) {
        self.game_seed = fastrand::u64(..);
    }

    pub fn change_network(&mut self, network: &Arc<Network>) -> std::io::Result<()> {
        if self.player.is_some() {
            self.player = Some(SkillPlayer::new(network)?);
        }
        Ok(())
    }
}

impl Core {
    pub(super) fn set_strength(&mut self, change: impl FnOnce(&mut Strength)) {
        change(&mut self.strength);
        if self.strength.level().is_some() && self.strength.player.is_none() {
            match SkillPlayer::new(self.network()) {
                Ok(player) => self.strength.player = Some(player),
                Err(error) => self.notice(format!("cannot play at a level: {error}; playing at full strength")),
            }
        }
    }

    /// The moves of the level's line, or `None` at full strength.
    pub(super) fn play_at_level(
        &mut self,
        game: &Game,
        moves: &[Move],
        limits: SearchLimits,
        signals: &Signals,
    ) -> Option<Vec<String>> {
        let question = Question {
            game,
            moves,
            level: self.strength.level()?,
            seed: self.strength.seed.unwrap_or(self.strength.game_seed),
            limits,
            signals,
        };
        let Choice { line, nodes } = self.strength.player.as_mut()?.choose(&question);
        Some(self.reporter(game, signals).conclude(&[line], Totals { nodes, ..Totals::default() }))
    }
}
