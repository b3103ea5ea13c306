//! The limits in `docs/limits.md`, from both sides, under caps on memory and processor time.

use std::process::Command;

use crate::harness::{Ran, Uci, limited, played, run_command};

const MEBIBYTE: usize = 1 << 20;
/// Four plies that lead back to the start.
const SHUFFLE: &str = "g1f3 g8f6 f3g1 f6g8 ";

/// The binary with 700 MB of memory. The cap on seconds only turns a runaway into a failure.
fn capped() -> Command {
    let mut command = limited(&["-d 700000", "-t 120"]);
    command.env("RAYON_NUM_THREADS", "2");
    command
}

/// Reads one game or position, and does next to nothing with it.
fn read(input: &str) -> Ran {
    run_command(capped().args(["book", "show", "-"]), input)
}

#[track_caller]
fn assert_refused(ran: &Ran, cause: &str) {
    assert!(ran.status == 1 && ran.stderr.contains(cause), "{}: {:.300}", ran.status, ran.stderr);
}

#[track_caller]
fn assert_reads_as(input: &str, fen: &str) {
    let ran = read(input);
    assert_eq!((ran.status, ran.stderr.as_str(), ran.stdout.lines().next()), (0, "", Some(fen)));
    assert_eq!(ran.stdout.lines().filter(|line| !line.starts_with(' ')).count(), 1);
}

#[test]
fn a_uci_line_holds_a_game_of_100_000_moves_and_a_longer_one_is_refused() {
    let mut engine = Uci::spawn(&mut capped());
    let answer = engine.send(format!("position startpos moves {}e2e4\ngo depth 2", SHUFFLE.repeat(50_000))).answer();
    answer.verified(&played("", "e2e4"));
    for command in ["setoption name UCI_Opponent value ", "setoption name ", "go depth 1 searchmoves ", ""] {
        let remarks = engine.send(command.to_owned() + &"e2e4 ".repeat(MEBIBYTE / 4)).until("limit of 1048576 bytes");
        assert_eq!(remarks.len(), 1);
        assert!(!command.starts_with("go") || engine.answer().best() == "0000");
    }
    // Just inside the limit, each is read and found wanting.
    for (command, remark) in [("setoption name ", "no option"), ("setoption name Hash value ", "needs a number")] {
        assert!(engine.send(command.to_owned() + &"x ".repeat(MEBIBYTE / 2 - 20)).sync().concat().contains(remark));
    }
}

#[test]
fn a_line_without_end_costs_no_memory() {
    let endless = format!("head -c {} /dev/zero; printf '\\nisready\\n'", 1000 * MEBIBYTE);
    let mut source = Command::new("sh").args(["-c", &endless]).stdout(std::process::Stdio::piped()).spawn().unwrap();
    let output = capped().stdin(source.stdout.take().unwrap()).output().unwrap();
    source.wait().unwrap();
    let said = String::from_utf8(output.stdout).unwrap();
    assert!(said.contains("limit") && said.ends_with("readyok\n"), "{said}");
}

#[test]
fn threads_and_hash_beyond_the_machine_are_refused_and_the_engine_plays_on() {
    let mut engine = Uci::spawn(&mut capped());
    for (option, remarks) in [
        ("Hash value 4096", &["cannot have 4096 MB of Hash"][..]),
        ("Hash value 1e30", &["using 33554432", "keeping 16 MB"]),
        ("Threads value 5000", &["using 1024", "keeping 1"]),
    ] {
        let answer = engine.send(format!("setoption name {option}")).search("", "", "depth 3");
        let notices = answer.notices();
        assert!(
            notices.len() == remarks.len() && notices.iter().zip(remarks).all(|(said, part)| said.contains(part)),
            "{notices:?}"
        );
    }
    for (flags, status, cause) in
        [("--threads 1025", 2, "1..=1024"), ("--hash 33554433", 2, "1..=33554432"), ("--hash 4096", 1, "cannot have")]
    {
        let ran = run_command(capped().args(["analyse", "--depth", "1"]).args(flags.split(' ')), "");
        assert!(ran.status == status && ran.stderr.contains(cause), "{flags}: {}", ran.stderr);
    }
}

#[test]
fn a_game_may_have_100_000_plies_as_a_list_or_after_a_position() {
    let moves = SHUFFLE.repeat(25_000);
    for start in ["", "startpos moves "] {
        assert_reads_as(&format!("{start}{moves}"), &played("", &moves).fen());
        assert_refused(&read(&format!("{start}{moves} e2e4")), "limit of 100000 plies");
    }
}

#[test]
fn variations_nest_100_deep_and_count_towards_a_limit_of_their_own() {
    let nested = |depth| format!("1. e4 {}{} e5", "(1. d4 ".repeat(depth), ")".repeat(depth));
    assert_reads_as(&nested(100), &played("", "e2e4 e7e5").fen());
    for depth in [101, 100_000] {
        let ran = read(&nested(depth));
        assert!(ran.status == 0 && ran.stderr.contains("nested more than 100 deep"), "{}", ran.stderr);
    }
    assert_refused(&read(&format!("1. e4 {}", "(a3) ".repeat(MEBIBYTE))), "limit of 250000 plies");
}

#[test]
fn text_that_never_ends_a_game_a_line_or_a_word_is_refused() {
    let filler = format!("{} ", "x".repeat(1023)).repeat(17 << 10);
    for (input, cause) in [
        (format!("1. e4 {{{filler}"), "a game is longer than the limit of 16 MiB"),
        (format!("# {filler}"), "a line is longer than the limit of 16 MiB"),
        ("x".repeat(2 * MEBIBYTE), "a word is longer than the limit of 1 MiB"),
        ("Some title\n".repeat(2000), "1000 lines have gone by"),
    ] {
        assert_refused(&read(&input), cause);
    }
}

#[test]
fn the_end_of_a_long_remark_is_not_taken_for_a_game() {
    for opening in ["#", ";"] {
        assert_reads_as(&format!("{opening} {}\n1. d4", "e4 e5 ".repeat(50_000)), &played("", "d2d4").fen());
    }
}
