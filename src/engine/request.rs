//! What an engine can be asked.

use std::path::PathBuf;
use std::time::Duration;

use crate::chess::clock::ClockReading;

/// When a search ends. All limits apply together, and the first reached wins. With none, it runs until stopped.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    pub move_time: Option<Duration>,
    /// The side to move's clock.
    pub clock: Option<ClockReading>,
    /// Solve for a mate in this many moves or fewer.
    pub mate: Option<u32>,
    /// Give no move until stopped.
    pub infinite: bool,
    /// Think on the opponent's time, and give no move until the ponder hit or a stop.
    pub ponder: bool,
    /// Choose only among these moves, in UCI notation.
    pub search_moves: Option<Vec<String>>,
}

impl Limits {
    pub fn depth(plies: u32) -> Self {
        Self { depth: Some(plies), ..Self::default() }
    }

    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }

    pub fn move_time(time: Duration) -> Self {
        Self { move_time: Some(time), ..Self::default() }
    }

    /// Whether the search can only be meant as analysis, whatever the GUI says of its mode.
    pub(super) fn is_analysis(&self) -> bool {
        self.mate.is_some() || !self.ponder && !self.is_bounded()
    }

    pub(crate) fn is_bounded(&self) -> bool {
        let by_work = self.depth.is_some() || self.nodes.is_some() || self.mate.is_some();
        !self.infinite && (by_work || self.move_time.is_some() || self.clock.is_some())
    }
}

/// A setting of the engine. `docs/uci.md` describes each under its UCI name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Setting {
    /// In megabytes.
    Hash(usize),
    Threads(usize),
    ClearHash,
    MultiPv(usize),
    MoveOverhead(Duration),
    /// Folders, separated as in `PATH`. Empty for none.
    SyzygyPath(String),
    /// `None` is the embedded network.
    EvalFile(Option<PathBuf>),
    /// Whether to explain the clock's decisions in notices.
    Debug(bool),
    /// The file that the next three use. Empty for none.
    HashFile(PathBuf),
    /// Acts during a search too. A [`Notice`](crate::Event::Notice) or a [`Refusal`](crate::Event::Refusal) follows.
    SaveHash,
    /// A notice or a refusal follows, as for `SaveHash`.
    LoadHash,
    /// `None` is never.
    HashSaveInterval(Option<Duration>),
    NeverClearHash(bool),
    /// Loads the hash file for each game, and saves to it after each and when the engine is dropped.
    PersistHash(bool),
    /// In plies.
    SyzygyProbeDepth(u8),
    /// In pieces.
    SyzygyProbeLimit(usize),
    Syzygy50MoveRule(bool),
    /// Whether every search is analysis, and so has no book or contempt.
    AnalyseMode(bool),
    /// In centipawns.
    Contempt(i32),
    /// Whether a low rating in `Opponent` adds to the contempt.
    ContemptByRating(bool),
    Opponent(Option<Opponent>),
    OwnBook(bool),
    /// A Polyglot book. `None` is the embedded one.
    BookFile(Option<PathBuf>),
    /// The last move number to take from the book.
    BookDepth(u32),
    /// Whether to play the heaviest book move, and not one drawn by weight.
    BestBookMove(bool),
    /// Whether to play at the level of `Elo`. It overrides `SkillLevel`.
    LimitStrength(bool),
    /// From 600 to 3000.
    Elo(u32),
    /// From 0 to 20, which is full strength.
    SkillLevel(u32),
    /// Makes a level's moves repeatable. `None` gives each game a seed of its own.
    Seed(Option<u64>),
    /// How much the side that is ahead values keeping pieces on the board, from 0 to 100.
    Optimism(u32),
}

/// Whom the engine is playing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Opponent {
    pub title: Option<String>,
    pub rating: Option<u32>,
    pub is_computer: bool,
    pub name: String,
}
