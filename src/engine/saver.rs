//! The thread that saves the hash table, so that neither a search nor a move waits for the disk.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender, at, never, select_biased, unbounded};

use super::hash::Shared;
use super::{Event, Setting, Sink};
use crate::engine::search::{Provenance, TableFile};

pub const NO_FILE: &str = "HashFile names no file";

/// What the engine's thread tells the saver, in the order of its own commands.
pub enum Order {
    /// A setting for which `concerns_saver` holds.
    Set(Setting),
    /// `early` brings the settings that are given during this search. Each comes again in its turn, after it.
    SearchBegan {
        early: Receiver<Setting>,
        is_bounded: bool,
    },
    SearchEnded,
    Cleared,
    Loaded,
    /// The sender is dropped when all earlier orders are done.
    Wait(Sender<()>),
}

pub fn concerns_saver(setting: &Setting) -> bool {
    matches!(setting, Setting::HashFile(_) | Setting::SaveHash | Setting::HashSaveInterval(_))
}

/// The way to the thread, and the thread. Taken only on drop.
pub struct Saver(Option<(Sender<Order>, JoinHandle<()>)>);

impl Saver {
    pub fn start(shared: Arc<Shared>, sink: Sink) -> io::Result<Self> {
        let (orders, inbox) = unbounded();
        let serve = move || Desk { shared, sink, plan: Plan::default() }.serve(&inbox);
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
    /// The file that the table was last loaded from or saved to.
    own_file: Option<PathBuf>,
    interval: Option<Duration>,
    due: Option<Instant>,
    is_searching: bool,
    has_news: bool,
    /// Saves that were done during a search, and are not to be done again in their turn.
    done_early: usize,
}

struct Desk {
    shared: Arc<Shared>,
    sink: Sink,
    plan: Plan,
}

impl Desk {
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
                    // The file now holds work that the table has lost.
                    Ok(Order::Cleared) => (self.plan.has_news, self.plan.own_file) = (self.plan.is_searching, None),
                    Ok(Order::Loaded) => self.plan.own_file = Some(self.plan.file.clone()),
                    Ok(Order::Wait(reached)) => drop(reached),
                    Err(_) => return,
                },
                recv(early) -> setting => match setting {
                    Ok(setting) => {
                        // A script that asks for a search and then a save wants the search's result saved too.
                        self.plan.done_early += usize::from(setting == Setting::SaveHash && !is_bounded);
                        self.apply(setting);
                    }
                    Err(_) => early = never(),
                },
                recv(timer) -> _ => self.save_on_time(),
            }
        }
    }

    fn apply(&mut self, setting: Setting) {
        match setting {
            Setting::HashFile(file) if file != self.plan.file => self.plan.file = file,
            Setting::HashSaveInterval(interval) if interval != self.plan.interval => self.plan.interval = interval,
            Setting::SaveHash => self.save(),
            _ => return,
        }
        self.wind_timer();
    }

    fn wind_timer(&mut self) {
        self.plan.due = self.plan.interval.and_then(|interval| Instant::now().checked_add(interval));
    }

    /// A user who forgets to load yesterday's analysis must not lose it to the timer.
    fn save_on_time(&mut self) {
        let Plan { file, own_file, .. } = &self.plan;
        if own_file.as_ref() != Some(file) && file.metadata().is_ok_and(|found| found.len() > 0) {
            let advice = "press Load Hash to build on it, or Save Hash to replace it";
            self.refuse(format!("cannot save the hash on a timer: {} holds other work; {advice}", file.display()));
            self.plan.has_news = self.plan.is_searching;
        } else {
            self.save();
        }
        self.wind_timer();
    }

    fn save(&mut self) {
        self.plan.has_news = self.plan.is_searching;
        if self.plan.file.as_os_str().is_empty() {
            return self.refuse(format!("cannot save the hash: {NO_FILE}"));
        }
        let table = self.shared.table();
        let (notes, name) = (self.shared.notes().clone(), self.plan.file.display());
        match TableFile::save(&self.plan.file, &table, &notes.landmarks, Provenance::of(&notes.network)) {
            Ok(()) => {
                (self.sink)(Event::Notice(format!("saved {} MB of hash to {name}", table.megabytes())));
                self.plan.own_file = Some(self.plan.file.clone());
            }
            Err(error) => self.refuse(format!("cannot save the hash to {name}: {error}")),
        }
    }

    fn refuse(&self, text: String) {
        (self.sink)(Event::Refusal(text));
    }
}
