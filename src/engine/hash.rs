//! The hash table's life between searches: when it is cleared, kept, resized or loaded.

use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use super::resources::{DEFAULT_HASH_MEGABYTES, check_memory};
use super::saver::{NO_FILE, Order, Saver};
use super::{Setting, Sink};
use crate::engine::nnue::Network;
use crate::engine::search::{Landmarks, Pool, Provenance, Table, TableFile};

/// What the engine shares with the thread that saves it. Searching and saving both only need to read-lock the table.
pub struct Shared {
    table: RwLock<Table>,
    notes: Mutex<Notes>,
}

/// What is saved beside the table.
#[derive(Clone)]
pub struct Notes {
    /// The network whose evaluations the table holds.
    pub network: Arc<Network>,
    /// From the latest search.
    pub landmarks: Landmarks,
}

impl Shared {
    pub fn table(&self) -> RwLockReadGuard<'_, Table> {
        self.table.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for any save that is under way.
    fn table_mut(&self) -> RwLockWriteGuard<'_, Table> {
        self.table.write().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn notes(&self) -> MutexGuard<'_, Notes> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    Searches,
    /// Searches, of which some scored draws with contempt.
    Contempt,
    /// A file, with no search since. GUIs send `ucinewgame` and their options before the first one.
    JustLoaded,
    Loaded,
}

pub struct Hash {
    pub shared: Arc<Shared>,
    pub saver: Saver,
    pub never_clear: bool,
    file: PathBuf,
    origin: Origin,
}

impl Hash {
    pub fn new(network: &Arc<Network>, sink: &Sink) -> io::Result<Self> {
        let notes = Notes { network: Arc::clone(network), landmarks: Landmarks::default() };
        let shared = Arc::new(Shared { table: Table::new(DEFAULT_HASH_MEGABYTES)?.into(), notes: notes.into() });
        let saver = Saver::start(Arc::clone(&shared), Arc::clone(sink))?;
        Ok(Self { shared, saver, never_clear: false, file: PathBuf::new(), origin: Origin::Searches })
    }

    pub fn megabytes(&self) -> usize {
        self.shared.table().megabytes()
    }

    pub fn has_file(&self) -> bool {
        !self.file.as_os_str().is_empty()
    }

    pub fn set_file(&mut self, file: PathBuf) {
        self.saver.send(Order::Set(Setting::HashFile(file.clone())));
        self.file = file;
    }

    /// Whether the user has shown that the table's contents matter.
    pub fn is_precious(&self) -> bool {
        self.never_clear || matches!(self.origin, Origin::JustLoaded | Origin::Loaded)
    }

    pub fn clear(&mut self, pool: &Pool) {
        self.clear_or_replace(None, pool);
    }

    fn clear_or_replace(&mut self, replacement: Option<Table>, pool: &Pool) {
        // First, so that the timer cannot save what is left over the file.
        self.saver.send(Order::Cleared);
        self.saver.wait();
        let mut table = self.shared.table_mut();
        if let Some(replacement) = replacement {
            *table = replacement;
        }
        pool.clear(&mut table);
        self.shared.notes().landmarks = Landmarks::default();
        self.origin = Origin::Searches;
    }

    pub fn new_game(&mut self, pool: &Pool) {
        if self.never_clear || self.origin == Origin::JustLoaded { pool.forget() } else { self.clear(pool) }
    }

    /// The table holds the old network's evaluations, so it is cleared.
    pub fn change_network(&mut self, network: &Arc<Network>, pool: &Pool) {
        self.clear(pool);
        self.shared.notes().network = Arc::clone(network);
    }

    /// Analysis must not inherit the draw scores of a game that was played with contempt.
    pub fn begin_search(&mut self, pool: &Pool, is_analysis: bool, has_contempt: bool) {
        match self.origin {
            Origin::Contempt if is_analysis && !self.never_clear => self.clear(pool),
            Origin::Searches if has_contempt => self.origin = Origin::Contempt,
            Origin::JustLoaded => self.origin = Origin::Loaded,
            _ => {}
        }
        self.shared.notes().landmarks = Landmarks::default();
    }

    pub fn resize(&mut self, megabytes: usize, pool: &Pool) -> io::Result<()> {
        if megabytes == self.megabytes() {
            Ok(())
        } else if self.is_precious() {
            check_memory(megabytes)?;
            let mut table = Table::new(megabytes)?;
            pool.clear(&mut table);
            table.copy_from(&self.shared.table());
            *self.shared.table_mut() = table;
            Ok(())
        } else {
            check_memory(megabytes.saturating_sub(self.megabytes()))?;
            // The new table is only reserved until it is cleared, by when the old one is gone.
            self.clear_or_replace(Some(Table::new(megabytes)?), pool);
            Ok(())
        }
    }

    /// Returns what to tell the user.
    pub fn load(&mut self, pool: &Pool) -> Result<String, String> {
        if !self.has_file() {
            return Err(format!("cannot load the hash: {NO_FILE}"));
        }
        // A save that is under way may be about to replace the file.
        self.saver.wait();
        let (name, network) = (self.file.display().to_string(), Arc::clone(&self.shared.notes().network));
        let file = TableFile::open(&self.file, Provenance::of(&network))
            .map_err(|error| format!("cannot load the hash from {name}: {error}; keeping the current table"))?;
        let saved = file.megabytes();
        self.clear(pool);
        file.load_into(&mut self.shared.table_mut())
            .map_err(|error| format!("cannot load all of the hash from {name}: {error}"))?;
        self.origin = Origin::JustLoaded;
        self.saver.send(Order::Loaded);
        Ok(format!("loaded {saved} MB of hash from {name} into a table of {} MB", self.megabytes()))
    }
}
