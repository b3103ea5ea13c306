//! The tactic by which a line wins material. A pattern counts only if the line goes on to cash it in.

use shakmaty::{Bitboard, Piece, Role, Square, attacks};

use super::Kind;
use super::material::{Play, Win, worth};
use crate::chess::notation::{man_on, move_number, write_san};
use crate::chess::rules::{Move, MoveKind, Position, piece_value};

/// How many of the winner's moves are tried as the tactic's first.
const KEY_MOVES: usize = 3;

/// A move by the winner that may be the key to the line.
struct Blow<'a> {
    play: &'a Play,
    win: &'a Win,
    ply: usize,
    mv: Move,
    before: &'a Position,
    after: &'a Position,
}

/// The kind of tactic, and the start of a sentence that what is won will end.
pub fn explain(play: &Play, win: &Win, missed: bool, last_capture: Option<Square>) -> (Kind, String) {
    let first = usize::from(!missed);
    let blow = |ply: usize| Blow {
        play,
        win,
        ply,
        mv: play.moves[ply],
        before: &play.positions[ply],
        after: &play.positions[ply + 1],
    };
    let mut blows = (first..win.plies).step_by(2).take(KEY_MOVES).map(blow).peekable();
    if let Some(blow) = blows.peek().filter(|blow| blow.takes_what_hangs()) {
        let (square, own) = (blow.mv.victim_square(), play.moves[0]);
        let words = match missed {
            true if last_capture == Some(square) => format!("It misses the right recapture on {square}:"),
            true => format!("It misses that {} is hanging:", man_on(blow.before, square)),
            false if own.is_capture() && own.to() == square => "The capture costs more than it wins:".into(),
            false => format!("It leaves {} hanging:", man_on(blow.before, square)),
        };
        return (Kind::Hanging, words);
    }
    let tactic = blows.filter(|blow| !blow.mv.is(MoveKind::Castle) && !blow.wins_by_recapture()).find_map(|blow| {
        let found = |kind, name, words: Option<String>| Some((kind, name, words?));
        found(Kind::DiscoveredAttack, "a discovered attack", blow.discovery())
            .or_else(|| found(Kind::Fork, "a fork", blow.fork()))
            .or_else(|| found(Kind::Skewer, "a skewer", blow.skewer()))
            .or_else(|| found(Kind::Pin, "a pin", blow.pin().or_else(|| blow.pinned_defender())))
    });
    match (tactic, missed) {
        (Some((kind, name, words)), true) => (kind, format!("It misses {name}: {words}, and")),
        (Some((kind, name, words)), false) => (kind, format!("It allows {name}: {words}, and")),
        (None, true) => (Kind::Material, "It misses a chance to win material:".into()),
        (None, false) => (Kind::Material, "It loses material:".into()),
    }
}

fn worth_on(position: &Position, square: Square) -> i32 {
    position.role_at(square).map_or(0, worth)
}

/// The enemy men that the man on `from` attacks, were only `occupied` in its way.
fn targets(position: &Position, from: Square, occupied: Bitboard) -> Bitboard {
    let hit = |man: Piece| attacks::attacks(from, man, occupied) & occupied & position.by_color(!man.color);
    position.piece_at(from).map_or(Bitboard::EMPTY, hit)
}

/// Each pair of enemy men that the slider on `from` has in a row: the one it attacks, and the one behind.
fn rows(position: &Position, from: Square) -> impl Iterator<Item = (Square, Square)> {
    let direct = targets(position, from, position.occupied());
    let behind = move |front| (targets(position, from, position.occupied().without(front)) & !direct).first();
    direct.into_iter().filter_map(move |front| Some((front, behind(front)?)))
}

