//! Searching around each move of a game, to find what it gave away.

mod rivals;

use std::ops::Range;

use shakmaty::{Color, Role};

use super::Value;
use super::reasons::{Case, Outcome};
use super::verdict::{Assessment, Criticism, Mark};
use crate::chess::notation::write_line;
use crate::chess::rules::{Ending, Game, Move};
use crate::engine::Limits;
use crate::engine::analyst::{Analyst, Findings};
use crate::engine::tablebase::Tablebases;

/// A move that seems to lose this many points gets a second look.
const DOUBTFUL_LOSS: f64 = 4.0;
const SECOND_LOOK: Effort = Effort { share: 3.0, plies: 2 };
const EXTENSION: Effort = Effort { share: 0.25, plies: 0 };
/// Games are cut into stretches that share nothing. So one game can use every core, and its review does not depend on
/// how many there are.
const STRETCH_PLIES: usize = 10;
/// No position from longer ago can be repeated: the seventy-five-move rule ends the game first.
const HISTORY_PLIES: usize = 150;
/// A line is searched on from its end, at most this often, until it is this long or shows its mate or draw.
const MAX_EXTENSIONS: usize = 4;
const USEFUL_PLIES: usize = 10;
/// Lines are reported up to this length, unless their reason needs more.
const SHOWN_PLIES: usize = 10;

/// A search beside the usual one: its share of the nodes or time, and the plies that it adds to the depth.
#[derive(Clone, Copy)]
struct Effort {
    share: f64,
    plies: i32,
}

/// How hard to look, and with what.
pub struct Examiner {
    pub limits: Limits,
    pub tablebases: Option<Tablebases>,
    /// Whether to weigh every other move where a mistake was made.
    pub prepares_practice: bool,
}

/// A position of the game, and the best that has been found in it.
struct Stop {
    game: Game,
    best: Outcome,
    has_had_second_look: bool,
}

/// The stretches of a game, the last first. A game with no moves has one.
pub fn stretches(plies: usize) -> impl Iterator<Item = Range<usize>> {
    (0..plies.max(1)).step_by(STRETCH_PLIES).rev().map(move |start| start..plies.min(start + STRETCH_PLIES))
}

fn search(analyst: &mut Analyst, game: &Game, limits: &Limits) -> Outcome {
    let (side, no_moves) = (game.position().turn(), |value| Outcome { value, line: Vec::new() });
    match game.ending() {
        Some(Ending::Checkmate) => no_moves(Value::mate(!side, 0)),
        Some(_) => no_moves(Value::DRAW),
        None => analyst.search(game, limits, |_| {}).lines.first().map_or(no_moves(Value::DRAW), |line| Outcome {
            value: Value::of(line.score, side),
            line: Findings::moves(line, game),
        }),
    }
}

/// The game of just these `plies`. Every search copies its game, so a long one would cost the square of its length.
fn excerpt(game: &Game, plies: Range<usize>) -> Game {
    let mut part = Game::starting_at(game.positions()[plies.start].clone());
    for &mv in &game.moves()[plies] {
        match mv {
            Some(mv) => part.push(mv),
            None => part.push_null(),
        }
    }
    part
}

/// The game after `line`.
fn played_on(game: &Game, line: &[Move]) -> Game {
    let mut game = game.clone();
    line.iter().for_each(|&mv| game.push(mv));
    game
}

/// Whether either player could have had a draw for the asking.
fn is_claimable(game: &Game) -> bool {
    !game.claims().is_empty() && game.ending() != Some(Ending::Checkmate)
}

impl Stop {
    fn value_on_arrival(&self) -> Value {
        if is_claimable(&self.game) { Value::DRAW } else { self.best.value }
    }

    /// What the move that led here was worth to its player. A pass has no outcome.
    fn arrival(&self) -> Option<Outcome> {
        let replies = if is_claimable(&self.game) { &[][..] } else { &self.best.line };
        let value = self.value_on_arrival().before_move_by(!self.game.position().turn());
        Some(Outcome { value, line: [&[(*self.game.moves().last()?)?], replies].concat() })
    }
}

impl Examiner {
    /// Differs whenever the effort does.
    pub fn describe(&self) -> String {
        let Limits { depth, nodes, move_time, .. } = self.limits;
        let tables = self.tablebases.as_ref().map(Tablebases::files);
        format!("{depth:?} {nodes:?} {move_time:?} {tables:?}{}", if self.prepares_practice { " practice" } else { "" })
    }

    fn limits_for(&self, Effort { share, plies }: Effort) -> Limits {
        let mut limits = self.limits.clone();
        limits.nodes = limits.nodes.map(|nodes| (nodes as f64 * share).ceil() as u64);
        limits.move_time = limits.move_time.map(|time| time.mul_f64(share));
        limits.depth = limits.depth.map(|depth| depth.saturating_add_signed(plies).max(1));
        limits
    }

