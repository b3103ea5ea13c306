//! The engine's own thread: it owns the settings and the search's resources, and does one thing at a time.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use fearless_simd::Level;

use super::reporter::Reporter;
use super::{Event, Limits, Line, Setting, Sink, Statistics};
use crate::clock::{Budget, ClockManager};
use crate::eval::{Network, NetworkError};
use crate::memory::available_bytes;
use crate::rules::{Effort, Game, Move, Position};
use crate::score::{Bound, Depth, Score};
use crate::search::{self, MAX_DEPTH, Pool, Progress, SearchLimits, Signals, Table, Task, Totals, Variation};
use crate::tablebase::Tablebases;

pub const DEFAULT_HASH_MEGABYTES: usize = 16;
pub const MAX_HASH_MEGABYTES: usize = 1 << 25;
pub const MAX_THREADS: usize = 1024;
pub const DEFAULT_MOVE_OVERHEAD: Duration = Duration::from_millis(10);
/// A search for a mate gives up this many plies beyond it. Reductions can hide one at its own depth.
const MATE_SEARCH_SLACK: u32 = 22;
/// Histories, accumulators and the stack in use, with room to spare.
const MEGABYTES_PER_THREAD: usize = 8;

pub struct Core {
    sink: Sink,
    level: Level,
    network: Arc<Network>,
    /// The file that `network` came from.
    eval_file: Option<PathBuf>,
    table: Table,
    pool: Pool,
    /// With the path that they came from.
    tablebases: Option<(String, Tablebases)>,
    clock: ClockManager,
    lines: usize,
    overhead: Duration,
    debug: bool,
}

/// Refuses what the system would grant now and kill the process for later.
fn check_memory(extra_megabytes: usize) -> io::Result<()> {
    match available_bytes().map(|bytes| bytes >> 20) {
        Some(available) if extra_megabytes as u64 > available => {
            Err(io::Error::other(format!("only {available} MB more are available")))
        }
        _ => Ok(()),
    }
}

impl Core {
    pub(super) fn new(sink: Sink) -> io::Result<Self> {
        let network = Network::embedded();
        let mut core = Self {
            sink,
            level: Level::new(),
            table: Table::new(DEFAULT_HASH_MEGABYTES)?,
            pool: Pool::new(1, &network)?,
            network,
            eval_file: None,
            tablebases: None,
            clock: ClockManager::default(),
            lines: 1,
            overhead: DEFAULT_MOVE_OVERHEAD,
            debug: false,
        };
        core.new_game();
        Ok(core)
    }

    pub fn emit(&self, event: Event) {
        (self.sink)(event);
    }

    pub fn notice(&self, text: String) {
        self.emit(Event::Notice(text));
    }

    pub fn network(&self) -> &Arc<Network> {
        &self.network
    }

    pub fn evaluate(&self, position: &Position) -> Score {
        search::evaluate(Arc::clone(&self.network), self.level, position)
    }

    pub(super) fn new_game(&mut self) {
        self.pool.clear(&mut self.table);
        self.clock = ClockManager::default();
    }

    pub(super) fn apply(&mut self, setting: Setting) {
        match setting {
            Setting::Hash(megabytes) => {
                if let Err(error) = self.resize_table(megabytes.max(1)) {
                    self.notice(format!(
                        "cannot have {megabytes} MB of Hash: {error}; keeping {} MB",
                        self.table.megabytes()
                    ));
                }
            }
            Setting::Threads(threads) => {
                if let Err(error) = self.resize_pool(threads.clamp(1, MAX_THREADS)) {
                    self.notice(format!("cannot start {threads} threads: {error}; keeping {}", self.pool.threads()));
                }
            }
            Setting::ClearHash => self.pool.clear(&mut self.table),
            Setting::MultiPv(lines) => self.lines = lines.max(1),
            Setting::MoveOverhead(overhead) => self.overhead = overhead,
            Setting::SyzygyPath(path) => self.open_tablebases(path),
            Setting::EvalFile(path) => {
                if let Err(error) = self.load_network(path.clone()) {
                    let path = path.unwrap_or_default();
                    self.notice(format!(
                        "cannot load the network {}: {error}; keeping the current one",
                        path.display()
                    ));
                }
            }
            Setting::Debug(debug) => self.debug = debug,
        }
    }

    fn resize_table(&mut self, megabytes: usize) -> io::Result<()> {
        if megabytes != self.table.megabytes() {
            check_memory(megabytes.saturating_sub(self.table.megabytes()))?;
            // The new table is only reserved until it is cleared, by when the old one is gone.
            self.table = Table::new(megabytes)?;
            self.pool.clear(&mut self.table);
        }
        Ok(())
    }

    fn resize_pool(&mut self, threads: usize) -> io::Result<()> {
        if threads != self.pool.threads() {
            check_memory(threads * MEGABYTES_PER_THREAD)?;
            self.pool = Pool::new(threads, &self.network)?;
        }
        Ok(())
    }

