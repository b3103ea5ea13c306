//! The `INPUT` argument: a FEN, a move list, a file, or `-`.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use encoding_rs::Encoding;
use shakmaty::Rank;

use super::complain;
use crate::chess::notation::{Entry, Letters, Reader, mentions_a_move};

#[derive(clap::Args, Clone, Default)]
pub struct Reading {
    /// The input's piece letters: a language such as de, fr, es, nl or ru, or five capitals as in KDTLS [default: en]
    #[arg(long, value_name = "LANGUAGE")]
    pub letters: Option<Letters>,
    /// The input's encoding, such as windows-1251, latin1, shift_jis or utf-16le [default: detected]
    #[arg(long, value_name = "NAME", value_parser = parse_encoding)]
    pub encoding: Option<&'static Encoding>,
}

fn parse_encoding(name: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(name.as_bytes()).ok_or("expected a name such as utf-8, windows-1250 or koi8-r")
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    StandardInput,
    File(PathBuf),
    Text(String),
}

/// An entry, and where it comes from.
pub struct Item {
    pub file: Option<Arc<str>>,
    /// Its number in its source, from one.
    pub number: usize,
    pub entry: Entry,
}

/// Counts the entries as they are dealt with, and tells what is wrong with each.
#[derive(Default)]
pub struct Tally {
    pub entries: usize,
    faults: usize,
}

/// Whether a text that names no file was meant to. No move or FEN ends in an extension, or is a path or a name.
fn looks_like_path(input: &str) -> bool {
    let extension = input.rsplit_once('.').map(|(_, extension)| extension);
    let has_extension =
        extension.is_some_and(|extension| extension.len() >= 3 && extension.chars().all(|c| c.is_ascii_alphabetic()));
    let is_one_word = !input.contains(char::is_whitespace);
    let is_a_name = input.len() > "Qa1b2".len() && input != "startpos" && !mentions_a_move(input);
    let is_a_path = match input.split('/').count() {
        1 => is_a_name,
        parts => parts < Rank::ALL.len(),
    };
    has_extension || is_one_word && (is_a_path || input.contains('\\'))
}

impl Source {
    pub fn of(input: impl AsRef<Path>) -> Self {
        let path = input.as_ref();
        match path.to_str() {
            Some("-") => Self::StandardInput,
            Some(text) if !path.exists() && !looks_like_path(text) => Self::Text(text.to_owned()),
            _ => Self::File(path.to_owned()),
        }
    }

    fn open(&self) -> io::Result<Box<dyn Read + Send>> {
        Ok(match self {
            Self::StandardInput => Box::new(io::stdin()),
            Self::File(path) => Box::new(File::open(path)?),
            Self::Text(text) => Box::new(Cursor::new(text.clone())),
        })
    }

    pub fn can_be_read_twice(&self) -> bool {
        matches!(self, Self::Text(_)) || matches!(self, Self::File(path) if path.is_file())
    }

    /// Whether `path` is this source, under any name.
    pub fn is_file(&self, path: &Path) -> bool {
        let handle = match self {
            Self::StandardInput => same_file::Handle::stdin(),
            Self::File(own) if own.is_file() => same_file::Handle::from_path(own),
            _ => return false,
        };
        path.is_file()
            && handle.is_ok_and(|handle| same_file::Handle::from_path(path).is_ok_and(|other| other == handle))
    }

    /// The entries, read as they are asked for. An error is the last item.
    pub fn items(&self, reading: &Reading) -> impl Iterator<Item = Result<Item>> + Send + use<> {
        let file: Option<Arc<str>> = match self {
            Self::File(path) => Some(path.to_string_lossy().into()),
            _ => None,
        };
        let encoding = reading.encoding.filter(|_| !matches!(self, Self::Text(_)));
        let letters = reading.letters.clone().unwrap_or_default();
        let reader = self.open().map(|bytes| Reader::with_encoding(bytes, letters, encoding));
        let entries: Box<dyn Iterator<Item = io::Result<Entry>> + Send> = match reader {
            Ok(reader) => Box::new(reader),
            Err(error) => Box::new(std::iter::once(Err(error))),
        };
        (1..).zip(entries).map(move |(number, entry)| {
            let entry = entry.with_context(|| format!("cannot read {}", file.as_deref().unwrap_or("the input")))?;
            Ok(Item { file: file.clone(), number, entry })
        })
    }
}

impl Item {
    /// `games.pgn, game 3`
    fn place(&self) -> String {
        format!("{}game {}", self.file.as_ref().map_or(String::new(), |file| format!("{file}, ")), self.number)
    }
}

impl Tally {
    pub fn count(&mut self, item: &Item) {
        let (entry, place) = (&item.entry, item.place());
        entry.record.repairs.iter().for_each(|repair| complain(&format!("{place}: {repair}")));
        entry.remarks.iter().for_each(|remark| complain(&format!("note: {place}, {remark}")));
        entry.fault.iter().for_each(|fault| complain(&format!("{place}, {fault}")));
        self.entries += 1;
        self.faults += usize::from(entry.fault.is_some());
    }

    /// Counts a source that could not be read, or not to its end.
    pub fn count_failure(&mut self, error: &anyhow::Error) {
        complain(&format!("{error:#}"));
        self.entries += 1;
        self.faults += 1;
    }

    /// An error, unless there were entries and each was `done`.
    pub fn conclude(&self, done: &str) -> Result<()> {
        ensure!(self.entries > 0, "the input holds no position or game");
        ensure!(self.faults == 0, "{} of {} could not be {done}", self.faults, self.entries);
        Ok(())
    }
}
