//! The pages of `--out-dir`: one for each game, one to practise on, and their index.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::chess::notation::Record;
use crate::cli::output::{Format, Guard, Kind, Output, cannot_write};
use crate::cli::text::printable;
use crate::system::storage::{has_contents, is_read_only};
use crate::tools::review::{Index, IndexRow, PAGE_END, PlayerTotals, Report, page_exercises, page_game, page_start};

pub const INDEX_NAME: &str = "index.html";
pub const PRACTICE_NAME: &str = "practice.html";
const PRACTICE: Kind = Kind { name: "review practice", format: Format::Markup };
const INDEX: Kind = Kind { name: "review index", format: Format::Markup };
const GAME_PAGE: Kind = Kind { name: "reviewed game", format: Format::Markup };
const MAX_SLUG_CHARS: usize = 60;
/// With its number and extensions, a name must fit the 255 bytes that file systems allow.
const MAX_SLUG_BYTES: usize = 200;

pub struct Folder {
    path: PathBuf,
    guard: Guard,
    index: Output,
    practice: Output,
    rows: Vec<IndexRow>,
    /// The pages wait here end to end, in a file with no name, so that the earlier ones keep matching their index.
    spool: File,
    /// The name and length of each.
    pages: Vec<(String, usize)>,
}

/// `0007-carlsen-caruana.html`, in any script. The characters that a link or a file system minds are all ASCII.
fn page_name(number: usize, title: &str) -> String {
    let title = printable(title).to_lowercase();
    let words = title.split(|c: char| c.is_whitespace() || c.is_ascii_punctuation()).filter(|word| !word.is_empty());
    let slug: String = words.collect::<Vec<_>>().join("-").chars().take(MAX_SLUG_CHARS).collect();
    format!("{number:04}-{}.html", &slug[..slug.floor_char_boundary(MAX_SLUG_BYTES)])
}

fn is_own_page(path: &Path) -> bool {
    !is_read_only(path) && GAME_PAGE.is_intact(path).unwrap_or(false)
}

impl Folder {
    pub fn claim(path: &Path, guard: Guard) -> Result<Self> {
        let index = guard.claim(&path.join(INDEX_NAME), INDEX)?;
        let mut practice = guard.claim(&path.join(PRACTICE_NAME), PRACTICE)?;
        practice.add(page_start("Practice", true))?;
        let spool = tempfile::tempfile_in(path).with_context(|| cannot_write(path))?;
        Ok(Self { path: path.to_owned(), guard, index, practice, rows: Vec::new(), spool, pages: Vec::new() })
    }

    /// The files that are named as pages are, whoever wrote them.
    fn page_files(&self) -> Result<Vec<PathBuf>> {
        let entries = fs::read_dir(&self.path).and_then(Iterator::collect::<io::Result<Vec<_>>>);
        let entries = entries.with_context(|| format!("cannot read the folder {}", self.path.display()))?;
        let is_page = |name: &str| name.starts_with(|c: char| c.is_ascii_digit()) && name.ends_with(".html");
        Ok(entries
            .iter()
            .filter(|entry| is_page(&entry.file_name().to_string_lossy()))
            .map(|entry| entry.path())
            .collect())
    }

    /// Fails if the page of a game with one of these `titles` would destroy a file. They are read only if it could.
    pub fn check_pages(&self, titles: impl Iterator<Item = String>) -> Result<()> {
        if self.page_files()?.iter().all(|path| is_own_page(path)) {
            return Ok(());
        }
        (1..).zip(titles).try_for_each(|(number, title)| self.check_page(&page_name(number, &title)))
    }

    fn check_page(&self, name: &str) -> Result<()> {
        self.guard.check(&self.path.join(name), GAME_PAGE)
    }

    pub fn add(&mut self, record: &Record, report: &Report) -> Result<()> {
        let name = page_name(self.pages.len() + 1, &report.title());
        self.check_page(&name)?;
        let page = page_start(&report.title(), true) + &page_game(record, report) + PAGE_END;
        self.spool.write_all(page.as_bytes()).with_context(|| cannot_write(&self.path.join(&name)))?;
        self.practice.add(page_exercises(record, report, Some(&name)))?;
        self.rows.push(IndexRow::new(name.clone(), report));
        self.pages.push((name, page.len()));
        Ok(())
    }

    /// Removes the pages of an earlier review that this one has no game for, unless they have been edited.
    fn remove_stale_pages(&self) -> Result<()> {
        let wanted: HashSet<PathBuf> = self.pages.iter().map(|(name, _)| self.path.join(name)).collect();
        let mut stale = self.page_files()?.into_iter().filter(|path| !wanted.contains(path) && is_own_page(path));
        stale.try_for_each(|path| fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display())))
    }

    /// Writes the pages, and returns the other two to be finished. A review that is not whole leaves an earlier one's.
    pub fn finish(mut self, player: Option<&PlayerTotals>, is_whole: bool) -> Result<[Output; 2]> {
        self.practice.add(PAGE_END)?;
        if !is_whole && has_contents(&self.index.path) {
            return Ok([self.practice, self.index]);
        } else if is_whole {
            self.remove_stale_pages()?;
        }
        self.spool.rewind()?;
        for (name, length) in &self.pages {
            let (path, mut page) = (self.path.join(name), vec![0; *length]);
            self.spool.read_exact(&mut page)?;
            if is_whole || !has_contents(&path) {
                let mut output = self.guard.claim(&path, GAME_PAGE)?;
                output.add(page)?;
                output.finish()?;
            }
        }
        let player = player.filter(|player| player.games > 0);
        self.index.add(Index { rows: &self.rows, player, is_complete: is_whole }.to_string())?;
        Ok([self.practice, self.index])
    }
}
