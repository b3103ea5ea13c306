//! The engine's own thread: it owns the settings and the search's resources, and does one thing at a time.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use fearless_simd::Level;

use super::contempt::Contempt;
use super::hash::Hash;
use super::opening::Opening;
use super::saver::Order;
use super::sparring::Strength;
use super::{Event, Opponent, Setting, Sink};
use crate::clock::ClockManager;
use crate::eval::{Network, NetworkError};
use crate::memory::available_bytes;
use crate::rules::Position;
use crate::score::Score;
use crate::search::{self, Pool};
use crate::strength;
use crate::tablebase::{Probing, Tablebases};

pub const DEFAULT_HASH_MEGABYTES: usize = 16;
pub const MAX_HASH_MEGABYTES: usize = 1 << 25;
pub const MAX_THREADS: usize = 1024;
pub const DEFAULT_MOVE_OVERHEAD: Duration = Duration::from_millis(10);
/// Histories, accumulators and the stack in use, with room to spare.
const MEGABYTES_PER_THREAD: usize = 8;

pub struct Core {
    pub(super) sink: Sink,
    pub(super) level: Level,
    network: Arc<Network>,
    /// The file that `network` came from.
    eval_file: Option<PathBuf>,
    pub(super) hash: Hash,
    pub(super) pool: Pool,
    /// With the path that they came from.
    pub(super) tablebases: Option<(String, Tablebases)>,
    pub(super) probing: Probing,
    pub(super) contempt: Contempt,
    pub(super) opening: Opening,
    pub(super) strength: Strength,
    pub(super) clock: ClockManager,
    pub(super) lines: usize,
    pub(super) overhead: Duration,
    pub(super) analyse_mode: bool,
    pub(super) debug: bool,
}

/// Refuses what the system would grant now and kill the process for later.
pub(super) fn check_memory(extra_megabytes: usize) -> io::Result<()> {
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
            hash: Hash::new(&network, &sink)?,
            sink,
            level: Level::new(),
            pool: Pool::new(1, &network)?,
            network,
            eval_file: None,
            tablebases: None,
            probing: Probing::default(),
            contempt: Contempt::default(),
            opening: Opening::default(),
            strength: Strength::default(),
            clock: ClockManager::default(),
            lines: 1,
            overhead: DEFAULT_MOVE_OVERHEAD,
            analyse_mode: false,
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
        self.hash.new_game(&self.pool);
        self.strength.new_game();
        self.clock = ClockManager::default();
    }

    pub(super) fn apply(&mut self, setting: Setting) {
        match setting {
            Setting::Hash(megabytes) => {
                if let Err(error) = self.hash.resize(megabytes.max(1), &self.pool) {
                    self.notice(format!(
                        "cannot have {megabytes} MB of Hash: {error}; keeping {} MB",
                        self.hash.megabytes()
                    ));
                }
            }
            Setting::Threads(threads) => {
                if let Err(error) = self.resize_pool(threads.clamp(1, MAX_THREADS)) {
                    self.notice(format!("cannot start {threads} threads: {error}; keeping {}", self.pool.threads()));
                }
            }
            Setting::ClearHash => self.hash.clear(&self.pool),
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
            Setting::HashFile(file) => self.hash.set_file(file),
            Setting::SaveHash | Setting::HashSaveInterval(_) => {
                self.hash.saver.send(Order::Set(setting));
                self.hash.saver.wait();
            }
            Setting::LoadHash => {
                let outcome = self.hash.load(&self.pool);
                self.notice(outcome);
            }
            Setting::NeverClearHash(on) => self.hash.never_clear = on,
            Setting::SyzygyProbeDepth(depth) => self.probing.depth = depth.into(),
            Setting::SyzygyProbeLimit(men) => self.probing.men = men,
            Setting::Syzygy50MoveRule(on) => self.probing.fifty_move_rule = on,
            Setting::AnalyseMode(on) => self.analyse_mode = on,
            Setting::Contempt(centipawns) => self.contempt.centipawns = centipawns,
            Setting::ContemptByRating(on) => self.contempt.by_rating = on,
            Setting::Opponent(opponent) => self.meet(opponent),
            Setting::LimitStrength(on) => self.set_strength(|own| own.is_limited = on),
            Setting::Elo(elo) => self.set_strength(|own| own.by_elo = strength::Level::from_elo(elo)),
            Setting::SkillLevel(skill) => self.set_strength(|own| own.by_skill = strength::Level::from_skill(skill)),
            Setting::Seed(seed) => self.strength.seed = seed,
            Setting::OwnBook(on) => self.opening.is_on = on,
            Setting::BookFile(file) => self.opening.open(file).unwrap_or_else(|refusal| self.notice(refusal)),
            Setting::BookDepth(moves) => self.opening.depth = moves,
            Setting::BestBookMove(on) => self.opening.plays_best = on,
        }
    }

    fn meet(&mut self, opponent: Option<Opponent>) {
        self.contempt.opponent = opponent;
        if let Some(Opponent { name, rating, is_computer, .. }) = self.contempt.opponent.as_ref().filter(|_| self.debug)
        {
            let kind = if *is_computer { "computer" } else { "human" };
            let rating = rating.map_or("unrated".into(), |rating| format!("rated {rating}"));
            self.notice(format!("playing {name:.80}, {kind}, {rating}; contempt {}", self.contempt.in_centipawns()));
        }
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
            let pool = Pool::new(self.pool.threads(), &network)?;
            self.strength.change_network(&network)?;
            self.pool = pool;
            self.hash.change_network(&network, &self.pool);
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
}
