//! The game's own logic, with time passed in. Whole games through the binary are in `tests/binary/sparring`.

use std::time::Duration;

use shakmaty::ByColor;
use shakmaty::Color::{Black, White};

use super::*;
use crate::chess::clock::TimeControl;
use crate::chess::rules::testing::played;
use crate::engine::skill::SkillLevel;

struct Table {
    session: Session,
    opponent: Opponent,
    now: Duration,
}

fn table(fen: &str, rules: Rules, control: &str, black: Seat) -> Table {
    let (seats, control) = (ByColor { white: Seat::person("A \"B\""), black }, TimeControl::from_minutes(control).ok());
    let setup = Setup { seats, rules, control, chess960: false, seed: 1, date: "2026.01.02".into() };
    let mut session = Session::new(setup, played(fen, "").position().clone());
    session.begin(Duration::ZERO);
    Table { session, opponent: Opponent::new().unwrap(), now: Duration::ZERO }
}

fn shared(fen: &str, rules: Rules) -> Table {
    table(fen, rules, "5+3", Seat::person("Black"))
}

fn against_engine(fen: &str) -> Table {
    table(fen, Rules::Tournament, "classical", Seat::engine(SkillLevel::MIN))
}

impl Table {
    /// Gives commands ten seconds apart, and returns all that is told.
    fn say(&mut self, commands: &str) -> String {
        for command in commands.split(',').filter_map(Command::parse) {
            self.now += Duration::from_secs(10);
            self.session.obey(&command, &mut self.opponent, self.now);
            self.session.let_engine_play(&mut self.opponent, || self.now);
        }
        self.session.take_news().join("\n")
    }

    #[track_caller]
    fn hears(&mut self, commands: &str, words: &str) -> &mut Self {
        let news = self.say(commands);
        assert!(news.contains(words), "{commands}: {news}");
        self
    }

    fn seconds(&self) -> [u64; 2] {
        [White, Black].map(|color| self.session.time_left(color, self.now).unwrap().as_secs())
    }

    fn resume(&mut self) -> &mut Self {
        let pgn = self.session.to_pgn(self.now);
        self.session = Session::from_pgn(&pgn).unwrap();
        assert_eq!(self.session.to_pgn(Duration::ZERO), pgn);
        self.session.begin(self.now);
        self
    }
}

#[test]
fn controls_are_read_in_minutes_and_by_name() {
    for (text, words) in [
        ("5+3", "5 min + 3 s a move"),
        ("5 | 3", "5 min + 3 s a move"),
        ("90s+1m", "90 s + 1 min a move"),
        ("0.5d2", "30 s + 2 s delay"),
        ("Blitz", "3 min + 2 s a move"),
        ("classical", "90 min for 40 moves + 30 s a move, then 30 min + 30 s a move"),
    ] {
        assert_eq!(TimeControl::from_minutes(text).unwrap().in_words(), words);
    }
    assert!(["bullet", "", "0", "5+"].iter().all(|text| TimeControl::from_minutes(text).is_err()));
}

#[test]
fn moves_are_read_in_any_case_and_with_their_numbers() {
    let mut table = shared("", Rules::Tournament);
    table.say("1. E4,1...e5,nf3,NC6,bc4,g8 f6,o-o");
    assert_eq!(table.session.position(), played("", "e2e4 e7e5 g1f3 b8c6 f1c4 g8f6 e1g1").position());
}

#[test]
fn an_illegal_move_from_the_b_file_is_not_a_bishops() {
    let mut table = shared("", Rules::Casual);
    table.say("e4,e5,b1c4");
    assert_eq!(table.session.position(), played("", "e2e4 e7e5").position());
}

#[test]
fn a_slip_is_not_an_illegal_move() {
    let mut table = shared("4k3/8/8/8/8/8/4K3/R6R w - -", Rules::Tournament);
    table
        .hears("Rxa7", "nothing on a7")
        .hears("Rz9", "not a move")
        .hears("Qd1", "names no move")
        .hears("c3c4", "names no move");
    table.hears("Rd1", "Rad1 or Rhd1").hears("Ra2 Ke7", "not a move").hears("touch", "not a move");
    assert_eq!(table.session.arbiter().notes(), Default::default());
}

