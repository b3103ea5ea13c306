//! `passant book`

use std::collections::HashSet;
use std::io::{Write, stdout};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use shakmaty::Color;

use super::input::{Reading, Source, Tally};
use super::output::{Format, Guard, Kind, Output};
use crate::chess::notation::{Record, write_san};
use crate::chess::rules::Game;
use crate::engine::book::{self, Book, BookMove, Entry};
use crate::tools::book_builder::{Effort, Explorer, Results, Standards};

const BOOK: Kind = Kind { name: "book", format: Format::Polyglot };
/// The field that ends each entry.
const LEARN_BYTES: usize = 4;

/// Make a Polyglot opening book, or list a position's moves in one
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Build(Build),
    Show(Show),
}

/// Make a book from games, or with --positions by Passant's own search
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("source").required(true))]
struct Build {
    /// PGN files, or - for standard input
    #[arg(group = "source")]
    games: Vec<String>,
    /// The book to write
    #[arg(long, short)]
    out: PathBuf,
    #[command(flatten)]
    guard: Guard,
    /// How many plies deep the book may go
    #[arg(long, default_value_t = 30, value_parser = value_parser!(u16).range(1..=1000))]
    plies: u16,
    #[command(flatten)]
    reading: Reading,

    /// Keep only the moves that were played in this many games
    #[arg(long, default_value_t = 1, conflicts_with = "positions", help_heading = "From games")]
    min_games: u32,
    /// Keep only the moves of white, or of black
    #[arg(long, conflicts_with = "positions", help_heading = "From games")]
    side: Option<Color>,
    /// Weigh a move by its games alone, whoever won them
    #[arg(long, conflicts_with = "positions", help_heading = "From games")]
    ignore_results: bool,

    /// Search this many positions. The same command resumes, from OUT.journal
    #[arg(long, group = "source", value_parser = value_parser!(u32).range(1..=10_000_000), help_heading = "By search")]
    positions: Option<u32>,
    /// Where to start: a FEN, a move list, or a file of them [default: the usual start]
    #[arg(long, conflicts_with = "games", help_heading = "By search")]
    from: Option<String>,
    /// Nodes a position, after which no iteration starts
    #[arg(long, default_value_t = 100_000, value_parser = value_parser!(u64).range(1000..), conflicts_with = "games", help_heading = "By search")]
    nodes: u64,
    /// Moves to score in each position
    #[arg(long, default_value_t = 4, value_parser = value_parser!(u8).range(1..=64), conflicts_with = "games", help_heading = "By search")]
    lines: u8,
    /// The most centipawns that a book move may lose against the best
    #[arg(long, default_value_t = 20, conflicts_with = "games", help_heading = "By search")]
    margin: u16,
    /// The most centipawns that a book move may leave its player behind
    #[arg(long, default_value_t = 50, conflicts_with = "games", help_heading = "By search")]
    max_deficit: u16,
    /// Positions to search at once. It does not change the book
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u8).range(1..=32), conflicts_with = "games", help_heading = "By search")]
    threads: u8,
}

/// List the book's moves for a position
#[derive(clap::Args)]
struct Show {
    /// A FEN, a move list, a file of FEN, EPD or PGN, or - for standard input [default: the usual start]
    input: Option<String>,
    /// A Polyglot book [default: Passant's own]
    #[arg(long)]
    book: Option<PathBuf>,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
}

/// One line of `--json`. `docs/book.md` describes the keys.
#[derive(Serialize)]
struct Report {
    fen: String,
    moves: Vec<MoveReport>,
}

#[derive(Serialize)]
struct MoveReport {
    uci: String,
    san: String,
    weight: u16,
}

pub fn run(args: &Args) -> Result<()> {
    match &args.command {
        Command::Build(build) => build.run(),
        Command::Show(show) => show.run(),
    }
}

/// Passes on each game of `input`. A bad one is named, counted and skipped.
fn each_game(
    input: &str,
    reading: &Reading,
    tally: &mut Tally,
    mut take: impl FnMut(Record) -> Result<()>,
) -> Result<()> {
    for item in Source::of(input).items(reading) {
        let item = item?;
        tally.count(&item);
        if item.entry.fault.is_none() {
            take(item.entry.record)?;
        }
    }
    Ok(())
}

