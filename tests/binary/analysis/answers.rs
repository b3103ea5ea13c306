//! What `passant analyse` tells an analyst: whole lines, mates, openings, any move of a game, and PGN.

use serde_json::json;

use super::*;

const GAMES: &str = "[White \"Ada\"]\n1. e4 e5 2. Nf3 Nc6 3. Bb5 h5 *\n\n1. d4 d5 2. c4 *\n";
/// Morphy's: 1. Ra6 leaves Black in zugzwang.
const MATE_IN_TWO: &str = "kbK5/pp6/1P6/8/8/8/8/R7 w - -";

fn moves_of(line: &Value) -> Vec<&str> {
    line["san"].as_array().unwrap().iter().map(|san| san.as_str().unwrap()).collect()
}

fn without_numbers(text: &str) -> String {
    text.split_whitespace().filter(|word| !word.ends_with('.')).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_line_is_shown_whole() {
    let arguments = ["analyse", "8/2k5/3p4/p2P1p2/P2P1P2/8/8/K7 w - -", "--depth", "20"];
    let answer = &json(&arguments, "")[0];
    let line = moves_of(&answer["lines"][0]);
    assert!(line.len() > 8, "{line:?}");
    assert!(succeed(&arguments, "").lines().any(|row| without_numbers(row).ends_with(&line.join(" "))));
    #[cfg(unix)]
    {
        let screen = crate::terminal::Terminal::start(&arguments, &[]).ends_cleanly();
        assert!(without_numbers(&screen).contains(&line.join(" ")), "{screen}");
    }
}

#[test]
fn the_solver_finds_a_mate_or_says_that_there_is_none() {
    let answer = &json(&["analyse", MATE_IN_TWO, "--mate", "2"], "")[0];
    assert_eq!(json!([answer["bestmove"], answer["lines"][0]["mate"], answer["solved"]]), json!(["a1a6", 2, true]));
    let ran = run(&["analyse", MATE_IN_TWO, "--mate", "1"], "");
    assert!(ran.stdout.contains("Not solved: mate in 1") && ran.stderr.contains("there is no mate in 1"));
    assert_refused(&["analyse", "--mate", "0"], 2, "1..=120");
}

#[test]
fn any_move_of_any_game_is_picked_and_its_opening_named() {
    let pick = |flags: &[&str]| json(&[&["analyse", "-", "--depth", "1"], flags].concat(), GAMES);
    let fen_after = |moves| json(&["analyse", moves, "--depth", "1"], "")[0]["fen"].clone();
    assert_eq!(pick(&["--game", "1", "--at", "2"])[0]["fen"], fen_after("e4 e5"));
    assert_eq!(pick(&["--game", "2", "--at", "1..."])[0]["fen"], fen_after("d4"));
    assert_eq!(pick(&["--at", "2b"])[1]["fen"], fen_after("d4 d5 c4"));
    assert_eq!(pick(&[])[0]["opening"], json!({"eco": "C60", "name": "Ruy Lopez"}));
    assert_eq!(pick(&["--at", "start"])[0]["opening"], Value::Null);
    assert!(succeed(&["analyse", "-", "--depth", "1"], GAMES).contains("C60 Ruy Lopez"));
    assert_refused(&["analyse", "e4 e5", "--at", "7b"], 1, "--at 7b is not in the game, which runs from 1. to 2.");
    assert_refused(&["analyse", "e4 e5", "--game", "2"], 1, "no position or game number 2");
    assert_refused(&["analyse", "e4 e5", "--at", "Nf3"], 2, "12b for Black's");
}

#[test]
fn the_lines_are_written_as_pgn_that_replaces_only_its_own() {
    let folder = Folder::new();
    let (games, out) = (folder.write("games.pgn", GAMES), folder.path("lines.pgn"));
    let arguments = ["analyse", &games, "--game", "1", "--at", "3b", "--depth", "4", "--lines", "2", "--out", &out];
    let answer = &json(&arguments, "")[0];
    let (pgn, [best, second]) = (folder.read("lines.pgn"), [0, 1].map(|line| moves_of(&answer["lines"][line])));
    for part in
        ["[White \"Ada\"]", "[ECO \"C60\"]", &format!("3. Bb5 {} {{[%eval ", best[0]), &format!("(3... {}", second[0])]
    {
        assert!(pgn.replace('\n', " ").contains(part), "{part} in {pgn}");
    }
    assert_eq!(json(&["judge", &out], "")[0]["plies"], 5 + best.len());

    succeed(&arguments, "");
    assert_refused(&["analyse", "e5", "--out", &out], 1, "illegal");
    assert_eq!(folder.read("lines.pgn"), pgn);
    assert_refused(&["analyse", "--depth", "1", "--out", &games], 1, "will not replace");
    assert_refused(&["analyse", &games, "--out", &games, "--force"], 1, "would overwrite the input");
    assert_eq!(folder.read("games.pgn"), GAMES);
}

#[test]
#[ignore = "needs PASSANT_SUITES"]
fn tablebase_results_are_named_and_ranked_by_their_distance() {
    let tables = format!("{}/syzygy", std::env::var("PASSANT_SUITES").unwrap());
    let suite = std::fs::read_to_string(format!("{tables}/endgame.epd")).unwrap();
    let answers = json(&["analyse", "-", "--depth", "1", "--lines", "3", "--syzygy", &tables], &suite);
    let mut checked = 0;
    for (row, answer) in suite.lines().zip(&answers) {
        let field = |name| crate::harness::after(row, name)[0].trim_end_matches(';').parse::<i64>().unwrap();
        let (lines, wdl) = (answer["lines"].as_array().unwrap(), field("wdl"));
        if wdl.abs() < 2 {
            assert!(lines[0]["tablebase_win"].is_null(), "{row}");
        } else if lines[0]["mate"].is_null() {
            let winner = if row.contains(" w ") == (wdl > 0) { "white" } else { "black" };
            let alike = lines.iter().filter(|line| line["tablebase_win"] == winner);
            let distances: Vec<i64> = alike.map(|line| line["dtz"].as_i64().unwrap() * wdl.signum()).collect();
            // The suite has the tables' rounding.
            assert!(distances.is_sorted() && distances[0].abs_diff(field("dtz")) <= 1, "{row}: {distances:?}");
            checked += 1;
        }
    }
    println!("{checked} distances match");
    assert!(checked > 20);
    let text = succeed(&["analyse", "8/8/8/4k3/8/8/8/R3K3 w - -", "--depth", "1", "--syzygy", &tables], "");
    assert!(
        text.contains("tablebase win for White (27 plies") && text.contains('#') && !text.contains("200.00"),
        "{text}"
    );
}
