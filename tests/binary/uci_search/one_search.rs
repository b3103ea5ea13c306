//! Limits say when a search stops and nothing else, and a score does not depend on who asked.

use crate::harness::{Folder, Uci, run};

/// Nf6 would make it threefold.
const SHUFFLED: &str = "d2d4 d7d5 g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1 f6g8 g1f3";
const AMPLE_CLOCK: &str = "wtime 36000000 btime 36000000";
const FORTRESS: &str = "4k3/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/3R4/4K3 w - -";

fn nodes(engine: &mut Uci, fen: &str, moves: &str, limits: &str) -> u64 {
    engine.search(fen, moves, limits).last("nodes")[0].parse().unwrap()
}

fn centipawns(engine: &mut Uci, fen: &str, moves: &str, limits: &str) -> i32 {
    engine.search(fen, moves, limits).last("cp")[0].parse().unwrap()
}

#[test]
fn a_clock_or_a_hash_file_changes_no_node() {
    let file = format!("setoption name HashFile value {}", Folder::new().path("game.hash"));
    for moves in ["", SHUFFLED] {
        let plain = nodes(&mut Uci::start(), "", moves, "depth 13");
        let kept = "setoption name NeverClearHash value true";
        for (option, limit) in
            [("", AMPLE_CLOCK), ("", "movetime 36000000"), (&file, ""), (&file, AMPLE_CLOCK), (kept, "")]
        {
            assert_eq!(
                nodes(Uci::start().send(option), "", moves, &format!("depth 13 {limit}")),
                plain,
                "{option} {limit}"
            );
        }
    }
}

#[test]
fn a_limit_changes_no_node_of_the_hunt_for_mate() {
    const WON: &str = "r1b1k3/ppp2ppp/8/8/8/8/PPP2PPP/RNBQKBNR w KQ -";
    let at_depth_12 = |limits: &str| {
        let mut engine = Uci::start();
        engine.send(format!("position fen {WON}\ngo {limits}"));
        let lines = engine.until("bestmove");
        let line = lines.iter().find(|line| line.starts_with("info depth 12 ") && line.contains(" pv ")).unwrap();
        line.split(" nps ").next().unwrap().to_owned()
    };
    let plain = at_depth_12("depth 12");
    assert_eq!([at_depth_12("depth 14"), at_depth_12("depth 13 nodes 9000000")], [plain.clone(), plain]);
}

#[test]
fn analysis_is_not_recalled_under_other_scoring_or_from_a_file_at_another_count() {
    let folder = Folder::new();
    let reload = format!("HashFile value {}\nsetoption name Save Hash\nsetoption name Load Hash", folder.path("h"));
    for (option, count, is_recalled) in [
        (&*reload, 0, true),
        (&*reload, 39, false),
        ("Optimism value 0", 0, false),
        ("Syzygy50MoveRule value false", 0, false),
    ] {
        let mut engine = Uci::start();
        nodes(engine.send("setoption name UCI_AnalyseMode value true"), &format!("{FORTRESS} 0 60"), "", "depth 12");
        engine.send(format!("setoption name {option}")).sync();
        // Only a recalled line is longer than one ply of search could make it.
        let line = engine.search(&format!("{FORTRESS} {count} 60"), "", "depth 1").last("pv").len();
        assert_eq!(line > 4, is_recalled, "{option} at {count}");
    }
}

#[test]
fn bench_signs_the_search_that_plays() {
    let (mut engine, limits) = (Uci::start(), format!("depth 7 {AMPLE_CLOCK}"));
    let positions = include_str!("../../../src/engine/bench.epd").lines();
    let played: u64 = positions.map(|fen| nodes(engine.send("ucinewgame"), fen, "", &limits)).sum();
    assert!(run(&["bench", "--depth", "7"], "").stdout.contains(&format!("{played} nodes ")));
}

#[test]
fn optimism_widens_a_lead_as_both_sides_see_it_and_leaves_a_draw_alone() {
    const PAWN_UP: &str = "rnbqkbnr/ppppp1pp/8/8/8/8/PPPPPPPP/RNBQKBNR";
    let lead = |size: u32, turn: &str| {
        let option = format!("setoption name Optimism value {size}");
        centipawns(Uci::start().send(option), &format!("{PAWN_UP} {turn} KQkq -"), "", "depth 10")
    };
    assert!(lead(100, "w") > lead(0, "w") + 10 && lead(100, "b") < lead(0, "b") - 10);
    let drawn = "r3k3/8/8/8/8/8/8/1R2K3 w - - 99 90";
    assert_eq!(centipawns(Uci::start().send("setoption name Optimism value 100"), drawn, "", "depth 10"), 0);
}

#[test]
fn analysis_builds_on_a_games_entries() {
    for moves in ["e2e4 e7e5", "d2d4 d7d5", "e2e4 c7c5", "c2c4 e7e5", "e2e4 e7e6", "d2d4 g8f6"] {
        let mut engine = Uci::start();
        let played = nodes(&mut engine, "", moves, &format!("depth 13 {AMPLE_CLOCK}"));
        let analysed = nodes(engine.send("setoption name UCI_AnalyseMode value true"), "", moves, "depth 13");
        assert!(analysed < played / 10, "{moves}: {analysed} against {played}");
    }
}

#[test]
fn a_draw_by_the_fifty_move_rule_does_not_outlast_its_cause_in_either_mode() {
    for (analyses, limits) in
        [("false", "depth 24".to_owned()), ("false", format!("depth 24 {AMPLE_CLOCK}")), ("true", "depth 24".into())]
    {
        let mut engine = Uci::start();
        engine.send(format!("setoption name UCI_AnalyseMode value {analyses}"));
        assert_eq!(centipawns(&mut engine, &format!("{FORTRESS} 80 90"), "", &limits), 0);
        assert!(centipawns(&mut engine, &format!("{FORTRESS} 0 90"), "", "depth 10") > 50);
    }
}
