//! `passant judge`

use std::collections::BTreeMap;
use std::io::{Write, stdout};

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;
use shakmaty::Color;

use super::input::{Item, Reading, Source, Tally};
use super::text::printable;
use crate::chess::notation::{Record, result_text, side_name, write_line, write_san};
use crate::chess::rules::{CanMate, Claim, Effort, Move, Position};
use crate::tools::arbiter::{Judgement, Reason};

/// Games judged side by side before their results are printed in order.
const BATCH: usize = 64;
/// A longer mating line is left to `--json`.
const SHOWN_PLIES: usize = 12;

/// Rule on a position, or on each game in a file, under the FIDE Laws
#[derive(clap::Args)]
pub struct Args {
    /// A FEN, a move list, a file of FEN, EPD or PGN, or - for standard input
    input: String,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    /// Try this many times harder on "can this side still mate?". Each step is up to a second and 150 MB
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..=100))]
    effort: u64,
    #[command(flatten)]
    reading: Reading,
}

/// One line of `--json`. `docs/judge.md` describes the keys.
#[derive(Serialize)]
struct Report<'a> {
    game: usize,
    fen: String,
    plies: usize,
    result: &'static str,
    reason: Option<&'static str>,
    article: Option<&'static str>,
    claims: Vec<&'static str>,
    claim_moves: BTreeMap<&'static str, Vec<String>>,
    white_can_mate: Option<bool>,
    black_can_mate: Option<bool>,
    white_mating_line: Option<Vec<String>>,
    black_mating_line: Option<Vec<String>>,
    recorded_result: Option<&'static str>,
    findings: &'a [String],
}

fn claim_name(claim: Claim) -> &'static str {
    Reason::Claimed(claim).name_and_article().0
}

fn write_each(position: &Position, moves: &[Move]) -> Vec<String> {
    moves.iter().map(|&mv| write_san(position, mv)).collect()
}

fn mating_line(position: &Position, answer: &CanMate) -> Option<Vec<String>> {
    let CanMate::Yes(line) = answer else { return None };
    Some(write_line(position, line))
}

fn as_json(number: usize, record: &Record, judgement: &Judgement) -> String {
    let (position, ruling) = (record.game.position(), judgement.ruling.as_ref());
    let (reason, article) = ruling.map(|ruling| ruling.reason.name_and_article()).unzip();
    let announced = judgement.claims.iter().filter(|(_, moves)| !moves.is_empty());
    let report = Report {
        game: number,
        fen: record.game.fen(),
        plies: record.game.plies(),
        result: ruling.map_or("*", |ruling| result_text(ruling.winner)),
        reason,
        article,
        claims: judgement.claims.iter().map(|&(claim, _)| claim_name(claim)).collect(),
        claim_moves: announced.map(|(claim, moves)| (claim_name(*claim), write_each(position, moves))).collect(),
        white_can_mate: judgement.can_mate.white.as_bool(),
        black_can_mate: judgement.can_mate.black.as_bool(),
        white_mating_line: mating_line(position, &judgement.can_mate.white),
        black_mating_line: mating_line(position, &judgement.can_mate.black),
        recorded_result: record.result,
        findings: &judgement.findings,
    };
    super::text::to_json(&report)
}

fn as_text(number: usize, record: &Record, judgement: &Judgement) -> String {
    let position = record.game.position();
    let kind = if record.game.plies() == 0 && record.tags.is_empty() { "Position" } else { "Game" };
    let players = record
        .tag("White")
        .zip(record.tag("Black"))
        .map_or(String::new(), |(white, black)| format!(": {white} - {black}"));
    let mut lines = vec![format!("{kind} {number}{}", printable(&players)), format!("FEN: {}", record.game.fen())];
    lines.push(match (&judgement.ruling, record.result.filter(|&result| result != "*")) {
        (Some(ruling), _) => format!("Result: {}. {ruling}", result_text(ruling.winner)),
        (None, Some(recorded)) => format!("Result: not decided on the board. The recorded {recorded} stands"),
        (None, None) => format!("Result: none yet. {} to move", side_name(position.turn())),
    });
    for (claim, moves) in &judgement.claims {
        let (name, article) = Reason::Claimed(*claim).name_and_article();
        let how = if moves.is_empty() {
            String::new()
        } else {
            format!(", by announcing {}", write_each(position, moves).join(" or "))
        };
        lines.push(format!("{} may claim a draw by {name} (Article {article}){how}", side_name(position.turn())));
    }
    for color in [Color::White, Color::Black] {
        let answer = match mating_line(position, &judgement.can_mate[color]) {
            Some(line) if line.is_empty() => "has mated".into(),
            Some(line) if line.len() <= SHOWN_PLIES => format!("can mate, for example by {}", line.join(" ")),
            Some(line) => format!("can mate (--json gives a line of {} plies)", line.len()),
            None if judgement.can_mate[color] == CanMate::No => "cannot mate".into(),
            None => "may be able to mate: undecided, which a ruling treats as yes (--effort tries harder)".into(),
        };
        lines.push(format!("{} {answer}", side_name(color)));
    }
    lines.extend(judgement.findings.iter().map(|finding| format!("Finding: {finding}")));
    lines.join("\n  ")
}

pub fn run(args: &Args) -> Result<()> {
    let (effort, write) = (Effort(Effort::DEFAULT.0 * args.effort), if args.json { as_json } else { as_text });
    let (mut items, mut tally) = (Source::of(&args.input).items(&args.reading).peekable(), Tally::default());
    while items.peek().is_some() {
        let batch: Vec<Result<Item>> = items.by_ref().take(BATCH).collect();
        let judge = |item: &Result<Item>| {
            let Item { number, entry, .. } = item.as_ref().ok().filter(|item| item.entry.fault.is_none())?;
            Some(write(*number, &entry.record, &Judgement::of(&entry.record, effort)))
        };
        let reports: Vec<Option<String>> = batch.par_iter().map(judge).collect();
        for (item, report) in batch.into_iter().zip(reports) {
            tally.count(&item?);
            report.map_or(Ok(()), |report| writeln!(stdout(), "{report}"))?;
        }
    }
    tally.conclude("judged")
}
