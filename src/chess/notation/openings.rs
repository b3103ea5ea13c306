//! A file of openings to start games from.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use fastrand::Rng;

use super::epd::is_position;
use super::{Letters, Reader};
use crate::chess::rules::Game;

/// A file up to this size is read whole. Of a larger one, this much is read for each opening.
const WINDOW_BYTES: u64 = 1 << 16;
const BEFORE_A_POSITION: &str = "\n";
const BEFORE_A_GAME: &str = "\n[Event ";

/// Draws openings at random from a file of any size, without reading it all.
pub enum OpeningSampler {
    InMemory(Vec<Game>),
    /// The next opening after a random byte is taken. `separator` is what each follows, or starts with.
    OnDisk {
        file: File,
        bytes: u64,
        separator: &'static str,
    },
}

fn read_window(mut file: &File, offset: u64) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(offset))?;
    file.take(WINDOW_BYTES).read_to_end(&mut bytes)?;
    // Only the moves matter, and they are ASCII or UTF-8.
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

impl OpeningSampler {
    pub fn open(path: &Path) -> io::Result<Self> {
        let bytes = path.metadata()?.len();
        if bytes > WINDOW_BYTES {
            let file = File::open(path)?;
            let head = read_window(&file, 0)?;
            if head.contains(BEFORE_A_GAME) {
                return Ok(Self::OnDisk { file, bytes, separator: BEFORE_A_GAME });
            } else if head.lines().skip(1).any(is_position) && !head.contains('\0') {
                return Ok(Self::OnDisk { file, bytes, separator: BEFORE_A_POSITION });
            }
        }
        read_openings(path, Ok).map(Self::InMemory)
    }

    /// `None` if there is no whole opening at the place that was drawn.
    pub fn draw(&self, rng: &mut Rng) -> io::Result<Option<Game>> {
        let (file, offset, separator) = match self {
            Self::InMemory(games) => return Ok(rng.choice(games).cloned()),
            Self::OnDisk { file, bytes, separator } => (file, rng.u64(..*bytes), *separator),
        };
        let window = read_window(file, offset)?;
        let mut starts = window.match_indices(separator).map(|(at, _)| at);
        let Some((start, end)) = starts.next().zip(starts.next()) else { return Ok(None) };
        let Some(entry) = Reader::new(&window.as_bytes()[start..end], Letters::default()).next() else {
            return Ok(None);
        };
        let complaint = |fault: super::PgnError| format!("the opening after byte {offset}: {}", fault.cause);
        Ok(Some(entry?.into_sound().map_err(|fault| io::Error::other(complaint(fault)))?.game))
    }
}

/// What `keep` makes of each game or position in the file. That is never nothing, and any fault refuses the whole.
/// A cause that `keep` gives completes a sentence that begins "opening 7".
pub fn read_openings<T>(path: &Path, mut keep: impl FnMut(Game) -> Result<T, &'static str>) -> io::Result<Vec<T>> {
    let mut openings = Vec::new();
    for (number, entry) in (1..).zip(Reader::new(File::open(path)?, Letters::default())) {
        let game = entry?.into_sound().map_err(io::Error::other)?.game;
        let kept = keep(game).map_err(|cause| io::Error::other(format!("opening {number} {cause}")))?;
        openings.push(kept);
    }
    if openings.is_empty() { Err(io::Error::other("it holds no opening")) } else { Ok(openings) }
}
