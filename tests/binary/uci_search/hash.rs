//! Saving, loading and keeping the hash table. Work is counted in nodes, never in time.

use std::path::{Path, PathBuf};

use crate::harness::{Uci, after, run};

const SEARCH: &str = "depth 13";

fn analyst() -> Uci {
    let mut engine = Uci::start();
    engine.send("setoption name UCI_AnalyseMode value true");
    engine
}

fn with_file(path: &Path) -> Uci {
    let mut engine = analyst();
    engine.send(format!("setoption name HashFile value {}", path.display()));
    engine
}

fn press(engine: &mut Uci, button: &str) -> String {
    engine.send(format!("setoption name {button}")).sync().concat()
}

fn nodes(engine: &mut Uci, moves: &str) -> u64 {
    engine.search("", moves, SEARCH).last("nodes")[0].parse().unwrap()
}

/// A saved search of the start position, and the nodes that it took.
fn saved(folder: &tempfile::TempDir) -> (PathBuf, u64) {
    let path = folder.path().join("my analysis \u{e9}.hash");
    let mut engine = with_file(&path);
    let fresh = nodes(engine.send("setoption name Hash value 3"), "");
    assert!(press(&mut engine, "Save Hash").contains("saved 3 MB"));
    (path, fresh)
}

#[test]
fn a_loaded_table_of_any_size_outlasts_the_guis_set_up_and_no_more() {
    let folder = tempfile::tempdir().unwrap();
    let (path, fresh) = saved(&folder);
    for (before, after) in [(3, 3), (1, 1), (16, 16), (3, 8)] {
        let mut engine = with_file(&path);
        assert!(press(engine.send(format!("setoption name Hash value {before}")), "Load Hash").contains("loaded 3 MB"));
        engine.send(format!("setoption name Threads value 2\nsetoption name Hash value {after}\nucinewgame"));
        assert!(nodes(engine.send("setoption name Threads value 1\nucinewgame"), "") < fresh / 4, "{before}, {after}");
        assert_eq!(nodes(engine.send("ucinewgame\nsetoption name Hash value 3"), ""), fresh);
    }
}

#[test]
fn never_clear_hash_yields_only_to_clear_hash() {
    let mut engine = analyst();
    let fresh = nodes(engine.send("setoption name NeverClearHash value true"), "");
    for _ in 0..2 {
        assert!(nodes(engine.send("ucinewgame"), "") < fresh / 4);
    }
    assert_eq!(nodes(engine.send("setoption name Clear Hash"), ""), fresh);
}

#[test]
fn stepping_along_a_line_and_back_keeps_the_analysis() {
    let mut engine = Uci::start();
    let first = engine.send("setoption name UCI_AnalyseMode value true").search("", "", SEARCH);
    let (line, fresh) = (first.last("pv"), first.last("nodes")[0].parse::<u64>().unwrap());
    for plies in [1, 2, 3, 4, 3, 2, 1].repeat(3) {
        engine.search("", &line[..plies].join(" "), "depth 8");
    }
    let again = engine.search("", "", SEARCH);
    assert!(again.last("nodes")[0].parse::<u64>().unwrap() < fresh / 4, "{again:?}");
    assert_eq!((again.score(), &again.last("pv")[..5]), (first.score(), &line[..5]));
}

#[test]
fn a_remembered_line_does_not_hide_a_repetition() {
    let (mut engine, fen) = (Uci::start(), "rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1");
    engine.send("setoption name UCI_AnalyseMode value true").search(fen, "g1f3 g8f6 f3g1", "depth 10");
    assert_eq!(engine.search(fen, "g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1", "depth 8").score(), "cp 0");
}

