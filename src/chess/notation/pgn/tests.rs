use super::*;
use crate::chess::notation::{Letters, Reader, read_games, read_text};

/// Each game's length in plies, or its error.
fn outline(text: &str) -> Vec<String> {
    read_games(text)
        .map(|game| game.map_or_else(|error| error.to_string(), |record| record.game.plies().to_string()))
        .collect()
}

#[test]
fn appendix_cs_sample_game_is_read() {
    let text = "1. e4 e5 2. Nf3 Nf6 3. d4 ed4 4. e5 Ne4 5. Qd4 d5 6. ed6 e.p. Nd6 7. Bg5 Nc6 8. Qe3 Be7 9 Nbd2 0-0 10. 0-0-0 Re8 11. Kb1 (=)";
    assert_eq!(
        read_pgn(text).next().unwrap().unwrap().game.fen(),
        "r1bqr1k1/ppp1bppp/2nn4/6B1/8/4QN2/PPPN1PPP/1K1R1B1R b - - 9 11"
    );
}

#[test]
fn curled_quotes_inside_straight_ones_are_text() {
    let name = "Open [\u{201c}A\u{201d}] 2024";
    let record = read_pgn(&format!("[Event \"{name}\"]\n1. e4 *")).next().unwrap().unwrap();
    assert_eq!((record.tag("Event"), record.game.plies()), (Some(name), 1));
}

#[test]
fn games_are_told_apart_however_they_are_laid_out() {
    for (text, plies) in [
        ("1.e4 e5 1-0 1.d4 \u{bd}-\u{bd}\n1. c4 *", &["2", "1", "1"][..]),
        (
            "[Event \"a\"]\n\n[White \"b\"]\n{ note }\n\n1. e4\n\ne5\n[Event \"b\"]\n[Event \"c\"] 1. d4",
            &["2", "0", "1"],
        ),
        ("%escape\n1. e4! $1 {a (b} (1. d4 (1. Sf3) 1-0) 1... e5 ; Nf3\n2. Z0 Nc6 +- * {after}", &["4"]),
    ] {
        assert_eq!(outline(text), plies);
    }
}

#[test]
fn a_fault_names_its_line_and_spoils_only_its_own_game() {
    for (faulty, message) in [
        ("1. e4 e5\n2. Sf3 Nc6 1-0", "line 3: 2. Sf3 cannot be read"),
        ("1. e4 e4 *", "line 2: 1... e4 is illegal: the pawn on e7 cannot move to e4"),
        ("1. e4 {open\n1-0", "line 2: a comment has no closing brace"),
        ("1. e4 (1. d4 1-0", "line 2: a variation has no closing bracket"),
        ("1. e4 ) *", "line 2: a closing bracket"),
        ("[FEN 4k3/8/8/8/8/8/4P3/4K3 w - -]\n1. e4 *", "line 2: a tag must"),
        ("[FEN \"8/8/8/8/8/8/8/8 w - -\"]\n*", "line 2: the FEN tag: impossible position"),
        ("[Variant \"Atomic\"]\n1. e4 *", "line 2: the variant"),
    ] {
        let games = outline(&format!("[Event \"1\"]\n{faulty}\n[Event \"2\"]\n1. d4 {{fine}} *"));
        assert!(games.len() == 2 && games[0].starts_with(message) && games[1] == "1", "{games:?}");
    }
}

#[test]
fn what_is_written_reads_back_and_hostile_text_stays_text() {
    let mut record =
        read_pgn("[FEN \"4k3/8/8/8/8/8/4P3/4K3 b - - 0 9\"] Kd7 {one} e4 Kc6 e5 1/2-1/2").next().unwrap().unwrap();
    record.tags.push(("White".into(), "a \"] [b\\\n".into()));
    record.comments[1] = "} 1-0\n[Event".into();
    let text = write_pgn(&record);
    assert!(text.contains("9... Kd7 {one} 10. e4 {) 1-0 [Event} 10... Kc6 11. e5 1/2-1/2\n\n"), "{text}");
    let back = read_pgn(&text).next().unwrap().unwrap();
    assert_eq!((back.tag("White"), &back.game, back.result), (Some("a \"] [b\\ "), &record.game, record.result));
}

#[test]
fn a_file_of_positions_may_have_comments_and_any_line_ending() {
    let text = read_text(&b"\xef\xbb\xbf# mine\r\n4k3/8/8/8/8/8/8/R3K3 w - - bm Ra8;\r\r4k3/8/8/8/8/8/8/R3K3 w - - 0 1 moves a1a2\n4k3/8 w - -"[..]).unwrap();
    assert_eq!(outline(&text), ["0", "1", "line 5: invalid board part in fen"]);
}

