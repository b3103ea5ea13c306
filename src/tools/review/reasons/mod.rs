//! Why a move was bad, in words. Nothing is said that the engine's line does not show on the board.

mod endings;
mod material;
mod motifs;
mod swing;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};
use shakmaty::Color;

use super::Value;
use crate::chess::rules::{Game, Move};
use crate::engine::tablebase::Tablebases;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    MateMissed,
    MateAllowed,
    Hanging,
    Fork,
    Pin,
    Skewer,
    DiscoveredAttack,
    /// Material changes hands in the line, by none of the above.
    Material,
    DrawMissed,
    DrawAllowed,
    Tablebase,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reason {
    pub kind: Kind,
    /// Whether the move passed up a chance, and did not give one.
    pub missed: bool,
    pub text: String,
}

/// A line of play and what it is worth.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub value: Value,
    pub line: Vec<Move>,
}

/// A move beside the best one. Both lines start in the last position of `game`.
pub struct Case<'a> {
    pub game: &'a Game,
    pub best: Outcome,
    pub played: Outcome,
    pub tablebases: Option<&'a Tablebases>,
}

impl Reason {
    /// What it is counted as among a player's mistakes.
    pub fn label(&self) -> &'static str {
        let [allowed, missed] = match self.kind {
            Kind::MateMissed | Kind::MateAllowed => ["mate allowed", "mate missed"],
            Kind::Hanging => ["material left hanging", "hanging material missed"],
            Kind::Fork => ["fork allowed", "fork missed"],
            Kind::Pin => ["pin allowed", "pin missed"],
            Kind::Skewer => ["skewer allowed", "skewer missed"],
            Kind::DiscoveredAttack => ["discovered attack allowed", "discovered attack missed"],
            Kind::Material => ["other loss of material", "other win of material missed"],
            Kind::DrawMissed | Kind::DrawAllowed => ["draw allowed", "draw missed"],
            Kind::Tablebase => ["tablebase result thrown away"; 2],
        };
        if self.missed { missed } else { allowed }
    }
}

impl Case<'_> {
    pub fn mover(&self) -> Color {
        self.game.position().turn()
    }

    pub fn loss(&self) -> f64 {
        self.best.value.points_for(self.mover()) - self.played.value.points_for(self.mover())
    }

    pub fn reason(&self) -> Option<Reason> {
        // A draw on the spot is plainer than the tables' verdict, and one at the end of a line is less so.
        let draw_at_once = || self.draw().filter(|_| self.drawn_by(&self.played).is_some_and(|(_, plies)| plies == 1));
        self.mate()
            .or_else(draw_at_once)
            .or_else(|| self.tablebase())
            .or_else(|| self.draw())
            .or_else(|| self.material())
    }
}
