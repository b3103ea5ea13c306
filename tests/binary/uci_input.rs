//! How the engine reads, and what it does with input that is wrong.

use std::process::{Command, Stdio};

use crate::harness::{PASSANT, Uci, played, run};

#[test]
fn searches_with_no_position_sent() {
    Uci::start().send("go depth 3").answer().verified(&played("", ""));
}

#[test]
fn reads_untidy_lines_and_skips_unknown_words() {
    let mut engine = Uci::start();
    engine.send("joho isready").until("readyok");
    engine.send(b"\xef\xbb\xbfisready").until("readyok");
    engine.send(b"xboard\n\nsetoption name UCI_Opponent value none none human Ren\xe9\n  position \t startpos  moves  E2E4 \r\ngo foo depth 3 \r");
    assert_eq!(engine.answer().verified(&played("", "e2e4")).last("depth")[0], "3");
}

#[test]
fn each_bad_option_gets_one_remark_and_the_engine_plays_on() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str, bytes: &[u8]| {
        std::fs::write(folder.path().join(name), bytes).unwrap();
        folder.path().join(name).display().to_string()
    };
    let (network, folder_name) = (include_bytes!("../../src/engine/nnue/default.nnue"), folder.path().display());
    // In the king map, where only the checksum can tell. A flip in the packed weights may break them first.
    let flipped = [&network[..20], &[network[20] ^ 1], &network[21..]].concat();
    file("KQvK.rtbw", b"short");
    let mut engine = Uci::start();
    let before = engine.search("", "", "depth 6").last("nodes")[0].to_owned();
    for (option, cause) in [
        ("Hash value -1".into(), "from 1 to 33554432"),
        ("hash value x".into(), "needs a number"),
        ("Hash value 33554432".into(), "keeping 1 MB"),
        ("Threads value 0".into(), "using 1"),
        ("Nonsense value 1".into(), "no option"),
        ("MultiPV".into(), "needs a number"),
        ("UCI_ShowWDL value maybe".into(), "true or false"),
        ("SyzygyPath value /no such folder".into(), "/no such folder"),
        (format!("SyzygyPath value {folder_name}"), "KQvK.rtbw"),
        (format!("EvalFile value {folder_name}"), "not a file"),
        (format!("EvalFile value {}", file("foreign", b"hello")), "not a Passant network"),
        (format!("EvalFile value {}", file("cut", &network[..99_999])), "shorter"),
        (format!("EvalFile value {}", file("flipped", &flipped)), "checksum"),
        (format!("Debug Log File value {folder_name}/missing/log"), "cannot write the log"),
    ] {
        let remarks = engine.send(format!("setoption name {option}")).sync();
        assert!(
            remarks.len() == 1 && remarks[0].starts_with("info string ") && remarks[0].contains(cause),
            "{option}: {remarks:?}"
        );
    }
    let good = file("r\u{e9}seau net", network);
    assert!(engine.send(format!("setoption name EvalFile value {good}\nsetoption name SyzygyPath value <empty>\nsetoption name Hash value 16")).sync().is_empty());
    assert_eq!(engine.search("", "", "depth 6").last("nodes")[0], before);
}

#[test]
fn a_damaged_tablebase_is_named_once_and_the_search_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("KQvK.rtbw"), [7; 80]).unwrap();
    let mut engine = Uci::start();
    engine.send(format!("setoption name SyzygyPath value {}", folder.path().display())).sync();
    let notices = [(); 2].map(|()| engine.search("8/8/8/4k3/8/8/8/Q3K3 b - -", "", "depth 4").notices().join("\n"));
    assert!(
        notices[0].starts_with("the wdl tablebase KQvK is damaged")
            && notices[0].lines().count() == 1
            && notices[1].is_empty(),
        "{notices:?}"
    );
}

#[test]
fn a_refused_position_is_explained_and_never_replaced_by_the_last() {
    let (mut engine, too_long) = (Uci::start(), format!("startpos moves {}", "g1f3 g8f6 f3g1 f6g8 ".repeat(60_000)));
    for (position, cause) in [
        ("fen 4k3/8/8/8/8/8/8/8 w - - 0 1", "0 kings"),
        ("fen 4k3/4R3/8/8/8/8/8/4K3 w - - 0 1", "in check"),
        ("fen nonsense", "FEN"),
        ("", "expected"),
        ("startpos e2e4", "expected"),
        ("startpos moves e2e4 e2e4", "move 2 of the list: e2e4 is not legal"),
        ("startpos moves e2e4 f7f6 d1h5 0000", "cannot pass"),
        (&too_long, "limit"),
    ] {
        engine.search("", "", "depth 2");
        let answer = engine.send(format!("position {position}\ngo depth 3")).answer();
        assert!(
            answer.best() == "0000" && answer.notices().len() == 1 && answer.notices()[0].contains(cause),
            "{answer:?}"
        );
    }
}

