//! The public games and tablebases, which are not part of the project. `PASSANT_SUITES` names their folder.

use super::*;

pub fn suite(name: &str) -> String {
    format!("{}/{name}", std::env::var("PASSANT_SUITES").expect("PASSANT_SUITES must name the suites' folder"))
}

/// The board and the side to move in each game's last position.
fn boards(arguments: &[&str]) -> Vec<String> {
    let answers = json(&[&["analyse", "--depth", "1", "--hash", "1"], arguments].concat(), "");
    answers.iter().map(|answer| board(answer["fen"].as_str().unwrap())).collect()
}

fn board(fen: &str) -> String {
    fen.split(' ').take(2).collect()
}

#[test]
#[ignore = "needs PASSANT_SUITES"]
fn every_game_reaches_its_final_position_from_one_utf16_file() {
    let table = std::fs::read_to_string(suite("pgn/expected.tsv")).unwrap();
    let rows: Vec<Vec<&str>> = table.lines().skip(1).map(|row| row.split('\t').collect()).collect();
    let files = rows.iter().filter(|row| row[1] == "1").map(|row| suite(&format!("pgn/{}", row[0])));
    let text = files
        .fold("\u{feff}All my games".to_owned(), |text, file| text + "\r" + &std::fs::read_to_string(file).unwrap());
    let folder = Folder::new();
    let input = folder.write("all.pgn", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(boards(&[&input]), rows.iter().map(|row| board(row[4])).collect::<Vec<_>>());
}

#[test]
#[ignore = "needs PASSANT_SUITES"]
fn reviews_of_each_programs_exports_read_back_and_are_stable() {
    let folder = Folder::new();
    let (once, twice) = (folder.path("once.pgn"), folder.path("twice.pgn"));
    for name in ["chessbase-null-move", "chessbase-variation", "cutechess-chess960", "lichess-export", "lichess-study"]
    {
        let input = suite(&format!("pgn/{name}.pgn"));
        let review = |from: &str, to: &str| succeed(&["review", from, "--out", to, "--nodes", "50", "--hash", "2"], "");
        assert_eq!(review(&input, &once), review(&once, &twice), "{name}");
        assert!(folder.read("once.pgn") == folder.read("twice.pgn") && boards(&[&once]) == boards(&[&input]), "{name}");
    }
}

#[test]
#[ignore = "needs PASSANT_SUITES"]
fn a_tablebase_win_thrown_away_is_named() {
    // Stepping back gives up the opposition.
    let game = "8/8/4k3/8/4K3/8/4P3/8 w - - 0 1 moves Ke3";
    let mv = &json(&["review", game, "--nodes", "2000", "--syzygy", &suite("syzygy")], "")[0]["moves"][0];
    assert!(mv["mark"] == "blunder" && mv["reason"] == "It turns a tablebase win into a draw.", "{mv}");
}
