//! `passant checkers`, through pipes and through a pseudo-terminal.

use crate::harness::{Folder, command_in, folder_of_formats, run, run_command};
use crate::sparring::assert_says;

/// Dark's piece on c3 takes d4, and then d6 or f6.
const FORK: &str = "B:Wd4,f6,d6:Bc3,g1";

fn play(folder: &Folder, flags: &[&str], commands: &str) -> String {
    let ran = run(&[&["checkers", "--save", &folder.path("game.pdn")], flags].concat(), &commands.replace(',', "\n"));
    assert_eq!((ran.status, ran.stderr.as_str()), (0, ""));
    ran.stdout
}

#[test]
fn perft_gives_the_published_counts() {
    let ran = run(&["checkers", "--perft", "10"], "");
    let counts: Vec<u64> = ran.stdout.lines().map(|line| line.split_once(": ").unwrap().1.parse().unwrap()).collect();
    assert_eq!(counts, [7, 49, 302, 1469, 7361, 36768, 179740, 845931, 3963680, 18391564]);
}

#[test]
fn an_illegal_move_is_explained_and_tried_again() {
    let said = play(&Folder::new(), &["--two-players"], "f6-e5,c3-c4,Nf3,11-15,f6e5,a3-b4,d4xf6,moves,pieces,board");
    assert_says(&said, &["Dark to move", "Dark has no piece on f6", "dark squares", "not a move", "Dark plays c3-d4"]);
    assert_says(&said, &["Dark must capture.", "Dark must capture: d4xf6. Try again", "1. c3-d4 f6-e5 2. d4xf6"]);
    assert_says(&said, &["Dark: a1, c1", "6  . o . o . x . o", "1  x . x . x . x ."]);
}

#[test]
fn the_line_mode_gives_the_rules() {
    assert_says(&play(&Folder::new(), &[], "help,rules"), &["You must capture if you can"; 2]);
}

#[test]
fn each_ending_is_told_and_written() {
    let shuffle = ["a1-b2,h8-g7,b2-a1,g7-h8"; 2].join(",");
    for (start, moves, outcome, result) in [
        ("B:Wd4:Bc3", "c3xe5", "Dark wins: Light has no piece left", "1-0"),
        ("W:Wc5,d6,b4:Ba3", "d6-e5", "Light wins: Dark cannot move", "0-1"),
        ("B:WKh8:BKa1", &shuffle, "Draw: the same position has come up three times", "1/2-1/2"),
        (FORK, "resign,undo,resign", "Light wins: Dark has resigned", "0-1"),
    ] {
        let folder = Folder::new();
        let said = play(&folder, &["--two-players", "--from", start], &format!("{moves},hint"));
        assert_says(&said, &[outcome, "The game is over.\n"]);
        assert_says(&folder.read("game.pdn"), &[&format!("[Result \"{result}\"]")]);
    }
}

#[test]
fn a_seed_repeats_the_computers_moves() {
    let opening = |seed: u32| {
        let said = play(&Folder::new(), &["--colour", "light", "--level", "1", "--seed", &seed.to_string()], "");
        said.lines().find(|line| line.starts_with("Dark plays")).unwrap().to_owned()
    };
    assert_eq!(opening(1), opening(1));
    assert!((2..12).any(|seed| opening(seed) != opening(1)));
}

#[test]
fn the_last_game_in_the_folder_resumes_and_is_not_taken_for_chess() {
    let folder = tempfile::tempdir().unwrap();
    let passant = |arguments: &[&str], input| run_command(command_in(&folder).args(arguments), input);
    assert_says(&passant(&["checkers"], "c3-d4\n").stdout, &["Light plays", "passant checkers --resume passant-"]);
    assert_says(&passant(&["play", "--resume"], "").stderr, &["no passant-*.pgn"]);
    assert_says(&passant(&["checkers", "--resume"], "undo\n").stdout, &["Light: Passant 2", "c3-d4 is taken back"]);
}

#[test]
fn a_stored_game_opens_and_a_damaged_one_is_refused_and_left_as_it_is() {
    let folder = folder_of_formats();
    let path = folder.path().join("checkers.pdn");
    let resume = |input| run_command(command_in(&folder).args(["checkers", "--resume", "checkers.pdn"]), input);
    let whole = std::fs::read_to_string(&path).unwrap();
    assert_says(&resume("moves\n").stdout, &["Light: Passant 3", "1. c3-d4 b6-c5 2. d4xb6 a7xc5"]);
    for (damaged, cause) in [
        (whole.replace("11-15", "11-14"), "11-14 cannot be played"),
        (whole.replace("2. 15x24 28x19", ""), "do not lead to the position"),
        (whole.replace("2. ", "{mine} 2. "), "\"{mine}\" is not a move"),
        (whole.replace("Checkers \"1\"", "Checkers \"2\""), "version 2"),
        (whole.replace("\"3\"", "\"9\""), "WhiteLevel tag cannot be"),
        ("1. e4 e5 *".into(), "not saved by passant checkers"),
    ] {
        std::fs::write(&path, &damaged).unwrap();
        let ran = resume("a3-b4\n");
        assert_says(&ran.stderr, &[cause]);
        assert_eq!((ran.status, std::fs::read_to_string(&path).unwrap()), (1, damaged));
    }
}

#[test]
fn bad_flags_and_starts_are_refused_with_the_cause() {
    for (flags, status, cause) in [
        (["--level", "6"], 2, "1 to 5"),
        (["--from", "B:W33:B1"], 2, "33 is not a dark square"),
        (["--from", "B:W5:B1-5"], 2, "two pieces on 5"),
        (["--from", "B:W32:B1-13"], 2, "more than 12"),
        (["--from", "startpos"], 2, "the side to move and each side's squares"),
        (["--from", "B:W:B1"], 1, "already over"),
    ] {
        let ran = run(&[&["checkers"], &flags[..]].concat(), "");
        assert_says(&ran.stderr, &[cause]);
        assert_eq!(ran.status, status);
    }
}

#[cfg(unix)]
mod screen {
    use super::*;
    use crate::terminal::Terminal;

    fn open(folder: &Folder, flags: &[&str]) -> Terminal {
        Terminal::start_game(&[&["checkers", "--save", &folder.path("game.pdn")], flags].concat(), &[])
    }

    #[test]
    fn a_path_is_chosen_by_clicks_and_the_far_row_crowns() {
        let folder = Folder::new();
        let mut terminal = open(&folder, &["--two-players", "--from", FORK]);
        terminal
            .shows("●")
            .click("g1")
            .shows("g1 cannot move: Dark must capture")
            .click("h2")
            .shows("c3xe5xc7 or c3xe5xg7");
        terminal.click("c3 e5").shows("must go on capturing").click("g7").shows("1. c3xe5xg7");
        terminal.drag("d6", "c5").shows("Light plays d6-c5").enter("g7-h8").shows("is crowned").shows("♚");
        terminal.enter("resign").shows("Dark wins").press("q");
        assert!(terminal.ends_cleanly().contains("Light has resigned"));
    }

    #[test]
    fn the_computer_answers_and_the_game_resumes() {
        let folder = Folder::new();
        let mut terminal = open(&folder, &[]);
        terminal.enter("help").shows("You must capture if you can").enter("c3-d4").shows("Light plays").press("\x03");
        assert!(terminal.ends_cleanly().contains("checkers --resume"));
        let mut terminal = Terminal::start_game(&["checkers", "--resume", &folder.path("game.pdn")], &[]);
        terminal.shows("1. c3-d4").enter("hint").shows("Hint: ");
    }
}
