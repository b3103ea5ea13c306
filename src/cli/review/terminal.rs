//! What a review shows as it goes: the progress bar, and each game's summary or JSON.

use std::io::{ErrorKind, Write};

use anstyle::{AnsiColor, Style};
use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use shakmaty::Color;

use crate::chess::notation::number_line;
use crate::cli::complain;
use crate::cli::input::{Reading, Source};
use crate::cli::text::{printable, to_json, wrap};
use crate::tools::review::{Mark, MoveReport, PlayerTotals, Report, Results};

const BOLD: Style = Style::new().bold();
const TEXT_WIDTH: usize = 80;
const LABEL_WIDTH: usize = 34;
const CELL_WIDTH: usize = 11;
/// For each colour. The index and the JSON have them all.
const OPENINGS: usize = 5;
const INDENT: &str = "      ";

pub struct Terminal {
    bar: ProgressBar,
    json: bool,
    /// Whether files are being written. If so, a reader who has seen enough does not end the review.
    has_files: bool,
    games: usize,
    recalled: usize,
}

fn style(mark: Mark) -> Style {
    let colour = match mark {
        Mark::Inaccuracy => AnsiColor::Cyan,
        Mark::Mistake => AnsiColor::Yellow,
        Mark::Blunder => AnsiColor::Red,
    };
    colour.on_default().bold()
}

fn wrapped(text: &str) -> String {
    wrap(text, TEXT_WIDTH - INDENT.len()).iter().map(|line| format!("{INDENT}{line}\n")).collect()
}

fn move_text(mv: &MoveReport) -> Option<String> {
    let Some(mark) = mv.mark else {
        let style = AnsiColor::Green.on_default().bold();
        return Some(format!("  {style}{}{style:#}  {} ({})\n", mv.title(), mv.praise?.name(), mv.value()));
    };
    let (style, hurry, better) = (style(mark), mv.hurry(), number_line(&mv.position, mv.better_in_short(1)));
    let reason = mv.explanation().as_deref().map_or(String::new(), wrapped);
    let head = format!("{style}{}{style:#}  {}{hurry} ({} to {})", mv.title(), mark.name(), mv.best.0, mv.value());
    Some(format!("  {head}\n{reason}{}", wrapped(&format!("Better: {better}"))))
}

fn game_text(number: usize, report: &Report) -> String {
    let occasion =
        Some(report.occasion()).filter(|text| !text.is_empty()).map_or(String::new(), |text| format!(" ({text})"));
    let mut text = format!(
        "{BOLD}Game {number}: {}  {}{BOLD:#}{}\n",
        printable(&report.title()),
        report.outcome,
        printable(&occasion)
    );
    if report.moves.is_empty() {
        return text + "  It has no moves to review.\n";
    }
    text.extend(report.opening_text().map(|opening| format!("  {opening}\n")));
    let width =
        Color::ALL.map(|color| report.name(color).chars().count()).into_iter().max().unwrap_or(0).min(TEXT_WIDTH);
    text += &format!("  {:width$}  Accuracy  Inaccuracies  Mistakes  Blunders\n", "");
    for color in Color::ALL {
        let (name, totals) = (printable(report.name(color)), report.totals(color));
        let [inaccuracies, mistakes, blunders] = Mark::ALL.map(|mark| totals.count(mark));
        text += &format!(
            "  {name:width$}  {:>8}  {inaccuracies:>12}  {mistakes:>8}  {blunders:>8}\n",
            totals.shown_accuracy()
        );
    }
    for color in Color::ALL {
        if let Some(first) = report.moves.iter().find(|mv| mv.color == color && mv.time_trouble) {
            let (name, totals) = (printable(report.name(color)), report.totals(color));
            let (moves, marked) = (totals.moves_in_time_trouble, totals.marks_in_time_trouble);
            let from = first.number.trim_end_matches('.');
            text += &format!("  Time trouble for {name} from move {from}: {marked} marked of {moves} made in it.\n");
        }
    }
    text + "\n" + &report.moves.iter().filter(|mv| report.is_wanted(mv.color)).filter_map(move_text).collect::<String>()
}

