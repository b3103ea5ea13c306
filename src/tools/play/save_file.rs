//! The file that a game is kept in. It never replaces anything that it did not write or read itself.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::chess::notation::read_text;
use crate::system::storage::{open_regular, write_atomically};

const PREFIX: &str = "passant-";
/// The longest game that the Laws allow takes under half of this.
const MAX_BYTES: u64 = 2 << 20;

pub struct SaveFile {
    path: PathBuf,
    /// What the file held when it was last read or written.
    bytes: Vec<u8>,
}

fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if open_regular(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
        return Err(io::Error::other("it is larger than the limit of 2 MiB"));
    }
    Ok(bytes)
}

impl SaveFile {
    /// Claims `path`, which must not exist yet.
    pub fn create(path: &Path) -> io::Result<Self> {
        File::create_new(path)?;
        Ok(Self { path: path.to_owned(), bytes: Vec::new() })
    }

    /// Claims a name in the current folder that has `stamp` in it.
    pub fn create_named(stamp: &str, extension: &str) -> io::Result<Self> {
        let mut suffix = String::new();
        for number in 2.. {
            match Self::create(format!("{PREFIX}{stamp}{suffix}.{extension}").as_ref()) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => suffix = format!("-{number}"),
                created => return created,
            }
        }
        Err(io::ErrorKind::AlreadyExists.into())
    }

    /// The file, and its text.
    pub fn open(path: &Path) -> io::Result<(Self, String)> {
        let bytes = read_bytes(path)?;
        let text = read_text(&bytes)?;
        // Saving replaces the file, which must not turn a link into a copy.
        let path = if path.is_symlink() { path.canonicalize()? } else { path.to_owned() };
        Ok((Self { path, bytes }, text))
    }

    /// Of the games that `create_named` has put in the current folder, the one last saved.
    pub fn latest(extension: &str) -> io::Result<PathBuf> {
        let games = fs::read_dir(".")?.flatten().filter_map(|entry| {
            let name = entry.file_name().into_string().ok()?;
            let modified = entry.metadata().ok()?.modified().ok()?;
            (name.starts_with(PREFIX) && name.ends_with(&format!(".{extension}"))).then_some((modified, name))
        });
        let none = || io::Error::other(format!("this folder has no {PREFIX}*.{extension}; give --resume the file"));
        games.max().map(|(_, name)| name.into()).ok_or_else(none)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn save(&mut self, text: &str) -> io::Result<()> {
        match read_bytes(&self.path) {
            Ok(found) if found != self.bytes => return Err(io::Error::other("another program has changed it")),
            Ok(found) if found == text.as_bytes() => return Ok(()),
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            _ => {}
        }
        write_atomically(&self.path, text.as_bytes())?;
        self.bytes = text.into();
        Ok(())
    }

    /// Removes the file of a game that never began.
    pub fn discard(self) -> io::Result<()> {
        fs::remove_file(self.path)
    }
}
