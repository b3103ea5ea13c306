//! Owns the settings and the search's resources, and does one thing at a time, on one of the search's threads.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use fearless_simd::Level as InstructionSet;

use super::contempt::Contempt;
use super::hash::Hash;
use super::opening::Opening;
use super::strength::Strength;
use super::{Event, Sink};
use crate::chess::rules::Position;
use crate::engine::nnue::Network;
use crate::engine::score::Score;
use crate::engine::search::{self, DEFAULT_OPTIMISM, Pool};
use crate::engine::tablebase::{Probing, Tablebases};
use crate::engine::time::ClockManager;

pub const DEFAULT_MOVE_OVERHEAD: Duration = Duration::from_millis(10);

pub struct Core {
    pub(super) sink: Sink,
    pub(super) instruction_set: InstructionSet,
    pub(super) network: Arc<Network>,
    /// The file that `network` came from.
    pub(super) eval_file: Option<PathBuf>,
    pub(super) hash: Hash,
    pub(super) pool: Pool,
    /// With the path that they came from.
    pub(super) tablebases: Option<(String, Tablebases)>,
    pub(super) probing: Probing,
    pub(super) contempt: Contempt,
    pub(super) optimism: u32,
    pub(super) opening: Opening,
    pub(super) strength: Strength,
    pub(super) clock: ClockManager,
    pub(super) lines: usize,
    pub(super) overhead: Duration,
    pub(super) analyse_mode: bool,
    pub(super) debug: bool,
    /// Whether the latest search was on a clock, so that the next one may be too.
    pub(super) is_playing: bool,
}

impl Core {
    pub(super) fn new(sink: Sink) -> io::Result<Self> {
        let network = Network::embedded();
        let mut core = Self {
            hash: Hash::new(&network, &sink)?,
            sink,
            instruction_set: InstructionSet::new(),
            pool: Pool::new(1, &network)?,
            network,
            eval_file: None,
            tablebases: None,
            probing: Probing::default(),
            contempt: Contempt::default(),
            optimism: DEFAULT_OPTIMISM,
            opening: Opening::default(),
            strength: Strength::default(),
            clock: ClockManager::default(),
            lines: 1,
            overhead: DEFAULT_MOVE_OVERHEAD,
            analyse_mode: false,
            debug: false,
            is_playing: false,
        };
        core.new_game();
        Ok(core)
    }

    pub(super) fn emit(&self, event: Event) {
        (self.sink)(event);
    }

    pub(super) fn notice(&self, text: String) {
        self.emit(Event::Notice(text));
    }

    pub(super) fn refuse(&self, text: String) {
        self.emit(Event::Refusal(text));
    }

    pub fn network(&self) -> &Arc<Network> {
        &self.network
    }

    pub fn evaluate(&self, position: &Position) -> Score {
        search::evaluate(Arc::clone(&self.network), self.instruction_set, position)
    }

    pub(super) fn new_game(&mut self) {
        self.hash.new_game(&self.pool);
        self.strength.new_game();
        self.clock = ClockManager::default();
    }
}
