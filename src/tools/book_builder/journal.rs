//! The searches made for a book so far, so that an interrupted build resumes and a finished one can be grown.
//!
//! After a header, each line has a position's key, and then its best moves with their scores.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use shakmaty::CastlingMode;

use super::tree::Candidate;
use crate::chess::rules::{Key, Move, Position};
use crate::system::storage::append_alone;

const MAGIC: &str = "passant-book-journal";
const VERSION: u32 = 1;
/// Several times the longest line that is ever written.
const MAX_LINE_BYTES: u64 = 4096;

#[derive(Debug, thiserror::Error)]
pub enum JournalError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is not a book journal")]
    Foreign,
    #[error("it was begun as \"{found:.100}\", and this build is \"{wanted}\"; match those settings, or delete it")]
    Settings { found: String, wanted: String },
    #[error("line {0} is damaged; delete that line")]
    Damaged(usize),
}

/// A line's number, and its moves in UCI notation with their scores.
type Searched = (usize, Vec<(String, i32)>);

pub struct Journal {
    file: File,
    lines: usize,
    searches: HashMap<Key, Searched>,
}

fn write_move(mv: Move) -> String {
    mv.uci(CastlingMode::Chess960).to_string()
}

fn parse_line(line: &str) -> Option<(Key, Vec<(String, i32)>)> {
    let words: Vec<&str> = line.split_whitespace().collect();
    let (key, rest) = words.split_first()?;
    let (pairs, []) = rest.as_chunks() else { return None };
    let moves = pairs.iter().map(|[mv, score]| Some((mv.to_string(), score.parse::<i16>().ok()?.into())));
    Some((Key::from_str_radix(key, 16).ok()?, moves.collect::<Option<_>>()?))
}

impl Journal {
    /// Opens or begins a journal of searches with these `settings`.
    pub fn open(path: &Path, settings: &str) -> Result<Self, JournalError> {
        let (mut file, wanted) = (append_alone(path)?, format!("{MAGIC} {VERSION} {settings}"));
        let (mut reader, mut bytes) = (BufReader::new(&file), Vec::new());
        let (mut searches, mut lines, mut whole_bytes) = (HashMap::new(), 0, 0);
        while reader.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes)? > 0 {
            let text = String::from_utf8_lossy(&bytes);
            let (line, is_whole) = (text.trim(), bytes.ends_with(b"\n"));
            if !is_whole && bytes.len() < MAX_LINE_BYTES as usize && (lines > 0 || wanted.starts_with(line)) {
                // The last build was killed as it wrote this line.
                File::options().write(true).open(path)?.set_len(whole_bytes)?;
                break;
            }
            lines += 1;
            match lines {
                1 if !line.starts_with(MAGIC) => return Err(JournalError::Foreign),
                1 if line != wanted => return Err(JournalError::Settings { found: line.into(), wanted }),
                1 => {}
                _ if line.is_empty() => {}
                _ => {
                    let (key, moves) = parse_line(line).ok_or(JournalError::Damaged(lines))?;
                    searches.insert(key, (lines, moves));
                }
            }
            whole_bytes += std::mem::take(&mut bytes).len() as u64;
        }
        if lines == 0 {
            writeln!(file, "{wanted}")?;
        }
        Ok(Self { file, lines: lines.max(1), searches })
    }

    pub fn has(&self, key: Key) -> bool {
        self.searches.contains_key(&key)
    }

    pub fn append(&mut self, results: Vec<(Key, Vec<Candidate>)>) -> io::Result<()> {
        let mut text = String::new();
        for (key, candidates) in results {
            let moves: Vec<(String, i32)> =
                candidates.iter().map(|found| (write_move(found.mv), found.centipawns)).collect();
            let scored: String = moves.iter().map(|(mv, centipawns)| format!(" {mv} {centipawns}")).collect();
            text += &format!("{key:016x}{scored}\n");
            self.lines += 1;
            self.searches.insert(key, (self.lines, moves));
        }
        self.file.write_all(text.as_bytes())
    }

    /// What the search of `position` found.
    pub fn candidates(&self, key: Key, position: &Position) -> Result<Vec<Candidate>, JournalError> {
        let Some((line, moves)) = self.searches.get(&key) else { return Ok(Vec::new()) };
        let legal = position.legal_moves();
        let read = |(text, centipawns): &(String, i32)| {
            let mv = legal.iter().copied().find(|&mv| write_move(mv) == *text).ok_or(JournalError::Damaged(*line))?;
            Ok(Candidate { mv, centipawns: *centipawns })
        };
        moves.iter().map(read).collect()
    }
}
