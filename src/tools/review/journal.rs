//! The verdicts on finished games, kept on disk so that a review can go on where it stopped.
//!
//! After the line `HEADER`, each line is a game's key, a checksum and its verdicts in JSON.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufRead};
use std::path::Path;

use super::Assessment;
use super::marker::MAX_SIGNED_CHARS;
use super::pgn::moves_of;
use crate::chess::notation::{write_fen, write_line};
use crate::chess::rules::{Game, Position};
use crate::system::append_log::AppendLog;

const HEADER: &str = "passant review journal 1";

pub struct Journal {
    log: AppendLog,
    /// Describes the effort. Verdicts reached with another are not used.
    effort: String,
    /// Where the line of each game starts, for those that were there on opening.
    offsets: HashMap<u64, u64>,
}

/// A sound line's key and JSON.
fn read_line(line: &str) -> Option<(u64, &str)> {
    let (key, rest) = line.trim_end().split_once(' ')?;
    let (checksum, json) = rest.split_once(' ')?;
    let is_sound = u32::from_str_radix(checksum, 16) == Ok(crc32fast::hash(json.as_bytes()));
    Some((u64::from_str_radix(key, 16).ok()?, json)).filter(|_| is_sound)
}

/// Whether `line` is legal from `position`, and spelt as a review spells it.
fn is_own_line(position: &Position, line: &[String]) -> bool {
    write_line(position, &moves_of(position, line)) == line
}

/// Whether a review of `game` could have given these verdicts. Their words go into files that must read back.
fn could_be_of(game: &Game, assessments: &[Assessment]) -> bool {
    let fits = |(assessment, around): (&Assessment, &[Position])| {
        assessment.criticism.as_ref().is_none_or(|criticism| {
            is_own_line(&around[0], &criticism.better)
                && is_own_line(&around[1], &criticism.refutation)
                && criticism.attempts.iter().all(|attempt| is_own_line(&around[0], &attempt.line))
                && criticism.reason.as_ref().is_none_or(|reason| reason.text.len() <= MAX_SIGNED_CHARS / 2)
        })
    };
    assessments.len() == game.plies() && assessments.iter().zip(game.positions().windows(2)).all(fits)
}

impl Journal {
    /// Opens or creates the journal, and locks it against a second review with the same outputs.
    pub fn open(path: &Path, effort: String) -> io::Result<Self> {
        let mut offsets = HashMap::new();
        let foreign =
            |_: &str| io::Error::other("it is not a review journal of this version; remove it to start again");
        let log = AppendLog::open_lines(path, HEADER, foreign, |line| {
            offsets.extend(read_line(line.text).map(|(key, _)| (key, line.offset)));
            Ok(())
        })?;
        Ok(Self { log, effort, offsets })
    }

    /// Whether it held any game when it was opened.
    pub fn had_work(&self) -> bool {
        !self.offsets.is_empty()
    }

    /// Another build may hash differently, which costs no more than reviewing the game again.
    fn key(&self, game: &Game) -> u64 {
        let mut hasher = DefaultHasher::new();
        (env!("CARGO_PKG_VERSION"), &self.effort, write_fen(&game.positions()[0]), game.moves()).hash(&mut hasher);
        hasher.finish()
    }

    /// `None` if the game must be reviewed again.
    pub fn recall(&mut self, game: &Game) -> Option<Vec<Assessment>> {
        let (offset, mut line) = (*self.offsets.get(&self.key(game))?, String::new());
        self.log.read_from(offset).ok()?.read_line(&mut line).ok()?;
        let assessments: Vec<Assessment> = serde_json::from_str(read_line(&line)?.1).ok()?;
        could_be_of(game, &assessments).then_some(assessments)
    }

    pub fn record(&mut self, game: &Game, assessments: &[Assessment]) -> io::Result<()> {
        let json = serde_json::to_string(assessments)?;
        let line = format!("{:016x} {:08x} {json}\n", self.key(game), crc32fast::hash(json.as_bytes()));
        self.log.append(&line)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::rules::testing::played;

    #[test]
    fn verdicts_that_no_review_could_have_given_are_not_recalled() {
        let game = played("", "e2e4 e7e5 f1c4 b8c6 d1h5 g8f6 h5f7");
        let kept = std::fs::read_to_string("tests/formats/review.journal").unwrap();
        let is_recalled = |old: &str, new: &str| {
            let folder = tempfile::tempdir().unwrap();
            let open = || Journal::open(&folder.path().join("journal"), String::new()).unwrap();
            let json = kept[kept.find('[').unwrap()..].replace(old, new);
            open().record(&game, &serde_json::from_str::<Vec<Assessment>>(&json).unwrap()).unwrap();
            open().recall(&game).is_some()
        };
        assert!(is_recalled("allows", "permits"));
        assert!(!is_recalled("allows", &"x".repeat(MAX_SIGNED_CHARS)));
        assert!(!is_recalled("g6", "g4"));
        assert!(!is_recalled("g6", "g6++++"));
        assert!(!is_recalled("Qxf7#", "Qxa7#"));
    }
}
