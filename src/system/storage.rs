//! Opening files without stalling, and writing them so that a crash or a full disk leaves the old one whole.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use super::replacement::{IfBusy, Replacement, refuse_irregular};

/// Replaces the file at `path` with `bytes`, all at once or not at all.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut replacement = Replacement::begin(path, IfBusy::Wait)?;
    replacement.write_all(bytes)?;
    replacement.commit()
}

/// Whether its owner has protected the file. A rename would replace it all the same.
pub fn is_read_only(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| found.permissions().readonly())
}

/// Whether there is anything at `path` to lose.
pub fn has_contents(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| found.len() > 0)
}

/// Opens a file for reading. A pipe or a device is refused.
pub fn open_regular(path: &Path) -> io::Result<File> {
    refuse_irregular(path)?;
    File::open(path)
}

/// Opens a file for appending, or creates it. As above, only a regular file will do.
pub fn append_regular(path: &Path) -> io::Result<File> {
    refuse_irregular(path)?;
    File::options().append(true).create(true).open(path)
}
