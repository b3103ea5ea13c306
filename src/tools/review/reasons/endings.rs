//! Reasons that end the game: mates, draws by rule and tablebase results.

use super::{Case, Kind, Outcome, Reason};
use crate::chess::notation::{number_line, write_line};
use crate::chess::rules::{Claim, Ending, Game, Move};
use crate::tools::review::Value;

/// A draw that takes longer than this to come about says little about the move.
const MAX_DRAW_PLIES: usize = 16;

impl Case<'_> {
    /// Each position of `line` with the game that led to it, the first move's first.
    fn games_along<'a>(&self, line: &'a [Move]) -> impl Iterator<Item = Game> + use<'a> {
        line.iter().scan(self.game.clone(), |game, &mv| {
            game.push(mv);
            Some(game.clone())
        })
    }

    fn written(&self, line: &[Move]) -> String {
        number_line(self.game.position(), &write_line(self.game.position(), line))
    }

    pub(super) fn mate(&self) -> Option<Reason> {
        let mover = self.mover();
        let shown = |outcome: &Outcome, winner| {
            let end = self.games_along(&outcome.line).last()?;
            let is_mate = end.ending() == Some(Ending::Checkmate) && end.position().turn() != winner;
            // The line is the evidence, so its length is the one to give.
            let moves = (outcome.line.len() + usize::from(winner == mover)) / 2;
            (is_mate && outcome.value.mate_for(winner).is_some()).then(|| (moves, self.written(&outcome.line)))
        };
        let missed = shown(&self.best, mover)
            .filter(|&(moves, _)| self.played.value.mate_for(mover).is_none_or(|slower| slower as usize > moves));
        let allowed = shown(&self.played, !mover).filter(|_| self.best.value.mate_for(!mover).is_none());
        let (kind, verb, (moves, line)) = match (allowed, missed) {
            (Some(mate), _) => (Kind::MateAllowed, "allows", mate),
            (None, mate) => (Kind::MateMissed, "misses", mate?),
        };
        let also = match self.drawn_by(&self.played) {
            Some((rule, 1)) => format!(", and gives {rule} instead"),
            _ => String::new(),
        };
        Some(Reason {
            kind,
            missed: kind == Kind::MateMissed,
            text: format!("It {verb} mate in {moves} ({line}){also}."),
        })
    }

    /// The rule that draws a line whose value is a draw, and after how many plies.
    pub(super) fn drawn_by(&self, outcome: &Outcome) -> Option<(&'static str, usize)> {
        let rule = |game: Game| match (game.ending(), game.claims().first()) {
            (Some(Ending::Checkmate), _) => None,
            (Some(Ending::Stalemate), _) => Some("stalemate"),
            (Some(Ending::InsufficientMaterial), _) => Some("a draw by insufficient material"),
            (_, Some(Claim::ThreefoldRepetition)) => Some("a draw by threefold repetition"),
            (_, claim) => claim.map(|_| "a draw by the fifty-move rule"),
        };
        let mut games = self.games_along(&outcome.line).zip(1..=MAX_DRAW_PLIES);
        games.find_map(|(game, plies)| Some((rule(game)?, plies))).filter(|_| outcome.value == Value::DRAW)
    }

    pub(super) fn draw(&self) -> Option<Reason> {
        let (kind, verb, outcome) = match (self.best.value, self.played.value) {
            (Value::DRAW, Value::DRAW) => return None,
            (Value::DRAW, _) => (Kind::DrawMissed, "misses", &self.best),
            _ => (Kind::DrawAllowed, "allows", &self.played),
        };
        let (rule, plies) = self.drawn_by(outcome)?;
        let text = format!("It {verb} {rule} ({}).", self.written(&outcome.line[..plies]));
        Some(Reason { kind, missed: kind == Kind::DrawMissed, text })
    }

    pub(super) fn tablebase(&self) -> Option<Reason> {
        let moves = [*self.best.line.first()?, *self.played.line.first()?];
        let ranking = self.tablebases?.rank_root(self.game.positions(), &moves, || false)?;
        let [best, played] = [ranking.verdicts[0]?, ranking.verdicts[1]?].map(|verdict| verdict.score.0.signum());
        let [from, to] = [best, played].map(|sign| ["loss", "draw", "win"][(sign + 1) as usize]);
        let text = format!("It turns a tablebase {from} into a {to}.");
        (best > played).then_some(Reason { kind: Kind::Tablebase, missed: best > 0, text })
    }
}
