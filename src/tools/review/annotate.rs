//! A review as PGN: annotations that join the user's own, and can be taken out again.

use shakmaty::{CastlingMode, Color};

use super::exercises::CHALLENGE;
use super::marker::{Marker, cut};
use super::{MoveReport, Report, Value};
use crate::chess::notation::{Entry, Record, parse_san, setup_tags, write_entry, write_pgn};
use crate::chess::rules::{Game, Position};

const REVIEWED: &str = "Accuracy by Passant:";

/// `[%eval 0.35]` or `[%eval #-3]`, as Lichess writes it. A mate on the board has none.
pub(super) fn eval_command(value: Value) -> Option<String> {
    let is_over = Color::ALL.into_iter().any(|color| value.mate_for(color) == Some(0));
    (!is_over).then(|| format!("[%eval {}]", value.to_string().trim_start_matches('+')))
}

fn remove_eval(comment: &mut String) {
    if let Some(start) = comment.find("[%eval")
        && let Some(length) = comment[start..].find(']')
    {
        cut(comment, start..start + length + 1);
    }
}

fn joined(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
}

/// The better line of a marked move that was played in `position`.
pub(super) fn line_from(position: &Position, moves: &[String]) -> Record {
    let mut line = Record { game: Game::starting_at(position.clone()), ..Record::default() };
    let _ = moves.iter().try_for_each(|text| parse_san(line.game.position(), text).map(|mv| line.push(Some(mv))));
    line
}

/// The tags that set up `start`, as Chess960 only if its castling needs that.
pub(super) fn start_tags(start: &Position) -> Vec<(String, String)> {
    setup_tags(start, start.castling_mode() == CastlingMode::Chess960)
}

fn annotate_move(record: &mut Record, ply: usize, mv: &MoveReport) {
    let (annotation, mut words) = (&mut record.annotations[ply], Vec::from_iter(eval_command(mv.value())));
    if let (Some(mark), Some(verdict), Some(better)) = (mv.mark, mv.verdict(), &mv.better) {
        let added = (!annotation.glyphs.contains(&mark.glyph())).then_some(mark.glyph());
        annotation.glyphs.extend(added);
        let marker = Marker::write(added.unwrap_or(0).into(), &verdict);
        words.extend([verdict, marker]);

        let mut line = line_from(&record.game.positions()[ply], better);
        let marker = Marker::write(0, &write_pgn(&line));
        if let Some(last) = line.comments.last_mut() {
            *last = marker;
            annotation.variations.push(line);
        }
    }
    record.comments[ply] = joined(words.into_iter().chain([record.comments[ply].clone()]));
}

fn says(pgn: &str, phrase: &str) -> bool {
    pgn.split_whitespace().collect::<Vec<_>>().join(" ").contains(phrase)
}

/// Whether `pgn` holds games that a review has annotated.
pub fn is_annotated(pgn: &str) -> bool {
    says(pgn, REVIEWED)
}

/// Whether `pgn` holds a review's exercises.
pub fn is_exercises(pgn: &str) -> bool {
    says(pgn, CHALLENGE)
}

/// The entry as PGN, with the review's annotations before the user's own.
pub fn annotate(entry: &Entry, report: &Report) -> String {
    let mut entry = entry.clone();
    let record = &mut entry.record;
    // A bare position or list of moves needs tags to stand among other games.
    if record.tags.is_empty() {
        record.tags = vec![("Event".into(), "?".into()), ("Result".into(), report.result.into())];
        record.tags.extend(start_tags(&record.game.positions()[0]));
    }
    if !report.moves.is_empty() {
        let [white, black] = Color::ALL.map(|color| report.totals(color).shown_accuracy());
        let summary = format!("{REVIEWED} White {white}, Black {black}.");
        let marker = Marker::write(report.moves.len(), &summary);
        record.introduction = joined([summary, marker, record.introduction.clone()]);
    }
    report.moves.iter().enumerate().for_each(|(ply, mv)| annotate_move(record, ply, mv));
    write_entry(&entry)
}

/// Takes out what an earlier review put in. Words and lines that the user has since changed stay.
pub fn remove_annotations(record: &mut Record) {
    let reviewed = Marker::take(&mut record.introduction).map_or(0, |marker| marker.number);
    for (ply, (comment, annotation)) in record.comments.iter_mut().zip(&mut record.annotations).enumerate() {
        let marker = Marker::take(comment);
        // A mate was given no score, so any that it has is the user's.
        let after = &record.game.positions()[ply + 1];
        if (ply < reviewed || marker.is_some()) && !after.is_checkmate() {
            remove_eval(comment);
        }
        annotation.glyphs.retain(|&glyph| marker.is_none_or(|marker| marker.number != usize::from(glyph)));
        annotation.variations.retain_mut(|line| {
            let marker = line.comments.iter_mut().find_map(Marker::take);
            marker.is_none_or(|marker| !marker.signs(&write_pgn(line)))
        });
    }
}
