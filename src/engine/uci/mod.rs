//! The Universal Chess Interface. One thread reads and never waits for the engine; another prints.

mod input;
mod options;
mod output;
mod position;
mod protocol;
mod session;

use std::io;
use std::ops::ControlFlow::{Break, Continue};
use std::sync::{Arc, Mutex, PoisonError};

use crossbeam_channel::{select, unbounded};

use self::output::Outbox;
use self::session::Session;
#[cfg(test)]
pub use self::{
    options::{Effect, find as find_option},
    position::read_position,
    protocol::{Command, Go, parse, write_event},
};

/// Speaks UCI on standard input and output, until `quit`, the end of the input, or a closed output.
pub fn run() -> io::Result<()> {
    let ((closing, closed), (ending, ended)) = (unbounded(), unbounded());
    let (outbox, printer) = Outbox::start(closing)?;
    let session = Arc::new(Mutex::new(Some(Session::new(outbox)?)));
    let readers = Arc::clone(&session);
    let obey = move |line| {
        readers.lock().unwrap_or_else(PoisonError::into_inner).as_mut().map_or(Break(()), |session| session.obey(&line))
    };
    // Reading has a thread of its own so that a closed output ends the session even while the input is silent.
    let read = move || ending.send(input::read_all(io::stdin().lock(), obey));
    std::thread::Builder::new().name("reader".into()).spawn(read)?;

    let input_ran_out = select! {
        recv(ended) -> flow => flow == Ok(Continue(())),
        recv(closed) -> _ => false,
    };
    let session = session.lock().unwrap_or_else(PoisonError::into_inner).take();
    if let Some(session) = session.filter(|_| input_ran_out) {
        session.finish(&closed);
    }
    let _ = printer.join();
    Ok(())
}
