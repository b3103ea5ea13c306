//! A reviewed game with all that is known of it. It is one line of `--json`, and every other output is made from it.

use serde::{Serialize, Serializer};
use shakmaty::{ByColor, Color};

use super::clocks::readings;
use super::pgn::moves_of;
use super::reasons::{Kind, POSITIONAL, point_of};
use super::totals::{Phase, Totals, to_tenths};
use super::value::Keyed;
use super::verdict::{Attempt, Criticism};
use super::{Assessment, Mark, Praise, Value};
use crate::chess::notation::{
    Entry, NULL_MOVE, PASS, Unread, is_result, move_number, result_text, side_name, write_fen, write_ply,
};
use crate::chess::opening::{Opening, Theory};
use crate::chess::rules::Position;

/// `docs/review.md` describes the keys.
#[derive(Serialize)]
pub struct Report {
    pub file: Option<String>,
    pub game: usize,
    #[serde(serialize_with = "as_map")]
    pub tags: Vec<(String, String)>,
    /// The start position, unless the game's tags were refused.
    pub fen: Option<String>,
    pub result: &'static str,
    pub opening: Option<Opening>,
    pub accuracy: Sides<Option<f64>>,
    pub totals: Sides<Totals>,
    pub moves: Vec<MoveReport>,
    pub error: Option<String>,
    /// The result, which a mate on the board gives if the input does not.
    #[serde(skip)]
    pub outcome: &'static str,
    /// Which sides `--player` names, if it was given.
    #[serde(skip)]
    pub followed: Option<ByColor<bool>>,
}

#[derive(Serialize)]
pub struct Sides<T> {
    pub white: T,
    pub black: T,
}

#[derive(Serialize)]
pub struct MoveReport {
    /// `12.` or `12...`
    pub number: String,
    pub san: String,
    pub uci: String,
    pub fen: String,
    #[serde(flatten)]
    pub after: Keyed,
    pub best: Keyed,
    pub loss: f64,
    pub mark: Option<Mark>,
    pub better: Option<Vec<String>>,
    pub refutation: Option<Vec<String>>,
    pub reason: Option<String>,
    pub kind: Option<Kind>,
    pub missed: Option<bool>,
    pub praise: Option<Praise>,
    /// The named line that it is a move of.
    pub theory: Option<Opening>,
    pub leaves_theory: bool,
    pub phase: Phase,
    pub clock: Option<f64>,
    pub time_trouble: bool,
    #[serde(skip)]
    pub label: &'static str,
    #[serde(skip)]
    pub lesson: Lesson,
    #[serde(skip)]
    pub color: Color,
    /// The one that it was played in.
    #[serde(skip)]
    pub position: Position,
}

/// What it takes to show a mistake, and to practise it.
#[derive(Default)]
pub struct Lesson {
    /// How many plies of `better` and of `refutation` make their point.
    better_plies: usize,
    refutation_plies: usize,
    pub merit: Option<String>,
    pub attempts: Vec<Attempt>,
}

impl Lesson {
    /// The move was played in `before`, and led to `after`.
    fn new(criticism: &Criticism, before: &Position, after: &Position) -> Self {
        let quoted =
            |missed| criticism.reason.as_ref().filter(|reason| reason.missed == missed).map(|reason| reason.plies);
        let point = |position, line| point_of(position, &moves_of(position, line));
        Self {
            better_plies: quoted(true).filter(|&plies| plies > 0).unwrap_or_else(|| point(before, &criticism.better)),
            refutation_plies: (quoted(false).filter(|&plies| plies > 1).map(|plies| plies - 1))
                .unwrap_or_else(|| point(after, &criticism.refutation)),
            merit: criticism.merit.clone(),
            attempts: criticism.attempts.clone(),
        }
    }
}

fn start_of(line: Option<&Vec<String>>, plies: usize) -> &[String] {
    line.map_or(&[], |line| &line[..plies.min(line.len())])
}

