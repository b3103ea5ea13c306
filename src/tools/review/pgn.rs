//! What the annotated games and the exercises share as PGN.

use shakmaty::{CastlingMode, Color};

use super::Value;
use crate::chess::notation::{Record, parse_san, setup_tags};
use crate::chess::rules::{Game, Move, Position};

/// The tags that every game must start with, each with what PGN writes if it is not known.
pub const SEVEN_TAG_ROSTER: [(&str, &str); 7] = [
    ("Event", "?"),
    ("Site", "?"),
    ("Date", "????.??.??"),
    ("Round", "?"),
    ("White", "?"),
    ("Black", "?"),
    ("Result", "*"),
];

/// `[%eval 0.35]` or `[%eval #-3]`, as Lichess writes it. A mate on the board has none.
pub fn eval_command(value: Value) -> Option<String> {
    let is_over = Color::ALL.into_iter().any(|color| value.mate_for(color) == Some(0));
    (!is_over).then(|| format!("[%eval {}]", value.to_string().trim_start_matches('+')))
}

pub fn joined(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
}

/// As many of `moves` as are legal from `position`.
pub fn line_from(position: &Position, moves: &[String]) -> Record {
    let mut line = Record { game: Game::starting_at(position.clone()), ..Record::default() };
    let _ = moves.iter().try_for_each(|text| parse_san(line.game.position(), text).map(|mv| line.push(Some(mv))));
    line
}

pub fn moves_of(position: &Position, moves: &[String]) -> Vec<Move> {
    line_from(position, moves).game.moves().iter().flatten().copied().collect()
}

/// The record's tags as other programs expect them: the seven that are required, the rest, and those of its start.
pub fn full_tags(record: &Record) -> Vec<(String, String)> {
    let mut rest = record.tags.clone();
    let required = SEVEN_TAG_ROSTER.map(|(name, unknown)| {
        let given = rest.iter().position(|(found, _)| found.eq_ignore_ascii_case(name)).map(|at| rest.remove(at).1);
        // A result that the tag gives is the user's word, even if the moves end in another.
        let given = given.filter(|given| name != "Result" || given != unknown);
        let result = record.result.filter(|_| name == "Result").map(str::to_owned);
        (name.to_owned(), given.or(result).unwrap_or(unknown.into()))
    });
    let start = &record.game.positions()[0];
    if record.tag("FEN").is_none() {
        rest.extend(setup_tags(start, start.castling_mode() == CastlingMode::Chess960));
    }
    required.into_iter().chain(rest).collect()
}