#[test]
fn after_a_refused_position_only_a_search_with_no_limit_waits_for_stop() {
    let mut engine = Uci::start();
    assert_eq!(engine.send("position fen nonsense\ngo btime 9000000").answer().best(), "0000");
    engine.send("go").assert_holds_its_move();
    assert_eq!(engine.send("stop").answer().best(), "0000");
}

#[test]
fn reads_short_and_stale_fens_null_moves_and_very_long_games() {
    let mut engine = Uci::start();
    for fen in [
        "8/5pk1/8/8/8/2r5/5PK1/R7 b - -",
        "8/5pk1/8/8/8/2r5/5PK1/R7 b - - 200",
        "4k3/pp6/8/8/8/8/PP6/R3K3 w KQk e6 0 0",
        "qqqqkqqq/qqqqqqqq/8/8/8/8/QQQQQQQQ/QQQQKQQQ w - -",
    ] {
        engine.search(fen, "", "nodes 20000");
    }
    assert_eq!(engine.search("", "e2e4 e7e5 f1c4 b8c6 d1h5 0000", "depth 3").best(), "h5f7");
    engine.search("", &("g1f3 g8f6 f3g1 f6g8 ".repeat(1500) + "e2e4"), "depth 4");
}

#[test]
fn no_repetition_reaches_across_a_null_move() {
    let (fen, shuffle) = ("rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", "g1f3 g8f6 f3g1");
    let answer = Uci::start().search(fen, &format!("{shuffle} f6g8 0000 0000 {shuffle}"), "depth 6");
    assert!(answer.last("cp")[0].parse::<i32>().unwrap() < -200, "{answer:?}");
}

#[test]
fn writes_castling_as_the_mode_demands() {
    let (mut engine, fen) = (Uci::start(), "r3k2r/pppppppp/8/8/8/8/PPPPPPPP/R3K2R w AHah - 0 1");
    assert_eq!(engine.search(fen, "", "depth 3 searchmoves e1h1").best(), "e1g1");
    engine.send(format!(
        "setoption name UCI_Chess960 value true\nposition fen {fen} moves e1h1\ngo depth 3 searchmoves e8a8"
    ));
    assert_eq!(engine.answer().best(), "e8a8");
}

#[test]
fn takes_commands_while_searching_and_keeps_their_order() {
    let mut engine = Uci::start();
    engine.send("go infinite").assert_holds_its_move();
    engine
        .send("setoption name Hash value 32\nposition startpos moves e2e4\ngo depth 3")
        .answer()
        .verified(&played("", ""));
    engine.answer().verified(&played("", "e2e4"));
    engine.send("go perft 30\nstop").until("perft stopped");
}

#[test]
fn quits_mid_search() {
    let mut engine = Uci::start();
    engine.send("go infinite").until("depth 3");
    assert!(engine.send("quit").child.wait().unwrap().success());
}

#[test]
fn at_the_end_of_input_finishes_a_bounded_search_and_stops_an_unbounded_one() {
    let ran = run(&[], "position startpos\ngo depth 9\ngo\ngo ponder wtime 100");
    assert!(
        ran.status == 0 && ran.stdout.contains("info depth 9 ") && ran.stdout.matches("bestmove").count() == 3,
        "{}",
        ran.stdout
    );
}

#[test]
fn exits_quietly_when_its_output_is_closed() {
    let mut child =
        Command::new(PASSANT).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let mut stdin = child.stdin.take().unwrap();
    std::io::Write::write_all(&mut stdin, b"go infinite\n").unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn the_debug_log_has_both_directions() {
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("log");
    run(&[], &format!("setoption name Debug Log File value {}\nisready\n", log.display()));
    let text = std::fs::read_to_string(log).unwrap();
    assert!(text.contains(">> isready\n") && text.contains("<< readyok\n"), "{text}");
}

#[test]
fn answers_the_commands_that_people_type() {
    let text = run(&[], "help\nposition startpos moves e2e4\nd\neval\ngo perft 3\nbench 2\n").stdout;
    for expected in [
        "go depth 20",
        "4  . . . . P . . .",
        "Fen: rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1",
        "Evaluation: +",
        "Nodes searched: 13160",
        " nps\n",
    ] {
        assert!(text.contains(expected), "{expected} in {text}");
    }
}