fn row<T: std::fmt::Display>(label: &str, cells: impl IntoIterator<Item = T>) -> String {
    let cells: String = cells.into_iter().map(|cell| format!("{cell:>CELL_WIDTH$}")).collect();
    format!("  {label:<LABEL_WIDTH$.LABEL_WIDTH$}{cells}\n")
}

fn results_row(label: &str, results: &Results) -> String {
    row(label, [results.games.to_string(), format!(" {}", results.record()), results.shown_accuracy()])
}

fn player_text(player: &PlayerTotals) -> String {
    let mut text = format!("{BOLD}{}{BOLD:#}\n", printable(&player.title()));
    text += &row("", ["Games", "Record", "Accuracy"]);
    for (colour, results) in player.by_colour() {
        text += &results_row(&format!("As {colour}"), results);
        let openings = player.openings().into_iter().filter(|opening| opening.colour.eq_ignore_ascii_case(colour));
        text.extend(
            openings.take(OPENINGS).map(|opening| results_row(&format!("  {}", opening.name), opening.results)),
        );
    }
    let Results { games, wins, .. } = player.won_positions;
    text += &format!("\n  Won positions converted: {wins} of {games}\n");
    if player.games > 1 {
        text += "\n  Accuracy over time\n";
        text.extend(
            player.trend().iter().map(|period| {
                row(&format!("  From {}", printable(&period.from)), [format!("{:.1}%", period.accuracy)])
            }),
        );
    }
    for (place, habit) in (1..).zip(player.habits()) {
        text += if place == 1 { "\n  What to study\n" } else { "" };
        text += &format!("    {place}. {BOLD}{}{BOLD:#}: {}\n", habit.name(), habit.cost());
    }
    text += &format!("\n{}", row("", ["Opening", "Middlegame", "Endgame", "All"]));
    text + &player.table().iter().map(|line| row(&line.label, &line.cells)).collect::<String>()
}

impl Terminal {
    pub fn start(sources: &[Source], reading: &Reading, json: bool, has_files: bool) -> Result<Self> {
        let can_count = sources.iter().all(Source::can_be_read_twice);
        let template = if can_count { "{bar:30} {percent}% {msg}, {eta} left" } else { "{spinner} {msg}, {elapsed}" };
        let bar = ProgressBar::new(0).with_style(ProgressStyle::with_template(template)?).with_message("game 1");
        if can_count && !bar.is_hidden() {
            // Counting the moves of a large file takes a while, and the review need not wait for it.
            let (bar, sources, reading) = (bar.clone(), sources.to_vec(), reading.clone());
            std::thread::Builder::new().spawn(move || {
                let items = sources.iter().flat_map(|source| source.items(&reading)).flatten();
                items
                    .take_while(|_| !bar.is_finished())
                    .for_each(|item| bar.inc_length(item.entry.record.game.plies() as u64));
            })?;
        }
        Ok(Self { bar, json, has_files, games: 0, recalled: 0 })
    }

    pub fn advance(&self, plies: usize, is_recalled: bool) {
        self.bar.inc(plies as u64);
        if is_recalled {
            self.bar.reset_eta();
        }
    }

    /// Takes the bar away while `write` does.
    pub fn suspend<T>(&self, write: impl FnOnce() -> T) -> T {
        self.bar.suspend(write)
    }

    pub fn finish(&self) {
        self.bar.finish_and_clear();
        if self.recalled > 0 {
            complain(&format!("Resumed: {} of {} games had been reviewed already", self.recalled, self.games));
        }
    }

    fn print(&self, text: &str) -> Result<()> {
        match self.suspend(|| writeln!(anstream::stdout(), "{text}")) {
            Err(error) if self.has_files && error.kind() == ErrorKind::BrokenPipe => Ok(()),
            outcome => Ok(outcome?),
        }
    }

    pub fn print_game(&mut self, report: &Report, is_recalled: bool) -> Result<()> {
        (self.games, self.recalled) = (self.games + 1, self.recalled + usize::from(is_recalled));
        self.bar.set_message(format!("game {}", self.games + 1));
        self.print(&if self.json { to_json(report) } else { game_text(self.games, report) })
    }

    pub fn print_player(&self, player: &PlayerTotals) -> Result<()> {
        self.print(&if self.json { to_json(player) } else { player_text(player) })
    }
}
