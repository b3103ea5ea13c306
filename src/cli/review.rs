//! `passant review`

mod destinations;
mod folder;
mod outputs;
mod player;
mod sources;
mod terminal;

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, ensure};
use crossbeam_channel::Receiver;

use self::destinations::Destinations;
use self::outputs::Outputs;
use self::terminal::Terminal;
use super::input::{Item, Reading, Source, Tally};
use super::output::cannot_write;
use super::searching::Searching;
use crate::engine::Limits;
use crate::engine::analyst::Analyst;
use crate::system::interrupt::{self, Again};
use crate::tools::review::{
    Assessment, Examiner, Journal, PlayerTotals, Report, in_order, remove_annotations, stretches,
};

/// A game of 40 moves then takes 7 million nodes, and 21 million more if every move gets a second look.
const DEFAULT_NODES: u64 = 80_000;

/// Mark each game's inaccuracies, mistakes and blunders, and say why
#[derive(clap::Args, Default)]
#[command(after_help = format!("With no limit, each position gets {DEFAULT_NODES} nodes. A doubtful move gets three times the limit."))]
pub struct Args {
    /// Files of games, folders of .pgn files, a move list, or - for standard input
    #[arg(required = true)]
    games: Vec<PathBuf>,
    /// Print one JSON object a line, in place of the summary
    #[arg(long)]
    json: bool,
    /// Say what this player should study, and list and practise only their mistakes
    #[arg(long, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    player: Option<String>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    destinations: Destinations,
    #[command(flatten)]
    searching: Searching,
}

/// Some moves of a game: the unit of work. A game's last moves come first.
struct Stretch {
    item: Arc<Item>,
    plies: Range<usize>,
    assessments: Vec<Assessment>,
    /// Whether the assessments came from the journal.
    is_recalled: bool,
}

/// The thread that reads looks games up in it, and the one that writes adds them.
#[derive(Clone)]
struct SharedJournal(Arc<Mutex<Option<Journal>>>);

impl SharedJournal {
    fn lock(&self) -> MutexGuard<'_, Option<Journal>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Where finished work goes.
struct ResultSink<'a> {
    destinations: &'a Destinations,
    journal: SharedJournal,
    outputs: Outputs,
    terminal: Terminal,
    player: Option<PlayerTotals>,
    tally: Tally,
    /// Whether an input could not be read to its end.
    is_input_missing: bool,
    /// Those of the game in hand so far, the last first.
    assessments: Vec<Assessment>,
}

fn cut_up(mut item: Item, journal: &SharedJournal) -> Vec<Stretch> {
    remove_annotations(&mut item.entry.record);
    let (item, mut journal) = (Arc::new(item), journal.lock());
    let game = &item.entry.record.game;
    let stretch =
        |plies, assessments, is_recalled| Stretch { item: Arc::clone(&item), plies, assessments, is_recalled };
    match journal.as_mut().and_then(|journal| journal.recall(game)) {
        Some(assessments) => vec![stretch(0..game.plies(), assessments, true)],
        None => stretches(game.plies()).map(|plies| stretch(plies, Vec::new(), false)).collect(),
    }
}

impl ResultSink<'_> {
    fn receive(&mut self, stretch: Result<Stretch>) -> Result<()> {
        let Stretch { item, plies, assessments, is_recalled } = match stretch {
            Ok(stretch) => stretch,
            Err(error) => {
                self.terminal.suspend(|| self.tally.count_failure(&error));
                self.is_input_missing = true;
                return Ok(());
            }
        };
        self.terminal.advance(plies.len(), is_recalled);
        self.assessments.extend(assessments.into_iter().rev());
        if plies.start > 0 {
            return Ok(());
        }
        let (assessments, game): (Vec<_>, _) = (self.assessments.drain(..).rev().collect(), &item.entry.record.game);
        if let Some(journal) = self.journal.lock().as_mut().filter(|_| !is_recalled) {
            let complaint = || cannot_write(&self.destinations.journal().unwrap_or_default());
            journal.record(game, &assessments).with_context(complaint)?;
        }
        let mut report = Report::new(item.file.as_deref(), item.number, &item.entry, &assessments);
        self.player.iter_mut().for_each(|player| player.add(self.outputs.games + 1, &mut report));
        self.outputs.add(&item.entry, &report)?;
        self.terminal.suspend(|| self.tally.count(&item));
        self.terminal.print_game(&report, is_recalled)
    }

    /// Closes the outputs and prints the player's totals. It is an error if anything was left undone.
    fn conclude(self, is_complete: bool) -> Result<()> {
        // The journal is closed here, since some systems cannot remove an open file.
        let had_work = self.journal.lock().take().map(|journal| journal.had_work());
        let (games, resumes) = (self.outputs.games, had_work.is_some());
        self.outputs.finish(self.player.as_ref(), is_complete && !self.is_input_missing)?;
        // A mistyped input must not cost an interrupted review its work.
        let is_needed = !is_complete || self.is_input_missing && had_work == Some(true);
        if let Some(path) = self.destinations.journal().filter(|_| !is_needed && !self.destinations.keeps_journal()) {
            std::fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
        }
        if let Some(player) = self.player.as_ref().filter(|player| player.games > 0) {
            self.terminal.print_player(player)?;
        }
        let plural = if games == 1 { "" } else { "s" };
        let advice = if resumes { "; the same command goes on from there" } else { "" };
        ensure!(is_complete, "interrupted after {games} game{plural}{advice}");
        if let Some(player) = self.player.filter(|player| player.games == 0 && games > 0) {
            return Err(player::unknown(&player));
        }
        self.tally.conclude("reviewed to the end")
    }
}

