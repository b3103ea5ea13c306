//! The searches made for a book so far, so that an interrupted build resumes and a finished one can be grown.
//!
//! After a header, each line has a position's key, and then its best moves with their scores.

use std::collections::HashMap;
use std::io;
use std::path::Path;

use shakmaty::CastlingMode;

use super::tree::Candidate;
use crate::chess::rules::{Key, Move, Position};
use crate::system::append_log::AppendLog;

const MAGIC: &str = "passant-book-journal";
const VERSION: u32 = 1;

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
    log: AppendLog,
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
        let (wanted, mut searches, mut lines) = (format!("{MAGIC} {VERSION} {settings}"), HashMap::new(), 1);
        let wrong_header = |found: &str| match found.starts_with(MAGIC) {
            true => JournalError::Settings { found: found.into(), wanted: wanted.clone() },
            false => JournalError::Foreign,
        };
        let log = AppendLog::open_lines(path, &wanted, wrong_header, |line| {
            lines = line.number;
            if !line.text.is_empty() {
                let (key, moves) = parse_line(line.text).ok_or(JournalError::Damaged(lines))?;
                searches.insert(key, (lines, moves));
            }
            Ok(())
        })?;
        Ok(Self { log, lines, searches })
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
        if text.is_empty() { Ok(()) } else { self.log.append(&text) }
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
