//! Lines become commands.
//!
//! vampirc-uci's parser panics on a trailing space or a large depth, loses `ponder` beside a clock, and cuts move lists
//! short without a word. So it never sees a raw line, only one cleaned clause at a time, and `position` not at all.

use std::time::Duration;

use shakmaty::ByColor;
use vampirc_uci::{UciMessage, UciTimeControl, parse_one};

use super::EMPTY;
use crate::engine::Limits;

const COMMANDS: &str =
    "uci debug isready setoption register ucinewgame position go stop ponderhit quit d eval bench help";
const GO_KEYWORDS: &str = "searchmoves ponder wtime btime winc binc movestogo depth nodes mate movetime infinite perft";
/// The grammar takes twelve digits,
const MAX_NUMBER: f64 = 999_999_999_999.0;
/// and keeps depths and move counts in a byte.
const MAX_COUNT: f64 = u8::MAX as f64;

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
        "debug" => Command::Debug(first_word(rest).0 != "off"),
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
        let clamped = |max: f64| number.map(|number| (number.clamp(0.0, max) as u64).to_string());
        let (keyword, number) = match clause[0] {
            "searchmoves" => {
                go.limits.search_moves.get_or_insert_default().extend(clause[1..].iter().map(|&mv| mv.to_owned()));
                continue;
            }
            flag @ ("ponder" | "infinite") => (flag, Some(String::new())),
            small @ ("depth" | "mate" | "movestogo" | "perft") => (small, clamped(MAX_COUNT)),
            large if is_one_of(GO_KEYWORDS, large) => (large, clamped(MAX_NUMBER)),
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
}
