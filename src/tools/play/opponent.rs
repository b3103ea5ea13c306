//! The engine as a player at the board: its moves, its claims, its answer to an offer, and its hints.

use std::io;
use std::time::Duration;

use shakmaty::Color;

use crate::chess::rules::{Claim, Move};
use crate::engine::nnue::Network;
use crate::engine::score::{Evaluation, WinModel};
use crate::engine::search::{SearchLimits, Signals, Variation};
use crate::engine::skill::{Question, SkillLevel, SkillPlayer};
use crate::engine::time::ClockManager;
use crate::tools::arbiter::Arbiter;
use crate::tools::review::Value;
use crate::tools::review::reasons::Outcome;

/// In centipawns: a game within this of zero is level, and the engine gladly draws one in which it is this far behind.
const LEVEL: i32 = 25;
const WORSE: i32 = -100;
/// A level game is played on until this move, or until this little material is left, in pawns.
const PLAYED_OUT_MOVE: u32 = 30;
const PLAYED_OUT_MATERIAL: usize = 26;

/// What the engine does with its turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    Move(Move),
    /// With the move that it announces, if it needs one.
    Claim(Claim, Option<Move>),
}

pub struct Opponent {
    player: SkillPlayer,
}

impl Opponent {
    pub fn new() -> io::Result<Self> {
        Ok(Self { player: SkillPlayer::new(&Network::embedded())? })
    }

    /// The game must not be over.
    fn think(&mut self, arbiter: &Arbiter, level: SkillLevel, seed: u64) -> Variation {
        let (game, moves, signals) = (arbiter.game(), arbiter.permitted_moves(), Signals::new(false));
        let reading = arbiter.clock().map(|clock| clock.reading(game.position().turn()));
        let budget = reading.map(|reading| ClockManager::default().budget(reading, Duration::ZERO));
        let limits = SearchLimits { budget, ..SearchLimits::default() };
        self.player.choose(&Question { game, moves: &moves, level, seed, limits, signals: &signals }).line
    }

    /// How the game stands for `color` if it goes on, in centipawns. Every level judges draws soundly.
    fn prospects(&mut self, arbiter: &Arbiter, color: Color) -> i32 {
        let (position, score) = (arbiter.game().position(), self.think(arbiter, SkillLevel::MAX, 0).score);
        let score = if position.turn() == color { score } else { -score };
        match WinModel::for_material(position.material()).evaluation(score) {
            Evaluation::Centipawns(centipawns) => centipawns,
            Evaluation::Mate(moves) => moves.signum() * i32::MAX,
        }
    }

    /// The best line, and what it is worth.
    pub(super) fn hint(&mut self, arbiter: &Arbiter) -> Outcome {
        let (position, Variation { score, moves, .. }) =
            (arbiter.game().position(), self.think(arbiter, SkillLevel::MAX, 0));
        let evaluation = WinModel::for_material(position.material()).evaluation(score);
        Outcome { value: Value::of(evaluation, position.turn()), line: moves }
    }

    /// Claims a draw if it can and is not ahead, and otherwise moves.
    pub(super) fn decide(&mut self, arbiter: &Arbiter, level: SkillLevel, seed: u64) -> Decision {
        let mut announcements = std::iter::once(None).chain(arbiter.permitted_moves().into_iter().map(Some));
        let claim = announcements.find_map(|mv| Some(Decision::Claim(*arbiter.valid_claims(mv).first()?, mv)));
        match claim {
            Some(claim) if self.prospects(arbiter, arbiter.game().position().turn()) <= LEVEL => claim,
            _ => Decision::Move(self.think(arbiter, level, seed).moves[0]),
        }
    }

    /// Accepts a draw as `color`, or says why not.
    pub(super) fn consider_draw(&mut self, arbiter: &Arbiter, color: Color) -> Result<(), &'static str> {
        let position = arbiter.game().position();
        let played_out = position.fullmoves() >= PLAYED_OUT_MOVE || position.material() <= PLAYED_OUT_MATERIAL;
        match self.prospects(arbiter, color) {
            lead if lead > LEVEL => Err("it likes its position"),
            lead if lead > WORSE && !played_out => Err("there is plenty of play left"),
            _ => Ok(()),
        }
    }
}
