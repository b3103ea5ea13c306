//! A game's mistakes as positions to solve, in PGN. The main line is the solution, and the game's move a variation.

use shakmaty::Color;

use super::annotate::{eval_command, line_from, start_tags};
use super::{Mark, MoveReport, Report};
use crate::chess::notation::{Record, side_name, write_pgn};

pub(super) const CHALLENGE: &str = "Find a better move than the game's.";
/// The tags that come from the game, each with what PGN writes if it is not known.
const COPIED_TAGS: [(&str, &str); 5] =
    [("Site", "?"), ("Date", "????.??.??"), ("Round", "?"), ("White", "?"), ("Black", "?")];

fn tags(game: &Record, report: &Report, mv: &MoveReport) -> Vec<(String, String)> {
    let mut tags = vec![("Event".into(), format!("{}, move {}", report.title(), mv.position.fullmoves()))];
    tags.extend(COPIED_TAGS.map(|(name, unknown)| (name.into(), game.tag(name).unwrap_or(unknown).into())));
    tags.push(("Result".into(), "*".into()));
    tags.extend(start_tags(&mv.position));
    tags
}

fn exercise(game: &Record, report: &Report, mv: &MoveReport) -> Option<String> {
    let mut played = line_from(&mv.position, &[std::slice::from_ref(&mv.san), mv.refutation.as_ref()?].concat());
    *played.comments.first_mut()? = format!("Played in the game. {}", mv.verdict()?);
    played.annotations[0].glyphs.push(mv.mark?.glyph());

    let mut solution = line_from(&mv.position, mv.better.as_ref()?);
    solution.tags = tags(game, report, mv);
    solution.introduction = format!("{} to move. {CHALLENGE}", side_name(mv.mover));
    *solution.comments.first_mut()? = eval_command(mv.best.0).unwrap_or_default();
    solution.annotations[0].variations.push(played);
    Some(write_pgn(&solution))
}

/// One for each mistake and blunder by the sides that are `wanted`.
pub fn exercises(game: &Record, report: &Report, wanted: impl Fn(Color) -> bool) -> String {
    let mistakes = report.moves.iter().filter(|mv| mv.mark >= Some(Mark::Mistake) && wanted(mv.mover));
    mistakes.filter_map(|mv| exercise(game, report, mv)).collect()
}
