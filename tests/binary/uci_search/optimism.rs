//! Optimism: where it applies, and that neither shown scores nor later searches bear its mark.

use crate::harness::{Folder, Uci};

/// The clock is ample, so the depth ends the search and it repeats exactly.
const ON_A_CLOCK: &str = "wtime 36000000 btime 36000000 depth 11";
const OFF: &str = "setoption name Optimism value 0";
const MOST: &str = "setoption name Optimism value 100";

/// The node count, which tells one search from another.
fn nodes(engine: &mut Uci, moves: &str, limits: &str) -> String {
    engine.search("", moves, limits).last("nodes")[0].to_owned()
}

#[test]
fn only_a_game_on_a_clock_with_an_ordinary_table_is_optimistic() {
    let folder = Folder::new();
    let is_optimistic = |option: &str, limits| {
        let setup = format!("setoption name {option}");
        nodes(Uci::start().send(&setup), "", limits) != nodes(Uci::start().send(&setup).send(OFF), "", limits)
    };
    assert!(is_optimistic("Hash value 8", ON_A_CLOCK));
    assert!(!is_optimistic("Hash value 8", "depth 11"));
    let file = format!("HashFile value {}", folder.path("game.hash"));
    for option in ["UCI_AnalyseMode value true", "NeverClearHash value true", "MultiPV value 2", &file] {
        assert!(!is_optimistic(option, ON_A_CLOCK), "{option}");
    }
}

#[test]
fn a_level_game_is_played_on_where_a_repetition_would_do() {
    // Black is a little worse, and Nf6 makes it threefold.
    let moves = "d2d4 d7d5 g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1 f6g8 g1f3";
    assert_eq!(Uci::start().send(OFF).search("", moves, ON_A_CLOCK).best(), "g8f6");
    assert_ne!(Uci::start().send(MOST).search("", moves, ON_A_CLOCK).best(), "g8f6");
}

#[test]
fn the_two_sides_show_scores_that_agree() {
    let mut engine = Uci::start();
    engine.send(MOST);
    let answers = ["e2e4 e7e5", "e2e4 e7e5 g1f3"].map(|moves| engine.search("", moves, ON_A_CLOCK));
    let [white, black] = answers.map(|answer| answer.last("cp")[0].parse::<i32>().unwrap());
    // With the bonus left in, they would sum to about 200.
    assert!((white + black).abs() < 50, "{white} and {black}");
}

#[test]
fn a_draw_by_rule_shows_as_zero() {
    let drawn = "r3k3/8/8/8/8/8/8/1R2K3 w - - 99 90";
    let dead = "4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3 w - - 0 1";
    assert_eq!(Uci::start().send(MOST).search(drawn, "", ON_A_CLOCK).score(), "cp 0");
    assert_eq!(
        Uci::start().send(MOST).send("setoption name Contempt value 30").search(dead, "", ON_A_CLOCK).score(),
        "cp 0"
    );
}

#[test]
fn a_later_search_does_not_inherit_the_bonus() {
    let mut engine = Uci::start();
    engine.send(MOST).search("", "e2e4 e7e5", ON_A_CLOCK);
    // So shallow a search would take the table's word for every move's value.
    let score = |engine: &mut Uci| engine.search("", "e2e4 e7e5", "depth 3").last("cp")[0].parse::<i32>().unwrap();
    let (after, fresh) = (score(&mut engine), score(&mut Uci::start()));
    assert!((after - fresh).abs() < 30, "{after} against {fresh}");
}
