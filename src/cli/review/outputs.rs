//! The files that a review writes. All are claimed before it starts, and none changes before it ends.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::destinations::Destinations;
use super::folder::Folder;
use crate::chess::notation::Entry;
use crate::cli::complain;
use crate::cli::output::{Format, Kind, Output};
use crate::system::storage::has_contents;
use crate::tools::review::{PAGE_END, PlayerTotals, Report, annotate, exercises, page_game, page_start};

const ANNOTATED: Kind = Kind { name: "review", format: Format::Pgn };
const EXERCISES: Kind = Kind { name: "exercises", format: Format::Pgn };
const PAGE: Kind = Kind { name: "review", format: Format::Markup };

pub struct Outputs {
    annotated: Vec<Output>,
    page: Option<Output>,
    exercises: Option<Output>,
    pub folder: Option<Folder>,
    pub games: usize,
}

impl Outputs {
    pub fn claim(destinations: &Destinations) -> Result<Self> {
        if let Some(folder) = &destinations.out_dir {
            let complaint = || format!("cannot create the folder {}", folder.display());
            std::fs::create_dir_all(folder).with_context(complaint)?;
        }
        destinations.check_names()?;
        let guard = destinations.guard;
        let claim = |path: &Option<PathBuf>, kind| path.as_ref().map(|path| guard.claim(path, kind)).transpose();
        Ok(Self {
            annotated: destinations.annotated().map(|path| guard.claim(&path, ANNOTATED)).collect::<Result<_>>()?,
            page: claim(&destinations.html, PAGE)?,
            exercises: claim(&destinations.exercises, EXERCISES)?,
            folder: destinations.out_dir.as_ref().map(|path| Folder::claim(path, guard)).transpose()?,
            games: 0,
        })
    }

    pub fn add(&mut self, entry: &Entry, report: &Report) -> Result<()> {
        self.games += 1;
        self.annotated.iter_mut().try_for_each(|file| file.add(annotate(entry, report)))?;
        self.exercises.iter_mut().try_for_each(|file| file.add(exercises(report)))?;
        if let Some(file) = &mut self.page {
            if self.games == 1 {
                file.add(page_start(&report.title(), false))?;
            }
            file.add(page_game(&entry.record, report))?;
        }
        self.folder.iter_mut().try_for_each(|folder| folder.add(&entry.record, report))
    }

    /// A review that is not whole may create files, but replaces none.
    pub fn finish(mut self, player: Option<&PlayerTotals>, is_whole: bool) -> Result<()> {
        if self.games == 0 {
            return Ok(());
        }
        // A mistyped name must not empty the last run's exercises.
        let exercises = self.exercises.filter(|_| player.is_none_or(|player| player.games > 0));
        self.page.iter_mut().try_for_each(|page| page.add(PAGE_END))?;
        let folder = self.folder.map(|folder| folder.finish(player, is_whole)).transpose()?;
        for output in self.annotated.into_iter().chain(self.page).chain(exercises).chain(folder.into_iter().flatten()) {
            let name = output.path.display().to_string();
            if is_whole || !has_contents(&output.path) {
                output.finish()?;
                complain(&format!("Wrote {name}"));
            } else {
                complain(&format!("Kept the earlier {name}, as this review is not complete"));
            }
        }
        Ok(())
    }
}
