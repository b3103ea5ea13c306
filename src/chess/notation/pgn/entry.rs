//! What a reader makes of one game or position: its record, and all that is wrong with it.

use super::Record;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct PgnError {
    pub line: usize,
    pub cause: String,
}

/// A game or position of an input, sound or not.
#[derive(Clone, Debug, Default)]
pub struct Entry {
    pub line: usize,
    /// As far as it could be read.
    pub record: Record,
    /// EPD's opcodes and their operands.
    pub operations: Vec<(String, String)>,
    pub fault: Option<PgnError>,
    pub unread: Unread,
    /// Doubts that do not spoil it.
    pub remarks: Vec<PgnError>,
}

impl Entry {
    /// The record, for a reader that can do nothing with part of one.
    pub fn into_sound(self) -> Result<Record, PgnError> {
        self.fault.map_or(Ok(self.record), Err)
    }
}

/// The text that a fault kept out of a record.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Unread {
    #[default]
    Nothing,
    /// The moves from the fault on.
    Moves(String),
    /// A whole game, whose tags are at fault.
    Game(String),
    /// A line that gives no position.
    Position(String),
}