fn as_map<S: Serializer>(tags: &[(String, String)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(tags.iter().map(|(name, value)| (name, value)))
}

impl MoveReport {
    pub fn is_pass(&self) -> bool {
        self.san == PASS
    }

    pub fn value(&self) -> Value {
        self.after.0
    }

    /// `12... Nf6??`
    pub fn title(&self) -> String {
        format!("{} {}{}", self.number, self.san, self.sign())
    }

    pub fn sign(&self) -> &'static str {
        self.mark.map(Mark::sign).or(self.praise.map(Praise::sign)).unwrap_or("")
    }

    pub fn glyph(&self) -> Option<u8> {
        self.mark.map(Mark::glyph).or(self.praise.map(Praise::glyph))
    }

    /// The better line up to its point, or to `at_least` so many plies.
    pub fn better_in_short(&self, at_least: usize) -> &[String] {
        start_of(self.better.as_ref(), self.lesson.better_plies.max(at_least))
    }

    pub fn refutation_in_short(&self, at_least: usize) -> &[String] {
        start_of(self.refutation.as_ref(), self.lesson.refutation_plies.max(at_least))
    }

    /// The reason, and for a blunder that is theory all the same, its line's name.
    pub fn explanation(&self) -> Option<String> {
        let line = self.theory.filter(|_| self.mark.is_some()).map(|line| format!("It is a known line: {line}."));
        self.reason.clone().into_iter().chain(line).reduce(|reason, line| format!("{reason} {line}"))
    }

    /// All that is said of it, in sentences.
    pub fn remarks(&self) -> impl Iterator<Item = String> {
        let praise = self.praise.map(|praise| format!("{}.", praise.name()));
        self.verdict().into_iter().chain(praise).chain(self.leaves_theory.then(|| "It leaves the named lines.".into()))
    }

    /// ` in time trouble, with 0:08 left`, or nothing.
    pub fn hurry(&self) -> String {
        let seconds = self.clock.filter(|_| self.time_trouble).map(|seconds| seconds as u64);
        seconds.map_or(String::new(), |left| format!(" in time trouble, with {}:{:02} left", left / 60, left % 60))
    }

    /// `Blunder. It allows mate in 1 (...). Better was 12... g6.`
    pub fn verdict(&self) -> Option<String> {
        let (mark, better) = (self.mark?.name(), self.better.as_ref()?.first()?);
        let reason = self.explanation().map_or(String::new(), |reason| format!(" {reason}"));
        Some(format!("{mark}{}.{reason} Better was {} {better}.", self.hurry(), self.number))
    }
}

