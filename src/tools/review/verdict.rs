//! The verdict on a move, and what it takes to earn each mark.

use serde::{Deserialize, Serialize};
use shakmaty::Color;

use super::Value;
use super::reasons::{Case, Reason};

/// A mate this short is marked when missed or allowed, whatever it does to the result.
const SHORT_MATE: u32 = 3;
/// A piece given up for less than this is a sacrifice or a simplification, and not hung.
const HUNG_CENTIPAWNS: i32 = 150;
/// From this lead on scores flatten, and a knight counts for under a third of what it does in a level game.
const FAR_AHEAD: i32 = 500;
const HUNG_CENTIPAWNS_FAR_AHEAD: i32 = 50;
/// With fewer points than this, nothing that is given away counts as hung.
const HOPELESS: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mark {
    Inaccuracy,
    Mistake,
    Blunder,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Praise {
    OnlyMove,
    Sacrifice,
}

/// The verdict on a move.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Assessment {
    /// What the best move would have been worth, and what the position after this one is.
    pub before: Value,
    pub after: Value,
    pub criticism: Option<Criticism>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub praise: Option<Praise>,
}

/// Lines are in algebraic notation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Criticism {
    pub mark: Mark,
    pub better: Vec<String>,
    /// The best play after the move.
    pub refutation: Vec<String>,
    pub reason: Option<Reason>,
    /// What the better move achieves.
    #[serde(default)]
    pub merit: Option<String>,
    /// Every legal move, if the position was prepared for practice.
    #[serde(default)]
    pub attempts: Vec<Attempt>,
}

/// What a move that might be tried in place of the game's is worth.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    /// The move, and the best answer if there is one.
    pub line: Vec<String>,
    pub value: Value,
    /// Whether it would have earned no mark.
    pub is_good: bool,
}

impl Assessment {
    /// In points of expected result, out of 100.
    pub fn loss(&self, side: Color) -> f64 {
        (self.before.points_for(side) - self.after.points_for(side)).max(0.0)
    }
}

impl Mark {
    pub const ALL: [Self; 3] = [Self::Inaccuracy, Self::Mistake, Self::Blunder];

    /// The points of expected result, out of 100, that a move must lose to earn it.
    pub fn threshold(self) -> f64 {
        match self {
            Self::Inaccuracy => 5.0,
            Self::Mistake => 10.0,
            Self::Blunder => 15.0,
        }
    }

    pub fn name(self) -> &'static str {
        ["Inaccuracy", "Mistake", "Blunder"][self as usize]
    }

    pub fn sign(self) -> &'static str {
        ["?!", "?", "??"][self as usize]
    }

    /// PGN's number for the sign.
    pub fn glyph(self) -> u8 {
        [6, 2, 4][self as usize]
    }
}

impl Praise {
    pub fn name(self) -> &'static str {
        ["Only move", "Sound sacrifice"][self as usize]
    }

    pub fn sign(self) -> &'static str {
        ["!", "!!"][self as usize]
    }

    /// PGN's number for the sign.
    pub fn glyph(self) -> u8 {
        [1, 3][self as usize]
    }
}

impl Case<'_> {
    /// The mark that the move earns, by its loss or by what any player would want to be shown.
    pub fn mark(&self) -> Option<Mark> {
        let by_loss = Mark::ALL.into_iter().rfind(|mark| self.loss() >= mark.threshold());
        let hung = by_loss < Some(Mark::Mistake) && self.is_dear() && self.hangs_a_piece();
        by_loss.max(self.short_mate_missed()).max(self.short_mate_allowed()).max(hung.then_some(Mark::Mistake))
    }

    fn short_mate_missed(&self) -> Option<Mark> {
        let fastest = self.best.value.mate_for(self.side_to_move()).filter(|&moves| moves <= SHORT_MATE)?;
        match self.played.value.mate_for(self.side_to_move()) {
            Some(moves) => (moves > fastest).then_some(Mark::Inaccuracy),
            None => Some(Mark::Mistake),
        }
    }

    fn short_mate_allowed(&self) -> Option<Mark> {
        let [best, played] = [&self.best, &self.played].map(|outcome| outcome.value.mate_for(!self.side_to_move()));
        (best.is_none() && played.is_some_and(|moves| moves <= SHORT_MATE)).then_some(Mark::Inaccuracy)
    }

    /// Whether the score falls as it does when a piece is hung, in a game that was not yet hopeless.
    fn is_dear(&self) -> bool {
        let (side, best) = (self.side_to_move(), self.best.value);
        let Some(played) = self.played.value.centipawns_for(side) else { return false };
        let least = if played >= FAR_AHEAD { HUNG_CENTIPAWNS_FAR_AHEAD } else { HUNG_CENTIPAWNS };
        best.points_for(side) > HOPELESS && best.centipawns_for(side).is_none_or(|best| best - played >= least)
    }
}