#[test]
fn a_draw_by_rule_does_not_outlast_its_cause_even_in_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let (rook, queenless) = ("8/8/8/4k3/8/8/8/KR6 w - -", "rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1");
    for (drawn, open) in [
        ((&*format!("{rook} 85 100"), ""), (&*format!("{rook} 0 1"), "")),
        ((queenless, "g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1"), (queenless, "g1f3 g8f6 f3g1")),
    ] {
        let mut engine = with_file(&folder.path().join("hash"));
        engine.send("setoption name UCI_AnalyseMode value true");
        assert_eq!(engine.search(drawn.0, drawn.1, "depth 16").score(), "cp 0");
        assert!(press(&mut engine, "Save Hash").contains("saved"));
        assert_ne!(engine.search(open.0, open.1, "depth 10").score(), "cp 0");
        assert!(press(&mut engine, "Load Hash").contains("loaded"));
        assert_ne!(engine.search(open.0, open.1, "depth 10").score(), "cp 0");
        assert_eq!(engine.search(drawn.0, drawn.1, "depth 16").score(), "cp 0");
    }
}

#[test]
fn an_analysis_near_the_fifty_move_limit_is_regained_too() {
    let (folder, fen) = (tempfile::tempdir().unwrap(), "r3k2r/8/2n5/3p4/3P4/2N5/8/R3K2R w - - 50 60");
    let mut engine = with_file(&folder.path().join("hash"));
    let first = engine.send("setoption name UCI_AnalyseMode value true").search(fen, "", SEARCH);
    press(&mut engine, "Save Hash");
    press(&mut engine, "Load Hash");
    let [spent, fresh] =
        [engine.search(fen, "", SEARCH), first].map(|answer| answer.last("nodes")[0].parse::<u64>().unwrap());
    assert!(spent < fresh / 10, "{spent} nodes of {fresh}");
}

#[test]
fn saves_during_a_search_which_goes_on() {
    let (folder, mut engine) = (tempfile::tempdir().unwrap(), Uci::start());
    let path = folder.path().join("hash");
    engine.send("go infinite").until("info depth 14 ");
    engine.send(format!("setoption name HashFile value {}\nsetoption name Save Hash", path.display())).until("saved");
    engine.assert_holds_its_move();
    engine.send("stop").answer();
    assert!(engine.sync().is_empty());

    let mut restarted = with_file(&path);
    let fresh = nodes(&mut restarted, "");
    assert!(nodes(restarted.send("setoption name Load Hash"), "") < fresh / 4);
}

#[test]
fn a_piped_script_saves_the_finished_search() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("hash");
    let ran =
        run(&[], &format!("setoption name HashFile value {}\ngo depth 12\nsetoption name Save Hash\n", path.display()));
    assert!(ran.stdout.lines().last().unwrap().contains("saved"), "{}", ran.stdout);
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_save_adds_to_the_file_and_never_shrinks_it() {
    let folder = tempfile::tempdir().unwrap();
    let (path, fresh) = saved(&folder);
    let mut small = with_file(&path);
    // Before any load, after one, and then from two engines at once.
    for button in ["Hash value 1", "Load Hash"] {
        press(&mut small, button);
        assert!(press(&mut small, "Save Hash").contains("saved 3 MB"));
    }
    let mut others = ["a2a3 h7h6", "h2h4 a7a5"].map(|moves| {
        let mut engine = with_file(&path);
        (nodes(engine.send("setoption name Hash value 3"), moves), engine, moves)
    });
    others.iter_mut().for_each(|(_, engine, _)| _ = engine.send("setoption name Save Hash"));
    others.iter_mut().for_each(|(_, engine, _)| _ = engine.until("saved 3 MB"));
    for (fresh, moves) in others.map(|(fresh, _, moves)| (fresh, moves)).into_iter().chain([(fresh, "")]) {
        assert!(nodes(with_file(&path).send("setoption name Load Hash"), moves) < fresh / 4, "{moves}");
    }
}

#[test]
fn the_timer_saves_and_keeps_work_that_was_never_loaded() {
    let folder = tempfile::tempdir().unwrap();
    let (path, fresh) = saved(&folder);
    let mut engine = with_file(&path);
    engine
        .send("setoption name HashSaveSeconds value 1\nposition startpos moves a2a3 h7h6\ngo infinite")
        .until("saved 16 MB");
    engine.assert_holds_its_move();
    drop(engine);
    assert!(nodes(with_file(&path).send("setoption name Load Hash"), "") < fresh / 4);
}

