//! What is settled before a game begins.

use shakmaty::ByColor;

use crate::chess::clock::{ChessClock, Credit, TimeControl};
use crate::chess::rules::Position;
use crate::engine::skill::SkillLevel;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rules {
    /// Hints and take-backs, and no penalties.
    Casual,
    /// The arbiter applies the Laws.
    Tournament,
}

impl Rules {
    pub fn name(self) -> &'static str {
        match self {
            Self::Casual => "Casual",
            Self::Tournament => "Tournament",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Seat {
    pub name: String,
    /// `None` is a person.
    pub level: Option<SkillLevel>,
}

impl Seat {
    pub fn person(name: &str) -> Self {
        Self { name: name.to_owned(), level: None }
    }

    pub fn engine(level: SkillLevel) -> Self {
        Self { name: format!("Passant {level}"), level: Some(level) }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    /// At least one is a person's.
    pub seats: ByColor<Seat>,
    pub rules: Rules,
    pub control: Option<TimeControl>,
    pub chess960: bool,
    pub seed: u64,
    /// As PGN writes it.
    pub date: String,
}

impl Setup {
    /// The clock as it is set for a game from `start`.
    pub(super) fn clock(&self, start: &Position) -> Option<ChessClock> {
        let credit = if self.rules == Rules::Tournament { Credit::BeforeMove } else { Credit::AfterMove };
        self.control.clone().map(|control| ChessClock::new(control, credit, start.turn()))
    }

    /// "Casual game, 5 min + 3 s a move (Blitz)"
    pub fn describe(&self) -> String {
        let control = self.control.as_ref().map(|control| format!("{} ({})", control.in_words(), control.class()));
        let game = if self.chess960 { "Chess960" } else { "game" };
        format!("{} {game}, {}", self.rules.name(), control.as_deref().unwrap_or("no clock"))
    }
}
