//! Time controls, the chess clock, and how long to think. Time is passed in, never read.

mod budget;
mod chess_clock;
mod class;
mod comment;
mod control;
#[cfg(test)]
mod tests;

pub use budget::{Budget, ClockManager, ClockReading, Outlook};
pub use chess_clock::{ChessClock, Credit};
pub use class::ClockClass;
pub(crate) use control::parse_time;
pub use control::{TimeControl, TimeControlError};

/// No game lasts a year, and the cap keeps the arithmetic in range.
const MAX_TIME: std::time::Duration = std::time::Duration::from_hours(365 * 24);
