//! The thread that saves the hash table, so that neither a search nor a move waits for the disk.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender, at, never, select_biased, unbounded};

use super::shared_table::SharedTable;
use super::{Event, Setting, Sink};
use crate::engine::search::{Provenance, TableFile};

pub const NO_FILE: &str = "HashFile names no file";

/// What the engine's thread tells the saver, in the order of its own commands.
pub enum Order {
    /// `PersistHash`, or a setting for which `concerns_saver` holds.
    Set(Setting),
    /// `early` brings the settings that are given during this search. Each comes again in its turn, after it.
    SearchBegan {
        early: Receiver<Setting>,
        is_bounded: bool,
    },
    SearchEnded,
    /// There were searches that the saver was not told of.
    News,
    Cleared,
    /// With `PersistHash`, saves whatever is new.
    Persist,
    /// The sender is dropped when all earlier orders are done.
    Wait(Sender<()>),
}

pub fn concerns_saver(setting: &Setting) -> bool {
    matches!(setting, Setting::HashFile(_) | Setting::SaveHash | Setting::HashSaveInterval(_))
}

/// The way to the thread, and the thread. Taken only on drop.
pub struct Saver(Option<(Sender<Order>, JoinHandle<()>)>);

impl Saver {
    pub fn start(shared: Arc<SharedTable>, sink: Sink) -> io::Result<Self> {
        let (orders, inbox) = unbounded();
        let serve = move || SaverThread { shared, sink, plan: Plan::default() }.serve(&inbox);
        Ok(Self(Some((orders, std::thread::Builder::new().name("saver".into()).spawn(serve)?))))
    }

    pub fn send(&self, order: Order) {
        if let Some((orders, _)) = &self.0 {
            // The thread outlives this handle, so the channel is open.
            let _ = orders.send(order);
        }
    }

    pub fn wait(&self) {
        let (reached, done) = unbounded();
        self.send(Order::Wait(reached));
        let _ = done.recv();
    }
}

/// A save that is under way is finished.
impl Drop for Saver {
    fn drop(&mut self) {
        if let Some((orders, thread)) = self.0.take() {
            drop(orders);
            let _ = thread.join();
        }
    }
}

#[derive(Default)]
struct Plan {
    file: PathBuf,
    is_persistent: bool,
    interval: Option<Duration>,
    due: Option<Instant>,
    is_searching: bool,
    has_news: bool,
    /// `PersistHash` tries a failed save again. The timer waits for more news, so as not to complain for ever.
    has_failed: bool,
    /// Saves that were done during a search, and are not to be done again in their turn.
    done_early: usize,
}

struct SaverThread {
    shared: Arc<SharedTable>,
    sink: Sink,
    plan: Plan,
}

impl SaverThread {
    fn serve(&mut self, inbox: &Receiver<Order>) {
        let (mut early, mut is_bounded, mut file_in_turn) = (never(), false, PathBuf::new());
        loop {
            let timer = self.plan.due.filter(|_| self.plan.has_news).map_or_else(never, at);
            select_biased! {
                recv(inbox) -> order => match order {
                    Ok(Order::Set(Setting::SaveHash)) if self.plan.done_early > 0 => self.plan.done_early -= 1,
                    Ok(Order::Set(setting)) => self.apply(setting),
                    Ok(Order::SearchBegan { early: settings, is_bounded: bounded }) => {
                        (early, is_bounded, file_in_turn) = (settings, bounded, self.plan.file.clone());
                        (self.plan.is_searching, self.plan.has_news) = (true, true);
                    }
                    Ok(Order::SearchEnded) => {
                        (early, self.plan.is_searching) = (never(), false);
                        // A file that was named early must not catch the orders that were given before it.
                        self.plan.file.clone_from(&file_in_turn);
                    }
                    Ok(Order::News) => self.plan.has_news = true,
                    Ok(Order::Cleared) => (self.plan.has_news, self.plan.has_failed) = (self.plan.is_searching, false),
                    Ok(Order::Persist) => self.persist(),
                    Ok(Order::Wait(reached)) => drop(reached),
                    Err(_) => return self.persist(),
                },
                recv(early) -> setting => match setting {
                    Ok(setting) => {
                        // A script that asks for a search and then a save wants the search's result saved too.
                        self.plan.done_early += usize::from(setting == Setting::SaveHash && !is_bounded);
                        self.apply(setting);
                    }
                    Err(_) => early = never(),
                },
                recv(timer) -> _ => self.apply(Setting::SaveHash),
            }
        }
    }

    fn apply(&mut self, setting: Setting) {
        match setting {
            Setting::HashFile(file) if file != self.plan.file => self.plan.file = file,
            Setting::HashSaveInterval(interval) if interval != self.plan.interval => self.plan.interval = interval,
            Setting::SaveHash => self.save(),
            Setting::PersistHash(on) => self.plan.is_persistent = on,
            _ => return,
        }
        self.wind_timer();
    }

    fn wind_timer(&mut self) {
        self.plan.due = self.plan.interval.and_then(|interval| Instant::now().checked_add(interval));
    }

    fn persist(&mut self) {
        if self.plan.is_persistent
            && (self.plan.has_news || self.plan.has_failed)
            && !self.plan.file.as_os_str().is_empty()
        {
            self.save();
        }
    }

    fn save(&mut self) {
        let outcome = self.try_save();
        (self.plan.has_news, self.plan.has_failed) = (self.plan.is_searching, outcome.is_err());
        (self.sink)(outcome.map_or_else(Event::Refusal, Event::Notice));
    }

    /// Returns what to tell the user.
    fn try_save(&self) -> Result<String, String> {
        if self.plan.file.as_os_str().is_empty() {
            return Err(format!("cannot save the hash: {NO_FILE}"));
        }
        let table = self.shared.table();
        let (notes, name) = (self.shared.notes().clone(), self.plan.file.display());
        let mut provenance = Provenance::of(&notes.network);
        provenance.has_first_keys = notes.has_first_keys;
        let megabytes = TableFile::save(&self.plan.file, &table, &notes.pv_entries, provenance)
            .map_err(|error| format!("cannot save the hash to {name}: {error}"))?;
        Ok(format!("saved {megabytes} MB of hash to {name}"))
    }
}
