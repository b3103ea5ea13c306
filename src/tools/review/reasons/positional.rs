//! What can still be said when no line wins anything by force.

use std::collections::BTreeSet;

use shakmaty::{Bitboard, Color, File, Role, Square, attacks};

use super::board::{
    PIECE_FOR_A_PAWN, defenders, exchange, new_threat, officers, passed_pawns, targets, worth, worth_on,
};
use super::line::Play;
use super::motifs::{mate_threat, run_of_checks};
use super::{Case, Kind, Outcome, Reason};
use crate::chess::notation::{piece_on, role_name, side_name, write_san};
use crate::chess::rules::{Move, MoveKind, Position};

/// With this many points a player stands better.
const BETTER: f64 = 60.0;
const WINNING: f64 = 70.0;
/// With this many a player is not yet worse.
const NOT_WORSE: f64 = 42.0;
/// With this many, the engine's choice among wins says little.
const DECIDED: f64 = 85.0;
/// A lasting change counts if the first exchange brings it about within this many plies.
const CHANGE_PLIES: usize = 6;

/// What the move at `ply` plainly does, and the `other` line does not: "threatens the bishop on e5".
pub fn effect(play: &Play, ply: usize, other: Option<&Play>) -> Option<String> {
    let (before, mv) = (&play.positions[ply], play.moves[ply]);
    let victim = |square: Square| {
        let is_spared = |other: &Play| other.lost_at(square).is_none();
        other.is_none_or(is_spared).then(|| piece_on(before, square))
    };
    let is_trade =
        |ply: usize| play.taken_at(play.moves[ply].to(), ply + 1) == Some(ply + 1) && play.moves[ply].is_capture();
    if is_trade(ply) {
        return None;
    }
    let is_free = mv.is_capture() && !(ply > 0 && is_trade(ply - 1));
    let takes = victim(mv.victim_square()).filter(|_| is_free).map(|piece| format!("takes {piece}"));
    let threat = new_threat(before, mv).and_then(|threat| match threat.is_capture() {
        true => victim(threat.victim_square()).map(|piece| format!("threatens {piece}")),
        false => Some("threatens to promote".into()),
    });
    // A check leaves no time to save what else it hits.
    let after = &play.positions[ply + 1];
    let is_loose =
        |&square: &Square| worth_on(after, square) > worth_on(after, mv.to()) || defenders(after, square).is_empty();
    let hit = (targets(after, mv.to()) & officers(after))
        .into_iter()
        .filter(is_loose)
        .max_by_key(|&square| worth_on(after, square));
    let hit = hit.filter(|_| after.in_check()).and_then(victim).map(|piece| format!("attacks {piece} with check"));
    let parts: Vec<String> = takes.into_iter().chain(threat).chain(hit).collect();
    (!parts.is_empty()).then(|| parts.join(" and "))
}

/// "queens", or "a bishop for a knight", if the line starts with that even trade.
fn trade(play: &Play) -> Option<String> {
    let [own, reply, ..] = play.moves[..] else { return None };
    let (given, got) = (play.positions[0].moved_role(own), play.positions[0].victim(own)?);
    let words = if given == got {
        format!("{}s", role_name(got))
    } else {
        format!("a {} for a {}", role_name(given), role_name(got))
    };
    (reply.to() == own.to() && worth(given) == worth(got) && given != Role::Pawn).then_some(words)
}

/// The files beside a king on the wing that have a pawn close before it, while a queen is there to attack it.
fn shelter(position: &Position, color: Color) -> Option<usize> {
    let king = position.king(color);
    let is_near = |pawn: &Square| pawn.file().distance(king.file()) <= 1 && pawn.distance(king) <= 2;
    let files: BTreeSet<File> =
        position.pieces(color, Role::Pawn).into_iter().filter(is_near).map(Square::file).collect();
    let is_tucked_away = king.rank() == color.backrank() && !(File::D..=File::F).contains(&king.file());
    (is_tucked_away && position.pieces(!color, Role::Queen).any()).then_some(files.len())
}

/// Doubled pawns with no neighbour on either side.
fn weak_pawns(position: &Position, color: Color) -> Bitboard {
    let pawns = position.pieces(color, Role::Pawn);
    let files = pawns.into_iter().filter(|pawn| {
        let own = Bitboard::from_file(pawn.file());
        let beside =
            attacks::king_attacks(*pawn).into_iter().fold(own, |all, near| all | Bitboard::from_file(near.file()));
        (pawns & own).more_than_one() && (pawns & beside & !own).is_empty()
    });
    files.collect()
}

