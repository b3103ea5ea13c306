//! How a game ended, and under which article.

use std::fmt;

use shakmaty::Color;

use crate::chess::notation::side_name;
use crate::chess::rules::{Claim, Ending};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Checkmate,
    Stalemate,
    DeadPosition,
    FivefoldRepetition,
    SeventyFiveMoves,
    Claimed(Claim),
    Agreement,
    /// Each of these three names the player at fault, and is a draw if the opponent cannot mate.
    Resignation(Color),
    FlagFall(Color),
    SecondIllegalMove(Color),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ruling {
    /// `None` is a draw.
    pub winner: Option<Color>,
    pub reason: Reason,
}

impl From<Ending> for Reason {
    fn from(ending: Ending) -> Self {
        match ending {
            Ending::Checkmate => Self::Checkmate,
            Ending::Stalemate => Self::Stalemate,
            Ending::InsufficientMaterial => Self::DeadPosition,
            Ending::FivefoldRepetition => Self::FivefoldRepetition,
            Ending::SeventyFiveMoves => Self::SeventyFiveMoves,
        }
    }
}

impl Reason {
    /// Its name, and its article in the 2023 Laws.
    pub fn name_and_article(&self) -> (&'static str, &'static str) {
        match self {
            Self::Checkmate => ("checkmate", "5.1.1"),
            Self::Stalemate => ("stalemate", "5.2.1"),
            Self::DeadPosition => ("dead position", "5.2.2"),
            Self::FivefoldRepetition => ("fivefold repetition", "9.6.1"),
            Self::SeventyFiveMoves => ("seventy-five moves", "9.6.2"),
            Self::Claimed(Claim::ThreefoldRepetition) => ("threefold repetition", "9.2"),
            Self::Claimed(Claim::FiftyMoves) => ("fifty moves", "9.3"),
            Self::Agreement => ("agreement", "5.2.3"),
            Self::Resignation(_) => ("resignation", "5.1.2"),
            Self::FlagFall(_) => ("flag fall", "6.9"),
            Self::SecondIllegalMove(_) => ("second illegal move", "7.5.5"),
        }
    }

    pub fn termination(&self) -> Termination {
        match self {
            Self::FlagFall(_) => Termination::TimeForfeit,
            Self::SecondIllegalMove(_) => Termination::RulesInfraction,
            _ => Termination::Normal,
        }
    }
}

/// The values of PGN's `Termination` tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Termination {
    Normal,
    TimeForfeit,
    RulesInfraction,
    /// An engine crashed, hung or flooded.
    Abandoned,
    Adjudication,
    Unterminated,
}

impl fmt::Display for Termination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Normal => "normal",
            Self::TimeForfeit => "time forfeit",
            Self::RulesInfraction => "rules infraction",
            Self::Abandoned => "abandoned",
            Self::Adjudication => "adjudication",
            Self::Unterminated => "unterminated",
        })
    }
}

impl fmt::Display for Ruling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, article) = self.reason.name_and_article();
        match (self.winner, &self.reason) {
            (Some(winner), _) => write!(f, "{} wins by {name}", side_name(winner)),
            (None, &(Reason::Resignation(loser) | Reason::FlagFall(loser) | Reason::SecondIllegalMove(loser))) => {
                write!(f, "Draw despite {}'s {name}, as {} cannot mate", side_name(loser), side_name(!loser))
            }
            (None, _) => write!(f, "Draw by {name}"),
        }?;
        write!(f, " (Article {article})")
    }
}