#[test]
fn a_capture_of_nothing_is_a_slip_but_a_late_en_passant_is_illegal() {
    let mut table = shared("", Rules::Tournament);
    table.say("e4,e6");
    table.hears("exd5", "nothing on d5").hears("bxc4", "nothing on c4").hears("Nxe5", "nothing on e5");
    assert_eq!(table.session.arbiter().notes(), Default::default());
    shared("4k3/8/8/3pP3/8/8/8/4K3 w - -", Rules::Tournament).hears("exd6", "Black gains 1:00");
}

#[test]
fn the_screens_keys_are_commands_too() {
    assert_eq!(["r", "u", "q"].map(Command::parse), [Command::Review, Command::Undo, Command::Quit].map(Some));
}

#[test]
fn an_illegal_move_binds_the_piece_that_was_meant() {
    let mut table = shared("4k3/4r3/8/8/8/8/4R3/R3K3 w - -", Rules::Tournament);
    table.hears("Rh2", "Black gains 1:00").hears("Ra8", "touched the rook on e2").hears("Re3", "plays 1. Re3");
    assert_eq!(table.seconds(), [303 - 30 + 3, 303 + 60]);
}

#[test]
fn an_illegal_move_in_small_letters_names_the_same_piece_as_in_capitals() {
    for text in ["Ne3", "ne3", "NE3", "\u{2658}e3"] {
        let mut table = shared("4k3/8/8/8/8/8/4P3/N3K3 w - -", Rules::Tournament);
        table.hears(text, "touched the knight on a1").hears("qe4", "names no move");
        assert!(!table.session.is_over(), "{text}");
    }
}

#[test]
fn a_pawn_left_on_the_last_rank_becomes_a_queen_at_a_price() {
    let fen = "8/P6k/8/8/8/8/8/K7 w - -";
    shared(fen, Rules::Casual).hears("a8", "must become a queen").hears("a8n", "a8=N");
    shared(fen, Rules::Tournament).hears("a8", "(Article 7.5.5).\nWhite plays 1. a8=Q").resume();
}

#[test]
fn adjusting_covers_one_touch() {
    let mut table = shared("", Rules::Tournament);
    table.hears("adjust,touch g1", "adjusts the knight").hears("adjust b1", "adjusts").hears("touch a1", "any move");
    table.hears("touch e2,d4", "leaves e3, e4").hears("claim", "cannot claim").hears("hint", "no hints");
}

#[test]
fn a_take_back_restores_the_clocks_even_after_mate() {
    let mut table = shared("", Rules::Casual);
    table.hears("undo", "no move").hears("f3,e5,g4,Qh4", "Black wins by checkmate").hears("undo", "Qh4# is taken back");
    assert_eq!(table.seconds(), [300 - 20 + 3 - 10 + 3, 300 - 10 + 3]);
    table.resume().hears("undo,undo,undo", "1. f3 is taken back");
    assert_eq!(table.seconds(), [300, 300]);
}

#[test]
fn a_take_back_against_the_engine_returns_the_move_to_the_player() {
    let mut table = table("", Rules::Casual, "none", Seat::engine(SkillLevel::MIN));
    table.hears("hint", "Hint: ").hears("e4", "Black plays").hears("undo", "1. e4 is taken back");
    assert_eq!(table.session.arbiter().game().plies(), 0);
}

#[test]
fn two_people_offer_decline_and_agree() {
    let mut table = shared("", Rules::Tournament);
    table.hears("accept", "no draw is on offer").hears("draw,accept", "cannot be agreed");
    table.hears("e4,decline", "Black declines").hears("e5,draw,Nf3", "White offers").resume();
    table.hears("accept", "Draw by agreement");
}