#[test]
fn options_alone_carry_the_table_from_game_to_game_and_run_to_run() {
    let folder = tempfile::tempdir().unwrap();
    let start = || {
        let mut engine = analyst();
        let path = folder.path().join("hash");
        engine.send(format!("setoption name PersistHash value true\nsetoption name HashFile value {}", path.display()));
        engine.send("setoption name Hash value 3");
        engine
    };
    let mut engine = start();
    let first = nodes(engine.send("ucinewgame"), "");
    assert!(nodes(engine.send("ucinewgame"), "") < first / 4);
    let second = nodes(&mut engine, "a2a3 h7h6");
    engine.send("quit").until("saved 3 MB");
    assert!(nodes(&mut start(), "a2a3 h7h6") < second / 4);
}

#[test]
fn a_game_is_persisted_to_a_file_that_is_named_afterwards_or_can_be_written_only_later() {
    let folder = tempfile::tempdir().unwrap();
    let (late, missing) = (folder.path().join("hash"), folder.path().join("missing"));
    for path in [late, missing.join("hash")] {
        let mut engine = Uci::start();
        engine.search("", "", "depth 8 wtime 600000 btime 600000");
        engine.send(format!("setoption name HashFile value {}\nsetoption name PersistHash value true", path.display()));
        if path.starts_with(&missing) {
            engine.send("setoption name Save Hash").until("cannot save");
            std::fs::create_dir(&missing).unwrap();
        }
        engine.send("quit").until("saved 16 MB");
    }
}

