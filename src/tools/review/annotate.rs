//! A review as PGN: annotations that join the user's own, and can be taken out again.

use shakmaty::Color;

use super::marker::{Marker, cut, says};
use super::pgn::{eval_command, full_tags, joined, line_from};
use super::{MoveReport, Report};
use crate::chess::notation::{Entry, Record, write_entry, write_pgn};

const REVIEWED: &str = "Accuracy by Passant:";

fn remove_eval(comment: &mut String) {
    if let Some(start) = comment.find("[%eval")
        && let Some(length) = comment[start..].find(']')
    {
        cut(comment, start..start + length + 1);
    }
}

fn annotate_move(record: &mut Record, ply: usize, mv: &MoveReport) {
    let (annotation, mut words) = (&mut record.annotations[ply], Vec::from_iter(eval_command(mv.value())));
    let remarks = joined(mv.remarks());
    if !remarks.is_empty() {
        let added = mv.glyph().filter(|glyph| !annotation.glyphs.contains(glyph));
        annotation.glyphs.extend(added);
        let marker = Marker::write(added.unwrap_or(0).into(), &remarks);
        words.extend([remarks, marker]);
    }
    let mut line = line_from(&mv.position, mv.better.as_deref().unwrap_or_default());
    if line.game.plies() > 0 {
        let (last, marker) = (line.game.plies() - 1, Marker::write(0, &write_pgn(&line)));
        line.comments[last] = marker;
        annotation.variations.push(line);
    }
    record.comments[ply] = joined(words.into_iter().chain([record.comments[ply].clone()]));
}

/// Whether `pgn` holds games that a review has annotated.
pub fn is_annotated(pgn: &str) -> bool {
    says(pgn, REVIEWED)
}

/// The entry as PGN, with the review's annotations before the user's own.
pub fn annotate(entry: &Entry, report: &Report) -> String {
    let mut entry = entry.clone();
    let record = &mut entry.record;
    if let Some(opening) = report.opening.filter(|_| record.tag("ECO").or(record.tag("Opening")).is_none()) {
        record.tags.extend([("ECO".into(), opening.eco.into()), ("Opening".into(), opening.name.into())]);
    }
    record.result = Some(report.outcome);
    record.tags = full_tags(record);
    if !report.moves.is_empty() {
        let [white, black] = Color::ALL.map(|color| report.totals(color).shown_accuracy());
        let summary = format!("{REVIEWED} White {white}, Black {black}.");
        let summary = joined([summary].into_iter().chain(report.opening.map(|opening| format!("{opening}."))));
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