fn entries(text: &str) -> Vec<Entry> {
    Reader::new(text.as_bytes(), Letters::default()).map(Result::unwrap).collect()
}

#[test]
fn comments_glyphs_and_variations_are_written_back() {
    let text = "My games\n{above}\n[Event \"a\"]\n\n{first} 1. e4!? {one} {two} (1. d4 N d5 ({or} 1... Nf6+-) 2. c4 $14) \
                1... e5 \u{b1} (1... Ke7) 2. nf3 (=) *\n{last}";
    let entry = &entries(text)[0];
    let expected = "; My games ; above [Event \"a\"] {first} 1. e4 $5 {one two} (1. d4 $146 d5 ({or} 1... Nf6 $18) 2. c4 $14) \
                    1... e5 $16 {(1... Ke7)} 2. Nf3 {(=) last} *";
    assert_eq!(write_entry(entry).split_whitespace().collect::<Vec<_>>().join(" "), expected);
    assert!(entry.remarks.len() == 1 && entry.remarks[0].cause.starts_with("1... Ke7 is illegal"));
    assert_eq!(write_entry(&entries(&write_entry(entry))[0]), write_entry(entry));
}

#[test]
fn nothing_that_could_be_a_move_is_passed_over() {
    for last in ["5254", "0 - 0", "N f3", "\u{2658} f3", "Sf3", "Nf", "e9", "}"] {
        let entry = &entries(&format!("[Event \"a\"]\n1. e4 e5 2. {last}"))[0];
        assert_eq!((entry.record.game.plies(), &entry.unread), (2, &Unread::Moves(format!("2. {last}"))));
    }
    assert_eq!(outline("1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. 00 @@@@ 1 - 0"), ["8"]);
    for (text, remark) in [
        ("1. e4 e5 3. Bc4", "move 3 follows move 1"),
        ("Games that start with e4\n1. e4", "taken for a title"),
        ("e4 e5\nNf3 Nc6", "could start a game"),
        ("1. e4 e5 2. Nf3 {good 2... Nc6 3. Bb5 {Spanish} 3... a6", "may lack its end"),
    ] {
        assert!(entries(text)[0].remarks[0].cause.contains(remark), "{text}");
    }
}

#[test]
fn titles_lists_and_positions_are_told_apart() {
    let fen = "4k3/8/8/8/8/8/8/R3K3 w - -";
    for (text, plies) in [
        (
            "1. Bundesliga 2024\n=====\n\n[Event \"a\"]\n1. e4 *\nRound 2\n[Event \"b\"]\n1. d4 d5 *\nThe end".into(),
            &["1", "2"][..],
        ),
        ("1. e4 e5\n2. Nf3\n1. c4\n1. d4\n1... d5".into(), &["3", "1", "2"]),
        ("e2e4 e7e5 g1f3\ne2e4 c7c5\ne4, Nf6".into(), &["3", "2", "2"]),
        ("e4\ne5\nNf3".into(), &["3"]),
        ("1. e4 e5\n# a remark\n2. Nf3\n// 1. c4\n1. f3 e5 2. g4 Qh4\n# 0-1 1. d4".into(), &["3", "4", "1"]),
        (
            format!("Puzzles\n\"{fen}\",,\nposition fen {fen} 0 1 moves a1a2\ne4 e5\nFEN: {fen}\nstartpos moves e2e4"),
            &["0", "1", "2", "0", "1"],
        ),
    ] {
        assert_eq!(outline(&text), plies, "{text}");
    }
    assert!(outline("no chess here")[0].contains("cannot be read"));
}

#[test]
fn a_stream_is_read_a_little_at_a_time_and_keeps_count_of_its_lines() {
    let game = format!("[Event \"a\"]\n1. e4 {{{}}} e5 *\n", "long ".repeat(1000));
    let text = format!("{}1. e4 {{{}}} e4", game.repeat(400), "longer ".repeat(200_000));
    let mut rest = text.as_bytes();
    assert!(Reader::new(&mut rest, Letters::default()).next().is_some() && rest.len() > text.len() / 2);
    let games = outline(&text);
    assert!(games[..400].iter().all(|plies| plies == "2") && games[400].starts_with("line 801: 1... e4"));
}

#[test]
fn variations_nested_beyond_the_limit_become_a_comment() {
    let entry = &entries(&format!("1. e4 {}{} e5", "(1. d4 ".repeat(5000), ")".repeat(5000)))[0];
    assert!(entry.fault.is_none() && entry.record.game.plies() == 2 && entry.remarks[0].cause.contains("nested"));
}
