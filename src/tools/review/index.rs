//! A folder's index page: what to study, and the games and positions behind each figure.

use askama::Template;
use shakmaty::Color;

use super::player::{Period, Played};
use super::totals::{Phase, percent};
use super::{Mark, PlayerTotals, Report};
use crate::chess::notation::side_name;

/// The chart's plot, in its own units.
const CHART: (f64, f64) = (560.0, 120.0);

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
    date: String,
    result: &'static str,
    opening: &'static str,
    /// White's and Black's.
    sides: [Figures; 2],
    /// `White` or `Black` if `--player` played, or empty.
    colour: &'static str,
    /// For that player: `converted`, `let slip` or empty, and the ply to look at if it slipped.
    won: (&'static str, usize),
    /// That player's, or else the lower of the two.
    accuracy: Option<f64>,
    marks: Vec<Marked>,
    error: Option<String>,
}

struct Figures {
    accuracy: Option<f64>,
    marks: String,
    is_own: bool,
}

/// A marked move of `--player`.
struct Marked {
    ply: usize,
    title: String,
    mark: Mark,
    label: &'static str,
    phase: Phase,
    time_trouble: bool,
}

/// A game in the chart of accuracy.
struct Dot<'a> {
    x: String,
    y: String,
    row: &'a IndexRow,
}

impl IndexRow {
    pub fn new(link: String, report: &Report) -> Self {
        let own = report.own_side();
        let figures = |color: Color| Figures {
            accuracy: report.totals(color).accuracy,
            marks: Mark::ALL.map(|mark| report.totals(color).count(mark).to_string()).join(" / "),
            is_own: own.is_some() && report.is_wanted(color),
        };
        let won = own.and_then(|color| {
            let ply = report.last_won_at(color)?;
            Some(if report.is_won_by(color) { ("converted", 0) } else { ("let slip", ply + 2) })
        });
        let marked = (1..).zip(&report.moves).filter(|(_, mv)| own.is_some() && report.is_wanted(mv.color));
        let marked = marked.filter_map(|(ply, mv)| {
            let (label, phase, time_trouble) = (mv.label, mv.phase, mv.time_trouble);
            Some(Marked { ply, title: mv.title(), mark: mv.mark?, label, phase, time_trouble })
        });
        let wanted = Color::ALL.into_iter().filter(|&color| report.is_wanted(color));
        Self {
            link,
            title: report.title(),
            occasion: report.occasion(),
            date: report.date().unwrap_or_default().into(),
            result: report.outcome,
            opening: report.opening_family().unwrap_or_default(),
            sides: Color::ALL.map(figures),
            colour: own.map_or("", side_name),
            won: won.unwrap_or_default(),
            accuracy: wanted.filter_map(|color| report.totals(color).accuracy).reduce(f64::min),
            marks: marked.collect(),
            error: report.error.clone(),
        }
    }

    fn shown_accuracy(&self) -> String {
        percent(self.accuracy)
    }
}

impl Figures {
    fn shown_accuracy(&self) -> String {
        percent(self.accuracy)
    }
}

impl Index<'_> {
    fn worst(&self) -> Option<&IndexRow> {
        let rated = self.rows.iter().filter_map(|row| Some((row, row.accuracy?)));
        rated.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(row, _)| row)
    }

    /// The accuracy at the foot of the chart: the tens below the worst game.
    fn floor(&self) -> f64 {
        self.worst().and_then(|row| row.accuracy).map_or(0.0, |worst| (worst / 10.0).floor().min(9.0) * 10.0)
    }

    fn height_of(floor: f64, accuracy: f64) -> String {
        format!("{:.1}", CHART.1 * (100.0 - accuracy) / (100.0 - floor))
    }

    fn dots(&self) -> Vec<Dot<'_>> {
        let (history, floor) = (self.player.map(PlayerTotals::history).unwrap_or_default(), self.floor());
        let dot = |(at, game): (usize, &&Played)| {
            let x = format!("{:.1}", CHART.0 * (at as f64 + 0.5) / history.len() as f64);
            Some(Dot { x, y: Self::height_of(floor, game.accuracy), row: self.rows.get(game.number - 1)? })
        };
        history.iter().enumerate().filter_map(dot).collect()
    }

    /// A level for each period of the trend, as an SVG path.
    fn steps(&self) -> String {
        let (trend, floor) = (self.player.map(PlayerTotals::trend).unwrap_or_default(), self.floor());
        let (games, mut done) = (trend.iter().map(|period| period.games).sum::<usize>() as f64, 0);
        let step = |period: &Period| {
            let across = |count: usize| CHART.0 * count as f64 / games;
            done += period.games;
            format!(
                "M{:.1} {}H{:.1}",
                across(done - period.games),
                Self::height_of(floor, period.accuracy),
                across(done)
            )
        };
        trend.iter().map(step).collect()
    }
}
