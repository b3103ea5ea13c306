//! The one adapter around vampirc-uci: lines become commands, and events become lines.
//!
//! The crate's parser panics on a trailing space or a large depth, loses `ponder` beside a clock, and cuts move lists
//! short without a word. So it never sees a raw line, only one cleaned clause at a time, and `position` not at all.

use std::time::Duration;

use shakmaty::ByColor;
use vampirc_uci::{
    UciInfoAttribute as Info, UciMessage, UciMove, UciOptionConfig, UciPiece, UciSquare, UciTimeControl, parse_one,
};

use super::options::{Declaration, Kind};
use crate::engine::{Event, Limits, Line, Statistics};
use crate::score::{Bound, Evaluation};

const COMMANDS: &str =
    "uci debug isready setoption register ucinewgame position go stop ponderhit quit d eval bench help";
const GO_KEYWORDS: &str = "searchmoves ponder wtime btime winc binc movestogo depth nodes mate movetime infinite perft";
/// The grammar takes twelve digits, and keeps depths and move counts in a byte.
const MAX_NUMBER: f64 = 999_999_999_999.0;
const EMPTY: &str = "<empty>";

#[derive(Debug, PartialEq, Eq)]
pub enum Command<'a> {
    Uci,
    Debug(bool),
    IsReady,
    SetOption {
        name: String,
        value: String,
    },
    NewGame,
    /// The words after `position`.
    Position(&'a str),
    Go(Box<Go>),
    Stop,
    PonderHit,
    Quit,
    Display,
    Eval,
    Bench(Option<u8>),
    Help,
    /// Understood, and there is nothing to do.
    Ignored,
    /// Not understood, for this reason.
    Invalid(String),
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Go {
    /// Without the clock, which depends on whose move it is.
    pub limits: Limits,
    pub times: ByColor<Option<Duration>>,
    pub increments: ByColor<Option<Duration>>,
    pub moves_to_go: Option<u32>,
    pub perft: Option<u8>,
    /// Keywords that were passed over for want of a number.
    pub skipped: Vec<String>,
}

fn is_one_of(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

/// The first word of `text`, and the rest.
fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

pub fn parse(line: &str) -> Command<'_> {
    let (mut word, mut rest) = first_word(line);
    while !is_one_of(COMMANDS, word) && !rest.is_empty() {
        (word, rest) = first_word(rest);
    }
    match word {
        "position" => Command::Position(rest),
        "go" => Command::Go(Box::new(parse_go(rest))),
        "setoption" => parse_setoption(rest),
        "d" => Command::Display,
        "eval" => Command::Eval,
        "help" => Command::Help,
        "bench" => Command::Bench(first_word(rest).0.parse().ok()),
        // Arena and Scid try `xboard` first, to see which protocol an engine speaks.
        "" | "register" | "xboard" => Command::Ignored,
        "debug" => match parse_one(&format!("debug {}", if first_word(rest).0 == "off" { "off" } else { "on" })) {
            UciMessage::Debug(on) => Command::Debug(on),
            _ => Command::Ignored,
        },
        _ => match is_one_of(COMMANDS, word).then(|| parse_one(word)) {
            Some(UciMessage::Uci) => Command::Uci,
            Some(UciMessage::IsReady) => Command::IsReady,
            Some(UciMessage::UciNewGame) => Command::NewGame,
            Some(UciMessage::Stop) => Command::Stop,
            Some(UciMessage::PonderHit) => Command::PonderHit,
            Some(UciMessage::Quit) => Command::Quit,
            _ => Command::Invalid(format!("unknown command \"{line:.40}\"; try \"help\"")),
        },
    }
}

fn parse_setoption(rest: &str) -> Command<'static> {
    match parse_one(format!("setoption {rest}").trim_end()) {
        UciMessage::SetOption { name, value } => {
            let value = value.as_deref().map(str::trim).filter(|&value| value != EMPTY).unwrap_or_default();
            Command::SetOption { name: name.split_whitespace().collect::<Vec<_>>().join(" "), value: value.to_owned() }
        }
        _ => Command::Invalid("expected \"setoption name NAME [value VALUE]\"".into()),
    }
}

