//! `passant match`

mod progress;

use std::io::{Write, stdout};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::error::ErrorKind;
use clap::{CommandFactory, value_parser};
use shakmaty::CastlingMode;

use self::progress::{Progress, summary};
use super::complain;
use super::searching::open_tablebases;
use crate::chess::clock::{TimeControl, parse_time};
use crate::chess::rules::Game;
use crate::engine::tablebase::Tablebases;
use crate::system::interrupt::{self, Again};
use crate::tools::matches::{Adjudication, Conditions, Control, Entrant, Runner, Sprt, Streak, Transcript, openings};

/// Beyond this, a hypothesis is one of winning or losing every game.
const MAX_SPRT_ELO: f64 = 1000.0;

/// Play two UCI engines against each other, and measure the first one's Elo
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("control").required(true), group = clap::ArgGroup::new("odds"))]
pub struct Args {
    /// An engine's program, with any arguments, quoted if they have spaces. Give it twice
    #[arg(long, required = true)]
    engine: Vec<String>,
    /// The name to show for each engine, in the same order [default: its own]
    #[arg(long)]
    name: Vec<String>,
    /// A UCI option for both engines
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_option)]
    option: Vec<(String, String)>,
    /// A UCI option for the first engine
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_option)]
    first_option: Vec<(String, String)>,
    /// A UCI option for the second engine
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_option)]
    second_option: Vec<(String, String)>,
    /// The first engine's working folder
    #[arg(long, value_name = "FOLDER")]
    first_dir: Option<PathBuf>,
    /// The second engine's working folder
    #[arg(long, value_name = "FOLDER")]
    second_dir: Option<PathBuf>,

    /// The clock, in seconds or with units: 60, 10+0.1, 5m+3s, 40/60, 40/90m+30:30m+30, or 5md3 for a delay
    #[arg(long, group = "control")]
    tc: Option<TimeControl>,
    /// Fixed nodes a move
    #[arg(long, group = "control", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Fixed depth a move
    #[arg(long, group = "control", value_parser = value_parser!(u32).range(1..=255))]
    depth: Option<u32>,
    /// Fixed time a move, such as 0.1 or 100ms
    #[arg(long, group = "control", value_parser = parse_time)]
    time: Option<Duration>,
    /// Odds: the second engine has this clock, and only the first has the limit above
    #[arg(long, group = "odds", value_name = "TC")]
    second_tc: Option<TimeControl>,
    /// ...or these nodes
    #[arg(long, group = "odds", value_name = "NODES", value_parser = value_parser!(u64).range(1..))]
    second_nodes: Option<u64>,
    /// ...or this depth
    #[arg(long, group = "odds", value_name = "DEPTH", value_parser = value_parser!(u32).range(1..=255))]
    second_depth: Option<u32>,
    /// ...or this time a move
    #[arg(long, group = "odds", value_name = "TIME", value_parser = parse_time)]
    second_time: Option<Duration>,
    /// How far an engine may overstep its time
    #[arg(long, default_value = "20ms", value_parser = parse_time)]
    margin: Duration,
    /// How long an engine may take to start, or over a move at fixed nodes or depth
    #[arg(long, default_value = "60s", value_parser = parse_time)]
    timeout: Duration,

    /// Games to play, or with --sprt the most to play. Each opening is played with both colours
    #[arg(long, default_value_t = 100, value_parser = value_parser!(u32).range(1..=10_000_000))]
    games: u32,
    /// Games to play at once
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024))]
    concurrency: u16,
    /// A file of FEN, EPD or PGN [default: the lines of Passant's book, or every Chess960 start]
    #[arg(long)]
    openings: Option<PathBuf>,
    /// Play only this many plies of each opening
    #[arg(long)]
    opening_plies: Option<usize>,
    /// Shuffles the openings. 0 keeps them in order
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Play Chess960. Openings that need it turn it on
    #[arg(long)]
    chess960: bool,
    /// Save the games here. The same command with the same file resumes the match
    #[arg(long)]
    pgn: Option<PathBuf>,
    /// Add all that is said to and by the engines to this file
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,

    /// Stop once the first engine's lead is shown to be ELO0 or ELO1
    #[arg(long, value_name = "ELO0,ELO1", value_parser = parse_bounds, allow_hyphen_values = true)]
    sprt: Option<(f64, f64)>,
    /// The chance that the test accepts ELO1 wrongly
    #[arg(long, default_value_t = 0.05, value_parser = parse_chance, requires = "sprt")]
    alpha: f64,
    /// The chance that the test accepts ELO0 wrongly
    #[arg(long, default_value_t = 0.05, value_parser = parse_chance, requires = "sprt")]
    beta: f64,

    /// Adjudicate a win when both engines see a lead of this many centipawns
    #[arg(long, value_parser = value_parser!(i32).range(1..))]
    win_score: Option<i32>,
    /// ...for this many moves each
    #[arg(long, default_value_t = 3, requires = "win_score", value_parser = value_parser!(u16).range(1..))]
    win_moves: u16,
    /// Adjudicate a draw when both engines' scores stay within this many centipawns
    #[arg(long, value_parser = value_parser!(i32).range(0..))]
    draw_score: Option<i32>,
    /// ...for this many moves each
    #[arg(long, default_value_t = 8, requires = "draw_score", value_parser = value_parser!(u16).range(1..))]
    draw_moves: u16,
    /// ...from this move on
    #[arg(long, default_value_t = 35, requires = "draw_score")]
    draw_from: u32,
    /// Adjudicate a draw once each engine has made this many moves
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    max_moves: Option<u32>,
    /// Adjudicate by the Syzygy tables in these folders
    #[arg(long)]
    syzygy: Option<String>,
}

