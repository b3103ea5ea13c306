//! The moves that were not played: whether any would have done as well, and what each is worth.

use super::{Effort, Examiner, Stop, played_on, search};
use crate::chess::notation::write_line;
use crate::chess::rules::Move;
use crate::engine::analyst::Analyst;
use crate::tools::review::reasons::{Case, Outcome};
use crate::tools::review::verdict::{Attempt, Mark, Praise};

/// A first look sorts out the moves that are plainly worse, and a closer one judges the rest.
const FIRST_LOOK: Effort = Effort { share: 0.125, plies: -4 };
const CLOSER_LOOK: Effort = Effort { share: 0.4, plies: -1 };
const FULL_LOOK: Effort = Effort { share: 1.0, plies: 0 };
/// In points of expected result.
const PLAINLY_WORSE: f64 = 12.0;
/// A move is not praised unless it leaves its player with this many points.
const HOLDS: f64 = 40.0;

impl Examiner {
    /// A move that is not obvious earns praise if any other is a blunder, or for a sacrifice at least an inaccuracy.
    pub(super) fn praise(&self, analyst: &mut Analyst, case: &Case<'_>) -> Option<Praise> {
        let (game, played, points) = (case.game, &case.played, case.played.value.points_for(case.side_to_move()));
        let (praise, margin) = match played.is_sacrifice(game.position()) {
            true => (Praise::Sacrifice, Mark::Inaccuracy.threshold()),
            false => (Praise::OnlyMove, Mark::Blunder.threshold()),
        };
        let others = game.position().legal_moves().into_iter().filter(|mv| Some(mv) != played.line.first());
        let others: Vec<String> = others.map(|mv| game.write_move(mv)).collect();
        let is_open = played.line.len() > 1 && !others.is_empty() && case.best.line.first() == played.line.first();
        let stands_alone = |effort| {
            let mut limits = self.limits_for(effort);
            limits.search_moves = Some(others.clone());
            let rival = search(analyst, game, &limits).value;
            // Any mate is worth the same points as a large lead, but a sacrifice for the fastest is no less sound.
            let [own, other] =
                [played.value, rival].map(|value| value.mate_for(case.side_to_move()).unwrap_or(u32::MAX));
            points - rival.points_for(case.side_to_move()) >= margin || praise == Praise::Sacrifice && own < other
        };
        let is_candidate = is_open && points >= HOLDS && (praise == Praise::Sacrifice || !played.is_obvious(game));
        (is_candidate && [FIRST_LOOK, FULL_LOOK].into_iter().all(stands_alone)).then_some(praise)
    }

    fn attempt(&self, analyst: &mut Analyst, case: &Case<'_>, mv: Move) -> Option<Outcome> {
        if let Some(known) = [&case.best, &case.played].into_iter().find(|known| known.line.first() == Some(&mv)) {
            return Some(known.clone());
        }
        let mut look = |effort| {
            let game = played_on(case.game, &[mv]);
            Stop { best: search(analyst, &game, &self.limits_for(effort)), game, has_had_second_look: false }.arrival()
        };
        let first = look(FIRST_LOOK)?;
        let loss = case.best.value.points_for(case.side_to_move()) - first.value.points_for(case.side_to_move());
        if loss > PLAINLY_WORSE { Some(first) } else { look(CLOSER_LOOK) }
    }

    /// Every legal move in the position of a mistake, the best first.
    pub(super) fn attempts(&self, analyst: &mut Analyst, case: &Case<'_>) -> Vec<Attempt> {
        let position = case.game.position();
        let judge = |mv: Move| {
            let other = self.case(case.game, case.best.clone(), self.attempt(analyst, case, mv)?);
            let is_good = case.played.line[0] != mv && other.mark().is_none();
            let Outcome { value, line } = other.played;
            Some(Attempt { line: write_line(position, &line[..line.len().min(2)]), value, is_good })
        };
        let mut attempts: Vec<Attempt> = position.legal_moves().into_iter().filter_map(judge).collect();
        attempts.sort_by(|a, b| {
            b.value.points_for(case.side_to_move()).total_cmp(&a.value.points_for(case.side_to_move()))
        });
        attempts
    }
}
