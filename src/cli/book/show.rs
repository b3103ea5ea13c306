//! `passant book show`

use std::collections::{HashMap, HashSet};
use std::io::{Write, stdout};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;

use super::selection::Selection;
use super::survey::Survey;
use super::{each_game, each_position};
use crate::chess::notation::write_san;
use crate::chess::rules::Key;
use crate::cli::input::{Reading, Tally};
use crate::cli::text::to_json;
use crate::engine::book::{Book, BookMove};

/// List a position's moves in a book, or its moves, results and games in PGN files
#[derive(clap::Args)]
pub struct Args {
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
    #[command(flatten)]
    selection: Selection,
    /// Look in these PGN files, and not in a book
    #[arg(long, value_name = "FILE.pgn", num_args = 1.., conflicts_with = "book")]
    games: Vec<String>,
    /// How many of the position's games to list
    #[arg(long, value_name = "N", default_value_t = 20, requires = "games")]
    list: usize,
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

fn open(path: &Path) -> Result<Book> {
    let is_pgn = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pgn"));
    let advice = if is_pgn { " (PGN goes after --games)" } else { "" };
    Book::open(path).with_context(|| format!("cannot use the book {}{advice}", path.display()))
}

impl Args {
    pub fn run(&self) -> Result<()> {
        if self.games.is_empty() { self.show_book() } else { self.show_games() }
    }

    fn show_book(&self) -> Result<()> {
        let mut book = self.book.as_deref().map(open).transpose()?.unwrap_or_else(Book::embedded);
        each_position(self.input.as_deref(), &self.reading, |game| {
            let describe = |BookMove { mv, weight }| MoveReport {
                uci: game.write_move(mv),
                san: write_san(game.position(), mv),
                weight,
            };
            let moves = book.moves(&game).context("cannot read the book")?.into_iter().map(describe).collect();
            let report = Report { fen: game.fen(), moves };
            Ok(writeln!(stdout(), "{}", if self.json { to_json(&report) } else { report.as_text() })?)
        })
    }

    /// The games are read once, however many positions are asked about.
    fn show_games(&self) -> Result<()> {
        let (mut asked, mut surveys) = (Vec::new(), HashMap::<Key, Survey>::new());
        let positions_read = each_position(self.input.as_deref(), &self.reading, |game| {
            asked.push(game.position().key());
            surveys.insert(game.position().key(), Survey::new(&game));
            Ok(())
        });
        let (mut tally, mut selected) = (Tally::default(), 0);
        for input in self.games.iter().filter(|_| !asked.is_empty()) {
            each_game(input, &self.reading, &mut tally, |item| {
                if !self.selection.sides(&item.entry.record).is_empty() {
                    selected += 1;
                    let mut met = HashSet::new();
                    for (ply, position) in item.entry.record.game.positions().iter().enumerate() {
                        let survey = surveys.get_mut(&position.key()).filter(|_| met.insert(position.key()));
                        survey.into_iter().for_each(|survey| survey.add(&item, ply, self.list));
                    }
                }
                Ok(())
            })?;
        }
        for survey in asked.iter().map(|key| &surveys[key]) {
            self.selection.check(selected)?;
            writeln!(stdout(), "{}", if self.json { to_json(survey) } else { survey.as_text() })?;
        }
        positions_read.and_then(|()| tally.conclude("read"))
    }
}
