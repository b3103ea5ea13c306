//! Matches between UCI engines, run as child processes.

mod adjudication;
mod child;
mod entrant;
mod game;
mod journal;
pub mod openings;
mod player;
mod runner;
mod seats;
mod standings;
mod statistics;
mod transcript;

use std::fmt;
use std::time::Duration;

pub use self::adjudication::{Adjudication, Streak};
pub use self::entrant::Entrant;
pub use self::game::{Finished, Played};
#[cfg(test)]
pub use self::journal::Journal;
pub use self::runner::Runner;
pub use self::seats::Seats;
pub use self::standings::Standings;
#[cfg(feature = "lab")]
pub use self::standings::seat;
pub use self::statistics::{Hypothesis, Sprt};
pub use self::transcript::Transcript;
use crate::chess::clock::TimeControl;
use crate::chess::rules::Game;

/// How long an engine may think.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Control {
    Clock(TimeControl),
    Nodes(u64),
    Depth(u32),
    MoveTime(Duration),
}

impl fmt::Display for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Clock(control) => write!(f, "{control} in seconds ({})", control.class()),
            Self::Nodes(nodes) => write!(f, "{nodes} nodes a move"),
            Self::Depth(depth) => write!(f, "depth {depth}"),
            Self::MoveTime(time) => write!(f, "{} ms a move", time.as_millis()),
        }
    }
}

/// What decides how the games of a match go. A match resumes only under the same conditions.
pub struct Conditions {
    pub entrants: [Entrant; 2],
    pub control: Control,
    /// Never empty. Pair `n` plays opening `n` with both colours, going round again if need be.
    pub openings: Vec<Game>,
    /// Whether they are from the embedded book. Each release has its own, and a match resumes with any.
    pub has_book_openings: bool,
    pub chess960: bool,
    pub adjudication: Adjudication,
    /// How far a clock or a time a move may be overrun.
    pub margin: Duration,
    /// How long an engine may take over `uci`, `isready`, or a move that no clock limits.
    pub timeout: Duration,
}

impl Conditions {
    /// The limit of the first engine, or of the second.
    pub fn control_of(&self, seat: usize) -> &Control {
        self.entrants[seat].odds.as_ref().unwrap_or(&self.control)
    }

    /// `depth 8`, or with odds `depth 8 against depth 6`.
    pub fn describe_controls(&self) -> String {
        match [0, 1].map(|seat| self.control_of(seat)) {
            [first, second] if first == second => first.to_string(),
            [first, second] => format!("{first} against {second}"),
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum MatchError {
    #[error("the engine {command} {cause}")]
    Engine { command: String, cause: String },
    #[error("cannot use {path}: {cause}")]
    Journal { path: String, cause: String },
}

impl MatchError {
    fn engine(entrant: &Entrant, fault: &player::Fault) -> Self {
        Self::Engine { command: entrant.command.clone(), cause: fault.to_string() }
    }
}
