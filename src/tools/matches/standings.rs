//! A match's score, and how much of it is evidence.

use std::collections::{BTreeMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use shakmaty::Color;

use super::statistics::Pentanomial;
use super::{Hypothesis, Sprt};
use crate::chess::rules::Game;

/// A game as the standings need it. Games are numbered from zero, and the first engine is White in the even ones.
#[derive(Clone, Copy, Debug)]
pub struct Outcome {
    number: usize,
    winner: Option<Color>,
    at_fault: Option<Color>,
    /// The same for games in which the same engines made the same moves, to the same result.
    fingerprint: u64,
}

/// The score so far, for the first engine.
#[derive(Clone, Debug, Default)]
pub struct Standings {
    /// The finished games, by number.
    games: BTreeMap<usize, Outcome>,
    /// The fingerprints of the games in `pairs`.
    counted: HashSet<u64>,
    /// Losses, draws and wins.
    pub results: [u32; 3],
    /// The pairs in which neither game repeats one of an earlier pair.
    pub pairs: Pentanomial,
    /// Games in which each engine misbehaved or lost on time.
    pub faults: [u32; 2],
    /// The test's first verdict. Games that were still running then do not change it.
    pub verdict: Option<Hypothesis>,
}

/// Which engine has `color` in game `number`.
pub fn seat(number: usize, color: Color) -> usize {
    (number + usize::from(color.is_black())) % 2
}

impl Outcome {
    pub fn new(number: usize, game: &Game, winner: Option<Color>, at_fault: Option<Color>) -> Self {
        let mut hasher = DefaultHasher::new();
        (seat(number, Color::White), game.positions()[0].key(), game.moves(), winner).hash(&mut hasher);
        Self { number, winner, at_fault, fingerprint: hasher.finish() }
    }

    fn half_points(self) -> usize {
        self.winner.map_or(1, |winner| 2 - 2 * seat(self.number, winner))
    }
}

impl Standings {
    pub fn games(&self) -> usize {
        self.games.len()
    }

    pub fn has(&self, number: usize) -> bool {
        self.games.contains_key(&number)
    }

    /// How many games repeat an earlier one.
    pub fn repeats(&self) -> usize {
        self.games() - self.games.values().map(|game| game.fingerprint).collect::<HashSet<_>>().len()
    }

    pub(super) fn add(&mut self, game: Outcome, sprt: Option<Sprt>) {
        if self.has(game.number) {
            return;
        }
        self.games.insert(game.number, game);
        self.results[game.half_points()] += 1;
        if let Some(color) = game.at_fault {
            self.faults[seat(game.number, color)] += 1;
        }
        let Some(&other) = self.games.get(&(game.number ^ 1)) else { return };
        let fingerprints = [game.fingerprint, other.fingerprint];
        if !fingerprints.iter().any(|fingerprint| self.counted.contains(fingerprint)) {
            self.counted.extend(fingerprints);
            self.pairs.0[game.half_points() + other.half_points()] += 1;
            self.verdict = self.verdict.or_else(|| sprt?.verdict(&self.pairs));
        }
    }
}
