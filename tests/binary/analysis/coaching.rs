//! What a review teaches: openings, praise, exercises and what to study. `tests/browser` drives the pages.

use serde_json::json;

use super::*;

const QUICK: [&str; 7] = ["review", "--nodes", "3000", "--hash", "2", "--threads", "1"];
/// Either pawn takes the queen, and nothing else will do.
const TWO_CAPTURES: &str = "[FEN \"4k3/pppp4/8/3q4/2P1P3/8/PP3PPP/4K3 w - - 0 1\"]\n\n1. h3 *\n\n";

fn review(arguments: &[&str], input: &str) -> String {
    succeed(&[&QUICK, arguments].concat(), input)
}

fn report(input: &str) -> Value {
    reports(&review(&["-", "--json"], input)).remove(0)
}

/// What `flag` writes, on one line.
fn written(flag: &str, input: &str) -> String {
    let folder = Folder::new();
    review(&["-", flag, &folder.path("out")], input);
    folder.read("out").split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn the_opening_is_named_everywhere_with_the_move_that_left_it() {
    let game = "1. Nf3 Nc6 2. e4 e5 3. Bb5 h5 4. O-O *";
    let report = report(game);
    assert_eq!(report["opening"], json!({"eco": "C60", "name": "Ruy Lopez"}));
    let moves = report["moves"].as_array().unwrap();
    assert_eq!(moves.iter().position(|mv| mv["theory"].is_null()), Some(5));
    assert_eq!(moves.iter().filter(|mv| mv["leaves_theory"] == true).map(|mv| &mv["san"]).collect::<Vec<_>>(), ["h5"]);
    for text in [review(&["-"], game), written("--html", game)] {
        assert!(text.contains("C60 Ruy Lopez, left by 3... h5"), "{text}");
    }
    let pgn = written("--out", game);
    assert!(pgn.contains("[ECO \"C60\"] [Opening \"Ruy Lopez\"]") && pgn.contains("leaves the named lines"), "{pgn}");
    assert!(!written("--out", &format!("[ECO \"mine\"]\n\n{game}")).contains("[ECO \"C60"));
}

#[test]
fn a_named_line_is_marked_only_for_a_blunder_and_then_with_its_name() {
    let gambit = report("1. e4 e5 2. f4 exf4 3. Nf3 g5 *");
    assert!(gambit["opening"]["name"].as_str().unwrap().starts_with("King's Gambit"), "{gambit}");
    assert!(gambit["moves"].as_array().unwrap().iter().all(|mv| mv["mark"].is_null()), "{gambit}");

    let text = review(&["-"], "1. f3 e5 2. g4 Qh4#").split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(text.contains("2. g4?? Blunder") && text.contains("known line: A00 Barnes Opening: Fool's Mate"), "{text}");
    assert!(!text.contains("1. f3?"), "{text}");
}

#[test]
fn only_moves_and_sound_sacrifices_are_praised_and_obvious_moves_are_not() {
    for (game, praise) in [
        ("r3k3/pp5p/8/3N4/8/8/PP5P/4K3 w - - 0 1 moves Nc7+", json!("only_move")),
        ("r3r2k/6pp/1q5N/3Q4/8/8/6PP/7K w - - 0 1 moves Qg8+", json!("sacrifice")),
        ("4k3/pppp4/8/3q4/4P3/8/PPP2PPP/4K3 w - - 0 1 moves exd5", json!(null)),
    ] {
        let mv = &report(game)["moves"][0];
        assert_eq!(json!([mv["praise"], mv["mark"]]), json!([praise, null]), "{game}");
    }
    let folder = Folder::new();
    let (once, twice) = (folder.path("once.pgn"), folder.path("twice.pgn"));
    review(&["r3k3/pp5p/8/3N4/8/8/PP5P/4K3 w - - 0 1 moves Nc7+", "--out", &once], "");
    review(&[&once, "--out", &twice], "");
    assert!(
        folder.read("once.pgn").contains("] Only move. [%passant 1,1,")
            && folder.read("once.pgn") == folder.read("twice.pgn")
    );
}

#[test]
fn reviewed_pgn_starts_with_the_seven_tags_and_a_mate_has_its_result() {
    let seven = |white: &str, result: &str| {
        format!(
            "[Event \"?\"] [Site \"?\"] [Date \"????.??.??\"] [Round \"?\"] [White \"{white}\"] [Black \"?\"] \
             [Result \"{result}\"]"
        )
    };
    for (game, white, result) in [
        ("f3 e5 g4 Qh4", "?", "0-1"),
        ("[Result \"*\"]\n[Annotator \"Me\"]\n[White \"Ada\"]\n\n1. f3 e5 2. g4 Qh4# *", "Ada", "0-1"),
        ("1. e4 1/2-1/2", "?", "1/2-1/2"),
        ("e4", "?", "*"),
    ] {
        let pgn = written("--out", game);
        assert!(pgn.starts_with(&seven(white, result)) && pgn.contains(&format!(" {result} % Passant")), "{pgn}");
    }
}

#[test]
fn an_exercise_gives_its_alternatives_and_stops_at_its_point() {
    let pgn = written("--exercises", TWO_CAPTURES);
    assert!(pgn.contains("1. cxd5") && pgn.contains("1. exd5") && pgn.matches("Also good.").count() == 1, "{pgn}");
    assert!(pgn.contains("It wins a queen") && pgn.contains("(1. h3 $4 {Played in the game. Blunder."), "{pgn}");
    let folder = Folder::new();
    assert_eq!(json(&["review", &folder.write("again.pgn", &pgn), "--depth", "1"], "")[0]["moves"][1], json!(null));
    // Nearly any move would have kept the queen.
    assert_eq!(written("--exercises", "[FEN \"3r2k1/pp3pp1/7p/8/8/7P/PP3PP1/4Q1K1 w - - 0 1\"]\n\n1. Qd2 *"), "");
}

#[test]
fn practice_changes_no_verdict() {
    let (folder, game) = (Folder::new(), "1. e4 e5 2. Nf3 d6 3. Ng5 a6 4. Qg4 h6 5. Bb5+ c6");
    assert_eq!(review(&[game, "--json"], ""), review(&[game, "--json", "--html", &folder.path("page.html")], ""));
}

#[test]
fn a_players_season_says_what_to_study() {
    let game = |white: &str, black: &str, date: &str, moves: &str| {
        format!("[White \"{white}\"]\n[Black \"{black}\"]\n[Date \"2026.{date}\"]\n\n{moves}\n\n")
    };
    let games = [
        game("Ada", "Ben", "03.01", "1. e4 d5 2. Qg4 Bxg4 0-1"),
        game("Ada", "Cem", "01.01", "1. e4 d5 2. Qg4 a6 3. Qd7+ Bxd7 0-1"),
        game("Dan", "Ada", "02.01", "1. f3 e5 2. g4 Qh4#"),
        game("Eve", "Ada", "04.01", "1. e4 d5 2. Qg4 Bxg4 3. a3 a6 1/2-1/2"),
        game("Ben", "Cem", "05.01", "1. e4 d5 2. Qg4 *"),
    ]
    .concat();
    let ada = reports(&review(&["-", "--json", "--player", "ada"], &games)).remove(5);
    let record = |results: &Value| ["games", "wins", "draws", "losses"].map(|key| results[key].as_u64().unwrap());
    assert_eq!([record(&ada["colours"]["white"]), record(&ada["colours"]["black"])], [[2, 0, 0, 2], [2, 1, 1, 0]]);
    assert_eq!(record(&ada["won_positions"]), [2, 1, 1, 0]);
    let (opening, habit) = (&ada["openings"][0], &ada["habits"][0]);
    assert_eq!(
        json!([opening["name"], opening["colour"], opening["games"]]),
        json!(["Scandinavian Defense", "white", 2])
    );
    assert_eq!(json!([habit["label"], habit["marks"]]), json!(["material left hanging", 3]));
    let dates: Vec<&Value> = ada["trend"].as_array().unwrap().iter().map(|period| &period["from"]).collect();
    assert_eq!(dates, ["2026.01.01", "2026.02.01", "2026.03.01", "2026.04.01"]);

    let text = review(&["-", "--player", "ada"], &games);
    assert_eq!(text.matches("2. Qg4??").count(), 2, "{text}");
    for part in ["Won positions converted: 1 of 2", "1. Material left hanging: 3 times", "+1 =1 -0"] {
        assert!(text.contains(part) && !text.contains("2... a6"), "{part} in {text}");
    }
}

#[test]
fn a_worksheet_has_a_board_for_each_exercise_and_the_answers_apart() {
    let folder = Folder::new();
    review(&["-", "--exercises", &folder.path("homework.pgn")], &format!("[White \"<b>\"]\n{TWO_CAPTURES}").repeat(7));
    let sheet = succeed(&["diagram", &folder.path("homework.pgn"), "--worksheet", "--paper", "a4"], "");
    let (boards, answers) = sheet.split_once("id=\"answers\"").unwrap();
    assert_eq!(["<figure>", "<section>", "xd5", "<defs>"].map(|part| boards.matches(part).count()), [7, 2, 0, 1]);
    assert_eq!(["Also good: 1. ", "h3"].map(|part| answers.matches(part).count()), [7, 0]);
    assert!(boards.contains("7. White to move") && boards.contains("&#60;b&#62; - Black"), "{boards}");

    let epd = succeed(&["diagram", "-", "--worksheet"], "7k/8/6K1/8/8/8/8/R7 w - - bm Ra8#; id \"Corner\";");
    assert!(epd.contains("<b>Ra8#</b>") && epd.contains("Corner"), "{epd}");
    assert_refused(&["diagram", "e4 e4", "--worksheet"], 1, "1... e4 is illegal");
    assert_refused(&["diagram", "--worksheet"], 2, "required");
}

#[test]
fn a_draw_by_repetition_is_seen_across_a_long_games_stretches() {
    // The positions that count lie before the stretch that starts at ply 170.
    let shuffle = "Nf3 Nf6 Ng1 Ng8 ";
    let game = format!("{}e4 e5 {}", shuffle.repeat(40), shuffle.repeat(3));
    let moves = json(&["review", &game, "--depth", "1", "--hash", "1"], "")[0]["moves"].as_array().unwrap().clone();
    assert!(moves.len() == 174 && moves[169..].iter().all(|mv| mv["cp"] == 0), "{:?}", &moves[169..]);
}
