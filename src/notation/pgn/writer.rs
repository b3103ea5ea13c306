//! Games as PGN's export format has them.

use super::Record;
use crate::notation::{move_number, write_san};

const LINE_WIDTH: usize = 79;

/// The game, ending in a blank line. The tags are written as given, so they must include any `FEN`.
pub fn write_pgn(record: &Record) -> String {
    let mut text = String::new();
    for (name, value) in &record.tags {
        text += &format!(
            "[{name} \"{}\"]\n",
            value.replace(char::is_control, " ").replace('\\', "\\\\").replace('"', "\\\"")
        );
    }
    text.push('\n');

    let (mut words, mut interrupted) = (Vec::new(), true);
    for (ply, (position, mv)) in record.game.positions().iter().zip(record.game.moves()).enumerate() {
        let san = mv.map_or("--".into(), |mv| write_san(position, mv));
        words.push(if interrupted || position.turn().is_white() {
            format!("{} {san}", move_number(position))
        } else {
            san
        });
        let comment = record.comments.get(ply).filter(|comment| !comment.is_empty());
        // A comment stays on one line, since a line that began with its `[` or `%` would mislead other readers.
        words
            .extend(comment.map(|comment| format!("{{{}}}", comment.replace(char::is_control, " ").replace('}', ")"))));
        interrupted = comment.is_some();
    }
    words.push(record.result.unwrap_or("*").into());

    let mut width = 0;
    for word in words {
        if width > 0 {
            let wraps = width + 1 + word.len() > LINE_WIDTH;
            text.push(if wraps { '\n' } else { ' ' });
            width = if wraps { 0 } else { width + 1 };
        }
        text += &word;
        width += word.len();
    }
    text + "\n\n"
}
