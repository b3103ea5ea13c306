//! `passant judge`

use serde_json::{Value, json};

use crate::harness::run;

pub fn reports(stdout: &str) -> Vec<Value> {
    stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn the_json_has_every_documented_key() {
    let expected = json!({
        "game": 1, "fen": "rnb1kbnr/pppp1ppp/8/4p3/6Pq/5P2/PPPPP2P/RNBQKBNR w KQkq - 1 3", "plies": 4,
        "result": "0-1", "reason": "checkmate", "article": "5.1.1", "claims": [], "claim_moves": {},
        "white_can_mate": false, "black_can_mate": true, "white_mating_line": null, "black_mating_line": [],
        "recorded_result": null, "findings": [],
    });
    for moves in ["1. f3 e5 2. g4 Qh4#", "f2f3 e7e5 g2g4 d8h4"] {
        assert_eq!(reports(&run(&["judge", "--json", moves], "").stdout), std::slice::from_ref(&expected));
    }
}

#[test]
fn names_the_claims_and_the_moves_that_would_support_them() {
    let ran = run(&["judge", "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1"], "");
    assert!(
        ran.stdout.contains("Black may claim a draw by threefold repetition (Article 9.2), by announcing Ng8"),
        "{}",
        ran.stdout
    );
    let report = &reports(&run(&["judge", "--json", "4k3/8/8/8/8/8/8/R3K3 w - - 100 90"], "").stdout)[0];
    assert_eq!((&report["result"], &report["claims"]), (&json!("*"), &json!(["fifty moves"])));
}

#[test]
fn takes_composed_positions() {
    let report =
        &reports(&run(&["judge", "--json", "k7/8/8/8/1B1B1B1B/B1B1B1B1/1B1B1B1B/B1B1B2K w - -"], "").stdout)[0];
    assert_eq!((&report["reason"], &report["article"]), (&json!("dead position"), &json!("5.2.2")));
}

#[test]
fn a_wrong_result_is_a_finding_and_not_an_error() {
    let ran = run(&["judge", "-"], "[FEN \"4k3/4r3/8/8/8/8/8/K7 b - -\"]\n[Termination \"time forfeit\"]\n1-0");
    assert!(
        ran.status == 0
            && ran.stdout.contains("Finding: the recorded result is 1-0")
            && ran.stdout.contains("Article 6.9"),
        "{}",
        ran.stdout
    );
}

#[test]
fn an_illegal_move_is_explained_with_its_place_and_the_other_games_are_judged() {
    let ran = run(&["judge", "--json", "-"], "1. e4 *\n1. g3 b6 2. Bg2 Ba6 3. Nf3 e6 4. e4 Nc6 5. O-O *\n1. d4 *");
    assert_eq!(reports(&ran.stdout).iter().map(|report| report["game"].clone()).collect::<Vec<_>>(), [1, 3]);
    let message = "game 2, line 2: 5. O-O is illegal: the king would cross f1, which the bishop on a6 attacks";
    assert!(ran.status == 1 && ran.stderr.contains(message), "{}", ran.stderr);
}

/// A mate, a resignation, and a win by a bare king.
const GAMES: &str = "1. f3 e5 2. g4 Qh4# 0-1\n\n1. e4 e5 1-0\n\n[FEN \"4k3/4r3/8/8/8/8/8/K7 b - -\"]\n1-0\n";

#[test]
fn who_can_mate_is_said_only_where_it_matters_unless_asked() {
    let mentions = |flags: &[&str], input| {
        let said = run(&[&["judge", "-"], flags].concat(), input).stdout;
        said.lines().filter(|line| line.starts_with("  White ") || line.starts_with("  Black ")).count()
    };
    assert_eq!([mentions(&[], GAMES), mentions(&["--can-mate"], GAMES), mentions(&[], "e4 e5")], [1, 6, 2]);
}

#[test]
fn a_file_ends_with_a_summary_and_findings_can_be_listed_alone() {
    let summary = "Judged 3 of 3: checkmate 1, resignation 1, result as recorded 1. With findings: 1\n";
    assert!(run(&["judge", "-"], GAMES).stdout.ends_with(summary));
    let listed = run(&["judge", "-", "--findings"], GAMES).stdout;
    assert!(listed.starts_with("Game 3") && listed.ends_with(summary), "{listed}");
    let ran = run(&["judge", "-", "--findings", "--json"], GAMES);
    assert_eq!((reports(&ran.stdout).len(), ran.stderr.as_str()), (1, summary));
}
