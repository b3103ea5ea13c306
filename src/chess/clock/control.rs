//! Time controls, read and written.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use super::{ClockClass, MAX_TIME};

const MINUTE_MILLISECONDS: u128 = 60_000;
/// In a second.
const MICROSECONDS: f64 = 1e6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Period {
    /// `None` is the rest of the game.
    pub moves: Option<u32>,
    pub time: Duration,
    pub increment: Duration,
    /// The main time runs only after this much of each move.
    pub delay: Duration,
    /// The main time runs at once instead, and gets back what the move used of the delay.
    pub bronstein: bool,
}

/// One or more periods. If the last has a number of moves, it repeats.
///
/// Written `[MOVES/]TIME[+INCREMENT][dDELAY]`, with `:` between periods. Times are seconds unless they end in `h`,
/// `m`, `s` or `ms`. A `b` in place of the `d` is Bronstein's delay.
///
/// ```
/// use passant::{ClockClass, TimeControl};
///
/// let control: TimeControl = "40/90m+30:30m+30".parse()?;
/// assert_eq!(control.class(), ClockClass::Classical);
/// assert_eq!(control.to_string(), "40/5400+30:1800+30");
/// # Ok::<(), passant::TimeControlError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TimeControl {
    /// Never empty.
    periods: Vec<Period>,
}

/// Why a text is not a time control.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct TimeControlError(String);

impl TimeControl {
    /// Reads a control as players write it: a bare main time is in minutes, so `5+3` is five minutes and three seconds
    /// a move. The names `classical`, `rapid` and `blitz` stand for FIDE's usual controls.
    pub(crate) fn from_minutes(text: &str) -> Result<Self, TimeControlError> {
        let text = text.to_lowercase().replace(' ', "").replace('|', "+");
        let figures = match text.as_str() {
            "classical" => "40/90+30:30+30",
            "rapid" => "15+10",
            "blitz" => "3+2",
            _ if text.starts_with(char::is_alphabetic) => {
                return Err(TimeControlError("expected classical, rapid, blitz, or figures such as 5+3".into()));
            }
            figures => figures,
        };
        let with_unit = |period: &str| {
            let (time, rest) = period.split_at(period.find(['+', 'd', 'b']).unwrap_or(period.len()));
            format!("{time}{}{rest}", if time.ends_with(|c: char| c.is_ascii_digit()) { "m" } else { "" })
        };
        figures.split(':').map(with_unit).collect::<Vec<_>>().join(":").parse()
    }

    /// The control as a player would say it: "90 min for 40 moves + 30 s a move, then 30 min + 30 s a move".
    pub(crate) fn in_words(&self) -> String {
        let amount = |time: Duration| match time.as_millis() {
            millis @ 1.. if millis % MINUTE_MILLISECONDS == 0 => format!("{} min", millis / MINUTE_MILLISECONDS),
            millis => format!("{} s", millis as f64 / 1000.0),
        };
        let describe = |period: &Period| {
            let mut words = amount(period.time);
            words.extend(period.moves.map(|moves| format!(" for {moves} moves")));
            for (time, kind) in [(period.increment, "a move"), (period.delay, "delay")] {
                words.extend((!time.is_zero()).then(|| format!(" + {} {kind}", amount(time))));
            }
            words
        };
        self.periods.iter().map(describe).collect::<Vec<_>>().join(", then ")
    }

    /// The period numbered `index`, counting from zero.
    pub(crate) fn period(&self, index: usize) -> Period {
        self.periods[index.min(self.periods.len() - 1)]
    }

    /// The class, counting the periods that begin by move 60, and a delay like an increment.
    pub fn class(&self) -> ClockClass {
        let (mut total, mut moves_left) = (Duration::ZERO, ClockClass::MOVES);
        for period in (0..).map(|index| self.period(index)) {
            let moves = period.moves.unwrap_or(u32::MAX).min(moves_left);
            total += period.time + (period.increment + period.delay) * moves;
            moves_left -= moves;
            if moves_left == 0 {
                break;
            }
        }
        ClockClass::of(total, Duration::ZERO)
    }
}

/// Reads `1.5`, `90m`, `2h`, `30s` or `250ms`. A bare number is seconds.
pub(crate) fn parse_time(text: &str) -> Result<Duration, TimeControlError> {
    let (number, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()));
    let unit = match unit {
        "h" => Some(3600.0),
        "m" | "min" => Some(60.0),
        "s" | "" => Some(1.0),
        "ms" => Some(0.001),
        _ => None,
    };
    let seconds = number.parse::<f64>().ok().zip(unit).map(|(number, unit)| number * unit);
    let seconds =
        seconds.ok_or_else(|| TimeControlError(format!("\"{text}\" is not a time such as 10, 0.1, 5m or 250ms")))?;
    // No finer than it is written, so that a saved game's control reads back the same.
    let time = Some(Duration::from_micros((seconds * MICROSECONDS).round() as u64)).filter(|&time| time <= MAX_TIME);
    time.ok_or_else(|| TimeControlError(format!("\"{text}\" is longer than the limit of a year")))
}

fn parse_period(text: &str) -> Result<Period, TimeControlError> {
    let (moves, rest) = text.split_once('/').map_or((None, text), |(moves, rest)| (Some(moves), rest));
    let count = |moves: &str| {
        moves
            .parse()
            .ok()
            .filter(|&moves| moves > 0)
            .ok_or_else(|| TimeControlError(format!("\"{moves}\" is not a number of moves")))
    };
    let (times, delay) = rest.split_once(['d', 'b']).unwrap_or((rest, "0"));
    let (time, increment) = times.split_once('+').unwrap_or((times, "0"));
    let moves = moves.map(count).transpose()?;
    let (time, increment, delay) = (parse_time(time)?, parse_time(increment)?, parse_time(delay)?);
    let bronstein = rest.contains('b') && !delay.is_zero();
    if time.is_zero() && (bronstein || delay.is_zero()) {
        return Err(TimeControlError(format!("\"{text}\" gives no time for the first move")));
    }
    Ok(Period { moves, time, increment, delay, bronstein })
}

impl FromStr for TimeControl {
    type Err = TimeControlError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let periods = text.trim().split(':').map(parse_period).collect::<Result<Vec<_>, _>>()?;
        if periods.iter().rev().skip(1).any(|period| period.moves.is_none()) {
            return Err(TimeControlError("each period but the last needs its moves, as in 40/90m:30m".into()));
        }
        Ok(Self { periods })
    }
}

/// In seconds, as PGN's `TimeControl` tag has it.
impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = |time: Duration| time.as_micros() as f64 / MICROSECONDS;
        for (index, period) in self.periods.iter().enumerate() {
            f.write_str(if index > 0 { ":" } else { "" })?;
            if let Some(moves) = period.moves {
                write!(f, "{moves}/")?;
            }
            write!(f, "{}", seconds(period.time))?;
            for (sign, time) in [('+', period.increment), (if period.bronstein { 'b' } else { 'd' }, period.delay)] {
                if !time.is_zero() {
                    write!(f, "{sign}{}", seconds(time))?;
                }
            }
        }
        Ok(())
    }
}
