//! A review as HTML. Users' text reaches a page only through the template engine, or as JSON that the page's script
//! shows as text.

use askama::Template;
use serde::Serialize;
use shakmaty::Color;

use super::pgn::{line_from, moves_of};
use super::totals::{Totals, to_tenths};
use super::verdict::Attempt;
use super::{Mark, MoveReport, Praise, Report, Value};
use crate::chess::notation::{Record, move_number, role_name, without_commands, write_fen, write_ply};
use crate::chess::rules::{Move, MoveKind, Position};
use crate::tools::diagram::piece_definitions;

/// A page is its start, any number of games and exercises, and this. So it can be written as the games are finished.
pub const PAGE_END: &str = "</body>\n</html>\n";
/// A line that can be stepped through has at least two moves a side, even if the first makes its point.
const STEPPED_PLIES: usize = 4;

#[derive(Template)]
#[template(path = "review/templates/page.html")]
struct Start<'a> {
    title: &'a str,
    has_index: bool,
    pieces: String,
}

#[derive(Serialize)]
struct PageGame<'a> {
    title: String,
    occasion: String,
    opening: Option<String>,
    result: &'a str,
    error: Option<&'a str>,
    /// Whether Black is at the bottom.
    flipped: bool,
    sides: [Side<'a>; 2],
    start: Step,
    moves: Vec<PageMove>,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<String>,
    /// White's expected result, out of 100.
    #[serde(skip_serializing_if = "Option::is_none")]
    points: Option<f64>,
    #[serde(skip_serializing_if = "String::is_empty")]
    comment: String,
}

#[derive(Serialize)]
struct PageMove {
    #[serde(flatten)]
    step: Step,
    clock: Option<f64>,
    trouble: bool,
    mark: Option<Mark>,
    praise: Option<Praise>,
    theory: Option<String>,
    leaves_theory: bool,
    reason: Option<String>,
    /// Whether the reason lies in the reply.
    punished: bool,
    best: String,
    better: Vec<Step>,
    refutation: Vec<Step>,
}

#[derive(Serialize)]
struct Exercise<'a> {
    /// The same in every review of the game, so that a browser can remember it.
    id: String,
    title: String,
    /// The game's page, if it is another.
    link: Option<&'a str>,
    ply: usize,
    habit: &'a str,
    /// Whether it is among the mistakes that a drill goes through.
    wanted: bool,
    start: Step,
    played: PageMove,
    merit: Option<&'a str>,
    choices: Vec<Choice>,
}

/// A legal move of an exercise.
#[derive(Serialize)]
struct Choice {
    #[serde(flatten)]
    step: Step,
    good: bool,
    reply: Option<Step>,
    #[serde(skip_serializing_if = "Option::is_none")]
    promotion: Option<&'static str>,
    /// For castling, the king's and the rook's squares.
    #[serde(skip_serializing_if = "Option::is_none")]
    castling: Option<String>,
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

    /// The position after `plies` of the game.
    fn of(record: &Record, plies: usize) -> Self {
        let positions = record.game.positions();
        match plies.checked_sub(1) {
            Some(ply) => Self::new(&positions[ply], record.game.moves()[ply], &positions[plies]),
            None => Self { fen: write_fen(&positions[0]), ..Self::default() },
        }
    }

    fn noted(self, value: Option<Value>, comment: &str) -> Self {
        let points = value.map(|value| to_tenths(value.points_for(Color::White)));
        Self { score: value.map(|value| value.to_string()), points, comment: without_commands(comment), ..self }
    }
}

fn steps(position: &Position, line: &[String]) -> Vec<Step> {
    let line = line_from(position, line);
    (1..=line.game.plies()).map(|plies| Step::of(&line, plies)).collect()
}

impl PageMove {
    fn new(record: &Record, ply: usize, mv: &MoveReport) -> Self {
        Self {
            step: Step::of(record, ply + 1).noted(Some(mv.value()), &record.comments[ply]),
            clock: mv.clock,
            trouble: mv.time_trouble,
            mark: mv.mark,
            praise: mv.praise,
            theory: mv.theory.map(|line| line.to_string()),
            leaves_theory: mv.leaves_theory,
            reason: mv.explanation(),
            punished: mv.missed == Some(false),
            best: mv.best.0.to_string(),
            better: steps(&mv.position, mv.better_in_short(STEPPED_PLIES)),
            refutation: steps(&record.game.positions()[ply + 1], mv.refutation_in_short(STEPPED_PLIES)),
        }
    }
}

impl Choice {
    fn new(position: &Position, attempt: &Attempt) -> Option<Self> {
        let (mv, mut steps) = (*moves_of(position, &attempt.line).first()?, steps(position, &attempt.line).into_iter());
        Some(Self {
            step: steps.next()?.noted(Some(attempt.value), ""),
            good: attempt.is_good,
            reply: steps.next(),
            promotion: mv.promotion().map(role_name),
            castling: mv.is(MoveKind::Castle).then(|| format!("{}{}", mv.from(), mv.to())),
        })
    }
}

fn data(class: &str, value: &impl Serialize) -> String {
    // With no `<` in it, nothing can end the element early.
    let json = serde_json::to_string(value).expect("a page is plain data").replace('<', "\\u003c");
    format!("<script type=\"application/json\" class=\"{class}\">{json}</script>\n")
}

pub fn page_start(title: &str, has_index: bool) -> String {
    Start { title, has_index, pieces: piece_definitions() }.to_string()
}

/// A game's exercises. With the `link` to its page they are for another, which has only those that are wanted.
pub fn page_exercises(record: &Record, report: &Report, link: Option<&str>) -> String {
    let exercise = |(ply, mv): (usize, &MoveReport)| {
        let start = Step::of(record, ply);
        let exercise = Exercise {
            id: format!("{:08x}", crc32fast::hash(format!("{} {}", start.fen, mv.san).as_bytes())),
            title: report.title(),
            link,
            ply: ply + 1,
            habit: mv.label,
            wanted: report.is_wanted(mv.color),
            start,
            played: PageMove::new(record, ply, mv),
            merit: mv.lesson.merit.as_deref(),
            choices: mv.lesson.attempts.iter().filter_map(|attempt| Choice::new(&mv.position, attempt)).collect(),
        };
        data("exercise", &exercise)
    };
    let is_set = |mv: &MoveReport| !mv.lesson.attempts.is_empty() && (link.is_none() || report.is_wanted(mv.color));
    report.moves.iter().enumerate().filter(|(_, mv)| is_set(mv)).map(exercise).collect()
}

/// A game, followed by its exercises.
pub fn page_game(record: &Record, report: &Report) -> String {
    let side = |color: Color| Side {
        name: report.name(color),
        rating: report.tag(color.fold_wb("WhiteElo", "BlackElo")),
        totals: report.totals(color),
    };
    let game = PageGame {
        title: report.title(),
        occasion: report.occasion(),
        opening: report.opening_text(),
        result: report.outcome,
        error: report.error.as_deref(),
        flipped: report.own_side() == Some(Color::Black),
        sides: Color::ALL.map(side),
        start: Step::of(record, 0).noted(report.moves.first().map(|mv| mv.best.0), &record.introduction),
        moves: report.moves.iter().enumerate().map(|(ply, mv)| PageMove::new(record, ply, mv)).collect(),
    };
    data("game", &game) + &page_exercises(record, report, None)
}
