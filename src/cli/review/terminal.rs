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
use crate::tools::review::{Mark, MoveReport, PlayerTotals, Report};

const BOLD: Style = Style::new().bold();
const TEXT_WIDTH: usize = 80;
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

fn mark_text(mv: &MoveReport) -> Option<String> {
    let (mark, better) = (mv.mark?, number_line(&mv.position, mv.better.as_ref()?));
    let style = style(mark);
    let hurry = mv.hurry();
    let reason = mv.reason.as_deref().map_or(String::new(), wrapped);
    let head = format!("{style}{}{style:#}  {}{hurry} ({} to {})", mv.title(), mark.name(), mv.best.0, mv.value());
    Some(format!("  {head}\n{reason}{}", wrapped(&format!("Better: {better}"))))
}

fn game_text(number: usize, report: &Report) -> String {
    let occasion =
        Some(report.occasion()).filter(|text| !text.is_empty()).map_or(String::new(), |text| format!(" ({text})"));
    let mut text = format!(
        "{BOLD}Game {number}: {}  {}{BOLD:#}{}\n",
        printable(&report.title()),
        report.result,
        printable(&occasion)
    );
    if report.moves.is_empty() {
        return text + "  It has no moves to review.\n";
    }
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
        if let Some(first) = report.moves.iter().find(|mv| mv.mover == color && mv.time_trouble) {
            let (name, totals) = (printable(report.name(color)), report.totals(color));
            let (moves, marked) = (totals.moves_in_time_trouble, totals.marks_in_time_trouble);
            let from = first.number.trim_end_matches('.');
            text += &format!("  Time trouble for {name} from move {from}: {marked} marked of {moves} made in it.\n");
        }
    }
    text + "\n" + &report.moves.iter().filter_map(mark_text).collect::<String>()
}

fn player_text(player: &PlayerTotals) -> String {
    let row = |(label, cells): &(String, Vec<String>)| {
        format!("  {label:<30}{}\n", cells.iter().map(|cell| format!("{cell:>12}")).collect::<String>())
    };
    format!("{BOLD}{}{BOLD:#}\n{}", printable(&player.title()), player.table().iter().map(row).collect::<String>())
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
