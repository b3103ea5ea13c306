//! Why a move was bad, or good, in words. Nothing is said that the board or the engine's line does not show.
//!
//! [`Case::reason`] compares a move with the best one, and [`Outcome::merit`] tells of one line alone. Neither
//! searches.

mod board;
mod endings;
mod line;
mod material;
mod merit;
mod motifs;
mod positional;
mod swing;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};
use shakmaty::Color;

use self::line::Play;
pub use self::merit::point_of;
use super::Value;
use crate::chess::rules::{Game, Move};
use crate::engine::tablebase::Tablebases;

pub const POSITIONAL: &str = "positional";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    MateMissed,
    MateAllowed,
    Hanging,
    IgnoredThreat,
    Fork,
    Pin,
    Skewer,
    DiscoveredAttack,
    MateThreat,
    BackRank,
    KingAttack,
    TrappedPiece,
    RemovedDefender,
    OverloadedDefender,
    InBetweenMove,
    PassedPawn,
    /// Material changes hands in the line, by none of the above.
    Material,
    Perpetual,
    DrawMissed,
    DrawAllowed,
    LostEnding,
    Tablebase,
    /// No tactic holds.
    Positional,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reason {
    pub kind: Kind,
    /// Whether the move passed up a chance, and did not give one.
    pub missed: bool,
    pub text: String,
    /// The plies that make the point: of the best line if it was missed, and otherwise of the line played.
    #[serde(default)]
    pub plies: usize,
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

impl Kind {
    /// How a sentence about this tactic starts.
    fn opening(self, missed: bool) -> String {
        let name = match (self, missed) {
            (Self::TrappedPiece, false) => return "It gets a piece trapped".into(),
            (Self::PassedPawn, false) => return "It lets a pawn through".into(),
            (Self::TrappedPiece, _) => "a chance to trap a piece",
            (Self::PassedPawn, _) => "a chance to get a pawn through",
            (Self::Fork, _) => "a fork",
            (Self::Pin, _) => "a pin",
            (Self::Skewer, _) => "a skewer",
            (Self::DiscoveredAttack, _) => "a discovered attack",
            (Self::MateThreat, _) => "a mate threat",
            (Self::KingAttack, _) => "an attack on the king",
            (Self::BackRank, _) => "a tactic on the weak back rank",
            (Self::RemovedDefender, _) => "the removal of a defender",
            (Self::OverloadedDefender, _) => "a tactic against an overloaded defender",
            (Self::InBetweenMove, _) => "an in-between move",
            _ => "a tactic",
        };
        format!("It {} {name}", if missed { "misses" } else { "allows" })
    }

    /// Whether it names something that can be practised.
    pub fn is_motif(self) -> bool {
        !matches!(self, Self::Material | Self::Positional)
    }
}

impl Reason {
    /// What it is counted as among a player's mistakes.
    pub fn label(&self) -> &'static str {
        let [allowed, missed] = match self.kind {
            Kind::MateMissed | Kind::MateAllowed => ["mate allowed", "mate missed"],
            Kind::Hanging => ["material left hanging", "hanging material missed"],
            Kind::IgnoredThreat => ["threat ignored"; 2],
            Kind::Fork => ["fork allowed", "fork missed"],
            Kind::Pin => ["pin allowed", "pin missed"],
            Kind::Skewer => ["skewer allowed", "skewer missed"],
            Kind::DiscoveredAttack => ["discovered attack allowed", "discovered attack missed"],
            Kind::MateThreat => ["mate threat allowed", "mate threat missed"],
            Kind::BackRank => ["back rank left weak", "weak back rank missed"],
            Kind::KingAttack => ["king attack allowed", "king attack missed"],
            Kind::TrappedPiece => ["piece trapped", "trap missed"],
            Kind::RemovedDefender => ["defender removed", "removal of a defender missed"],
            Kind::OverloadedDefender => ["defender overloaded", "overloaded defender missed"],
            Kind::InBetweenMove => ["in-between move allowed", "in-between move missed"],
            Kind::PassedPawn => ["pawn let through", "promotion missed"],
            Kind::Material => ["other loss of material", "other win of material missed"],
            Kind::Perpetual => ["perpetual check allowed", "perpetual check missed"],
            Kind::DrawMissed | Kind::DrawAllowed => ["draw allowed", "draw missed"],
            Kind::LostEnding => ["trade into a lost ending", "trade into a won ending missed"],
            Kind::Tablebase => ["tablebase result thrown away"; 2],
            Kind::Positional => [POSITIONAL; 2],
        };
        if self.missed { missed } else { allowed }
    }
}

impl Case<'_> {
    pub fn side_to_move(&self) -> Color {
        self.game.position().turn()
    }

    pub fn loss(&self) -> f64 {
        self.best.value.points_for(self.side_to_move()) - self.played.value.points_for(self.side_to_move())
    }

    fn play(&self, outcome: &Outcome) -> Play {
        Play::new(self.game.position(), &outcome.line)
    }

    /// Why the move played is worse than the best. `None` only if a line has no move.
    pub fn reason(&self) -> Option<Reason> {
        self.best.line.first().and(self.played.line.first())?;
        // A draw on the spot is plainer than the tables' verdict, and one at the end of a line is less so.
        let draw_at_once = || self.draw().filter(|reason| !reason.missed && reason.plies == 1);
        self.mate()
            .or_else(draw_at_once)
            .or_else(|| self.tablebase())
            .or_else(|| self.perpetual())
            .or_else(|| self.new_piece_taken())
            .or_else(|| self.draw())
            .or_else(|| match (self.material(), self.lost_ending()) {
                // What a lost ending costs in the long run is the trade's doing.
                (Some(material), Some(ending)) if material.plies > ending.plies => Some(ending),
                (material, ending) => material.or(ending),
            })
            .or_else(|| self.attack())
            .or_else(|| self.piece_left())
            .or_else(|| Some(self.positional()))
    }
}
