//! `passant book build`

use std::collections::HashSet;
use std::io::{Write, stdout};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};

use super::selection::Selection;
use super::{each_game, each_position};
use crate::cli::input::{Reading, Source, Tally};
use crate::cli::output::{Format, Guard, Kind, Output};
use crate::engine::book::{self, Entry};
use crate::tools::book_builder::{Effort, Explorer, Results, Standards};

const BOOK: Kind = Kind { name: "book", format: Format::Polyglot };
/// The field that ends each entry.
const LEARN_BYTES: usize = 4;

/// Make a book from games, or with --positions by Passant's own search
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("source").required(true))]
pub struct Args {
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
    #[command(flatten)]
    selection: Selection,
    /// Weigh a move by its games alone, whoever won them. --player implies it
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

impl Args {
    pub fn run(&self) -> Result<()> {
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
        let (mut results, mut selected) = (Results::default(), 0);
        // Whoever prepares for a player must know the lines that the player loses with, too.
        let weighs_results = !self.ignore_results && self.selection.player.is_none();
        for input in &self.games {
            each_game(input, &self.reading, tally, |item| {
                let (record, sides) = (&item.entry.record, self.selection.sides(&item.entry.record));
                selected += usize::from(!sides.is_empty());
                results.add(&record.game, record.winner().filter(|_| weighs_results), self.plies.into(), &sides);
                Ok(())
            })?;
        }
        self.selection.check(selected)?;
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
