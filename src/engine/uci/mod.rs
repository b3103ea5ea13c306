//! The Universal Chess Interface. One thread reads and never waits for the engine; another prints.

mod input;
mod options;
mod output;
mod position;
mod protocol;
mod session;

use std::io;

use crossbeam_channel::{select, unbounded};

use self::session::Session;
#[cfg(test)]
pub use self::{
    options::{Effect, find as find_option},
    position::read_position,
    protocol::{Command, Go, parse, write_event},
};

/// Speaks UCI on standard input and output, until `quit`, the end of the input, or a closed output.
pub fn run() -> io::Result<()> {
    let (output, outbox) = unbounded();
    let (reader, lines) = unbounded();
    let (closing, closed) = unbounded::<()>();
    let mut session = Session::new(output)?;
    let printer = std::thread::Builder::new().name("printer".into()).spawn(move || {
        output::print_all(&outbox, io::stdout().lock());
        drop(closing);
    })?;
    // Reading has a thread of its own so that a closed output ends the session even while the input is silent.
    std::thread::Builder::new().name("reader".into()).spawn(move || input::read_all(io::stdin().lock(), &reader))?;

    loop {
        select! {
            recv(lines) -> line => match line {
                Ok(line) if session.obey(&line).is_continue() => {}
                Ok(_) => break drop(session),
                Err(_) => break session.finish(&closed),
            },
            recv(closed) -> _ => break drop(session),
        }
    }
    let _ = printer.join();
    Ok(())
}
