//! The `[%clk]` command, by which a PGN comment gives the time left after a move.

use std::time::Duration;

use super::ChessClock;

const OPENING: &str = "[%clk";
/// Over a century. A longer time is a damaged one, and adding to it could overflow.
const MAX_SECONDS: f64 = u32::MAX as f64;

impl ChessClock {
    /// `[%clk 1:05:09.250]`
    pub fn write_comment(left: Duration) -> String {
        format!("{OPENING} {}]", Self::write_time(left))
    }

    /// The time in a comment, which may say other things too. Some programs leave out the hours.
    pub fn read_comment(comment: &str) -> Option<Duration> {
        let text = comment.split_once(OPENING)?.1.split_once(']')?.0;
        let mut parts = text.trim().split(':');
        let seconds = parts.try_fold(0.0, |total, part| Some(total * 60.0 + part.parse::<f64>().ok()?))?;
        (0.0..=MAX_SECONDS).contains(&seconds).then(|| Duration::from_secs_f64(seconds))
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