fn each_position(input: Option<&str>, reading: &Reading, mut take: impl FnMut(Game) -> Result<()>) -> Result<()> {
    let Some(input) = input else { return take(Game::default()) };
    let mut tally = Tally::default();
    each_game(input, reading, &mut tally, |record| take(record.game))?;
    tally.conclude("read")
}

impl Build {
    fn run(&self) -> Result<()> {
        let is_input = self.games.iter().chain(&self.from).any(|input| Source::of(input).is_file(&self.out));
        ensure!(!is_input, "{} is an input, and will not be overwritten", self.out.display());
        let output = self.guard.claim(&self.out, BOOK)?;
        if let Some(positions) = self.positions {
            return self.write(output, self.search(positions as usize)?);
        }
        let mut tally = Tally::default();
        let entries = self.count_games(&mut tally)?;
        if tally.entries > 0 {
            self.write(output, entries)?;
        }
        tally.conclude("put in the book")
    }

    fn write(&self, mut output: Output, entries: Vec<Entry>) -> Result<()> {
        let out = self.out.display();
        ensure!(!entries.is_empty(), "no move qualifies for the book, so {out} is not written");
        let (moves, positions) = (entries.len(), entries.iter().map(|entry| entry.key).collect::<HashSet<_>>().len());
        let bytes = book::to_bytes(entries);
        output.add(&bytes[..bytes.len() - LEARN_BYTES])?;
        output.finish()?;
        Ok(writeln!(stdout(), "{out}: {moves} moves in {positions} positions")?)
    }

    fn count_games(&self, tally: &mut Tally) -> Result<Vec<Entry>> {
        let mut results = Results::default();
        for input in &self.games {
            each_game(input, &self.reading, tally, |record| {
                let winner = record.winner().filter(|_| !self.ignore_results);
                results.add(&record.game, winner, self.plies.into(), self.side);
                Ok(())
            })?;
        }
        Ok(results.into_entries(self.min_games))
    }

    fn search(&self, positions: usize) -> Result<Vec<Entry>> {
        let mut starts = Vec::new();
        each_position(self.from.as_deref(), &self.reading, |game| {
            starts.push(game);
            Ok(())
        })?;
        let journal = self.out.with_added_extension("journal");
        let context = || format!("cannot use the journal {}", journal.display());
        let effort = Effort { nodes: self.nodes, lines: self.lines.into() };
        let mut explorer =
            Explorer::new(&starts, effort, self.plies.into(), self.threads.into(), &journal).with_context(context)?;
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} positions, {eta} left")?;
        let bar = ProgressBar::new(positions as u64).with_style(style);
        while explorer.grow(positions - explorer.positions()).with_context(context)? {
            bar.set_position(explorer.positions() as u64);
        }
        bar.finish_and_clear();
        Ok(explorer.entries(Standards { margin: self.margin.into(), max_deficit: self.max_deficit.into() }))
    }
}

impl Show {
    fn run(&self) -> Result<()> {
        let open = |path: &PathBuf| Book::open(path).with_context(|| format!("cannot use the book {}", path.display()));
        let mut book = self.book.as_ref().map(open).transpose()?.unwrap_or_else(Book::embedded);
        each_position(self.input.as_deref(), &self.reading, |game| {
            let describe = |BookMove { mv, weight }| MoveReport {
                uci: game.write_move(mv),
                san: write_san(game.position(), mv),
                weight,
            };
            let moves = book.moves(&game).context("cannot read the book")?.into_iter().map(describe).collect();
            let report = Report { fen: game.fen(), moves };
            let text = if self.json { serde_json::to_string(&report)? } else { report.as_text() };
            Ok(writeln!(stdout(), "{text}")?)
        })
    }
}

impl Report {
    fn as_text(&self) -> String {
        let total: f64 = self.moves.iter().map(|offer| f64::from(offer.weight)).sum();
        let row = |MoveReport { uci, san, weight }: &MoveReport| {
            format!("\n  {san:<8}{uci:<6}{weight:>6}{:>7.1}%", 100.0 * f64::from(*weight) / total)
        };
        let rows: String = self.moves.iter().map(row).collect();
        format!("{}{}", self.fen, if rows.is_empty() { "\n  not in the book" } else { &rows })
    }
}
