//! The hash table's life between searches: when it is cleared, kept, resized or loaded.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use super::resources::{DEFAULT_HASH_MEGABYTES, check_memory};
use super::saver::{NO_FILE, Order, Saver};
use super::shared_table::SharedTable;
use super::{Event, Setting, Sink};
use crate::engine::nnue::Network;
use crate::engine::search::{Mode, Pool, Provenance, PvEntries, TableFile, TranspositionTable};
use crate::system::storage::has_contents;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    Searches,
    /// A file, with no search since. GUIs send `ucinewgame` and their options before the first one.
    JustLoaded,
    Loaded,
}

pub struct Hash {
    pub shared: Arc<SharedTable>,
    pub saver: Saver,
    pub never_clear: bool,
    /// A game's moves do not wake the saver while there is no file, so it hears of them when one is named.
    pub has_untold_news: bool,
    sink: Sink,
    file: PathBuf,
    origin: Origin,
    is_persistent: bool,
    /// A GUI sends its options in any order, so `PersistHash` loads only at the next game or search.
    is_load_due: bool,
}

impl Hash {
    pub fn new(network: &Arc<Network>, sink: &Sink) -> io::Result<Self> {
        let shared = Arc::new(SharedTable::new(TranspositionTable::new(DEFAULT_HASH_MEGABYTES)?, Arc::clone(network)));
        Ok(Self {
            saver: Saver::start(Arc::clone(&shared), Arc::clone(sink))?,
            shared,
            never_clear: false,
            has_untold_news: false,
            sink: Arc::clone(sink),
            file: PathBuf::new(),
            origin: Origin::Searches,
            is_persistent: false,
            is_load_due: false,
        })
    }

    pub fn megabytes(&self) -> usize {
        self.shared.table().megabytes()
    }

    pub fn has_file(&self) -> bool {
        !self.file.as_os_str().is_empty()
    }

    pub fn set_file(&mut self, file: PathBuf) {
        if file != self.file {
            self.saver.send(Order::Persist);
            self.is_load_due = true;
        }
        self.saver.send(Order::Set(Setting::HashFile(file.clone())));
        if std::mem::take(&mut self.has_untold_news) {
            self.saver.send(Order::News);
        }
        self.file = file;
    }

    pub fn set_persistent(&mut self, on: bool) {
        self.saver.send(Order::Set(Setting::PersistHash(on)));
        self.is_load_due |= on != self.is_persistent;
        self.is_persistent = on;
    }

    /// With `PersistHash`, waits until the file has all that the table has found.
    fn persist(&self) {
        self.saver.send(Order::Persist);
        self.saver.wait();
    }

    fn is_loaded(&self) -> bool {
        self.origin != Origin::Searches
    }

    pub fn clear(&mut self, pool: &Pool) {
        self.clear_or_replace(None, pool);
    }

    fn clear_or_replace(&mut self, replacement: Option<TranspositionTable>, pool: &Pool) {
        self.persist();
        self.saver.send(Order::Cleared);
        let mut table = self.shared.table_mut();
        if let Some(replacement) = replacement {
            *table = replacement;
        }
        pool.clear(&mut table);
        self.shared.notes().pv_entries = PvEntries::default();
        self.shared.notes().has_first_keys = false;
        (self.origin, self.has_untold_news) = (Origin::Searches, false);
    }

    pub fn new_game(&mut self, pool: &Pool) {
        if self.never_clear || self.origin == Origin::JustLoaded {
            self.saver.send(Order::Persist);
            pool.forget();
        } else {
            self.clear(pool);
            self.is_load_due = true;
        }
        self.load_if_due(pool);
    }

    /// The table holds the old network's evaluations, so it is cleared.
    pub fn change_network(&mut self, network: &Arc<Network>, pool: &Pool) {
        self.clear(pool);
        self.shared.notes().network = Arc::clone(network);
    }

    pub fn begin_search(&mut self, mode: Mode) {
        if self.is_loaded() {
            self.origin = Origin::Loaded;
        }
        let last_lines = std::mem::take(&mut self.shared.notes().pv_entries);
        // A game leaves its lines as the search stored them, which may be shallower than it reported.
        if mode == Mode::Analysing {
            last_lines.restore(&self.shared.table());
        }
    }

    pub fn resize(&mut self, megabytes: usize, pool: &Pool) -> io::Result<()> {
        if megabytes == self.megabytes() {
            Ok(())
        } else if self.never_clear || self.is_loaded() {
            check_memory(megabytes)?;
            let mut table = TranspositionTable::new(megabytes)?;
            pool.clear(&mut table);
            table.copy_from(&self.shared.table());
            *self.shared.table_mut() = table;
            Ok(())
        } else {
            check_memory(megabytes.saturating_sub(self.megabytes()))?;
            // The new table is only reserved until it is cleared, by when the old one is gone.
            self.clear_or_replace(Some(TranspositionTable::new(megabytes)?), pool);
            Ok(())
        }
    }

    pub fn load_if_due(&mut self, pool: &Pool) {
        if std::mem::take(&mut self.is_load_due) && self.is_persistent && has_contents(&self.file) {
            self.load(pool);
        }
    }

    pub fn load(&mut self, pool: &Pool) {
        let outcome = self.try_load(pool);
        (self.sink)(outcome.map_or_else(Event::Refusal, Event::Notice));
    }

    /// Returns what to tell the user.
    fn try_load(&mut self, pool: &Pool) -> Result<String, String> {
        if !self.has_file() {
            return Err(format!("cannot load the hash: {NO_FILE}"));
        }
        // A save that is under way may be about to replace the file.
        self.persist();
        let (name, network) = (self.file.display().to_string(), Arc::clone(&self.shared.notes().network));
        let file = TableFile::open(&self.file, Provenance::of(&network))
            .map_err(|error| format!("cannot load the hash from {name}: {error}; keeping the current table"))?;
        let saved = file.megabytes();
        self.clear(pool);
        self.shared.notes().has_first_keys = file.has_first_keys();
        file.load_into(&mut self.shared.table_mut())
            .map_err(|error| format!("cannot load all of the hash from {name}: {error}"))?;
        (self.origin, self.is_load_due) = (Origin::JustLoaded, false);
        Ok(format!("loaded {saved} MB of hash from {name} into a table of {} MB", self.megabytes()))
    }
}