fn parse_go(rest: &str) -> Go {
    let mut go = Go::default();
    let words: Vec<&str> = rest.split_whitespace().collect();
    for clause in words.chunk_by(|_, next| !is_one_of(GO_KEYWORDS, next)) {
        // Signed, and some GUIs add decimals. A limit below zero is a limit of zero.
        let number = clause.get(1).and_then(|word| word.parse::<f64>().ok()).filter(|number| !number.is_nan());
        let clamped = |max: f64| number.map(|number| number.clamp(0.0, max) as u64);
        let (keyword, number) = match clause[0] {
            "searchmoves" => {
                go.limits.search_moves.get_or_insert_default().extend(clause[1..].iter().map(|&mv| mv.to_owned()));
                continue;
            }
            flag @ ("ponder" | "infinite") => (flag, Some(String::new())),
            small @ ("depth" | "mate" | "movestogo" | "perft") => {
                (small, clamped(255.0).map(|number| number.to_string()))
            }
            large if is_one_of(GO_KEYWORDS, large) => (large, clamped(MAX_NUMBER).map(|number| number.to_string())),
            _ => continue,
        };
        match number {
            None => go.skipped.push(keyword.to_owned()),
            Some(depth) if keyword == "perft" => go.perft = depth.parse().ok(),
            Some(number) => go.merge(parse_one(format!("go {keyword} {number}").trim_end())),
        }
    }
    go
}

impl Go {
    fn merge(&mut self, clause: UciMessage) {
        let UciMessage::Go { time_control, search_control } = clause else { return };
        let merge_time = |field: &mut Option<Duration>, time: Option<chrono::Duration>| {
            *field = time.and_then(|time| time.to_std().ok()).or(*field)
        };
        match time_control {
            Some(UciTimeControl::Ponder) => self.limits.ponder = true,
            Some(UciTimeControl::Infinite) => self.limits.infinite = true,
            Some(UciTimeControl::MoveTime(time)) => merge_time(&mut self.limits.move_time, Some(time)),
            Some(UciTimeControl::TimeLeft {
                white_time,
                black_time,
                white_increment,
                black_increment,
                moves_to_go,
            }) => {
                merge_time(&mut self.times.white, white_time);
                merge_time(&mut self.times.black, black_time);
                merge_time(&mut self.increments.white, white_increment);
                merge_time(&mut self.increments.black, black_increment);
                self.moves_to_go = moves_to_go.map(u32::from).or(self.moves_to_go);
            }
            None => {}
        }
        if let Some(control) = search_control {
            self.limits.depth = control.depth.map(u32::from).or(self.limits.depth);
            self.limits.mate = control.mate.map(u32::from).or(self.limits.mate);
            self.limits.nodes = control.nodes.or(self.limits.nodes);
        }
    }
}

/// The answer to `uci`.
pub fn greeting(options: &[Declaration]) -> Vec<String> {
    let name = concat!("Passant ", env!("CARGO_PKG_VERSION"));
    let declare = |option: &Declaration| {
        let name = option.name.to_owned();
        UciMessage::Option(match option.kind {
            Kind::Check { default } => UciOptionConfig::Check { name, default: Some(default) },
            Kind::Spin { default, min, max } => {
                UciOptionConfig::Spin { name, default: Some(default), min: Some(min), max: Some(max) }
            }
            Kind::Button => UciOptionConfig::Button { name },
            Kind::Text => UciOptionConfig::String { name, default: Some(EMPTY.into()) },
        })
    };
    let identity = [UciMessage::id_name(name), UciMessage::id_author("the Passant developers")];
    identity
        .into_iter()
        .chain(options.iter().map(declare))
        .chain([UciMessage::UciOk])
        .map(|message| message.to_string())
        .collect()
}

pub fn write_event(event: &Event, show_wdl: bool) -> Vec<String> {
    let messages = match event {
        Event::Ready => vec![UciMessage::ReadyOk],
        Event::Notice(text) => {
            // One line of ASCII, whatever the user's text held.
            let plain = text.chars().map(|c| if c == ' ' || c.is_ascii_graphic() { c } else { '?' });
            vec![UciMessage::info_string(plain.collect())]
        }
        Event::Progress(statistics) => vec![UciMessage::Info(totals(statistics).to_vec())],
        Event::CurrentMove { depth, mv, number } => {
            let number = Info::Any("currmovenumber".into(), number.to_string());
            vec![UciMessage::Info(vec![Info::Depth(*depth as u8), Info::CurrMove(wire_move(mv)), number])]
        }
        Event::Lines(lines, statistics) => {
            (1..).zip(lines).map(|(rank, line)| line_info(rank, line, statistics, show_wdl)).collect()
        }
        Event::BestMove { best, ponder } => {
            vec![UciMessage::BestMove {
                best_move: wire_move(best.as_deref().unwrap_or("0000")),
                ponder: ponder.as_deref().map(wire_move),
            }]
        }
    };
    messages.iter().map(UciMessage::to_string).collect()
}

