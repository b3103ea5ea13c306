use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use shakmaty::Color::White;

use super::*;
use crate::chess::clock::{ChessClock, Credit};

fn secs(seconds: f64) -> Duration {
    Duration::from_secs_f64(seconds)
}

fn started(control: &str, credit: Credit) -> ChessClock {
    let mut clock = ChessClock::new(control.parse().unwrap(), credit, White);
    clock.start(Duration::ZERO);
    clock
}

#[test]
fn the_manager_keeps_the_first_class_as_the_clock_runs_down() {
    for (time, increment, moves_to_go, class) in [
        (180.0, 2.0, None, ClockClass::Blitz),
        (900.0, 10.0, None, ClockClass::Rapid),
        (900.0, 0.0, Some(40), ClockClass::Rapid),
        (5400.0, 30.0, Some(40), ClockClass::Classical),
    ] {
        let mut manager = ClockManager::default();
        for time in [time, 1.0].map(secs) {
            manager.budget(ClockReading { time, increment: secs(increment), moves_to_go }, Duration::ZERO);
            assert_eq!(manager.class(), Some(class));
        }
    }
}

#[test]
fn doubt_earns_more_time_but_never_past_the_hard_limit() {
    let budget = ClockManager::default()
        .budget(ClockReading { time: secs(60.0), increment: secs(1.0), moves_to_go: None }, Duration::ZERO);
    let calm = Outlook { node_share: 0.9, stability: 9, score_drop: 0 };
    for worried in
        [Outlook { node_share: 0.3, ..calm }, Outlook { stability: 0, ..calm }, Outlook { score_drop: 40, ..calm }]
    {
        assert!(budget.soft_limit(&worried) > budget.soft_limit(&calm));
    }
    assert_eq!(budget.soft_limit(&Outlook { node_share: 0.0, stability: 0, score_drop: 9999 }), Some(budget.hard));
}

#[test]
fn calm_moves_do_not_leave_a_periods_time_to_its_end() {
    let (mut manager, mut time) = (ClockManager::default(), secs(120.0));
    let calm = Outlook { node_share: 0.8, stability: 9, score_drop: 0 };
    let mut spend = |moves| {
        let reading = ClockReading { time, increment: Duration::ZERO, moves_to_go: Some(moves) };
        let spent = manager.budget(reading, Duration::ZERO).soft_limit(&calm).unwrap();
        time -= spent;
        spent
    };
    let [first_half, second_half]: [Duration; 2] = [21..=40, 1..=20].map(|moves| moves.rev().map(&mut spend).sum());
    assert!(first_half > second_half, "{first_half:?} {second_half:?}");
}

#[test]
fn even_the_fastest_controls_survive_a_freeze_of_150_ms_on_any_move() {
    let overhead = Duration::from_millis(10);
    for (control, seed) in ["20/1", "0.3+0.02", "1+0.02", "4+0.04"]
        .into_iter()
        .flat_map(|control| (0..50).map(move |seed| (control, seed)))
    {
        for (reading, budget) in simulate(control, 200, overhead, false, false, seed) {
            assert!(reading.time - budget.hard >= secs(0.15), "{control}: {reading:?} {budget:?}");
        }
    }
}

#[test]
fn an_overhead_that_never_comes_costs_little_time_and_one_that_does_is_planned_for() {
    for (time, overhead) in [(1.0, 0.01), (15.0, 0.1)] {
        let aim = |overhead: f64, lag: f64| {
            let (mut manager, reading) =
                (ClockManager::default(), ClockReading { time: secs(time), ..Default::default() });
            manager.moved(ClockReading { time: secs(time + lag), ..reading }, Duration::ZERO);
            manager.budget(reading, secs(overhead)).soft.unwrap().as_secs_f64()
        };
        assert!(aim(overhead, 0.0) > 0.95 * aim(0.0, 0.0));
        assert!(aim(overhead, overhead) < 0.25 * aim(0.0, 0.0));
    }
}

