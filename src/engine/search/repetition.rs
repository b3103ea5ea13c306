//! Repetitions: those that have happened, and those that the side to move can bring about.

use std::sync::LazyLock;

use shakmaty::{Bitboard, Color, Role, Square, attacks};

use crate::chess::rules::{Key, Position, piece_key, turn_key};
use crate::engine::score::{MAX_PLY, Ply};

const SLOTS: usize = 1 << 13;

/// The key change of each of the 3,668 reversible moves, with the squares that it crosses. Open addressing.
static REVERSIBLE_MOVES: LazyLock<Vec<(Key, Bitboard)>> = LazyLock::new(|| {
    let mut table = vec![(0, Bitboard::EMPTY); SLOTS];
    let pieces = Role::ALL[1..].iter().flat_map(|role| Color::ALL.map(|color| role.of(color)));
    for (piece, from) in pieces.flat_map(|piece| Square::ALL.map(|from| (piece, from))) {
        for to in attacks::attacks(from, piece, Bitboard::EMPTY).into_iter().filter(|&to| to > from) {
            let change = piece_key(piece, from) ^ piece_key(piece, to) ^ turn_key();
            let slot = find_slot(&table, change);
            table[slot] = (change, attacks::between(from, to));
        }
    }
    table
});

/// Where `change` is, or else the empty slot where it would go.
fn find_slot(table: &[(Key, Bitboard)], change: Key) -> usize {
    let mut slot = change as usize % SLOTS;
    while table[slot].0 != change && table[slot].0 != 0 {
        slot = (slot + 1) % SLOTS;
    }
    slot
}

/// The keys of the game's positions that could still recur, then those of the line being searched.
pub struct Repetitions {
    keys: Vec<Key>,
    root: usize,
}

impl Repetitions {
    pub fn new(game: &[Position]) -> Self {
        let root = game[game.len() - 1].reversible_plies().min(game.len() - 1);
        let mut keys: Vec<Key> = game[game.len() - 1 - root..].iter().map(Position::key).collect();
        keys.resize(root + MAX_PLY + 2, 0);
        Self { keys, root }
    }

    #[inline(always)]
    pub fn enter(&mut self, ply: Ply, key: Key) {
        self.keys[self.root + ply] = key;
    }

    /// One repeat of a position after the root is a draw, as whoever chose it can choose it again. The root and
    /// what came before it need a true third occurrence.
    #[inline(always)]
    pub fn is_draw(&self, position: &Position, ply: Ply) -> bool {
        let now = self.root + ply;
        let (mut back, mut seen) = (4, false);
        while back <= position.reversible_plies().min(now) {
            if self.keys[now - back] == position.key() && (back < ply || std::mem::replace(&mut seen, true)) {
                return true;
            }
            back += 2;
        }
        false
    }

    /// Whether one move would repeat a position after the root.
    #[inline(always)]
    pub fn can_repeat(&self, position: &Position, ply: Ply) -> bool {
        let now = self.root + ply;
        let (mut back, mut theirs) = (1, 0);
        while back <= position.reversible_plies() && back < ply {
            // The opponent's moves since then must cancel out, and ours amount to a single one.
            theirs ^= self.keys[now - back + 1] ^ self.keys[now - back] ^ turn_key();
            if theirs == 0 {
                let (change, crossed) =
                    REVERSIBLE_MOVES[find_slot(&REVERSIBLE_MOVES, position.key() ^ self.keys[now - back])];
                if change != 0 && crossed.is_disjoint(position.occupied()) {
                    return true;
                }
            }
            back += 2;
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::rules::Game;

    /// The state after `line` has been searched from the end of `played`.
    fn searched(played: &str, line: &str) -> (Repetitions, Position, Ply) {
        let mut game = Game::default();
        played.split_whitespace().for_each(|mv| game.play(mv).unwrap());
        let (mut repetitions, root) = (Repetitions::new(game.positions()), game.plies());
        for mv in line.split_whitespace() {
            game.play(mv).unwrap();
            repetitions.enter(game.plies() - root, game.position().key());
        }
        (repetitions, game.position().clone(), game.plies() - root)
    }

    #[test]
    fn the_root_needs_a_third_occurrence_and_later_positions_a_second() {
        let shuffle = "g1f3 g8f6 f3g1 f6g8";
        for (played, line, draw) in
            [("", shuffle, false), (shuffle, shuffle, true), ("", "g1f3 g8f6 f3g1 f6g8 g1f3", true)]
        {
            let (repetitions, position, ply) = searched(played, line);
            assert_eq!(repetitions.is_draw(&position, ply), draw, "{played} | {line}");
        }
    }

    #[test]
    fn a_repetition_is_seen_one_move_ahead() {
        for (line, expected) in
            [("e2e4 g8f6 g1f3 f6g8", true), ("e2e4 g8f6 g1f3 b8c6", false), ("g1f3 g8f6 f3g1", false)]
        {
            let (repetitions, position, ply) = searched("", line);
            assert_eq!(repetitions.can_repeat(&position, ply), expected, "{line}");
        }
    }
}