fn read_all(sources: &[Source], reading: &Reading) -> impl Iterator<Item = Result<Item>> + Send + use<> {
    let (sources, reading) = (sources.to_vec(), reading.clone());
    sources.into_iter().flat_map(move |source| source.items(&reading))
}

/// `listen` is called when there begins to be work that an interrupt should keep.
fn review(args: &Args, listen: impl FnOnce() -> io::Result<Receiver<()>>) -> Result<()> {
    let sources = sources::gather(&args.games, &args.destinations)?;
    let limits = args.searching.limits().unwrap_or(Limits::nodes(DEFAULT_NODES));
    let examiner = Examiner {
        limits,
        tablebases: args.searching.tablebases()?,
        prepares_practice: args.destinations.has_practice(),
    };
    let (player, can_preview) =
        (args.player.as_deref().map(PlayerTotals::new), sources.iter().all(Source::can_be_read_twice));
    let (mut items, mut held) = (read_all(&sources, &args.reading), Vec::new());
    match &player {
        Some(player) if can_preview => player::find(player, read_all(&sources, &args.reading))?,
        Some(player) => held = player::find_holding(player, &mut items)?,
        None => {}
    }
    let outputs = Outputs::claim(&args.destinations)?;
    if let Some(folder) = outputs.folder.as_ref().filter(|_| can_preview) {
        let title = |item: Item| Report::new(None, item.number, &item.entry, &[]).title();
        folder.check_pages(read_all(&sources, &args.reading).flatten().map(title))?;
    }

    let threads = args.searching.threads();
    let config = args.searching.engine_config(threads, 1, listen()?);
    let journal = args.destinations.open_journal(examiner.describe())?;
    let mut sink = ResultSink {
        destinations: &args.destinations,
        terminal: Terminal::start(&sources, &args.reading, args.json, journal.is_some())?,
        journal: SharedJournal(Arc::new(Mutex::new(journal))),
        outputs,
        player,
        tally: Tally::default(),
        is_input_missing: false,
        assessments: Vec::new(),
    };
    let journal = sink.journal.clone();
    let jobs = held.into_iter().chain(items).flat_map(move |item| match item {
        Ok(item) => cut_up(item, &journal).into_iter().map(Ok).collect(),
        Err(error) => vec![Err(error)],
    });
    let work = |analyst: &mut Analyst, mut job: Result<Stretch>| {
        if let Some(stretch) = job.as_mut().ok().filter(|stretch| !stretch.is_recalled) {
            stretch.assessments = examiner.assess(analyst, &stretch.item.entry.record.game, stretch.plies.clone());
        }
        job
    };
    let outcome = in_order(&config, threads, jobs, work, |stretch| sink.receive(stretch));
    sink.terminal.finish();
    outcome?;

    sink.conclude(!config.is_interrupted())
}

pub fn run(args: &Args) -> Result<()> {
    review(args, || interrupt::channel(Again::Exits))
}

/// Prints the summary of each game in `path`, at the default effort. Ctrl-C is left to the caller.
pub(super) fn review_file(path: &Path) -> Result<()> {
    review(&Args { games: vec![path.to_owned()], ..Args::default() }, || Ok(crossbeam_channel::never()))
}
