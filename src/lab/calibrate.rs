//! `passant-lab calibrate`: measures the playing levels by games, and fits their ladder anew.

use std::io::{Write, stdout};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use passant::lab::interrupt::{self, Again};
use passant::lab::matches::{Adjudication, Conditions, Control, Entrant, Runner, Standings};
use passant::lab::skill::SkillLevel;
use passant::lab::storage::write_atomically;
use passant::{Game, TimeControl};

/// Values of Stockfish's own `UCI_Elo`, each with our level that meets it. Close matches measure best, and its points
/// are unevenly spaced.
const STOCKFISH_MEETS: [(u32, u32); 4] = [(1400, 1000), (1700, 1400), (2000, 2200), (2300, 2600)];
/// Glaurung has no levels and states no rating, so its result is shown but not fitted to.
const GLAURUNG_MEETS: u32 = 2400;
/// A result of all the points or none says only "a lot", and a ladder must rise.
const STEP_RANGE: (f64, f64) = (20.0, 600.0);
const MARGIN: Duration = Duration::from_millis(100);
const TIMEOUT: Duration = Duration::from_secs(60);

/// Play each level against the next and against outside engines, and print the table. Run it again to resume
#[derive(clap::Args)]
pub struct Args {
    /// Where the games are kept. Each build of the engine gets a folder of its own inside
    #[arg(long)]
    games_in: PathBuf,
    /// The engine, built from the same source as this program [default: the one beside it]
    #[arg(long)]
    engine: Option<PathBuf>,
    #[arg(long, default_value = "2+0.05")]
    tc: TimeControl,
    /// Games for each step
    #[arg(long, default_value_t = 400)]
    games: usize,
    /// Play no new game for the steps above this level, which cost the most
    #[arg(long, default_value_t = SkillLevel::MAX.elo())]
    up_to: u32,
    /// Games for each outside engine and level
    #[arg(long, default_value_t = 100)]
    anchor_games: usize,
    /// Stockfish's program. Its `UCI_Elo` sets the scale's height
    #[arg(long)]
    stockfish: Option<String>,
    /// Glaurung's program
    #[arg(long)]
    glaurung: Option<String>,
    /// Write the ladder that would make every step 200 to this file: src/engine/skill/ladder.in
    #[arg(long)]
    refit: Option<PathBuf>,
}

fn entrant(command: &str, name: &str, elo: Option<u32>) -> Entrant {
    let limit = |elo: u32| [("UCI_LimitStrength".into(), "true".into()), ("UCI_Elo".into(), elo.to_string())];
    let name = elo.map_or(name.to_owned(), |elo| format!("{name} {elo}"));
    Entrant {
        command: command.to_owned(),
        name: Some(name),
        options: elo.into_iter().flat_map(limit).collect(),
        ..Entrant::default()
    }
}

struct Event<'a> {
    args: &'a Args,
    engine: String,
    folder: PathBuf,
    interrupt: crossbeam_channel::Receiver<()>,
}

impl Event<'_> {
    /// Brings the match of our level `elo` against `opponent` up to `games`, prints its row, and returns our lead.
    fn play(&self, elo: u32, opponent: Entrant, games: usize) -> Result<Option<f64>> {
        let name = opponent.name.clone().unwrap_or_default();
        let conditions = Conditions {
            entrants: [entrant(&self.engine, "Passant", Some(elo)), opponent],
            control: Control::Clock(self.args.tc.clone()),
            // The levels vary their own openings, and a weak one cannot be trusted to win a won game.
            openings: vec![Game::default()],
            has_book_openings: false,
            adjudication: Adjudication::default(),
            chess960: false,
            margin: MARGIN,
            timeout: TIMEOUT,
        };
        let path = self.folder.join(format!("{elo}-{}.pgn", name.to_lowercase().replace(' ', "-")));
        let mut runner = Runner::new(&conditions, None, Some(&path), self.interrupt.clone())?;
        let bar = crate::progress_bar(games as u64, &format!("games of {elo} against {name}"));
        runner.run(games, rayon::current_num_threads(), |_, score| bar.set_position(score.games() as u64))?;
        bar.finish_and_clear();
        ensure!(runner.standings.games() >= games, "interrupted; the same command resumes");
        writeln!(stdout(), "| {elo} | {name} | {} |", row(&runner.standings))?;
        Ok(runner.standings.pairs.elo().map(|[_, lead, _]| lead))
    }
}

fn row(standings: &Standings) -> String {
    let ([losses, draws, wins], [ours, theirs]) = (standings.results, standings.faults);
    let elo = standings.pairs.elo().map(|[low, lead, high]| format!("{lead:+.0} [{low:+.0}, {high:+.0}]"));
    format!("{} | +{wins} ={draws} -{losses} | {} | {ours}, {theirs}", standings.games(), elo.unwrap_or_default())
}

