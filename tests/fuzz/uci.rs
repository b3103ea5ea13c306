//! UCI lines. They are read but not obeyed, since a mutant could name any file or amount of memory.

use super::{Target, assert_legal};
use crate::chess::notation::{NULL_MOVE, decode, write_fen};
use crate::engine::uci::{Command, Effect, Go, find_option, parse, read_position, write_event};
use crate::engine::{Event, MAX_HASH_MEGABYTES, MAX_THREADS, Setting};

const LINES: [&str; 10] = [
    "go wtime 1000 btime -5 winc 10.5 binc 0 movestogo 40 ponder",
    "go depth 9 nodes 5000 mate 3 movetime 100 infinite searchmoves e2e4 d2d4",
    "go perft 3",
    "position startpos moves e2e4 e7e5 g1f3 0000 f1c4 g8f6 e1h1",
    "position fen r3k2r/1P6/8/3pP3/8/8/8/R3K2R w HAha d6 0 9 moves e5d6 e8h8 b7a8q",
    "setoption name Hash value 64",
    "setoption name Threads value 4",
    "setoption name UCI_Opponent value GM 2600 human Ada",
    "setoption name Clear Hash",
    "joho debug on",
];
const WORDS: &str = "uci|isready|setoption|position|go|stop|bench|name|value|<empty>|moves|fen|startpos|searchmoves|ponder|\
                     infinite|wtime|binc|movestogo|depth|nodes|mate|movetime|perft|nan|inf|true|e2e4|0000| |\t|\r|\u{a0}|\
                     \u{feff}|\u{e9}";

/// The plainest line that means `go`.
fn write_go(go: &Go) -> String {
    let (limits, times) = (&go.limits, [go.times.white, go.times.black, go.increments.white, go.increments.black]);
    let times = times.into_iter().chain([limits.move_time]).map(|time| time.map(|time| time.as_millis() as u64));
    let counts = [go.moves_to_go, limits.depth, limits.mate, go.perft.map(u32::from)].map(|count| count.map(u64::from));
    let keywords = "wtime btime winc binc movetime movestogo depth mate perft nodes".split(' ');
    let numbers = keywords.zip(times.chain(counts).chain([limits.nodes]));
    let mut clauses: Vec<String> =
        numbers.filter_map(|(keyword, number)| Some(format!("{keyword} {}", number?))).collect();
    clauses.extend(limits.ponder.then(|| "ponder".into()));
    clauses.extend(limits.infinite.then(|| "infinite".into()));
    clauses.extend(limits.search_moves.as_ref().map(|moves| format!("searchmoves {}", moves.join(" "))));
    format!("go {} {}", clauses.join(" "), go.skipped.join(" "))
}

fn check_go(go: Box<Go>, line: &str) {
    let words = || line.split_whitespace().skip_while(|&word| word != "go");
    assert_eq!(go.limits.ponder, words().any(|word| word == "ponder"));
    assert_eq!(go.limits.infinite, words().any(|word| word == "infinite"));
    assert_eq!(parse(&write_go(&go)), Command::Go(go));
}

fn check_position(words: &str, chess960: bool) -> Result<(), String> {
    let game = read_position(words, chess960, drop)?;
    assert_legal(&game);
    assert_eq!(game.plies(), words.split_whitespace().skip_while(|&word| word != "moves").skip(1).count());
    let moves = game.moves().iter().map(|mv| mv.map_or(NULL_MOVE.into(), |mv| game.write_move(mv)));
    let plain = format!("fen {} moves {}", write_fen(&game.positions()[0]), moves.collect::<Vec<_>>().join(" "));
    assert_eq!(read_position(&plain, chess960, drop), Ok(game));
    Ok(())
}

fn check_option(name: &str, value: &str) -> Result<(), String> {
    let (effect, complaint) = find_option(name).ok_or(name)?.read(value);
    match effect {
        Effect::Engine(Setting::Hash(megabytes)) => assert!((1..=MAX_HASH_MEGABYTES).contains(&megabytes)),
        Effect::Engine(Setting::Threads(threads)) => assert!((1..=MAX_THREADS).contains(&threads)),
        _ => {}
    }
    complaint.map_or(Ok(()), Err)
}

#[test]
fn uci_lines() {
    Target::new(LINES, WORDS, 10_000).fuzz(|bytes| {
        let text = decode(bytes);
        let outcome = match parse(text.trim()) {
            Command::Go(go) => {
                check_go(go, &text);
                Ok(())
            }
            Command::Position(words) => check_position(words, bytes.len() % 2 == 0),
            Command::SetOption { name, value } => check_option(&name, &value),
            Command::Invalid(reason) => Err(reason),
            _ => Ok(()),
        };
        // A complaint quotes the input, which must not break out of its line.
        let complaint = outcome.err().map(|reason| write_event(&Event::Notice(reason), false).join("\n"));
        assert!(complaint.iter().flat_map(|line| line.bytes()).all(|byte| byte == b' ' || byte.is_ascii_graphic()));
        complaint.is_none()
    });
}
