//! Time controls and the chess clock. Time is passed in, never read.

mod chess_clock;
mod class;
mod comment;
mod control;
#[cfg(test)]
mod tests;

pub use chess_clock::{ChessClock, ClockReading, Credit};
pub use class::ClockClass;
pub(crate) use control::parse_time;
pub use control::{TimeControl, TimeControlError};

/// No game lasts a year, and the cap keeps the arithmetic in range.
pub const MAX_TIME: std::time::Duration = std::time::Duration::from_hours(365 * 24);
