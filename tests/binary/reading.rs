//! Files as people have them, and their text on its way to a terminal.

use serde_json::{Value, json};

use crate::harness::{Folder, Ran, run};
use crate::judge::reports;

const TAGS: &str = "[Event \"Club\"]\n[White \"Ada\"]\n";
const ITALIAN: &str = "1. e4 e5 2. Nf3 Nc6 3. Bc4 Nf6";

fn review(input: &str, flags: &[&str], text: &str) -> Ran {
    run(&[&["review", input, "--json", "--depth", "1", "--hash", "1", "--threads", "1"], flags].concat(), text)
}

fn moves(report: &Value) -> String {
    report["moves"].as_array().unwrap().iter().map(|mv| mv["san"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

/// The games' moves are `expected`, and standard error has `note`, or nothing if that is empty.
fn assert_reads(text: &str, expected: &[&str], note: &str) {
    let ran = review("-", &[], text);
    assert_eq!(reports(&ran.stdout).iter().map(moves).collect::<Vec<_>>(), expected, "{text}\n{}", ran.stderr);
    assert!(
        ran.status == 0 && ran.stderr.contains(note) && note.is_empty() == ran.stderr.is_empty(),
        "{text}\n{}",
        ran.stderr
    );
}

fn assert_fault(text: &str, cause: &str) {
    let ran = review("-", &[], text);
    assert!(ran.status == 1 && ran.stderr.contains(cause), "{text}\n{}", ran.stderr);
}

#[test]
fn a_double_forfeit_is_no_move() {
    let (six, castled) = ("e4 e5 Nf3 Nc6 Bc4 Nf6", "e4 e5 Nf3 Nc6 Bc4 Nf6 O-O");
    let game = |result: &str, moves: &str| format!("{TAGS}[Result \"{result}\"]\n\n{moves}\n\n");
    assert_reads(&(game("0-0", "0-0") + &game("0-0", &format!("{ITALIAN} 0-0 {{Both absent}}"))), &["", six], "");
    assert_reads(
        &(game("0:0", &format!("{ITALIAN} 0\u{2013}0\nRound 2")) + &game("1/2-0", "1. e4 1/2-0")),
        &[six, "e4"],
        "",
    );
    for (result, ending) in [("0-0", "4. 0-0 0-0"), ("0-0", "4. 0-0"), ("1-0", "0-0"), ("*", "0-0 *")] {
        assert_reads(&game(result, &format!("{ITALIAN} {ending}")), &[castled], "");
    }
    assert_reads(&game("*", &format!("{ITALIAN} 0-0")), &[castled], "read as castling");
    assert_reads(&game("*", "0-0"), &[""], "");
}

#[test]
fn a_boards_signal_for_the_result_is_named_and_is_no_move() {
    let game = |tag: &str, ending: &str| format!("{tag}[FEN \"8/7p/3k4/8/8/4K3/P7/8 w - -\"]\n\n1. a3 h6 {ending}\n");
    let live = "[LiveChessVersion \"1.4\"]\n";
    assert_reads(&game(live, "2. Ke4 Ke5 1/2-1/2"), &["a3 h6"], "Ke4 Ke5 is probably a DGT");
    assert_reads(&game(live, "2. Ke4 {[%clk 0:10:00]} 1-0"), &["a3 h6"], "Ke4 is probably a DGT");
    assert_reads(&game("", "2. Ke4 Kd5 1-0"), &["a3 h6 Ke4"], "Kd5 is probably a DGT");
    // The wrong colour of square for the result, and no sign of a live board.
    assert_reads(&game(live, "2. Ke4 0-1"), &["a3 h6 Ke4"], "");
    assert_reads(&game("", "2. Ke4 1-0"), &["a3 h6 Ke4"], "");
    assert_fault(&game(live, "2. Ke4 Ke5 3. a4 1/2-1/2"), "Ke5 is illegal");

    let folder = Folder::new();
    review("-", &["--out", &folder.path("out.pgn")], &game(live, "2. Kd4 Kc6 3. Ke4 Kd5 1-0"));
    assert!(folder.read("out.pgn").contains("signal for the result: Ke4 Kd5."), "{}", folder.read("out.pgn"));
}

#[test]
fn an_oddity_outside_the_moves_does_not_cost_the_game() {
    for odd in ["[White Elo \"1500\"]", "[Beauty]", "[Site Paris]", "[Round \"3\"", "[Opening \"a [b] c]"] {
        assert_reads(
            &format!("{TAGS}{odd}\n[Black \"Ben\"]\n\n1. e4 e5 *"),
            &["e4 e5"],
            &format!("{odd} is kept as text"),
        );
    }
    assert_reads("[Beauty] 1. e4 [#] e5 *", &["e4 e5"], "[#] is kept as text");
    for text in [
        "[Event \"A long\nname\"]\n[FEN \"?\"]\n1. e4 e5 2. Nf3 *",
        "[Variant \"blitz\"]\n01. e4 e5 02. Nf3 *",
        "[Variant \"wild/fr\"]\n1) e4 e5 2) Nf3 (2. d4) *",
        "[Variant \"Double Fischer Random\"]\n1: e4 e5 2- Nf3 *",
        "[Event \"a\"]\n0. e4 e5\n1. Nf3 *",
        "[pgn]\n[Event \"a\"]\n1. e4 e5 2. Nf3 *\n[/pgn]\n",
        "Look at this one: [PGN height=500]1. e4 e5 2. Nf3[/PGN] Nice!",
        "1. e4N e5 N 2. Nf3!N TN",
    ] {
        assert_reads(text, &["e4 e5 Nf3"], "");
    }
    assert_reads("[pgn]1. e4[/pgn]\n[pgn]1. d4[/pgn]", &["e4", "d4"], "");
    assert_reads("1. e4 N f6", &["e4 f6"], "not as Nf6");
    // The moves depend on these.
    assert_fault("[FEN '4k3/8/8/8/8/8/4P3/4K3 w - -']\n1. e4 *", "a tag must look like");
    assert_fault("[Variant Atomic]\n1. e4 *", "a tag must look like");
    assert_fault("[Variant \"wild/0\"]\n1. e4 *", "is not chess");
}

#[test]
fn a_capture_needs_no_piece_if_only_one_can_make_it() {
    assert_reads("1. e4 d5 2. xd5 xd5", &["e4 d5 exd5 Qxd5"], "");
    assert_fault("1. e4 d5 2. Nc3 a6 3. xd5", "it could mean");
    assert_fault("1. xe4", "no such capture on e4");
}

#[test]
fn a_clock_of_two_figures_is_read_by_the_control() {
    for (tag, seconds) in [("[TimeControl \"5400+30\"]", 5400.0), ("[TimeControl \"90+1\"]", 90.0), ("", 90.0)] {
        let ran = review("-", &[], &format!("{tag}\n1. e4 {{[%clk 1:30]}} e5 {{[%clk 0:04:10]}} *"));
        let moves = &reports(&ran.stdout)[0]["moves"];
        assert_eq!(json!([moves[0]["clock"], moves[1]["clock"]]), json!([seconds, 250.0]));
        assert_eq!(ran.stderr.contains("read as minutes and seconds"), tag.is_empty());
    }
}

#[test]
fn an_old_code_page_is_detected_and_named_and_can_be_overruled() {
    let folder = Folder::new();
    for (label, name, comment) in [
        ("windows-1251", "Иванов, Иван", "Хороший ход"),
        ("windows-1250", "Dvořák, Jiří", "Bílý stojí lépe, černý se brání"),
        ("windows-1252", "Muñoz, José", "Después de la apertura"),
        ("Shift_JIS", "羽生 善治", "これは良い手です"),
    ] {
        let text = format!("{}[White \"{name}\"]\n\n1. e4 {{{comment}}} *\n", "% plain\n".repeat(50_000));
        let bytes = encoding_rs::Encoding::for_label(label.as_bytes()).unwrap().encode(&text).0;
        let input = folder.write("in.pgn", &bytes);
        let ran = review(&input, &["--out", &folder.path("out.pgn")], "");
        assert!(
            ran.stderr.contains(&format!("line 50001: the text is not UTF-8, and is read as {label}")),
            "{}",
            ran.stderr
        );
        assert!(reports(&ran.stdout)[0]["tags"]["White"] == name && folder.read("out.pgn").contains(comment));
    }
    let ran = review(&folder.write("in.pgn", b"[White \"Ren\xe9\"]\n1. e4 *"), &["--encoding", "windows-1251"], "");
    assert!(reports(&ran.stdout)[0]["tags"]["White"] == "Renй" && ran.stderr.is_empty());
    let wide = folder.write("in.pgn", "1. e4 *".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert!(review(&wide, &[], "").stderr.contains("--encoding utf-16le"));
    assert_eq!(moves(&reports(&review(&wide, &["--encoding", "utf-16le"], "").stdout)[0]), "e4");
    assert_eq!(review("e4", &["--encoding", "klingon"], "").status, 2);
}

#[test]
fn a_files_control_and_direction_characters_do_not_reach_the_terminal() {
    let name = "a\u{1b}[2J\u{9b}b\u{202e}c\u{2067}";
    let games = format!("[White \"{name}\"]\n[Black \"{name}\"]\n[{name}]\n1. e4 *\n\n1. e4 {name} *\n");
    let positions = format!("7k/8/6K1/8/8/8/8/R7 w - - id \"{name}\";\nstartpos\n");
    for (command, input) in [
        ("review - --depth 1 --hash 1", &games),
        ("judge -", &games),
        ("book show --games -", &games),
        ("analyse - --depth 1 --hash 2", &positions),
    ] {
        for line in [command.to_owned(), format!("{command} --json")] {
            let ran = run(&line.split(' ').collect::<Vec<_>>(), input);
            let said = ran.stdout + &ran.stderr;
            assert!(
                said.contains("[2J") && !said.contains(['\u{1b}', '\u{9b}', '\u{202e}', '\u{2067}']),
                "{line}: {said:?}"
            );
        }
    }
    assert_eq!(reports(&review("-", &[], &games).stdout)[0]["tags"]["White"], name);
}

#[test]
fn a_damaged_tablebase_is_named_in_plain_words() {
    let folder = Folder::new();
    folder.write("KQvK.rtbw", [&[0x71, 0xe8, 0x23, 0x5d][..], &[0; 76]].concat());
    let ran = run(&["analyse", "8/8/8/4k3/8/8/8/KQ6 w - -", "--depth", "2", "--syzygy", &folder.path("")], "");
    assert!(
        ran.stderr.contains("KQvK is damaged: its contents") && !ran.stderr.contains("backtrace"),
        "{}",
        ran.stderr
    );
}

#[test]
fn genfens_draws_from_all_of_a_large_book_without_reading_it_and_takes_any_extra_words() {
    let folder = Folder::new();
    let fen = |number: usize| format!("4k3/p6p/8/8/8/8/P6P/4K3 w - - 0 {}", 100 + 100 * (number / 5000));
    let positions = (0..10_000).map(|number| fen(number) + "\r\n").collect::<String>();
    let games =
        (0..10_000).map(|number| format!("[Event \"?\"]\n[FEN \"{}\"]\n\nKe2 Ke7 *\n\n", fen(number))).collect();
    for (book, ends) in [(positions, ["101", "201"]), (games, ["102", "202"])] {
        // Reading it through would meet this line.
        let path = folder.write("book", format!("8/8/8/8/8/8/8/8 w - -\n{book}"));
        let ran = run(&[&format!("genfens 12 seed 1 book {path} mineval -50 --fast"), "quit"], "");
        let counts = ends.map(|end| ran.stdout.lines().filter(|line| line.ends_with(end)).count());
        assert!(counts[0] + counts[1] == 12 && !counts.contains(&0), "{}{}", ran.stdout, ran.stderr);
    }
}
