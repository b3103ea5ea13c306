//! The GUI's side of UCI. It reads engines' output by hand, as vampirc-uci refuses `bestmove 0000` and more.

use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, select};

use super::Entrant;
use super::child::{Heard, Line, Process};
use crate::engine::score::Evaluation;

/// A score or a depth that an engine reports is cut to this.
pub const MAX_REPORTED: i32 = 99_999;
const MAX_NAME_CHARS: usize = 80;

/// What an engine did wrong. Each completes a sentence that begins with its name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("cannot be started: {0}")]
    Unstartable(String),
    #[error("has no option named \"{0}\"")]
    NoSuchOption(String),
    #[error("crashed")]
    Crashed,
    #[error("hangs: no {0} came in time")]
    Hangs(&'static str),
    #[error("floods its output")]
    Floods,
    #[error("played the illegal move {0}")]
    IllegalMove(String),
    /// Not the engine's fault: the match is being stopped.
    #[error("was interrupted")]
    Interrupted,
}

pub struct Reply {
    pub mv: String,
    pub at: Instant,
    /// For the side to move.
    pub score: Option<Evaluation>,
    pub depth: Option<u32>,
}

pub struct Player {
    process: Process,
    pub name: String,
    timeout: Duration,
    /// Closes when the match is interrupted.
    interrupt: Receiver<()>,
}

fn word_after<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    line.split_whitespace().skip_while(|&word| word != key).nth(1)
}

impl Player {
    /// Starts the engine and sets its options.
    pub fn start(entrant: &Entrant, timeout: Duration, interrupt: &Receiver<()>) -> Result<Self, Fault> {
        let process = entrant.to_command().and_then(|command| Process::spawn(command, entrant.transcript.as_ref()));
        let process = process.map_err(|error| Fault::Unstartable(error.to_string()))?;
        let mut player = Self { process, name: entrant.command.clone(), timeout, interrupt: interrupt.clone() };

        let (mut name, mut declared) = (None, Vec::new());
        player.process.send("uci");
        player.wait_for("uciok", Instant::now() + timeout, |line| {
            name =
                line.strip_prefix("id name ").map(|name| format!("{:.MAX_NAME_CHARS$}", name.trim())).or(name.take());
            let option = line.strip_prefix("option name ").and_then(|rest| rest.split_once(" type "));
            declared.extend(option.map(|(option, _)| option.trim().to_owned()));
        })?;
        player.name = entrant.name.clone().or(name).unwrap_or(player.name);
        for (option, value) in &entrant.options {
            let option = declared
                .iter()
                .find(|name| name.eq_ignore_ascii_case(option))
                .ok_or_else(|| Fault::NoSuchOption(option.clone()))?;
            player.set_option(option, value);
        }
        player.synchronise().map(|()| player)
    }

    pub fn set_option(&self, name: &str, value: &str) {
        self.process.send(&format!("setoption name {name} value {value}"));
    }

    fn synchronise(&self) -> Result<(), Fault> {
        self.process.send("isready");
        self.wait_for("readyok", Instant::now() + self.timeout, |_| {}).map(drop)
    }

    pub fn new_game(&self) -> Result<(), Fault> {
        self.process.send("ucinewgame");
        self.synchronise()
    }

    /// Sends `commands`, which end in a `go`, and waits until `deadline` for the move.
    pub fn think(&self, commands: &str, deadline: Instant) -> Result<Reply, Fault> {
        self.process.send(commands);
        let Line { text, at, scored } = self.wait_for("bestmove", deadline, |_| {})?;
        let number = |key: &str| {
            word_after(scored.as_deref()?, key)?
                .parse::<i32>()
                .ok()
                .map(|number| number.clamp(-MAX_REPORTED, MAX_REPORTED))
        };
        Ok(Reply {
            mv: word_after(&text, "bestmove").unwrap_or("(none)").to_owned(),
            at,
            score: number("mate").map(Evaluation::Mate).or(number("cp").map(Evaluation::Centipawns)),
            depth: number("depth").map(i32::unsigned_abs),
        })
    }

    /// Looks in on an engine that is waiting for its turn, and drops whatever it has said out of turn.
    pub fn check(&self) -> Result<(), Fault> {
        loop {
            match self.process.output.try_recv() {
                Ok(Heard::Line(_)) => {}
                Ok(Heard::Flood) => return Err(Fault::Floods),
                Err(error) => return if error.is_empty() { Ok(()) } else { Err(Fault::Crashed) },
            }
        }
    }

    pub fn quit(self) {
        self.process.quit();
    }

    /// Returns the first line that starts with `word`, and shows the ones before it to `other`.
    fn wait_for(&self, word: &'static str, deadline: Instant, mut other: impl FnMut(&str)) -> Result<Line, Fault> {
        loop {
            let heard = select! {
                recv(self.process.output) -> heard => heard.map_err(|_| Fault::Crashed)?,
                recv(self.interrupt) -> _ => return Err(Fault::Interrupted),
                default(deadline.saturating_duration_since(Instant::now())) => return Err(Fault::Hangs(word)),
            };
            match heard {
                Heard::Flood => return Err(Fault::Floods),
                Heard::Line(line) if line.text.split_whitespace().next() == Some(word) => return Ok(line),
                Heard::Line(line) if line.at > deadline => return Err(Fault::Hangs(word)),
                Heard::Line(line) => other(&line.text),
            }
        }
    }
}
