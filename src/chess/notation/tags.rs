//! What PGN's tags say of a game: its sides, its result and where it starts.

use shakmaty::Color;

use super::{Record, write_fen};
use crate::chess::rules::Position;

pub fn side_name(color: Color) -> &'static str {
    color.fold_wb("White", "Black")
}

/// A finished game's result. `None` is a draw.
pub fn result_text(winner: Option<Color>) -> &'static str {
    winner.map_or("1/2-1/2", |winner| winner.fold_wb("1-0", "0-1"))
}

/// Whether `word` is the result of a finished game, as `result_text` writes it.
pub fn is_result(word: &str) -> bool {
    [Some(Color::White), Some(Color::Black), None].map(result_text).contains(&word)
}

/// The tags that a reader needs to set up `start`.
pub fn setup_tags(start: &Position, chess960: bool) -> Vec<(String, String)> {
    let mut tags = Vec::new();
    if chess960 {
        tags.push(("Variant".into(), "Chess960".into()));
    }
    if chess960 || *start != Position::default() {
        tags.extend([("SetUp".into(), "1".into()), ("FEN".into(), write_fen(start))]);
    }
    tags
}

impl Record {
    /// The side that is recorded as having won.
    pub fn winner(&self) -> Option<Color> {
        Color::ALL.into_iter().find(|&color| self.result == Some(result_text(Some(color))))
    }

    pub fn is_drawn(&self) -> bool {
        self.result == Some(result_text(None))
    }
}
