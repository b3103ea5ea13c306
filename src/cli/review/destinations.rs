//! The names of the files that a review writes, and the check that they can be written.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::cli::input::Source;
use crate::tools::review::Journal;

const INDEX: &str = "index.html";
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
    /// Write an index page, a page for each game and the annotated games in this folder
    #[arg(long, value_name = "FOLDER")]
    out_dir: Option<PathBuf>,
    /// Write the mistakes and blunders here as positions to solve
    #[arg(long, value_name = "FILE.pgn")]
    pub exercises: Option<PathBuf>,
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// The name under which `path` grows.
pub fn part_of(path: &Path) -> PathBuf {
    with_suffix(path, ".part")
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

impl Destinations {
    pub fn in_folder(&self, name: &str) -> Option<PathBuf> {
        Some(self.out_dir.as_ref()?.join(name))
    }

    pub fn index(&self) -> Option<PathBuf> {
        self.in_folder(INDEX)
    }

    /// The files for the annotated games.
    pub fn annotated(&self) -> impl Iterator<Item = PathBuf> {
        self.out.clone().into_iter().chain(self.in_folder(FOLDER_PGN))
    }

    fn growing(&self) -> Vec<PathBuf> {
        let named = [&self.out, &self.html, &self.exercises].into_iter().flatten().cloned();
        named.chain(self.in_folder(FOLDER_PGN)).collect()
    }

    /// A folder keeps its journal, so that games added next week are the only ones to cost time.
    pub fn keeps_journal(&self) -> bool {
        self.out_dir.is_some()
    }

    pub fn journal(&self) -> Option<PathBuf> {
        self.in_folder(FOLDER_JOURNAL).or_else(|| Some(with_suffix(self.growing().first()?, ".journal")))
    }

    /// Every file that will be written, but for the games' own pages.
    pub fn files(&self) -> Vec<PathBuf> {
        let growing = self.growing().into_iter().flat_map(|path| [part_of(&path), path]);
        growing.chain(self.index()).chain(self.journal()).collect()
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
            let folder = crate::system::storage::folder_of(path);
            let writable = tempfile::tempfile_in(folder).and_then(|_| folder.canonicalize());
            let folder = writable.with_context(|| format!("cannot write in the folder {}", folder.display()))?;
            let place = folder.join(path.file_name().unwrap_or_default());
            ensure!(!places.contains(&place), "two outputs have the name {}", path.display());
            places.push(place);
        }
        let open =
            |path: PathBuf| Journal::open(&path, effort).with_context(|| format!("cannot use {}", path.display()));
        self.journal().map(open).transpose()
    }
}
