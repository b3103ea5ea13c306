//! A review as HTML. Users' text reaches a page only through the template engine, or as JSON that the page's script
//! shows as text.

use askama::Template;
use serde::Serialize;
use shakmaty::Color;

use super::annotate::line_from;
use super::totals::{Totals, to_tenths};
use super::{Mark, PlayerTotals, Report, Value};
use crate::chess::notation::{Record, move_number, write_fen, write_ply};
use crate::chess::rules::{Move, MoveKind, Position};
use crate::tools::diagram::piece_definitions;

/// A page is its start, any number of games and this, so that it can be written as the games are finished.
pub const PAGE_END: &str = "</body>\n</html>\n";

#[derive(Template)]
#[template(path = "review/templates/page.html")]
struct Start<'a> {
    title: &'a str,
    has_index: bool,
    pieces: String,
}

#[derive(Template)]
#[template(path = "review/templates/index.html")]
pub struct Index<'a> {
    pub rows: &'a [IndexRow],
    pub player: Option<&'a PlayerTotals>,
    pub is_complete: bool,
}

pub struct IndexRow {
    link: String,
    title: String,
    occasion: String,
    result: &'static str,
    /// White's and Black's.
    accuracy: [String; 2],
    marks: [String; 2],
    error: Option<String>,
}

#[derive(Serialize)]
struct PageGame<'a> {
    title: String,
    occasion: String,
    result: &'a str,
    error: Option<&'a str>,
    sides: [Side<'a>; 2],
    start: Step,
    moves: Vec<PageMove<'a>>,
}

#[derive(Serialize)]
struct Side<'a> {
    name: &'a str,
    rating: Option<&'a str>,
    totals: &'a Totals,
}

/// A position, and the move that led to it.
#[derive(Default, Serialize)]
struct Step {
    number: String,
    san: String,
    fen: String,
    /// Origin and target, as in `e2e4`.
    squares: Option<String>,
    score: Option<String>,
    /// White's expected result, out of 100.
    points: Option<f64>,
    comment: String,
}

#[derive(Serialize)]
struct PageMove<'a> {
    #[serde(flatten)]
    step: Step,
    clock: Option<f64>,
    trouble: bool,
    mark: Option<Mark>,
    reason: Option<&'a str>,
    /// Whether the reason lies in the reply.
    punished: bool,
    best: String,
    better: Vec<Step>,
    refutation: Vec<Step>,
}

impl Step {
    fn new(position: &Position, mv: Option<Move>, after: &Position) -> Self {
        let target = |mv: Move| if mv.is(MoveKind::Castle) { mv.castling_targets().0 } else { mv.to() };
        Self {
            number: move_number(position),
            san: write_ply(position, mv),
            fen: write_fen(after),
            squares: mv.map(|mv| format!("{}{}", mv.from(), target(mv))),
            ..Self::default()
        }
    }

    fn noted(self, value: Option<Value>, comment: &str) -> Self {
        // Commands such as `[%clk 0:03:00]` are for programs.
        let mut parts = comment.split("[%");
        let words =
            parts.next().into_iter().chain(parts.map(|part| part.split_once(']').map_or(part, |(_, rest)| rest)));
        let comment = words.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ");
        let points = value.map(|value| to_tenths(value.points_for(Color::White)));
        Self { score: value.map(|value| value.to_string()), points, comment, ..self }
    }
}

fn steps(position: &Position, line: Option<&Vec<String>>) -> Vec<Step> {
    let game = line_from(position, line.map_or(&[], Vec::as_slice)).game;
    game.positions().windows(2).zip(game.moves()).map(|(pair, &mv)| Step::new(&pair[0], mv, &pair[1])).collect()
}

pub fn page_start(title: &str, has_index: bool) -> String {
    Start { title, has_index, pieces: piece_definitions() }.to_string()
}

pub fn page_game(record: &Record, report: &Report) -> String {
    let positions = record.game.positions();
    let page_move = |ply: usize| {
        let (mv, before, after) = (&report.moves[ply], &positions[ply], &positions[ply + 1]);
        PageMove {
            step: Step::new(before, record.game.moves()[ply], after).noted(Some(mv.value()), &record.comments[ply]),
            clock: mv.clock,
            trouble: mv.time_trouble,
            mark: mv.mark,
            reason: mv.reason.as_deref(),
            punished: mv.missed == Some(false),
            best: mv.best.0.to_string(),
            better: steps(before, mv.better.as_ref()),
            refutation: steps(after, mv.refutation.as_ref()),
        }
    };
    let side = |color: Color| Side {
        name: report.name(color),
        rating: report.tag(color.fold_wb("WhiteElo", "BlackElo")),
        totals: report.totals(color),
    };
    let start = Step { fen: write_fen(&positions[0]), ..Step::default() };
    let game = PageGame {
        title: report.title(),
        occasion: report.occasion(),
        result: report.result,
        error: report.error.as_deref(),
        sides: Color::ALL.map(side),
        start: start.noted(report.moves.first().map(|mv| mv.best.0), &record.introduction),
        moves: (0..report.moves.len()).map(page_move).collect(),
    };
    // With no `<` in it, nothing can end the element early.
    let json = serde_json::to_string(&game).expect("a page is plain data").replace('<', "\\u003c");
    format!("<script type=\"application/json\" class=\"game\">{json}</script>\n")
}

impl IndexRow {
    pub fn new(link: String, report: &Report) -> Self {
        let marks = |color| Mark::ALL.map(|mark| report.totals(color).count(mark).to_string()).join(" / ");
        Self {
            link,
            title: report.title(),
            occasion: report.occasion(),
            result: report.result,
            accuracy: Color::ALL.map(|color| report.totals(color).shown_accuracy()),
            marks: Color::ALL.map(marks),
            error: report.error.clone(),
        }
    }
}
