//! Simultaneous perturbation (SPSA): push every parameter up or down at random, play that against its mirror image, and
//! step towards the winner.

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

/// Spall's exponents, by which the push and the step shrink over a run.
const PUSH_DECAY: f64 = 0.101;
const STEP_DECAY: f64 = 0.602;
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

/// One pair of games: a random push against its mirror image.
pub struct Trial {
    pub number: usize,
    /// The values of the first engine, and of the second.
    pub sides: [Vec<i32>; 2],
    /// What each value moves by, for each game that the first engine wins more than it loses.
    steps: Vec<f64>,
}

impl Spsa {
    /// The pair that has this `number` in the run, around the values so far. Several may be under way at once.
    pub fn trial(&self, number: usize) -> Trial {
        let mut rng = fastrand::Rng::with_seed(number as u64);
        // The first pairs are pushed and stepped as if part of the run had gone before.
        let progress = (WARM_START + number as f64 / self.pairs as f64) / (WARM_START + 1.0);
        let (push, step) = (progress.powf(-PUSH_DECAY), progress.powf(-STEP_DECAY));
        let mut trial = Trial { number, sides: Default::default(), steps: Vec::new() };
        for parameter in &self.parameters {
            let direction = if rng.bool() { parameter.last_push } else { -parameter.last_push };
            // Rounding at random lets a fraction of a small number count.
            let value = parameter.value + rng.f64();
            for (side, sign) in trial.sides.iter_mut().zip([1.0, -1.0]) {
                side.push((value + sign * direction * push).floor().clamp(parameter.min, parameter.max) as i32);
            }
            trial.steps.push(direction * parameter.last_rate * step / push);
        }
        trial
    }

    /// Steps towards the winner. `lead` is the first engine's wins less its losses.
    pub fn learn(&mut self, trial: &Trial, lead: i32) {
        for (parameter, step) in self.parameters.iter_mut().zip(&trial.steps) {
            parameter.value = (parameter.value + f64::from(lead) * step).clamp(parameter.min, parameter.max);
        }
        self.pairs_played += 1;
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
            let trial = spsa.trial(spsa.pairs_played);
            let [first, second] = &trial.sides;
            assert!(first[1].max(second[1]) <= 10);
            let chance = 0.5 + strength(first) - strength(second);
            spsa.learn(&trial, (0..2).map(|_| if rng.f64() < chance { 1 } else { -1 }).sum());
        }
        let [a, b] = [0, 1].map(|index| spsa.parameters[index].value);
        assert!((a - 30.0).abs() < 5.0 && b > 8.0, "{a} {b}");
    }

    #[test]
    fn every_pair_has_a_push_of_its_own_and_its_mirror_image() {
        let spsa = run(&["a, int, 50, 0, 100, 10, 0.1", "b, int, 50, 0, 100, 10, 0.1"], 100);
        let mut directions = std::collections::BTreeSet::new();
        for number in 0..30 {
            let [first, second] = spsa.trial(number).sides;
            assert!(first.iter().zip(&second).all(|(a, b)| (a + b - 100).abs() <= 1 && (a - b).abs() >= 20));
            directions.insert([first[0] > 50, first[1] > 50]);
        }
        assert_eq!(directions.len(), 4);
    }

    #[test]
    fn only_the_named_values_are_rewritten() {
        let source = "    razor_base = 3 in 1..=6;\n    base = 221 in 100..=700;\n";
        let written = run(&["base, int, 300.6, 100, 700, 30, 0.002"], 1).written_into(source).unwrap();
        assert_eq!(written, source.replace("221", "301"));
        assert!(run(&["razor, int, 1, 0, 2, 1, 0.002"], 1).written_into(source).is_err());
    }
}
