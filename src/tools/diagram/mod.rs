//! Boards as SVG, and sheets to print and play on.

mod board;
mod sheets;
mod worksheet;

pub use board::{Arrow, Diagram};
pub use sheets::{Paper, Set, Sheets};
pub use worksheet::{Puzzle, Worksheet};

use askama::Template;
use shakmaty::{Color, Piece, Role};

use crate::chess::notation::role_name;

/// Our own drawings, each in a square of 100 units.
#[derive(Template)]
#[template(path = "diagram/templates/pieces.svg")]
struct Pieces;

/// The `<defs>` of an SVG that has a drawing for each piece, under the name that `piece_id` gives.
pub fn piece_definitions() -> String {
    Pieces.to_string()
}

/// `white-knight`
fn piece_id(piece: Piece) -> String {
    format!("{}-{}", piece.color, role_name(piece.role))
}

impl Pieces {
    /// Each piece's name and shape, with its colours: body and inner lines.
    fn pieces(&self) -> Vec<(String, &'static str, &'static str, &'static str)> {
        let piece = |color: Color, role: Role| {
            let (body, lines) = color.fold_wb(("#fdfcf8", "#22201d"), ("#33302c", "#e9e5dc"));
            (piece_id(role.of(color)), role_name(role), body, lines)
        };
        Color::ALL.into_iter().flat_map(|color| Role::ALL.map(|role| piece(color, role))).collect()
    }
}