/// The lasting harm that `color` has come to between two positions.
fn harm(before: &Position, after: &Position, color: Color, castles: bool) -> Vec<String> {
    let (side, other) = (side_name(color), side_name(!color));
    let rights = |position: &Position| (position.castling_rooks() & position.by_color(color)).any();
    let new_file = |then: Bitboard, now: Bitboard| {
        now.into_iter().find(|pawn| (then & Bitboard::from_file(pawn.file())).is_empty())
    };
    let passer = new_file(passed_pawns(before, !color), passed_pawns(after, !color))
        .filter(|_| passed_pawns(after, !color).count() > passed_pawns(before, !color).count())
        .filter(|_| after.by_role(Role::Queen).is_empty());
    let is_stuck = rights(before) && !rights(after) && !castles && after.pieces(!color, Role::Queen).any();
    let is_opened = shelter(before, color).zip(shelter(after, color)).is_some_and(|(then, now)| now < then && now <= 1);
    [
        is_stuck.then(|| format!("{side} can no longer castle")),
        is_opened.then(|| format!("{side}'s king has lost pawn cover")),
        new_file(weak_pawns(before, color), weak_pawns(after, color))
            .map(|pawn| format!("{side} is left with doubled, isolated {}-pawns", pawn.file())),
        passer.map(|pawn| format!("{other} gets a passed {}-pawn", pawn.file())),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// The plies of the line's first exchange, or of its first move and the answer, and the harm that they do to `color`.
fn first_harm(play: &Play, color: Color) -> (usize, Vec<String>) {
    let end = play.settled_from(play.moves.len().min(2)).filter(|&plies| plies <= CHANGE_PLIES);
    let Some(end) = end else { return (0, Vec::new()) };
    let castles = (play.turn_of(color, 0)..end).step_by(2).any(|ply| play.moves[ply].is(MoveKind::Castle));
    (end, harm(&play.positions[0], &play.positions[end], color, castles))
}

impl Case<'_> {
    /// Whether the move let a chance go by, more than it gave one.
    fn is_a_lapse(&self) -> bool {
        self.best.value.points_for(self.side_to_move()) >= BETTER
            && self.played.value.points_for(self.side_to_move()) >= NOT_WORSE
    }

    /// A threat of mate or a run of checks that turns the game, though the line shows nothing won by it.
    pub(super) fn attack(&self) -> Option<Reason> {
        let attack = |outcome: &Outcome, ply: usize| {
            let (play, attacker) =
                (self.play(outcome), if ply == 0 { self.side_to_move() } else { !self.side_to_move() });
            let threat = mate_threat(&play, ply).map(|(words, is_back_rank)| {
                (if is_back_rank { Kind::BackRank } else { Kind::MateThreat }, words, ply + 1)
            });
            let checks = run_of_checks(&play, ply).filter(|_| outcome.value.points_for(attacker) >= WINNING);
            threat
                .or(checks
                    .map(|(words, plies)| (Kind::KingAttack, format!("{words} ({})", play.written(plies)), plies)))
        };
        let reason = |missed: bool| {
            let (outcome, other) = if missed { (&self.best, &self.played) } else { (&self.played, &self.best) };
            let ply = usize::from(!missed);
            let (kind, words, plies) = attack(outcome, ply).filter(|_| attack(other, ply).is_none())?;
            Some(Reason { kind, missed, text: format!("{}: {words}.", kind.opening(missed)), plies })
        };
        reason(self.is_a_lapse())
    }

    /// A piece that can simply be taken, though the line is too tangled to count or, where anything wins, leaves it for
    /// later.
    pub(super) fn piece_left(&self) -> Option<Reason> {
        let (play, best) = (self.play(&self.played), self.play(&self.best));
        let is_decided = Color::ALL.into_iter().any(|color| self.best.value.points_for(color) > DECIDED);
        let wins_a_piece = |reply: &Move| {
            let was_on = if reply.to() == play.moves[0].to() { play.moves[0].from() } else { reply.to() };
            exchange(&play.positions[1], *reply) + play.balance(!self.side_to_move(), 1) >= PIECE_FOR_A_PAWN
                && reply.promotion().is_none()
                && best.lost_at(was_on).is_none()
        };
        let capture =
            play.moves.get(1).copied().filter(wins_a_piece).or(self.offered_piece().filter(|_| is_decided))?;
        let (piece, san) =
            (piece_on(&play.positions[1], capture.victim_square()), write_san(&play.positions[1], capture));
        let text = format!("It leaves {piece} hanging to {san}.");
        Some(Reason { kind: Kind::Hanging, missed: false, text, plies: 1 })
    }

    pub(super) fn positional(&self) -> Reason {
        let (side_to_move, best, played) = (self.side_to_move(), self.play(&self.best), self.play(&self.played));
        let only_in = |play: &Play, other: &Play, color| {
            let ((plies, harms), (_, anyway)) = (first_harm(play, color), first_harm(other, color));
            harms
                .into_iter()
                .find(|harm| !anyway.contains(harm))
                .map(|harm| (format!(" After {}, {harm}.", play.written(plies)), plies))
        };
        let answers = (played.moves.len() > 1).then(|| effect(&played, 1, Some(&best))).flatten();
        let (chance, harm) = (effect(&best, 0, Some(&played)), only_in(&best, &played, !side_to_move));
        let is_a_gift = chance.is_some() && exchange(&best.positions[0], best.moves[0]) > 0;
        if is_a_gift || self.is_a_lapse() && (chance.is_some() || harm.is_some()) {
            let mut reason = tell(true, format!("It passes up {}", best.name(0)), chance, harm);
            reason.text.extend(answers.map(|effect| format!(" After the move played, {} {effect}.", played.name(1))));
            return reason;
        }
        if let Some(pieces) = trade(&best).filter(|_| self.is_a_lapse() && trade(&played).is_none()) {
            return tell(true, format!("It passes up the trade of {pieces} by {}", best.name(0)), None, None);
        }
        let harm = only_in(&played, &best, side_to_move);
        if let Some(pieces) = trade(&played).filter(|pieces| Some(pieces) != trade(&best).as_ref()) {
            return tell(false, format!("It trades {pieces} ({})", played.written(2)), None, harm);
        }
        if played.moves.len() < 2 {
            return tell(true, format!("It passes up {}", best.name(0)), None, None);
        }
        tell(false, format!("{}'s best answer is {}", side_name(!side_to_move), played.name(1)), answers, harm)
    }
}

/// "It passes up 12. h4, which threatens the knight on g5. After 12. h4 Ne6, ..."
fn tell(missed: bool, start: String, effect: Option<String>, harm: Option<(String, usize)>) -> Reason {
    let effect = effect.map_or(String::new(), |effect| format!(", which {effect}"));
    let (harm, plies) = harm.unwrap_or((String::new(), if missed { 1 } else { 2 }));
    Reason { kind: Kind::Positional, missed, text: format!("{start}{effect}.{harm}"), plies }
}
