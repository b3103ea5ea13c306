//! `passant judge`

use std::collections::BTreeMap;
use std::io::{Write, stdout};

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;
use shakmaty::Color;

use super::complain;
use super::input::{Item, Reading, Source, Tally};
use super::text::printable;
use crate::chess::notation::{Record, is_result, result_text, side_name, write_line, write_san};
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
    /// List only the games whose record contradicts the Laws
    #[arg(long)]
    findings: bool,
    /// Say whether each side can still mate, and how, even where the result does not depend on it
    #[arg(long)]
    can_mate: bool,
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

/// How the games of a file ended.
#[derive(Default)]
struct Summary {
    endings: BTreeMap<&'static str, usize>,
    with_findings: usize,
}

impl Summary {
    fn count(&mut self, record: &Record, judgement: &Judgement) {
        let ending = match &judgement.ruling {
            Some(ruling) => ruling.reason.name_and_article().0,
            None if has_result(record) => "result as recorded",
            None => "no result yet",
        };
        *self.endings.entry(ending).or_default() += 1;
        self.with_findings += usize::from(!judgement.findings.is_empty());
    }

    /// "Judged 3 of 3: checkmate 2, stalemate 1. With findings: 0"
    fn text(&self, entries: usize) -> String {
        let mut endings = Vec::from_iter(&self.endings);
        endings.sort_by_key(|&(_, &count)| std::cmp::Reverse(count));
        let endings: Vec<String> = endings.iter().map(|(name, count)| format!("{name} {count}")).collect();
        let judged: usize = self.endings.values().sum();
        format!("Judged {judged} of {entries}: {}. With findings: {}", endings.join(", "), self.with_findings)
    }
}

fn has_result(record: &Record) -> bool {
    record.result.is_some_and(is_result)
}

/// Whether it matters that `color` can mate: the game goes on, the ruling rests on it, or a recorded win is in doubt.
fn mating_matters(record: &Record, judgement: &Judgement, color: Color) -> bool {
    match judgement.ruling.as_ref().map(|ruling| &ruling.reason) {
        Some(&(Reason::Resignation(loser) | Reason::FlagFall(loser) | Reason::SecondIllegalMove(loser))) => {
            color != loser
        }
        Some(reason) => *reason == Reason::DeadPosition,
        None => !has_result(record) || record.winner() == Some(color) && judgement.can_mate[color].as_bool().is_none(),
    }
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

fn as_text(number: usize, record: &Record, judgement: &Judgement, always_can_mate: bool) -> String {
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
    for color in Color::ALL.into_iter().filter(|&color| always_can_mate || mating_matters(record, judgement, color)) {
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
    let (effort, source) = (Effort(Effort::DEFAULT.0 * args.effort), Source::of(&args.input));
    let (mut items, mut tally, mut summary) =
        (source.items(&args.reading).peekable(), Tally::default(), Summary::default());
    while items.peek().is_some() {
        let batch: Vec<Result<Item>> = items.by_ref().take(BATCH).collect();
        let judge = |item: &Result<Item>| {
            let item = item.as_ref().ok().filter(|item| item.entry.fault.is_none())?;
            Some(Judgement::of(&item.entry.record, effort))
        };
        let judgements: Vec<Option<Judgement>> = batch.par_iter().map(judge).collect();
        for (item, judgement) in batch.into_iter().zip(judgements) {
            let item = item?;
            tally.count(&item);
            let (Some(judgement), record) = (judgement, &item.entry.record) else { continue };
            summary.count(record, &judgement);
            let report = match args.json {
                _ if args.findings && judgement.findings.is_empty() => continue,
                true => as_json(item.number, record, &judgement),
                false => as_text(item.number, record, &judgement, args.can_mate),
            };
            writeln!(stdout(), "{report}")?;
        }
    }
    let wants_summary = matches!(source, Source::File(_)) || tally.entries > 1 || args.findings;
    if wants_summary && !summary.endings.is_empty() {
        let text = summary.text(tally.entries);
        if args.json { complain(&text) } else { writeln!(stdout(), "{text}")? }
    }
    tally.conclude("judged")
}
