//! Positions, moves, games and time controls.

use std::collections::HashSet;

use shakmaty::Position as _;

use super::{Target, assert_legal};
use crate::chess::clock::{ChessClock, Credit, TimeControl};
use crate::chess::notation::{
    Entry, Expectation, Letters, Reader, Record, decode, parse_fen, parse_san, write_entry, write_fen, write_pgn,
    write_san,
};
use crate::chess::rules::{Game, Position};

const FENS: [&str; 5] = [
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    "r3k2r/1P6/8/3pP3/8/2N3N1/8/R3K2R w KQkq d6 0 9",
    "1rk3r1/8/8/8/2pP4/8/6p1/1RK3RN b GBgb d3 99 60",
    "8/8/8/K2pP2r/8/8/8/7k w - d6",
    "k7/pp6/8/2Q1Q3/8/2Q1Q3/8/K7 w - - hmvc 3; fmvn 7;",
];
const FEN_WORDS: &str =
    "/|8|1|k|K|Q|q|R|r|P|p|N|b|w|-|KQkq|Ah|e3|d6|~|[Q]|+1+1|;|\"|hmvc|fmvn|moves|bm|am|dm|#3|e4|\n|,";

const GAMES: [&str; 5] = [
    "My games\n[Event \"\u{e9} \\\"x\\\"\"]\n[Result \"1-0\"]\n\n{first} 1. e4!? {one} (1. d4 N d5 ({or} 1... Nf6+-) 2. c4 $14) \
     1... e5 \u{b1} 2. \u{2658}f3 -- 3. Bc4 ; rest\nNf6 4. 0-0 1-0 {last}\n\n[Event \"b\"]\n1. c4 *\n",
    "[FEN \"r3k3/1P6/8/3pP3/8/8/8/R3K1NR w Q d6\"]\n1. exd6 e.p. (1. b8(Q)+) Kd7 2. O-O-O \u{bd}-\u{bd}",
    "[Variant \"Chess960\"]\n[FEN \"1rk3r1/8/8/8/8/8/6P1/1RK3R1 b GBgb - 0 1\"]\n1... O-O 2. Rh1 0-1",
    "e2e4 e7e5 g1f3\ne4, c5\n# remark\n1. d4\n1... d5",
    "1. Nf3 Nf6 2. Ng1 Ng8 1/2-1/2 1. a4 *",
];
const GAME_WORDS: &str = "(|)|{|}|[|]|\"|\\|;|%|\n|\n\n|\r|$1|$|!?|+-|N|--|1.|1...|*|1-0|1 - 0|e4|e5|Nf3|O-O|e.p.|\u{201d}|\u{feff}|\
                          \u{2026}|[Event \"c\"]|[Result \"0-1\"]|[FEN \"4k3/8/8/8/8/8/8/4K3 b - -\"]|startpos|(1. a3)|{c}|\
                          [pgn]|[/pgn]|[Odd]|0-0|[Result \"0-0\"]|Ke4|2)";

/// The position reads back from its FEN, and has shakmaty's moves.
fn check_position(position: &Position) {
    let fen = write_fen(position);
    let (back, repairs) = parse_fen(&fen).unwrap();
    assert_eq!((write_fen(&back), back.key(), repairs), (fen, position.key(), Vec::new()));
    let ours: HashSet<_> = position.legal_moves().into_iter().map(|mv| position.to_shakmaty_move(mv)).collect();
    assert_eq!(ours, position.to_chess().legal_moves().into_iter().collect());
}

fn entries(bytes: &[u8]) -> Option<Vec<Entry>> {
    Reader::new(bytes, Letters::default()).collect::<Result<_, _>>().ok()
}

/// Every line of the record, the main one first.
fn lines(record: &Record) -> Vec<&Game> {
    let variations = record.annotations.iter().flat_map(|annotation| &annotation.variations);
    std::iter::once(&record.game).chain(variations.flat_map(lines)).collect()
}

/// What was read is legal. If it is sound it reads back from its PGN, and if not, it spoils no game after it.
fn check_entry(entry: &Entry, bytes: &[u8]) {
    lines(&entry.record).into_iter().for_each(assert_legal);
    let line_count = 1 + bytes.iter().filter(|byte| b"\r\n".contains(byte)).count();
    assert!(entry.fault.iter().chain(&entry.remarks).all(|fault| (1..=line_count).contains(&fault.line)));
    if entry.fault.is_some() {
        let text = write_entry(entry) + "[Event \"next\"]\n1. h4 *\n";
        let next = entries(text.as_bytes()).and_then(|mut entries| entries.pop()).expect(&text);
        return assert_eq!(next.record.tag("Event"), Some("next"), "{text}");
    }
    let mut record = entry.record.clone();
    if record.tags.is_empty() {
        record.tags.push(("FEN".into(), write_fen(&record.game.positions()[0])));
    }
    let text = write_pgn(&record);
    let [back] = &entries(text.as_bytes()).expect(&text)[..] else { panic!("not one game: {text}") };
    assert_eq!(back.fault, None, "{text}");
    assert!(lines(&back.record) == lines(&record) && back.record.tags.len() == record.tags.len(), "{text}");
    assert_eq!(back.record.result, record.result.or(Some("*")), "{text}");
}

