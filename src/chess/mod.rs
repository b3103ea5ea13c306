//! The game itself: its rules, its notation and its clocks.

pub mod clock;
pub mod notation;
pub mod rules;
