//! The inputs of a review, none of which any output may overwrite.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::destinations::Destinations;
use crate::cli::input::Source;
use crate::system::storage::open_regular;
use crate::tools::review::{is_annotated, is_exercises};

/// A review's PGN is signed in its first game.
const SIGNED_WITHIN_BYTES: u64 = 1 << 20;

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

/// Whether the file is empty, or holds what an earlier run would have written under its name.
fn is_our_output(path: &Path, destinations: &Destinations) -> bool {
    let mut head = Vec::new();
    let read = open_regular(path).and_then(|file| file.take(SIGNED_WITHIN_BYTES).read_to_end(&mut head));
    let (head, source) = (String::from_utf8_lossy(&head), Source::of(path));
    let is_ours = if destinations.exercises.as_ref().is_some_and(|exercises| source.is_file(exercises)) {
        is_exercises(&head)
    } else {
        is_annotated(&head) && !destinations.is_out_unlike_folder(&source)
    };
    read.is_ok() && (head.is_empty() || is_ours)
}

pub fn gather(arguments: &[PathBuf], destinations: &Destinations) -> Result<Vec<Source>> {
    let (outputs, mut sources) = (destinations.files(), Vec::new());
    // In a folder of games, what an earlier run wrote is not among the games.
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
        files.retain(|path| {
            !(is_resuming && overwriting(&Source::of(path)).is_some() && is_our_output(path, destinations))
        });
        sources.extend(files.into_iter().map(Source::File));
    }
    for source in &sources {
        if let Some(output) = overwriting(source) {
            anyhow::bail!("{} is an input, and will not be overwritten: choose another name", output.display());
        }
        ensure!(!destinations.may_write_page_over(source), "an input is among the pages in --out-dir: move it out");
    }
    Ok(sources)
}
