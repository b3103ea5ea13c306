//! Positions to solve on paper, with their answers on a page of their own.

use askama::Template;
use shakmaty::{Board, Color};

use super::sheets::page_size;
use super::{Diagram, Paper, piece_definitions};
use crate::chess::notation::{Entry, Record, number_line, side_name, without_commands, write_ply};

const PUZZLES_A_PAGE: usize = 6;
/// The page scales each board to its place.
const BOARD_PIXELS: u32 = 240;
/// PGN's glyphs for a mistake, a blunder and a dubious move. A variation with one is no answer.
const BAD_GLYPHS: [u8; 3] = [2, 4, 6];

#[derive(Template)]
#[template(path = "diagram/templates/worksheet.html")]
pub struct Worksheet<'a> {
    pub paper: Option<Paper>,
    pub puzzles: &'a [Puzzle],
    pub has_coordinates: bool,
}

pub struct Puzzle {
    board: Board,
    turn: Color,
    source: String,
    answer: String,
    alternatives: Vec<String>,
    explanation: String,
}

fn written(record: &Record) -> String {
    let (positions, moves) = (record.game.positions(), record.game.moves());
    let moves: Vec<String> = positions.iter().zip(moves).map(|(position, &mv)| write_ply(position, mv)).collect();
    number_line(&positions[0], &moves)
}

impl Puzzle {
    /// A game's start position, with its moves as the answer. For EPD, the answer is `bm`.
    pub fn new(entry: &Entry) -> Self {
        let (record, start) = (&entry.record, &entry.record.game.positions()[0]);
        let operand =
            |name: &str| entry.operations.iter().find(|(opcode, _)| opcode == name).map(|(_, text)| text.as_str());
        let is_good = |line: &&Record| {
            line.annotations.first().is_some_and(|first| !first.glyphs.iter().any(|glyph| BAD_GLYPHS.contains(glyph)))
        };
        let variations = record.annotations.first().into_iter().flat_map(|first| &first.variations);
        Self {
            board: start.to_setup().board,
            turn: start.turn(),
            source: record.tag("Event").filter(|&event| event != "?").or(operand("id")).unwrap_or_default().into(),
            answer: operand("bm").map_or_else(|| written(record), str::to_owned),
            alternatives: variations.filter(is_good).map(written).collect(),
            explanation: record.comments.first().map(|comment| without_commands(comment)).unwrap_or_default(),
        }
    }

    fn side(&self) -> &'static str {
        side_name(self.turn)
    }
}

impl Worksheet<'_> {
    fn page_size(&self) -> &'static str {
        page_size(self.paper)
    }

    /// Each page's puzzles, with their numbers.
    fn pages(&self) -> Vec<Vec<(usize, &Puzzle)>> {
        let numbered: Vec<(usize, &Puzzle)> = (1..).zip(self.puzzles).collect();
        numbered.chunks(PUZZLES_A_PAGE).map(<[_]>::to_vec).collect()
    }

    fn diagram(&self, puzzle: &Puzzle) -> String {
        let (board, viewer, has_coordinates) = (&puzzle.board, puzzle.turn, self.has_coordinates);
        Diagram { board, viewer, has_coordinates, arrows: &[], pixels: BOARD_PIXELS, has_pieces: false }.to_string()
    }
}
