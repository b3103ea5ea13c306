//! Ctrl-C and the other signals that ask a program to stop, turned into something that it can wait on.

use std::io;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, bounded};

/// The exit status that shells give a program ended by Ctrl-C.
const INTERRUPTED: i32 = 130;
/// Signals this close together count as one. `timeout` sends each twice: to its child, and to the child's group.
const ECHO: Duration = Duration::from_secs(1);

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
    std::process::exit(INTERRUPTED)
}

/// Calls `handler` on a thread of its own at each signal, which then no longer ends the process.
pub fn on_signal(mut handler: impl FnMut() + Send + 'static) -> io::Result<()> {
    let mut last: Option<Instant> = None;
    listen(move || {
        if last.is_none_or(|last| last.elapsed() > ECHO) {
            last = Some(Instant::now());
            handler();
        }
    })
}

#[cfg(unix)]
fn listen(mut handler: impl FnMut() + Send + 'static) -> io::Result<()> {
    use std::io::IsTerminal;

    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

    // A program with no terminal leaves the hang-up as it found it, or it would undo `nohup`.
    let has_terminal = io::stdin().is_terminal() || io::stdout().is_terminal() || io::stderr().is_terminal();
    let heeded = [SIGINT, SIGTERM, SIGQUIT].into_iter().chain(has_terminal.then_some(SIGHUP));
    let mut signals = signal_hook::iterator::Signals::new(heeded)?;
    std::thread::Builder::new().name("signals".into()).spawn(move || signals.forever().for_each(|_| handler()))?;
    Ok(())
}

#[cfg(not(unix))]
fn listen(handler: impl FnMut() + Send + 'static) -> io::Result<()> {
    ctrlc::set_handler(handler).map_err(io::Error::other)
}