    /// The verdicts on `plies` of `game`. They mean nothing if the analyst was interrupted.
    pub fn assess(&self, analyst: &mut Analyst, game: &Game, plies: Range<usize>) -> Vec<Assessment> {
        if plies.is_empty() {
            return Vec::new();
        }
        analyst.forget();
        let (mut game, mut stops) = (excerpt(game, plies.start.saturating_sub(HISTORY_PLIES)..plies.end), Vec::new());
        // Backwards, so that the hash table already knows where the game went.
        for _ in plies.start..=plies.end {
            let best = search(analyst, &game, &self.limits);
            stops.push(Stop { game: game.clone(), best, has_had_second_look: false });
            game.take_back();
        }
        stops.reverse();
        self.look_again(analyst, &mut stops);

        let (mut assessments, mut cases) = (Vec::new(), Vec::new());
        for ply in (0..plies.len()).rev() {
            let (played, after) = (stops[ply + 1].arrival(), stops[ply + 1].value_on_arrival());
            let Stop { game, best, .. } = &mut stops[ply];
            let side = game.position().turn();
            // The search after a move sees further than the one before it, so it has the last word on that move.
            if let Some(played) = played.as_ref().filter(|played| {
                best.line.first() == played.line.first() || played.value.points_for(side) > best.value.points_for(side)
            }) {
                *best = played.clone();
            }
            let before = if played.is_some() && !best.line.is_empty() { best.value } else { after };
            let criticism = played.clone().and_then(|played| self.criticise(analyst, game, best.clone(), played));
            assessments.push(Assessment { before, after, criticism, praise: None });
            cases.push(played.map(|played| (best.clone(), played)));
        }
        assessments.reverse();

        // These searches come last, so that the marks are the same with practice and without.
        let cases = stops.iter().zip(cases.into_iter().rev());
        let cases: Vec<Option<Case<'_>>> =
            cases.map(|(stop, lines)| lines.map(|(best, played)| self.case(&stop.game, best, played))).collect();
        for (assessment, case) in assessments.iter_mut().zip(&cases).filter(|(found, _)| found.criticism.is_none()) {
            assessment.praise = case.as_ref().and_then(|case| self.praise(analyst, case));
        }
        for (assessment, case) in assessments.iter_mut().zip(&cases).filter(|_| self.prepares_practice) {
            if let (Some(criticism @ Criticism { mark: Mark::Mistake | Mark::Blunder, .. }), Some(case)) =
                (&mut assessment.criticism, case)
            {
                criticism.attempts = self.attempts(analyst, case);
            }
        }
        assessments
    }

    fn case<'a>(&'a self, game: &'a Game, best: Outcome, played: Outcome) -> Case<'a> {
        Case { game, best, played, tablebases: self.tablebases.as_ref() }
    }

    /// Searches deeper on both sides of each doubtful move. That may cast doubt on its neighbours in turn.
    fn look_again(&self, analyst: &mut Analyst, stops: &mut [Stop]) {
        let deeper = self.limits_for(SECOND_LOOK);
        let is_doubtful = |pair: &[Stop]| {
            let case = pair[1].arrival().map(|played| self.case(&pair[0].game, pair[0].best.clone(), played));
            !pair.iter().all(|stop| stop.has_had_second_look)
                && case.is_some_and(|case| case.loss() >= DOUBTFUL_LOSS || case.mark().is_some())
        };
        while let Some(ply) = stops.windows(2).rposition(is_doubtful) {
            for stop in stops[ply..ply + 2].iter_mut().rev().filter(|stop| !stop.has_had_second_look) {
                (stop.best, stop.has_had_second_look) = (search(analyst, &stop.game, &deeper), true);
            }
        }
    }

    fn criticise(&self, analyst: &mut Analyst, game: &Game, best: Outcome, played: Outcome) -> Option<Criticism> {
        let mut case = self.case(game, best, played);
        if case.best.line.first()? == case.played.line.first()? {
            return None;
        }
        let mark = case.mark()?;
        if let Some(ply) = case.block_of_level_checks() {
            self.try_king_moves(analyst, game, &mut case.played, ply);
        }
        [&mut case.best, &mut case.played].into_iter().for_each(|outcome| self.extend(analyst, game, outcome));
        let reason = case.reason();
        let [better, mut refutation] = [(&case.best.line, true), (&case.played.line, false)].map(|(line, is_best)| {
            let quoted = reason.as_ref().filter(|reason| reason.missed == is_best).map_or(0, |reason| reason.plies);
            write_line(game.position(), &line[..line.len().min(SHOWN_PLIES.max(quoted))])
        });
        refutation.remove(0);
        Some(Criticism { mark, better, refutation, reason, merit: case.best.merit(game), attempts: Vec::new() })
    }

    /// Where a king move at `ply` draws, the line goes that way, which shows a perpetual check if there is one.
    fn try_king_moves(&self, analyst: &mut Analyst, game: &Game, outcome: &mut Outcome, ply: usize) {
        let checked = played_on(game, &outcome.line[..ply]);
        let position = checked.position();
        let steps = position.legal_moves().into_iter().filter(|&mv| position.moved_role(mv) == Role::King);
        let steps: Vec<String> = steps.map(|mv| checked.write_move(mv)).collect();
        if steps.is_empty() {
            return;
        }
        let rest = search(analyst, &checked, &Limits { search_moves: Some(steps), ..self.limits.clone() });
        if rest.value == Value::DRAW {
            *outcome = Outcome { value: rest.value, line: [&outcome.line[..ply], &rest.line].concat() };
        }
    }

    /// A search may give a line that stops short of its point, so it is searched on for as long as the value holds.
    fn extend(&self, analyst: &mut Analyst, game: &Game, outcome: &mut Outcome) {
        let brief = self.limits_for(EXTENSION);
        let should_end = outcome.value == Value::DRAW || outcome.value.centipawns_for(Color::White).is_none();
        for _ in 0..MAX_EXTENSIONS {
            let end = played_on(game, &outcome.line);
            if end.is_over_or_claimable() || outcome.line.len() >= USEFUL_PLIES && !should_end {
                return;
            }
            let rest = search(analyst, &end, &brief);
            let drift = rest.value.points_for(Color::White) - outcome.value.points_for(Color::White);
            if drift.abs() > Mark::Blunder.threshold() {
                return;
            }
            outcome.line.extend(rest.line);
        }
    }
}
