//! Blitz, Rapid or Classical.

use std::fmt;
use std::time::Duration;

/// In seconds for each player.
const LONGEST_BLITZ: f64 = 10.0 * 60.0;
const SHORTEST_CLASSICAL: f64 = 60.0 * 60.0;

/// FIDE's classes of time control (Appendices A.1 and B.1).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClockClass {
    Blitz,
    Rapid,
    Classical,
}

impl ClockClass {
    /// The formula counts the time for this many moves.
    pub(crate) const MOVES: u32 = 60;

    /// Ten minutes or less for 60 moves is Blitz, and 60 minutes or more is Classical.
    pub fn of(base: Duration, increment: Duration) -> Self {
        // To the nearest second, since a GUI's clock may have run for a moment before we see it.
        match base.saturating_add(increment.saturating_mul(Self::MOVES)).as_secs_f64().round() {
            ..=LONGEST_BLITZ => Self::Blitz,
            ..SHORTEST_CLASSICAL => Self::Rapid,
            _ => Self::Classical,
        }
    }

    /// The time that the opponent gains for an illegal move or a wrong claim (Articles 7.5.5 and 9.5, Appendix A.3).
    pub fn penalty(self) -> Duration {
        Duration::from_mins(if self == Self::Classical { 2 } else { 1 })
    }
}

impl fmt::Display for ClockClass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}
