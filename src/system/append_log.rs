//! The file under every journal. It has one writer, anyone may read it, and a crash can spoil only its last record.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use super::replacement::refuse_irregular;

const MAX_HEADER_BYTES: u64 = 4096;

pub struct AppendLog(File);

/// A whole line of a log, without its ending.
pub struct LogLine<'a> {
    pub text: &'a str,
    /// The header is line 1.
    pub number: usize,
    pub offset: u64,
}

#[cfg(not(windows))]
fn open_alone(options: &mut std::fs::OpenOptions, path: &Path) -> io::Result<File> {
    use super::replacement::{IfBusy, lock};

    let file = options.open(path)?;
    lock(&file, IfBusy::Fail).map(|()| file)
}

/// A lock on Windows would keep readers out too, so the file is shared with them alone.
#[cfg(windows)]
fn open_alone(options: &mut std::fs::OpenOptions, path: &Path) -> io::Result<File> {
    const FILE_SHARE_READ: u32 = 1;
    const ERROR_SHARING_VIOLATION: i32 = 32;

    match std::os::windows::fs::OpenOptionsExt::share_mode(options, FILE_SHARE_READ).open(path) {
        Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => {
            Err(io::Error::other(super::replacement::BUSY))
        }
        opened => opened,
    }
}

impl AppendLog {
    /// Opens or creates the file. It fails while another log has it open.
    pub fn open(path: &Path) -> io::Result<Self> {
        refuse_irregular(path)?;
        open_alone(File::options().read(true).write(true).create(true).truncate(false), path).map(Self)
    }

    /// Opens a log that has `header` and then a record on each line, and shows each record to `visit`. A last line that
    /// a crash cut short is removed. If `visit` fails, or the log has another header, the file stays as it was.
    pub fn open_lines<E: From<io::Error>>(
        path: &Path,
        header: &str,
        wrong_header: impl FnOnce(&str) -> E,
        mut visit: impl FnMut(LogLine<'_>) -> Result<(), E>,
    ) -> Result<Self, E> {
        let (mut log, mut line) = (Self::open(path)?, Vec::new());
        let mut reader = log.read_from(0)?;
        let mut offset = reader.by_ref().take(MAX_HEADER_BYTES).read_until(b'\n', &mut line)? as u64;
        if header.as_bytes().starts_with(&line) {
            log.cut(0)?;
            log.append(&format!("{header}\n"))?;
            return Ok(log);
        }
        match String::from_utf8_lossy(&line).trim() {
            found if found == header && line.ends_with(b"\n") => line.clear(),
            found => return Err(wrong_header(found)),
        }
        let mut number = 1;
        while reader.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
            number += 1;
            visit(LogLine { text: String::from_utf8_lossy(&line).trim(), number, offset })?;
            offset += std::mem::take(&mut line).len() as u64;
        }
        log.cut(offset)?;
        Ok(log)
    }

    pub fn bytes(&self) -> io::Result<u64> {
        Ok(self.0.metadata()?.len())
    }

    pub fn read_from(&self, offset: u64) -> io::Result<BufReader<&File>> {
        (&self.0).seek(SeekFrom::Start(offset))?;
        Ok(BufReader::new(&self.0))
    }

    /// Removes the unfinished record that starts at `offset`, if there is one.
    pub fn cut(&mut self, offset: u64) -> io::Result<()> {
        if offset < self.bytes()? { self.0.set_len(offset) } else { Ok(()) }
    }

    /// Adds `records` in one write, and waits until they are on the disk.
    pub fn append(&mut self, records: &str) -> io::Result<()> {
        self.append_unsynced(records)?;
        self.0.sync_data()
    }

    pub fn append_unsynced(&mut self, records: &str) -> io::Result<()> {
        self.0.seek(SeekFrom::End(0))?;
        self.0.write_all(records.as_bytes())
    }
}
