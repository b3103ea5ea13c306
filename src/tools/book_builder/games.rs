//! A book from games: a move weighs what it has scored.

use std::collections::HashMap;

use shakmaty::Color;

use crate::chess::rules::{Game, Key, Move};
use crate::engine::book::{Entry, key};

#[derive(Clone, Copy, Default)]
struct Count {
    games: u32,
    /// Two for a win and one for a draw, as Polyglot has it.
    points: u32,
}

#[derive(Default)]
pub struct Results(HashMap<(Key, Move), Count>);

impl Results {
    /// Counts the moves of `sides` in the first `plies` of a game. With no `winner`, it counts as a draw.
    pub fn add(&mut self, game: &Game, winner: Option<Color>, plies: usize, sides: &[Color]) {
        let (mut last_move, mut counted) = (None, Vec::new());
        // What follows a null move is analysis, not play.
        for (position, mv) in game.positions().iter().zip(game.moves().iter().map_while(|&mv| mv)).take(plies) {
            let (side, played) = (position.turn(), (key(position, last_move.replace(mv)), mv));
            if sides.contains(&side) && !counted.contains(&played) {
                let count = self.0.entry(played).or_default();
                count.games = count.games.saturating_add(1);
                count.points = count.points.saturating_add(winner.map_or(1, |winner| 2 * u32::from(winner == side)));
                counted.push(played);
            }
        }
    }

    /// The moves that have scored, and were played in at least `min_games`.
    pub fn into_entries(mut self, min_games: u32) -> Vec<Entry> {
        self.0.retain(|_, count| count.games >= min_games && count.points > 0);
        // Where a position's points overflow a weight, all its moves are scaled alike.
        let mut heaviest = HashMap::<Key, u32>::new();
        for (&(key, _), count) in self.0.iter().filter(|(_, count)| count.points > u16::MAX.into()) {
            heaviest.entry(key).and_modify(|points| *points = count.points.max(*points)).or_insert(count.points);
        }
        let weight = |key: Key, points: u32| match heaviest.get(&key) {
            Some(&most) => (u64::from(points) * u64::from(u16::MAX)).div_ceil(most.into()) as u16,
            None => points as u16,
        };
        self.0.iter().map(|(&(key, mv), count)| Entry::new(key, mv, weight(key, count.points))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_keep_their_ratio_past_sixteen_bits() {
        let mut results = Results::default();
        for (mv, games) in [("e2e4", 100_000), ("d2d4", 50_000), ("c2c4", 1)] {
            let mut game = Game::default();
            game.play(mv).unwrap();
            (0..games).for_each(|_| results.add(&game, Some(Color::White), 10, &Color::ALL));
        }
        let mut weights: Vec<u16> = results.into_entries(1).iter().map(|entry| entry.weight).collect();
        weights.sort();
        assert_eq!(weights, [1, 32_768, 65_535]);
    }
}
