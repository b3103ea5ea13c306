//! Everything that is printed, in one queue, and the debug log.

use std::fs::File;
use std::io::{self, Write};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;

use crossbeam_channel::{Receiver, Select, Sender, TryRecvError, unbounded};

use super::protocol;
use crate::engine::Event;

pub enum Output {
    Event(Event),
    Text(Vec<String>),
    /// A line of input, for the log.
    Heard(String),
    ShowWdl(bool),
    /// Empty for none.
    LogFile(String),
}

/// The way into the queue. A thread of its own prints it, so that no search waits for a slow reader.
#[derive(Clone)]
pub struct Outbox {
    queue: Sender<Output>,
    printer: Arc<Mutex<Printer>>,
}

struct Printer {
    queue: Receiver<Output>,
    /// Dropped when the output is found closed.
    closing: Option<Sender<()>>,
    show_wdl: bool,
    log: Option<(String, File)>,
}

impl Outbox {
    /// The thread ends when every outbox is gone and all is printed.
    pub fn start(closing: Sender<()>) -> io::Result<(Self, JoinHandle<()>)> {
        let (queue, waiting) = unbounded();
        let printer = Printer { queue: waiting.clone(), closing: Some(closing), show_wdl: false, log: None };
        let outbox = Self { queue, printer: Arc::new(Mutex::new(printer)) };
        let printer = Arc::clone(&outbox.printer);
        let serve = move || {
            let mut arrivals = Select::new();
            arrivals.recv(&waiting);
            while print_queue(&printer) == TryRecvError::Empty {
                arrivals.ready();
            }
        };
        Ok((outbox, std::thread::Builder::new().name("printer".into()).spawn(serve)?))
    }

    pub fn send(&self, output: Output) {
        let is_move = matches!(output, Output::Event(Event::BestMove { .. }));
        // The printer keeps the queue open.
        let _ = self.queue.send(output);
        // The clock runs until the move is out, and on a busy machine a thread can take long to wake.
        if is_move {
            print_queue(&self.printer);
        }
    }
}

/// Prints what is waiting, and returns why there is no more.
fn print_queue(printer: &Mutex<Printer>) -> TryRecvError {
    let mut printer = printer.lock().unwrap_or_else(PoisonError::into_inner);
    loop {
        match printer.queue.try_recv() {
            Ok(output) if printer.closing.is_some() => {
                if printer.handle(output, &mut io::stdout().lock()).is_err() {
                    printer.closing = None;
                }
            }
            Ok(_) => {}
            Err(reason) => return reason,
        }
    }
}

impl Printer {
    fn handle(&mut self, output: Output, out: &mut impl Write) -> io::Result<()> {
        match output {
            Output::Event(event) => self.print(&protocol::write_event(&event, self.show_wdl), out),
            Output::Text(lines) => self.print(&lines, out),
            Output::Heard(line) => self.log(">>", &[line], out),
            Output::ShowWdl(on) => {
                self.show_wdl = on;
                Ok(())
            }
            Output::LogFile(path) => {
                self.log = None;
                match (!path.is_empty()).then(|| crate::system::storage::append_regular(path.as_ref())).transpose() {
                    Ok(file) => self.log = file.map(|file| (path, file)),
                    Err(error) => self.complain(&path, &error, out)?,
                }
                Ok(())
            }
        }
    }

    fn print(&mut self, lines: &[String], out: &mut impl Write) -> io::Result<()> {
        out.write_all((lines.join("\n") + "\n").as_bytes())?;
        out.flush()?;
        self.log("<<", lines, out)
    }

    fn log(&mut self, direction: &str, lines: &[String], out: &mut impl Write) -> io::Result<()> {
        let Some((path, mut file)) = self.log.take() else { return Ok(()) };
        let time = chrono::Utc::now().format("%H:%M:%S%.3f");
        let text: String = lines.iter().map(|line| format!("{time} {direction} {line}\n")).collect();
        match file.write_all(text.as_bytes()) {
            Ok(()) => self.log = Some((path, file)),
            Err(error) => self.complain(&path, &error, out)?,
        }
        Ok(())
    }

    fn complain(&mut self, path: &str, error: &io::Error, out: &mut impl Write) -> io::Result<()> {
        self.handle(Output::Event(Event::Notice(format!("cannot write the log {path}: {error}"))), out)
    }
}
