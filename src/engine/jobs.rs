//! The long commands that have been asked for, so that `stop` and `ponderhit` reach even those not yet started.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::Limits;
use crate::engine::search::Signals;

pub struct Job {
    pub signals: Signals,
    /// Whether it ends by itself.
    is_bounded: bool,
    is_done: AtomicBool,
}

impl Job {
    pub fn finish(&self) {
        self.is_done.store(true, SeqCst);
    }
}

/// The jobs that are neither done nor stopped, oldest first. Only the latest can be waiting for a signal, so a script
/// may queue any number and each command still costs the same.
#[derive(Default)]
pub struct Jobs(Mutex<VecDeque<Arc<Job>>>);

impl Jobs {
    fn open(&self) -> MutexGuard<'_, VecDeque<Arc<Job>>> {
        let mut jobs = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        while jobs.pop_front_if(|job| job.is_done.load(SeqCst)).is_some() {}
        jobs
    }

    /// An earlier job that would never end by itself makes way.
    pub fn add(&self, limits: &Limits) -> Arc<Job> {
        self.stop_unbounded();
        let signals = Signals::new(limits.ponder);
        let job = Arc::new(Job { signals, is_bounded: limits.is_bounded(), is_done: false.into() });
        self.open().push_back(Arc::clone(&job));
        job
    }

    pub fn is_busy(&self) -> bool {
        !self.open().is_empty()
    }

    pub fn stop_all(&self) {
        self.open().drain(..).for_each(|job| job.signals.stop());
    }

    pub fn stop_unbounded(&self) {
        if let Some(job) = self.open().pop_back_if(|job| !job.is_bounded || job.signals.is_pondering()) {
            job.signals.stop();
        }
    }

    pub fn ponder_hit(&self) {
        if let Some(job) = self.open().back() {
            job.signals.ponder_hit();
        }
    }
}
