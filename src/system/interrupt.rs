//! Ctrl-C and the other signals that ask a program to stop, turned into something that it can wait on.

use std::io;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, bounded};

use super::replacement;

/// The exit status that shells give a program ended by Ctrl-C.
const INTERRUPTED: i32 = 130;
/// Signals this close together count as one. `timeout` sends each twice: to its child, and to the child's group.
const ECHO: Duration = Duration::from_secs(1);

type Handler = Box<dyn FnMut() + Send>;

/// With none, a signal ends the process.
static HANDLER: Mutex<Option<Handler>> = Mutex::new(None);
static IS_LISTENING: Mutex<bool> = Mutex::new(false);

/// What a second signal does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Again {
    Exits,
    /// For a program that has children to see off first.
    IsIgnored,
}

/// A channel that the first signal closes, so that any number of threads can wait on it.
pub fn channel(again: Again) -> io::Result<Receiver<()>> {
    let (sender, interrupt) = bounded(0);
    let mut sender = Some(sender);
    on_signal(move || {
        if sender.take().is_none() && again == Again::Exits {
            exit();
        }
    })?;
    Ok(interrupt)
}

/// Ends the process at once, as Ctrl-C would have.
pub fn exit() -> ! {
    replacement::abandon_all();
    std::process::exit(INTERRUPTED)
}

/// Calls `handler` on a thread of its own at each signal, which then no longer ends the process.
pub fn on_signal(mut handler: impl FnMut() + Send + 'static) -> io::Result<()> {
    let mut last: Option<Instant> = None;
    *HANDLER.lock().unwrap_or_else(PoisonError::into_inner) = Some(Box::new(move || {
        if last.is_none_or(|last| last.elapsed() > ECHO) {
            last = Some(Instant::now());
            handler();
        }
    }));
    listen()
}

/// From now on, a signal that ends the process removes its half-written files first.
pub fn listen() -> io::Result<()> {
    let mut is_listening = IS_LISTENING.lock().unwrap_or_else(PoisonError::into_inner);
    if !*is_listening {
        start_listener()?;
        *is_listening = true;
    }
    Ok(())
}

/// Returns whether there was a handler to call.
fn call_handler() -> bool {
    HANDLER.lock().unwrap_or_else(PoisonError::into_inner).as_mut().map(|handler| handler()).is_some()
}

#[cfg(unix)]
fn start_listener() -> io::Result<()> {
    use std::io::IsTerminal;

    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

    // A program with no terminal leaves the hang-up as it found it, or it would undo `nohup`.
    let has_terminal = io::stdin().is_terminal() || io::stdout().is_terminal() || io::stderr().is_terminal();
    let heeded = [SIGINT, SIGTERM, SIGQUIT].into_iter().chain(has_terminal.then_some(SIGHUP));
    let mut signals = signal_hook::iterator::Signals::new(heeded)?;
    let serve = move || {
        if let Some(signal) = signals.forever().find(|_| !call_handler()) {
            replacement::abandon_all();
            // A shell ends its loop only if the child dies of the signal itself.
            let _ = signal_hook::low_level::emulate_default_handler(signal);
            std::process::exit(INTERRUPTED);
        }
    };
    std::thread::Builder::new().name("signals".into()).spawn(serve).map(drop)
}

#[cfg(not(unix))]
fn start_listener() -> io::Result<()> {
    let serve = || {
        if !call_handler() {
            exit();
        }
    };
    ctrlc::set_handler(serve).map_err(io::Error::other)
}
