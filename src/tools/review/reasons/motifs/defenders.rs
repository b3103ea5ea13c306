//! Tactics against a defender: it is taken, chased away, or given more than it can do.

use shakmaty::Square;

use super::Blow;
use crate::chess::notation::piece_on;
use crate::tools::review::reasons::board::{defenders, exchange, loot_on, targets};

impl Blow<'_> {
    /// The square of a piece that the winner's next move takes, and that was safe while `guard` stood by it.
    fn left_by(&self, guard: Square) -> Option<Square> {
        let (prize, then) = (self.payoff(2)?, &self.play.positions[self.ply + 2]);
        let ward = prize.to();
        let was_safe = loot_on(self.before, ward) < exchange(then, prize);
        let is_left = defenders(self.before, ward).contains(guard)
            && self.play.follow(guard, self.ply, self.ply + 2).is_none_or(|now| !defenders(then, ward).contains(now));
        (ward != self.mv.to() && self.stays(ward, 2) && is_left && was_safe).then_some(ward)
    }

    /// The defender has to take back, and so leaves another piece.
    pub(super) fn overload(&self) -> Option<String> {
        let guard = self.reply().filter(|reply| reply.to() == self.mv.to())?.from();
        let (ward, guard) = (piece_on(self.before, self.left_by(guard)?), piece_on(self.before, guard));
        Some(format!("after {}, {guard} cannot both take on {} and guard {ward}", self.name(), self.mv.to()))
    }

    pub(super) fn removal(&self) -> Option<String> {
        let taken = Some((self.mv.to(), "takes")).filter(|_| self.mv.is_capture());
        let fled =
            self.reply().map(|reply| reply.from()).filter(|&from| targets(self.after, self.mv.to()).contains(from));
        taken.into_iter().chain(fled.map(|guard| (guard, "drives away"))).find_map(|(guard, verb)| {
            let (ward, guard) = (piece_on(self.before, self.left_by(guard)?), piece_on(self.before, guard));
            Some(format!("{} {verb} {guard}, which guards {ward}", self.name()))
        })
    }
}
