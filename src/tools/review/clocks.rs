//! The players' clocks, from a game's `[%clk]` comments.

use std::time::Duration;

use crate::chess::clock::{ChessClock, TimeControl};
use crate::chess::notation::Record;

/// Time trouble is having less than this part of the starting time, and at most this long.
const TROUBLE_DIVISOR: u32 = 10;
const MAX_TROUBLE: Duration = Duration::from_secs(300);

/// The time that a player had left after a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reading {
    pub left: Duration,
    pub is_trouble: bool,
}

/// A reading for each move that has one.
pub fn readings(record: &Record) -> Vec<Option<Reading>> {
    let control = record.tag("TimeControl").and_then(|text| text.parse::<TimeControl>().ok());
    let clocks = ChessClock::read_comments(&record.comments, control.as_ref());
    let start = control.map(|control| control.period(0).time).or(clocks.iter().copied().flatten().next());
    let limit = (start.unwrap_or_default() / TROUBLE_DIVISOR).min(MAX_TROUBLE);
    clocks.into_iter().map(|left| left.map(|left| Reading { left, is_trouble: left < limit })).collect()
}

#[cfg(test)]
mod tests {
    use crate::chess::notation::read_pgn;

    #[test]
    fn time_trouble_follows_the_control_or_else_the_first_clock() {
        let moves = "1. e4 {[%clk 0:03:00]} e5 {[%clk 0:00:17.9]} 2. d4 {[%clk 0:04:59]} d5 {[%clk x]} *";
        let trouble = |tags: &str| {
            let record = read_pgn(&format!("{tags}{moves}")).next().unwrap().unwrap();
            super::readings(&record).iter().map(|reading| reading.map(|reading| reading.is_trouble)).collect::<Vec<_>>()
        };
        assert_eq!(trouble(""), [Some(false), Some(true), Some(false), None]);
        assert_eq!(trouble("[TimeControl \"40/7200:900+30\"]"), [Some(true), Some(true), Some(true), None]);
    }
}
