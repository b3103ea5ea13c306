//! The log of all that the runner and the engines say to each other.

use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::system::append_log::AppendLog;

const HEADER: &str = "passant match log";

/// A handle for the threads of every engine. A write that fails ends the log, and not the match.
#[derive(Clone)]
pub struct Transcript {
    log: Arc<Mutex<io::Result<AppendLog>>>,
    speaker: String,
}

impl Transcript {
    /// Begins the file, or goes on with an earlier log.
    pub fn open(path: &Path) -> io::Result<Self> {
        let foreign = |_: &str| io::Error::other("it is not the log of a match; give a new file");
        let log = AppendLog::open_lines(path, HEADER, foreign, |_| Ok(()))?;
        Ok(Self { log: Arc::new(Mutex::new(Ok(log))), speaker: String::new() })
    }

    /// The same log, with `word` added to the label of each line.
    pub fn labelled(&self, word: impl std::fmt::Display) -> Self {
        Self { log: Arc::clone(&self.log), speaker: format!("{} {word}", self.speaker) }
    }

    fn lock(&self) -> MutexGuard<'_, io::Result<AppendLog>> {
        self.log.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn write(&self, direction: &str, lines: &str) {
        let time = chrono::Utc::now().format("%H:%M:%S%.3f");
        let entry =
            |line: &str| format!("{time}{} {direction} {}\n", self.speaker, line.replace(char::is_control, " "));
        let (text, mut log) = (lines.lines().map(entry).collect::<String>(), self.lock());
        if let Ok(Err(error)) = log.as_mut().map(|log| log.append_unsynced(&text)) {
            *log = Err(error);
        }
    }

    /// Why the log ended early, if it did.
    pub fn failure(&self) -> Option<String> {
        self.lock().as_ref().err().map(ToString::to_string)
    }
}
