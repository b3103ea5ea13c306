//! The clock manager: how much of the clock one move may use.

#[cfg(test)]
mod tests;

use std::fmt;
use std::time::Duration;

use crate::chess::clock::{ClockClass, ClockReading, MAX_TIME};

/// The least that a move costs, besides the GUI's lag.
const SHORTEST_MOVE: f64 = 0.001;
/// Seconds that are never planned for, since a busy or virtual machine can freeze a process for this long. It is
/// given up only gradually: a shorter clock keeps back `MAX_CLOCK_SHARE` of itself.
const STALL_RESERVE: f64 = 0.3;
/// A move aims to use this share of the clock, with an increment and without one.
const SHARE_WITH_INCREMENT: f64 = 1.0 / 24.0;
const SHARE_IN_SUDDEN_DEATH: f64 = 1.0 / 32.0;
const INCREMENT_SHARE: f64 = 0.7;
/// When lag eats the clock, thinking is cut back as the clock nears this many moves' worth of it.
const LAG_RESERVE_MOVES: f64 = 250.0;
/// Moves further from the control than this are planned as if it were this near.
const MAX_PLANNED_MOVES: f64 = 36.0;
/// A move of a period aims for this many even shares. Most moves settle well short of their aim, so at 1 or less the
/// time would pile up for the period's last moves.
const SHARE_IN_A_PERIOD: f64 = 1.4;
/// Every move of a period is sure of this part of an even share.
const GUARANTEED_SHARE: f64 = 1.0 / 3.0;
const HARD_OVER_SOFT: f64 = 5.0;
/// No move may use more of the clock than this.
const MAX_CLOCK_SHARE: f64 = 0.75;

/// The lag that is planned for is an average over about this many moves.
const LAG_MEMORY: f64 = 8.0;
/// GUIs round their clocks. One that has gained more than this was given time, and shows nothing of the lag.
const CLOCK_ROUNDING: f64 = 0.002;

/// How a search is going, after an iteration.
#[derive(Clone, Copy, Debug)]
pub struct Outlook {
    /// The part of all nodes that went into the best move.
    pub node_share: f64,
    /// Iterations for which the best move has held.
    pub stability: u32,
    /// How far the score has fallen of late, in `Score` units.
    pub score_drop: i32,
}

impl Outlook {
    /// The scale if the best move took none of the nodes, and what it loses by taking them all.
    const UNDECIDED: f64 = 2.1;
    const DECIDED_SAVING: f64 = 1.55;
    /// The scale for a move that has always been best, and what a new one adds.
    const SETTLED: f64 = 0.8;
    const UNSETTLED_EXTRA: f64 = 0.8;
    /// The drop that would double the time, and the least and most that a trend may scale it by.
    const DOUBLING_DROP: f64 = 70.0;
    const RISING: f64 = 0.8;
    const FALLING: f64 = 1.6;

    /// A move that took nearly all the nodes, has long been best and keeps its score needs no more thought.
    fn scale(&self) -> f64 {
        let by_share = Self::UNDECIDED - Self::DECIDED_SAVING * self.node_share.clamp(0.0, 1.0);
        let by_stability = Self::SETTLED + Self::UNSETTLED_EXTRA / f64::from(self.stability.saturating_add(1));
        let by_trend = (1.0 + f64::from(self.score_drop) / Self::DOUBLING_DROP).clamp(Self::RISING, Self::FALLING);
        by_share * by_stability * by_trend
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    /// The time to aim for. A fixed time a move has none.
    soft: Option<Duration>,
    /// The search is cut off here.
    pub hard: Duration,
}

impl Budget {
    /// All of `time`, less the GUI's lag.
    pub fn fixed(time: Duration, overhead: Duration) -> Self {
        Self { soft: None, hard: time.saturating_sub(overhead) }
    }

    /// Both limits at once.
    pub fn and(self, other: Self) -> Self {
        Self { soft: self.soft.into_iter().chain(other.soft).min(), hard: self.hard.min(other.hard) }
    }

    /// No iteration should start after this.
    pub fn soft_limit(&self, outlook: &Outlook) -> Option<Duration> {
        self.soft.map(|soft| soft.mul_f64(outlook.scale()).min(self.hard))
    }
}

impl fmt::Display for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "aiming for {} ms, at most {} ms", self.soft.unwrap_or(self.hard).as_millis(), self.hard.as_millis())
    }
}

