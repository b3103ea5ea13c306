//! The game itself: its rules, its notation, its clocks and the names of its openings.

pub mod clock;
pub mod notation;
#[cfg(feature = "tools")]
pub mod opening;
pub mod rules;
