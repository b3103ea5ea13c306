//! Scores from White's side, and what they are worth in a game between people.

use std::fmt;

use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize};
use shakmaty::Color;

use crate::engine::score::{CENTIPAWNS_PER_PAWN, Evaluation};

/// The logistic curve that Lichess fitted to its players' results, per centipawn. People go wrong far more than
/// engines do, so it is much flatter than the engine's own win/draw/loss model.
const HUMAN_SLOPE: f64 = 0.00368;

/// What a position is worth, for White.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Value {
    Centipawns(i32),
    /// In this many moves, which is zero if the mate is on the board.
    WhiteMates(u32),
    BlackMates(u32),
}

/// A value as the JSON key `cp` or `mate`.
#[derive(Clone, Copy, Debug)]
pub struct Keyed(pub Value);

impl Value {
    pub const DRAW: Self = Self::Centipawns(0);

    pub fn of(evaluation: Evaluation, side: Color) -> Self {
        match evaluation {
            Evaluation::Centipawns(centipawns) => Self::Centipawns(side.fold_wb(centipawns, -centipawns)),
            Evaluation::Mate(moves) => Self::mate(if moves > 0 { side } else { !side }, moves.unsigned_abs()),
        }
    }

    pub fn mate(winner: Color, moves: u32) -> Self {
        winner.fold_wb(Self::WhiteMates(moves), Self::BlackMates(moves))
    }

    pub fn mate_for(self, color: Color) -> Option<u32> {
        match (self, color) {
            (Self::WhiteMates(moves), Color::White) | (Self::BlackMates(moves), Color::Black) => Some(moves),
            _ => None,
        }
    }

    pub fn centipawns_for(self, color: Color) -> Option<i32> {
        if let Self::Centipawns(centipawns) = self {
            Some(color.fold_wb(centipawns, centipawns.saturating_neg()))
        } else {
            None
        }
    }

    /// The same outcome, seen from before the move by `side` that led to it.
    pub fn before_move_by(self, side: Color) -> Self {
        self.mate_for(side).map_or(self, |moves| Self::mate(side, moves + 1))
    }

    /// The result that `color` may expect, from 0 for a sure loss to 100 for a sure win.
    pub fn points_for(self, color: Color) -> f64 {
        match self.centipawns_for(color) {
            Some(centipawns) => 100.0 / (1.0 + (-HUMAN_SLOPE * f64::from(centipawns)).exp()),
            None => self.mate_for(color).map_or(0.0, |_| 100.0),
        }
    }

    pub fn keyed(self) -> Keyed {
        Keyed(self)
    }
}

/// `+0.35`, `#3` or `#-3`.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match *self {
            Self::DRAW => "0.00".into(),
            Self::Centipawns(centipawns) => format!("{:+.2}", f64::from(centipawns) / CENTIPAWNS_PER_PAWN),
            Self::WhiteMates(0) | Self::BlackMates(0) => "mate".into(),
            Self::WhiteMates(moves) => format!("#{moves}"),
            Self::BlackMates(moves) => format!("#-{moves}"),
        })
    }
}

impl Serialize for Keyed {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(1))?;
        match self.0 {
            Value::Centipawns(centipawns) => map.serialize_entry("cp", &centipawns),
            Value::WhiteMates(moves) => map.serialize_entry("mate", &moves),
            Value::BlackMates(moves) => map.serialize_entry("mate", &-i64::from(moves)),
        }?;
        map.end()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sides_score_becomes_whites() {
        let shown = |evaluation| Value::of(evaluation, Color::Black).to_string();
        assert_eq!([35, 0].map(Evaluation::Centipawns).map(shown), ["-0.35", "0.00"]);
        assert_eq!([2, -3, 0].map(Evaluation::Mate).map(shown), ["#-2", "#3", "mate"]);
        assert_eq!(Value::of(Evaluation::Mate(0), Color::Black).points_for(Color::White), 100.0);
        assert_eq!(Value::Centipawns(300).points_for(Color::Black).round(), 25.0);
    }
}
