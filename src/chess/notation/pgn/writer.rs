//! Games as PGN's export format has them.

use super::lexer::{Lexer, PASS, Token};
use super::{Entry, Record, Unread};
use crate::chess::notation::{move_number, write_san};
use crate::chess::rules::{Move, Position};

const LINE_WIDTH: usize = 79;

/// A move, or a pass.
pub fn write_ply(position: &Position, mv: Option<Move>) -> String {
    mv.map_or(PASS.into(), |mv| write_san(position, mv))
}

fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// A comment stays on one line, since a line that began with its `[` or `%` would mislead other readers.
fn write_comment(text: &str) -> Option<String> {
    (!text.is_empty()).then(|| format!("{{{}}}", one_line(text).replace('}', ")")))
}

/// The moves and all that goes with them, in pieces that a line break may not split.
fn movetext(record: &Record) -> Vec<String> {
    let (mut words, mut interrupted) = (Vec::from_iter(write_comment(&record.introduction)), true);
    for (ply, (position, mv)) in record.game.positions().iter().zip(record.game.moves()).enumerate() {
        let san = write_ply(position, *mv);
        let numbered = interrupted || position.turn().is_white();
        words.push(if numbered { format!("{} {san}", move_number(position)) } else { san });
        let annotation = record.annotations.get(ply);
        words.extend(annotation.iter().flat_map(|annotation| &annotation.glyphs).map(|glyph| format!("${glyph}")));
        let before = words.len();
        words.extend(record.comments.get(ply).and_then(|comment| write_comment(comment)));
        for variation in annotation.iter().flat_map(|annotation| &annotation.variations) {
            let mut inner = movetext(variation);
            inner.iter_mut().take(1).for_each(|first| first.insert(0, '('));
            inner.iter_mut().rev().take(1).for_each(|last| last.push(')'));
            words.append(&mut inner);
        }
        interrupted = words.len() > before;
    }
    words
}

fn write_heading(record: &Record) -> String {
    record.heading.iter().map(|title| format!("; {}\n", one_line(title))).collect()
}

/// The game, with `ending` after its moves.
fn write_game(record: &Record, ending: &str) -> String {
    let mut text = write_heading(record);
    for (name, value) in &record.tags {
        text += &format!("[{name} \"{}\"]\n", one_line(value).replace('\\', "\\\\").replace('"', "\\\""));
    }
    text.push('\n');

    let mut width = 0;
    for word in movetext(record).iter().map(String::as_str).chain([ending]) {
        if width > 0 {
            let wraps = width + 1 + word.len() > LINE_WIDTH;
            text.push(if wraps { '\n' } else { ' ' });
            width = if wraps { 0 } else { width + 1 };
        }
        text += word;
        width += word.len();
    }
    text + "\n\n"
}

/// The game, ending in a blank line. The tags are written as given, so they must include any `FEN`.
pub fn write_pgn(record: &Record) -> String {
    write_game(record, record.result.unwrap_or("*"))
}

/// Like `write_pgn`, but what could not be read follows just as it was written, for its owner to mend.
pub fn write_entry(entry: &Entry) -> String {
    let closed = |text: &str| match Lexer::new(text, 1).last().map(|lexeme| lexeme.token) {
        // Other programs would let it swallow the games that follow.
        Some(Token::UnclosedComment) => format!("{text} }} *"),
        _ => text.to_owned(),
    };
    match &entry.unread {
        Unread::Nothing => write_pgn(&entry.record),
        Unread::Moves(text) => write_game(&entry.record, &closed(text)),
        Unread::Game(text) => format!("{}{}\n\n", write_heading(&entry.record), closed(text)),
        Unread::Position(text) => format!("{}; {}\n\n", write_heading(&entry.record), one_line(text)),
    }
}
