//! Drawn positions that look won.

use crate::harness::{Answer, Uci};

fn is_level(answer: &Answer) -> bool {
    answer.last("cp")[0].parse::<i32>().unwrap().abs() <= 50
}

#[test]
fn a_piece_that_gives_itself_up_for_stalemate_holds_the_draw() {
    for (fen, check) in [
        ("4K2k/1R5P/8/3r4/8/1P6/8/8 b - - 0 1", "d5d8"),
        // The same on the other wing, for the other colour.
        ("8/8/6p1/8/4R3/8/p5r1/K2k4 w - - 0 1", "e4e1"),
    ] {
        let answer = Uci::start().search(fen, "", "nodes 320000");
        assert!(answer.best() == check && is_level(&answer), "{answer:?}");
    }
}

#[test]
fn quiescence_sees_the_stalemate_behind_a_capture() {
    // Kxd8 would be stalemate, so it is not worth a rook even at depth one.
    let answer = Uci::start().search("3rK2k/1R5P/8/8/8/1P6/8/8 w - - 0 1", "", "depth 1 searchmoves e8d8");
    assert_eq!(answer.score(), "cp 0");
}

#[test]
fn two_knights_do_not_beat_a_bare_king_and_a_bare_king_never_wins() {
    let mut engine = Uci::start();
    engine.send("setoption name UCI_ShowWDL value true");
    for (fen, bare) in [("8/8/2k5/8/8/8/3N4/3NK3 w - - 0 1", 2), ("8/2k5/8/1K6/4n3/8/7n/8 w - - 0 1", 0)] {
        let answer = engine.search(fen, "", "nodes 50000");
        assert!(is_level(&answer) && answer.last("wdl")[bare] == "0", "{answer:?}");
    }
}
