//! Opening books: building them, listing them, and playing from them.

use std::collections::HashSet;
use std::path::Path;

use crate::harness::{Ran, Uci, run};

const GAMES: &str = "\
1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. O-O 1-0

1. e4 c5 1/2-1/2

1. d4 d5 1/2-1/2

1. a3 e5 0-1
";

/// Builds `book` from `games`.
fn build(book: &Path, games: &str, flags: &[&str]) -> Ran {
    run(&[&["book", "build", "-", "--out", book.to_str().unwrap()], flags].concat(), games)
}

/// The moves and weights that `book show` lists.
pub fn shown(book: &Path, input: &str) -> String {
    let ran = run(&["book", "show", input, "--json", "--book", book.to_str().unwrap()], "");
    let report: serde_json::Value = serde_json::from_str(&ran.stdout).expect(&ran.stderr);
    let offers = report["moves"].as_array().unwrap().iter();
    offers.map(|offer| format!("{} {}", offer["uci"].as_str().unwrap(), offer["weight"])).collect::<Vec<_>>().join(", ")
}

pub const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

fn with_book(book: &Path) -> Uci {
    let mut engine = Uci::start();
    engine.send(format!("setoption name OwnBook value true\nsetoption name BookFile value {}", book.display()));
    engine
}

fn book_move(engine: &mut Uci, moves: &str, limits: &str) -> Option<String> {
    let answer = engine.search("", moves, limits);
    answer.notices().contains(&format!("book move {}", answer.best()).as_str()).then(|| answer.best().into())
}

#[test]
fn a_book_from_games_weighs_moves_by_their_results() {
    let folder = tempfile::tempdir().unwrap();
    let book = folder.path().join("book.bin");
    for (flags, input, expected) in [
        (&[][..], START, "e2e4 3, d2d4 1"),
        (&[], "e4 e5 Nf3 Nc6 Bc4 Bc5", "e1g1 2"),
        (&["--plies", "6"], "e4 e5 Nf3 Nc6 Bc4 Bc5", ""),
        (&["--ignore-results"], START, "e2e4 2, a2a3 1, d2d4 1"),
        (&["--min-games", "2"], START, "e2e4 3"),
        (&["--side", "black"], START, ""),
        (&["--side", "black"], "e4", "c7c5 1"),
    ] {
        assert_eq!(build(&book, GAMES, flags).status, 0);
        assert_eq!(shown(&book, input), expected, "{flags:?}");
    }
    let text = run(&["book", "show", "e4", "--book", book.to_str().unwrap()], "").stdout;
    assert!(text.ends_with("\n  c5      c7c5       1  100.0%\n"), "{text}");
}

#[test]
fn a_bad_game_is_named_and_the_rest_are_kept_and_only_a_book_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let (book, games) = (folder.path().join("book.bin"), folder.path().join("games.pgn"));
    let ran = build(&book, &format!("1. c4 Ke7 1-0\n\n{GAMES}"), &[]);
    assert!(ran.status == 1 && ran.stderr.contains("line 1") && ran.stderr.contains("Ke7"), "{}", ran.stderr);
    assert_eq!(shown(&book, START), "e2e4 3, d2d4 1");

    assert_eq!(build(&book, "1. e4 0-1", &[]).status, 1);
    assert_eq!(shown(&book, START), "e2e4 3, d2d4 1");
    std::fs::write(&games, GAMES).unwrap();
    assert!(build(&games, GAMES, &[]).stderr.contains("will not replace"));
    assert_eq!(std::fs::read_to_string(games).unwrap(), GAMES);
}

