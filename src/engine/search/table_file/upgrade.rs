//! Finds an analysis that release 0.1.0 saved. It salted every key of a search by the root's fifty-move count and
//! repetitions. A file does not hold the positions, so the lines are carried over when their root is analysed again.

use std::collections::HashSet;

use crate::chess::rules::{Game, Key, Position};
use crate::engine::score::{Bound, MAX_PLY};
use crate::engine::search::{PvEntries, TableKeys, TranspositionTable};

/// Lower counts had no salt.
const FIRST_SALTED_COUNT: u16 = 40;

/// The exact lines from the last position of `game` and from each of its moves, under today's keys.
pub fn lines_under_first_keys(table: &TranspositionTable, game: &[Position], keys: TableKeys) -> PvEntries {
    let root = &game[game.len() - 1];
    let count = if root.halfmoves() >= FIRST_SALTED_COUNT { root.halfmoves() } else { 0 };
    let salt = Game::repeated_keys(game).into_iter().fold(count, |salt, key| salt.wrapping_add(key as u16));
    let children = root.legal_moves().into_iter().map(|mv| (root.after(mv), 1));
    let mut entries = Vec::new();
    for (mut position, first_ply) in children.chain([(root.clone(), 0)]) {
        let mut seen = HashSet::new();
        for ply in first_ply..MAX_PLY {
            let entry = table.probe(position.key() ^ Key::from(salt));
            let is_sound = |&mv: &_| entry.bound == Some(Bound::Exact) && position.is_legal(mv);
            let Some(mv) = entry.best_move.filter(is_sound).filter(|_| seen.insert(position.key())) else { break };
            entries.push((keys.of(&position, ply), entry));
            position.play(mv);
        }
    }
    PvEntries(entries)
}
