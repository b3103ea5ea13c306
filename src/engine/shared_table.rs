//! What the engine shares with the thread that saves the hash. Searching and saving only need to read-lock the table.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use crate::engine::nnue::Network;
use crate::engine::search::{PvEntries, TranspositionTable};

pub struct SharedTable {
    table: RwLock<TranspositionTable>,
    notes: Mutex<Notes>,
}

/// What is saved beside the table.
#[derive(Clone)]
pub struct Notes {
    /// The network whose evaluations the table holds.
    pub network: Arc<Network>,
    /// From the latest search.
    pub pv_entries: PvEntries,
    /// Whether the table was loaded from a file that release 0.1.0 had a part in.
    pub has_first_keys: bool,
}

impl SharedTable {
    pub fn new(table: TranspositionTable, network: Arc<Network>) -> Self {
        Self {
            table: table.into(),
            notes: Notes { network, pv_entries: PvEntries::default(), has_first_keys: false }.into(),
        }
    }

    pub fn table(&self) -> RwLockReadGuard<'_, TranspositionTable> {
        self.table.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for any save that is under way.
    pub fn table_mut(&self) -> RwLockWriteGuard<'_, TranspositionTable> {
        self.table.write().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn notes(&self) -> MutexGuard<'_, Notes> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
