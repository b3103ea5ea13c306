//! The files that a review writes. Each grows under a name that ends in `.part`, and takes its own name at the end.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use shakmaty::Color;

use crate::cli::complain;
use crate::cli::input::Source;
use crate::notation::Entry;
use crate::review::{
    Index, IndexRow, Journal, PAGE_END, PlayerTotals, Report, annotate, exercises, page_game, page_start,
};
use crate::storage::write_atomically;

const INDEX: &str = "index.html";
const FOLDER_PGN: &str = "reviewed.pgn";
const FOLDER_JOURNAL: &str = "review.journal";
const MAX_SLUG_CHARS: usize = 60;

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Output files")]
pub struct Destinations {
    /// Write the annotated games here
    #[arg(long, value_name = "FILE.pgn")]
    out: Option<PathBuf>,
    /// Write one web page with all the games
    #[arg(long, value_name = "FILE.html")]
    html: Option<PathBuf>,
    /// Write an index page, a page for each game and the annotated games in this folder
    #[arg(long, value_name = "FOLDER")]
    out_dir: Option<PathBuf>,
    /// Write the mistakes and blunders here as positions to solve
    #[arg(long, value_name = "FILE.pgn")]
    exercises: Option<PathBuf>,
}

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

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

impl Destinations {
    fn in_folder(&self, name: &str) -> Option<PathBuf> {
        Some(self.out_dir.as_ref()?.join(name))
    }

    fn growing(&self) -> Vec<PathBuf> {
        [self.out.clone(), self.html.clone(), self.exercises.clone(), self.in_folder(FOLDER_PGN)]
            .into_iter()
            .flatten()
            .collect()
    }

    pub fn journal(&self) -> Option<PathBuf> {
        self.in_folder(FOLDER_JOURNAL).or_else(|| Some(with_suffix(self.growing().first()?, ".journal")))
    }

    /// Every file that will be written, but for the games' own pages.
    pub fn files(&self) -> Vec<PathBuf> {
        let growing = self.growing().into_iter().flat_map(|path| [with_suffix(&path, ".part"), path]);
        growing.chain(self.in_folder(INDEX)).chain(self.journal()).collect()
    }

    pub fn may_write_page_over(&self, source: &Source) -> bool {
        let Source::File(path) = source else { return false };
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.ends_with(".html") && self.in_folder(&name).is_some_and(|page| source.is_file(&page))
    }

    /// Checks that every file can be written, before any time is spent. There is a journal if there are any.
    pub fn open_journal(&self, effort: String) -> Result<Option<Journal>> {
        if let Some(folder) = &self.out_dir {
            std::fs::create_dir_all(folder)
                .with_context(|| format!("cannot create the folder {}", folder.display()))?;
        }
        let mut places = Vec::new();
        for path in self.files().iter().rev() {
            ensure!(path != Path::new("-"), "an output needs a file's name, not -");
            ensure!(path.is_file() || !path.exists(), "{}: it is not a file", cannot_write(path));
            let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
            let writable = tempfile::tempfile_in(folder).and_then(|_| folder.canonicalize());
            let place = (
                writable.with_context(|| format!("cannot write in the folder {}", folder.display()))?,
                path.file_name().map(ToOwned::to_owned),
            );
            ensure!(!places.contains(&place), "two outputs have the name {}", path.display());
            places.push(place);
        }
        let open =
            |path: PathBuf| Journal::open(&path, effort).with_context(|| format!("cannot use {}", path.display()));
        self.journal().map(open).transpose()
    }
}

impl Growing {
    fn new(path: PathBuf) -> Self {
        Self { path, file: None }
    }

    fn add(&mut self, text: &str) -> Result<()> {
        let part = with_suffix(&self.path, ".part");
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(File::create(&part).with_context(|| cannot_write(&part))?),
        };
        file.write_all(text.as_bytes()).with_context(|| cannot_write(&part))
    }

    fn finish(self) -> Result<()> {
        let Some(file) = self.file else { return Ok(()) };
        let synced = file.sync_all();
        drop(file);
        synced
            .and_then(|()| std::fs::rename(with_suffix(&self.path, ".part"), &self.path))
            .with_context(|| cannot_write(&self.path))?;
        complain(&format!("Wrote {}", self.path.display()));
        Ok(())
    }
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
            annotated: destinations
                .out
                .clone()
                .into_iter()
                .chain(destinations.in_folder(FOLDER_PGN))
                .map(Growing::new)
                .collect(),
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
            file.add(&exercises(entry, report, is_wanted).concat())?;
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
        self.page.iter_mut().filter(|_| self.games > 0).try_for_each(|page| page.add(PAGE_END))?;
        self.annotated.into_iter().chain(self.page).chain(self.exercises).try_for_each(Growing::finish)?;
        if let Some(path) = self.destinations.in_folder(INDEX).filter(|_| self.games > 0) {
            let index = Index { rows: &self.rows, player: player.filter(|player| player.games > 0), is_complete };
            write_atomically(&path, index.to_string().as_bytes()).with_context(|| cannot_write(&path))?;
            complain(&format!("Wrote {}", path.display()));
        }
        // A folder keeps its journal, so that games added next week are the only ones to cost time.
        let spent = self.destinations.journal().filter(|_| is_complete && self.destinations.out_dir.is_none());
        spent.map_or(Ok(()), |path| {
            std::fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))
        })
    }
}
