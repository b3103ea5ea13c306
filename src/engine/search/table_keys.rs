//! The key under which the transposition table knows a node.
//!
//! A score depends on more than the position once a draw is within reach: on the fifty-move count, on the positions
//! that the game has already repeated, and on who dislikes a draw. All three are mixed into the key. So any entry that
//! is found is fit to use, in a game or in analysis, and a draw by rule does not outlast its cause.

use crate::chess::rules::{Game, Key, Move, Position};
use crate::engine::score::Ply;

/// Lower counts share their entries.
const FIRST_COUNTED: u16 = 16;
/// From there the count is rounded down to a multiple of this, so that most transpositions are still found.
const STEP: u16 = 8;
/// From this count on every ply matters.
const EXACT_FROM: u16 = 88;
/// Odd, with its bits well spread, so that small numbers reach the whole key.
const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;

#[derive(Clone, Copy)]
pub struct TableKeys {
    repeated: Key,
    contempt: Key,
}

impl TableKeys {
    /// For a search of the last position of `game`, whose side to move has `contempt` for a draw.
    pub fn new(game: &[Position], contempt: i32) -> Self {
        let whites = game[game.len() - 1].turn().fold_wb(contempt, -contempt).signum();
        // The keys of a cycle would cancel out under XOR.
        let repeated = Game::repeated_keys(game).into_iter().fold(0, Key::wrapping_add);
        Self { repeated, contempt: (i64::from(whites) << 16).cast_unsigned() }
    }

    #[inline(always)]
    pub fn of(self, position: &Position, ply: Ply) -> Key {
        self.mix(position.key(), position.halfmoves(), position.reversible_plies() >= ply)
    }

    /// The key after `mv`, right for all but rare moves. Good enough to prefetch.
    #[inline(always)]
    pub fn likely_after(self, position: &Position, mv: Move, ply: Ply) -> Key {
        let is_reversible = !position.is_zeroing(mv);
        let count = position.halfmoves().saturating_add(1) * u16::from(is_reversible);
        self.mix(position.likely_key_after(mv), count, is_reversible & (position.reversible_plies() >= ply))
    }

    /// The game's positions `can_recur` until a capture or a pawn move.
    #[inline(always)]
    fn mix(self, key: Key, count: u16, can_recur: bool) -> Key {
        let count = if count >= EXACT_FROM { count } else { count / STEP * STEP * u16::from(count >= FIRST_COUNTED) };
        key ^ (Key::from(count) ^ self.contempt ^ (self.repeated * Key::from(can_recur))).wrapping_mul(MIXER)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(game: &Game, contempt: i32) -> Key {
        TableKeys::new(game.positions(), contempt).of(game.position(), 0)
    }

    #[test]
    fn counts_share_a_key_less_and_less_as_the_draw_nears() {
        let at = |count| key(&Game::from_fen(&format!("4k3/8/8/8/8/8/8/R3K3 w - - {count} 90")).unwrap(), 0);
        let changes: Vec<u16> = (1..100).filter(|&count| at(count) != at(count - 1)).collect();
        assert_eq!(changes, (16..88).step_by(8).chain(88..100).collect::<Vec<_>>());
    }

    #[test]
    fn contempt_always_changes_the_key_and_a_repetition_does_until_a_pawn_moves() {
        let (start, mut shuffled) = (Game::default(), Game::default());
        "g1f3 g8f6 f3g1 f6g8".split(' ').for_each(|mv| shuffled.play(mv).unwrap());
        assert_eq!(key(&start, 0), start.position().key());
        assert!([key(&shuffled, 0), key(&start, 5), key(&start, -5)].iter().all(|&other| other != key(&start, 0)));
        let keys = TableKeys::new(shuffled.positions(), 0);
        for (mv, is_shared) in [("e2e3", true), ("b1c3", false)] {
            let mv = shuffled.parse_move(mv).unwrap();
            let child = shuffled.position().after(mv);
            assert_eq!(keys.of(&child, 1) == child.key(), is_shared);
            assert_eq!(keys.of(&child, 1), keys.likely_after(shuffled.position(), mv, 0));
        }
    }
}
