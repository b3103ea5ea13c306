//! A file of openings to start games from.

use std::fs::File;
use std::io;
use std::path::Path;

use super::{Letters, Reader};
use crate::chess::rules::Game;

/// What `keep` makes of each game or position in the file. That is never nothing, and any fault refuses the whole.
/// A cause that `keep` gives completes a sentence that begins "opening 7".
pub fn read_openings<T>(path: &Path, mut keep: impl FnMut(Game) -> Result<T, &'static str>) -> io::Result<Vec<T>> {
    let mut openings = Vec::new();
    for (number, entry) in (1..).zip(Reader::new(File::open(path)?, Letters::default())?) {
        let game = entry?.into_sound().map_err(io::Error::other)?.game;
        let kept = keep(game).map_err(|cause| io::Error::other(format!("opening {number} {cause}")))?;
        openings.push(kept);
    }
    if openings.is_empty() { Err(io::Error::other("it holds no opening")) } else { Ok(openings) }
}
