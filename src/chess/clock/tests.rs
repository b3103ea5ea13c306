use std::time::Duration;

use shakmaty::Color::{Black, White};

use super::*;

fn secs(seconds: f64) -> Duration {
    Duration::from_secs_f64(seconds)
}

fn started(control: &str, credit: Credit) -> ChessClock {
    let mut clock = ChessClock::new(control.parse().unwrap(), credit, White);
    clock.start(Duration::ZERO);
    clock
}

#[test]
fn the_class_follows_fides_formula_at_its_boundaries() {
    use ClockClass::{Blitz, Classical, Rapid};
    for (control, class) in [
        ("10m", Blitz),
        ("5m+5", Blitz),
        ("10m+1", Rapid),
        ("15m+10", Rapid),
        ("59m", Rapid),
        ("60m", Classical),
        ("30m+30", Classical),
        ("40/15m", Rapid),
        ("40/5m", Blitz),
        ("40/30m:30m", Classical),
        ("60/30m:30m", Rapid),
        ("10md1", Rapid),
    ] {
        assert_eq!(control.parse::<TimeControl>().unwrap().class(), class, "{control}");
    }
}

#[test]
fn a_bad_control_is_refused_with_its_cause() {
    for (control, cause) in [
        ("", "not a time"),
        ("5+x", "\"x\" is not a time"),
        ("-1", "not a time"),
        ("0/60", "number of moves"),
        ("0+1", "no time"),
        ("0.0000001", "no time"),
        ("60:60", "needs its moves"),
        ("99999999999999999999h", "limit"),
    ] {
        assert!(control.parse::<TimeControl>().unwrap_err().to_string().contains(cause), "{control}");
    }
}

#[test]
fn a_control_reads_back_from_its_text() {
    for text in ["60+1.00000001", "10b0", "8759.99999999h"] {
        let control: TimeControl = text.parse().unwrap();
        assert_eq!(control.to_string().parse(), Ok(control));
    }
}

#[test]
fn whites_clock_starts_the_game_and_the_press_starts_blacks() {
    let mut clock = started("60", Credit::AfterMove);
    assert_eq!([White, Black].map(|side| clock.remaining(side, secs(4.0))), [secs(56.0), secs(60.0)]);
    clock.press(secs(5.0));
    clock.pause(secs(7.0));
    clock.start(secs(100.0));
    assert_eq!([White, Black].map(|side| clock.remaining(side, secs(101.0))), [secs(55.0), secs(57.0)]);
}

#[test]
fn unused_time_carries_into_the_next_period_which_cannot_save_the_last_move() {
    let mut clock = started("2/10:30", Credit::AfterMove);
    [3.0, 3.0].map(secs).into_iter().for_each(|now| clock.press(now));
    assert_eq!(clock.reading(White).moves_to_go, Some(1));
    assert!(!clock.has_flagged(secs(10.0), Duration::ZERO) && clock.has_flagged(secs(10.001), Duration::ZERO));
    clock.press(secs(9.0));
    assert_eq!(clock.reading(White), ClockReading { time: secs(31.0), increment: Duration::ZERO, moves_to_go: None });
}

#[test]
fn the_increment_accumulates_and_fide_credits_it_before_the_first_move() {
    for (credit, first) in [(Credit::BeforeMove, 182.0), (Credit::AfterMove, 180.0)] {
        let mut clock = started("3m+2", credit);
        assert_eq!(clock.reading(White).time, secs(first));
        clock.press(secs(0.5));
        assert_eq!(clock.reading(White).time, secs(first + 1.5));
    }
}

#[test]
fn a_delay_is_never_banked_and_bronsteins_is_given_back_after_the_move() {
    for (control, shown_in_delay, flags) in [("10d3", 10.0, false), ("10b3", 8.0, true)] {
        let mut clock = started(control, Credit::AfterMove);
        assert_eq!(
            (clock.remaining(White, secs(2.0)), clock.has_flagged(secs(12.0), Duration::ZERO)),
            (secs(shown_in_delay), flags)
        );
        [2.0, 7.0].map(secs).into_iter().for_each(|now| clock.press(now));
        assert_eq!([White, Black].map(|side| clock.remaining(side, secs(7.0))), [secs(10.0), secs(8.0)]);
    }
}
