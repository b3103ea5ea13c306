//! Ranking the root's moves, with the fifty-move count and the game's repetitions allowed for.

use shakmaty_syzygy::Wdl;

use super::Tablebases;
use crate::chess::rules::{FIFTY_MOVES, Game, Move, Position};
use crate::engine::score::Score;

/// Stored distances can be a ply short, so a win this near the fifty-move limit is played by distance.
const SAFE_PLIES: i32 = FIFTY_MOVES as i32 - 10;
/// The rank of a win that is in no danger. It is above any distance.
const CERTAIN: i32 = 1 << 16;

/// What the tables say of a root move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// Higher is better, and zero is a plain draw. The search chooses among moves of equal rank.
    pub rank: i32,
    pub score: Score,
}

impl Verdict {
    pub const DRAW: Self = Self { rank: 0, score: Score::DRAW };

    fn win(rank: i32) -> Self {
        Self { rank, score: Score::tablebase_win_in(0) }
    }

    fn for_the_other_side(self) -> Self {
        Self { rank: -self.rank, score: -self.score }
    }
}

pub struct Ranking {
    /// `None` for a move that leads out of a partial set.
    pub verdicts: Vec<Option<Verdict>>,
    /// Whether the ranks alone keep the result and make progress, with no probes in the search.
    pub is_enough: bool,
}

impl Tablebases {
    /// Ranks `moves` in the last position of `game`, unless the tables know none or `give_up` says that time is short.
    pub fn rank_root(&self, game: &[Position], moves: &[Move], give_up: impl Fn() -> bool) -> Option<Ranking> {
        let root = game.last().filter(|root| self.may_cover(root))?;
        let children: Vec<Position> = moves.iter().map(|&mv| root.after(mv)).collect();
        let probes = children.iter().map(|child| (!give_up()).then(|| self.probe_child(child)));
        let mut prospects = probes.collect::<Option<Vec<Option<Prospect>>>>()?;
        if prospects.iter().all(Option::is_none) {
            return None;
        }
        let has_distances = prospects.iter().flatten().all(|prospect| prospect.plies.is_some());
        if !has_distances {
            prospects.iter_mut().flatten().for_each(|prospect| prospect.plies = None);
        }

        let repeated = Game::repeated_keys(game);
        let is_drawn = |position: &Position| {
            repeated.contains(&position.key()) || self.probing.fifty_move_rule && position.halfmoves() >= FIFTY_MOVES
        };
        let judge = |(child, prospect): (&Position, Option<Prospect>)| {
            if child.is_checkmate() {
                return Some(Verdict::win(CERTAIN));
            } else if is_drawn(child) {
                return Some(Verdict::DRAW);
            }
            let verdict = prospect?.verdict(!repeated.is_empty(), self.probing.fifty_move_rule);
            let is_escaped = verdict.rank > 0 && child.legal_moves().iter().any(|&reply| is_drawn(&child.after(reply)));
            Some(if is_escaped { Verdict::DRAW } else { verdict })
        };
        let verdicts: Vec<Option<Verdict>> = children.iter().zip(prospects).map(judge).collect();
        // With distances, the ranking ensures progress. Without them, probes lead the search to the next capture.
        let is_winning = verdicts.iter().flatten().any(|verdict| verdict.rank > 0);
        let is_enough = if is_winning { has_distances } else { verdicts.iter().all(Option::is_some) };
        Some(Ranking { verdicts, is_enough })
    }

    /// The prospect of the move that led to `child`.
    fn probe_child(&self, child: &Position) -> Option<Prospect> {
        let wdl = -self.probe_wdl(child)?;
        let plies = match wdl {
            Wdl::Draw => Some(0),
            // A capture or pawn move is progress in itself, however long the next phase is, and needs no DTZ table.
            Wdl::Win | Wdl::Loss if child.halfmoves() == 0 => Some(0),
            _ => {
                let distance = self.answer(self.tables.probe_dtz(&child.to_chess()));
                distance.map(|distance| distance.ignore_rounding().0.abs() + i32::from(child.halfmoves()))
            }
        };
        Some(Prospect { wdl, plies })
    }
}

/// What the tables hold for a root move, before the game's history is allowed for.
#[derive(Clone, Copy)]
struct Prospect {
    /// For the player who makes the move, if the fifty-move count were zero.
    wdl: Wdl,
    /// What the count will have reached at the next capture, pawn move or mate. Unknown without the DTZ table.
    plies: Option<i32>,
}

impl Prospect {
    /// After a repetition, only the shortest way is sure to progress.
    fn verdict(self, has_repeated: bool, fifty_move_rule: bool) -> Verdict {
        let is_cursed = matches!(self.wdl, Wdl::CursedWin | Wdl::BlessedLoss);
        let plies = self.plies.unwrap_or(if is_cursed { i32::from(FIFTY_MOVES) + 1 } else { 0 });
        let by_distance = (CERTAIN - 1 - plies).max(1);
        let winner = match self.wdl {
            Wdl::Draw => return Verdict::DRAW,
            // Still better than a plain draw, as the opponent may go wrong.
            _ if fifty_move_rule && plies > FIFTY_MOVES.into() => Verdict { rank: by_distance, ..Verdict::DRAW },
            _ if plies <= SAFE_PLIES && !has_repeated => Verdict::win(CERTAIN),
            _ => Verdict::win(by_distance),
        };
        if self.wdl > Wdl::Draw { winner } else { winner.for_the_other_side() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(wdl: Wdl, plies: Option<i32>, has_repeated: bool) -> Verdict {
        Prospect { wdl, plies }.verdict(has_repeated, true)
    }

    #[test]
    fn ranks_run_from_safe_wins_through_spoilt_ones_to_sure_losses() {
        let order = [
            (Wdl::Win, Some(30)),
            (Wdl::Win, Some(95)),
            (Wdl::Win, Some(100)),
            (Wdl::CursedWin, None),
            (Wdl::Win, Some(70_000)),
            (Wdl::Draw, Some(0)),
            (Wdl::BlessedLoss, Some(120)),
            (Wdl::Loss, Some(99)),
            (Wdl::Loss, None),
        ]
        .map(|(wdl, plies)| verdict(wdl, plies, false));
        assert!(order.is_sorted_by(|better, worse| better.rank > worse.rank), "{order:?}");
        assert_eq!(order.map(|verdict| verdict.score.0.signum()), [1, 1, 1, 0, 0, 0, 0, -1, -1]);
    }

    #[test]
    fn safe_wins_rank_alike_until_a_position_repeats() {
        let ranks = |has_repeated| [10, 30].map(|plies| verdict(Wdl::Win, Some(plies), has_repeated).rank);
        assert!(ranks(false)[0] == ranks(false)[1] && ranks(true)[0] > ranks(true)[1]);
    }

    #[test]
    fn without_the_rule_a_slow_win_is_a_win() {
        assert!(Prospect { wdl: Wdl::Win, plies: Some(140) }.verdict(false, false).score.is_win());
    }
}
