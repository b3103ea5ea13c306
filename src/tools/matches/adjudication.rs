//! Ending a game early, when both engines or the tablebases agree on how it will go.

use shakmaty::Color;

use crate::chess::rules::Position;
use crate::engine::tablebase::Tablebases;

/// A score that both engines must show for so many moves each, in a row.
#[derive(Clone, Copy, Debug)]
pub struct Streak {
    pub centipawns: i32,
    pub moves: usize,
    /// The rule applies from this move number on.
    pub from_move: u32,
}

#[derive(Default)]
pub struct Adjudication {
    /// At least this far ahead.
    pub win: Option<Streak>,
    /// Within this of level.
    pub draw: Option<Streak>,
    pub tablebases: Option<Tablebases>,
    /// A game is drawn once each engine has made this many moves.
    pub max_moves: Option<usize>,
}

impl Streak {
    fn holds(self, position: &Position, scores: &[Option<i32>], test: impl Fn(i32, i32) -> bool) -> bool {
        let run = scores.iter().rev().take_while(|score| score.is_some_and(|score| test(score, self.centipawns)));
        position.fullmoves() >= self.from_move && run.take(2 * self.moves).count() == 2 * self.moves
    }
}

impl Adjudication {
    /// The winner, or `None` for a draw, and the grounds. `scores` are White's, one for each move so far.
    pub fn decide(&self, position: &Position, scores: &[Option<i32>]) -> Option<(Option<Color>, &'static str)> {
        if let Some(winner) = self.tablebases.as_ref().and_then(|tables| tables.winner(position)) {
            return Some((winner, "tablebase"));
        }
        let leads = |color: &Color| {
            self.win.is_some_and(|win| win.holds(position, scores, |score, bar| color.fold_wb(score, -score) >= bar))
        };
        let winner = Color::ALL.into_iter().find(leads);
        let level = self.draw.is_some_and(|draw| draw.holds(position, scores, |score, bar| score.abs() <= bar));
        let is_too_long = self.max_moves.is_some_and(|moves| scores.len() / 2 >= moves);
        (winner.is_some() || level).then_some((winner, "score")).or(is_too_long.then_some((None, "length")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_engines_must_agree_for_the_whole_streak() {
        let streak = |centipawns, from_move| Some(Streak { centipawns, moves: 2, from_move });
        let decide = |draw_from, scores: &[Option<i32>]| {
            Adjudication { win: streak(500, 1), draw: streak(10, draw_from), ..Adjudication::default() }
                .decide(&Position::default(), scores)
        };
        assert_eq!(decide(1, &[0, -500, -900, -600, -700].map(Some)), Some((Some(Color::Black), "score")));
        assert_eq!(decide(1, &[500, 499, 900, 600].map(Some)), None);
        assert_eq!(decide(1, &[Some(900), None, Some(900), Some(900)]), None);
        assert_eq!(decide(1, &[10, -10, 0, 3].map(Some)), Some((None, "score")));
        assert_eq!(decide(2, &[10, -10, 0, 3].map(Some)), None);
    }
}
