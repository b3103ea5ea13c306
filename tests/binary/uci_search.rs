//! What a search answers, and when.

mod contempt;
mod draws;
mod hash;
mod mates;
mod one_search;

use passant::Ending;

use crate::harness::{Uci, after, played};

const MATE_IN_ONE: &str = "7k/8/6K1/8/8/8/8/R7 w - - 0 1";

/// The hard limit in milliseconds, as `debug on` reports it.
fn hard_limit(notice: &str) -> u64 {
    after(notice, "most")[0].parse().unwrap()
}

#[test]
fn with_no_time_it_moves_after_one_iteration() {
    let mut engine = Uci::start();
    for limit in [
        "wtime 1 btime 1",
        "wtime 0 btime 0",
        "wtime -78 btime 9000 winc 8000 binc 8000",
        "movetime 0",
        "depth 0",
        "depth -1",
        "nodes 1",
    ] {
        assert_eq!(engine.search("", "", limit).last("depth")[0], "1", "{limit}");
    }
}

#[test]
fn keeps_to_its_own_clock_and_to_the_first_limit() {
    let mut engine = Uci::start();
    engine.send("debug on");
    for limit in [
        "btime 600000 wtime 200",
        "wtime 200",
        "wtime 200 btime 200 movestogo 1",
        "wtime 200 btime 200 winc 30000 binc 30000",
        "wtime 200 btime 200 movestogo 300",
        "movetime 200.000000 wtime 900000",
        "depth 300 movetime 200",
    ] {
        assert!(hard_limit(engine.search("", "", limit).notices()[0]) <= 190, "{limit}");
    }
    assert_eq!(
        hard_limit(engine.send("setoption name Move Overhead value 70").search("", "", "movetime 100").notices()[0]),
        30
    );
    assert!(engine.search("", "", "movetime 170").last("time")[0].parse::<u64>().unwrap() >= 100);
    assert_eq!(engine.search("", "", "nodes 5000 depth 99 wtime 9000000").last("nodes")[0], "5000");
}

#[test]
fn reports_the_class_of_each_games_first_clock() {
    let mut engine = Uci::start();
    assert!(engine.search("", "", "depth 1 wtime 1000").notices().is_empty());
    for (clock, class) in [
        ("wtime 180000 winc 2000", "Blitz"),
        ("wtime 900000 winc 10000", "Rapid"),
        ("wtime 5400000 winc 30000 movestogo 40", "Classical"),
    ] {
        engine.send("debug on\nucinewgame");
        for clock in [clock, "wtime 5000"] {
            assert!(engine.search("", "", &format!("depth 1 {clock}")).notices()[0].contains(class));
        }
    }
}

#[test]
fn plays_a_forced_move_at_once() {
    assert_eq!(Uci::start().search("", "e2e4 f7f6 d1h5", "wtime 9000000 btime 9000000").last("depth")[0], "4");
}

#[test]
fn ponders_until_told() {
    let mut engine = Uci::start();
    for (go, release) in [
        ("go ponder wtime 300 btime 300", "ponderhit"),
        ("go wtime 300 btime 300 ponder", "stop"),
        ("go ponder depth 1", "ponderhit"),
    ] {
        engine.send(go).assert_holds_its_move();
        assert_ne!(engine.send(release).answer().best(), "0000");
    }
}

#[test]
fn waits_for_stop_even_after_mate_or_with_no_move() {
    let mut engine = Uci::start();
    for (moves, best) in [("", "a1a8"), ("a1a8", "0000")] {
        engine.send(format!("position fen {MATE_IN_ONE} moves {moves}\ngo infinite")).assert_holds_its_move();
        assert_eq!(engine.send("stop").answer().best(), best);
    }
}

#[test]
fn answers_each_go_exactly_once() {
    let (mut engine, mut rng) = (Uci::start(), fastrand::Rng::with_seed(1));
    engine.send("setoption name Threads value 4\nstop\nponderhit").assert_holds_its_move();
    for _ in 0..200 {
        let go = rng.choice(["go infinite", "go ponder wtime 8000 btime 8000", "go depth 1", "go movetime 2"]).unwrap();
        engine.send(format!("{go}{}", "\nstop".repeat(rng.usize(1..3)))).answer().verified(&played("", ""));
    }
    engine.assert_holds_its_move();
}

#[test]
fn a_long_search_never_falls_silent() {
    let mut engine = Uci::start();
    let line = engine.send("go infinite").until("currmovenumber").pop().unwrap();
    assert!(played("", "").legal_moves().contains(&after(&line, "currmove")[0].to_owned()));
    assert!(engine.until("info nodes").pop().unwrap().contains(" hashfull "));
}

#[test]
fn reports_mate_and_stalemate() {
    for (position, score) in
        [("startpos moves f2f3 e7e5 g2g4 d8h4", "mate 0"), ("fen 7k/5Q2/6K1/8/8/8/8/8 b - - 0 1", "cp 0")]
    {
        assert_eq!(
            Uci::start().send(format!("position {position}\ngo depth 5")).answer().0,
            [&format!("info depth 0 score {score}"), "bestmove 0000"]
        );
    }
}

