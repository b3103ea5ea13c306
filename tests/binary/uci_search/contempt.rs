//! Contempt, and what keeps it out of analysis.

use crate::harness::Uci;

/// Every move draws by the fifty-move rule, so the score is that of a draw.
const DRAWN: &str = "r3k3/8/8/8/8/8/8/1R2K3 w - - 99 90";

#[test]
fn a_draw_counts_against_the_engine_except_in_analysis() {
    let mut engine = Uci::start();
    engine.send("setoption name Contempt value 30");
    for fen in [DRAWN, &DRAWN.replace(" w ", " b ")] {
        assert_eq!(engine.search(fen, "", "depth 5").score(), "cp -30");
    }
    engine.send("go infinite").until("info depth 5 ");
    assert_eq!(engine.send("stop").answer().0.iter().filter(|line| line.contains("cp -30")).count(), 0);
    assert_eq!(engine.send("setoption name UCI_AnalyseMode value true").search(DRAWN, "", "depth 5").score(), "cp 0");
}

#[test]
fn analysis_does_not_inherit_the_draw_scores_of_a_game_with_contempt() {
    // Black can only check for ever.
    let (mut engine, perpetual) = (Uci::start(), "7k/RR6/8/Q7/8/7q/5P1P/5RK1 b - - 0 1");
    assert_eq!(engine.send("setoption name Contempt value 50").search(perpetual, "", "depth 12").score(), "cp -50");
    assert_eq!(
        engine.send("setoption name UCI_AnalyseMode value true").search(perpetual, "", "depth 8").score(),
        "cp 0"
    );
}

#[test]
fn a_low_rating_adds_contempt_only_when_asked() {
    let mut engine = Uci::start();
    for (option, score) in [
        ("UCI_Opponent value GM 2600 human Ada Example", "cp 0"),
        ("ContemptByRating value true", "cp -20"),
        ("UCI_Opponent value somebody", "cp -20"),
        ("UCI_Opponent value none 900 human", "cp -50"),
        ("UCI_Opponent value none none computer Other 1.0", "cp 0"),
    ] {
        let answer = engine.send(format!("setoption name {option}")).search(DRAWN, "", "depth 5");
        assert_eq!((answer.score().as_str(), answer.notices().len()), (score, option.contains("somebody").into()));
    }
}
