//! Accuracy and mistakes added up: over a game, or over a player's season.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use shakmaty::{Color, Role};

use super::{Mark, MoveReport, Report};
use crate::chess::rules::Position;

/// A move's accuracy halves with each this many points that it loses.
const HALVING_LOSS: f64 = 15.0;
/// In the harmonic mean no move counts as worse than this, or one blunder would be all that mattered.
const ACCURACY_FLOOR: f64 = 10.0;
const LAST_OPENING_MOVE: u32 = 10;
/// Of both sides' queens, rooks, bishops and knights.
const MAX_ENDGAME_PIECES: usize = 6;
const UNEXPLAINED: &str = "no simple reason";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    Opening,
    Middlegame,
    Endgame,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Totals {
    pub moves: usize,
    /// From 0 to 100, unless there are no moves.
    pub accuracy: Option<f64>,
    pub inaccuracies: usize,
    pub mistakes: usize,
    pub blunders: usize,
    /// The marks by their reason.
    pub kinds: BTreeMap<&'static str, usize>,
    pub moves_in_time_trouble: usize,
    pub marks_in_time_trouble: usize,
    #[serde(skip)]
    sum: f64,
    #[serde(skip)]
    sum_of_reciprocals: f64,
}

/// The moves of one player in every game.
#[derive(Debug, Serialize)]
pub struct PlayerTotals {
    pub player: String,
    /// The names in the games that were taken for this player's.
    pub names: BTreeSet<String>,
    pub games: usize,
    pub overall: Totals,
    pub phases: BTreeMap<Phase, Totals>,
}

impl Phase {
    const ALL: [Self; 3] = [Self::Opening, Self::Middlegame, Self::Endgame];

    pub fn of(position: &Position) -> Self {
        let pieces = position.occupied() & !position.by_role(Role::Pawn) & !position.by_role(Role::King);
        match position.fullmoves() {
            _ if pieces.count() <= MAX_ENDGAME_PIECES => Self::Endgame,
            ..=LAST_OPENING_MOVE => Self::Opening,
            _ => Self::Middlegame,
        }
    }
}

pub fn to_tenths(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

impl Totals {
    pub fn add(&mut self, mv: &MoveReport) {
        let accuracy = 100.0 * 0.5_f64.powf(mv.loss / HALVING_LOSS);
        self.moves += 1;
        self.sum += accuracy;
        self.sum_of_reciprocals += accuracy.max(ACCURACY_FLOOR).recip();
        // The plain mean alone would let many easy moves hide the few that decided the game.
        let (plain, harmonic) = (self.sum / self.moves as f64, self.moves as f64 / self.sum_of_reciprocals);
        self.accuracy = Some(to_tenths((plain + harmonic) / 2.0));
        self.moves_in_time_trouble += usize::from(mv.time_trouble);
        if let Some(mark) = mv.mark {
            *[&mut self.inaccuracies, &mut self.mistakes, &mut self.blunders][mark as usize] += 1;
            *self.kinds.entry(mv.label.unwrap_or(UNEXPLAINED)).or_default() += 1;
            self.marks_in_time_trouble += usize::from(mv.time_trouble);
        }
    }

    pub fn count(&self, mark: Mark) -> usize {
        [self.inaccuracies, self.mistakes, self.blunders][mark as usize]
    }

    /// `87.2%`, or a dash.
    pub fn shown_accuracy(&self) -> String {
        self.accuracy.map_or("-".into(), |accuracy| format!("{accuracy:.1}%"))
    }
}

fn words(name: &str) -> impl Iterator<Item = String> {
    name.split(|c: char| c.is_whitespace() || ",.".contains(c)).filter(|word| !word.is_empty()).map(str::to_lowercase)
}

impl PlayerTotals {
    pub fn new(player: &str) -> Self {
        let phases = Phase::ALL.map(|phase| (phase, Totals::default())).into();
        Self { player: player.to_owned(), names: BTreeSet::new(), games: 0, overall: Totals::default(), phases }
    }

    /// Whether `name` has each word of the player's, in any order, so that `Magnus Carlsen` finds `Carlsen, Magnus`.
    pub fn is_named(&self, name: &str) -> bool {
        words(&self.player).all(|wanted| words(name).any(|word| word == wanted))
    }

    pub fn add(&mut self, report: &Report) {
        let sides: Vec<Color> = Color::ALL.into_iter().filter(|&color| self.is_named(report.name(color))).collect();
        self.names.extend(sides.iter().map(|&color| report.name(color).to_owned()));
        self.games += usize::from(!sides.is_empty());
        for mv in report.moves.iter().filter(|mv| sides.contains(&mv.mover) && !mv.is_pass()) {
            self.overall.add(mv);
            self.phases.entry(mv.phase).or_default().add(mv);
        }
    }

    /// `Carlsen, Magnus: 12 games`
    pub fn title(&self) -> String {
        let names = self.names.iter().map(String::as_str).collect::<Vec<_>>().join(" / ");
        format!("{names}: {} game{}", self.games, if self.games == 1 { "" } else { "s" })
    }

    /// A heading, and a row for each figure with a cell for each phase and for them all. The commonest mistakes come first.
    pub fn table(&self) -> Vec<(String, Vec<String>)> {
        let row = |label: &str, cell: &dyn Fn(&Totals) -> String| {
            (label.to_owned(), self.phases.values().chain([&self.overall]).map(cell).collect())
        };
        let mut rows = vec![
            (String::new(), ["Opening", "Middlegame", "Endgame", "All"].map(String::from).to_vec()),
            row("Moves", &|totals| totals.moves.to_string()),
            row("Accuracy", &Totals::shown_accuracy),
            row("Inaccuracies", &|totals| totals.inaccuracies.to_string()),
            row("Mistakes", &|totals| totals.mistakes.to_string()),
            row("Blunders", &|totals| totals.blunders.to_string()),
        ];
        if self.overall.moves_in_time_trouble > 0 {
            rows.push(row("Marks in time trouble", &|totals| totals.marks_in_time_trouble.to_string()));
        }
        let mut kinds: Vec<_> = self.overall.kinds.iter().collect();
        kinds.sort_by_key(|&(&kind, &count)| (kind == UNEXPLAINED, std::cmp::Reverse(count)));
        rows.extend(kinds.into_iter().map(|(kind, _)| {
            row(&(kind[..1].to_uppercase() + &kind[1..]), &|totals| totals.kinds.get(kind).unwrap_or(&0).to_string())
        }));
        rows
    }
}
