//! `passant play`

mod board;
mod lines;
mod screen;
mod terminal_session;
mod view;

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::value_parser;
use shakmaty::{ByColor, CastlingMode, Color};

use self::board::Palette;
use self::terminal_session::{Parting, TerminalSession};
use super::complain;
use super::input::{Reading, Source};
use super::text::is_dumb_terminal;
use crate::chess::clock::TimeControl;
use crate::chess::notation::{Entry, side_name};
use crate::chess::rules::Position;
use crate::engine::skill::SkillLevel;
use crate::tools::play::{Rules, SaveFile, Seat, Session, Setup};

const TOURNAMENT_CONTROL: &str = "rapid";

#[derive(Clone, Copy, clap::ValueEnum)]
enum Side {
    White,
    Black,
    Random,
}

/// Play a game in the terminal, against Passant or a friend
#[derive(clap::Args)]
pub struct Args {
    /// Passant's level, from 600 to 3000
    #[arg(long, default_value_t = SkillLevel::DEFAULT.elo(), conflicts_with_all = ["two_players", "resume"],
          value_parser = value_parser!(u32).range(i64::from(SkillLevel::MIN.elo())..=i64::from(SkillLevel::MAX.elo())))]
    elo: u32,
    /// Your side [default: the one that moves first]
    #[arg(long, alias = "color", ignore_case = true, conflicts_with_all = ["two_players", "resume"])]
    colour: Option<Side>,
    /// Two people share the board
    #[arg(long, conflicts_with = "resume")]
    two_players: bool,
    /// The clock: minutes plus seconds a move as in 5+3, units as in 90s+1s, or classical, rapid or blitz
    /// [default: none, or rapid in a tournament game]
    #[arg(long, value_parser = TimeControl::from_minutes, conflicts_with = "resume")]
    tc: Option<TimeControl>,
    /// Play under the Laws: touch-move and penalties, and no hints or take-backs
    #[arg(long, conflicts_with = "resume")]
    tournament: bool,
    /// Start from a FEN, or where a list of moves or a file's game ends
    #[arg(long, alias = "fen", value_name = "INPUT", conflicts_with = "resume")]
    from: Option<String>,
    /// Play Chess960, from the start with this number (0 to 959) or a random one
    #[arg(long, value_name = "NUMBER", conflicts_with_all = ["from", "resume"],
          value_parser = value_parser!(u32).range(..i64::from(Position::CHESS960_STARTS)))]
    chess960: Option<Option<u32>>,
    /// Makes Passant's moves, and every random choice, repeatable
    #[arg(long, conflicts_with = "resume")]
    seed: Option<u64>,
    /// A new file to keep the game in [default: passant-DATE-TIME.pgn]
    #[arg(long, value_name = "FILE", conflicts_with = "resume")]
    save: Option<PathBuf>,
    /// Go on with a saved game [default: the last one in this folder]
    #[arg(long, value_name = "FILE")]
    resume: Option<Option<PathBuf>>,
    /// Plain lines of text, for screen readers. Pipes always get these
    #[arg(long)]
    plain: bool,
    /// Show the pieces as letters, for fonts that lack the chess symbols
    #[arg(long)]
    letters: bool,
}

fn read_start(input: &str) -> Result<Position> {
    ensure!(input != "-", "standard input is needed for the moves");
    let mut items = Source::of(input).items(&Reading::default());
    let Entry { record, fault, .. } = items.next().context("it holds no position")??.entry;
    if let Some(fault) = fault {
        bail!(fault);
    }
    ensure!(items.next().transpose()?.is_none(), "it holds more than one game or position");
    record.repairs.iter().for_each(|repair| complain(&format!("note: {repair}")));
    Ok(record.game.position().clone())
}

impl Args {
    fn new_game(&self) -> Result<Session> {
        let seed = self.seed.unwrap_or_else(|| fastrand::u32(..).into());
        let mut lots = fastrand::Rng::with_seed(seed);
        let start = match (&self.from, self.chess960) {
            (Some(input), _) => read_start(input).context("cannot start from there")?,
            (_, Some(number)) => {
                let number = number.unwrap_or_else(|| lots.u32(..Position::CHESS960_STARTS));
                Position::chess960(number, number)
            }
            _ => Position::default(),
        };
        let own = self.colour.map_or(start.turn(), |side| match side {
            Side::White => Color::White,
            Side::Black => Color::Black,
            Side::Random => Color::from_white(lots.bool()),
        });
        let seats = ByColor::new_with(|color| match color {
            _ if self.two_players => Seat::person(side_name(color)),
            _ if color == own => Seat::person("Player"),
            _ => Seat::engine(SkillLevel::from_elo(self.elo)),
        });
        let usual = self.tournament.then(|| TimeControl::from_minutes(TOURNAMENT_CONTROL)).transpose()?;
        let setup = Setup {
            seats,
            rules: if self.tournament { Rules::Tournament } else { Rules::Casual },
            control: self.tc.clone().or(usual),
            chess960: self.chess960.is_some() || start.castling_mode() == CastlingMode::Chess960,
            seed,
            date: chrono::Local::now().format("%Y.%m.%d").to_string(),
        };
        let session = Session::new(setup, start);
        if let Some(ruling) = session.arbiter().ruling() {
            bail!("cannot start from there: the game is already over. {ruling}");
        }
        Ok(session)
    }

    fn new_file(&self) -> Result<SaveFile> {
        let Some(path) = &self.save else {
            return SaveFile::create_named(&chrono::Local::now().format("%Y%m%d-%H%M%S").to_string())
                .context("cannot save a game in this folder; --save names another place");
        };
        ensure!(!path.exists(), "{} exists; go on with it by --resume, or give --save a new file", path.display());
        SaveFile::create(path).with_context(|| format!("cannot save to {}", path.display()))
    }

    fn open(&self) -> Result<(SaveFile, Session)> {
        let Some(path) = &self.resume else {
            let session = self.new_game()?;
            return Ok((self.new_file()?, session));
        };
        let path = path.clone().map_or_else(SaveFile::latest, Ok).context("cannot resume")?;
        SaveFile::open(&path).with_context(|| format!("cannot resume {}", path.display()))
    }

    fn wants_screen(&self) -> bool {
        !self.plain && !is_dumb_terminal() && io::stdin().is_terminal() && io::stdout().is_terminal()
    }
}

pub fn run(args: &Args) -> Result<()> {
    let (file, session) = args.open()?;
    let mut game = TerminalSession::new(session, file)?;
    let parting = if args.wants_screen() {
        screen::run(&mut game, Palette::from_environment(args.letters))
    } else {
        lines::run(&mut game)
    };
    // However the front end ended, the game is saved first.
    let keeps_empty = args.save.is_some() || args.resume.is_some();
    let (path, farewell) = game.close(keeps_empty)?;
    let parting = parting?;
    writeln!(io::stdout(), "{farewell}")?;
    if parting == Parting::Review { super::review::review_file(&path) } else { Ok(()) }
}