#[test]
fn the_engine_takes_a_draw_when_it_is_worse_or_the_game_is_played_out() {
    against_engine("4k3/pp6/8/8/8/8/PP6/Q3K3 w - - 0 20").hears("draw", "Draw by agreement");
    against_engine("q3k3/pp6/8/8/8/8/PP6/4K3 w - - 0 50").hears("draw", "declines: it likes its position");
    against_engine("7k/8/8/p7/P7/8/8/2B4K w - - 99 80").hears("draw", "Draw by agreement");
    against_engine("").hears("draw", "Black declines");
}

#[test]
fn the_engine_claims_only_when_it_suits_it() {
    against_engine("4k3/8/8/8/8/8/8/R3K3 w - - 98 80").hears("Ra2", "claims a draw, announcing");
    let news = against_engine("q3k3/p7/8/8/8/8/8/3K4 w - - 99 80").say("Kd2");
    assert!(news.contains("Black plays") && !news.contains("Draw"), "{news}");
}

#[test]
fn a_resumed_game_keeps_its_period_and_its_obligations() {
    let mut table = table("", Rules::Tournament, "2/10:5", Seat::person("Black"));
    table.say("e4,e5,claim Nf3");
    table.resume().hears("Nc3", "announced Nf3").hears("Nf3,touch b8", "leaves Na6, Nc6");
    assert_eq!(table.seconds(), [600 - 40 + 300, 600 - 20 + 60]);
    table.resume().hears("d6", "touched the knight on b8");
}

#[test]
fn every_loss_from_a_saved_game_is_noticed() {
    let mut table = against_engine("");
    table.say("e4,Ke3,Ke2");
    let pgn = table.session.to_pgn(table.now);
    let resumed = |text: &str| Session::from_pgn(text).map(|session| session.to_pgn(Duration::ZERO));
    let uncommented = |text: &str| {
        text.replace(|c: char| c.is_whitespace(), "")
            .split_inclusive('}')
            .map(|part| part.split('{').next().unwrap_or_default())
            .collect::<String>()
    };
    let cuts = (0..pgn.len()).map(|end| pgn[..end].to_owned());
    for damaged in cuts.chain(pgn.lines().map(|line| pgn.replace(&format!("{line}\n"), ""))) {
        assert!(
            resumed(&damaged).is_err_and(|why| !why.is_empty())
                || resumed(&damaged).is_ok_and(|same| uncommented(&same) == uncommented(&pgn)),
            "{damaged}"
        );
    }
    for (old, new, cause) in [
        ("[PassantGame \"1\"]", "[PassantGame \"2\"]", "version 2"),
        ("[BlackElo \"600\"]", "[BlackElo \"60\"]", "BlackElo tag cannot be \"60\""),
        ("[Touched \"-\"]", "[Touched \"h5\"]", "Touched"),
        ("[Result \"*\"]", "[Result \"1-0\"]", "the game is over"),
        ("1. e4", "1. e3", "do not lead to the position"),
        ("1. e4", "1. e5", "is illegal"),
    ] {
        assert!(resumed(&pgn.replace(old, new)).is_err_and(|why| why.contains(cause)), "{new}");
    }
    assert!(resumed(&pgn.replace("[Seed", "[Annotator \"me\"]\n[Seed")).unwrap().contains("[Annotator \"me\"]"));
    let edited = resumed(&pgn.replace("[Site \"?", "[Site \"Home").replace("1. e4", "{Hm} 1. e4! (1. d4)")).unwrap();
    assert!(["[Site \"Home\"]", "{Hm}", "e4 $1", "(1. d4)"].iter().all(|kept| edited.contains(kept)), "{edited}");
}

#[test]
fn the_clocks_stand_while_the_coach_waits() {
    let mut table = shared("", Rules::Casual);
    table.hears("f3,e5,coach,g4", "is a blunder");
    let before = table.seconds();
    assert_eq!(table.hears("hint,no", "The move stands").seconds(), before);
    assert_eq!(table.hears("adjust", "no need").seconds(), [before[0], before[1] - 10]);
}
