//! One player's season, and what it says to study.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Serialize, Serializer};
use shakmaty::{ByColor, Color};

use super::report::Sides;
use super::totals::{Phase, Totals, percent, to_tenths};
use super::{Mark, Report};
use crate::chess::notation::{is_result, result_text, side_name};

/// With this many points, about three pawns, a position counts as won.
const WON: f64 = 75.0;
const HABITS: usize = 3;
const PERIODS: usize = 5;

/// The moves of one player in every game. `docs/review.md` describes the keys.
#[derive(Serialize)]
pub struct PlayerTotals {
    pub player: String,
    /// The names in the games that were taken for this player's.
    pub names: BTreeSet<String>,
    pub games: usize,
    pub overall: Totals,
    pub phases: BTreeMap<Phase, Totals>,
    pub colours: Sides<Results>,
    #[serde(serialize_with = "serialize_openings")]
    openings: Openings,
    /// The finished games in which they had a won position.
    pub won_positions: Results,
    #[serde(serialize_with = "serialize_habits")]
    habits: Habits,
    #[serde(rename = "trend", serialize_with = "serialize_trend")]
    history: Vec<Played>,
}

/// Some games, and how they went.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Results {
    pub games: usize,
    pub wins: usize,
    pub draws: usize,
    pub losses: usize,
    /// The mean of the games'.
    pub accuracy: Option<f64>,
    #[serde(skip)]
    accuracies: (f64, usize),
}

#[derive(Serialize)]
pub struct OpeningResults<'a> {
    /// The family, such as `Sicilian Defense`. Variations are too many to add up.
    pub name: &'static str,
    pub colour: &'static str,
    #[serde(flatten)]
    pub results: &'a Results,
}

#[derive(Clone, Serialize)]
pub struct Habit {
    pub label: &'static str,
    pub marks: usize,
    /// In points of expected result.
    pub loss: f64,
    #[serde(skip)]
    is_motif: bool,
}

/// A game's place in the season.
pub struct Played {
    /// Its number in the review, from one.
    pub number: usize,
    date: Option<String>,
    pub accuracy: f64,
}

/// Games in a row.
#[derive(Serialize)]
pub struct Period {
    /// The date of the first, or else its number.
    pub from: String,
    pub games: usize,
    pub accuracy: f64,
}

/// A figure for each phase and for them all.
pub struct Row {
    pub label: String,
    /// The key and value that pick out the marks behind it.
    pub filter: (&'static str, &'static str),
    pub cells: Vec<String>,
}

type Habits = BTreeMap<&'static str, Habit>;
type Openings = BTreeMap<(bool, &'static str), Results>;

fn words(name: &str) -> impl Iterator<Item = String> {
    name.split(|c: char| c.is_whitespace() || ",.".contains(c)).filter(|word| !word.is_empty()).map(str::to_lowercase)
}

fn capitalised(label: &str) -> String {
    label[..1].to_uppercase() + &label[1..]
}

/// The commonest first.
fn openings(openings: &Openings) -> Vec<OpeningResults<'_>> {
    let row = |(&(is_black, name), results)| OpeningResults {
        name,
        colour: if is_black { "black" } else { "white" },
        results,
    };
    let mut rows: Vec<OpeningResults<'_>> = openings.iter().map(row).collect();
    rows.sort_by_key(|row| Reverse(row.results.games));
    rows
}

/// The costliest first. A label that names no motif gives nothing to practise, so it comes after those that do.
fn habits(habits: &Habits) -> Vec<Habit> {
    let mut habits: Vec<Habit> = habits.values().cloned().collect();
    habits.sort_by(|a, b| b.is_motif.cmp(&a.is_motif).then(b.loss.total_cmp(&a.loss)));
    habits.into_iter().take(HABITS).collect()
}

