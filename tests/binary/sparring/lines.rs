//! The line mode, through pipes.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use super::{BARE_KING, Folder, PROMOTION, SHUFFLE, assert_says};
use crate::harness::{PASSANT, run};

const TOURNAMENT: [&str; 4] = ["--two-players", "--tournament", "--tc", "60"];

impl Folder {
    /// Plays a new game from `commands`, with commas between them, and returns all that is said.
    fn play(&self, flags: &[&str], commands: &str) -> String {
        let ran = run(&[&["play", "--save", &self.file()], flags].concat(), &commands.replace(',', "\n"));
        assert_eq!((ran.status, ran.stderr.as_str()), (0, ""));
        assert!(!ran.stdout.contains('\x1b'));
        ran.stdout
    }

    /// Starts a game, and leaves it running once it has said `words`.
    fn play_until(&self, flags: &[&str], commands: &str, words: &str) -> Child {
        start_until(&[&["play", "--save", &self.file()], flags].concat(), commands, words)
    }
}

fn start_until(arguments: &[&str], commands: &str, words: &str) -> Child {
    let mut command = Command::new(PASSANT);
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().unwrap();
    writeln!(child.stdin.as_mut().unwrap(), "{}", commands.replace(',', "\n")).unwrap();
    assert!(BufReader::new(child.stdout.as_mut().unwrap()).lines().any(|line| line.unwrap().contains(words)));
    child
}

#[test]
fn a_casual_game_explains_an_illegal_move_and_ends_in_mate() {
    let folder = Folder::new();
    let said = folder.play(&["--two-players"], "f3,e5,Ke3,Ke3,pieces,flip,g4,Qh4,moves,e4");
    assert_says(&said, &["cannot move to e3. Try again", "Try again", "White: king e1, queen d1", "h g f e d c b a"]);
    assert_says(&said, &["Black wins by checkmate", "1. f3 e5 2. g4 Qh4#", "the game is over"]);
    assert_says(&run(&["judge", &folder.file()], "").stdout, &["0-1"]);
}

#[test]
fn the_engine_takes_its_mate() {
    let said = Folder::new().play(&["--from", "f3 e5", "--elo", "600"], "g4");
    assert_says(&said, &["Black: Passant 600", "Black plays 2... Qh4#", "Black wins by checkmate"]);
}

#[test]
fn a_seed_repeats_the_engines_moves() {
    let game = |seed| {
        let folder = Folder::new();
        folder.play(&["--colour", "black", "--seed", seed], "a6,h6,b6,g6");
        folder.tag("CurrentPosition")
    };
    assert_eq!(game("7"), game("7"));
    assert!(["8", "9", "10"].into_iter().any(|seed| game(seed) != game("7")));
}

#[test]
fn a_pawn_promotes_as_asked() {
    let said = Folder::new().play(&["--from", PROMOTION], "a8,a8=R,undo,a8N");
    assert_says(&said, &["must become a queen", "1. a8=R", "Black plays", "taken back", "Draw by dead position"]);
}

#[test]
fn a_wrong_claim_costs_time_and_a_right_one_draws() {
    let (folder, [early @ .., last]) = (Folder::new(), SHUFFLE);
    let said = folder.play(&TOURNAMENT, &format!("{},claim {last},e4,{last},claim Ng8", early.join(",")));
    assert_says(&said, &["claim is wrong", "Black gains 2:00", "e4 is not allowed", "Draw by threefold repetition"]);
    assert!(folder.tag("BlackTimeLeft").as_str() > "1:00:00.000");
}

#[test]
fn a_touched_piece_must_move_unless_it_was_adjusted() {
    let said = Folder::new().play(&TOURNAMENT, "adjust,touch b1,touch g1,e4,Nc3,Nf3");
    assert_says(&said, &["adjusts the knight on b1", "e4 is not allowed", "Nc3 is not allowed", "White plays 1. Nf3"]);
}

