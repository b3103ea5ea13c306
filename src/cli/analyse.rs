//! `passant analyse`

mod answer;
mod live;

use std::io::{IsTerminal, Write, stdout};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use self::answer::Answer;
use self::live::Live;
use super::complain;
use super::input::{Item, Reading, Source, Tally};
use super::searching::Searching;
use crate::chess::notation::{Entry, Expectation, PgnError, draw_board, parse_san};
use crate::chess::rules::MAX_MOVES;
use crate::engine::analyst::{Analyst, Equipment, Findings};
use crate::engine::search::TableFile;
use crate::engine::{Limits, Setting};
use crate::system::interrupt::{self, Again};
use crate::tools::review::in_order;

const TIME_FOR_ONE: Duration = Duration::from_secs(3);
const TIME_IN_A_BATCH: Duration = Duration::from_secs(1);

/// Find the best lines in a position, or in each position of a file
#[derive(clap::Args)]
#[command(
    visible_alias = "analyze",
    after_help = "With no limit, one position gets 3 seconds, and each of several gets 1."
)]
pub struct Args {
    /// A FEN, a move list, a file of FEN, EPD or PGN, or - for standard input [default: the usual start]
    input: Option<String>,
    /// How many best lines to find
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=MAX_MOVES as i64))]
    lines: u32,
    /// Choose only among these moves
    #[arg(long, value_name = "MOVE", num_args = 1..)]
    moves: Vec<String>,
    /// Search until Ctrl-C
    #[arg(long, conflicts_with_all = ["depth", "nodes", "time"])]
    infinite: bool,
    /// Start from the hash saved in this file, if it exists, and save the hash there at the end
    #[arg(long, value_name = "FILE")]
    hash_file: Option<PathBuf>,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    searching: Searching,
}

/// Prints the answers and keeps the score.
struct Printer<'a> {
    args: &'a Args,
    is_batch: bool,
    tally: Tally,
    solved: usize,
    tests: usize,
}

impl Args {
    fn limits(&self, time: Duration) -> Limits {
        let default = if self.infinite { Limits::default() } else { Limits::move_time(time) };
        self.searching.limits().unwrap_or(default)
    }

    /// The limits for one entry, and what it expects.
    fn question(&self, entry: &Entry, limits: &Limits) -> Result<(Limits, Option<Expectation>), String> {
        let (game, letters) = (&entry.record.game, self.reading.letters.clone().unwrap_or_default());
        let choose = |word: &str| {
            let mv = letters
                .translate(word)
                .and_then(|word| parse_san(game.position(), &word).map_err(|error| error.to_string()));
            mv.map(|mv| game.write_move(mv)).map_err(|cause| format!("--moves {word:.24} cannot be played: {cause}"))
        };
        let words = self.moves.iter().flat_map(|words| words.split([' ', ','])).filter(|word| !word.is_empty());
        let moves = words.map(choose).collect::<Result<Vec<_>, _>>()?;
        let limits = Limits { search_moves: (!moves.is_empty()).then_some(moves), ..limits.clone() };
        Ok((limits, Expectation::of(entry, &letters)?))
    }

    /// Searches a sound item. One that asks what cannot be is made faulty.
    fn answer(
        &self,
        analyst: &mut Analyst,
        item: &mut Item,
        limits: &Limits,
        mut live: Option<Live>,
    ) -> Option<Answer> {
        if item.entry.fault.is_some() {
            return None;
        }
        let (limits, expectation) = match self.question(&item.entry, limits) {
            Ok(question) => question,
            Err(cause) => {
                item.entry.fault = Some(PgnError { line: item.entry.line, cause });
                return None;
            }
        };
        let answer = |findings: &Findings| Answer::new(item, findings, expectation.as_ref());
        let game = &item.entry.record.game;
        let show = |findings: &Findings| {
            if let Some(live) = &mut live {
                // A screen that cannot be drawn on will fail again for the result, which is when it matters.
                let _ = live.show(&format!("{}\n{}", draw_board(game.position()), answer(findings).text()));
            }
        };
        Some(answer(&analyst.search(game, &limits, show)))
    }
}

