//! The openings of a match, and their order.

use std::collections::{HashSet, VecDeque};
use std::io;
use std::path::Path;

use crate::chess::notation::read_openings;
use crate::chess::rules::{Game, Position};
use crate::engine::book::Book;

/// Spreads a small seed over all 64 bits. Saved matches depend on it.
const SEED_MIXER: u64 = 0x9e37_79b9_7f4a_7c16;

/// The openings in a file, each cut to `max_plies`. All can be played on from.
pub fn read(path: &Path, max_plies: Option<usize>) -> io::Result<Vec<Game>> {
    read_openings(path, |mut game| {
        while max_plies.is_some_and(|plies| game.plies() > plies) && game.take_back() {}
        if game.moves().contains(&None) {
            Err("has a null move")
        } else if game.is_over_or_claimable() {
            Err("is a finished game; --opening-plies cuts games short")
        } else {
            // A copy does not keep the room that the moves cut off took up.
            Ok(game.clone())
        }
    })
}

/// A line of the embedded book to each position where the book ends, or that is `max_plies` deep.
pub fn from_book(max_plies: Option<usize>) -> io::Result<Vec<Game>> {
    let (mut book, mut reached, mut openings) = (Book::embedded(), HashSet::new(), Vec::new());
    let mut lines = VecDeque::from([Game::default()]);
    while let Some(game) = lines.pop_front() {
        if !reached.insert(game.position().key()) {
            continue;
        }
        let offers = if max_plies == Some(game.plies()) { Vec::new() } else { book.moves(&game)? };
        for offer in &offers {
            let mut longer = game.clone();
            longer.push(offer.mv);
            lines.push_back(longer);
        }
        openings.extend((offers.is_empty() && !game.is_over_or_claimable()).then_some(game));
    }
    Ok(openings)
}

pub fn every_chess960_start() -> Vec<Game> {
    (0..Position::CHESS960_STARTS).map(|number| Game::starting_at(Position::chess960(number, number))).collect()
}

/// An order of our own making, which no library's update can change under a saved match. Seed 0 changes nothing.
pub fn shuffle(openings: &mut [Game], seed: u64) {
    if seed != 0 {
        let multiplier = seed.wrapping_mul(SEED_MIXER) | 1;
        openings.sort_by_cached_key(|opening| (opening.position().key() ^ seed).wrapping_mul(multiplier));
    }
}
