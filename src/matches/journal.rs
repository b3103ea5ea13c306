//! The match's PGN file, which is also all that is needed to resume it.
//!
//! Each game is appended in one write. Its `Round` tag gives its place in the match, and its `PassantMatch` tag gives
//! this format's version and a fingerprint of the conditions.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use shakmaty::{ByColor, Color};

use super::{Conditions, Control, Finished};
use crate::notation::{Record, read_pgn, result_text, setup_tags, side_name, write_pgn};
use crate::rules::Game;

const MAGIC_TAG: &str = "PassantMatch";
const VERSION: &str = "1";
const EVENT: &str = "Passant match";
const FAULT_TAG: &str = "AtFault";

/// A game as the standings need it. Games are numbered from zero, and the first engine is White in the even ones.
#[derive(Clone, Copy, Debug)]
pub struct Outcome {
    pub number: usize,
    pub winner: Option<Color>,
    pub at_fault: Option<Color>,
}

pub struct Journal {
    file: File,
    signature: String,
}

/// Spelt out field by field, since saved matches depend on it never changing.
fn signature(conditions: &Conditions) -> String {
    let mut parts = Vec::new();
    for entrant in &conditions.entrants {
        parts.push(entrant.command.clone());
        parts.extend(entrant.options.iter().map(|(name, value)| format!("{name}={value}")));
    }
    parts.push(match &conditions.control {
        Control::Clock(control) => control.to_string(),
        Control::Nodes(nodes) => format!("nodes {nodes}"),
        Control::Depth(depth) => format!("depth {depth}"),
        Control::MoveTime(time) => format!("movetime {}", time.as_millis()),
    });
    let rules = &conditions.adjudication;
    parts.extend([rules.win, rules.draw].map(|rule| {
        rule.map_or(String::new(), |rule| format!("{} {} {}", rule.centipawns, rule.moves, rule.from_move))
    }));
    parts.push(rules.tablebases.is_some().to_string());
    parts.extend(conditions.openings.iter().map(|opening| opening.position().key().to_string()));
    format!("{VERSION} {:08x}", crc32fast::hash(parts.join("\n").as_bytes()))
}

fn round(number: usize) -> String {
    format!("{}.{}", number / 2 + 1, number % 2 + 1)
}

impl Outcome {
    fn read(record: &Record, signature: &str) -> Result<Self, String> {
        match record.tag(MAGIC_TAG) {
            Some(found) if found == signature => {}
            Some(found) if found.split(' ').next() != Some(VERSION) => {
                return Err("is from a newer version of Passant".into());
            }
            Some(_) => return Err("was played with other engines, options, openings or rules; give a new file".into()),
            None => return Err("is not from a Passant match; give a new file".into()),
        }
        let place = record.tag("Round").and_then(|round| round.split_once('.'));
        let place = place.and_then(|(pair, game)| {
            pair.parse::<u32>().ok()?.checked_sub(1).zip(["1", "2"].iter().position(|&which| which == game))
        });
        let has_result = record.winner().is_some() || record.is_drawn();
        let (pair, game) = place.filter(|_| has_result).ok_or("has lost its round or its result")?;
        let at_fault = Color::ALL.into_iter().find(|&color| record.tag(FAULT_TAG) == Some(side_name(color)));
        Ok(Self { number: 2 * pair as usize + game, winner: record.winner(), at_fault })
    }
}

/// The length of `text` without a last game that was cut off in mid-write.
fn whole_length(text: &str) -> usize {
    let opening = format!("[Event \"{EVENT}\"]");
    let last = text.rfind("\n[Event ").map_or(0, |at| at + 1);
    let is_whole = |game: &str| {
        [" 1-0", " 0-1", " 1/2-1/2"].iter().any(|result| game.trim_end().replace('\n', " ").ends_with(result))
    };
    let last_line = text.rfind('\n').map_or(0, |at| at + 1);
    if last_line < text.len() && opening.starts_with(&text[last_line..]) {
        last_line
    } else if text[last..].starts_with(&opening) && !is_whole(&text[last..]) {
        last
    } else {
        text.len()
    }
}

impl Journal {
    /// Opens or creates the file, and returns the games that it holds. A file that is refused is left as it was.
    pub fn open(path: &Path, conditions: &Conditions) -> io::Result<(Self, Vec<Outcome>)> {
        let mut file = crate::storage::append_regular(path)?;
        file.try_lock().or_else(|error| match error {
            std::fs::TryLockError::WouldBlock => Err(io::Error::other("another match is writing to it")),
            // Some file systems have no locks.
            std::fs::TryLockError::Error(_) => Ok(()),
        })?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        // A write may have been cut inside a character.
        let text = match std::str::from_utf8(&bytes) {
            Err(error) if error.error_len().is_none() => std::str::from_utf8(&bytes[..error.valid_up_to()]),
            text => text,
        };
        let text = text.map_err(|_| io::Error::other("it is not from a Passant match; give a new file"))?;
        let (text, signature) = (&text[..whole_length(text)], signature(conditions));
        let read = |(number, record): (usize, Result<Record, _>)| {
            let record = record.map_err(|error| io::Error::other(format!("game {number}, {error}")))?;
            Outcome::read(&record, &signature).map_err(|cause| io::Error::other(format!("game {number} {cause}")))
        };
        let outcomes = (1..).zip(read_pgn(text)).map(read).collect::<io::Result<_>>()?;
        if text.len() < bytes.len() {
            File::options().write(true).open(path)?.set_len(text.len() as u64)?;
        }
        let newlines = text.chars().rev().filter(|&c| c != '\r').take_while(|&c| c == '\n').count();
        file.write_all(&b"\n\n"[if text.is_empty() { 2 } else { newlines.min(2) }..])?;
        Ok((Self { file, signature }, outcomes))
    }

    pub fn append(&mut self, conditions: &Conditions, played: &Played) -> io::Result<()> {
        let Played { number, names, game, finished, .. } = played;
        let (start, result) = (&game.positions()[0], result_text(finished.winner));
        let mut tags = vec![
            ("Event", EVENT.to_owned()),
            ("Site", "?".into()),
            ("Date", chrono::Local::now().format("%Y.%m.%d").to_string()),
            ("Round", round(*number)),
            ("White", names.white.clone()),
            ("Black", names.black.clone()),
            ("Result", result.into()),
        ];
        let setup = setup_tags(start, conditions.chess960);
        tags.extend(setup.iter().map(|(name, value)| (name.as_str(), value.clone())));
        match &conditions.control {
            Control::Clock(control) => tags.push(("TimeControl", control.to_string())),
            other => tags.extend([("TimeControl", "-".into()), ("MoveLimit", other.to_string())]),
        }
        tags.extend([
            ("PlyCount", game.plies().to_string()),
            ("Termination", finished.termination.into()),
            ("Reason", finished.reason.clone()),
        ]);
        tags.extend(finished.at_fault.map(|color| (FAULT_TAG, side_name(color).into())));
        tags.push((MAGIC_TAG, self.signature.clone()));

        let mut comments = played.comments.clone();
        if let Some(last) = comments.last_mut() {
            *last = format!("{last} {}", finished.reason);
        }
        let tags = tags.into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
        let record = Record { tags, game: game.clone(), comments, result: Some(result), ..Record::default() };
        self.file.write_all(write_pgn(&record).as_bytes())?;
        self.file.sync_data()
    }
}

/// A finished game, ready to be written.
pub struct Played {
    pub number: usize,
    pub names: ByColor<String>,
    pub game: Game,
    pub comments: Vec<String>,
    pub finished: Finished,
}
