//! `passant analyse`

mod answer;
mod endgame;
mod lines;
mod live;
mod pgn;

use std::io::{IsTerminal, Write, stdout};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use ratatui::crossterm::terminal;

use self::answer::Answer;
use self::endgame::Endgame;
use self::live::Live;
use super::complain;
use super::input::{Item, Reading, Source, Tally};
use super::output::{Format, Guard, Kind, Output};
use super::picking::Picking;
use super::searching::Searching;
use crate::chess::notation::{Entry, Expectation, PgnError, draw_board, parse_san};
use crate::chess::opening::{Opening, Theory};
use crate::chess::rules::MAX_MOVES;
use crate::engine::analyst::{Analyst, EngineConfig, Findings};
use crate::engine::search::TableFile;
use crate::engine::tablebase::Tablebases;
use crate::engine::{Limits, Setting};
use crate::system::interrupt::{self, Again};
use crate::tools::review::in_order;

const TIME_FOR_ONE: Duration = Duration::from_secs(3);
const TIME_IN_A_BATCH: Duration = Duration::from_secs(1);
/// The longest that the solver proves.
const MAX_MATE: i64 = 120;
/// In a pipe, a line stays on one row.
const UNWRAPPED: usize = u16::MAX as usize;
const ANALYSIS: Kind = Kind { name: "analysis", format: Format::Pgn };

/// Find the best lines in a position, or in each position of a file
#[derive(clap::Args)]
#[command(
    visible_alias = "analyze",
    after_help = "With no limit, one position gets 3 seconds, and each of several gets 1."
)]
pub struct Args {
    /// A FEN, a move list, a file of FEN, EPD or PGN, or - for standard input [default: the usual start]
    input: Option<String>,
    #[command(flatten)]
    picking: Picking,
    /// How many best lines to find
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=MAX_MOVES as i64))]
    lines: u32,
    /// Choose only among these moves
    #[arg(long, value_name = "MOVE", num_args = 1..)]
    moves: Vec<String>,
    /// Solve for a mate in this many moves or fewer. With no other limit, until it is found or disproved
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=MAX_MATE))]
    mate: Option<u32>,
    /// Search until Ctrl-C
    #[arg(long, conflicts_with_all = ["depth", "nodes", "time", "mate"])]
    infinite: bool,
    /// Start from the hash saved in this file, if it exists, and save the hash there at the end
    #[arg(long, value_name = "FILE")]
    hash_file: Option<PathBuf>,
    /// Also write the lines here as PGN
    #[arg(long, value_name = "FILE.pgn")]
    out: Option<PathBuf>,
    #[command(flatten)]
    guard: Guard,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    searching: Searching,
}

/// What is asked of one position, and what is known of it before any search.
struct Question {
    limits: Limits,
    expectation: Option<Expectation>,
    opening: Option<Opening>,
    endgame: Endgame,
}

/// What every position of a run is searched with.
struct Examiner<'a> {
    args: &'a Args,
    limits: Limits,
    tablebases: Option<Tablebases>,
}

/// Prints the answers and keeps the score.
struct Printer<'a> {
    args: &'a Args,
    is_batch: bool,
    pgn: Option<Output>,
    tally: Tally,
    answers: usize,
    solved: usize,
    tests: usize,
}

impl Args {
    fn limits(&self, time: Duration) -> Limits {
        let default = if self.infinite || self.mate.is_some() { Limits::default() } else { Limits::move_time(time) };
        Limits { mate: self.mate, ..self.searching.limits().unwrap_or(default) }
    }
}

impl Examiner<'_> {
    fn question(&self, entry: &Entry) -> Result<Question, String> {
        let (args, game) = (self.args, &entry.record.game);
        let letters = args.reading.letters.clone().unwrap_or_default();
        let choose = |word: &str| {
            let mv = letters
                .translate(word)
                .and_then(|word| parse_san(game.position(), &word).map_err(|error| error.to_string()));
            mv.map_err(|cause| format!("--moves {word:.24} cannot be played: {cause}"))
        };
        let words = args.moves.iter().flat_map(|words| words.split([' ', ','])).filter(|word| !word.is_empty());
        let chosen = words.map(choose).collect::<Result<Vec<_>, _>>()?;
        let mut moves = game.position().legal_moves();
        moves.retain(|mv| chosen.is_empty() || chosen.contains(mv));
        let search_moves = (!chosen.is_empty()).then(|| moves.iter().map(|&mv| game.write_move(mv)).collect());
        let endgame = |tablebases| Endgame::of(tablebases, game, &moves, args.lines as usize);
        Ok(Question {
            limits: Limits { search_moves, ..self.limits.clone() },
            expectation: Expectation::of(entry, &letters)?,
            opening: Theory::of(game).map(|theory| theory.opening),
            endgame: self.tablebases.as_ref().and_then(endgame).unwrap_or_default(),
        })
    }

    /// Searches a sound item. One that asks what cannot be is made faulty.
    fn answer(&self, analyst: &mut Analyst, item: &mut Item, mut live: Option<Live>) -> Option<Answer> {
        if item.entry.fault.is_some() {
            return None;
        }
        let question = match self.question(&item.entry) {
            Ok(question) => question,
            Err(cause) => {
                item.entry.fault = Some(PgnError { line: item.entry.line, cause });
                return None;
            }
        };
        let answer = |findings: &Findings| Answer::new(item, findings, &question);
        let game = &item.entry.record.game;
        let mut known = Findings::default();
        analyst.search(game, &question.limits, |latest| {
            known = lines::carry_on(latest, &known);
            if let Some(live) = &mut live {
                // A screen that cannot be drawn on will fail again for the result, which is when it matters.
                let _ = live.show(&format!("{}\n{}", draw_board(game.position()), answer(&known).text(UNWRAPPED)));
            }
        });
        Some(answer(&known))
    }
}

