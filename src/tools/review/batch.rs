//! A stream of jobs on every core, answered in order and in bounded memory.

use std::collections::VecDeque;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use crossbeam_channel::{Receiver, bounded, never, select};

use crate::engine::analyst::{Analyst, EngineConfig};

/// Jobs under way for each thread, so that one slow job does not leave the others idle.
const JOBS_AHEAD: usize = 8;

/// Has `threads` analysts do the `jobs`, and passes each answer to `deliver`. After an interrupt no more is delivered.
pub fn in_order<J: Send + 'static, A: Send, E: From<io::Error>>(
    config: &EngineConfig,
    threads: usize,
    jobs: impl Iterator<Item = J> + Send + 'static,
    work: impl Fn(&mut Analyst, J) -> A + Sync,
    mut deliver: impl FnMut(A) -> Result<(), E>,
) -> Result<(), E> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(io::Error::other)?;
    let analysts = (0..threads).map(|_| Analyst::new(config).map(Mutex::new)).collect::<io::Result<Vec<_>>>()?;
    // Reading may wait for ever on a pipe, so it has a thread that nobody waits for.
    let (sender, queue) = bounded(0);
    std::thread::Builder::new().spawn(move || jobs.into_iter().try_for_each(|job| sender.send(job)).is_ok())?;

    let (abandoned, no_job, no_answer) = (AtomicBool::new(false), never(), never());
    let attempt = |job| {
        let analyst = &analysts[rayon::current_thread_index().unwrap_or(0)];
        let analyst = &mut *analyst.lock().unwrap_or_else(PoisonError::into_inner);
        (!abandoned.load(Relaxed)).then(|| work(analyst, job))
    };
    pool.in_place_scope_fifo(|scope| {
        let (mut pending, mut more, mut outcome) = (VecDeque::<Receiver<Option<A>>>::new(), true, Ok(()));
        while outcome.is_ok() && (more || !pending.is_empty()) && !config.is_interrupted() {
            let has_room = more && pending.len() < threads * JOBS_AHEAD;
            select! {
                recv(if has_room { &queue } else { &no_job }) -> job => match job {
                    Ok(job) => {
                        let ((sender, answer), attempt) = (bounded(1), &attempt);
                        scope.spawn_fifo(move |_| drop(sender.send(attempt(job))));
                        pending.push_back(answer);
                    }
                    Err(_) => more = false,
                },
                recv(pending.front().unwrap_or(&no_answer)) -> answer => {
                    pending.pop_front();
                    // An answer that the interrupt cut short is not one.
                    match answer {
                        Ok(Some(answer)) if !config.is_interrupted() => outcome = deliver(answer),
                        _ => break,
                    }
                }
                recv(config.interrupt) -> _ => {}
            }
        }
        abandoned.store(true, Relaxed);
        outcome
    })
}
