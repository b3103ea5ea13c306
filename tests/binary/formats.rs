//! The files in `tests/formats`, which every release must open.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::harness::{Ran, Uci, command_in, folder_of_formats, run_command};
use crate::judge::reports;

fn succeed(folder: &impl AsRef<Path>, arguments: &[&str], input: &str) -> Ran {
    let ran = run_command(command_in(folder).args(arguments), input);
    assert_eq!(ran.status, 0, "{arguments:?}: {}", ran.stderr);
    ran
}

fn assert_unchanged(folder: &Path, name: &str) {
    assert!(fs::read(folder.join(name)).unwrap() == fs::read(Path::new("tests/formats").join(name)).unwrap(), "{name}");
}

/// Each move of `book` with its weight, for the position after `moves`.
fn offers(folder: &Path, book: &str, moves: &str) -> Value {
    let report = &reports(&succeed(&folder, &["book", "show", "--json", "--book", book, moves], "").stdout)[0];
    report["moves"].as_array().unwrap().iter().map(|offer| json!([offer["san"], offer["weight"]])).collect()
}

#[test]
fn networks_of_both_versions() {
    let folder = folder_of_formats();
    // White's extra piece is worth more in each than in the last.
    let ranks = ["8/8/8/8", "8/8/8/P7", "P7/8/8/8", "8/8/8/N7", "8/8/8/R7", "8/8/8/Q7"];
    let [first, second] = ["network-v1.nnue", "network-v2.nnue"].map(|file| {
        let mut engine = Uci::spawn(&mut command_in(&folder));
        assert!(engine.send(format!("setoption name EvalFile value {file}")).sync().is_empty());
        ranks.map(|ranks| {
            let line = engine.send(format!("position fen 1n5k/1pp5/{ranks}/1PP5/1N4K1 b - -\neval")).sync().concat();
            line.split(' ').nth(1).unwrap().parse::<f64>().expect(&line)
        })
    });
    assert_eq!(first, second);
    // They keep their own scale, whatever network is embedded.
    assert_eq!(first, [0.0, 0.15, 0.31, 0.65, 1.18, 2.42]);
}

#[test]
fn a_saved_hash() {
    let folder = folder_of_formats();
    for (file, fen, saved) in [
        ("analysis.hash", "", "e2e4 e7e6 d2d4 d7d5 b1d2 g8f6 e4e5 f6d7"),
        (
            "analysis-salted.hash",
            "r3k2r/8/2n5/3p4/3P4/2N5/8/R3K2R w - - 50 60",
            "h1h8 e8f7 a1a8 c6d4 c3d5 d4f3 e1e2 f3e5",
        ),
    ] {
        let mut engine = Uci::spawn(&mut command_in(&folder));
        engine.send(format!("setoption name UCI_AnalyseMode value true\nsetoption name HashFile value {file}"));
        let remarks = engine.send("setoption name Load Hash").sync();
        assert!(remarks.concat().starts_with("info string loaded"), "{remarks:?}");
        // No search of one ply could see so far.
        let line = engine.search(fen, "", &format!("depth 1 searchmoves {}", &saved[..4])).last("pv").join(" ");
        assert!(line.starts_with(saved), "{line}");
    }
}

#[test]
fn a_book() {
    let folder = folder_of_formats();
    assert_eq!(offers(folder.path(), "book.bin", "startpos"), json!([["d4", 2], ["e4", 1]]));
    assert_eq!(offers(folder.path(), "book.bin", "e4 e5 Nf3 Nc6 Bc4 Bc5"), json!([["O-O", 1]]));
}

#[test]
fn a_books_journal() {
    let folder = folder_of_formats();
    let build = "book build --positions 2 --nodes 1000 --lines 2 --from - --out book.bin --force".split(' ');
    succeed(&folder, &build.collect::<Vec<_>>(), "startpos\nstartpos moves e2e4\n");
    // A search would have added a line.
    assert_unchanged(folder.path(), "book.bin.journal");
    assert_eq!(offers(folder.path(), "book.bin", "startpos")[0][0], "e4");
}

#[test]
fn a_match() {
    let folder = folder_of_formats();
    let command = "match --engine passant --engine passant --first-option Hash=1 --nodes 200 --games 2 \
                   --win-score 300 --win-moves 1 --pgn match.pgn --second-option";
    let ran = succeed(&folder, &command.split(' ').chain(["Skill Level=0"]).collect::<Vec<_>>(), "");
    assert!(ran.stderr.contains("resuming after 2") && ran.stdout.contains("+2 =0 -0"), "{}{}", ran.stdout, ran.stderr);
    assert_unchanged(folder.path(), "match.pgn");
}

#[test]
fn a_saved_game() {
    let said = succeed(&folder_of_formats(), &["play", "--resume", "game.pgn"], "moves\n").stdout;
    for fact in [
        "Tournament game, 90 min + 30 s a move",
        "White has made one illegal move",
        "Black's draw offer stands",
        "Black touched the knight on g8",
        "White 1:31:29",
        "1. e4 e5 2. Ke2",
    ] {
        assert!(said.contains(fact), "{fact} in {said}");
    }
}

#[test]
fn a_reviews_journal() {
    let folder = folder_of_formats();
    let review = || {
        let game = "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7#";
        succeed(&folder, &["review", game, "--nodes", "100", "--threads", "1", "--json", "--out-dir", "new"], "")
    };
    // Each release has its own keys, so that it never passes off another's verdicts as its own.
    let key = |text: &str| text.lines().nth(1).unwrap().split(' ').next().unwrap().to_owned();
    review();
    let [kept, new] = ["review.journal", "new/review.journal"].map(|name| folder.path().join(name));
    let (kept_text, new_text) = (fs::read_to_string(kept).unwrap(), fs::read_to_string(&new).unwrap());
    fs::write(new, kept_text.replace(&key(&kept_text), &key(&new_text))).unwrap();

    let ran = review();
    assert!(ran.stderr.contains("1 of 1 games had been reviewed"), "{}", ran.stderr);
    let moves = reports(&ran.stdout)[0]["moves"].as_array().unwrap().clone();
    assert_eq!(moves.iter().filter_map(|mv| mv["cp"].as_i64()).collect::<Vec<_>>(), [50, 50, 15, 15, -37]);
    assert_eq!((&moves[5]["kind"], &moves[5]["better"][9]), (&json!("mate_allowed"), &json!("Nf3")));
}
