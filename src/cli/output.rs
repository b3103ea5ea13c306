//! The guard on the files that commands write. Each ends in a seal, a checksum by which a later run knows that it is
//! the same command's work and that nobody has edited it. No other file is replaced without `--force`.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use crc32fast::Hasher;

use crate::system::replacement::{IfBusy, Replacement};
use crate::system::storage::{has_contents, is_read_only, open_regular};

/// Where a file has room for a seal that other programs pass over.
#[derive(Clone, Copy)]
pub enum Format {
    /// An escape line, which the PGN standard keeps for such things.
    Pgn,
    /// A comment of HTML or SVG.
    Markup,
    /// The last entry's field for learning, which the writer leaves out.
    Polyglot,
}

/// What an output holds. One kind never replaces another.
#[derive(Clone, Copy)]
pub struct Kind {
    /// As in "Passant diagram". Stored files depend on it never changing.
    pub name: &'static str,
    pub format: Format,
}

#[derive(clap::Args, Clone, Copy, Default)]
pub struct Guard {
    /// Replace an output file even if this command did not write it, or it has been edited since
    #[arg(long)]
    force: bool,
}

/// A file that is being written. No other run can take its name, and the old file stays until `finish`.
pub struct Output {
    pub path: PathBuf,
    kind: Kind,
    guard: Guard,
    replacement: Replacement,
    checksum: Hasher,
    is_empty: bool,
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

impl Kind {
    fn seal(self, checksum: u32) -> Vec<u8> {
        match self.format {
            Format::Pgn => format!("% Passant {}, checksum {checksum:08x}\n", self.name).into(),
            Format::Markup => format!("<!-- Passant {}, checksum {checksum:08x} -->\n", self.name).into(),
            Format::Polyglot => checksum.to_be_bytes().into(),
        }
    }

    /// Whether the file is one of this kind, just as it was written.
    pub fn is_intact(self, path: &Path) -> io::Result<bool> {
        let (file, mut checksum, mut seal) = (open_regular(path)?, Hasher::new(), Vec::new());
        let length = file.metadata()?.len().saturating_sub(self.seal(0).len() as u64);
        let mut body = BufReader::new(file).take(length);
        while let chunk @ [_, ..] = body.fill_buf()? {
            checksum.update(chunk);
            let read = chunk.len();
            body.consume(read);
        }
        body.into_inner().read_to_end(&mut seal)?;
        Ok(length > 0 && seal == self.seal(checksum.finalize()))
    }
}

impl Guard {
    /// Fails if writing `path` would destroy anything.
    pub fn check(self, path: &Path, kind: Kind) -> Result<()> {
        ensure!(path != Path::new("-"), "an output needs a file's name, not -");
        ensure!(path.is_file() || !path.exists(), "{}: it is not a file", cannot_write(path));
        let refusal =
            |cause| format!("will not replace {}: {cause}; choose another name, or give --force", path.display());
        if !self.force {
            ensure!(!is_read_only(path), refusal("it is read-only"));
            let is_ours = !has_contents(path) || kind.is_intact(path).with_context(|| cannot_write(path))?;
            ensure!(is_ours, refusal("this command did not write it, or it has been edited since"));
        }
        Ok(())
    }

    /// Takes the name `path`. Call it before the work, which a refusal would waste.
    pub fn claim(self, path: &Path, kind: Kind) -> Result<Output> {
        self.check(path, kind)?;
        let replacement = Replacement::begin(path, IfBusy::Fail).with_context(|| cannot_write(path))?;
        Ok(Output { path: path.to_owned(), kind, guard: self, replacement, checksum: Hasher::new(), is_empty: true })
    }
}

impl Output {
    pub fn add(&mut self, bytes: impl AsRef<[u8]>) -> Result<()> {
        let bytes = bytes.as_ref();
        self.checksum.update(bytes);
        self.is_empty &= bytes.is_empty();
        self.replacement.write_all(bytes).with_context(|| cannot_write(&self.path))
    }

    /// Seals the file and puts it in its place, unless the old one has been edited meanwhile.
    pub fn finish(mut self) -> Result<()> {
        if !self.is_empty {
            self.add(self.kind.seal(self.checksum.clone().finalize()))?;
        }
        self.guard.check(&self.path, self.kind)?;
        self.replacement.commit().with_context(|| cannot_write(&self.path))
    }
}