#[test]
fn the_second_illegal_move_loses_and_a_typing_error_is_none() {
    let folder = Folder::new();
    let said = folder.play(&TOURNAMENT, "e9,Nxx,e2e5,e4,e5,Ke3");
    assert_says(
        &said,
        &["not a move", "not a move", "Black gains 2:00", "1... e5", "Black wins by second illegal move"],
    );
    assert_eq!(folder.tag("Termination"), "rules infraction");
}

#[test]
fn a_flag_against_a_bare_king_is_a_draw_and_otherwise_a_loss() {
    for (fen, words, result) in
        [(BARE_KING.into(), "cannot mate", "1/2-1/2"), (BARE_KING.replace(" w ", " b "), "wins by flag", "1-0")]
    {
        let folder = Folder::new();
        let mut child = folder.play_until(&["--tournament", "--tc", "0.2s", "--from", &fen], "", words);
        assert_eq!((folder.tag("Result").as_str(), folder.tag("Termination").as_str()), (result, "time forfeit"));
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn a_killed_game_resumes_with_its_clocks_and_penalties() {
    let folder = Folder::new();
    let mut child = folder.play_until(&TOURNAMENT, "e2e5,e4,e5", "1... e5");
    child.kill().unwrap();
    child.wait().unwrap();
    let black = folder.tag("BlackTimeLeft");
    assert!(black.as_str() > "1:00:00.000");
    let said = run(&["play", "--resume", &folder.file()], "Ke3\n").stdout;
    assert_says(&said, &["White has made one illegal move", &format!("Black {}", &black[..7]), "second illegal move"]);
    assert_eq!(folder.tag("BlackTimeLeft"), black);
}

#[test]
fn chess960_starts_by_number_and_castles() {
    let folder = Folder::new();
    assert_says(&folder.play(&["--two-players", "--chess960", "3"], "O-O"), &["Chess960", "White plays 1. O-O"]);
    assert_eq!(folder.tag("Variant"), "Chess960");
    assert_says(&run(&["play", "--resume", &folder.file()], "f8g8\n").stdout, &["Black plays 1... O-O"]);
}

#[test]
fn a_damaged_game_is_refused_and_left_as_it_is() {
    let folder = Folder::new();
    folder.play(&["--two-players"], "e4,e5,Nf3");
    let whole = folder.saved();
    for (damaged, cause) in [
        (whole.replace("Nf3", "Nf4"), "2. Nf4 is illegal"),
        (whole.replace(" 2. Nf3 *", ""), "PlyCount"),
        (whole[..whole.len() / 2].to_owned(), "cannot resume"),
        ("1. e4 e5 *".into(), "not saved by passant play"),
        ("\0\0".into(), "not text"),
        (String::new(), "empty"),
    ] {
        std::fs::write(folder.file(), &damaged).unwrap();
        let ran = run(&["play", "--resume", &folder.file()], "Nc6\n");
        assert_says(&ran.stderr, &[cause]);
        assert_eq!((ran.status, folder.saved()), (1, damaged));
    }
    assert_says(&run(&["play", "--save", &folder.file()], "e4\n").stderr, &["exists"]);
}

#[test]
fn a_file_that_changes_during_the_game_is_not_overwritten() {
    let folder = Folder::new();
    let mut child = folder.play_until(&["--two-players"], "e4", "1. e4");
    std::fs::write(folder.file(), "somebody's notes").unwrap();
    writeln!(child.stdin.take().unwrap(), "e5").unwrap();
    let ended = child.wait_with_output().unwrap();
    assert_says(&String::from_utf8(ended.stdout).unwrap(), &["another program has changed it", "1. e4 e5 *"]);
    assert_eq!((ended.status.code(), folder.saved().as_str()), (Some(1), "somebody's notes"));
}

#[test]
fn a_name_in_a_saved_game_cannot_steer_the_terminal() {
    for command in ["play", "checkers"] {
        let folder = Folder::new();
        run(&[command, "--save", &folder.file()], "");
        std::fs::write(folder.file(), folder.saved().replace("Player", "Ann\x1b[2J\u{202e}Lee")).unwrap();
        let mut child = start_until(&[command, "--resume", &folder.file()], "", "Ann [2J Lee");
        // A game that cannot be saved is printed, with its names.
        std::fs::write(folder.file(), "somebody's notes").unwrap();
        drop(child.stdin.take());
        let said = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
        assert!(said.contains("\"Ann [2J Lee\"]") && !said.contains(['\x1b', '\u{202e}']), "{said:?}");
    }
}

#[test]
fn bad_flags_and_starts_are_refused_with_the_cause() {
    for (flags, status, cause) in [
        (&["--elo", "599"][..], 2, "600..=3000"),
        (&["--tc", "bullet"], 2, "classical, rapid, blitz"),
        (&["--chess960", "960"], 2, "0..960"),
        (&["--from", "4k3/8/8/8/8/8/8/4K3 w - -"], 1, "already over"),
        (&["--from", "4k3/8/8/8/8/8/8/8 w - -"], 1, "0 kings"),
        (&["--resume", "no-such-game.pgn"], 1, "no-such-game.pgn"),
    ] {
        let ran = run(&[&["play"], flags].concat(), "");
        assert_says(&ran.stderr, &[cause]);
        assert_eq!(ran.status, status);
    }
}

#[test]
fn the_coach_offers_to_take_back_a_blunder_and_says_what_it_allows() {
    let said = Folder::new().play(&["--coach", "--from", "f3 e5", "--elo", "600"], "g4,e4,yes,g4,no");
    assert_says(&said, &["2. g4 is a blunder", "Qh4#", "Take it back?", "First answer", "2. g4 is taken back"]);
    assert_says(&said, &["taken back", "is a blunder", "The move stands", "Black plays 2... Qh4#"]);
    let said = Folder::new().play(&["--two-players"], "coach,e4,e5,Nf3,coach,Qh4");
    assert!(said.contains("The coach is off") && !said.contains("Coach:"), "{said}");
    assert_says(&Folder::new().play(&TOURNAMENT, "coach"), &["no coaches in a tournament game"]);
}

#[test]
fn a_game_starts_from_any_position_of_a_file() {
    let folder = Folder::new();
    let games = folder.write("games.pgn", "1. d4 *\n\n1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0\n");
    assert_says(&folder.play(&["--from", &games, "--game", "2", "--at", "4"], "Qxf7"), &["White wins by checkmate"]);
    assert_says(&run(&["play", "--from", &games], "").stderr, &["--game N chooses one"]);
    assert_says(&run(&["play", "--at", "4"], "").stderr, &["--from"]);
}

#[test]
fn an_exercise_starts_before_its_solution() {
    let folder = Folder::new();
    let (game, exercises) = ("1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7#", folder.path("exercises.pgn"));
    assert_eq!(run(&["review", game, "--nodes", "2000", "--threads", "1", "--exercises", &exercises], "").status, 0);
    let last = folder.read("exercises.pgn").matches("[FEN").count().to_string();
    assert_says(
        &folder.play(&["--from", &exercises, "--game", &last], "g6"),
        &["Black: Player", "Black plays 3... g6"],
    );
}

#[test]
fn moves_are_typed_in_another_languages_letters() {
    let said = Folder::new().play(&["--two-players", "--letters", "de", "--from", "e4 e5 Sf3"], "Nc6,sc6,Lb5,df6");
    assert_says(&said, &["N is not among the piece letters", "2... Nc6", "3. Bb5", "3... Qf6"]);
    assert_says(&Folder::new().play(&["--two-players", "--letters", "fr", "--from", "e4 e5"], "Re2"), &["2. Ke2"]);
}
