//! Public test suites, which are not part of the project. `PASSANT_SUITES` names their folder.
//!
//! Slow suites run on a seeded sample, unless `PASSANT_WHOLE_SUITES` is set.

use passant::Ending;

use crate::harness::{PASSANT, Uci, after, played, run};
use crate::judge::reports;
use crate::openings::{START, shown};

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

fn with_tablebases(folder: &str) -> Uci {
    let mut engine = Uci::start();
    engine.send(format!("setoption name SyzygyPath value {folder}")).sync();
    engine
}

#[test]
#[ignore = "needs PASSANT_SUITES"]
fn the_tablebase_options_limit_the_probes() {
    let hits = |option: &str, fen: &str| {
        let answer =
            with_tablebases(&path("syzygy")).send(format!("setoption name {option}")).search(fen, "", "depth 6");
        answer.last("tbhits")[0].parse::<u64>().unwrap()
    };
    let (five_pieces, four_pieces) = ("8/8/8/3k4/8/7n/6PK/Q7 w - - 0 1", "8/8/8/3k4/8/8/6PK/Q7 w - - 0 1");
    assert!(hits("SyzygyProbeDepth value 100", five_pieces) < hits("SyzygyProbeDepth value 1", five_pieces));
    let root_moves = played(four_pieces, "").legal_moves().len() as u64;
    assert_eq!(
        [hits("SyzygyProbeLimit value 0", four_pieces), hits("SyzygyProbeLimit value 4", four_pieces)],
        [0, root_moves]
    );
    assert!(hits("SyzygyProbeLimit value 3", four_pieces) < root_moves);
}

#[test]
#[ignore = "needs PASSANT_SUITES"]
fn the_root_ranking_respects_the_count_repetitions_multipv_and_searchmoves() {
    let (mut engine, fen) = (with_tablebases(&path("syzygy")), "8/8/8/4k3/8/8/8/R3K3 w - - 0 80");
    let late = fen.replace(" 0 80", " 90 80");
    assert_eq!(engine.search(&late, "", "depth 4").score(), "cp 0");
    assert_eq!(
        engine.send("setoption name Syzygy50MoveRule value false").search(&late, "", "depth 4").score(),
        "cp 20000"
    );
    engine.send("setoption name Syzygy50MoveRule value true\nsetoption name MultiPV value 3");

    // Ra2 would be the third occurrence, and Rd4 loses the rook.
    let shuffle = "a1a2 e5e6 a2a4 e6e5 a4a2 e5e6 a2a4 e6e5";
    let answer = engine.search(fen, shuffle, "depth 1 searchmoves a4d4 a4a2 e1e2");
    let scores: Vec<&str> = answer.scored().iter().map(|line| after(line, "cp")[0]).collect();
    assert_eq!((answer.best(), scores), ("e1e2", vec!["20000", "0", "0"]));
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs PASSANT_SUITES"]
fn a_set_may_have_more_files_than_a_process_is_first_allowed_to_open() {
    let mut engine = Uci::spawn(&mut crate::harness::limited(&["-S -n 12"]));
    engine.send(format!("setoption name SyzygyPath value {}", path("syzygy"))).sync();
    for piece in ["Q", "R", "B", "N", "P", "q", "r", "b", "n", "p"] {
        let answer = engine.search(&format!("7k/8/8/2{piece}5/8/8/8/KR6 w - - 0 1"), "", "depth 2");
        assert!(answer.notices().is_empty() && answer.last("tbhits")[0] != "0", "{answer:?}");
    }
}

#[test]
#[ignore = "needs PASSANT_SUITES"]
fn a_partial_set_still_leads_to_the_queen() {
    let fen = "8/8/4k3/8/4K3/8/4P3/8 w - - 0 1";
    for files in [&["KPvK.rtbw", "KPvK.rtbz", "KQvK.rtbw"][..], &["KPvK.rtbw", "KQvK.rtbw"]] {
        let folder = tempfile::tempdir().unwrap();
        files
            .iter()
            .for_each(|file| _ = std::fs::copy(path(&format!("syzygy/{file}")), folder.path().join(file)).unwrap());
        let (mut engine, mut moves) = (with_tablebases(folder.path().to_str().unwrap()), String::new());
        while !moves.ends_with('q') {
            let answer = engine.search(fen, &moves, "depth 8");
            assert!(answer.notices().is_empty() && answer.score() != "cp 0", "{moves}: {answer:?}");
            moves += &format!(" {}", answer.best());
        }
    }
}

#[test]
#[ignore = "needs PASSANT_SUITES"]
fn go_mate_solves_problems_with_their_whole_lines() {
    let mut engine = Uci::start();
    for line in lines("mates/mate_le5.epd", 25).iter().filter(|line| !line.contains("#-")) {
        let (fen, moves) = line.trim_end_matches(';').split_once(" bm #").unwrap();
        let answer = engine.search(fen, "", &format!("mate {moves}"));
        assert_eq!(answer.score(), format!("mate {moves}"), "{line}");
        assert_eq!(played(fen, &answer.last("pv").join(" ")).ending(), Some(Ending::Checkmate), "{line}");
    }
}

#[test]
#[ignore = "needs PASSANT_SUITES"]
fn other_peoples_books_are_read() {
    assert_eq!(shown(path("polyglot/performance.bin").as_ref(), START), "e2e4 1, d2d4 1, c2c4 1");
    let trap = "d4 d5 c4 e5 dxe5 d4 e3 Bb4+ Bd2 dxe3 Bxb4 exf2+ Ke2";
    assert!(shown(path("polyglot/lasker-trap.bin").as_ref(), trap).starts_with("f2g1n "));
}
