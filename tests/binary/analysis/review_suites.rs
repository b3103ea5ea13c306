//! The review against Lichess's games and the known bad reasons. `PASSANT_SUITES` names their folder.

use super::suites::suite;
use super::*;

/// Without `PASSANT_WHOLE_SUITES`, this many games stand for a file.
const SAMPLE: usize = 6;

/// Each game of the Lichess file that is `wanted`, with its review.
fn lichess(wanted: impl Fn(&str) -> bool, flags: &[&str]) -> Vec<(String, Value)> {
    let text = std::fs::read_to_string(suite("pgn/lichess-database.pgn")).unwrap();
    let count = if std::env::var_os("PASSANT_WHOLE_SUITES").is_some() { usize::MAX } else { SAMPLE };
    let games = text.split("[Event ").skip(1).map(|game| format!("[Event {game}"));
    let review = |game: String| (game.clone(), json(&[&["review", "-"], flags].concat(), &game).remove(0));
    games.filter(|game| wanted(game)).take(count).map(review).collect()
}

fn is_error(mv: &Value) -> bool {
    mv["mark"] == "mistake" || mv["mark"] == "blunder"
}

#[test]
#[ignore = "needs PASSANT_SUITES"]
fn the_reasons_that_once_misled_give_their_lesson() {
    for (name, lesson) in [
        ("matethreat", "Qg5 threatens mate on g2"),
        ("promo", "The new queen is taken"),
        ("queenrook", "the queen on b6"),
        ("recapture", "a pawn more than after 19. Rxb1"),
        ("samepawn", ""),
        ("trapped", "the knight on h5 has no safe square"),
        ("perpetual", "It allows perpetual check"),
    ] {
        let mv = &json(&["review", &suite(&format!("reports/reason-{name}.pgn"))], "")[0]["moves"][0];
        let reason = mv["reason"].as_str().unwrap_or_default();
        println!("{name}: {reason}");
        assert!(reason.contains(lesson) && !reason.contains("pawn on h3"), "{name}: {mv}");
    }
}

#[test]
#[ignore = "needs PASSANT_SUITES"]
fn no_move_of_a_dead_draw_is_faulted() {
    for name in ["desperado", "two-knights"] {
        let report = json(&["review", &suite(&format!("reports/{name}.pgn"))], "").remove(0);
        let moves = report["moves"].as_array().unwrap();
        assert!(!moves.is_empty() && moves.iter().all(|mv| mv["mark"].is_null()), "{report}");
    }
}

#[test]
#[ignore = "needs PASSANT_SUITES"]
fn every_mistake_and_blunder_has_a_sentence() {
    let games = lichess(|_| true, &["--nodes", "10000"]);
    let errors: Vec<&Value> =
        games.iter().flat_map(|(_, report)| report["moves"].as_array().unwrap()).filter(|mv| is_error(mv)).collect();
    assert!(
        !errors.is_empty() && errors.iter().all(|mv| mv["reason"].as_str().is_some_and(|text| text.ends_with('.')))
    );
    let blunders: Vec<_> = errors.iter().filter(|mv| mv["mark"] == "blunder").collect();
    let motifs = blunders.iter().filter(|mv| mv["kind"] != "material" && mv["kind"] != "positional").count();
    println!("{} mistakes and blunders; {motifs} of {} blunders name a motif", errors.len(), blunders.len());
}

/// White's expected result after each move that has an `[%eval]`.
fn lichess_points(game: &str) -> Vec<f64> {
    let points = |rest: &str| match &rest[..rest.find(']').unwrap()] {
        mate if mate.starts_with("#-") => 0.0,
        mate if mate.starts_with('#') => 100.0,
        pawns => 100.0 / (1.0 + (-0.368 * pawns.parse::<f64>().unwrap()).exp()),
    };
    game.split("[%eval ").skip(1).map(points).collect()
}

#[test]
#[ignore = "needs PASSANT_SUITES"]
fn the_marks_agree_with_lichesss_evaluations() {
    let (mut theirs, mut ours) = (Vec::new(), Vec::new());
    for (game, report) in lichess(|game| game.contains("[%eval"), &[]) {
        for (ply, pair) in (1..).zip(lichess_points(&game).windows(2)) {
            let (mv, loss) = (&report["moves"][ply], if ply % 2 == 0 { pair[0] - pair[1] } else { pair[1] - pair[0] });
            theirs.extend((loss >= 15.0).then(|| is_error(mv)));
            ours.extend((mv["mark"] == "blunder").then_some(loss >= 5.0));
        }
    }
    for (name, found) in [("Lichess's blunders marked", theirs), ("Blunders that Lichess bears out", ours)] {
        let agreed = found.iter().filter(|&&agrees| agrees).count();
        println!("{name}: {agreed} of {}", found.len());
        assert!(10 * agreed >= 9 * found.len() && agreed > 0, "{name}");
    }
}
