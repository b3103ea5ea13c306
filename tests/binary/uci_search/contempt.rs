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
fn analysis_after_a_game_with_contempt_starts_afresh() {
    let analyse = |engine: &mut Uci| {
        let answer = engine.send("setoption name UCI_AnalyseMode value true").search("", "", "depth 9");
        (answer.score(), answer.last("nodes")[0].to_owned())
    };
    let mut engine = Uci::start();
    engine.send("setoption name Contempt value 100").search("", "", "depth 9");
    assert_eq!(analyse(&mut engine), analyse(&mut Uci::start()));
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