/// By date if every game has one, and otherwise as they came.
fn in_order(history: &[Played]) -> Vec<&Played> {
    let mut games: Vec<&Played> = history.iter().collect();
    if history.iter().all(|game| game.date.is_some()) {
        games.sort_by_key(|game| game.date.as_deref());
    }
    games
}

fn trend(history: &[Played]) -> Vec<Period> {
    let (games, periods) = (in_order(history), history.len().min(PERIODS));
    let are_dated =
        history.iter().all(|game| game.date.is_some()) && history.iter().any(|game| game.date != history[0].date);
    let period = |at: usize| {
        let games = &games[at * games.len() / periods..(at + 1) * games.len() / periods];
        let from = games[0].date.clone().filter(|_| are_dated).unwrap_or(format!("game {}", games[0].number));
        let accuracy = to_tenths(games.iter().map(|game| game.accuracy).sum::<f64>() / games.len() as f64);
        Period { from, games: games.len(), accuracy }
    };
    (0..periods).map(period).collect()
}

fn serialize_openings<S: Serializer>(all: &Openings, serializer: S) -> Result<S::Ok, S::Error> {
    openings(all).serialize(serializer)
}

fn serialize_habits<S: Serializer>(all: &Habits, serializer: S) -> Result<S::Ok, S::Error> {
    habits(all).serialize(serializer)
}

fn serialize_trend<S: Serializer>(history: &[Played], serializer: S) -> Result<S::Ok, S::Error> {
    trend(history).serialize(serializer)
}

impl Report {
    /// `Sicilian Defense`
    pub fn opening_family(&self) -> Option<&'static str> {
        self.opening?.name.split([':', ',']).next()
    }

    /// The plies after which `color`, in a game that has a result, last moved into a won position.
    pub fn last_won_at(&self, color: Color) -> Option<usize> {
        let ply = self.moves.iter().rposition(|mv| mv.color == color && mv.value().points_for(color) >= WON)?;
        is_result(self.outcome).then_some(ply + 1)
    }

    pub fn is_won_by(&self, color: Color) -> bool {
        self.outcome == result_text(Some(color))
    }
}

impl Results {
    fn add(&mut self, report: &Report, color: Color) {
        self.games += 1;
        self.wins += usize::from(report.is_won_by(color));
        self.draws += usize::from(report.outcome == result_text(None));
        self.losses += usize::from(report.is_won_by(!color));
        if let Some(accuracy) = report.totals(color).accuracy {
            let (sum, count) = (self.accuracies.0 + accuracy, self.accuracies.1 + 1);
            (self.accuracies, self.accuracy) = ((sum, count), Some(to_tenths(sum / count as f64)));
        }
    }

    /// `+5 =1 -3`
    pub fn record(&self) -> String {
        format!("+{} ={} -{}", self.wins, self.draws, self.losses)
    }

    pub fn shown_accuracy(&self) -> String {
        percent(self.accuracy)
    }
}

impl Habit {
    /// `4 times, for 120 points`
    pub fn cost(&self) -> String {
        let times = if self.marks == 1 { "once".into() } else { format!("{} times", self.marks) };
        format!("{times}, for {:.0} points", self.loss)
    }

    pub fn name(&self) -> String {
        capitalised(self.label)
    }
}

impl PlayerTotals {
    pub fn new(player: &str) -> Self {
        Self {
            player: player.to_owned(),
            names: BTreeSet::new(),
            games: 0,
            overall: Totals::default(),
            phases: Phase::ALL.map(|phase| (phase, Totals::default())).into(),
            colours: Sides { white: Results::default(), black: Results::default() },
            openings: BTreeMap::new(),
            won_positions: Results::default(),
            habits: BTreeMap::new(),
            history: Vec::new(),
        }
    }

    /// Whether `name` has each word of the player's, in any order, so that `Magnus Carlsen` finds `Carlsen, Magnus`.
    pub fn is_named(&self, name: &str) -> bool {
        words(&self.player).all(|wanted| words(name).any(|word| word == wanted))
    }

