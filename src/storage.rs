//! Opening files without stalling, and writing them so that a crash or a full disk leaves the old one whole.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

/// Replaces the file at `path` with `bytes`, all at once or not at all.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write_atomically_with(path, |file| file.write_all(bytes))
}

/// As above, for contents that are too large to gather first.
pub fn write_atomically_with(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Creating the file ourselves gives it the usual permissions, not those of a secret.
    let create = |path: &Path| File::create_new(path);
    let mut file = tempfile::Builder::new().make_in(folder, create)?;
    write(file.as_file_mut())?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}

/// Opens a file for reading. A pipe or a device is refused, because even opening one can wait for ever.
pub fn open_regular(path: &Path) -> io::Result<File> {
    if std::fs::metadata(path)?.is_file() { File::open(path) } else { Err(io::Error::other("it is not a file")) }
}

/// Opens a file for appending, or creates it. As above, only a regular file will do.
pub fn append_regular(path: &Path) -> io::Result<File> {
    if path.exists() {
        open_regular(path)?;
    }
    File::options().read(true).append(true).create(true).open(path)
}