/// Plans the time of one game. The default has not yet seen a clock.
#[derive(Clone, Debug, Default)]
pub struct ClockManager {
    class: Option<ClockClass>,
    /// The moves to go at the last reading, and the seconds that each move of this period is sure of.
    period: Option<(u32, f64)>,
    /// The seconds that the clock would show after our last move, had none been lost on the way.
    expected: Option<f64>,
    /// The seconds that a move has lately lost, and of how many moves that is the average.
    lag: f64,
    moves_timed: f64,
}

impl ClockManager {
    /// The class of the game's control, as its first reading showed it.
    pub fn class(&self) -> Option<ClockClass> {
        self.class
    }

    /// Notes that the move for `reading` took `time`, so that the next reading shows the GUI's lag.
    pub fn moved(&mut self, reading: ClockReading, time: Duration) {
        self.expected = Some(seconds(reading.time) + seconds(reading.increment) - seconds(time));
    }

    fn learn_lag(&mut self, reading: ClockReading, overhead: Duration) {
        let lost = self.expected.take().map(|expected| expected - seconds(reading.time));
        if let Some(lost) = lost.filter(|&lost| lost > -CLOCK_ROUNDING) {
            self.moves_timed = (self.moves_timed + 1.0).min(LAG_MEMORY);
            self.lag += (lost.min(seconds(overhead)) - self.lag) / self.moves_timed;
        }
    }

    /// The budget for the move that `reading` is for. This move, and each before a control, is safe if it loses all of
    /// `overhead` to the GUI. The rest of a game is planned for the lag that its moves have really had.
    pub fn budget(&mut self, reading: ClockReading, overhead: Duration) -> Budget {
        self.learn_lag(reading, overhead);
        let moves_to_go = reading.moves_to_go.filter(|&moves| moves > 0);
        let periods = moves_to_go.map_or(1, |moves| ClockClass::MOVES.div_ceil(moves));
        self.class.get_or_insert(ClockClass::of(reading.time.saturating_mul(periods), reading.increment));

        let (worst_cost, usual_cost) = (seconds(overhead) + SHORTEST_MOVE, self.lag.max(0.0) + SHORTEST_MOVE);
        let (left, increment) = ((seconds(reading.time) - worst_cost).max(0.0), seconds(reading.increment));
        let usable = left - STALL_RESERVE.min(MAX_CLOCK_SHARE * left);
        let (soft, hard) = match moves_to_go {
            Some(moves) => self.plan_period(usable, increment - worst_cost, moves),
            None => {
                // A clock that has fallen into the reserve saves part of its increment, to climb back out.
                let gain = increment - usual_cost;
                let saved = gain.max(0.0) * (1.0 - (left / STALL_RESERVE).powi(2)).max(0.0);
                plan_rest_of_game(usable, gain - saved, usual_cost)
            }
        };
        // The increment comes only after the move, so it is never spent in advance.
        let hard = hard.min(MAX_CLOCK_SHARE * usable);
        Budget { soft: Some(Duration::from_secs_f64(soft.min(hard))), hard: Duration::from_secs_f64(hard) }
    }

    /// `gain` is what each later move adds to the clock, net of lag. It may be negative.
    fn plan_period(&mut self, usable: f64, gain: f64, moves_to_go: u32) -> (f64, f64) {
        let moves = f64::from(moves_to_go);
        let pool = (usable + gain * (moves - 1.0)).max(0.0);
        let guaranteed = match self.period {
            Some((earlier, guaranteed)) if moves_to_go <= earlier => guaranteed.min(pool / moves),
            _ => GUARANTEED_SHARE * pool / moves,
        };
        self.period = Some((moves_to_go, guaranteed));
        let soft = SHARE_IN_A_PERIOD * pool / moves.min(MAX_PLANNED_MOVES);
        (soft, (HARD_OVER_SOFT * soft).min(pool - guaranteed * (moves - 1.0)).max(0.0))
    }
}

fn seconds(time: Duration) -> f64 {
    time.min(MAX_TIME).as_secs_f64()
}

fn plan_rest_of_game(usable: f64, gain: f64, cost: f64) -> (f64, f64) {
    let soft = if gain >= 0.0 {
        SHARE_WITH_INCREMENT * usable + INCREMENT_SHARE * gain
    } else {
        // The less of a move's cost the increment covers, the nearer this is to sudden death.
        let share = SHARE_WITH_INCREMENT + (SHARE_WITH_INCREMENT - SHARE_IN_SUDDEN_DEATH) * gain / cost;
        share * usable * (usable / (usable - LAG_RESERVE_MOVES * gain)).powi(2)
    };
    (soft, HARD_OVER_SOFT * soft)
}
