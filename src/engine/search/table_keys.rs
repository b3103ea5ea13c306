//! The key under which the transposition table knows a node.
//!
//! A score depends on more than the position once a draw is within reach: on the fifty-move count, on the positions
//! that the game has already repeated, and on the options that say how to score. All are mixed into the key. So an entry
//! that is found is fit to use, in a game or in analysis, and a draw by rule does not outlast its cause.

use super::DEFAULT_OPTIMISM;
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

/// The options that change a score.
#[derive(Clone, Copy)]
pub struct Scoring {
    /// For the root's side to move, in centipawns, which stay the same all game.
    pub contempt: i32,
    /// The size of the optimism, in `Score` units.
    pub optimism: u32,
    /// Whether a tablebase win that comes too late is a draw.
    pub fifty_move_rule: bool,
}

impl Default for Scoring {
    fn default() -> Self {
        Self { contempt: 0, optimism: DEFAULT_OPTIMISM, fifty_move_rule: true }
    }
}

#[derive(Clone, Copy)]
pub struct TableKeys {
    repeated: Key,
    scoring: Key,
}

impl TableKeys {
    /// For a search of the last position of `game`. The default scoring leaves keys as they are.
    pub fn new(game: &[Position], scoring: Scoring) -> Self {
        let whites_contempt = game[game.len() - 1].turn().fold_wb(scoring.contempt, -scoring.contempt);
        let scoring = Key::from(whites_contempt as u8) << 16
            | Key::from(scoring.optimism ^ DEFAULT_OPTIMISM) << 24
            | Key::from(!scoring.fifty_move_rule) << 32;
        // The keys of a cycle would cancel out under XOR.
        Self { repeated: Game::repeated_keys(game).into_iter().fold(0, Key::wrapping_add), scoring }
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
        key ^ (Key::from(count) ^ self.scoring ^ (self.repeated * Key::from(can_recur))).wrapping_mul(MIXER)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(game: &Game, contempt: i32) -> Key {
        TableKeys::new(game.positions(), Scoring { contempt, ..Scoring::default() }).of(game.position(), 0)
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
        assert_ne!(key(&start, 5), key(&start, 50));
        let keys = TableKeys::new(shuffled.positions(), Scoring::default());
        for (mv, is_shared) in [("e2e3", true), ("b1c3", false)] {
            let mv = shuffled.parse_move(mv).unwrap();
            let child = shuffled.position().after(mv);
            assert_eq!(keys.of(&child, 1) == child.key(), is_shared);
            assert_eq!(keys.of(&child, 1), keys.likely_after(shuffled.position(), mv, 0));
        }
    }
}
