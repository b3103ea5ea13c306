//! Attacks on the king that stop short of mate, because the defender pays in material.

use shakmaty::Role;

use super::Blow;
use crate::chess::notation::write_san;
use crate::chess::rules::{Move, Position};
use crate::tools::review::reasons::board::{captures_on, exchange, is_back_rank_mate, officers, passed, short_mate};
use crate::tools::review::reasons::line::Play;

const RUN_OF_CHECKS: usize = 3;
/// With no queen and no more pieces than this, checks only push a king around.
const MAX_ENDING_PIECES: usize = 4;

/// "mate on g2", or "mate in two, starting with Qxh7+". Then whether it is on the back rank.
fn describe(position: &Position, mate: &[Move]) -> (String, bool) {
    let words = match mate {
        [mv] => format!("mate on {}", mv.to()),
        _ => format!("mate in two, starting with {}", write_san(position, mate[0])),
    };
    (words, is_back_rank_mate(position, mate))
}

/// "20... Qg5 threatens mate on g2", if that move of the line does. Then whether it is on the back rank.
pub fn mate_threat(play: &Play, ply: usize) -> Option<(String, bool)> {
    let free = passed(play.positions.get(ply + 1)?)?;
    // Half of a trade threatens nothing.
    if play.moves[ply].is_capture() && play.taken_at(play.moves[ply].to(), ply + 1) == Some(ply + 1) {
        return None;
    }
    let (mate, is_back_rank) = describe(&free, &short_mate(&free)?);
    Some((format!("{} threatens {mate}", play.name(ply)), is_back_rank))
}

/// "12. Qa4+ starts a run of checks", if that move of the line does. Then the plies that show it.
pub fn run_of_checks(play: &Play, ply: usize) -> Option<(String, usize)> {
    let (start, plies) = (&play.positions[0], ply + 2 * RUN_OF_CHECKS - 1);
    let checks = (ply + 1..=plies).step_by(2).all(|after| play.positions.get(after).is_some_and(Position::in_check));
    let has_attackers = officers(start).count() > MAX_ENDING_PIECES || start.by_role(Role::Queen).any();
    (checks && has_attackers).then(|| (format!("{} starts a run of checks", play.name(ply)), plies))
}

impl Blow<'_> {
    /// The piece that moved could be taken with profit, were it not for a mate.
    fn is_immune(&self) -> Option<(String, bool)> {
        let takes = |&mv: &Move| exchange(self.after, mv) > 0;
        let take = captures_on(self.after, self.mv.to()).filter(takes).max_by_key(|&mv| exchange(self.after, mv))?;
        let then = self.after.after(take);
        let (mate, is_back_rank) = describe(&then, &short_mate(&then)?);
        Some((format!("after {}, {} would allow {mate}", self.name(), write_san(self.after, take)), is_back_rank))
    }

    pub(super) fn mating_idea(&self, on_back_rank: bool) -> Option<String> {
        // The threat must cost something, and not merely come with a capture that wins anyway.
        let threat = || mate_threat(self.play, self.ply).filter(|_| self.prizes().next().is_some());
        let (words, is_back_rank) = self.is_immune().or_else(threat)?;
        (is_back_rank == on_back_rank).then_some(words)
    }
}