#[test]
fn a_searched_book_is_the_same_however_it_is_interrupted_or_shared_out() {
    let folder = tempfile::tempdir().unwrap();
    let (path, read) =
        (|name: &str| folder.path().join(name), |name: &str| std::fs::read(folder.path().join(name)).unwrap());
    let search = |name: &str, flags: &str| {
        let flags: Vec<&str> = flags.split(' ').collect();
        run(&[&["book", "build", "--out", path(name).to_str().unwrap()], &flags[..]].concat(), "")
    };
    assert_eq!(search("whole", "--positions 40 --nodes 1000").status, 0);
    assert_eq!(search("parts", "--positions 25 --nodes 1000 --threads 3").status, 0);
    let journal = read("parts.journal");
    std::fs::write(path("parts.journal"), &journal[..journal.len() - 9]).unwrap();
    assert_eq!(search("parts", "--positions 40 --nodes 1000 --threads 2").status, 0);
    assert!(read("parts") == read("whole") && read("parts.journal") == read("whole.journal"));
    assert!(shown(&path("whole"), START).contains(" 100"));

    assert!(search("whole", "--positions 40 --nodes 2000").stderr.contains("nodes 1000"));
    let text = String::from_utf8(journal).unwrap();
    for (damaged, cause) in
        [(text.replacen("\n4", "\nx", 1), "line 2 is damaged"), ("notes".into(), "not a book journal")]
    {
        std::fs::write(path("parts.journal"), &damaged).unwrap();
        assert!(search("parts", "--positions 40 --nodes 1000").stderr.contains(cause), "{cause}");
        assert_eq!(read("parts.journal"), damaged.as_bytes());
    }
}

#[test]
fn the_embedded_book_is_off_by_default_and_in_analysis() {
    let (mut engine, clock) = (Uci::start(), "wtime 9000000 btime 9000000");
    assert_eq!(book_move(&mut engine, "", "depth 2"), None);
    assert!(book_move(engine.send("setoption name OwnBook value true"), "e2e4", clock).is_some());
    for (option, off, on) in [("UCI_AnalyseMode", "true", "false"), ("MultiPV", "2", "1"), ("BookDepth", "0", "1")] {
        assert_eq!(book_move(engine.send(format!("setoption name {option} value {off}")), "", "depth 2"), None);
        assert!(book_move(engine.send(format!("setoption name {option} value {on}")), "", clock).is_some());
    }
    assert_eq!(book_move(&mut engine, "e2e4 e7e5", "depth 2"), None);
    for go in ["go infinite", "go", "go mate 30"] {
        assert!(engine.send(format!("position startpos\n{go}\nstop")).answer().notices().is_empty());
    }
    engine.send(format!("go ponder {clock}")).until("book move");
    engine.assert_holds_its_move();
    assert_ne!(engine.send("ponderhit").answer().best(), "0000");
}

#[test]
fn plays_by_weight_or_the_best_and_only_among_searchmoves() {
    let folder = tempfile::tempdir().unwrap();
    let book = folder.path().join("book.bin");
    build(&book, GAMES, &[]);
    let mut engine = with_book(&book);
    let drawn = |engine: &mut Uci| (0..100).filter_map(|_| book_move(engine, "", "depth 1")).collect::<HashSet<_>>();
    assert_eq!(drawn(&mut engine), ["e2e4".into(), "d2d4".into()].into());
    assert_eq!(drawn(engine.send("setoption name Best Book Move value true")), ["e2e4".into()].into());
    assert_eq!(book_move(&mut engine, "", "depth 1 searchmoves d2d4 h2h3").unwrap(), "d2d4");
    assert_eq!(book_move(&mut engine, "", "depth 1 searchmoves h2h3"), None);
    assert_eq!(book_move(&mut engine, "g1f3 g8f6 f3g1 f6g8 e2e4 e7e5 g1f3 b8c6 f1c4 f8c5", "depth 1").unwrap(), "e1g1");
}

