//! The files that a review writes. Each grows under a name that ends in `.part`, and takes its own name at the end.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use shakmaty::Color;

use super::destinations::{Destinations, cannot_write, part_of};
use crate::chess::notation::Entry;
use crate::cli::complain;
use crate::system::storage::{write_atomically, write_atomically_with};
use crate::tools::review::{
    Index, IndexRow, PAGE_END, PlayerTotals, Report, annotate, exercises, page_game, page_start,
};

const MAX_SLUG_CHARS: usize = 60;

/// A file that is written piece by piece. Nothing is created before the first.
struct Growing {
    path: PathBuf,
    file: Option<File>,
}

pub struct Outputs<'a> {
    destinations: &'a Destinations,
    annotated: Vec<Growing>,
    page: Option<Growing>,
    exercises: Option<Growing>,
    rows: Vec<IndexRow>,
    games: usize,
}

impl Growing {
    fn new(path: PathBuf) -> Self {
        Self { path, file: None }
    }

    fn add(&mut self, text: &str) -> Result<()> {
        let part = part_of(&self.path);
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(File::create(&part).with_context(|| cannot_write(&part))?),
        };
        file.write_all(text.as_bytes()).with_context(|| cannot_write(&part))
    }

    /// It is copied, since a rename would replace a link and lose the old file's permissions.
    fn finish(self) -> Result<()> {
        if self.file.is_some() {
            let copy = |file: &mut File| io::copy(&mut File::open(part_of(&self.path))?, file).map(drop);
            write_atomically_with(&self.path, copy).with_context(|| cannot_write(&self.path))?;
            complain(&format!("Wrote {}", self.path.display()));
        }
        self.discard()
    }

    fn discard(self) -> Result<()> {
        let Some(file) = self.file else { return Ok(()) };
        drop(file);
        remove(&part_of(&self.path))
    }
}

pub fn remove(path: &Path) -> Result<()> {
    std::fs::remove_file(path).with_context(|| format!("cannot remove {}", path.display()))
}

/// `0007-carlsen-caruana.html`, in characters that need no escape in a link or on any system.
fn page_name(number: usize, report: &Report) -> String {
    let title = report.title().to_ascii_lowercase();
    let words: Vec<&str> = title.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    format!("{number:04}-{:.MAX_SLUG_CHARS$}.html", words.join("-"))
}

impl<'a> Outputs<'a> {
    pub fn new(destinations: &'a Destinations) -> Self {
        Self {
            destinations,
            annotated: destinations.annotated().map(Growing::new).collect(),
            page: destinations.html.clone().map(Growing::new),
            exercises: destinations.exercises.clone().map(Growing::new),
            rows: Vec::new(),
            games: 0,
        }
    }

    pub fn games(&self) -> usize {
        self.games
    }

    pub fn add(&mut self, entry: &Entry, report: &Report, player: Option<&PlayerTotals>) -> Result<()> {
        self.games += 1;
        self.annotated.iter_mut().try_for_each(|file| file.add(&annotate(entry, report)))?;
        if let Some(file) = &mut self.exercises {
            let is_wanted = |color: Color| player.is_none_or(|player| player.is_named(report.name(color)));
            file.add(&exercises(&entry.record, report, is_wanted))?;
        }
        if let Some(file) = &mut self.page {
            if self.games == 1 {
                file.add(&page_start(&report.title(), false))?;
            }
            file.add(&page_game(&entry.record, report))?;
        }
        let name = page_name(self.games, report);
        if let Some(path) = self.destinations.in_folder(&name) {
            let page = page_start(&report.title(), true) + &page_game(&entry.record, report) + PAGE_END;
            write_atomically(&path, page.as_bytes()).with_context(|| cannot_write(&path))?;
            self.rows.push(IndexRow::new(name, report));
        }
        Ok(())
    }

    /// With no game finished, files from an earlier run stay as they are.
    pub fn finish(mut self, player: Option<&PlayerTotals>, is_complete: bool) -> Result<()> {
        // A mistyped name must not empty the last run's exercises.
        let is_nobodys = player.is_some_and(|player| player.games == 0);
        self.exercises.take_if(|_| is_nobodys).map_or(Ok(()), Growing::discard)?;
        self.page.iter_mut().filter(|_| self.games > 0).try_for_each(|page| page.add(PAGE_END))?;
        self.annotated.into_iter().chain(self.page).chain(self.exercises).try_for_each(Growing::finish)?;
        if let Some(path) = self.destinations.index().filter(|_| self.games > 0) {
            let index = Index { rows: &self.rows, player: player.filter(|player| player.games > 0), is_complete };
            write_atomically(&path, index.to_string().as_bytes()).with_context(|| cannot_write(&path))?;
            complain(&format!("Wrote {}", path.display()));
        }
        Ok(())
    }
}