/// Plays `moves` moves on a real `ChessClock`, and returns each one's clock and budget. It panics on a flag fall.
/// A `greedy` engine always thinks to its hard limit, and a GUI that is `always_slow` loses all of `overhead`.
fn simulate(
    control: &str,
    moves: usize,
    overhead: Duration,
    greedy: bool,
    always_slow: bool,
    seed: u64,
) -> Vec<(ClockReading, Budget)> {
    let (mut clock, mut manager) = (started(control, Credit::AfterMove), ClockManager::default());
    let (mut rng, mut now) = (fastrand::Rng::with_seed(seed), Duration::ZERO);
    let play = |number| {
        let reading = clock.reading(White);
        let budget = manager.budget(reading, overhead);
        let outlook =
            Outlook { node_share: 0.3 + 0.7 * rng.f64(), stability: rng.u32(..12), score_drop: rng.i32(-30..30) };
        // The last iteration runs on past the soft limit, and the search notices the hard one a little late.
        let typical = budget.soft_limit(&outlook).unwrap().mul_f64(1.0 + 0.6 * rng.f64());
        let spent = if greedy { budget.hard } else { typical.min(budget.hard) } + secs(0.0005);
        manager.moved(reading, spent);
        now += spent + overhead.mul_f64(if always_slow { 1.0 } else { rng.f64() });
        assert!(!clock.has_flagged(now, Duration::ZERO), "{control}: flagged at move {number}");
        clock.press(now);
        clock.press(now);
        (reading, budget)
    };
    (1..=moves).map(play).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn with_an_increment_that_covers_the_lag_it_never_flags(
        control in prop::sample::select(&["1m+1", "3m+2", "15m+10", "90m+30", "40/90m+30:30m+30"][..]),
        overhead in 0..999_u64, greedy: bool, always_slow: bool, seed: u64,
    ) {
        let moves = simulate(control, 600, Duration::from_millis(overhead), greedy, always_slow, seed);
        prop_assert!(moves.iter().all(|(_, budget)| !budget.hard.is_zero()));
    }

    /// Lag drains a clock with no increment whatever the engine does, so the promise is a number of moves.
    #[test]
    fn in_sudden_death_it_lasts_a_very_long_game(minutes in 1..=90_u64, overhead_a_minute in 0..=10_u64, always_slow: bool, seed: u64) {
        let (control, overhead) = (format!("{minutes}m"), Duration::from_millis(minutes * overhead_a_minute));
        prop_assert!(!simulate(&control, 250, overhead, false, always_slow, seed)[249].1.hard.is_zero());
        prop_assert!(!simulate(&control, 120, overhead, true, always_slow, seed)[119].1.hard.is_zero());
    }

    #[test]
    fn in_a_repeating_control_it_neither_flags_nor_starves_the_last_moves(
        (control, even_share) in prop::sample::select(&[("40/1m", 1.5), ("40/15m", 22.5), ("1/2", 2.0), ("100/2m", 1.2), ("40/90m+30", 135.0)][..]),
        overhead in 0..=500_u64, greedy: bool, always_slow: bool, seed: u64,
    ) {
        let overhead = Duration::from_millis(overhead);
        for (reading, budget) in simulate(control, 400, overhead, greedy, always_slow, seed) {
            prop_assert!(budget.hard >= (secs(even_share) - overhead) / 5, "{reading:?} {budget:?}");
        }
    }

    #[test]
    fn no_reading_gives_a_budget_beyond_the_clock(time: u64, shift in 0..64_u32, increment: u32, moves_to_go: Option<u8>, overhead in 0..=5000_u64) {
        let [time, increment, overhead] = [time >> shift, increment.into(), overhead].map(Duration::from_millis);
        let budget = ClockManager::default().budget(ClockReading { time, increment, moves_to_go: moves_to_go.map(u32::from) }, overhead);
        prop_assert!(budget.hard <= time.saturating_sub(overhead));
    }
}
