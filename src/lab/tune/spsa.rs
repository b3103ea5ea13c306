//! Simultaneous perturbation (SPSA): push every parameter up or down at random, play that against its mirror image, and
//! step towards the winner.

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

/// Spall's exponents, by which the push and the step shrink over a run.
const PUSH_DECAY: f64 = 0.101;
const STEP_DECAY: f64 = 0.602;
/// The first steps are as small as if this part of a run had gone before.
const WARM_START: f64 = 0.1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    pub value: f64,
    min: f64,
    max: f64,
    /// The push, and the part of it that one game moves the value by, at the end of the run.
    last_push: f64,
    last_rate: f64,
}

impl Parameter {
    /// From a line of `passant spsa`.
    pub fn parse(line: &str) -> Result<Self> {
        let fields: Vec<&str> = line.split(", ").collect();
        let [name, "int", value, min, max, push, rate] = fields[..] else { bail!("{line:?} is not a parameter") };
        let number = |text: &str| text.parse().with_context(|| format!("{line:?} is not a parameter"));
        Ok(Self {
            name: name.to_owned(),
            value: number(value)?,
            min: number(min)?,
            max: number(max)?,
            last_push: number(push)?,
            last_rate: number(rate)?,
        })
    }
}

/// A run, and all that it needs to resume.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Spsa {
    pub parameters: Vec<Parameter>,
    pub pairs: usize,
    pub pairs_played: usize,
}

impl Spsa {
    /// Makes one step of `pairs` pairs of games. `play` gets both sides' values, and returns the first's wins less losses.
    pub fn step(&mut self, pairs: usize, play: impl FnOnce([Vec<i32>; 2]) -> Result<i32>) -> Result<()> {
        let mut rng = fastrand::Rng::with_seed(self.pairs_played as u64);
        let progress = (self.pairs_played + pairs) as f64 / self.pairs as f64;
        let (push, step) =
            (progress.powf(-PUSH_DECAY), ((WARM_START + progress) / (WARM_START + 1.0)).powf(-STEP_DECAY));
        let signs: Vec<f64> = self.parameters.iter().map(|_| if rng.bool() { 1.0 } else { -1.0 }).collect();
        let sides = [1.0, -1.0].map(|side| {
            // Rounding at random lets a fraction of a small number count.
            let pushed = |(parameter, sign): (&Parameter, &f64)| {
                let value = parameter.value + side * sign * push * parameter.last_push;
                (value + rng.f64()).floor().clamp(parameter.min, parameter.max) as i32
            };
            self.parameters.iter().zip(&signs).map(pushed).collect()
        });
        let lead = f64::from(play(sides)?);
        for (parameter, sign) in self.parameters.iter_mut().zip(signs) {
            let change = sign * lead * parameter.last_rate * parameter.last_push * step / push;
            parameter.value = (parameter.value + change).clamp(parameter.min, parameter.max);
        }
        self.pairs_played += pairs;
        Ok(())
    }

    /// `source`, the text of `params.rs`, with the tuned values in place of the old.
    pub fn written_into(&self, source: &str) -> Result<String> {
        self.parameters.iter().try_fold(source.to_owned(), |source, Parameter { name, value, .. }| {
            let declared = source.split_once(&format!(" {name} = "));
            let around = declared.and_then(|(before, rest)| Some((before, rest.split_once(" in ")?.1)));
            let (before, after) = around.with_context(|| format!("{name} is not declared there"))?;
            Ok(format!("{before} {name} = {} in {after}", value.round() as i32))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(lines: &[&str], pairs: usize) -> Spsa {
        Spsa { parameters: lines.iter().map(|line| Parameter::parse(line).unwrap()).collect(), pairs, pairs_played: 0 }
    }

    #[test]
    fn noisy_games_lead_to_the_best_values_within_the_ranges() {
        let mut spsa = run(&["a, int, 80, 0, 100, 5, 0.02", "b, int, 0, -50, 10, 3, 0.02"], 20_000);
        let mut rng = fastrand::Rng::with_seed(1);
        let strength = |values: &[i32]| -f64::from((values[0] - 30).pow(2) + (values[1] - 40).pow(2)) / 4000.0;
        while spsa.pairs_played < spsa.pairs {
            let play = |[first, second]: [Vec<i32>; 2]| {
                assert!(first[1].max(second[1]) <= 10);
                let chance = 0.5 + strength(&first) - strength(&second);
                Ok((0..2).map(|_| if rng.f64() < chance { 1 } else { -1 }).sum())
            };
            spsa.step(1, play).unwrap();
        }
        let [a, b] = [0, 1].map(|index| spsa.parameters[index].value);
        assert!((a - 30.0).abs() < 5.0 && b > 8.0, "{a} {b}");
    }

    #[test]
    fn a_step_that_is_interrupted_changes_nothing() {
        let start = || run(&["a, int, 8, 0, 9, 1, 0.1"], 10);
        let mut spsa = start();
        assert!(spsa.step(2, |_| bail!("interrupted")).is_err());
        assert_eq!(spsa, start());
    }

    #[test]
    fn only_the_named_values_are_rewritten() {
        let source = "    razor_base = 3 in 1..=6;\n    base = 221 in 100..=700;\n";
        let written = run(&["base, int, 300.6, 100, 700, 30, 0.002"], 1).written_into(source).unwrap();
        assert_eq!(written, source.replace("221", "301"));
        assert!(run(&["razor, int, 1, 0, 2, 1, 0.002"], 1).written_into(source).is_err());
    }
}
