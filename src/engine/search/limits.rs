//! When a search ends: its limits, and the signals that reach it from outside.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use crate::engine::score::Depth;
use crate::engine::time::Budget;

/// The deepest iteration. It leaves room below `MAX_PLY` for extensions and quiescence.
pub const MAX_DEPTH: Depth = 220;

/// All limits apply together, and the first that is reached ends the search.
#[derive(Clone, Copy, Debug)]
pub struct SearchLimits {
    pub depth: Depth,
    pub nodes: u64,
    /// No iteration starts after this many nodes.
    pub soft_nodes: u64,
    /// Stop at a mate in this many moves or fewer.
    pub mate: Option<usize>,
    pub budget: Option<Budget>,
}

impl Default for SearchLimits {
    fn default() -> Self {
        Self { depth: MAX_DEPTH, nodes: u64::MAX, soft_nodes: u64::MAX, mate: None, budget: None }
    }
}

/// The line to one search. It exists from the moment that the search is asked for, so no signal is ever lost.
#[derive(Debug)]
pub struct Signals {
    asked: Instant,
    /// When our clock began to run. Unset while pondering.
    clock_started: OnceLock<Instant>,
    stopped: AtomicBool,
    lock: Mutex<()>,
    changed: Condvar,
}

impl Signals {
    pub fn new(pondering: bool) -> Self {
        let asked = Instant::now();
        let clock_started = if pondering { OnceLock::new() } else { asked.into() };
        Self { asked, clock_started, stopped: AtomicBool::new(false), lock: Mutex::new(()), changed: Condvar::new() }
    }

    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
        self.notify();
    }

    pub fn ponder_hit(&self) {
        self.clock_started.get_or_init(Instant::now);
        self.notify();
    }

    fn notify(&self) {
        let _held = self.lock.lock();
        self.changed.notify_all();
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Relaxed)
    }

    pub fn is_pondering(&self) -> bool {
        self.clock_started.get().is_none()
    }

    /// Time since the search was asked for.
    pub fn elapsed(&self) -> Duration {
        self.asked.elapsed()
    }

    /// Time charged to our clock, or `None` while pondering.
    pub fn charged(&self) -> Option<Duration> {
        self.clock_started.get().map(Instant::elapsed)
    }

    /// Sleeps until the search may give its move: at once, on the ponder hit, or only on `stop` if it is `infinite`.
    pub fn wait_for_release(&self, infinite: bool) {
        let held = self.lock.lock().unwrap_or_else(PoisonError::into_inner);
        drop(self.changed.wait_while(held, |()| !self.is_stopped() && (infinite || self.is_pondering())));
    }
}