fn parse_option(text: &str) -> Result<(String, String), &'static str> {
    // A line break would smuggle a second command to the engine.
    let (name, value) =
        text.split_once('=').filter(|_| !text.contains(char::is_control)).ok_or("expected NAME=VALUE on one line")?;
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}

fn parse_bounds(text: &str) -> Result<(f64, f64), String> {
    let bounds = text.split_once(',').and_then(|(low, high)| low.trim().parse().ok().zip(high.trim().parse().ok()));
    bounds
        .filter(|&(low, high)| -MAX_SPRT_ELO <= low && low < high && high <= MAX_SPRT_ELO)
        .ok_or_else(|| format!("expected two rising numbers within {MAX_SPRT_ELO} of zero, such as 0,10"))
}

fn parse_chance(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&chance| 0.0 < chance && chance < 0.5).ok_or("expected a number between 0 and 0.5")
}

fn control(
    tc: &Option<TimeControl>,
    nodes: Option<u64>,
    depth: Option<u32>,
    time: Option<Duration>,
) -> Option<Control> {
    tc.clone()
        .map(Control::Clock)
        .or(nodes.map(Control::Nodes))
        .or(depth.map(Control::Depth))
        .or(time.map(Control::MoveTime))
}

impl Args {
    fn openings(&self) -> Result<Vec<Game>> {
        let mut games = match &self.openings {
            Some(path) => {
                openings::read(path, self.opening_plies).with_context(|| format!("cannot use {}", path.display()))?
            }
            None if self.chess960 => openings::every_chess960_start(),
            None => openings::from_book(self.opening_plies)?,
        };
        openings::shuffle(&mut games, self.seed);
        Ok(games)
    }

    fn adjudication(&self) -> Result<Adjudication> {
        let tablebases = self.syzygy.as_deref().map(open_tablebases).transpose()?;
        Ok(Adjudication {
            win: self.win_score.map(|centipawns| Streak { centipawns, moves: self.win_moves.into(), from_move: 1 }),
            draw: self.draw_score.map(|centipawns| Streak {
                centipawns,
                moves: self.draw_moves.into(),
                from_move: self.draw_from,
            }),
            tablebases,
            max_moves: self.max_moves.map(|moves| moves as usize),
        })
    }

    fn conditions(&self) -> Result<Conditions> {
        let openings = self.openings()?;
        let chess960 =
            self.chess960 || openings.iter().any(|opening| opening.castling_mode() == CastlingMode::Chess960);
        let open_log = |path: &PathBuf| {
            ensure!(self.pgn.as_ref() != Some(path), "--log and --pgn need a file each");
            Transcript::open(path).with_context(|| format!("cannot use {}", path.display()))
        };
        let log = self.log.as_ref().map(open_log).transpose()?;
        let entrant = |seat: usize, own: &[(String, String)], folder: &Option<PathBuf>, odds| {
            let mode = chess960.then(|| ("UCI_Chess960".into(), "true".into()));
            Entrant {
                command: self.engine[seat].clone(),
                name: self.name.get(seat).cloned(),
                options: self.option.iter().chain(own).cloned().chain(mode).collect(),
                folder: folder.clone(),
                odds,
                transcript: log.as_ref().map(|log| log.labelled(["first", "second"][seat])),
            }
        };
        let odds = control(&self.second_tc, self.second_nodes, self.second_depth, self.second_time);
        Ok(Conditions {
            entrants: [
                entrant(0, &self.first_option, &self.first_dir, None),
                entrant(1, &self.second_option, &self.second_dir, odds),
            ],
            control: control(&self.tc, self.nodes, self.depth, self.time).context("no control was given")?,
            openings,
            has_book_openings: self.openings.is_none() && !self.chess960,
            chess960,
            adjudication: self.adjudication()?,
            margin: self.margin,
            timeout: self.timeout,
        })
    }
}

pub fn run(args: &Args) -> Result<()> {
    if args.engine.len() != 2 || args.name.len() > 2 {
        super::Cli::command()
            .error(ErrorKind::WrongNumberOfValues, "a match needs --engine twice, and --name at most twice")
            .exit();
    }
    let conditions = args.conditions()?;
    let sprt = args.sprt.map(|(elo0, elo1)| Sprt { elo0, elo1, alpha: args.alpha, beta: args.beta });
    let interrupt = interrupt::channel(Again::IsIgnored)?;
    let mut runner = Runner::new(&conditions, sprt, args.pgn.as_deref(), interrupt)?;
    let games = args.games as usize;
    let progress = Progress::start(&runner, &conditions, games, sprt)?;
    let result = runner.run(games, args.concurrency.into(), |played, standings| progress.add(played, standings));
    progress.finish();
    conditions.adjudication.tablebases.iter().flat_map(Tablebases::take_faults).for_each(|fault| complain(&fault));
    // A failure of the match is told even if nobody reads the summary.
    let printed = writeln!(stdout(), "{}", summary(&runner, &conditions, sprt));
    result?;
    if let Some((path, cause)) =
        args.log.as_ref().zip(conditions.entrants[0].transcript.as_ref().and_then(Transcript::failure))
    {
        bail!("cannot write all of the log {}: {cause}", path.display());
    }
    let complete = runner.standings.games() >= games || runner.standings.verdict.is_some();
    ensure!(complete, "interrupted{}", if args.pgn.is_some() { "; the same command resumes the match" } else { "" });
    Ok(printed?)
}
