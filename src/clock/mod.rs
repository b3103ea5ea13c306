//! Time controls, the chess clock, and how long to think. Time is passed in, never read.

mod budget;
mod control;

pub use budget::{Budget, ClockManager, ClockReading, Outlook};
pub use control::{ClockClass, TimeControl, TimeControlError};