impl Printer<'_> {
    fn print(&mut self, item: &Item, answer: Option<Answer>) -> Result<()> {
        self.tally.count(item);
        let Some(answer) = answer else { return Ok(()) };
        self.tests += usize::from(answer.solved.is_some());
        self.solved += usize::from(answer.solved == Some(true));
        let text = match self.args.json {
            true => super::text::to_json(&answer),
            false if self.is_batch => format!("{}\n{}\n", answer.heading(), answer.text()),
            false if stdout().is_terminal() => {
                format!("{}\n{}", draw_board(item.entry.record.game.position()), answer.text())
            }
            false => answer.text(),
        };
        Ok(writeln!(stdout(), "{text}")?)
    }

    fn print_score(&self) -> Result<()> {
        let score = format!("Solved {} of {}", self.solved, self.tests);
        match self.tests {
            0 => {}
            _ if self.args.json => complain(&score),
            _ => writeln!(stdout(), "{score}")?,
        }
        Ok(())
    }
}

fn use_hash_file(analyst: &Analyst, path: &Path, action: Setting) -> Result<()> {
    analyst.set(Setting::HashFile(path.to_owned()))?;
    analyst.set(action).context("--hash-file")?.iter().for_each(|notice| complain(notice));
    Ok(())
}

/// One engine, with all the threads and one hash table, takes the items in turn.
fn one_by_one(
    printer: &mut Printer<'_>,
    equipment: &Equipment,
    items: impl Iterator<Item = Result<Item>>,
    limits: &Limits,
) -> Result<()> {
    let (args, is_batch, mut analyst) = (printer.args, printer.is_batch, Analyst::new(equipment)?);
    if let Some(path) = &args.hash_file {
        // Saving at once shows that the file can be written, before hours of search depend on it.
        use_hash_file(&analyst, path, if path.exists() { Setting::LoadHash } else { Setting::SaveHash })?;
    }
    let outcome = items.take_while(|_| !is_batch || !equipment.is_interrupted()).try_for_each(|item| {
        let mut item = item?;
        let answer = args.answer(&mut analyst, &mut item, limits, Live::on_a_terminal().filter(|_| !args.json));
        // A batch scores only the searches that ran their course.
        if is_batch && equipment.is_interrupted() { Ok(()) } else { printer.print(&item, answer) }
    });
    args.hash_file.iter().try_for_each(|path| use_hash_file(&analyst, path, Setting::SaveHash)).and(outcome)
}

pub fn run(args: &Args) -> Result<()> {
    let source = Source::of(args.input.as_deref().unwrap_or("startpos"));
    ensure!(!args.hash_file.as_ref().is_some_and(|path| source.is_file(path)), "--hash-file would overwrite the input");
    args.searching.tablebases()?;
    let mut items = source.items(&args.reading);
    let first: Vec<Result<Item>> = items.by_ref().take(2).collect();
    let (is_batch, items) = (first.len() > 1, first.into_iter().chain(items));
    if is_batch && args.infinite {
        bail!("--infinite takes one position, and the input has more");
    }

    let limits = args.limits(if is_batch { TIME_IN_A_BATCH } else { TIME_FOR_ONE });
    // Threads that share a search make it unrepeatable, which a limit of depth or nodes is chosen to avoid.
    let is_repeatable = !args.infinite && limits.move_time.is_none() && args.searching.threads.is_none();
    let is_side_by_side = is_batch && args.hash_file.is_none();
    let analysts = if is_side_by_side { args.searching.threads() } else { 1 };
    let threads = if is_side_by_side || is_repeatable { 1 } else { args.searching.threads() };
    let mut equipment = args.searching.equipment(analysts, threads, interrupt::channel(Again::Exits)?);
    equipment.settings.push(Setting::MultiPv(args.lines as usize));
    // The table is saved over the file, so a smaller one would lose most of it.
    let saved = args.hash_file.as_deref().filter(|_| args.searching.hash.is_none()).and_then(TableFile::megabytes_of);
    equipment.settings.extend(saved.map(|megabytes| Setting::Hash(megabytes as usize)));

    let mut printer = Printer { args, is_batch, tally: Tally::default(), solved: 0, tests: 0 };
    if is_side_by_side {
        let work = |analyst: &mut Analyst, item: Result<Item>| {
            analyst.forget();
            item.map(|mut item| (args.answer(analyst, &mut item, &limits, None), item))
        };
        in_order(&equipment, analysts, items, work, |done| {
            done.and_then(|(answer, item)| printer.print(&item, answer))
        })?;
    } else {
        one_by_one(&mut printer, &equipment, items, &limits)?;
    }
    printer.print_score()?;
    ensure!(!is_batch || !equipment.is_interrupted(), "interrupted after {} positions", printer.tally.entries);
    printer.tally.conclude("analysed")
}
