//! A reviewed game with all that is known of it. It is one line of `--json`, and every other output is made from it.

use serde::{Serialize, Serializer};
use shakmaty::{ByColor, Color};

use super::clocks::readings;
use super::reasons::Kind;
use super::totals::{Phase, Totals, to_tenths};
use super::value::Keyed;
use super::{Assessment, Mark, Value};
use crate::chess::notation::{Entry, NULL_MOVE, PASS, Unread, move_number, side_name, write_fen, write_ply};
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
    pub theory: bool,
    pub phase: Phase,
    pub clock: Option<f64>,
    pub time_trouble: bool,
    #[serde(skip)]
    pub label: Option<&'static str>,
    #[serde(skip)]
    pub mover: Color,
    /// The one that it was played in.
    #[serde(skip)]
    pub position: Position,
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
        format!("{} {}{}", self.number, self.san, self.mark.map_or("", Mark::sign))
    }

    /// ` in time trouble, with 0:08 left`, or nothing.
    pub fn hurry(&self) -> String {
        let seconds = self.clock.filter(|_| self.time_trouble).map(|seconds| seconds as u64);
        seconds.map_or(String::new(), |left| format!(" in time trouble, with {}:{:02} left", left / 60, left % 60))
    }

    /// `Blunder. It allows mate in 1 (...). Better was 12... g6.`
    pub fn verdict(&self) -> Option<String> {
        let (mark, better) = (self.mark?.name(), self.better.as_ref()?.first()?);
        let reason = self.reason.as_ref().map_or(String::new(), |reason| format!(" {reason}"));
        Some(format!("{mark}{}.{reason} Better was {} {better}.", self.hurry(), self.number))
    }
}

impl Report {
    /// `assessments` has one for each move of the entry.
    pub fn new(file: Option<&str>, game: usize, entry: &Entry, assessments: &[Assessment]) -> Self {
        let (record, clocks) = (&entry.record, readings(&entry.record));
        let (positions, mut totals) = (record.game.positions(), ByColor::<Totals>::default());
        let theory = Theory::of(&record.game);
        let report = |(ply, (mv, assessment)): (usize, (&Option<_>, &Assessment))| {
            let (position, criticism, clock) = (&positions[ply], assessment.criticism.as_ref(), clocks[ply]);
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
                theory: theory.is_some_and(|theory| ply < theory.plies),
                phase: Phase::of(position),
                clock: clock.map(|clock| to_tenths(clock.left.as_secs_f64())),
                time_trouble: clock.is_some_and(|clock| clock.is_trouble),
                label: reason.map(|reason| reason.label()),
                mover: position.turn(),
                position: position.clone(),
            }
        };
        let moves: Vec<MoveReport> = record.game.moves().iter().zip(assessments).enumerate().map(report).collect();
        moves.iter().filter(|mv| !mv.is_pass()).for_each(|mv| totals[mv.mover].add(mv));
        Self {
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

    /// The event and the date, as far as they are known.
    pub fn occasion(&self) -> String {
        let date = self.tag("Date").map(|date| date.trim_end_matches(['?', '.']));
        self.tag("Event").into_iter().chain(date).collect::<Vec<_>>().join(", ")
    }
}
