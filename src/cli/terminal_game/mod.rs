//! What chess and checkers share in a terminal: the board, the screen, the line mode and the saved file.

mod board;
mod lines;
mod scene;
mod screen;
mod session;
mod view;

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use shakmaty::Square;

use self::board::Palette;
pub use self::scene::{Figure, Marks, Player, Scene};
use self::session::TerminalSession;
use super::text::is_dumb_terminal;
use crate::tools::play::SaveFile;

/// A board game, as the two front ends see it. It neither reads nor prints.
pub trait Game {
    /// The command that plays it.
    const COMMAND: &str;
    /// That of its saved files.
    const EXTENSION: &str;
    /// Each command as it is typed, and what it does.
    const HELP: &[(&str, &str)];
    /// What the screen's help adds about the mouse.
    const MOUSE_NOTE: &str;
    /// The lines in which the help gives the rules, if it does.
    const RULES: &[&str] = &[];

    fn scene(&self) -> Scene;
    /// What has happened since this was last asked, in sentences.
    fn take_news(&mut self) -> Vec<String>;
    /// A move that could be typed at the start.
    fn example(&self) -> &'static str;

    /// Carries out a line that the player has typed, or hands it back.
    fn on_line(&mut self, line: &str) -> Option<Request>;
    fn on_click(&mut self, square: Square);
    /// Drops whatever the mouse has picked up.
    fn let_go(&mut self);
    /// Whether `key` is a whole command as things stand, with no Enter.
    fn is_shortcut(&self, key: char) -> bool;
    /// Called ten times a second while the game waits for the player.
    fn tick(&mut self) {}

    fn is_computers_turn(&self) -> bool;
    fn is_short_of_time(&self) -> bool {
        false
    }
    fn let_computer_play(&mut self);

    fn plies(&self) -> usize;
    /// How the game ended, if it has.
    fn outcome(&self) -> Option<String>;
    /// The text of its saved file.
    fn record(&self) -> String;
}

/// A command that is the front end's to carry out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Request {
    Help,
    Board,
    Moves,
    Flip,
    Leave(Parting),
}

/// How the player left.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Parting {
    Quit,
    Review,
}

#[derive(clap::Args)]
pub struct TerminalArgs {
    /// A new file to keep the game in [default: passant-DATE-TIME in this folder]
    #[arg(long, value_name = "FILE", conflicts_with = "resume")]
    save: Option<PathBuf>,
    /// Go on with a saved game [default: the last one in this folder]
    #[arg(long, value_name = "FILE")]
    resume: Option<Option<PathBuf>>,
    /// Plain lines of text, for screen readers. Pipes always get these
    #[arg(long)]
    plain: bool,
    /// Draw the pieces as letters, for fonts that lack their symbols
    #[arg(long)]
    pub ascii: bool,
}

impl TerminalArgs {
    /// The game that `--resume` names, as `read` makes it of the file's text, or else a `new` one.
    pub fn open<G: Game, T>(
        &self,
        new: impl FnOnce() -> Result<T>,
        read: impl FnOnce(&str) -> Result<T, String>,
    ) -> Result<(T, SaveFile)> {
        let Some(path) = &self.resume else { return Ok((new()?, self.new_file(G::EXTENSION)?)) };
        let path = path.clone().map_or_else(|| SaveFile::latest(G::EXTENSION), Ok).context("cannot resume")?;
        let opened = SaveFile::open(&path).and_then(|(file, text)| Ok((read(&text).map_err(io::Error::other)?, file)));
        opened.with_context(|| format!("cannot resume {}", path.display()))
    }

    fn new_file(&self, extension: &str) -> Result<SaveFile> {
        let Some(path) = &self.save else {
            return SaveFile::create_named(&chrono::Local::now().format("%Y%m%d-%H%M%S").to_string(), extension)
                .context("cannot save a game in this folder; --save names another place");
        };
        ensure!(!path.exists(), "{} exists; go on with it by --resume, or give --save a new file", path.display());
        SaveFile::create(path).with_context(|| format!("cannot save to {}", path.display()))
    }

    fn wants_screen(&self) -> bool {
        !self.plain && !is_dumb_terminal() && io::stdin().is_terminal() && io::stdout().is_terminal()
    }

    /// Plays until the player leaves. Returns how, and the file that the game is in.
    pub fn play(&self, game: impl Game, file: SaveFile) -> Result<(Parting, PathBuf)> {
        let mut session = TerminalSession::new(game, file)?;
        let parting = if self.wants_screen() {
            screen::run(&mut session, Palette::from_environment(self.ascii))
        } else {
            lines::run(&mut session)
        };
        // However the front end ended, the game is saved first.
        let (path, farewell) = session.close(self.save.is_some() || self.resume.is_some())?;
        let parting = parting?;
        writeln!(io::stdout(), "{farewell}")?;
        Ok((parting, path))
    }
}
