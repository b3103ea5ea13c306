//! The `[%clk]` command, by which a PGN comment gives the time left after a move.

use std::time::Duration;

use super::{ChessClock, TimeControl};

const OPENING: &str = "[%clk";
/// Over a century. A longer time is a damaged one, and adding to it could overflow.
const MAX_SECONDS: f64 = u32::MAX as f64;
/// A game's first reading says how its clocks are written, if it comes within this many plies.
const EARLY_PLIES: usize = 10;
/// No control starts with this many, so such a first figure is minutes.
const MAX_HOURS: u64 = 3;

fn time_in(comment: &str) -> Option<&str> {
    Some(comment.split_once(OPENING)?.1.split_once(']')?.0.trim())
}

/// The time in a comment if it is like `1:30`, which has left out either its hours or its seconds.
fn short_time_in(comment: &str) -> Option<&str> {
    let is_short = |time: &&str| time.split_once(':').is_some_and(|(_, rest)| !rest.contains([':', '.']));
    time_in(comment).filter(is_short)
}

/// The first reading of a game, as hours and minutes, if it could be that.
fn first_in_hours(comments: &[String]) -> Option<Duration> {
    let first = comments.iter().take(EARLY_PLIES).find(|comment| comment.contains(OPENING))?;
    let time = short_time_in(first).and(ChessClock::read_comment(first))? * 60;
    (time < Duration::from_hours(MAX_HOURS)).then_some(time)
}

impl ChessClock {
    /// `[%clk 1:05:09.250]`
    pub fn write_comment(left: Duration) -> String {
        format!("{OPENING} {}]", Self::write_time(left))
    }

    /// The time in a comment, which may say other things too. Some programs leave out the hours.
    pub fn read_comment(comment: &str) -> Option<Duration> {
        let mut parts = time_in(comment)?.split(':');
        let seconds = parts.try_fold(0.0, |total, part| Some(total * 60.0 + part.parse::<f64>().ok()?))?;
        (0.0..=MAX_SECONDS).contains(&seconds).then(|| Duration::from_secs_f64(seconds))
    }

    /// The time in each of a game's comments. `1:30` is hours and minutes if the game starts with about that much.
    pub fn read_comments(comments: &[String], control: Option<&TimeControl>) -> Vec<Option<Duration>> {
        let start = control.map(|control| control.period(0).time);
        let has_hours =
            first_in_hours(comments).zip(start).is_some_and(|(first, start)| (start / 2..start * 2).contains(&first));
        let unit = |comment| if has_hours && short_time_in(comment).is_some() { 60 } else { 1 };
        comments.iter().map(|comment| Some(Self::read_comment(comment)? * unit(comment))).collect()
    }

    /// A note for a game whose `TimeControl` tag does not tell what its readings mean.
    pub fn doubt_about_comments(comments: &[String], control: Option<&str>) -> Option<String> {
        first_in_hours(comments).filter(|_| control.is_none_or(|text| text.parse::<TimeControl>().is_err()))?;
        Some("the clocks are read as minutes and seconds; a TimeControl tag would tell if they are hours".into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_reads_back_among_other_words_and_nonsense_is_none() {
        for left in [0, 17_900, 298_251, 3_909_250].map(Duration::from_millis) {
            let comment = format!("[%eval 0.2] {} Mine.", ChessClock::write_comment(left));
            assert_eq!(ChessClock::read_comment(&comment), Some(left));
        }
        assert_eq!(ChessClock::read_comment("[%clk 4:07]"), Some(Duration::from_secs(247)));
        for comment in ["", "[%clk x]", "[%clk -1]", "[%clk NaN]", "[%clk 1e19]", "[%clk 0:01"] {
            assert_eq!(ChessClock::read_comment(comment), None, "{comment}");
        }
    }
}
