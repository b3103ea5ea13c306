//! A game's mistakes as positions to solve, in PGN. The main line is the solution. The other good moves and the game's
//! move are variations.

use super::marker::says;
use super::pgn::{eval_command, full_tags, joined, line_from};
use super::verdict::Attempt;
use super::{MoveReport, Report};
use crate::chess::notation::{Record, side_name, write_pgn};

const CHALLENGE: &str = "Find a better move than the game's.";
const COPIED_TAGS: [&str; 5] = ["Site", "Date", "Round", "White", "Black"];
/// With more good moves than this, a position has no clear answer.
const MAX_ANSWERS: usize = 3;

/// Whether `pgn` holds a review's exercises.
pub fn is_exercises(pgn: &str) -> bool {
    says(pgn, CHALLENGE)
}

fn alternative(mv: &MoveReport, attempt: &Attempt) -> Option<Record> {
    let mut line = line_from(&mv.position, attempt.line.get(..1)?);
    *line.comments.first_mut()? = joined(eval_command(attempt.value).into_iter().chain(["Also good.".into()]));
    Some(line)
}

fn exercise(report: &Report, mv: &MoveReport) -> Option<String> {
    let answers: Vec<&Attempt> = mv.lesson.attempts.iter().filter(|attempt| attempt.is_good).collect();
    if !(1..=MAX_ANSWERS).contains(&answers.len()) {
        return None;
    }
    let mut played = line_from(&mv.position, &[std::slice::from_ref(&mv.san), mv.refutation_in_short(1)].concat());
    *played.comments.first_mut()? = format!("Played in the game. {}", mv.verdict()?);
    played.annotations[0].glyphs.extend(mv.glyph());

    let best = mv.better_in_short(1);
    let mut solution = line_from(&mv.position, best);
    solution.tags = vec![("Event".into(), format!("{}, move {}", report.title(), mv.position.fullmoves()))];
    solution.tags.extend(COPIED_TAGS.iter().filter_map(|&name| Some((name.into(), report.tag(name)?.into()))));
    solution.tags = full_tags(&solution);
    solution.introduction = format!("{} to move. {CHALLENGE}", side_name(mv.color));
    *solution.comments.first_mut()? = joined(eval_command(mv.best.0).into_iter().chain(mv.lesson.merit.clone()));
    let others = answers.into_iter().filter(|attempt| attempt.line.first() != best.first());
    solution.annotations[0].variations.extend(others.filter_map(|attempt| alternative(mv, attempt)).chain([played]));
    Some(write_pgn(&solution))
}

/// One for each mistake and blunder that is wanted and has a clear answer.
pub fn exercises(report: &Report) -> String {
    report.moves.iter().filter(|mv| report.is_wanted(mv.color)).filter_map(|mv| exercise(report, mv)).collect()
}
