//! A board, pieces to cut out and the rules, as a web page that prints at true size.

use askama::Template;
use shakmaty::{Board, Color, Role, Square};

use super::{piece_definitions, piece_id};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Paper {
    A4,
    Letter,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Set {
    Chess,
    Checkers,
    Both,
}

#[derive(Template)]
#[template(path = "diagram/templates/sheets.html")]
pub struct Sheets {
    /// The sheets fit both, so without one the printer's own is used.
    pub paper: Option<Paper>,
    pub set: Set,
}

/// For CSS.
pub fn page_size(paper: Option<Paper>) -> &'static str {
    paper.map_or("auto", |paper| if paper == Paper::A4 { "A4" } else { "letter" })
}

impl Sheets {
    fn page_size(&self) -> &'static str {
        page_size(self.paper)
    }

    /// Each one's column and row, from the top left.
    fn dark_squares(&self) -> impl Iterator<Item = (u32, u32)> {
        let place = |square: Square| (square.file().into(), square.rank().flip_vertical().into());
        Square::ALL.into_iter().filter(|square| square.is_dark()).map(place)
    }

    /// The four rows as they stand at the start, each back row with a spare queen.
    fn chess_rows(&self) -> Vec<Vec<String>> {
        let rows = |color: Color| {
            let pieces = Board::new()
                .into_iter()
                .map(|(_, piece)| piece)
                .filter(|piece| piece.color == color && piece.role != Role::Pawn);
            [pieces.chain([color.queen()]).map(piece_id).collect(), vec![piece_id(color.pawn()); 8]]
        };
        Color::ALL.into_iter().flat_map(rows).collect()
    }
}