#[test]
fn knows_the_draws_and_that_mate_beats_the_count() {
    let mut engine = Uci::start();
    assert_eq!(engine.search("7k/8/6K1/8/8/8/8/R7 w - - 99 80", "", "depth 6").score(), "mate 1");
    assert_eq!(engine.search("8/8/8/4k3/8/8/8/R3K3 w - - 96 80", "", "depth 12").score(), "cp 0");
    let answer = engine.search(
        "rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
        "g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1",
        "depth 10",
    );
    assert_eq!((answer.best(), answer.score().as_str()), ("f6g8", "cp 0"));
}

#[test]
fn scores_a_dead_root_as_a_draw_whatever_the_material() {
    assert_eq!(Uci::start().search("4k3/8/8/1p1p1p1p/1P1P1P1P/8/1B1B4/B1B1K3 w - -", "", "depth 4").score(), "cp 0");
}

#[test]
fn gives_whole_multipv_batches() {
    let mut engine = Uci::start();
    engine
        .send("setoption name MultiPV value 4\nsetoption name UCI_ShowWDL value true\nsetoption name Threads value 2");
    for (limit, lines) in [("depth 9", 4), ("nodes 30000", 4), ("depth 5 searchmoves e2e4 e2e4 a1a8 d2d4", 2)] {
        for batch in engine.search("", "", limit).scored().chunks(lines) {
            let column = |key| batch.iter().map(|line| after(line, key)[0]).collect::<Vec<_>>();
            assert_eq!(column("multipv"), ["1", "2", "3", "4"][..lines]);
            assert!(column("depth").iter().all(|depth| *depth == column("depth")[0]));
            assert_eq!(column("pv").iter().collect::<std::collections::HashSet<_>>().len(), lines);
            assert!(column("cp").iter().map(|score| -score.parse::<i32>().unwrap()).is_sorted());
            assert!(
                batch.iter().all(|line| after(line, "wdl")[..3]
                    .iter()
                    .map(|share| share.parse::<u32>().unwrap())
                    .sum::<u32>()
                    == 1000)
            );
        }
    }
    assert_eq!(engine.search("", "", "depth 2 searchmoves 0000").notices().len(), 1);
    assert!(engine.search("", "", "depth 2 searchmoves e2e4 a1a8").notices()[0].contains("a1a8 is not legal"));
}

#[test]
fn proves_a_mate_with_its_whole_line_and_gives_up_where_there_is_none() {
    let (mut engine, fen) = (Uci::start(), "r5rk/5p1p/5R2/4B3/8/8/7P/7K w - - 0 1");
    let answer = engine.search(fen, "", "mate 3");
    assert_eq!(
        (answer.score().as_str(), played(fen, &answer.last("pv").join(" ")).ending()),
        ("mate 3", Some(Ending::Checkmate))
    );
    assert_eq!(engine.search("8/8/8/4k3/8/8/8/R3K3 w - - 96 80", "", "mate 1").score(), "cp 0");
}

#[test]
fn repeats_itself_after_ucinewgame_or_clear_hash_but_not_after_an_unchanged_option() {
    let mut engine = Uci::start();
    let mut search = |before: &str| {
        let answer = engine.send(before).search("", "d2d4 g8f6 c2c4", "depth 9");
        (answer.last("nodes")[0].to_owned(), answer.last("pv").join(" "))
    };
    let fresh = search("");
    assert_ne!(search("setoption name Hash value 16\nsetoption name Threads value 1"), fresh);
    assert_eq!(search("ucinewgame"), fresh);
    assert_eq!(search("setoption name Clear Hash"), fresh);
}

/// A failed assertion on any thread comes out as a notice.
#[test]
fn plays_clocked_games_on_two_threads_with_assertions_on() {
    let mut engine = Uci::start();
    engine.send("setoption name Threads value 2");
    let chess960 = "bnrbnkqr/pppppppp/8/8/8/8/PPPPPPPP/RKNBBNRQ w KQkq - 0 1";
    for start in ["", chess960, "8/5pk1/6p1/8/3N4/6P1/r4PKP/3R4 w - - 0 1"] {
        let mut moves = String::new();
        engine.send("ucinewgame");
        while played(start, &moves).ending().is_none() && played(start, &moves).claims().is_empty() {
            let answer = engine.search(start, &moves, "wtime 500 btime 500 winc 12 binc 12");
            assert!(answer.notices().is_empty(), "{answer:?}");
            moves += &format!(" {}", answer.best());
        }
    }
}

#[test]
fn a_search_cut_off_at_any_point_nearly_always_offers_a_ponder_move() {
    let mut engine = Uci::start();
    let ponders = |step: &u32| {
        engine
            .send("ucinewgame")
            .search("", "e2e4", &format!("nodes {}", 2000 + 211 * step))
            .0
            .concat()
            .contains(" ponder ")
    };
    assert!((0..60).filter(ponders).count() >= 57);
}

#[test]
fn threads_on_a_clock_report_the_depth_that_was_asked_for() {
    let mut engine = Uci::start();
    engine.send("setoption name Threads value 3");
    for depth in 4..10 {
        let answer = engine.search("", "e2e4", &format!("wtime 9000000 btime 9000000 depth {depth}"));
        assert_eq!(answer.last("depth")[0], depth.to_string());
    }
}
