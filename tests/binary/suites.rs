//! Public test suites, which are not part of the project. `PASSANT_SUITES` names their folder.
//!
//! Slow suites run on a seeded sample, unless `PASSANT_WHOLE_SUITES` is set.

use passant::Ending;

use crate::harness::{PASSANT, Uci, after, played, run};
use crate::judge::reports;

fn path(name: &str) -> String {
    format!("{}/{name}", std::env::var("PASSANT_SUITES").expect("PASSANT_SUITES must name the suites' folder"))
}

/// The lines of a suite, or `sample` of them.
fn lines(name: &str, sample: usize) -> Vec<String> {
    let text = std::fs::read_to_string(path(name)).unwrap();
    let mut lines: Vec<String> = text.lines().skip(name.ends_with(".tsv").into()).map(str::to_owned).collect();
    if lines.len() > sample && std::env::var_os("PASSANT_WHOLE_SUITES").is_none() {
        fastrand::Rng::with_seed(1).shuffle(&mut lines);
        lines.truncate(sample);
    }
    assert!(!lines.is_empty());
    lines
}

#[test]
#[ignore = "needs PASSANT_SUITES"]
fn perft_matches_up_to_ten_million_nodes() {
    let (mut engine, mut checked) = (Uci::start(), 0);
    for file in std::fs::read_dir(path("perft")).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap())
    {
        for line in lines(&format!("perft/{file}"), 60) {
            let mut fields = line.split(";D");
            let remarks = engine.send(format!("position fen {}", fields.next().unwrap())).sync();
            if file == "unreachable.epd" && remarks.iter().any(|remark| remark.contains("refused")) {
                continue;
            }
            for (depth, count) in fields
                .map(|field| field.trim().split_once(' ').unwrap())
                .filter(|(_, count)| count.parse::<u64>().unwrap() <= 10_000_000)
            {
                assert_eq!(
                    engine.send(format!("go perft {depth}")).until("Nodes").pop().unwrap(),
                    format!("Nodes searched: {count}"),
                    "{line}"
                );
                checked += 1;
            }
        }
    }
    println!("{checked} perft counts match");
    assert!(checked > 500);
}

#[test]
#[ignore = "needs PASSANT_SUITES"]
fn every_ending_is_played_to_its_tablebase_result_at_500_nodes() {
    let mut engine = Uci::start();
    engine.send(format!("setoption name SyzygyPath value {}", path("syzygy")));
    for line in lines("syzygy/endgame.epd", usize::MAX) {
        let (fen, mut moves) = (line.split(" wdl_table").next().unwrap(), String::new());
        while played(fen, &moves).ending().is_none() && played(fen, &moves).claims().is_empty() {
            moves += &format!(" {}", engine.search(fen, &moves, "nodes 500").best());
        }
        let game = played(fen, &moves);
        let result = if game.ending() == Some(Ending::Checkmate) { ["-2;", "2;"][game.plies() % 2] } else { "0;" };
        assert_eq!(result, after(&line, "wdl")[0], "{fen} moves{moves}");
    }
}

#[test]
#[ignore = "needs PASSANT_SUITES"]
fn tablebases_are_probed_in_the_tree_and_adjudicate_matches() {
    let fen = "8/8/8/3k4/8/7n/6PK/Q7 w - - 0 1";
    let mut engine = Uci::start();
    let answer = engine.send(format!("setoption name SyzygyPath value {}", path("syzygy"))).search(fen, "", "depth 4");
    assert!(answer.last("tbhits")[0] != "0" && answer.last("cp")[0].parse::<i32>().unwrap() > 19_000, "{answer:?}");

    let folder = tempfile::tempdir().unwrap();
    let openings = folder.path().join("openings.epd");
    std::fs::write(&openings, fen).unwrap();
    let ran = run(
        &[
            "match",
            "--engine",
            PASSANT,
            "--engine",
            PASSANT,
            "--depth",
            "3",
            "--games",
            "1",
            "--syzygy",
            &path("syzygy"),
            "--openings",
            openings.to_str().unwrap(),
        ],
        "",
    );
    assert!(ran.stderr.contains("White wins by tablebase adjudication"), "{}", ran.stderr);
}

/// How many sides cannot mate, and how many of those are proved so. No answer may be wrong.
fn prove_unwinnable(name: &str, sample: usize) -> (usize, usize) {
    let rows: Vec<Vec<String>> =
        lines(name, sample).iter().map(|line| line.split('\t').map(str::to_owned).collect()).collect();
    let ran = run(&["judge", "--json", "-"], &rows.iter().map(|row| row[0].as_str()).collect::<Vec<_>>().join("\n"));
    // A few composed positions are beyond the limit of eight pawns. They count as not proved.
    let reports = reports(&ran.stdout);
    assert_eq!(reports.len() + ran.stderr.matches("9 pawns").count(), rows.len(), "{}", ran.stderr);
    let cannot = rows.iter().flat_map(|row| &row[1..]).filter(|can| *can == "0").count();
    let (mut proved, mut lines_found) = (0, 0);
    for report in reports {
        let row = &rows[report["game"].as_u64().unwrap() as usize - 1];
        for (key, can) in [("white_can_mate", row[1] == "1"), ("black_can_mate", row[2] == "1")] {
            assert_ne!(report[key].as_bool(), Some(!can), "{key} in {}", row[0]);
            proved += usize::from(report[key] == false);
            lines_found += usize::from(report[key] == true);
        }
    }
    println!(
        "{name}: {proved} of {cannot} proved unable to mate; {lines_found} of {} shown able",
        2 * rows.len() - cannot
    );
    (cannot, proved)
}

#[test]
#[ignore = "needs PASSANT_SUITES"]
fn four_in_five_hard_unwinnable_sides_are_proved() {
    let (cannot, proved) = prove_unwinnable("dead/hard.tsv", 200);
    assert!(proved * 5 >= cannot * 4);
}

#[test]
#[ignore = "needs PASSANT_SUITES"]
fn all_but_two_unwinnable_sides_from_real_games_are_proved() {
    let (cannot, proved) = prove_unwinnable("dead/lichess.tsv", usize::MAX);
    assert!(proved + 2 >= cannot);
}

#[test]
#[ignore = "needs PASSANT_SUITES"]
fn every_pgn_game_reads_to_its_final_position() {
    let rows = lines("pgn/expected.tsv", usize::MAX);
    let rows: Vec<Vec<&str>> = rows.iter().map(|row| row.split('\t').collect()).collect();
    for games in rows.chunk_by(|a, b| a[0] == b[0]) {
        let ran = run(&["judge", "--json", &path(&format!("pgn/{}", games[0][0]))], "");
        assert_eq!((ran.status, ran.stdout.lines().count()), (0, games.len()), "{}: {}", games[0][0], ran.stderr);
        for (game, report) in games.iter().zip(reports(&ran.stdout)) {
            assert_eq!(
                (report["plies"].to_string(), report["recorded_result"].as_str().unwrap_or("*")),
                (game[2].into(), game[3]),
                "{game:?}"
            );
            assert_eq!(report["fen"], played(game[4], "").fen(), "{game:?}");
        }
    }
}
