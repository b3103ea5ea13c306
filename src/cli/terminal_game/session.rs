//! What both front ends share: the game, its file, and the signals that end a session.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use crossbeam_channel::{Receiver, bounded, select};

use super::Game;
use crate::cli::text::printable;
use crate::system::interrupt;
use crate::tools::play::SaveFile;

/// How often the flag is looked at, and the clocks are drawn.
const TICK: Duration = Duration::from_millis(100);

pub enum Waited<T> {
    Input(T),
    Tick,
    /// The input has ended, or a signal has come.
    Ended,
}

pub struct TerminalSession<G> {
    game: G,
    file: SaveFile,
    /// Why the last save failed, until that has been told.
    failure: Option<io::Error>,
    interrupt: Receiver<()>,
}

/// Reads on a thread of its own, so that flags fall and signals are heeded while nobody types.
pub fn listen<T: Send + 'static>(mut next: impl FnMut() -> Option<T> + Send + 'static) -> io::Result<Receiver<T>> {
    let (sender, inputs) = bounded(0);
    let pass_on = move || while next().is_some_and(|input| sender.send(input).is_ok()) {};
    std::thread::Builder::new().name("input".into()).spawn(pass_on)?;
    Ok(inputs)
}

impl<G: Game> TerminalSession<G> {
    pub fn new(game: G, file: SaveFile) -> Result<Self> {
        let (sender, interrupt) = bounded(1);
        // Once the session has closed there is nothing to save, and a signal ends the process as usual.
        interrupt::on_signal(move || {
            if sender.try_send(()).is_err_and(|error| error.is_disconnected()) {
                interrupt::exit();
            }
        })?;
        let mut session = Self { game, file, failure: None, interrupt };
        session.save();
        Ok(session)
    }

    pub fn game(&self) -> &G {
        &self.game
    }

    /// A failure is told, and the game goes on: the next move tries again.
    fn save(&mut self) {
        self.failure = self.file.save(&self.game.record()).err();
    }

    /// Every change is saved before it is told.
    pub fn change<T>(&mut self, change: impl FnOnce(&mut G) -> T) -> T {
        let answer = change(&mut self.game);
        self.save();
        answer
    }

    pub fn take_news(&mut self) -> Vec<String> {
        let mut news = self.game.take_news();
        news.extend(
            self.failure.take().map(|error| format!("Cannot save to {}: {error}.", self.file.path().display())),
        );
        news
    }

    pub fn wait<T>(&mut self, inputs: &Receiver<T>) -> Waited<T> {
        let waited = select! {
            recv(inputs) -> input => input.map_or(Waited::Ended, Waited::Input),
            recv(self.interrupt) -> _ => Waited::Ended,
            default(TICK) => Waited::Tick,
        };
        let before = self.game.outcome();
        self.game.tick();
        if self.game.outcome() != before {
            self.save();
        }
        waited
    }

    /// Saves the game with its clocks as they stand. Returns the file, and what to say of it.
    pub fn close(mut self, keeps_empty: bool) -> Result<(PathBuf, String)> {
        let (path, record) = (self.file.path().to_owned(), self.game.record());
        if let Err(error) = self.file.save(&record) {
            let _ = record.lines().try_for_each(|line| writeln!(io::stdout(), "{}", printable(line)));
            return Err(error).with_context(|| format!("cannot save to {}, so the game is printed", path.display()));
        }
        let name = printable(&path.display().to_string());
        let farewell = match self.game.outcome() {
            Some(outcome) => format!("{outcome}\nThe game is saved in {name}"),
            None if self.game.plies() == 0 && !keeps_empty => {
                self.file.discard()?;
                "No move was made, so nothing is saved.".into()
            }
            None => format!("The game is saved. To go on: passant {} --resume {}", G::COMMAND, shell_word(&name)),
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
