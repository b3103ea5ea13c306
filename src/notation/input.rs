//! Games and positions from whatever a user has: FEN, EPD, PGN or a bare list of moves.

use std::io::{self, Read};
use std::path::Path;

use super::pgn::{PgnError, Record, read_pgn};
use super::{decode, parse_fen};
use crate::rules::Game;

const MAX_INPUT_BYTES: u64 = 1 << 30;

fn too_large() -> io::Error {
    io::Error::other("it is larger than the limit of 1 GiB")
}

/// All of `source` as text, with every kind of line ending made `\n`.
pub fn read_text(source: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    if source.take(MAX_INPUT_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_INPUT_BYTES {
        return Err(too_large());
    }
    let text = decode(&bytes);
    if text.contains('\0') {
        return Err(io::Error::other("it is not text: unpack it, or save it as UTF-8"));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

pub fn read_text_file(path: &Path) -> io::Result<String> {
    let file = std::fs::File::open(path)?;
    if file.metadata()?.len() > MAX_INPUT_BYTES { Err(too_large()) } else { read_text(file) }
}

/// Whether a line starts with something like a board, however faulty.
fn looks_like_fen(line: &str) -> bool {
    let word = line.split_whitespace().next().unwrap_or_default();
    word.matches('/').count() >= 4 && !word.starts_with(['[', '{']) && !word.contains("//")
}

/// The games in `text`. A file of FEN or EPD has one a line, and its lines that start with `#` are comments.
pub fn read_games(text: &str) -> Box<dyn Iterator<Item = Result<Record, PgnError>> + Send + '_> {
    let lines = (1..)
        .zip(text.lines())
        .map(|(number, line)| (number, line.trim_matches(|c: char| c.is_whitespace() || "\u{feff}\u{1a}".contains(c))));
    let lines = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
    // A title may stand above the positions, so the first few lines decide.
    if !lines.clone().take(8).take_while(|(_, line)| !line.starts_with('[')).any(|(_, line)| looks_like_fen(line)) {
        return Box::new(read_pgn(text));
    }
    Box::new(lines.map(|(line, text)| read_position_line(text).map_err(|cause| PgnError { line, cause })))
}

/// A FEN, and perhaps `moves` and a list of them as in UCI.
fn read_position_line(text: &str) -> Result<Record, String> {
    let (fen, moves) = text.split_once(" moves ").filter(|(fen, _)| !fen.contains([';', '"'])).unwrap_or((text, ""));
    let (start, repairs) = parse_fen(fen.trim_matches('"')).map_err(|error| error.to_string())?;
    let mut record = Record { game: Game::starting_at(start), repairs, ..Record::default() };
    moves.split_whitespace().try_for_each(|mv| record.read_move(mv))?;
    Ok(record)
}
