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

/// Edward Lasker against Thomas, 1912. The queen's sacrifice mates in seven at the latest.
const KING_HUNT: &str = "rn3rk1/pbppq1pp/1p2pb2/4N2Q/3PN3/3B4/PPP2PPP/R3K2R w KQ - 0 1";
/// A queen and two rooks up, with nothing but mate left to look for.
const LONG_WON: &str = "4k3/3p1p2/8/8/8/8/PPP3PP/R2QK2R w - - 0 1";

#[test]
fn an_ordinary_search_shows_only_whole_mates_and_plays_them_out() {
    for fen in [KING_HUNT, LONG_WON] {
        let (mut engine, mut moves, mut promised) = (Uci::start(), Vec::<String>::new(), None);
        while played(fen, &moves.join(" ")).ending().is_none() {
            let (before, nodes) = (moves.join(" "), if moves.is_empty() { 400_000 } else { 60_000 });
            let answer = engine.search(fen, &before, &format!("nodes {nodes}")).verified(&played(fen, &before));
            for line in answer.scored().into_iter().filter(|line| line.contains(" mate ")) {
                let (pv, mate) = (after(line, "pv"), after(line, "mate")[0].parse::<i32>().unwrap());
                assert_eq!(pv.len() as i32, if mate > 0 { 2 * mate - 1 } else { -2 * mate }, "{line}");
                assert_eq!(played(fen, &format!("{before} {}", pv.join(" "))).ending(), Some(Ending::Checkmate));
                promised.get_or_insert(moves.len() + pv.len());
            }
            moves.push(answer.best().to_owned());
            assert!(promised.is_some_and(|plies| moves.len() <= plies), "{fen}: {moves:?}");
        }
    }
}

#[test]
fn a_mate_that_is_no_longer_on_offer_leaves_the_search_its_nodes() {
    let mut engine = Uci::start();
    engine.search(LONG_WON, "", "nodes 400000");
    let answer = engine.search(LONG_WON, "", "nodes 15000 searchmoves a2a3 h2h3");
    assert!(answer.last("depth")[0].parse::<u32>().unwrap() > 4, "{answer:?}");
}
