//! Two targets at once: forks, skewers, pins and discovered attacks.

use shakmaty::{Bitboard, Role, Square, attacks};

use super::Blow;
use crate::chess::notation::piece_on;
use crate::chess::rules::Move;
use crate::tools::review::reasons::board::{
    captures_on, defenders, exchange, passed, rows, targets, targets_through, worth, worth_on,
};

impl Blow<'_> {
    fn sliders(&self) -> Bitboard {
        (self.after.diagonal_sliders() | self.after.straight_sliders()) & self.after.by_color(self.win.winner)
    }

    /// Whether an attack from `from` on `target` has to be answered.
    fn threatens(&self, from: Square, target: Square) -> bool {
        let around = self.after.attackers(target, self.after.occupied().without(from));
        let (guards, attackers) = (around & self.after.by_color(!self.win.winner), around.without(from));
        let wins = |free| captures_on(&free, target).any(|mv| exchange(&free, mv) > 0);
        worth_on(self.after, target) > worth_on(self.after, from)
            || guards.is_empty()
            || attackers != guards && passed(self.after).is_some_and(wins)
    }

    /// The winner's later captures of note, and how many plies on each is.
    pub(super) fn prizes(&self) -> impl Iterator<Item = (Move, usize)> {
        (2..self.win.plies).step_by(2).filter_map(|later| Some((self.payoff(later)?, later)))
    }

    pub(super) fn fork(&self) -> Option<String> {
        let (from, attacked) = (self.mv.to(), targets(self.after, self.mv.to()));
        let is_cashed = |&(prize, later): &(Move, usize)| {
            attacked.contains(prize.to())
                && self.stays(prize.to(), later)
                && self.stays(from, later)
                && self.threatens(from, prize.to())
        };
        // The fork may be so bad that it is worth a greater piece to end it.
        let is_bought_off = self.reply().is_some_and(|reply| reply.to() == from)
            && self.payoff(2).is_some_and(|prize| prize.to() == from)
            && !self.mv.is_capture();
        let serious = attacked.into_iter().filter(|&target| self.threatens(from, target) && is_bought_off);
        let lesser = serious
            .filter(|&target| target != self.after.king(self.after.turn()))
            .max_by_key(|&target| worth_on(self.after, target));
        let prize = self.prizes().find(is_cashed).map(|(prize, _)| prize.to()).or(lesser)?;
        let others = attacked.without(prize).into_iter().filter(|&target| self.threatens(from, target));
        let other = others.max_by_key(|&target| worth_on(self.after, target))?;
        // A pawn beside the point does not make a fork of an attack on a piece.
        let is_serious = worth_on(self.after, other) >= worth_on(self.after, prize).min(worth(Role::Knight));
        is_serious.then(|| {
            format!("{} attacks {} and {}", self.name(), piece_on(self.after, other), piece_on(self.after, prize))
        })
    }

    pub(super) fn skewer(&self) -> Option<String> {
        let (from, prize) = (self.mv.to(), self.payoff(2)?);
        let reply = self.reply()?;
        let (front, rear) = rows(self.after, from).find(|&(front, _)| front == reply.from())?;
        let takes_rear = (prize.from(), prize.to()) == (from, rear) && self.stays(rear, 2);
        let is_sold = reply.to() == from && prize.to() == from && self.threatens(from, rear);
        let is_cashed = takes_rear || is_sold;
        (is_cashed && (worth(Role::Knight)..=worth_on(self.after, front)).contains(&worth_on(self.after, rear))).then(
            || {
                format!(
                    "{} attacks {} with {} behind it",
                    self.name(),
                    piece_on(self.after, front),
                    piece_on(self.after, rear)
                )
            },
        )
    }

    /// Each pinning piece, with the one that it pins and the one behind, which it would be glad to take.
    pub(super) fn pins(&self) -> impl Iterator<Item = (Square, Square, Square)> {
        let pins = |from| rows(self.after, from).map(move |(front, rear)| (from, front, rear));
        self.sliders().into_iter().flat_map(pins).filter(|&(from, front, rear)| {
            let is_loose = defenders(self.after, rear).without(front).is_empty();
            let prize = worth_on(self.after, rear);
            prize > worth_on(self.after, front) && (is_loose || prize > worth_on(self.after, from))
        })
    }

    /// The move pins a piece, or attacks one that is pinned, and that piece or the one behind it falls.
    pub(super) fn pin(&self) -> Option<String> {
        // A piece behind another of its kind adds to the attack.
        let battery = self.sliders() & self.after.by_role(self.after.role_at(self.mv.to())?);
        let attacked = targets_through(self.after, self.mv.to(), self.after.occupied() & !battery);
        let (from, front, rear) = self.pins().find(|&(from, front, rear)| {
            let falls = self.prizes().any(|(prize, later)| {
                // The last reply may break the pin, but then it was not spent on saving the piece.
                let is_held = self.stays(front, later) && self.stays(from, later - 1) && self.stays(rear, later - 1);
                is_held && prize.to() == front
            });
            let reply = self.reply().filter(|reply| reply.from() == front);
            let sells_itself = |reply: &Move| worth_on(self.after, front) > worth_on(self.after, reply.to());
            let falls_on_moving = reply.zip(self.payoff(2)).is_some_and(|(reply, prize)| {
                sells_itself(&reply) && prize.to() == reply.to() || (prize.from(), prize.to()) == (from, rear)
            });
            // After a check the piece had no time to leave, pinned or not.
            attacked.contains(front) && !self.after.in_check() && (falls || falls_on_moving)
        })?;
        let (front, rear) = (piece_on(self.after, front), piece_on(self.after, rear));
        Some(match from == self.mv.to() {
            true => format!("{} pins {front} to {rear}", self.name()),
            false => format!("{} attacks {front}, which is pinned to {rear}", self.name()),
        })
    }

    /// The move takes a piece whose defender is pinned, and either is not taken back or wins what stood behind.
    pub(super) fn pinned_defender(&self) -> Option<String> {
        let square = Some(self.mv.to()).filter(|_| self.mv.is_capture())?;
        let guards = self.after.attackers(square, self.after.occupied()) & self.after.by_color(!self.win.winner);
        let (_, guard, rear) = self.pins().find(|&(from, front, rear)| {
            let is_punished = |reply: Move| reply.from() == front && self.payoff(2).is_some_and(|mv| mv.to() == rear);
            let is_cashed = match self.reply().filter(|reply| reply.to() == square) {
                Some(reply) => is_punished(reply),
                None => self.payoff(0).is_some(),
            };
            guards.contains(front) && from != square && !attacks::aligned(from, front, square) && is_cashed
        })?;
        let (guard, rear) = (piece_on(self.after, guard), piece_on(self.after, rear));
        Some(format!("after {}, {guard} is pinned to {rear} and cannot safely recapture", self.name()))
    }

    pub(super) fn discovery(&self) -> Option<String> {
        let uncovered = |from: Square| {
            let new = targets(self.after, from) & !targets(self.before, from);
            let is_behind = move |&target: &Square| attacks::between(from, target).contains(self.mv.from());
            new.into_iter().filter(is_behind).map(move |target| (from, target))
        };
        let (from, target) =
            self.sliders().without(self.mv.to()).into_iter().flat_map(uncovered).find(|&(from, target)| {
                let takes_target = self
                    .prizes()
                    .any(|(prize, later)| prize.to() == target && self.stays(target, later) && self.stays(from, later));
                // While the uncovered attack is met, the piece that moved is free to plunder.
                let plunders = self.payoff(2).is_some_and(|prize| prize.from() == self.mv.to())
                    && !self.play.positions[self.ply + 2].in_check()
                    || self.payoff(0).is_some() && self.stays(self.mv.to(), 2);
                let is_serious = worth_on(self.after, target) >= worth(Role::Knight).max(self.win.gain);
                // Most trades open some line to a pawn.
                let is_incidental = self.mv.is_capture() && self.after.role_at(target) == Some(Role::Pawn);
                !is_incidental && self.threatens(from, target) && (takes_target || plunders && is_serious)
            })?;
        let (from, target) = (piece_on(self.after, from), piece_on(self.after, target));
        Some(format!("{} uncovers an attack by {from} on {target}", self.name()))
    }
}