#[cfg(unix)]
#[test]
fn a_signal_during_a_save_leaves_no_file_behind() {
    use rustix::process::{Pid, Signal, kill_process};

    let folder = tempfile::tempdir().unwrap();
    let mut engine = with_file(&folder.path().join("hash"));
    engine.send("setoption name Hash value 64").send("setoption name Save Hash\n".repeat(100));
    let part = folder.path().join("hash.passant.part");
    while !part.metadata().is_ok_and(|found| found.len() > 0) {
        assert!(!engine.waiting_line().is_some_and(|line| line.contains("cannot")));
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    kill_process(Pid::from_child(&engine.child), Signal::TERM).unwrap();
    assert!(!engine.child.wait().unwrap().success());
    assert!(std::fs::read_dir(&folder).unwrap().all(|file| file.unwrap().file_name() == "hash"));
}

#[test]
fn a_bad_file_is_refused_with_its_cause_and_the_table_stays() {
    let folder = tempfile::tempdir().unwrap();
    let (path, fresh) = saved(&folder);
    let (good, mut engine) = (std::fs::read(&path).unwrap(), with_file(&path));
    let flipped = |at: usize| [&good[..at], &[!good[at]], &good[at + 1..]].concat();
    let mut of_another_network = flipped(12);
    of_another_network[29] = 0;
    press(&mut engine, "Load Hash");
    for (bytes, cause) in [
        (good[..good.len() - 1].to_vec(), "truncated"),
        (good[..20].to_vec(), "truncated"),
        (flipped(23), "truncated"),
        ([&good[..], b"!"].concat(), "longer"),
        (flipped(8), "version 254"),
        (of_another_network, "another network"),
        (flipped(2_000_000), "damaged"),
        (Vec::new(), "not a Passant hash file"),
        (b"1. e4 e5 *".to_vec(), "not a Passant hash file"),
    ] {
        std::fs::write(&path, &bytes).unwrap();
        let remark = press(&mut engine, "Load Hash");
        assert!(remark.contains("cannot load") && remark.contains(cause), "{cause}: {remark}");
        if !bytes.is_empty() {
            assert!(press(&mut engine, "Save Hash").contains(cause) && std::fs::read(&path).unwrap() == bytes);
        }
    }
    assert!(nodes(&mut engine, "") < fresh / 4);

    for path in [PathBuf::new(), folder.path().into(), folder.path().join("missing/hash")] {
        for button in ["Save Hash", "Load Hash"] {
            assert!(press(&mut with_file(&path), button).starts_with("info string cannot"), "{button} {path:?}");
        }
    }
}

#[test]
fn a_search_that_was_cut_off_in_mid_iteration_regains_its_depth() {
    const BALANCED: &str = "r1bq1rk1/pp2bppp/2n1pn2/3p4/2PP4/2N2N2/PP2BPPP/R1BQ1RK1 w - - 0 9";
    let folder = tempfile::tempdir().unwrap();
    let mut engine = with_file(&folder.path().join("cut.hash"));
    for budget in (40_000..200_000).step_by(20_000) {
        press(&mut engine, "Clear Hash");
        let first = engine.search(BALANCED, "", &format!("nodes {budget}"));
        let depth = after(first.scored().into_iter().rfind(|line| !line.contains("bound")).unwrap(), "depth")[0];
        press(&mut engine, "Save Hash");
        press(&mut engine, "Load Hash");
        let spent: u64 = engine.search(BALANCED, "", &format!("depth {depth}")).last("nodes")[0].parse().unwrap();
        assert!(spent < budget / 10, "{spent} nodes of {budget}");
    }
}

#[test]
fn an_analysis_of_a_few_moves_is_not_taken_for_one_of_all() {
    let mut engine = Uci::start();
    engine.send("setoption name UCI_AnalyseMode value true").search("", "e2e4 g8f6 d1h5", "depth 12 searchmoves a7a6");
    assert_eq!(engine.search("", "e2e4 g8f6 d1h5", "depth 6").best(), "f6h5");
}

#[test]
fn a_saved_mate_comes_back_with_its_whole_line() {
    const WON: &str = "8/8/8/4k3/8/8/8/RQ2K3 w - - 0 1";
    let folder = tempfile::tempdir().unwrap();
    let mut engine = with_file(&folder.path().join("mate.hash"));
    let first = engine.search(WON, "", "depth 20");
    press(&mut engine, "Save Hash");
    press(&mut engine, "Load Hash");
    let again = engine.search(WON, "", "depth 20");
    assert!(first.score().starts_with("mate") && again.score() == first.score(), "{again:?}");
    assert_eq!(again.last("pv"), first.last("pv"));
    let [spent, fresh] = [again, first].map(|answer| answer.last("nodes")[0].parse::<u64>().unwrap());
    assert!(spent < fresh / 10, "{spent} nodes of {fresh}");
}

#[test]
fn a_jump_back_to_the_root_leaves_a_deeper_analysis_alone() {
    let mut engine = Uci::start();
    let first = engine.send("setoption name UCI_AnalyseMode value true").search("", "", SEARCH);
    let moves = first.last("pv")[..4].join(" ");
    let deeper = engine.search("", &moves, "depth 15");
    engine.search("", "", SEARCH);
    let again = engine.search("", &moves, "depth 15");
    assert_eq!((again.score(), again.best()), (deeper.score(), deeper.best()));
    assert!(again.last("nodes")[0].parse::<u64>().unwrap() < 2000, "{again:?}");
}

#[test]
fn a_piped_script_saves_to_the_file_named_before_the_save() {
    let folder = tempfile::tempdir().unwrap();
    let (first, (second, _)) = (folder.path().join("first"), saved(&folder));
    let before = std::fs::read(&second).unwrap();
    let name = |path: &Path| format!("setoption name HashFile value {}", path.display());
    let script = [&name(&first), "go depth 16", "setoption name Save Hash", &name(&second), "setoption name Load Hash"];
    let said = run(&[], &(script.join("\n") + "\n")).stdout;
    assert!(said.contains("loaded 3 MB") && first.exists() && std::fs::read(&second).unwrap() == before, "{said}");
}
