//! A line that holds a position: a FEN with any moves after it, or EPD with its operations.

use super::fen::POSITION_FIELDS;
use super::pgn::{Entry, PgnError, Record, Unread, read_moves};
use super::{Letters, parse_fen};
use crate::chess::rules::Game;

/// A word with this many is a board, whatever follows it. A date or a result has fewer.
const SURE_SLASHES: usize = 4;

/// The line without the quotes and empty cells of a spreadsheet, or the words of a UCI command or a label.
fn bare(line: &str) -> &str {
    let line = line.trim_matches(|c: char| c.is_whitespace() || "\",".contains(c));
    ["position ", "fen ", "FEN: ", "FEN ", "Fen: "]
        .iter()
        .fold(line, |line, label| line.strip_prefix(label).unwrap_or(line).trim_start())
}

/// Whether a line starts with something like a board, however faulty.
pub(super) fn is_position(line: &str) -> bool {
    let mut words = bare(line).split_whitespace();
    let (board, turn) = (words.next().unwrap_or_default(), words.next());
    let slashes = board.matches('/').count();
    let is_board = board.starts_with(|c: char| c.is_ascii_alphanumeric()) && !board.contains("://");
    board == "startpos" || is_board && (slashes >= SURE_SLASHES || slashes > 0 && matches!(turn, Some("w" | "b")))
}

/// Each opcode with its operands, unquoted.
fn operations(text: &str) -> Vec<(String, String)> {
    let mut quoted = false;
    let clauses = text.split(|c| {
        quoted ^= c == '"';
        c == ';' && !quoted
    });
    let operation = |(index, clause): (usize, &str)| {
        let fields = if index == 0 { POSITION_FIELDS } else { 0 };
        let mut words = clause.split_whitespace().skip(fields).skip_while(|word| word.parse::<u64>().is_ok());
        Some((words.next()?.to_owned(), words.collect::<Vec<_>>().join(" ").replace('"', "")))
    };
    clauses.enumerate().filter_map(operation).collect()
}

pub(super) fn read_position(text: &str, line: usize, letters: &Letters) -> Entry {
    let plain = bare(text).replace(|c: char| c.is_whitespace(), " ").replace(['\u{2013}', '\u{2014}'], "-");
    let (fen, moves) = plain.split_once(" moves ").filter(|(fen, _)| !fen.contains([';', '"'])).unwrap_or((&plain, ""));
    let operations = operations(fen);
    let start = match fen.trim() {
        "startpos" | "startpos moves" => Ok(Default::default()),
        _ if operations.iter().any(|(opcode, moves)| opcode == "moves" && !moves.is_empty()) => {
            Err("moves must come straight after the FEN".to_owned())
        }
        fen => parse_fen(fen).map_err(|error| error.to_string()),
    };
    match start {
        Ok((start, repairs)) => {
            let record = Record { game: Game::starting_at(start), repairs, ..Record::default() };
            Entry { operations, ..read_moves(record, moves, line, letters) }
        }
        Err(cause) => {
            let unread = Unread::Position(bare(text).to_owned());
            Entry { line, fault: Some(PgnError { line, cause }), unread, ..Entry::default() }
        }
    }
}
