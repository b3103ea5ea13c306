//! The full screen, through a pseudo-terminal of 80 by 24.

use rustix::process::Signal;

use super::{BARE_KING, Folder, PROMOTION, SHUFFLE};
use crate::terminal::Terminal;

impl Folder {
    fn open(&self, flags: &[&str]) -> Terminal {
        Terminal::start_game(&[&["play", "--save", &self.file()], flags].concat(), &[])
    }

    fn open_tournament(&self) -> Terminal {
        self.open(&["--two-players", "--tournament", "--tc", "60"])
    }
}

#[test]
fn a_game_is_typed_clicked_and_dragged_to_mate() {
    let folder = Folder::new();
    let mut terminal = folder.open(&["--two-players"]);
    terminal.enter("e4").click("e7 e5").drag("f1", "c4").enter("flip").shows("h g f e d c b a");
    terminal.click("g8 b8 c6").enter("Qh5,Nf6").click("h5 f7").shows("White wins by checkmate").shows("4. Qxf7#");
    terminal.shows("Press r").press("u").shows("Qxf7# is taken back").enter("Qf7").press("q");
    assert!(terminal.ends_cleanly().contains("1-0"));
    assert_eq!(folder.tag("Result"), "1-0");
}

#[test]
fn the_engine_answers_and_a_clicked_pawn_is_asked_what_it_becomes() {
    let folder = Folder::new();
    let mut terminal = folder.open(&["--from", PROMOTION]);
    terminal.click("a7 a8").shows("Promote to which piece?").click("a7").shows("1. a8=R K");
    terminal.enter("undo").shows("taken back").click("a7 a8").enter("n").shows("Draw by dead position");
}

#[test]
fn a_wrong_claim_costs_time_and_a_right_one_draws() {
    let folder = Folder::new();
    let mut terminal = folder.open_tournament();
    terminal.enter("claim").shows("The claim is wrong").shows("Black 1:02:00");
    terminal.enter(&SHUFFLE.join(",")).enter("Ng8,claim").shows("Draw by threefold repetition");
}

#[test]
fn a_click_is_a_touch_unless_adjust_comes_first() {
    let folder = Folder::new();
    let mut terminal = folder.open_tournament();
    terminal.enter("adjust").click("b1").shows("White adjusts the knight on b1");
    terminal.click("g1 e2 e4").shows("e4 is not allowed. Touch-move: White touched the knight on g1");
    terminal.click("g1 f3").shows("White plays 1. Nf3");
}

#[test]
fn a_killed_game_resumes_and_the_second_illegal_move_loses() {
    let folder = Folder::new();
    let mut terminal = folder.open_tournament();
    terminal.enter("e9").shows("not a move").click("e2 e5").shows("Black gains 2:00").enter("e4,e5").shows("1... e5");
    assert!(!terminal.signal(Signal::KILL).wait().success());

    let clock = folder.tag("BlackTimeLeft");
    assert!(clock.as_str() > "1:00:00.000");
    let mut terminal = Terminal::start_game(&["play", "--resume", &folder.file()], &[]);
    terminal.shows("1. e4 e5").shows(&format!("Black {}", &clock[..7])).shows("White has made one illegal move");
    terminal.click("e1 e3").shows("Black wins by second illegal move");
}

#[test]
fn a_flag_against_a_bare_king_is_a_draw() {
    let folder = Folder::new();
    folder.open(&["--tournament", "--tc", "0.3s", "--from", BARE_KING]).shows("as Black cannot mate").shows("0:00.0");
    assert_eq!(folder.tag("Result"), "1/2-1/2");
}

#[test]
fn every_way_out_saves_the_game_and_restores_the_terminal() {
    let ways: [fn(&mut Terminal) -> &mut Terminal; 6] = [
        |terminal| terminal.enter("quit"),
        |terminal| terminal.press("\x03"),
        |terminal| terminal.signal(Signal::INT),
        |terminal| terminal.signal(Signal::TERM),
        |terminal| terminal.signal(Signal::QUIT),
        |terminal| terminal.signal(Signal::HUP),
    ];
    for leave in ways {
        let folder = Folder::new();
        let mut terminal = folder.open_tournament();
        assert!(leave(terminal.enter("d4").shows("White plays 1. d4")).ends_cleanly().contains("--resume"));
        assert_eq!(folder.tag("PlyCount"), "1");
    }
}

#[test]
fn one_key_reviews_the_finished_game() {
    let folder = Folder::new();
    let mut terminal = folder.open(&["--two-players", "--from", "6k1/5ppp/8/8/8/8/8/R5K1 w - -"]);
    terminal.enter("review").shows("when the game is over").enter("Ra8").shows("Press r").press("r");
    assert!(terminal.ends_cleanly().to_lowercase().contains("accuracy"));
}

#[test]
fn no_color_gives_letters_and_brackets_and_no_colour() {
    let folder = Folder::new();
    let mut terminal = Terminal::start_game(&["play", "--save", &folder.file()], &[("NO_COLOR", "1")]);
    assert!(!terminal.click("g1").shows("[N]").has_colour() && terminal.rows().concat().is_ascii());
    assert!(Folder::new().open(&[]).shows("♞").has_colour());
}

#[test]
fn a_name_in_a_saved_game_is_shown_as_plain_text() {
    let folder = Folder::new();
    crate::harness::run(&["play", "--save", &folder.file()], "");
    std::fs::write(folder.file(), folder.saved().replace("Player", "A\x1b[2J\u{202e}Lee")).unwrap();
    Terminal::start_game(&["play", "--resume", &folder.file()], &[]).shows("A [2J Lee (White)");
}

#[test]
fn the_pieces_are_letters_on_request() {
    for flag in ["--ascii", "--letters"] {
        assert!(Folder::new().open(&[flag]).shows("r n b q k b n r").has_colour());
    }
}

#[test]
fn no_key_that_leaves_a_panel_changes_the_move_typed() {
    for (opens, closes) in [("help\r", ""), ("?", ""), ("help\r", "\r"), ("help\r", "\x1b")] {
        let folder = Folder::new();
        let mut terminal = folder.open(&["--two-players"]);
        terminal.press(opens).shows("make a move").press(closes).shows(if closes.is_empty() { "Esc" } else { "a b c" });
        terminal.enter("Nf3").shows("White plays 1. Nf3");
    }
    let folder = Folder::new();
    let mut terminal = folder.open(&["--two-players", "--from", "8/P6k/8/8/8/8/8/K5N1 w - -"]);
    terminal.click("a7 a8").shows("Promote to which piece?").enter("Nf3").shows("White plays 1. Nf3");
}

#[test]
fn the_coach_stops_the_game_until_it_is_answered() {
    let folder = Folder::new();
    let mut terminal = folder.open(&["--coach", "--from", "f3 e5", "--tc", "5"]);
    terminal.click("g2 g4").shows("is a blunder").shows("Take it back?").click("d8 h4").enter("y").shows("taken back");
    assert_eq!(folder.tag("PlyCount"), "0");
}

#[test]
fn a_hint_says_why() {
    for (start, why) in [
        ("6k1/5ppp/8/8/8/8/8/R5K1 w - -", "Hint: Ra8#, with the rook on a1. It mates"),
        ("r3k3/pp3ppp/8/3N4/8/8/PP3PPP/6K1 w - -", "attacks the king on e8 and the rook on a8"),
    ] {
        Folder::new().open(&["--from", start]).enter("hint").shows(why);
    }
}