impl Blow<'_> {
    fn name(&self) -> String {
        format!("{} {}", move_number(self.before), write_san(self.before, self.mv))
    }

    fn sliders(&self) -> Bitboard {
        (self.after.diagonal_sliders() | self.after.straight_sliders()) & self.after.by_color(self.win.winner)
    }

    /// The winner's move this many plies on, if it is a capture that leaves the winner with a fair part of the gain.
    fn payoff(&self, later: usize) -> Option<Move> {
        let (play, ply) = (self.play, self.ply + later);
        let settled = (ply + 1..=play.moves.len()).find(|&plies| play.is_settled(plies))?.min(self.win.plies);
        let profit = play.balance(self.win.winner, settled) - play.balance(self.win.winner, self.ply);
        let mv = *play.moves[..self.win.plies].get(ply)?;
        (2 * play.positions[ply].victim(mv).map_or(0, worth).min(profit) >= self.win.gain).then_some(mv)
    }

    /// Whether the man on `square` is still there this many plies on.
    fn stays(&self, square: Square, later: usize) -> bool {
        let mut positions = self.play.positions.iter().skip(self.ply + 1).take(later);
        positions.all(|position| position.piece_at(square) == self.after.piece_at(square))
    }

    /// Whether an attack from `from` on `target` has to be answered.
    fn threatens(&self, from: Square, target: Square) -> bool {
        let defenders = self.after.attackers(target, self.after.occupied().without(from));
        worth_on(self.after, target) > worth_on(self.after, from)
            || (defenders & self.after.by_color(!self.win.winner)).is_empty()
    }

    /// The move takes a man for nothing or for a lesser one, by the captures on that square alone.
    fn takes_what_hangs(&self) -> bool {
        let (play, winner) = (self.play, self.win.winner);
        let exchange = play.moves[self.ply..].iter().take_while(|mv| mv.to() == self.mv.to()).count();
        let profit = play.balance(winner, self.ply + exchange) - play.balance(winner, self.ply);
        let Some(victim) = self.payoff(0).and(self.before.victim(self.mv)) else { return false };
        let for_nothing = worth(victim) <= worth(self.before.mover(self.mv));
        // The search's values tell a knight from a bishop, which no player would count.
        let margin = piece_value(Role::Pawn) / 2;
        let on_the_board =
            self.before.wins_exchange(self.mv, if for_nothing { piece_value(victim) - margin } else { margin });
        // It must be the main event of the line, and not mostly given back.
        let is_the_point = 2 * profit >= self.win.gain && 2 * self.win.gain >= profit;
        on_the_board && is_the_point && (!for_nothing || profit >= worth(victim))
    }

    /// A recapture that wins by itself needs no tactic, whatever else it does.
    fn wins_by_recapture(&self) -> bool {
        let Some(last) = self.ply.checked_sub(1) else { return false };
        let (taken, balance) = (self.play.moves[last], |plies| self.play.balance(self.win.winner, plies));
        taken.is_capture() && taken.to() == self.mv.to() && last > 0 && balance(self.ply + 1) > balance(last)
    }

    fn fork(&self) -> Option<String> {
        let (from, prize) = (self.mv.to(), self.payoff(2)?);
        let attacked = targets(self.after, from, self.after.occupied());
        let others = attacked.without(prize.to()).into_iter().filter(|&target| self.threatens(from, target));
        let other = others.max_by_key(|&target| worth_on(self.after, target))?;
        // A pawn beside the point does not make a fork of an attack on a piece.
        let is_serious = worth_on(self.after, other) >= worth_on(self.after, prize.to()).min(worth(Role::Knight));
        let is_cashed = prize.from() == from && attacked.contains(prize.to()) && self.stays(prize.to(), 2);
        (is_cashed && is_serious && self.threatens(from, prize.to())).then(|| {
            format!("{} attacks {} and {}", self.name(), man_on(self.after, other), man_on(self.after, prize.to()))
        })
    }

    fn skewer(&self) -> Option<String> {
        let (from, prize) = (self.mv.to(), self.payoff(2)?);
        let (front, rear) = rows(self.after, from).find(|&(_, rear)| rear == prize.to())?;
        let is_cashed = prize.from() == from && self.play.moves[self.ply + 1].from() == front && self.stays(rear, 2);
        (is_cashed && worth_on(self.after, front) >= worth_on(self.after, rear)).then(|| {
            format!("{} attacks {} with {} behind it", self.name(), man_on(self.after, front), man_on(self.after, rear))
        })
    }

    /// Each pinning man, with the one that it pins and the greater one behind, which it would be glad to take.
    fn pins(&self) -> impl Iterator<Item = (Square, Square, Square)> {
        let pins = |from| rows(self.after, from).map(move |(front, rear)| (from, front, rear));
        self.sliders().into_iter().flat_map(pins).filter(|&(from, front, rear)| {
            worth_on(self.after, rear) > worth_on(self.after, front) && self.threatens(from, rear)
        })
    }

    /// The move pins a man, or attacks one that is pinned, and that man or the one behind it falls.
    fn pin(&self) -> Option<String> {
        let attacked = targets(self.after, self.mv.to(), self.after.occupied());
        let (from, front, rear) = self.pins().find(|&(from, front, rear)| {
            let falls_in = |later| {
                // The last reply may break the pin, but then it was not spent on saving the man.
                let is_held = self.stays(front, later) && self.stays(from, later - 1) && self.stays(rear, later - 1);
                is_held && self.payoff(later).is_some_and(|prize| prize.to() == front)
            };
            let reply = self.play.moves.get(self.ply + 1).filter(|reply| reply.from() == front);
            let sells_itself =
                |reply: &Move| reply.to() == from && worth_on(self.after, front) > worth_on(self.after, from);
            let falls_on_moving = reply.zip(self.payoff(2)).is_some_and(|(reply, prize)| {
                sells_itself(reply) && prize.to() == from || (prize.from(), prize.to()) == (from, rear)
            });
            // After a check the man had no time to leave, pinned or not.
            attacked.contains(front) && !self.after.in_check() && (falls_in(2) || falls_in(4) || falls_on_moving)
        })?;
        let (front, rear) = (man_on(self.after, front), man_on(self.after, rear));
        Some(match from == self.mv.to() {
            true => format!("{} pins {front} to {rear}", self.name()),
            false => format!("{} attacks {front}, which is pinned to {rear}", self.name()),
        })
    }

    /// The move takes a man whose one defender is pinned, and is not taken back.
    fn pinned_defender(&self) -> Option<String> {
        let square = self.payoff(0)?.to();
        let defenders = self.after.attackers(square, self.after.occupied()) & self.after.by_color(!self.win.winner);
        let defender = defenders.single_square()?;
        let (_, _, rear) = self.pins().find(|&(from, front, _)| front == defender && from != square)?;
        let (defender, rear) = (man_on(self.after, defender), man_on(self.after, rear));
        let is_safe = self.play.moves.get(self.ply + 1).is_none_or(|reply| reply.to() != square);
        is_safe.then(|| format!("after {}, {defender} is pinned to {rear} and cannot safely recapture", self.name()))
    }

    fn discovery(&self) -> Option<String> {
        let uncovered = |from: Square| {
            let new =
                targets(self.after, from, self.after.occupied()) & !targets(self.before, from, self.before.occupied());
            let is_behind_mover = move |&target: &Square| attacks::between(from, target).contains(self.mv.from());
            new.into_iter().filter(is_behind_mover).map(move |target| (from, target))
        };
        let (from, target) =
            self.sliders().without(self.mv.to()).into_iter().flat_map(uncovered).find(|&(from, target)| {
                let prize = self.payoff(2);
                let takes_target =
                    prize.is_some_and(|prize| (prize.from(), prize.to()) == (from, target)) && self.stays(target, 2);
                // While the uncovered attack is met, the man that moved is free to plunder.
                let plunders = prize.is_some_and(|prize| prize.from() == self.mv.to())
                    || self.payoff(0).is_some() && self.stays(self.mv.to(), 2);
                self.threatens(from, target)
                    && (takes_target || plunders && worth_on(self.after, target) >= worth(Role::Rook))
            })?;
        Some(format!(
            "{} uncovers an attack by {} on {}",
            self.name(),
            man_on(self.after, from),
            man_on(self.after, target)
        ))
    }
}