fn line_info(rank: u16, line: &Line, statistics: &Statistics, show_wdl: bool) -> UciMessage {
    let score = match line.score {
        Evaluation::Centipawns(centipawns) => format!("cp {centipawns}"),
        Evaluation::Mate(moves) => format!("mate {moves}"),
    };
    let bound = match line.bound {
        Bound::Exact => "",
        Bound::Lower => " lowerbound",
        Bound::Upper => " upperbound",
    };
    let (depth, score) = (Info::Depth(line.depth as u8), Info::Any("score".into(), score + bound));
    if line.moves.is_empty() {
        return UciMessage::Info(vec![depth, score]);
    }
    let mut fields = vec![depth, Info::SelDepth(line.selective_depth as u8), Info::MultiPv(rank), score];
    fields.extend(
        show_wdl.then(|| Info::Any("wdl".into(), format!("{} {} {}", line.wdl.win, line.wdl.draw, line.wdl.loss))),
    );
    fields.extend(totals(statistics));
    fields.push(Info::Pv(line.moves.iter().map(|mv| wire_move(mv)).collect()));
    UciMessage::Info(fields)
}

fn totals(statistics: &Statistics) -> [Info; 5] {
    [
        Info::Nodes(statistics.nodes),
        Info::Nps(statistics.nodes_per_second()),
        Info::HashFull(statistics.hash_full),
        Info::TbHits(statistics.tablebase_hits),
        Info::Time(chrono::Duration::from_std(statistics.time).unwrap_or_default()),
    ]
}

/// `text` is a move that the engine wrote, or `0000`.
fn wire_move(text: &str) -> UciMove {
    let square = |at: usize| UciSquare::from(text.as_bytes()[at].into(), text.as_bytes()[at + 1] - b'0');
    UciMove { from: square(0), to: square(2), promotion: text[4..].parse::<UciPiece>().ok() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn go(line: &str) -> Go {
        let Command::Go(go) = parse(line) else { panic!("{line} is not a go") };
        *go
    }

    #[test]
    fn go_keeps_every_clause_in_any_order() {
        let parsed = go(
            "go btime -7 searchmoves e2e4 d2d4 wtime 1000.5 foo ponder movetime 50 movestogo 300 nodes 9999999999999999 depth 1000 mate x ",
        );
        let millis = |count| Some(Duration::from_millis(count));
        assert_eq!(
            (parsed.times.white, parsed.times.black, parsed.limits.move_time),
            (millis(1000), millis(0), millis(50))
        );
        assert_eq!(
            (parsed.moves_to_go, parsed.limits.depth, parsed.limits.nodes),
            (Some(255), Some(255), Some(999_999_999_999))
        );
        assert_eq!(parsed.limits.search_moves.unwrap(), ["e2e4", "d2d4"]);
        assert!(parsed.limits.ponder && !parsed.limits.infinite && parsed.skipped == ["mate"]);
    }

    #[test]
    fn setoption_keeps_the_value_as_typed() {
        for (line, name, value) in [
            ("setoption  name Move   Overhead value 30 ", "Move Overhead", "30"),
            (
                "setoption name SyzygyPath value C:\\My  Tables\\value \u{e9}",
                "SyzygyPath",
                "C:\\My  Tables\\value \u{e9}",
            ),
            ("setoption name SyzygyPath value <empty>", "SyzygyPath", ""),
            ("setoption\tname\tSyzygyPath value ", "SyzygyPath", ""),
            ("setoption name Clear Hash", "Clear Hash", ""),
        ] {
            assert_eq!(parse(line), Command::SetOption { name: name.into(), value: value.into() });
        }
    }

    #[test]
    fn only_an_exact_word_is_a_command() {
        assert_eq!(parse("joho debug on"), Command::Debug(true));
        assert!(matches!(parse("isreadyx"), Command::Invalid(_)));
    }

    #[test]
    fn no_mix_of_words_panics() {
        let words = format!("{COMMANDS} {GO_KEYWORDS} name value -1 0 256 1e99 nan inf 0.5 e2e4 \u{e9} \u{a0} \0 \r  ");
        let (words, mut rng): (Vec<&str>, _) = (words.split(' ').collect(), fastrand::Rng::with_seed(1));
        let lines = (0..20_000)
            .map(|_| (0..rng.u8(1..9)).map(|_| words[rng.usize(..words.len())]).collect::<Vec<_>>().join(" "));
        assert!(lines.filter(|line| matches!(parse(line), Command::Go(_))).count() > 1000);
    }
}
