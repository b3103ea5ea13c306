//! Reasons that settle the game: mates, draws, tablebase results and lost endings.

use shakmaty::{Color, Role};

use super::board::{is_back_rank_mate, officers};
use super::{Case, Kind, Outcome, Reason};
use crate::chess::notation::role_name;
use crate::chess::rules::{Claim, Ending, Game, Position};
use crate::tools::review::Value;

/// A draw that takes longer than this to come about says little about the move: any level line may repeat.
const MAX_DRAW_PLIES: usize = 10;
/// A search that sees a perpetual check may still score it a little off zero.
const LEVEL_CENTIPAWNS: i32 = 25;
/// So many checks in a row, with a score of zero, are a perpetual even if the line stops before it repeats.
const ENDLESS_CHECKS: usize = 4;
const PREPARING_MOVES: usize = 2;
/// A trade is the move's doing if it is over within this many plies.
const TRADE_PLIES: usize = 4;
/// Of both sides' queens, rooks, bishops and knights.
const ENDING_PIECES: usize = 2;
/// An ending is lost with fewer points than the first, and not yet with more than the second.
const LOST: f64 = 30.0;
const NOT_LOST: f64 = 36.0;

/// "pawn", "rook", or "bishop against knight" with `color`'s piece first.
fn ending_name(position: &Position, color: Color) -> String {
    let [own, other] = [color, !color].map(|color| {
        let pieces = officers(position) & position.by_color(color);
        pieces.first().and_then(|square| position.role_at(square)).unwrap_or(Role::Pawn)
    });
    if own == other { format!("{} ending", role_name(own)) } else { "ending".into() }
}

impl Outcome {
    /// The moves that `winner` needs, if the line shows the mate.
    pub(super) fn mate_shown(&self, start: &Position, winner: Color) -> Option<usize> {
        let end = self.line.iter().fold(start.clone(), |position, &mv| position.after(mv));
        let is_shown = end.is_checkmate() && end.turn() != winner && self.value.mate_for(winner).is_some();
        // The line is the evidence, so its length is the one to give.
        is_shown.then(|| (self.line.len() + usize::from(winner == start.turn())) / 2)
    }

    /// The rule that draws a line whose value is a draw, and after how many plies.
    pub(super) fn drawn_by(&self, game: &Game) -> Option<(&'static str, usize)> {
        let rule = |game: &Game| match (game.ending(), game.claims().first()) {
            (Some(Ending::Checkmate), _) => None,
            (Some(Ending::Stalemate), _) => Some("stalemate"),
            (Some(Ending::InsufficientMaterial), _) => Some("a draw by insufficient material"),
            (_, Some(Claim::ThreefoldRepetition)) => Some("a draw by threefold repetition"),
            (_, claim) => claim.map(|_| "a draw by the fifty-move rule"),
        };
        let mut game = Some(game).filter(|_| self.value == Value::DRAW)?.clone();
        self.line.iter().zip(1..=MAX_DRAW_PLIES).find_map(|(&mv, plies)| {
            game.push(mv);
            Some((rule(&game)?, plies))
        })
    }
}

fn is_level(outcome: &Outcome) -> bool {
    outcome.value.centipawns_for(Color::White).is_some_and(|score| score.abs() <= LEVEL_CENTIPAWNS)
}

