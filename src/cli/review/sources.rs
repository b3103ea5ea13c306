//! The inputs of a review, none of which any output may overwrite.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::outputs::Destinations;
use crate::cli::input::Source;

/// The `.pgn` files in `folder` and below it, by name. Hidden files and links to folders are passed over.
fn add_files(folder: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    let mut entries = std::fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    entries.retain(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    entries.sort_by_key(std::fs::DirEntry::file_name);
    for entry in entries {
        let path = entry.path();
        if entry.file_type()?.is_dir() {
            add_files(&path, files)?;
        } else if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pgn")) {
            files.push(path);
        }
    }
    Ok(())
}

pub fn gather(arguments: &[PathBuf], destinations: &Destinations) -> Result<Vec<Source>> {
    let (outputs, mut sources) = (destinations.files(), Vec::new());
    // A journal shows that an earlier run wrote the outputs, so in a folder of games they are not among the games.
    let is_resuming = destinations.journal().is_some_and(|journal| journal.exists());
    let overwriting = |source: &Source| outputs.iter().find(|output| source.is_file(output));
    for argument in arguments {
        if !argument.is_dir() {
            sources.push(Source::of(argument));
            continue;
        }
        let mut files = Vec::new();
        add_files(argument, &mut files).with_context(|| format!("cannot read the folder {}", argument.display()))?;
        ensure!(!files.is_empty(), "the folder {} has no .pgn files", argument.display());
        sources.extend(files.into_iter().map(Source::File).filter(|file| !is_resuming || overwriting(file).is_none()));
    }
    for source in &sources {
        if let Some(output) = overwriting(source) {
            anyhow::bail!("{} is an input, and will not be overwritten: choose another name", output.display());
        }
        ensure!(!destinations.may_write_page_over(source), "an input is among the pages in --out-dir: move it out");
    }
    Ok(sources)
}