impl Report {
    /// `assessments` has one for each move of the entry.
    pub fn new(file: Option<&str>, game: usize, entry: &Entry, assessments: &[Assessment]) -> Self {
        let (record, clocks) = (&entry.record, readings(&entry.record));
        let (positions, mut totals) = (record.game.positions(), ByColor::<Totals>::default());
        let theory = Theory::of(&record.game);
        let line_at = |ply: usize| {
            let theory = theory.filter(|theory| ply < theory.plies)?;
            positions[ply + 1..=theory.plies].iter().find_map(Opening::of).or(Some(theory.opening))
        };
        let report = |(ply, (mv, assessment)): (usize, (&Option<_>, &Assessment))| {
            let (position, clock, line) = (&positions[ply], clocks[ply], line_at(ply));
            // A player who follows a named line has chosen an opening, and not made a mistake.
            let criticism = assessment.criticism.as_ref().filter(|found| line.is_none() || found.mark == Mark::Blunder);
            let reason = criticism.and_then(|criticism| criticism.reason.as_ref());
            MoveReport {
                number: move_number(position),
                san: write_ply(position, *mv),
                uci: mv.map_or(NULL_MOVE.into(), |mv| record.game.write_move(mv)),
                fen: write_fen(&positions[ply + 1]),
                after: assessment.after.keyed(),
                best: assessment.before.keyed(),
                loss: to_tenths(assessment.loss(position.turn())),
                mark: criticism.map(|criticism| criticism.mark),
                better: criticism.map(|criticism| criticism.better.clone()),
                refutation: criticism.map(|criticism| criticism.refutation.clone()),
                reason: reason.map(|reason| reason.text.clone()),
                kind: reason.map(|reason| reason.kind),
                missed: reason.map(|reason| reason.missed),
                praise: assessment.praise.filter(|_| line.is_none()),
                theory: line,
                leaves_theory: theory.is_some_and(|theory| ply == theory.plies),
                phase: Phase::of(position),
                clock: clock.map(|clock| to_tenths(clock.left.as_secs_f64())),
                time_trouble: clock.is_some_and(|clock| clock.is_trouble),
                label: reason.map_or(POSITIONAL, |reason| reason.label()),
                lesson: criticism
                    .map_or_else(Lesson::default, |found| Lesson::new(found, position, &positions[ply + 1])),
                color: position.turn(),
                position: position.clone(),
            }
        };
        let moves: Vec<MoveReport> = record.game.moves().iter().zip(assessments).enumerate().map(report).collect();
        moves.iter().filter(|mv| !mv.is_pass()).for_each(|mv| totals[mv.color].add(mv));
        let last = record.game.position();
        let mate = (entry.fault.is_none() && last.is_checkmate()).then(|| result_text(Some(!last.turn())));
        Self {
            outcome: record.result.filter(|result| is_result(result)).or(mate).unwrap_or("*"),
            followed: None,
            file: file.map(str::to_owned),
            game,
            tags: record.tags.clone(),
            fen: matches!(entry.unread, Unread::Nothing | Unread::Moves(_)).then(|| write_fen(&positions[0])),
            result: record.result.unwrap_or("*"),
            opening: theory.map(|theory| theory.opening),
            accuracy: Sides { white: totals.white.accuracy, black: totals.black.accuracy },
            totals: Sides { white: totals.white, black: totals.black },
            moves,
            error: entry.fault.as_ref().map(ToString::to_string),
        }
    }

    /// Whether this side's mistakes are to be listed and practised.
    pub fn is_wanted(&self, color: Color) -> bool {
        self.followed.is_none_or(|sides| sides[color])
    }

    /// The side that `--player` played.
    pub fn own_side(&self) -> Option<Color> {
        Color::ALL.into_iter().find(|&color| self.followed.is_some_and(|sides| sides[color]))
    }

    /// `C60 Ruy Lopez, left by 3... h5`
    pub fn opening_text(&self) -> Option<String> {
        let exit = self.moves.iter().find(|mv| mv.leaves_theory);
        let until = exit.map_or(String::new(), |mv| format!(", left by {} {}", mv.number, mv.san));
        Some(format!("{}{until}", self.opening?))
    }

    /// A tag's value, unless it only says that it is not known.
    pub fn tag(&self, name: &str) -> Option<&str> {
        let value = self.tags.iter().find(|(found, _)| found.eq_ignore_ascii_case(name))?.1.trim();
        (!value.chars().all(|c| "?.-".contains(c))).then_some(value)
    }

    pub fn name(&self, color: Color) -> &str {
        self.tag(side_name(color)).unwrap_or(side_name(color))
    }

    pub fn totals(&self, color: Color) -> &Totals {
        color.fold_wb(&self.totals.white, &self.totals.black)
    }

    /// `Carlsen - Caruana`
    pub fn title(&self) -> String {
        format!("{} - {}", self.name(Color::White), self.name(Color::Black))
    }

    /// As much of it as is known.
    pub fn date(&self) -> Option<&str> {
        self.tag("Date").or(self.tag("UTCDate")).map(|date| date.trim_end_matches(['?', '.']))
    }

    /// The event and the date, as far as they are known.
    pub fn occasion(&self) -> String {
        self.tag("Event").into_iter().chain(self.date()).collect::<Vec<_>>().join(", ")
    }
}