    /// Counts the review's game of this `number`, and notes in it which sides are the player's.
    pub fn add(&mut self, number: usize, report: &mut Report) {
        report.followed = Some(ByColor::new_with(|color| self.is_named(report.name(color))));
        for mv in report.moves.iter().filter(|mv| report.is_wanted(mv.color) && !mv.is_pass()) {
            self.overall.add(mv);
            self.phases.entry(mv.phase).or_default().add(mv);
            if let Some(kind) = mv.kind {
                let unseen = Habit { label: mv.label, marks: 0, loss: 0.0, is_motif: kind.is_motif() };
                let habit = self.habits.entry(mv.label).or_insert(unseen);
                (habit.marks, habit.loss) = (habit.marks + 1, to_tenths(habit.loss + mv.loss));
            }
        }
        let sides = Color::ALL.into_iter().filter(|&color| report.is_wanted(color));
        self.names.extend(sides.map(|color| report.name(color).to_owned()));

        let Some(color) = report.own_side() else { return };
        self.games += 1;
        color.fold_wb(&mut self.colours.white, &mut self.colours.black).add(report, color);
        if let Some(family) = report.opening_family() {
            self.openings.entry((color.is_black(), family)).or_default().add(report, color);
        }
        if report.last_won_at(color).is_some() {
            self.won_positions.add(report, color);
        }
        let date = report.date().map(str::to_owned);
        self.history.extend(report.totals(color).accuracy.map(|accuracy| Played { number, date, accuracy }));
    }

    /// `Carlsen, Magnus: 12 games`
    pub fn title(&self) -> String {
        let names = self.names.iter().map(String::as_str).collect::<Vec<_>>().join(" / ");
        format!("{names}: {} game{}", self.games, if self.games == 1 { "" } else { "s" })
    }

    /// `White` and `Black`, if they had a game with it.
    pub fn by_colour(&self) -> Vec<(&'static str, &Results)> {
        let both = Color::ALL.map(|color| (side_name(color), color.fold_wb(&self.colours.white, &self.colours.black)));
        both.into_iter().filter(|(_, results)| results.games > 0).collect()
    }

    pub fn openings(&self) -> Vec<OpeningResults<'_>> {
        openings(&self.openings)
    }

    pub fn habits(&self) -> Vec<Habit> {
        habits(&self.habits)
    }

    pub fn history(&self) -> Vec<&Played> {
        in_order(&self.history)
    }

    pub fn trend(&self) -> Vec<Period> {
        trend(&self.history)
    }

    /// The commonest mistakes come first.
    pub fn table(&self) -> Vec<Row> {
        let row = |label: &str, filter, cell: &dyn Fn(&Totals) -> String| Row {
            label: capitalised(label),
            filter,
            cells: self.phases.values().chain([&self.overall]).map(cell).collect(),
        };
        let mut rows = vec![
            row("moves", ("mark", ""), &|totals| totals.moves.to_string()),
            row("accuracy", ("mark", ""), &Totals::shown_accuracy),
        ];
        let marks = Mark::ALL.into_iter().zip(["inaccuracies", "mistakes", "blunders"]);
        rows.extend(
            marks.map(|(mark, label)| row(label, ("mark", mark.name()), &|totals| totals.count(mark).to_string())),
        );
        if self.overall.moves_in_time_trouble > 0 {
            let marks = |totals: &Totals| totals.marks_in_time_trouble.to_string();
            rows.push(row("marks in time trouble", ("clock", "time trouble"), &marks));
        }
        let mut habits: Vec<&Habit> = self.habits.values().collect();
        habits.sort_by_key(|habit| (!habit.is_motif, Reverse(habit.marks)));
        rows.extend(habits.into_iter().map(|&Habit { label, .. }| {
            row(label, ("habit", label), &|totals| totals.kinds.get(label).unwrap_or(&0).to_string())
        }));
        rows
    }
}
