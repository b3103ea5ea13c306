//! The chess clock (Article 6). Every `now` is a time since any fixed moment, and never goes back.

use std::time::Duration;

use shakmaty::{ByColor, Color};

use super::TimeControl;

/// The side to move's clock when it is asked to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ClockReading {
    pub time: Duration,
    /// Added after each move.
    pub increment: Duration,
    /// Moves until more time is added, this one included. `None` or zero is sudden death.
    pub moves_to_go: Option<u32>,
}

/// When a move's increment is added.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Credit {
    /// As FIDE's clocks do: 3+2 starts at 3:02.
    BeforeMove,
    /// As servers and engine events do: 3+2 starts at 3:00.
    AfterMove,
}

#[derive(Clone, Copy, Debug)]
struct Dial {
    time: Duration,
    period: usize,
    /// Moves completed in this period.
    moves: u32,
}

#[derive(Clone, Debug)]
pub struct ChessClock {
    control: TimeControl,
    credit: Credit,
    dials: ByColor<Dial>,
    running: Color,
    /// What the current move had used when the clock last started.
    used: Duration,
    /// When that was, unless the clock is paused.
    started: Option<Duration>,
}

impl ChessClock {
    /// A paused clock that will run for `first` when it is started.
    pub fn new(control: TimeControl, credit: Credit, first: Color) -> Self {
        let period = control.period(0);
        let advance = if credit == Credit::BeforeMove { period.increment } else { Duration::ZERO };
        let dials = ByColor::new_with(|_| Dial { time: period.time + advance, period: 0, moves: 0 });
        Self { control, credit, dials, running: first, used: Duration::ZERO, started: None }
    }

    /// This new clock as it stands, paused, after `plies` presses. A side with no time given keeps its first time.
    pub fn resumed(mut self, plies: usize, times: ByColor<Option<Duration>>) -> Self {
        let first = self.dials;
        (0..plies).for_each(|_| self.press(Duration::ZERO));
        Color::ALL.into_iter().for_each(|color| self.dials[color].time = times[color].unwrap_or(first[color].time));
        Self { started: None, ..self }
    }

    pub fn control(&self) -> &TimeControl {
        &self.control
    }

    pub fn start(&mut self, now: Duration) {
        self.started.get_or_insert(now);
    }

    pub fn pause(&mut self, now: Duration) {
        (self.used, self.started) = (self.used(now), None);
    }

    fn used(&self, now: Duration) -> Duration {
        self.used + self.started.map_or(Duration::ZERO, |started| now.saturating_sub(started))
    }

    /// How long `color` may take over its next move, from its beginning.
    fn allowance(&self, color: Color) -> Duration {
        let (dial, period) = (self.dials[color], self.control.period(self.dials[color].period));
        dial.time + if period.bronstein { Duration::ZERO } else { period.delay }
    }

    /// The main time that `color`'s dial shows.
    pub fn remaining(&self, color: Color, now: Duration) -> Duration {
        let used = if color == self.running { self.used(now) } else { Duration::ZERO };
        self.allowance(color).saturating_sub(used).min(self.dials[color].time)
    }

    /// Whether the player to move has overstepped by more than `margin`.
    pub fn has_flagged(&self, now: Duration, margin: Duration) -> bool {
        self.used(now) > self.allowance(self.running) + margin
    }

    /// The clock as UCI would give it to `color` at the beginning of its move. UCI has no delay, so one is passed
    /// off as increment.
    pub fn reading(&self, color: Color) -> ClockReading {
        let (dial, period) = (self.dials[color], self.control.period(self.dials[color].period));
        let moves_to_go = period.moves.map(|moves| moves - dial.moves);
        ClockReading { time: self.allowance(color), increment: period.increment + period.delay, moves_to_go }
    }

    /// Completes a move and starts the other side's time.
    pub fn press(&mut self, now: Duration) {
        let (mut dial, ended) = (self.dials[self.running], self.control.period(self.dials[self.running].period));
        dial.time = self.remaining(self.running, now)
            + if ended.bronstein { self.used(now).min(ended.delay) } else { Duration::ZERO };
        dial.moves += 1;
        if ended.moves == Some(dial.moves) {
            (dial.period, dial.moves) = (dial.period + 1, 0);
            dial.time += self.control.period(dial.period).time;
        }
        dial.time += if self.credit == Credit::BeforeMove { self.control.period(dial.period) } else { ended }.increment;
        self.dials[self.running] = dial;
        (self.running, self.used, self.started) = (!self.running, Duration::ZERO, Some(now));
    }

    /// A time as PGN's clock comments have it: `1:05:09.250`.
    pub fn write_time(time: Duration) -> String {
        let seconds = time.as_secs();
        format!("{}:{:02}:{:02}.{:03}", seconds / 3600, seconds / 60 % 60, seconds % 60, time.subsec_millis())
    }

    /// Reads what `write_time` writes, with or without the fraction.
    pub fn read_time(text: &str) -> Option<Duration> {
        let [hours, minutes, seconds] = text.trim().split(':').collect::<Vec<_>>().try_into().ok()?;
        let minutes = 60 * u64::from(hours.parse::<u32>().ok()?) + minutes.parse().ok().filter(|m: &u64| *m < 60)?;
        let seconds = seconds.parse().ok().filter(|seconds: &f64| (0.0..60.0).contains(seconds))?;
        Some(Duration::from_millis(60_000 * minutes + (1000.0 * seconds).round() as u64))
    }

    pub fn take_back_increment(&mut self, color: Color) {
        let dial = &mut self.dials[color];
        dial.time = dial.time.saturating_sub(self.control.period(dial.period).increment);
    }

    pub fn add_time(&mut self, color: Color, time: Duration) {
        self.dials[color].time += time;
    }
}