    fn load_network(&mut self, path: Option<PathBuf>) -> Result<(), NetworkError> {
        if path != self.eval_file {
            let network = path.as_deref().map(Network::open).transpose()?.map_or_else(Network::embedded, Arc::new);
            self.pool = Pool::new(self.pool.threads(), &network)?;
            // The table holds the old network's evaluations.
            self.pool.clear(&mut self.table);
            (self.network, self.eval_file) = (network, path);
        }
        Ok(())
    }

    fn open_tablebases(&mut self, path: String) {
        if self.tablebases.as_ref().map_or("", |(current, _)| current) == path {
            return;
        }
        self.tablebases = None;
        if !path.is_empty() {
            let tablebases = Tablebases::open(&path);
            let faults = tablebases.take_faults();
            if faults.is_empty() || tablebases.files() > 0 {
                self.notice(format!(
                    "found {} tablebase files, for up to {} men",
                    tablebases.files(),
                    tablebases.max_men()
                ));
            }
            faults.into_iter().for_each(|fault| self.notice(fault));
            // With nothing found, the same path is tried again: a disk may have been plugged in.
            self.tablebases = (tablebases.files() > 0).then_some((path, tablebases));
        }
    }

    /// Searches, waits until the move may be given, and returns it.
    pub(super) fn think(&mut self, game: &Game, limits: &Limits, signals: &Signals) -> Event {
        let moves = self.root_moves(game, limits);
        let mut line =
            if moves.is_empty() { self.report_no_moves(game) } else { self.search(game, &moves, limits, signals) }
                .into_iter();
        signals.wait_for_release(!limits.is_bounded());
        Event::BestMove { best: line.next(), ponder: line.next() }
    }

    fn root_moves(&self, game: &Game, limits: &Limits) -> Vec<Move> {
        let legal = game.position().legal_moves().to_vec();
        let Some(texts) = &limits.search_moves else { return legal };
        let wanted: Vec<Move> = texts.iter().filter_map(|text| game.parse_move(text).ok()).collect();
        if wanted.is_empty() {
            self.notice("searchmoves names no legal move, so all moves are searched".into());
        }
        legal.into_iter().filter(|mv| wanted.is_empty() || wanted.contains(mv)).collect()
    }

    fn report_no_moves(&self, game: &Game) -> Vec<String> {
        let score = if game.position().in_check() { Score::mated_in(0) } else { Score::DRAW };
        let variation = Variation { moves: Vec::new(), score, bound: Bound::Exact, depth: 0, selective_depth: 0 };
        self.emit(Event::Lines(vec![Line::new(&mut game.clone(), &variation)], Statistics::default()));
        Vec::new()
    }

    fn search_limits(&mut self, limits: &Limits) -> SearchLimits {
        let by_clock = limits.clock.map(|reading| self.clock.budget(reading, self.overhead));
        let fixed = limits.move_time.map(|time| Budget::fixed(time, self.overhead));
        let budget = by_clock.into_iter().chain(fixed).reduce(Budget::and);
        if let Some(budget) = budget.filter(|_| self.debug) {
            let class = by_clock.and(self.clock.class()).map_or("fixed".into(), |class| class.to_string());
            self.notice(format!("time control {class}; {budget}"));
        }
        let depth = limits.depth.or(limits.mate.map(|moves| moves.saturating_mul(2).saturating_add(MATE_SEARCH_SLACK)));
        SearchLimits {
            depth: depth.map_or(MAX_DEPTH, |depth| depth.min(MAX_DEPTH as u32) as Depth),
            nodes: limits.nodes.unwrap_or(u64::MAX),
            mate: limits.mate.map(|moves| moves as usize),
            budget,
            ..SearchLimits::default()
        }
    }

    /// Returns the best line's moves.
    fn search(&mut self, game: &Game, moves: &[Move], limits: &Limits, signals: &Signals) -> Vec<String> {
        let limits = self.search_limits(limits);
        self.table.age();
        let reporter = Reporter::new(&self.sink, game, signals);
        let report = |progress: Progress<'_>, totals: Totals| reporter.report(progress, totals);
        let mut task = Task::new(game.positions(), moves, &self.table, signals);
        (task.limits, task.lines, task.report) = (limits, self.lines, &report);
        if game.position().is_dead(Effort::QUICK) {
            task.declare_dead();
        } else if let Some((_, tablebases)) = &self.tablebases {
            task.use_tablebases(tablebases);
        }

        let mut best = self.pool.search(self.level, &task);
        if best.is_empty() {
            self.notice("the search failed, which is a bug; playing the first legal move".into());
            best.push(Variation {
                moves: vec![moves[0]],
                score: Score::DRAW,
                bound: Bound::Exact,
                depth: 0,
                selective_depth: 0,
            });
        }
        self.tablebases
            .iter()
            .flat_map(|(_, tablebases)| tablebases.take_faults())
            .for_each(|fault| self.notice(fault));
        reporter.conclude(&best, task.totals())
    }
}