impl Printer<'_> {
    fn print(&mut self, item: &Item, answer: Option<Answer>) -> Result<()> {
        self.tally.count(item);
        let Some(answer) = answer else { return Ok(()) };
        self.answers += 1;
        self.tests += usize::from(answer.solved.is_some());
        self.solved += usize::from(answer.solved == Some(true));
        if let Some(pgn) = &mut self.pgn {
            pgn.add(answer.pgn(&item.entry.record))?;
        }
        let columns = stdout().is_terminal().then(|| terminal::size().ok()).flatten().filter(|&(width, _)| width > 0);
        let lines = || answer.text(columns.map_or(UNWRAPPED, |(width, _)| width.into()));
        let text = match self.args.json {
            true => super::text::to_json(&answer),
            false if self.is_batch => format!("{}\n{}\n", answer.heading(), lines()),
            false if stdout().is_terminal() => {
                format!("{}\n{}", draw_board(item.entry.record.game.position()), lines())
            }
            false => lines(),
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
    config: &EngineConfig,
    items: impl Iterator<Item = Result<Item>>,
    examiner: &Examiner<'_>,
) -> Result<()> {
    let (args, is_batch, mut analyst) = (printer.args, printer.is_batch, Analyst::new(config)?);
    if let Some(path) = &args.hash_file {
        // Saving at once shows that the file can be written, before hours of search depend on it.
        use_hash_file(&analyst, path, if path.exists() { Setting::LoadHash } else { Setting::SaveHash })?;
    }
    let outcome = items.take_while(|_| !is_batch || !config.is_interrupted()).try_for_each(|item| {
        let mut item = item?;
        let answer = examiner.answer(&mut analyst, &mut item, Live::on_a_terminal().filter(|_| !args.json));
        // A batch scores only the searches that ran their course.
        if is_batch && config.is_interrupted() { Ok(()) } else { printer.print(&item, answer) }
    });
    args.hash_file.iter().try_for_each(|path| use_hash_file(&analyst, path, Setting::SaveHash)).and(outcome)
}

pub fn run(args: &Args) -> Result<()> {
    let source = Source::of(args.input.as_deref().unwrap_or("startpos"));
    ensure!(!args.hash_file.as_ref().is_some_and(|path| source.is_file(path)), "--hash-file would overwrite the input");
    if let Some(path) = &args.out {
        ensure!(!source.is_file(path), "--out would overwrite the input");
        ensure!(args.hash_file.as_ref() != Some(path), "--out and --hash-file need a file each");
    }
    let tablebases = args.searching.tablebases()?;
    let mut items = args.picking.of(source.items(&args.reading));
    let first: Vec<Result<Item>> = items.by_ref().take(2).collect();
    let (is_batch, items) = (first.len() > 1, first.into_iter().chain(items));
    if is_batch && args.infinite {
        bail!("--infinite takes one position, and the input has more; --game N chooses one");
    }

    let limits = args.limits(if is_batch { TIME_IN_A_BATCH } else { TIME_FOR_ONE });
    // Threads that share a search make it unrepeatable, which a limit of depth or nodes is chosen to avoid.
    let is_repeatable = !args.infinite && limits.move_time.is_none() && args.searching.threads.is_none();
    let is_side_by_side = is_batch && args.hash_file.is_none();
    let analysts = if is_side_by_side { args.searching.threads() } else { 1 };
    let threads = if is_side_by_side || is_repeatable { 1 } else { args.searching.threads() };
    let mut config = args.searching.engine_config(analysts, threads, interrupt::channel(Again::Exits)?);
    config.settings.push(Setting::MultiPv(args.lines as usize));
    // The table is saved over the file, so a smaller one would lose most of it.
    let saved = args.hash_file.as_deref().filter(|_| args.searching.hash.is_none()).and_then(TableFile::megabytes_of);
    config.settings.extend(saved.map(|megabytes| Setting::Hash(megabytes as usize)));

    let pgn = args.out.as_ref().map(|path| args.guard.claim(path, ANALYSIS)).transpose()?;
    let examiner = Examiner { args, limits, tablebases };
    let mut printer = Printer { args, is_batch, pgn, tally: Tally::default(), answers: 0, solved: 0, tests: 0 };
    if is_side_by_side {
        let work = |analyst: &mut Analyst, item: Result<Item>| {
            analyst.forget();
            item.map(|mut item| (examiner.answer(analyst, &mut item, None), item))
        };
        in_order(&config, analysts, items, work, |done| done.and_then(|(answer, item)| printer.print(&item, answer)))?;
    } else {
        one_by_one(&mut printer, &config, items, &examiner)?;
    }
    printer.print_score()?;
    ensure!(!is_batch || !config.is_interrupted(), "interrupted after {} positions", printer.tally.entries);
    // A run with nothing to show leaves an earlier file as it is.
    printer.pgn.filter(|_| printer.answers > 0).map(Output::finish).transpose()?;
    printer.tally.conclude("analysed")
}
