//! The Universal Chess Interface. One thread reads and never waits for the engine; another prints.

mod input;
mod options;
mod output;
mod position;
mod protocol;
mod session;

use std::io;
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::{Arc, Mutex, PoisonError};

use crossbeam_channel::{select, unbounded};

use self::input::InputLine;
use self::output::Outbox;
use self::session::Session;
#[cfg(test)]
pub use self::{
    options::{Effect, find as find_option},
    position::read_position,
    protocol::{Command, Go, parse, write_event},
};

enum Stage {
    Waiting(Outbox),
    Open(Box<Session>),
    Failed(io::Error),
    Over,
}

impl Stage {
    /// The session opens at the first line, so that `uciok` need not wait for the network to load.
    fn obey(&mut self, line: &InputLine) -> ControlFlow<()> {
        let mut is_answered = false;
        if let Self::Waiting(outbox) = self {
            is_answered = !line.cut && matches!(protocol::parse(&line.text), protocol::Command::Uci);
            if is_answered {
                outbox.send(session::greeting());
            }
            *self = Session::new(outbox.clone()).map(Box::new).map_or_else(Self::Failed, Self::Open);
        }
        match self {
            Self::Open(_) if is_answered => Continue(()),
            Self::Open(session) => session.obey(line),
            _ => Break(()),
        }
    }
}

/// Speaks UCI on standard input and output, until `quit`, the end of the input, or a closed output.
pub fn run() -> io::Result<()> {
    let ((closing, closed), (ending, ended)) = (unbounded(), unbounded());
    let (outbox, printer) = Outbox::start(closing)?;
    let stage = Arc::new(Mutex::new(Stage::Waiting(outbox)));
    let readers = Arc::clone(&stage);
    let obey = move |line| readers.lock().unwrap_or_else(PoisonError::into_inner).obey(&line);
    // Reading has a thread of its own so that a closed output ends the session even while the input is silent.
    let read = move || ending.send(input::read_all(io::stdin().lock(), obey));
    std::thread::Builder::new().name("reader".into()).spawn(read)?;

    let input_ran_out = select! {
        recv(ended) -> flow => flow == Ok(Continue(())),
        recv(closed) -> _ => false,
    };
    let stage = std::mem::replace(&mut *stage.lock().unwrap_or_else(PoisonError::into_inner), Stage::Over);
    match stage {
        Stage::Open(session) if input_ran_out => session.finish(&closed),
        Stage::Failed(error) => return Err(error),
        // The printer ends once its last outbox is dropped.
        stage => drop(stage),
    }
    let _ = printer.join();
    Ok(())
}
