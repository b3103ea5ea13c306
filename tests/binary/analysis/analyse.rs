//! `passant analyse`

use serde_json::json;

use super::*;

const BLACK_MATES: &str = "r3k3/8/8/8/8/8/5PPP/6K1 b - -";

#[test]
fn scores_are_whites_and_lines_come_in_both_notations() {
    let answer = &json(&["analyse", BLACK_MATES, "--depth", "5", "--lines", "3"], "")[0];
    let best = &answer["lines"][0];
    assert_eq!((&answer["fen"], &answer["bestmove"]), (&json!(format!("{BLACK_MATES} 0 1")), &json!("a8a1")));
    assert_eq!((&best["mate"], &best["wdl"], &best["depth"]), (&json!(-1), &json!([0, 0, 1000]), &json!(5)));
    assert_eq!((&best["uci"], &best["san"]), (&json!(["a8a1"]), &json!(["Ra1#"])));
    assert!(answer["lines"][2]["cp"].as_i64().unwrap() < 0 && answer["lines"][3].is_null());

    let text = succeed(&["analyse", BLACK_MATES, "--depth", "5"], "");
    assert!(text.contains("#-1") && text.contains("1... Ra1#") && !text.contains('\u{1b}'), "{text}");
    assert!(succeed(&["analyse", "f3 e5 g4 Qh4#"], "").contains("Checkmate"));
}

#[test]
fn only_the_chosen_moves_are_searched() {
    let answer = &json(&["analyse", BLACK_MATES, "--depth", "3", "--lines", "5", "--moves", "Kd7", "a8b8"], "")[0];
    let mut moves: Vec<_> = answer["lines"].as_array().unwrap().iter().map(|line| line["san"][0].as_str()).collect();
    moves.sort();
    assert_eq!(moves, [Some("Kd7"), Some("Rb8")]);
    assert_refused(&["analyse", BLACK_MATES, "--moves", "Rh1"], 1, "--moves Rh1 cannot be played");
}

#[test]
fn a_suite_is_scored_and_a_bad_line_spoils_only_itself() {
    let operations = ["bm Ra1#; id \"a; b\";", "am Ra1;", "dm 1;", "bm #-1;", "bm Qa1;", "bm Kd7 Ra1;", "c0 \"none\";"];
    let suite: String = operations.map(|operations| format!("{BLACK_MATES} {operations}\n")).concat();
    let ran = run(&["analyse", "-", "--depth", "3", "--json"], &suite);
    let answers = reports(&ran.stdout);
    assert_eq!(
        json!(answers.iter().map(|answer| &answer["solved"]).collect::<Vec<_>>()),
        json!([true, false, true, false, true, null])
    );
    assert_eq!(answers[0]["id"], "a; b");
    assert!(ran.status == 1 && ran.stderr.contains("line 5: bm Qa1 cannot be used"), "{}", ran.stderr);
    assert!(run(&["analyse", "-", "--depth", "3"], &suite).stdout.ends_with("Solved 3 of 5\n"));
}

#[test]
fn a_batch_keeps_its_order_and_its_answers_on_any_number_of_threads() {
    let games: String = "abcdefgh".chars().map(|file| format!("1. {file}4\n1. {file}3 e5\n")).collect();
    let [one, three] = ["1", "3"].map(|threads| {
        let answers = json(&["analyse", "-", "--nodes", "2000", "--threads", threads], &games);
        answers.iter().map(|answer| json!([answer["position"], answer["fen"], answer["lines"]])).collect::<Vec<_>>()
    });
    assert!(one == three && one.iter().map(|answer| &answer[0]).eq(&(1..=16).map(Value::from).collect::<Vec<_>>()));
}

#[test]
fn a_saved_hash_saves_work_and_another_file_is_never_taken_for_one() {
    let folder = Folder::new();
    let nodes = || {
        json(&["analyse", "--depth", "10", "--hash", "1", "--hash-file", &folder.path("h")], "")[0]["nodes"].as_u64()
    };
    assert!(nodes() > nodes());
    let size = |hash: &[&str]| {
        json(&[&["analyse", "--depth", "1", "--hash-file", &folder.path("big")], hash].concat(), "");
        std::fs::metadata(folder.path("big")).unwrap().len() >> 20
    };
    assert_eq!([size(&["--hash", "20"]), size(&[])], [20, 20]);
    let other = folder.write("notes", "mine");
    assert_refused(&["analyse", "--depth", "1", "--hash-file", &other], 1, "cannot load");
    assert_eq!(folder.read("notes"), "mine");
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_an_unlimited_search_with_its_best_so_far() {
    // The notice of the first save shows that the program is listening.
    let folder = Folder::new();
    let ran = interrupt(&["analyse", "--infinite", "--json", "--hash", "1", "--hash-file", &folder.path("h")], true);
    assert!(ran.status == 0 && reports(&ran.stdout)[0]["bestmove"].is_string(), "{}", ran.stderr);
}

#[cfg(unix)]
#[test]
fn an_interrupted_batch_gives_only_its_finished_positions() {
    let folder = Folder::new();
    // At this depth the mate takes no time, and the opening would take years.
    let opening = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -";
    let (input, hash) = (folder.write("in.epd", format!("{BLACK_MATES}\n{opening}\n")), folder.path("h"));
    for way in [["--threads", "1"], ["--hash-file", &hash]] {
        let ran =
            interrupt(&[&["analyse", &input, "--depth", "99", "--json", "--hash", "1"], &way[..]].concat(), false);
        assert!(ran.status == 1 && ran.stderr.contains("interrupted after 1 position"), "{}", ran.stderr);
        assert_eq!(reports(&ran.stdout).len(), 1, "{}", ran.stdout);
    }
}

#[test]
fn other_languages_are_read_by_flag_and_never_guessed() {
    let fen = |arguments: &[&str]| json(&[&["analyse", "--depth", "1"], arguments].concat(), "")[0]["fen"].clone();
    assert_eq!(fen(&["e4 e5 Cf3 Cc6 Re2", "--letters", "fr"]), fen(&["e4 e5 Nf3 Nc6 Ke2"]));
    assert_refused(&["analyse", "e4 e5 Sf3"], 1, "give --letters (de");
}

#[test]
fn what_cannot_be_done_is_refused() {
    assert_refused(&["analyse", "1. e4 * 1. d4 *", "--infinite"], 1, "takes one position");
    assert_refused(&["analyse", "--syzygy", "/nowhere"], 1, "no tablebase files");
    assert_refused(&["analyse", "--hash", "33554432"], 1, "cannot have");
    assert_refused(&["analyse", "missing.epd"], 1, "cannot read missing.epd");
    assert_refused(&["analyse", "--time", "soon"], 2, "not a time");
    assert_refused(&["analyse", "--infinite", "--depth", "3"], 2, "cannot be used with");
}
