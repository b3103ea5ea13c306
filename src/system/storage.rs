//! Opening files without stalling, and writing them so that a crash or a full disk leaves the old one whole.

use std::fs::{File, Metadata, TryLockError};
use std::io::{self, Write};
use std::path::Path;

/// Replaces the file at `path` with `bytes`, all at once or not at all.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write_atomically_with(path, |file| file.write_all(bytes))
}

/// As above, for contents that are too large to gather first.
pub fn write_atomically_with(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    // The rename would put a plain file in the place of a link, a device or a pipe.
    let not_yet_there = || path.read_link().map_or_else(|_| path.to_owned(), |target| folder_of(path).join(target));
    let path = path.canonicalize().unwrap_or_else(|_| not_yet_there());
    let old = path.exists().then(|| regular_metadata(&path)).transpose()?;
    let folder = folder_of(&path);
    // Creating the file ourselves gives it the usual permissions, not those of a secret.
    let create = |path: &Path| File::create_new(path);
    let mut file = tempfile::Builder::new().make_in(folder, create)?;
    if let Some(old) = old {
        // Some file systems have no permissions.
        let _ = file.as_file().set_permissions(old.permissions());
    }
    write(file.as_file_mut())?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}

/// The folder that holds `path`, which is the current one for a bare name.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn regular_metadata(path: &Path) -> io::Result<Metadata> {
    Some(path.metadata()?).filter(Metadata::is_file).ok_or_else(|| io::Error::other("it is not a file"))
}

/// Opens a file for reading. A pipe or a device is refused, because even opening one can wait for ever.
pub fn open_regular(path: &Path) -> io::Result<File> {
    regular_metadata(path)?;
    File::open(path)
}

/// Opens a file for appending, or creates it. As above, only a regular file will do.
pub fn append_regular(path: &Path) -> io::Result<File> {
    if path.exists() {
        regular_metadata(path)?;
    }
    File::options().read(true).append(true).create(true).open(path)
}

/// Like `append_regular`, for a journal: it fails if another process has opened the file this way.
pub fn append_alone(path: &Path) -> io::Result<File> {
    let file = append_regular(path)?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(io::Error::other("another run is writing to it")),
        // Some file systems have no locks.
        Ok(()) | Err(TryLockError::Error(_)) => Ok(file),
    }
}
