//! Replacing a file all at once or not at all, by one process at a time.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use same_file::Handle;

/// Browsers give their downloads a plain `.part`, and those are not ours to remove.
const PART: &str = "passant.part";
pub(super) const BUSY: &str = "another run is writing to it";

/// The parts that this process is writing, for a signal to remove.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// A file's next contents. They grow beside it in `NAME.passant.part`, which is also the lock on the name.
pub struct Replacement {
    file: File,
    part: PathBuf,
    target: PathBuf,
}

/// What to do while another process is replacing the same file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IfBusy {
    Wait,
    Fail,
}

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes every part, for a process that is about to end. No other is begun or committed after this.
pub(super) fn abandon_all() {
    let parts = unfinished();
    parts.iter().for_each(|part| drop(fs::remove_file(part)));
    std::mem::forget(parts);
}

/// The folder that holds `path`, which is the current one for a bare name.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Fails if `path` is a folder, a pipe or a device. Even opening a pipe can wait for ever.
pub(super) fn refuse_irregular(path: &Path) -> io::Result<()> {
    if path.exists() && !path.is_file() { Err(io::Error::other("it is not a file")) } else { Ok(()) }
}

/// Locks `file`. On a file system with no locks it succeeds all the same.
pub(super) fn lock(file: &File, if_busy: IfBusy) -> io::Result<()> {
    match file.try_lock() {
        Err(TryLockError::WouldBlock) if if_busy == IfBusy::Wait => file.lock(),
        Err(TryLockError::WouldBlock) => Err(io::Error::other(BUSY)),
        Ok(()) | Err(TryLockError::Error(_)) => Ok(()),
    }
}

fn is_at(file: &File, path: &Path) -> io::Result<bool> {
    let handle = Handle::from_file(file.try_clone()?)?;
    Ok(Handle::from_path(path).is_ok_and(|found| found == handle))
}

/// Creates `part` and locks it. One that nobody has locked was left by a crash, and makes way.
fn claim(part: &Path, if_busy: IfBusy) -> io::Result<File> {
    refuse_irregular(part)?;
    loop {
        let (file, is_new) = match File::create_new(part) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => match File::open(part) {
                Err(error) if error.kind() == ErrorKind::NotFound && !part.is_symlink() => continue,
                found => (found?, false),
            },
            created => (created?, true),
        };
        lock(&file, if_busy)?;
        // Whoever held the lock may have renamed or removed the file since it was opened.
        match (is_at(&file, part)?, is_new) {
            (true, true) => return Ok(file),
            (true, false) => fs::remove_file(part)?,
            (false, _) => {}
        }
    }
}

impl Replacement {
    pub fn begin(path: &Path, if_busy: IfBusy) -> io::Result<Self> {
        // The rename would put a plain file in the place of a link, a device or a pipe.
        let not_yet_there = || path.read_link().map_or_else(|_| path.to_owned(), |link| folder_of(path).join(link));
        let target = path.canonicalize().unwrap_or_else(|_| not_yet_there());
        refuse_irregular(&target)?;
        let part = target.with_added_extension(PART);
        let file = claim(&part, if_busy)?;
        unfinished().push(part.clone());
        if let Ok(old) = target.metadata() {
            // Some file systems have no permissions.
            let _ = file.set_permissions(old.permissions());
        }
        Ok(Self { file, part, target })
    }

    pub fn commit(self) -> io::Result<()> {
        self.file.sync_all()?;
        let _no_signal_meanwhile = unfinished();
        if !is_at(&self.file, &self.part)? {
            return Err(io::Error::other(format!("{} was removed while it was being written", self.part.display())));
        }
        match fs::rename(&self.part, &self.target) {
            Err(error) if cfg!(windows) && error.kind() == ErrorKind::PermissionDenied => self.displace_open_file(),
            renamed => renamed,
        }
    }

    /// On some of its file systems, Windows cannot replace a file that is open, such as an engine's book. It can rename
    /// it, and delete it once it is closed.
    fn displace_open_file(&self) -> io::Result<()> {
        let aside = self.target.with_added_extension(format!("passant.{:08x}.old", fastrand::u32(..)));
        fs::rename(&self.target, &aside)?;
        fs::rename(&self.part, &self.target).inspect_err(|_| drop(fs::rename(&aside, &self.target)))?;
        let _ = fs::remove_file(aside);
        Ok(())
    }
}

impl Write for Replacement {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Drop for Replacement {
    fn drop(&mut self) {
        let mut parts = unfinished();
        if let Some(at) = parts.iter().position(|part| *part == self.part) {
            parts.swap_remove(at);
        }
        // After a commit, the name may already be another process's.
        if is_at(&self.file, &self.part).unwrap_or(false) {
            let _ = fs::remove_file(&self.part);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn writers_that_wait_take_turns_and_leave_no_part() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("count");
        fs::write(&path, "").unwrap();
        fs::write(path.with_added_extension(PART), "left by a crash").unwrap();
        let add_one = || {
            let mut next = Replacement::begin(&path, IfBusy::Wait).unwrap();
            write!(next, "{}x", fs::read_to_string(&path).unwrap()).unwrap();
            next.commit().unwrap();
        };
        std::thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(|| (0..10).for_each(|_| add_one())))));
        assert_eq!((fs::read_to_string(&path).unwrap(), fs::read_dir(&folder).unwrap().count()), ("x".repeat(40), 1));
    }
}
