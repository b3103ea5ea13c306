//! How much the engine dislikes a draw.

use super::Opponent;
use crate::chess::rules::Position;
use crate::engine::score::{CENTIPAWNS_PER_PAWN, ScoreModel};

/// In centipawns, either way.
pub const MAX_CONTEMPT: i32 = 100;
/// An opponent with this rating or more earns no contempt.
const RESPECTED_RATING: u32 = 3000;
const RATING_PER_CENTIPAWN: u32 = 20;
const MAX_CONTEMPT_BY_RATING: u32 = 50;

#[derive(Default)]
pub struct Contempt {
    pub centipawns: i32,
    pub by_rating: bool,
    pub opponent: Option<Opponent>,
}

impl Contempt {
    pub fn in_centipawns(&self) -> i32 {
        let rating = self.opponent.as_ref().and_then(|opponent| opponent.rating).filter(|_| self.by_rating);
        let earned = rating.map_or(0, |rating| RESPECTED_RATING.saturating_sub(rating) / RATING_PER_CENTIPAWN);
        self.centipawns.saturating_add(earned.min(MAX_CONTEMPT_BY_RATING) as i32).clamp(-MAX_CONTEMPT, MAX_CONTEMPT)
    }
}

/// In the search's units, which a centipawn has more of as the pieces come off.
pub fn contempt_at(root: &Position, centipawns: i32, model: ScoreModel) -> i32 {
    let pawn = model.at(root.material()).midpoint;
    (f64::from(centipawns) * pawn / CENTIPAWNS_PER_PAWN).round() as i32
}