#[test]
fn fen() {
    Target::new(FENS, FEN_WORDS, 30_000).fuzz(|bytes| {
        let Ok((position, _)) = parse_fen(&decode(bytes)) else { return false };
        check_position(&position);
        let moves = position.legal_moves();
        moves.get(bytes.len() % moves.len().max(1)).into_iter().for_each(|&mv| check_position(&position.after(mv)));
        true
    });
}

#[test]
fn epd() {
    let seeds = [
        "r3k2r/1P6/8/3pP3/8/8/8/R3K2R w KQkq d6 bm O-O exd6 e.p.; am b8=N; id \"a; b\";\n",
        "Mates\n\"7k/8/6K1/8/8/8/8/R7 w - - dm 1;\",,\nposition fen 7k/8/6K1/8/8/8/8/R7 b - - 0 1 moves h8g8 a1a8",
        "FEN: 8/8/8/K2pP2r/8/8/8/7k w - d6 4 9 bm #3; hmvc 7;\nstartpos moves e2e4",
    ];
    Target::new(seeds, FEN_WORDS, 5_000).fuzz(|bytes| {
        let is_sound = |entry: &Entry| {
            check_entry(entry, bytes);
            check_position(entry.record.game.position());
            let Ok(expectation) = Expectation::of(entry, &Letters::default()) else { return false };
            // With no move and no mate, only a line that merely rules moves out can be solved.
            let asks = |(opcode, _): &(String, String)| opcode == "am";
            assert!(expectation.is_none_or(|wanted| !wanted.is_met(None, None) || entry.operations.iter().any(asks)));
            entry.fault.is_none()
        };
        entries(bytes).is_some_and(|entries| entries.iter().filter(|entry| is_sound(entry)).count() == entries.len())
    });
}

#[test]
fn pgn() {
    let wide: Vec<u8> = ("\u{feff}".to_owned() + GAMES[1]).encode_utf16().flat_map(u16::to_le_bytes).collect();
    Target::new(GAMES.map(str::as_bytes).into_iter().chain([&wide[..]]), GAME_WORDS, 5_000).fuzz(|bytes| {
        let Some(entries) = entries(bytes) else { return false };
        entries.iter().for_each(|entry| check_entry(entry, bytes));
        entries.iter().all(|entry| entry.fault.is_none())
    });
}

#[test]
fn moves() {
    let seeds = ["e4", "Ng1-f3", "exd6e.p.", "O-O-O+", "bxa8(Q)#", "Nce4!?", "\u{265b}c5d4", "e1h1", "g2h1n", "Sf3"];
    let words = "a|b|e|h|1|4|8|K|Q|N|D|x|=|-|+|O|0|ep|\u{2654}|\u{41a}|\u{440}|\u{d7}|0000";
    let games = FENS.map(|fen| Game::from_fen(fen).unwrap());
    let languages = ["en", "de", "ru"].map(|code| code.parse::<Letters>().unwrap());
    Target::new(seeds, words, 10_000).fuzz(move |bytes| {
        let (text, mut readings) = (decode(bytes), 0);
        for game in &games {
            let position = game.position();
            let english = languages.iter().filter_map(|letters| letters.translate(&text).ok());
            for mv in english.filter_map(|word| parse_san(position, &word).ok()) {
                let san = write_san(position, mv);
                assert!(position.to_chess().is_legal(position.to_shakmaty_move(mv)));
                assert!(san.starts_with('O') || mv.to().to_string().chars().all(|c| text.contains(c)), "{san}");
                assert_eq!(parse_san(position, &san), Ok(mv));
                readings += 1;
            }
            let mut next = game.clone();
            let plies = usize::from(next.play(&text).is_ok());
            assert_legal(&next);
            assert_eq!(next.plies(), plies);
            readings += plies;
        }
        readings > 0
    });
}

#[test]
fn time_controls() {
    let seeds = ["10+0.1", "40/90m+30:30m+30", "5md3", "2/1.5h+250ms:10b2s", "blitz", "5 | 3", "1:05:09.250"];
    Target::new(seeds, "/|:|+|.|d|b|h|m|s|ms|min|0|9|8760h|rapid| |\u{130}", 30_000).fuzz(|bytes| {
        let text = decode(bytes);
        let controls: Vec<TimeControl> = text.parse().into_iter().chain(TimeControl::from_minutes(&text)).collect();
        for control in &controls {
            assert_eq!(control.to_string().parse().as_ref(), Ok(control), "{}", control.in_words());
            // Whatever its class, a first move that takes no time is in time.
            let clock = ChessClock::new(control.clone(), Credit::AfterMove, shakmaty::Color::White);
            assert!(!clock.reading(shakmaty::Color::White).time.is_zero(), "{}", control.class());
        }
        let time = ChessClock::read_time(&text);
        assert_eq!(time.and_then(|time| ChessClock::read_time(&ChessClock::write_time(time))), time);
        !controls.is_empty() || time.is_some()
    });
}