#[test]
fn a_bad_book_is_refused_with_its_cause_and_an_illegal_move_is_never_played() {
    let folder = tempfile::tempdir().unwrap();
    let (book, bad) = (folder.path().join("book.bin"), folder.path().join("bad.bin"));
    build(&book, GAMES, &["--side", "white"]);
    let (good, mut engine) = (std::fs::read(&book).unwrap(), with_book(&book));
    let set_bad = format!("setoption name BookFile value {}", bad.display());
    for (bytes, cause) in [
        (Vec::new(), "empty"),
        (good[..good.len() - 3].to_vec(), "truncated"),
        (GAMES.repeat(16).into_bytes(), "not a Polyglot book"),
        (vec![0; 160], "not a Polyglot book"),
        ([&good[good.len() - 16..], &good[..]].concat(), "entry 2 is out of order"),
    ] {
        std::fs::write(&bad, bytes).unwrap();
        assert!(engine.send(&set_bad).sync().concat().contains(cause), "{cause}");
        assert_eq!(book_move(&mut engine, "e2e4 e7e5", "depth 1").unwrap(), "g1f3");
        let ran = run(&["book", "show", "--book", bad.to_str().unwrap()], "");
        assert!(ran.status == 1 && ran.stderr.contains(cause), "{}", ran.stderr);
    }

    // The start position's key, with e2e5.
    std::fs::write(&bad, 0x463b_9618_1691_fc9c_0324_0001_0000_0000_u128.to_be_bytes()).unwrap();
    assert!(engine.send(&set_bad).sync().is_empty());
    assert_eq!(book_move(&mut engine, "", "depth 1"), None);
    std::fs::write(&bad, b"").unwrap();
    assert!(engine.search("", "", "depth 1").notices()[0].starts_with("cannot read the book"));
}

const CLUB: &str = "[White \"Weber, Anna\"]\n[Black \"Ben\"]\n1. e4 c5 2. Nf3 0-1\n\n\
                    [White \"Ben\"]\n[Black \"Anna Weber\"]\n1. d4 d5 2. Nf3 1/2-1/2\n\n\
                    [Event \"Cup\"]\n[White \"Carla\"]\n[Black \"Ben\"]\n1. Nf3 d5 2. d4 Nf6 1-0\n";

#[test]
fn a_book_of_one_player_has_even_the_moves_that_lost() {
    let folder = tempfile::tempdir().unwrap();
    let book = folder.path().join("book.bin");
    for (flags, expected) in [
        (&["--player", "anna weber"][..], ["e2e4 1", "", "d7d5 1"]),
        (&["--player", "Weber", "--colour", "white"], ["e2e4 1", "", ""]),
        (&["--player", "Ben", "--side", "black"], ["", "c7c5 1", ""]),
    ] {
        assert_eq!(build(&book, CLUB, flags).status, 0);
        assert_eq!([START, "e4", "d4"].map(|input| shown(&book, input)), expected, "{flags:?}");
    }
    assert!(build(&book, CLUB, &["--player", "Carla", "--side", "black"]).stderr.contains("no game has a Black tag"));
}

#[test]
fn a_positions_games_and_results_are_listed_however_it_was_reached() {
    let show = |flags: &[&str]| run(&[&["book", "show", "d4 d5 Nf3", "--games", "-"], flags].concat(), CLUB).stdout;
    let report: serde_json::Value = serde_json::from_str(&show(&["--json"])).unwrap();
    assert_eq!(report["total"], serde_json::json!({"games": 2, "white_wins": 1, "draws": 1, "black_wins": 0}));
    assert!(
        report["moves"][0]["san"] == "Nf6" && report["moves"][0]["white_wins"] == 1 && report["moves"][1].is_null()
    );
    assert!(report["games"][0]["game"] == 2 && report["games"][1]["white"] == "Carla");
    let text = show(&["--list", "1"]);
    assert!(text.contains("75%") && text.contains("Game 2: Ben - Anna Weber") && text.contains("and 1 more"), "{text}");
    let text = show(&["--player", "Carla"]);
    assert!(text.contains("Game 3: Carla - Ben (Cup") && !text.contains("Game 2"), "{text}");
}
