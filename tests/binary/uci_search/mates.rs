//! `go mate N`.

use passant::Ending;

use crate::harness::{Uci, after, played};

/// 1. Ra6 threatens nothing: Black is in zugzwang.
const ZUGZWANG: &str = "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1";
/// Both Kg6 and Kf7 mate in two.
const TWO_KEYS: &str = "7k/8/5K2/8/8/8/8/R7 w - - 0 1";

#[test]
fn solves_short_and_long_mates_with_their_whole_lines_on_any_threads() {
    let mut engine = Uci::start();
    for threads in [1, 3] {
        engine.send(format!("setoption name Threads value {threads}"));
        for (fen, moves) in [(ZUGZWANG, 2), (ZUGZWANG, 255), ("8/8/8/4k3/8/8/8/RQ2K3 w - - 0 1", 12)] {
            let answer = engine.search(fen, "", &format!("mate {moves}"));
            let (found, line) = (answer.last("mate")[0].parse::<usize>().unwrap(), answer.last("pv"));
            assert!(found <= moves && line.len() == 2 * found - 1, "{answer:?}");
            assert_eq!(played(fen, &line.join(" ")).ending(), Some(Ending::Checkmate));
        }
    }
}

#[test]
fn says_when_there_is_no_mate_and_still_moves() {
    let mut engine = Uci::start();
    for (fen, limits) in [
        ("", "mate 3"),
        ("", "mate 0"),
        (ZUGZWANG, "mate 1"),
        (ZUGZWANG, "mate 2 searchmoves a1a2 a1b1"),
        ("7k/8/5K2/8/8/8/8/R7 w - - 98 90", "mate 9"),
        ("4k3/8/8/1p1p1p1p/1P1P1P1P/8/1B1B4/B1B1K3 w - -", "mate 50"),
    ] {
        let notice = format!("there is no mate in {}", after(limits, "mate")[0]);
        assert_eq!(engine.search(fen, "", limits).notices(), [notice]);
    }
}

#[test]
fn lists_every_key_with_multipv() {
    let answer = Uci::start().send("setoption name MultiPV value 3").search(TWO_KEYS, "", "mate 2");
    let (scored, is_key) = (answer.scored(), |line: &&str| line.contains(" mate 2 "));
    let batch = &scored[scored.len() - 3..];
    assert_eq!(batch.iter().map(is_key).collect::<Vec<_>>(), [true, true, false]);
    assert!(batch.iter().all(|line| after(line, "depth")[0] == after(batch[0], "depth")[0]));
}

#[test]
fn keeps_to_the_other_limits_and_then_claims_nothing() {
    let mut engine = Uci::start();
    for limit in ["nodes 1", "nodes 300000", "movetime 50", "wtime 500 btime 500", "depth 3"] {
        let answer = engine.search("", "", &format!("mate 20 {limit}"));
        assert!(answer.notices().is_empty() && answer.score().starts_with("cp"), "{answer:?}");
        assert!(limit != "nodes 300000" || answer.last("nodes")[0] == "300000", "{answer:?}");
    }
    engine.send("go mate 20").assert_holds_its_move();
    engine.send("stop").answer().verified(&played("", ""));
}
