//! `passant review`

use std::path::Path;

use serde_json::json;

use super::*;

const QUICK: [&str; 5] = ["review", "--nodes", "3000", "--hash", "2"];
const SCHOLARS_MATE: &str = "[Event \"Club \\\"night\\\"\"]\n[White \"Ren\u{e9}e, Anna\"]\n[Black \"Ben\"]\n[TimeControl \"300\"]\n\n\
    {Before.} 1. e4 {[%eval 0.2] Mine.} e5 $1 2. Bc4 (2. Nf3 {Usual.} Nc6 (2... d6)) Nc6 3. Qh5 Nf6 {[%clk 0:00:08]} 4. Qxf7# {[%eval #0]} 1-0\n\n";
const HUNG_QUEEN: &str = "[White \"Ben\"]\n[Black \"Anna Ren\u{e9}e\"]\n\n1. e4 d5 2. Qg4 Bxg4 0-1\n\n";

fn quick<'a>(arguments: &[&'a str]) -> Vec<&'a str> {
    [&QUICK, arguments].concat()
}

fn last_move(fen: &str, moves: &str) -> Value {
    let report = &json(&quick(&["-"]), &format!("{fen} moves {moves}"))[0];
    report["moves"].as_array().unwrap().last().unwrap().clone()
}

fn flat(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn a_blunder_has_its_mark_reason_better_line_and_clock() {
    let report = &json(&quick(&["-"]), SCHOLARS_MATE)[0];
    let (blunder, mate) = (&report["moves"][5], &report["moves"][6]);
    assert_eq!(report["tags"]["Event"], "Club \"night\"");
    assert_eq!(
        json!([blunder["san"], blunder["mark"], blunder["mate"], blunder["kind"]]),
        json!(["Nf6", "blunder", 1, "mate_allowed"])
    );
    assert_eq!(blunder["reason"], "It allows mate in 1 (3... Nf6 4. Qxf7#).");
    assert_eq!(
        json!([blunder["clock"], blunder["time_trouble"], blunder["refutation"]]),
        json!([8.0, true, ["Qxf7#"]])
    );
    assert!(blunder["better"][0].as_str().is_some_and(|better| better != "Nf6"));
    assert_eq!(json!([mate["mark"], mate["better"], mate["reason"], mate["mate"]]), json!([null, null, null, 0]));
    assert!(report["accuracy"]["white"].as_f64() > report["accuracy"]["black"].as_f64());

    let text = succeed(&quick(&["-"]), SCHOLARS_MATE);
    assert!(text.contains("3... Nf6??  Blunder in time trouble, with 0:08 left") && !text.contains('\u{1b}'), "{text}");
}

#[test]
fn reasons_come_from_the_engines_own_lines() {
    for (fen, moves, kind) in [
        ("r3k3/pp5p/8/3N4/8/8/PP5P/4K2R b - -", "h6", "fork"),
        ("6k1/8/8/8/8/8/8/K4Q2 b - -", "Kh8 Qf7", "draw_allowed"),
        ("6k1/8/8/8/8/8/P7/K3R3 b - -", "Kh8 Re2 Kg8 Re1 Kh8 Re2 Kg8 Re1", "draw_allowed"),
        // The game stays won after these.
        ("6k1/5ppp/8/8/8/8/Q7/KR4R1 w - -", "Rh1", "mate_missed"),
        ("rn3rk1/pp3ppp/8/8/8/3BN3/PPP1QPPP/2KR3R b - -", "Nd7 Nc4 h6 Nb6", "hanging"),
        ("rn4k1/pp3ppp/8/8/8/4N3/PPP1QPPP/2KR4 b - -", "Nd7 Nc4 h6 Nb6", "hanging"),
    ] {
        let mv = last_move(fen, moves);
        assert!(mv["mark"].is_string() && mv["kind"] == kind, "{moves}: {mv}");
    }
}

#[test]
fn the_review_does_not_depend_on_the_number_of_threads() {
    let game = "1. e4 e5 2. Nf3 d6 3. d4 Bg4 4. dxe5 Bxf3 5. Qxf3 dxe5 6. Bc4 Nf6 7. Qb3 Qe7 8. Nc3 c6 9. Bg5 b5 10. Nxb5 cxb5 11. Bxb5+";
    let [one, three] = ["1", "3"].map(|threads| json(&["review", game, "--nodes", "1000", "--threads", threads], ""));
    assert!(one == three && one[0]["moves"].as_array().unwrap().len() == 21);
}

#[test]
fn annotations_join_the_users_and_a_second_review_replaces_only_its_own() {
    let folder = Folder::new();
    let review = |text: &str| {
        succeed(&quick(&["-", "--out", &folder.path("out.pgn")]), text);
        folder.read("out.pgn")
    };
    let once = review(SCHOLARS_MATE);
    assert!(SCHOLARS_MATE.lines().take(4).all(|tag| once.contains(tag)), "{once}");
    for part in [
        "Before.}",
        "[%eval 0.2] Mine.}",
        "e5 $1",
        "(2. Nf3 {Usual.} 2... Nc6 (2... d6))",
        "Nf6 $4 {[%eval #1] Blunder",
    ] {
        assert!(flat(&once).contains(part), "{part} in {once}");
    }
    assert_eq!(review(&once), once);
    // Another program wraps the comments anew, and then the user adds to one and rewords another.
    assert_eq!(review(&once.replace(". ", ".\n").replace("[%passant ", "[%passant\n")), once);
    let edited = review(&once.replace("Mine.", "Mine. More.").replace("It allows mate", "Ben overlooks mate"));
    let counts = ["Mine. More.", "Ben overlooks mate", "It allows mate", "$4", "Accuracy"]
        .map(|part| edited.matches(part).count());
    assert_eq!(counts, [1, 1, 1, once.matches("$4").count(), 1], "{edited}");
    assert!(
        !Path::new(&folder.path("out.pgn.journal")).exists()
            && !Path::new(&folder.path("out.pgn.passant.part")).exists()
    );
}

#[test]
fn a_bad_game_is_reviewed_up_to_its_fault_and_loses_no_text() {
    let (folder, rest) = (Folder::new(), "3. Ke3 {Really.} (3. Be2) Nc6 1-0");
    let atomic = "[Event \"b\"]\n[Variant \"Atomic\"]\n\n1. e4 {Bang.} *";
    let input =
        folder.write("in.pgn", format!("[Event \"a\"]\n\n1. e4 d5 2. Qg4 Bxg4\n{rest}\n\n{atomic}\n\n{HUNG_QUEEN}"));
    let ran = run(&quick(&[&input, "missing.pgn", "--json", "--out", &folder.path("out.pgn")]), "");
    let reports = reports(&ran.stdout);
    assert_eq!(reports.iter().map(|report| report["moves"].as_array().unwrap().len()).collect::<Vec<_>>(), [4, 0, 4]);
    assert!(ran.status == 1 && reports[0]["moves"][2]["mark"] == "blunder" && reports[2]["error"].is_null());
    for message in [
        "in.pgn, game 1, line 4: 3. Ke3 is illegal",
        "game 2, line 7: the variant \"Atomic\"",
        "cannot read missing.pgn",
    ] {
        assert!(ran.stderr.contains(message), "{}", ran.stderr);
    }
    assert!(folder.read("out.pgn").contains(rest) && folder.read("out.pgn").contains(atomic));
}

#[test]
fn a_season_gets_an_index_totals_and_exercises_and_is_not_reviewed_twice() {
    let folder = Folder::new();
    folder.write("a.pgn", SCHOLARS_MATE.chars().map(|c| c as u8).collect::<Vec<_>>());
    let (games, pages, exercises) = (folder.path(""), folder.path("pages"), folder.path("exercises.pgn"));
    let arguments = quick(&[&games, "--out-dir", &pages, "--player", "ben", "--exercises", &exercises, "--json"]);
    succeed(&arguments, "");
    let free_queen = "[White \"Ben\"]\n[FEN \"4k3/pppp4/8/3q4/4P3/8/PP3PPP/4K3 w - -\"]\n\n1. h3 *";
    folder.write("b.PGN", format!("{HUNG_QUEEN}{free_queen}"));
    let ran = run(&arguments, "");
    assert!(ran.status == 0 && ran.stderr.contains("1 of 3 games had been reviewed already"), "{}", ran.stderr);

    let totals = &reports(&ran.stdout)[3];
    let kinds = &totals["phases"]["opening"]["kinds"];
    assert_eq!(json!([totals["games"], totals["overall"]["moves"]]), json!([3, 6]));
    assert_eq!(json!([kinds["mate allowed"], kinds["material left hanging"]]), json!([1, 1]));
    let index = folder.read("pages/index.html");
    assert!(
        index.contains("href=\"0002-ben-anna-ren\u{e9}e.html\"") && index.contains("Ren\u{e9}e, Anna - Ben"),
        "{index}"
    );
    assert!(folder.read("pages/0002-ben-anna-ren\u{e9}e.html").contains("It leaves the queen on g4 hanging"));
    assert!(flat(&folder.read("exercises.pgn")).contains("(1. h3 $4 {Played in the game. Blunder."));
    assert_eq!(json(&["judge", &exercises], "").len(), folder.read("exercises.pgn").matches("[FEN").count());
    let mine = folder.path("b.PGN");
    assert_refused(
        &quick(&[&folder.path(""), "--out-dir", &folder.path("pages"), "--out", &mine]),
        1,
        "b.PGN is an input",
    );
    // Nor is a game that was once reviewed taken for this run's output.
    succeed(&quick(&["e4", "--out", &mine, "--force"]), "");
    for flag in ["--out", "--exercises"] {
        assert_refused(&quick(&[&games, "--out-dir", &pages, flag, &mine]), 1, "b.PGN is an input");
    }
    let homework = folder.read("exercises.pgn");
    assert_refused(&quick(&["e4", "--player", "Carla", "--exercises", &exercises]), 1, "no game has");
    assert!(
        folder.read("exercises.pgn") == homework && !Path::new(&folder.path("exercises.pgn.passant.part")).exists()
    );
}

#[test]
fn an_output_never_overwrites_an_input_or_another_output() {
    let folder = Folder::new();
    let (input, link, other) = (folder.write("reviewed.pgn", HUNG_QUEEN), folder.path("link"), folder.path("x"));
    std::fs::hard_link(&input, &link).unwrap();
    for flag in ["--out", "--html", "--exercises"] {
        assert_refused(&quick(&[&input, flag, &link]), 1, "will not be overwritten");
    }
    assert_refused(&quick(&[&folder.path(""), "--out-dir", &folder.path("")]), 1, "will not be overwritten");
    assert_refused(&quick(&[&input, "--out", &other, "--html", &other]), 1, "two outputs");
    assert_refused(&quick(&[&input, "--out", &folder.path("no/such.pgn")]), 1, "cannot write in the folder");
    assert_refused(&quick(&["mygames", "--out", &input, "--force"]), 1, "cannot read mygames");
    assert_eq!(folder.read("reviewed.pgn"), HUNG_QUEEN);
}

#[test]
fn a_file_in_the_journals_place_is_named_and_left_alone() {
    let folder = Folder::new();
    let (input, journal) = (folder.write("in.pgn", HUNG_QUEEN), folder.write("out.pgn.journal", "my notes\n"));
    let cause = format!("cannot use {journal}: it is not a review journal");
    assert_refused(&quick(&[&input, "--out", &folder.path("out.pgn")]), 1, &cause);
    assert_eq!(folder.read("out.pgn.journal"), "my notes\n");
}

#[cfg(unix)]
#[test]
fn an_interrupted_review_keeps_its_finished_games_and_goes_on_from_them() {
    let folder = Folder::new();
    // The second game would take years at this depth, and in the first nobody can mate, so nothing is searched.
    let dead = "[Event \"short\"]\n[FEN \"8/8/8/8/8/2k5/8/4K3 b - -\"]\n\nKc2 *\n\n";
    let input = folder.write("in.pgn", format!("{dead}{HUNG_QUEEN}"));
    let arguments = ["review", &input, "--depth", "99", "--json", "--out", &folder.path("out.pgn")];
    let ran = interrupt(&arguments, false);
    assert!(ran.status == 1 && ran.stderr.contains("interrupted after 1 game"), "{}", ran.stderr);
    assert!(flat(&folder.read("out.pgn")).contains("Kc2 {[%eval 0.00]} * % Passant"), "{}", folder.read("out.pgn"));

    assert_refused(&quick(&["mistyped.pgn", "--out", &folder.path("out.pgn")]), 1, "cannot read mistyped.pgn");
    // A crash may leave half a line in the journal.
    folder.write("out.pgn.journal", folder.read("out.pgn.journal") + "0123 45");
    let ran = interrupt(&arguments, false);
    assert!(ran.stderr.contains("1 of 1 games had been reviewed already"), "{}", ran.stderr);
}
