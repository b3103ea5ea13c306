//! The names of the files that a review writes.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::folder::{INDEX_NAME, PRACTICE_NAME};
use crate::cli::input::Source;
use crate::cli::output::Guard;
use crate::system::replacement::folder_of;
use crate::tools::review::Journal;

const FOLDER_PGN: &str = "reviewed.pgn";
const FOLDER_JOURNAL: &str = "review.journal";

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Output files")]
pub struct Destinations {
    /// Write the annotated games here
    #[arg(long, value_name = "FILE.pgn")]
    out: Option<PathBuf>,
    /// Write one web page with all the games
    #[arg(long, value_name = "FILE.html")]
    pub html: Option<PathBuf>,
    /// Write an index page, a page for each game, a page to practise on and the annotated games in this folder
    #[arg(long, value_name = "FOLDER")]
    pub out_dir: Option<PathBuf>,
    /// Write the mistakes and blunders here as positions to solve
    #[arg(long, value_name = "FILE.pgn")]
    pub exercises: Option<PathBuf>,
    #[command(flatten)]
    pub guard: Guard,
}

impl Destinations {
    fn in_folder(&self, name: &str) -> Option<PathBuf> {
        Some(self.out_dir.as_ref()?.join(name))
    }

    /// The files for the annotated games.
    pub fn annotated(&self) -> impl Iterator<Item = PathBuf> {
        self.out.clone().into_iter().chain(self.in_folder(FOLDER_PGN))
    }

    fn named(&self) -> impl Iterator<Item = PathBuf> {
        [&self.out, &self.html, &self.exercises].into_iter().flatten().cloned()
    }

    /// Whether any of them has exercises, which take searches of their own.
    pub fn has_practice(&self) -> bool {
        [&self.html, &self.out_dir, &self.exercises].into_iter().any(Option::is_some)
    }

    /// A folder keeps its journal, so that games added next week are the only ones to cost time.
    pub fn keeps_journal(&self) -> bool {
        self.out_dir.is_some()
    }

    pub fn journal(&self) -> Option<PathBuf> {
        self.in_folder(FOLDER_JOURNAL).or_else(|| Some(self.named().next()?.with_added_extension("journal")))
    }

    /// Every file that will be written, but for the games' own pages.
    pub fn files(&self) -> Vec<PathBuf> {
        let in_folder = [FOLDER_PGN, INDEX_NAME, PRACTICE_NAME].into_iter().filter_map(|name| self.in_folder(name));
        self.named().chain(in_folder).chain(self.journal()).collect()
    }

    /// Whether `source` is `--out`, and lacks the text that a run gives both to it and to the folder.
    pub fn is_out_unlike_folder(&self, source: &Source) -> bool {
        let (Some(out), Some(copy)) = (&self.out, self.in_folder(FOLDER_PGN)) else { return false };
        source.is_file(out) && std::fs::read(out).ok() != std::fs::read(copy).ok()
    }

    pub fn may_write_page_over(&self, source: &Source) -> bool {
        let Source::File(path) = source else { return false };
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.ends_with(".html") && self.in_folder(&name).is_some_and(|page| source.is_file(&page))
    }

    /// Fails if a file's folder is missing, or two files have one name.
    pub fn check_names(&self) -> Result<()> {
        let mut places = Vec::new();
        for path in self.files() {
            let complaint = || format!("cannot write in the folder {}", folder_of(&path).display());
            let folder = folder_of(&path).canonicalize().with_context(complaint)?;
            let place = folder.join(path.file_name().unwrap_or_default());
            ensure!(!places.contains(&place), "two outputs have the name {}", path.display());
            places.push(place);
        }
        Ok(())
    }

    /// There is a journal if there are any outputs.
    pub fn open_journal(&self, effort: String) -> Result<Option<Journal>> {
        let open =
            |path: PathBuf| Journal::open(&path, effort).with_context(|| format!("cannot use {}", path.display()));
        self.journal().map(open).transpose()
    }
}
