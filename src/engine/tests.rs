//! Faults that only a sink can stage, as it runs on the thread that sends the event.

use std::time::Duration;

use super::*;
use crate::chess::clock::ClockReading;

/// Long enough for the slowest machine. It only turns a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(120);
const MATE_IN_ONE: &str = "7k/8/6K1/8/8/8/8/R7 w - -";

/// An engine that calls `meddle` after sending each event.
fn meddled(meddle: impl Fn(&Event) + Send + Sync + 'static) -> (Engine, Receiver<Event>) {
    let (sender, events) = unbounded();
    let sink = move |event: Event| {
        let _ = sender.send(event.clone());
        meddle(&event);
    };
    (Engine::with_sink(sink).unwrap(), events)
}

/// The move that a search gives, and the notices before it.
fn answer(engine: &mut Engine, events: &Receiver<Event>, limits: Limits) -> (String, String) {
    engine.go(Game::from_fen(MATE_IN_ONE).unwrap(), limits);
    let mut notices = String::new();
    loop {
        match events.recv_timeout(PATIENCE).expect("no move came") {
            Event::BestMove { best, .. } => return (best.unwrap(), notices),
            Event::Notice(text) => notices += &text,
            _ => {}
        }
    }
}

#[test]
fn a_panic_outside_the_pool_still_gives_a_legal_move_and_spares_the_next_search() {
    let (mut engine, events) =
        meddled(|event| assert!(!matches!(event, Event::Notice(text) if text.starts_with("time control")), "staged"));
    // The budget is told on the engine's own thread, before the pool starts.
    engine.set(Setting::Debug(true));
    let (best, notices) = answer(&mut engine, &events, Limits::move_time(PATIENCE));
    assert!(notices.contains("the search failed"), "{notices}");
    assert!(Game::from_fen(MATE_IN_ONE).unwrap().legal_moves().contains(&best));
    assert_eq!(answer(&mut engine, &events, Limits::depth(4)), ("a1a8".into(), String::new()));
}

#[test]
fn a_move_on_a_clock_does_not_wait_for_a_save() {
    let (folder, (stall, stalled)) = (tempfile::tempdir().unwrap(), unbounded::<()>());
    let (mut engine, events) = meddled(move |event| {
        if matches!(event, Event::Notice(text) if text.starts_with("saved")) {
            let _ = stalled.recv();
        }
    });
    // Declared after the engine and so dropped before it, or a failure would hang.
    let _stall = stall;
    let on_a_clock = Limits { clock: Some(ClockReading { time: PATIENCE, ..Default::default() }), ..Limits::depth(4) };
    engine.set(Setting::HashFile(folder.path().join("game.hash")));
    answer(&mut engine, &events, on_a_clock.clone());
    engine.set(Setting::SaveHash);
    assert!(matches!(events.recv_timeout(PATIENCE), Ok(Event::Notice(text)) if text.starts_with("saved")));
    assert_eq!(answer(&mut engine, &events, on_a_clock).0, "a1a8");
}
