//! Everything that is printed, in one queue, and the debug log.

use std::fs::File;
use std::io::{self, Write};

use crossbeam_channel::Receiver;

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

#[derive(Default)]
struct Printer {
    show_wdl: bool,
    log: Option<(String, File)>,
}

/// Prints until every sender is gone or the output is closed.
pub fn print_all(outbox: &Receiver<Output>, mut out: impl Write) {
    let mut printer = Printer::default();
    let _ = outbox.iter().try_for_each(|output| printer.handle(output, &mut out));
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
