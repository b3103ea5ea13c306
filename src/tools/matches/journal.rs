//! The match's PGN file, which is also all that is needed to resume it.
//!
//! Each game is appended in one write. Its `Round` tag gives its place in the match, and its `PassantMatch` tag gives
//! this format's version and a fingerprint of the conditions.

use std::io::{self, Read};
use std::path::Path;

use shakmaty::Color;

use super::standings::{Outcome, seat};
use super::{Conditions, Control, Played};
use crate::chess::notation::{
    Entry, Letters, Reader, Record, is_result, result_text, setup_tags, side_name, write_pgn,
};
use crate::chess::rules::Position;
use crate::system::append_log::AppendLog;

const MAGIC_TAG: &str = "PassantMatch";
const VERSION: &str = "1";
const EVENT: &str = "Passant match";
const FAULT_TAG: &str = "AtFault";
/// What each game ends in.
const BLANK_LINE: &str = "\n\n";
/// Holds two of the longest games that the Laws allow, with their comments.
const TAIL_BYTES: u64 = 8 << 20;

pub struct Journal {
    log: AppendLog,
    signature: String,
}

fn control_signature(control: &Control) -> String {
    match control {
        Control::Clock(control) => control.to_string(),
        Control::Nodes(nodes) => format!("nodes {nodes}"),
        Control::Depth(depth) => format!("depth {depth}"),
        Control::MoveTime(time) => format!("movetime {}", time.as_millis()),
    }
}

/// Spelt out field by field, since saved matches depend on it never changing.
fn signature(conditions: &Conditions) -> String {
    let mut parts = Vec::new();
    for entrant in &conditions.entrants {
        parts.push(entrant.command.clone());
        parts.extend(entrant.options.iter().map(|(name, value)| format!("{name}={value}")));
        parts.extend(entrant.folder.iter().map(|folder| format!("in {}", folder.display())));
        parts.extend(entrant.odds.iter().map(control_signature));
    }
    parts.push(control_signature(&conditions.control));
    let rules = &conditions.adjudication;
    parts.extend([rules.win, rules.draw].map(|rule| {
        rule.map_or(String::new(), |rule| format!("{} {} {}", rule.centipawns, rule.moves, rule.from_move))
    }));
    parts.push(rules.tablebases.is_some().to_string());
    parts.extend(rules.max_moves.map(|moves| format!("moves {moves}")));
    match conditions.has_book_openings {
        true => parts.push(Position::default().key().to_string()),
        false => parts.extend(conditions.openings.iter().map(|opening| opening.position().key().to_string())),
    }
    format!("{VERSION} {:08x}", crc32fast::hash(parts.join("\n").as_bytes()))
}

fn control_tags(control: &Control, [clock, limit]: [&'static str; 2]) -> Vec<(&'static str, String)> {
    match control {
        Control::Clock(control) => vec![(clock, control.to_string())],
        other => vec![(clock, "-".into()), (limit, other.to_string())],
    }
}

fn round(number: usize) -> String {
    format!("{}.{}", number / 2 + 1, number % 2 + 1)
}

fn number_of_round(round: &str) -> Option<usize> {
    let (pair, game) = round.split_once('.')?;
    let pair = pair.parse::<u32>().ok()?.checked_sub(1)?;
    Some(2 * pair as usize + ["1", "2"].iter().position(|&which| which == game)?)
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
        let number = record.tag("Round").and_then(number_of_round);
        let has_result = record.winner().is_some() || record.is_drawn();
        let number = number.filter(|_| has_result).ok_or("has lost its round or its result")?;
        let at_fault = Color::ALL.into_iter().find(|&color| record.tag(FAULT_TAG) == Some(side_name(color)));
        Ok(Self::new(number, &record.game, record.winner(), at_fault))
    }
}

/// The file's last bytes as text, and where they start. Any beyond ASCII become `?`, so that offsets still hold and a
/// write that was cut inside a character does no harm.
fn read_tail(log: &AppendLog) -> io::Result<(u64, String)> {
    let (start, mut bytes) = (log.bytes()?.saturating_sub(TAIL_BYTES), Vec::new());
    log.read_from(start)?.read_to_end(&mut bytes)?;
    Ok((start, bytes.into_iter().map(|byte| if byte.is_ascii() { byte.into() } else { '?' }).collect()))
}

/// `text` without a last game that was cut off in mid-write.
fn whole_games(text: &str) -> &str {
    let first_tag = format!("[Event \"{EVENT}\"]");
    let last_game = text.rfind("\n[Event ").map_or(0, |at| at + 1);
    let last_line = text.rfind('\n').map_or(0, |at| at + 1);
    // Its owner may have added a note after the result.
    let mut movetext = text[last_game..].lines().filter(|line| !line.starts_with('['));
    let has_result = movetext.any(|line| line.split_whitespace().any(is_result));
    if last_line < text.len() && first_tag.starts_with(&text[last_line..]) {
        &text[..last_line]
    } else if text[last_game..].starts_with(&first_tag) && !has_result {
        &text[..last_game]
    } else {
        text
    }
}

/// The games in the first `length` bytes, which must all be from the match that has this `signature`.
fn read_outcomes(log: &AppendLog, length: u64, signature: &str) -> io::Result<Vec<Outcome>> {
    let read = |(number, entry): (usize, io::Result<Entry>)| {
        let record = entry?.into_sound().map_err(|fault| io::Error::other(format!("game {number}, {fault}")))?;
        Outcome::read(&record, signature).map_err(|cause| io::Error::other(format!("game {number} {cause}")))
    };
    (1..).zip(Reader::new(log.read_from(0)?.take(length), Letters::default())).map(read).collect()
}

impl Journal {
    /// Opens or creates the file, and returns the games that it holds. A file that is refused is left as it was.
    pub fn open(path: &Path, conditions: &Conditions) -> io::Result<(Self, Vec<Outcome>)> {
        let mut log = AppendLog::open(path)?;
        let ((tail_start, tail), signature) = (read_tail(&log)?, signature(conditions));
        let whole = whole_games(&tail);
        let length = tail_start + whole.len() as u64;
        let outcomes = read_outcomes(&log, length, &signature)?;
        // The reader passes over remarks and reads UTF-16, but neither is a file to add games to.
        if !whole.trim().is_empty() && !whole.contains(MAGIC_TAG) {
            return Err(io::Error::other("it is not from a Passant match; give a new file"));
        }
        log.cut(length)?;
        if length > 0 {
            let newlines = whole.chars().rev().filter(|&c| c != '\r').take_while(|&c| c == '\n').count();
            log.append(&BLANK_LINE[newlines.min(BLANK_LINE.len())..])?;
        }
        Ok((Self { log, signature }, outcomes))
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
        let [white, black] = [Color::White, Color::Black].map(|color| conditions.control_of(seat(*number, color)));
        if white == black {
            tags.extend(control_tags(white, ["TimeControl", "MoveLimit"]));
        } else {
            tags.extend(control_tags(white, ["WhiteTimeControl", "WhiteMoveLimit"]));
            tags.extend(control_tags(black, ["BlackTimeControl", "BlackMoveLimit"]));
        }
        tags.extend([
            ("PlyCount", game.plies().to_string()),
            ("Termination", finished.termination.to_string()),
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
        self.log.append(&write_pgn(&record))
    }
}
