//! What both front ends share: the game, its file, the engine, the time, and the signals that end a session.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use crossbeam_channel::{Receiver, bounded, select};

use crate::chess::notation::result_text;
use crate::system::interrupt;
use crate::tools::play::{Command, Opponent, SaveFile, Session};

/// How often the flag is looked at, and the clocks are drawn.
const TICK: Duration = Duration::from_millis(100);

/// How the player left.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Parting {
    Quit,
    Review,
}

pub enum Waited<T> {
    Input(T),
    Tick,
    /// The input has ended, or a signal has come.
    Ended,
}

pub struct TerminalSession {
    pub session: Session,
    opponent: Opponent,
    file: SaveFile,
    began: Instant,
    interrupt: Receiver<()>,
}

/// Reads on a thread of its own, so that flags fall and signals are heeded while nobody types.
pub fn listen<T: Send + 'static>(mut next: impl FnMut() -> Option<T> + Send + 'static) -> io::Result<Receiver<T>> {
    let (sender, inputs) = bounded(0);
    let pass_on = move || while next().is_some_and(|input| sender.send(input).is_ok()) {};
    std::thread::Builder::new().name("input".into()).spawn(pass_on)?;
    Ok(inputs)
}

impl TerminalSession {
    pub fn new(session: Session, file: SaveFile) -> Result<Self> {
        let (sender, interrupt) = bounded(1);
        // Once the session has closed there is nothing to save, and a signal ends the process as usual.
        interrupt::on_signal(move || {
            if sender.try_send(()).is_err_and(|error| error.is_disconnected()) {
                interrupt::exit();
            }
        })?;
        let mut game = Self { session, opponent: Opponent::new()?, file, began: Instant::now(), interrupt };
        game.session.begin(Duration::ZERO);
        game.save();
        Ok(game)
    }

    pub fn now(&self) -> Duration {
        self.began.elapsed()
    }

    /// A failure is told, and the game goes on: the next move tries again.
    fn save(&mut self) {
        if let Err(error) = self.file.save(&self.session.to_pgn(self.now())) {
            self.session.tell(format!("Cannot save to {}: {error}.", self.file.path().display()));
        }
    }

    pub fn wait<T>(&mut self, inputs: &Receiver<T>) -> Waited<T> {
        let waited = select! {
            recv(inputs) -> input => input.map_or(Waited::Ended, Waited::Input),
            recv(self.interrupt) -> _ => Waited::Ended,
            default(TICK) => Waited::Tick,
        };
        let was_over = self.session.is_over();
        self.session.tick(self.now());
        if self.session.is_over() != was_over {
            self.save();
        }
        waited
    }

    /// Passes on a command that does not concern the view.
    pub fn obey(&mut self, command: &Command) -> Option<Parting> {
        match command {
            Command::Quit => return Some(Parting::Quit),
            Command::Review if self.session.is_over() => return Some(Parting::Review),
            Command::Review => self.session.tell("The review comes when the game is over."),
            Command::Clock => {
                let clocks = self.session.clocks(self.now());
                self.session.tell(format!("{}.", clocks.as_deref().unwrap_or("This game has no clock")));
            }
            _ => {
                self.session.obey(command, &mut self.opponent, self.began.elapsed());
                self.save();
            }
        }
        None
    }

    pub fn let_engine_play(&mut self) {
        self.session.let_engine_play(&mut self.opponent, || self.began.elapsed());
        self.save();
    }

    /// Saves the game with its clocks as they stand. Returns the file, and what to say of it.
    pub fn close(mut self, keeps_empty: bool) -> Result<(PathBuf, String)> {
        let (path, pgn) = (self.file.path().to_owned(), self.session.to_pgn(self.now()));
        if let Err(error) = self.file.save(&pgn) {
            let _ = write!(io::stdout(), "{pgn}");
            return Err(error).with_context(|| format!("cannot save to {}, so the game is printed", path.display()));
        }
        let (arbiter, name) = (self.session.arbiter(), path.display().to_string());
        let farewell = match arbiter.ruling() {
            Some(ruling) => format!("{ruling}. {}\nThe game is saved in {name}", result_text(ruling.winner)),
            None if arbiter.game().plies() == 0 && !keeps_empty => {
                self.file.discard()?;
                "No move was made, so nothing is saved.".into()
            }
            None => format!("The game is saved. To go on: passant play --resume {}", shell_word(&name)),
        };
        Ok((path, farewell))
    }
}

/// `text` as one word of a command that may be pasted into a shell.
fn shell_word(text: &str) -> String {
    match text {
        _ if text.chars().all(|c| c.is_alphanumeric() || "-_./:".contains(c)) => text.to_owned(),
        _ if cfg!(windows) => format!("\"{text}\""),
        _ => format!("'{}'", text.replace('\'', r"'\''")),
    }
}
