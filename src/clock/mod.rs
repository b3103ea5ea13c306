//! Time controls, the chess clock, and how long to think. Time is passed in, never read.

mod budget;
mod chess_clock;
mod comment;
mod control;
#[cfg(test)]
mod tests;

pub use budget::{Budget, ClockManager, ClockReading, Outlook};
pub use chess_clock::{ChessClock, Credit};
pub(crate) use control::parse_time;
pub use control::{ClockClass, TimeControl, TimeControlError};
