//! Accuracy and mistakes added up: over a game, or over a player's season.

use std::collections::BTreeMap;

use serde::Serialize;
use shakmaty::Role;

use super::{Mark, MoveReport};
use crate::chess::rules::Position;

/// A move's accuracy halves with each this many points that it loses.
const HALVING_LOSS: f64 = 15.0;
/// In the harmonic mean no move counts as worse than this, or one blunder would be all that mattered.
const ACCURACY_FLOOR: f64 = 10.0;
const LAST_OPENING_MOVE: u32 = 10;
/// Of both sides' queens, rooks, bishops and knights.
const MAX_ENDGAME_PIECES: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    Opening,
    Middlegame,
    Endgame,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Totals {
    pub moves: usize,
    /// From 0 to 100, unless there are no moves.
    pub accuracy: Option<f64>,
    pub inaccuracies: usize,
    pub mistakes: usize,
    pub blunders: usize,
    /// The marks by their reason.
    pub kinds: BTreeMap<&'static str, usize>,
    pub moves_in_time_trouble: usize,
    pub marks_in_time_trouble: usize,
    #[serde(skip)]
    sum: f64,
    #[serde(skip)]
    sum_of_reciprocals: f64,
}

impl Phase {
    pub const ALL: [Self; 3] = [Self::Opening, Self::Middlegame, Self::Endgame];

    pub fn name(self) -> &'static str {
        ["opening", "middlegame", "endgame"][self as usize]
    }

    pub fn of(position: &Position) -> Self {
        let pieces = position.occupied() & !position.by_role(Role::Pawn) & !position.by_role(Role::King);
        match position.fullmoves() {
            _ if pieces.count() <= MAX_ENDGAME_PIECES => Self::Endgame,
            ..=LAST_OPENING_MOVE => Self::Opening,
            _ => Self::Middlegame,
        }
    }
}

pub fn to_tenths(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

/// `87.2%`, or a dash.
pub fn percent(accuracy: Option<f64>) -> String {
    accuracy.map_or("-".into(), |accuracy| format!("{accuracy:.1}%"))
}

impl Totals {
    pub fn add(&mut self, mv: &MoveReport) {
        let accuracy = 100.0 * 0.5_f64.powf(mv.loss / HALVING_LOSS);
        self.moves += 1;
        self.sum += accuracy;
        self.sum_of_reciprocals += accuracy.max(ACCURACY_FLOOR).recip();
        // The plain mean alone would let many easy moves hide the few that decided the game.
        let (plain, harmonic) = (self.sum / self.moves as f64, self.moves as f64 / self.sum_of_reciprocals);
        self.accuracy = Some(to_tenths((plain + harmonic) / 2.0));
        self.moves_in_time_trouble += usize::from(mv.time_trouble);
        if let Some(mark) = mv.mark {
            *[&mut self.inaccuracies, &mut self.mistakes, &mut self.blunders][mark as usize] += 1;
            *self.kinds.entry(mv.label).or_default() += 1;
            self.marks_in_time_trouble += usize::from(mv.time_trouble);
        }
    }

    pub fn count(&self, mark: Mark) -> usize {
        [self.inaccuracies, self.mistakes, self.blunders][mark as usize]
    }

    pub fn shown_accuracy(&self) -> String {
        percent(self.accuracy)
    }
}