impl Case<'_> {
    pub(super) fn mate(&self) -> Option<Reason> {
        let (side, start) = (self.side_to_move(), self.game.position());
        let missed = (self.best.mate_shown(start, side))
            .filter(|&moves| self.played.value.mate_for(side).is_none_or(|slower| slower as usize > moves));
        let allowed = self.played.mate_shown(start, !side).filter(|_| self.best.value.mate_for(!side).is_none());
        let (kind, verb, outcome, moves) = match (allowed, missed) {
            (Some(moves), _) => (Kind::MateAllowed, "allows", &self.played, moves),
            (None, moves) => (Kind::MateMissed, "misses", &self.best, moves?),
        };
        let also = match self.played.drawn_by(self.game) {
            Some((rule, 1)) => format!(", and gives {rule} instead"),
            _ => String::new(),
        };
        let place = if is_back_rank_mate(start, &outcome.line) { " on the back rank" } else { "" };
        let plies = outcome.line.len();
        let text = format!("It {verb} mate in {moves}{place} ({}){also}.", self.play(outcome).written(plies));
        Some(Reason { kind, missed: kind == Kind::MateMissed, text, plies })
    }

    /// The plies that it takes to show that `color` checks for ever.
    fn endless_checks(&self, outcome: &Outcome, color: Color) -> Option<usize> {
        if !is_level(outcome) {
            return None;
        }
        let play = self.play(outcome);
        let (first, is_check) = (play.turn_of(color, 0) + 1, |&plies: &usize| play.positions[plies].in_check());
        // The first moves may be captures or sacrifices that open the king.
        let mut checks: Vec<usize> = (first..play.positions.len()).step_by(2).collect();
        checks.drain(..checks.iter().take(PREPARING_MOVES + 1).position(is_check)?);
        let unbroken = checks.iter().copied().take_while(is_check).count();
        let key = |at: usize| play.positions[checks[at]].key();
        let repeats = (0..unbroken).find(|&at| (0..at).any(|earlier| key(earlier) == key(at)));
        let goes_on = unbroken == checks.len() && unbroken >= ENDLESS_CHECKS && outcome.value == Value::DRAW;
        Some(checks[repeats.or(goes_on.then_some(ENDLESS_CHECKS - 1))?])
    }

    /// The ply at which a level line blocks a check, if the move allowed nothing but checks until then. A search may
    /// well prefer that to a perpetual check of the same worth.
    pub fn block_of_level_checks(&self) -> Option<usize> {
        let play = self.play(&self.played);
        let mut answers = (2..play.moves.len()).step_by(2).take_while(|&ply| play.positions[ply].in_check());
        let ply = answers.find(|&ply| play.positions[ply].moved_role(play.moves[ply]) != Role::King)?;
        (!play.moves[ply].is_capture() && is_level(&self.played) && self.perpetual().is_none()).then_some(ply)
    }

    pub(super) fn perpetual(&self) -> Option<Reason> {
        let allowed =
            self.endless_checks(&self.played, !self.side_to_move()).map(|plies| ("allows", &self.played, plies));
        let missed = || self.endless_checks(&self.best, self.side_to_move()).map(|plies| ("misses", &self.best, plies));
        let (verb, outcome, plies) = allowed.or_else(missed)?;
        let text = format!("It {verb} perpetual check ({}).", self.play(outcome).written(plies));
        Some(Reason { kind: Kind::Perpetual, missed: allowed.is_none(), text, plies })
    }

    pub(super) fn draw(&self) -> Option<Reason> {
        let (kind, verb, outcome) = match (self.best.value, self.played.value) {
            (Value::DRAW, Value::DRAW) => return None,
            (Value::DRAW, _) => (Kind::DrawMissed, "misses", &self.best),
            _ => (Kind::DrawAllowed, "allows", &self.played),
        };
        let (rule, plies) = outcome.drawn_by(self.game)?;
        let text = format!("It {verb} {rule} ({}).", self.play(outcome).written(plies));
        Some(Reason { kind, missed: kind == Kind::DrawMissed, text, plies })
    }

    pub(super) fn tablebase(&self) -> Option<Reason> {
        let moves = [*self.best.line.first()?, *self.played.line.first()?];
        let ranking = self.tablebases?.rank_root(self.game.positions(), &moves, || false)?;
        let [best, played] = [ranking.verdicts[0]?, ranking.verdicts[1]?].map(|verdict| verdict.score.0.signum());
        let [from, to] = [best, played].map(|sign| ["loss", "draw", "win"][(sign + 1) as usize]);
        let text = format!("It turns a tablebase {from} into a {to}.");
        (best > played).then_some(Reason { kind: Kind::Tablebase, missed: best > 0, text, plies: 1 })
    }

    /// The ply at which an even trade at the start of the line has left at most a piece a side.
    fn trade(&self, outcome: &Outcome) -> Option<usize> {
        let play = self.play(outcome);
        let is_trade = |&plies: &usize| {
            let (before, after, pair) =
                (&play.positions[plies - 2], &play.positions[plies], &play.moves[plies - 2..plies]);
            let left = officers(after);
            pair[0].to() == pair[1].to()
                && play.is_settled(plies)
                && left.count() + 2 == officers(before).count()
                && left.count() <= ENDING_PIECES
                && Color::ALL.into_iter().all(|color| !(left & after.by_color(color)).more_than_one())
                && play.balance(self.side_to_move(), plies) == play.balance(self.side_to_move(), plies - 2)
        };
        (2..=outcome.line.len().min(TRADE_PLIES)).rfind(is_trade)
    }

    pub(super) fn lost_ending(&self) -> Option<Reason> {
        let trade = |outcome: &'_ Outcome, other: &Outcome, loser: Color| {
            let is_decisive = outcome.value.points_for(loser) < LOST && other.value.points_for(loser) > NOT_LOST;
            let plies = self.trade(outcome).filter(|_| is_decisive && self.trade(other).is_none())?;
            let play = self.play(outcome);
            Some((format!("{} ({})", ending_name(&play.positions[plies], loser), play.written(plies)), plies))
        };
        let (missed, words, (ending, plies)) = match trade(&self.played, &self.best, self.side_to_move()) {
            Some(found) if found.1 == 2 => (false, "It trades into a lost", found),
            Some(found) => (false, "It allows a trade into a lost", found),
            None => (true, "It misses a trade into a won", trade(&self.best, &self.played, !self.side_to_move())?),
        };
        Some(Reason { kind: Kind::LostEnding, missed, text: format!("{words} {ending}."), plies })
    }
}
