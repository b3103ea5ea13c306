//! What a match shows: its opening words, a bar or a line for each game, and its summary.

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

use crate::chess::notation::result_text;
use crate::cli::complain;
use crate::cli::text::printable;
use crate::tools::matches::{Conditions, Hypothesis, Played, Runner, Sprt, Standings};

pub struct Progress {
    bar: ProgressBar,
    sprt: Option<Sprt>,
}

impl Progress {
    pub fn start(runner: &Runner<'_>, conditions: &Conditions, games: usize, sprt: Option<Sprt>) -> Result<Self> {
        let ([first, second], done, openings) = (&runner.names, runner.standings.games(), conditions.openings.len());
        let resumed = if done > 0 { format!("; resuming after {done}") } else { String::new() };
        complain(&format!("{first} against {second}: {games} games at {}{resumed}", conditions.describe_controls()));
        if games > 2 * openings {
            complain(&format!("note: with {openings} openings, some are played again; --openings gives more"));
        }
        let style = ProgressStyle::with_template("{bar:20} {pos}/{len} {msg}, {eta} left")?;
        Ok(Self { bar: ProgressBar::new(games as u64).with_style(style).with_position(done as u64), sprt })
    }

    pub fn add(&self, Played { number, names, finished, .. }: &Played, standings: &Standings) {
        let score = score_line(standings, self.sprt);
        // A terminal has the bar, and hears only of faults. A log gets every game.
        if self.bar.is_hidden() || finished.at_fault.is_some() {
            let game = format!("Game {}: {} - {}", number + 1, names.white, names.black);
            let result = result_text(finished.winner);
            self.bar.suspend(|| complain(&format!("{game} {result}. {}. {score}", finished.reason)));
        }
        self.bar.set_message(score);
        self.bar.inc(1);
    }

    pub fn finish(self) {
        self.bar.finish_and_clear();
    }
}

/// "+12 =30 -8, Elo +28 [-10, +67]"
fn score_line(standings: &Standings, sprt: Option<Sprt>) -> String {
    let [losses, draws, wins] = standings.results;
    let mut line = format!("+{wins} ={draws} -{losses}");
    if let Some([low, elo, high]) = standings.pairs.elo() {
        line += &format!(", Elo {elo:+.0} [{low:+.0}, {high:+.0}]");
    }
    if let Some(sprt) = sprt {
        let (lower, upper) = sprt.bounds();
        line += &format!(", LLR {:.2} ({lower:.2}, {upper:.2})", sprt.log_likelihood_ratio(&standings.pairs));
    }
    line
}

pub fn summary(runner: &Runner<'_>, conditions: &Conditions, sprt: Option<Sprt>) -> String {
    let ([first, second], standings) = (runner.names.each_ref().map(|name| printable(name)), &runner.standings);
    let mut lines = vec![
        format!("{first} against {second}, {} games at {}", standings.games(), conditions.describe_controls()),
        format!("Score: {}", score_line(standings, sprt)),
        format!("Pairs by points, 0 to 2: {:?}", standings.pairs.0),
        format!("Faults: {first} {}, {second} {}", standings.faults[0], standings.faults[1]),
    ];
    if let repeats @ 1.. = standings.repeats() {
        lines
            .push(format!("Repeats: {repeats} of the games repeat an earlier one, and add nothing to Elo or the SPRT"));
    }
    lines.extend(sprt.map(|Sprt { elo0, elo1, .. }| match standings.verdict {
        Some(Hypothesis::H1) => format!("SPRT [{elo0}, {elo1}]: H1 accepted"),
        Some(Hypothesis::H0) => format!("SPRT [{elo0}, {elo1}]: H0 accepted"),
        None => format!("SPRT [{elo0}, {elo1}]: undecided"),
    }));
    lines.join("\n")
}
