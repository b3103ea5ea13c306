//! `bench`, `perft`, and the command line as a whole.

use crate::harness::run;

#[test]
fn bench_gives_one_node_count_on_every_instruction_set() {
    let nodes = |text: &str| {
        let words: Vec<&str> = text.lines().last().unwrap().split(' ').collect();
        assert!(matches!(words[..], [_, "nodes", speed, "nps"] if speed.parse::<u64>().is_ok()), "{text}");
        words[0].parse::<u64>().unwrap()
    };
    let default = run(&["bench", "--depth", "7"], "").stdout;
    for set in default.lines().next().unwrap().split_once("of: ").unwrap().1.split(' ') {
        let text = run(&["bench", "--depth", "7", "--simd", set], "").stdout;
        assert!(text.starts_with(&format!("Using {set},")) && nodes(&text) == nodes(&default), "{text}");
    }
}

#[test]
fn perft_divides_by_first_move() {
    let text = run(&["perft", "4"], "").stdout;
    assert!(text.contains("e2e4: 13160\n") && text.ends_with("Nodes searched: 197281\n"));
    assert!(run(&["perft", "1", "--fen", "4k3/8/8/8/8/8/8/4K2R w K -"], "").stdout.contains("e1g1: 1\n"));
}

#[test]
fn the_exit_status_tells_bad_input_from_bad_usage() {
    for (arguments, status, text) in [
        (&["--version"][..], 0, env!("CARGO_PKG_VERSION")),
        (&["--help"], 0, "judge"),
        (&["perft", "1", "--fen", "8/8/8/8/8/8/8/8 w - -"], 1, "0 kings"),
        (&["bench", "--simd", "mmx"], 1, "--simd must be"),
        (&["judge", "missing.pgn"], 1, "cannot read missing.pgn"),
        (&["judge", "-"], 1, "no position or game"),
        (
            &["match", "--engine", "./missing", "--engine", "./missing", "--nodes", "1"],
            1,
            "./missing cannot be started",
        ),
        (&["match", "--engine", "a", "--nodes", "1"], 2, "twice"),
        (&["match", "--engine", "a", "--engine", "b", "--tc", "x"], 2, "not a time"),
        (&["perft"], 2, "DEPTH"),
        (&["nonsense"], 2, "nonsense"),
    ] {
        let ran = run(arguments, "");
        assert!(
            ran.status == status && (if status == 0 { &ran.stdout } else { &ran.stderr }).contains(text),
            "{arguments:?}: {}",
            ran.stderr
        );
    }
}

#[test]
fn genfens_gives_playable_openings_that_follow_its_seed() {
    let [first, again, other] =
        [1, 1, 2].map(|seed| run(&[&format!("genfens 3 seed {seed} book None"), "quit"], "").stdout);
    assert!(first == again && first != other && first.lines().count() == 3);
    for line in first.lines() {
        assert_eq!(passant::Game::from_fen(line.strip_prefix("info string genfens ").unwrap()).unwrap().ending(), None);
    }
}
