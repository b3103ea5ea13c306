//! `passant-lab fit-wdl`: fits the win/draw/loss model to the scores and results of Passant's own games.

use std::fs::File;
use std::io::{Write, stdout};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use passant::lab::notation::{Letters, Reader, Record};
use passant::lab::rules::Position;
use passant::lab::score::{CENTIPAWNS_PER_PAWN, ScoreModel, WinModel};

/// Scores beyond this many centipawns say nothing about the curve.
const MAX_CENTIPAWNS: f64 = 400.0;
const BAND_CENTIPAWNS: f64 = 50.0;

/// Fit the win/draw/loss model, and check it on the third of the games that the fit leaves out
#[derive(clap::Args)]
pub struct Args {
    /// Games of this build against itself, from `passant match`
    #[arg(required = true)]
    games: Vec<PathBuf>,
}

/// A position, seen from White's side.
struct Sample {
    score: f64,
    material: usize,
    /// 1 for a win, 0 for a draw, -1 for a loss.
    result: i8,
}

/// The midpoints and then the spreads, each for an ending and for an opening.
type Parameters = [f64; 4];

impl Sample {
    fn model(&self, [a, b, c, d]: Parameters) -> WinModel {
        ScoreModel { midpoint: [a, b], spread: [c, d] }.at(self.material)
    }

    fn likelihood(&self, parameters: Parameters) -> f64 {
        let [win, loss] = [self.score, -self.score].map(|score| self.model(parameters).win_chance(score));
        [loss, 1.0 - win - loss, win][(self.result + 1) as usize].max(1e-9)
    }
}

fn samples(record: &Record) -> Vec<Sample> {
    let result = match record.winner() {
        Some(winner) => winner.fold_wb(1, -1),
        None if record.is_drawn() => 0,
        None => return Vec::new(),
    };
    let sample = |(position, comment): (&Position, &String)| {
        let pawns: f64 = comment.strip_prefix("[%eval ")?.split([',', ']']).next()?.parse().ok()?;
        // The games show scores through the model that this build has.
        let score = pawns * WinModel::for_material(position.material()).midpoint;
        (CENTIPAWNS_PER_PAWN * pawns.abs() <= MAX_CENTIPAWNS).then_some(Sample {
            score,
            material: position.material(),
            result,
        })
    };
    record.commented_positions().filter_map(sample).collect()
}

/// Maximum likelihood, by stepping along each parameter in ever smaller steps.
fn fit(samples: &[Sample]) -> Parameters {
    let merit = |parameters| samples.iter().map(|sample| sample.likelihood(parameters).ln()).sum::<f64>();
    let mut best = [200.0, 200.0, 80.0, 80.0];
    for step in [32.0, 8.0, 2.0, 1.0] {
        loop {
            let neighbours = (0..8)
                .map(|way| std::array::from_fn(|i| best[i] + if i == way / 2 { [step, -step][way % 2] } else { 0.0 }));
            let scored = neighbours
                .filter(|next: &Parameters| next.iter().all(|value| (1.0..5000.0).contains(value)))
                .map(|next| (merit(next), next));
            match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((better, next)) if better > merit(best) => best = next,
                _ => break,
            }
        }
    }
    best
}

/// Adds the samples of a file's games to `fitted`, but those of every third pair to `held_out`.
fn gather(path: &Path, fitted: &mut Vec<Sample>, held_out: &mut Vec<Sample>) -> Result<()> {
    for (number, entry) in Reader::new(File::open(path)?, Letters::default()).enumerate() {
        let record = entry?.into_sound()?;
        if number / 2 % 3 == 2 { &mut *held_out } else { &mut *fitted }.extend(samples(&record));
    }
    Ok(())
}

pub fn run(args: &Args) -> Result<()> {
    let (mut fitted, mut held_out) = (Vec::new(), Vec::new());
    for path in &args.games {
        gather(path, &mut fitted, &mut held_out).with_context(|| format!("cannot read {}", path.display()))?;
    }
    ensure!(!fitted.is_empty(), "no game has both scores and a result");
    let parameters = fit(&fitted);
    writeln!(
        stdout(),
        "midpoint: {:?}, spread: {:?}, from {} positions",
        &parameters[..2],
        &parameters[2..],
        fitted.len()
    )?;
    writeln!(stdout(), "lead (cp)  positions  predicted  actual")?;
    for band in 0..(MAX_CENTIPAWNS / BAND_CENTIPAWNS) as usize {
        let lead = |sample: &Sample| CENTIPAWNS_PER_PAWN * sample.score.abs() / sample.model(parameters).midpoint;
        let inside: Vec<&Sample> =
            held_out.iter().filter(|sample| (lead(sample) / BAND_CENTIPAWNS) as usize == band).collect();
        let percent = |value: &dyn Fn(&Sample) -> f64| {
            100.0 * inside.iter().map(|sample| value(sample)).sum::<f64>() / inside.len().max(1) as f64
        };
        let predicted = percent(&|sample| sample.model(parameters).win_chance(sample.score.abs()));
        let actual = percent(&|sample| f64::from(f64::from(sample.result) == sample.score.signum()));
        writeln!(
            stdout(),
            "{:8}+  {:9}  {predicted:8.1}%  {actual:5.1}%",
            band as f64 * BAND_CENTIPAWNS,
            inside.len()
        )?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fit_recovers_the_model_that_made_the_results() {
        let (truth, mut rng) = ([260.0, 170.0, 60.0, 100.0], fastrand::Rng::with_seed(1));
        let draw = |_| {
            let mut sample = Sample { score: rng.i32(-500..500).into(), material: rng.usize(16..=78), result: 0 };
            let (luck, model) = (rng.f64(), sample.model(truth));
            sample.result = i8::from(luck < model.win_chance(sample.score))
                - i8::from(1.0 - luck < model.win_chance(-sample.score));
            sample
        };
        let found = fit(&(0..20_000).map(draw).collect::<Vec<_>>());
        assert!(found.iter().zip(truth).all(|(found, truth)| (found - truth).abs() < 10.0), "{found:?}");
    }
}