/// Each rung's height above the first. A step's slope is a third its neighbours', which damps the luck of few games.
fn heights(acuities: &[f64], steps: &[f64]) -> Vec<f64> {
    let width = |step: usize| acuities[step + 1] - acuities[step];
    let mut heights = vec![0.0];
    for step in 0..steps.len() {
        let near = [step.saturating_sub(1), step, step, step, step, (step + 1).min(steps.len() - 1)];
        let gain: f64 = near.iter().map(|&step| steps[step].clamp(STEP_RANGE.0, STEP_RANGE.1)).sum();
        heights.push(heights[step] + width(step) * gain / near.into_iter().map(width).sum::<f64>());
    }
    heights
}

/// The acuity that plays at `wanted`, between the measured `ratings` or in a straight line beyond them.
fn acuity_for(wanted: f64, acuities: &[f64], ratings: &[f64]) -> f64 {
    let below = ratings.partition_point(|&rating| rating <= wanted).clamp(1, ratings.len() - 1) - 1;
    let share = (wanted - ratings[below]) / (ratings[below + 1] - ratings[below]);
    acuities[below] + share * (acuities[below + 1] - acuities[below])
}

/// The ladder's file. `anchors` are levels with the ratings that outside engines give them.
fn refit(rungs: &[u32], steps: &[f64], anchors: &[(u32, f64)]) -> String {
    let acuities: Vec<f64> = rungs.iter().map(|&elo| SkillLevel::from_elo(elo).acuity()).collect();
    let heights = heights(&acuities, steps);
    // With no anchor, the middle of the ladder stays where it is.
    let middle = [(rungs[rungs.len() / 2], f64::from(rungs[rungs.len() / 2]))];
    let anchors = if anchors.is_empty() { &middle } else { anchors };
    let base = |&(elo, rating): &(u32, f64)| rating - heights[rungs.partition_point(|&rung| rung < elo)];
    let base = anchors.iter().map(base).sum::<f64>() / anchors.len() as f64;
    let ratings: Vec<f64> = heights.iter().map(|height| base + height).collect();
    let fitted = rungs.iter().map(|&elo| format!("{:.2}", acuity_for(elo.into(), &acuities, &ratings)));
    format!("[{}]\n", fitted.collect::<Vec<_>>().join(", "))
}

pub fn run(args: &Args) -> Result<()> {
    let beside = std::env::current_exe()?.with_file_name(format!("passant{}", std::env::consts::EXE_SUFFIX));
    let engine = args.engine.clone().unwrap_or(beside);
    let program = std::fs::read(&engine).with_context(|| format!("cannot read {}", engine.display()))?;
    let folder = args.games_in.join(format!("{:08x}", crc32fast::hash(&program)));
    std::fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
    let interrupt = interrupt::channel(Again::IsIgnored)?;
    let event = Event { args, engine: engine.display().to_string(), folder, interrupt };

    writeln!(stdout(), "Games at {}, kept in {}\n", args.tc, event.folder.display())?;
    writeln!(stdout(), "| Level | Opponent | Games | Score | Elo | Faults |\n|---|---|---|---|---|---|")?;
    let rungs: Vec<u32> = SkillLevel::rungs().map(SkillLevel::elo).collect();
    let mut steps = Vec::new();
    for (&lower, &upper) in rungs.iter().zip(&rungs[1..]) {
        let games = if upper <= args.up_to { args.games } else { 0 };
        steps.push(event.play(upper, entrant(&event.engine, "Passant", Some(lower)), games)?);
    }
    let mut anchors = Vec::new();
    if let Some(program) = &args.stockfish {
        for (theirs, ours) in STOCKFISH_MEETS {
            let lead = event.play(ours, entrant(program, "Stockfish", Some(theirs)), args.anchor_games)?;
            anchors.extend(lead.map(|lead| (ours, f64::from(theirs) + lead.clamp(-STEP_RANGE.1, STEP_RANGE.1))));
        }
    }
    if let Some(program) = &args.glaurung {
        event.play(GLAURUNG_MEETS, entrant(program, "Glaurung", None), args.anchor_games)?;
    }

    let Some(path) = &args.refit else { return Ok(()) };
    let steps: Vec<f64> = steps.into_iter().collect::<Option<_>>().context("a refit needs four games at every step")?;
    let ladder = refit(&rungs, &steps, &anchors);
    write_atomically(path, ladder.as_bytes()).with_context(|| format!("cannot write {}", path.display()))?;
    writeln!(stdout(), "\n{} is now {ladder}Build again, and measure again.", path.display())?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ladder_of_short_steps_is_stretched_past_both_its_ends() {
        let acuities = [1.0, 2.0, 4.0];
        let ratings: Vec<f64> = heights(&acuities, &[100.0, 200.0]).iter().map(|height| 700.0 + height).collect();
        assert_eq!(ratings, [700.0, 800.0, 1000.0]);
        assert_eq!([600.0, 900.0, 1200.0].map(|elo| acuity_for(elo, &acuities, &ratings)), [0.0, 3.0, 6.0]);
    }

    #[test]
    fn an_anchor_moves_the_whole_ladder() {
        let first = |lead: f64| {
            let ladder = refit(&[1000, 1200, 1400], &[200.0, f64::INFINITY], &[(1200, 1200.0 + lead)]);
            ladder[1..].split(',').next().unwrap().parse::<f64>().unwrap()
        };
        assert!(first(100.0) < first(0.0) && first(0.0) < first(-100.0));
    }
}
