//! The tactic by which a line wins material. A pattern counts only if the line goes on to cash it in.

mod attacks;
mod defenders;
mod king;

use shakmaty::{Rank, Role, Square};

use super::Kind;
use super::board::{PIECE_FOR_A_PAWN, captures_on, exchange, loot_on, officers, passed, passed_pawns, targets, worth};
use super::line::{Play, Win};
use crate::chess::notation::piece_on;
use crate::chess::rules::{Move, MoveKind, Position};

pub use king::{mate_threat, run_of_checks};

/// How many of the winner's moves are tried as the tactic's first.
const KEY_MOVES: usize = 3;

pub enum Motif {
    /// The winner's first move takes the piece on this square, and the exchange there is over after so many plies.
    Hanging(Square, usize),
    /// With what happens: "12. Nc7+ attacks the king on e8 and the rook on a8".
    Tactic(Kind, String),
}

/// A move by the winner that may be the key to the line.
struct Blow<'a> {
    play: &'a Play,
    win: Win,
    ply: usize,
    mv: Move,
    before: &'a Position,
    after: &'a Position,
}

type Pattern = fn(&Blow<'_>) -> Option<String>;

/// The plainest comes first.
const PATTERNS: [(Kind, Pattern); 12] = [
    (Kind::DiscoveredAttack, |blow| blow.discovery()),
    (Kind::Fork, |blow| blow.fork()),
    (Kind::Skewer, |blow| blow.skewer()),
    (Kind::Pin, |blow| blow.pin().or_else(|| blow.pinned_defender())),
    (Kind::BackRank, |blow| blow.mating_idea(true)),
    (Kind::MateThreat, |blow| blow.mating_idea(false)),
    (Kind::TrappedPiece, |blow| blow.trap()),
    (Kind::OverloadedDefender, |blow| blow.overload()),
    (Kind::RemovedDefender, |blow| blow.removal()),
    (Kind::InBetweenMove, |blow| blow.in_between()),
    (Kind::PassedPawn, |blow| blow.runaway()),
    (Kind::KingAttack, |blow| Some(run_of_checks(blow.play, blow.ply).filter(|run| run.1 <= blow.win.plies)?.0)),
];

pub fn find(play: &Play, win: Win) -> Option<Motif> {
    let blow = |ply: usize| Blow {
        play,
        win,
        ply,
        mv: play.moves[ply],
        before: &play.positions[ply],
        after: &play.positions[ply + 1],
    };
    let mut blows = (play.turn_of(win.winner, 0)..win.plies).step_by(2).take(KEY_MOVES).map(blow).peekable();
    if let Some(hanging) = blows.peek().and_then(Blow::takes_what_hangs) {
        return Some(hanging);
    }
    blows
        .filter(|blow| !blow.mv.is(MoveKind::Castle) && !blow.wins_by_recapture())
        .find_map(|blow| PATTERNS.into_iter().find_map(|(kind, pattern)| Some(Motif::Tactic(kind, pattern(&blow)?))))
}

/// Whether the side to move's piece on `square` is under attack and lost wherever it goes: at once, or after so many
/// `chases` by the opponent.
fn is_trapped(position: &Position, square: Square, chases: usize) -> bool {
    let is_lost = |flight: Move| {
        let after = position.after(flight);
        let corners = |chase| exchange(&after, chase) >= 0 && is_trapped(&after.after(chase), flight.to(), chases - 1);
        exchange(position, flight) < 0
            || chases > 0 && !flight.is_capture() && after.legal_moves().into_iter().any(corners)
    };
    passed(position).is_some_and(|free| loot_on(&free, square) >= PIECE_FOR_A_PAWN)
        && position.legal_moves().into_iter().filter(|mv| mv.from() == square).all(is_lost)
}

impl Blow<'_> {
    fn name(&self) -> String {
        self.play.name(self.ply)
    }

    fn reply(&self) -> Option<Move> {
        self.play.moves.get(self.ply + 1).copied()
    }

    /// The winner's move this many plies on, if it is a capture that leaves the winner with a fair part of the gain.
    fn payoff(&self, later: usize) -> Option<Move> {
        let (play, ply) = (self.play, self.ply + later);
        let mv = *play.moves[..self.win.plies].get(ply).filter(|_| ply >= play.counted_from)?;
        let settled = play.settled_from(ply + 1)?.min(self.win.plies);
        let profit = play.balance(self.win.winner, settled) - play.balance(self.win.winner, self.ply);
        (2 * play.positions[ply].victim(mv).map_or(0, worth).min(profit) >= self.win.gain).then_some(mv)
    }

    /// Whether the piece on `square` is still there this many plies on.
    fn stays(&self, square: Square, later: usize) -> bool {
        let mut positions = self.play.positions.iter().skip(self.ply + 1).take(later);
        positions.all(|position| position.piece_at(square) == self.after.piece_at(square))
    }

    /// The move takes a piece for nothing or for a lesser one, by the captures on that square alone.
    fn takes_what_hangs(&self) -> Option<Motif> {
        let (play, winner) = (self.play, self.win.winner);
        let victim = worth(self.before.victim(self.mv).filter(|_| self.ply >= play.counted_from)?);
        let end = self.ply + play.moves[self.ply..].iter().take_while(|mv| mv.to() == self.mv.to()).count();
        let mut profit = play.balance(winner, end) - play.balance(winner, self.ply);
        // A piece that is guarded on the face of it falls to some tactic, unless it has only just taken something.
        let is_plain = self.before.see_ge(self.mv, 1);
        if is_plain {
            profit = profit.min(exchange(self.before, self.mv));
        }
        let is_plain = is_plain || self.ply == 1 && play.moves[0].is_capture() && play.moves[0].to() == self.mv.to();
        // It must be the main event of the line, and more than an answer to a capture.
        let net = profit + play.balance(winner, self.ply);
        let is_the_point = net > 0 && 2 * net.max(victim.min(profit)) >= self.win.gain.min(2 * worth(Role::Knight));
        let is_kept = self.win.gain >= PIECE_FOR_A_PAWN || 2 * self.win.gain >= net;
        (is_plain && is_the_point && is_kept).then_some(Motif::Hanging(self.mv.victim_square(), end))
    }

    /// A recapture that wins by itself needs no tactic, whatever else it does.
    fn wins_by_recapture(&self) -> bool {
        let Some(last) = self.ply.checked_sub(1) else { return false };
        let (taken, balance) = (self.play.moves[last], |plies| self.play.balance(self.win.winner, plies));
        taken.is_capture() && taken.to() == self.mv.to() && last > 0 && balance(self.ply + 1) > balance(last)
    }

    /// A piece that is attacked and cannot get away, and that the line goes on to take.
    fn trap(&self) -> Option<String> {
        let falls = |&square: &Square| {
            let taken = self.play.taken_at(square, self.ply + 1);
            // Another piece may be given for the attacker instead.
            let is_ransomed = !self.mv.is_capture()
                && targets(self.after, self.mv.to()).contains(square)
                && self.payoff(2).is_some_and(|prize| prize.to() == self.mv.to());
            (is_ransomed || taken.is_some_and(|ply| self.payoff(ply - self.ply).is_some()))
                && !self.pins().any(|(_, front, _)| front == square)
        };
        let pieces = (self.after.by_color(!self.win.winner) & officers(self.after)).into_iter().filter(falls);
        let verdicts = pieces.flat_map(|square| [(square, 0, "has no safe square"), (square, 1, "cannot get away")]);
        let (square, _, words) =
            verdicts.into_iter().find(|&(square, chases, _)| is_trapped(self.after, square, chases))?;
        Some(format!("after {}, {} {words}", self.name(), piece_on(self.after, square)))
    }

    /// The move puts off a recapture, which is still there after one or two checks or captures.
    fn in_between(&self) -> Option<String> {
        let (play, taken) = (self.play, self.play.moves[self.ply.checked_sub(1)?]);
        let square = taken.to();
        let later = [2, 4].into_iter().find(|later| play.taken_at(square, self.ply) == Some(self.ply + later))?;
        let is_sharp = |ply: usize| play.moves[ply].is_capture() || play.positions[ply + 1].in_check();
        let is_put_off =
            taken.is_capture() && captures_on(self.before, square).count() > 0 && self.stays(square, later);
        (is_put_off && (self.ply..self.ply + later).step_by(2).all(is_sharp))
            .then(|| format!("{} comes before the recapture on {square}", self.name()))
    }

    /// A passed pawn that promotes, or that costs a piece to stop.
    fn runaway(&self) -> Option<String> {
        let (play, winner) = (self.play, self.win.winner);
        (self.ply..self.win.plies).find_map(|ply| {
            let (mv, position) = (play.moves[ply], &play.positions[ply]);
            let is_bought = |square: Square| {
                let is_taken_back = play.moves.get(ply + 1).is_some_and(|next| next.to() == square);
                passed_pawns(position, winner).contains(square)
                    && winner.relative_rank(square.rank()) == Rank::Seventh
                    && position.moved_role(mv) != Role::King
                    && is_taken_back
            };
            let (pawn, is_stopped) = match position.turn() == winner {
                true => (mv.promotion().map(|_| mv.from())?, play.taken_at(mv.to(), ply + 1) == Some(ply + 1)),
                false => (Some(mv.to()).filter(|&square| is_bought(square))?, true),
            };
            let words = if is_stopped { "costs a piece to stop" } else { "cannot be stopped" };
            let is_worth_it = !is_stopped || play.haul(self.win.plies).has_a_piece(winner);
            is_worth_it.then(|| format!("the {}-pawn {words}", pawn.file()))
        })
    }
}
