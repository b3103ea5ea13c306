//! `passant spsa`, in a build with the `tune` feature.

use std::io::{Write, stdout};

use anyhow::Result;

use crate::engine::search::params::TUNABLES;

/// OpenBench's usual choices: a last step of a twentieth of the range, and this last learning rate.
const STEPS_IN_RANGE: f64 = 20.0;
const FINAL_RATE: f64 = 0.002;

pub fn run() -> Result<()> {
    for tunable in TUNABLES {
        let (min, max) = (tunable.range.start(), tunable.range.end());
        // A step below a half would round away to nothing.
        let step = (f64::from(max - min) / STEPS_IN_RANGE).max(0.5);
        writeln!(stdout(), "{}, int, {}, {min}, {max}, {step}, {FINAL_RATE}", tunable.name, tunable.default)?;
    }
    Ok(())
}
