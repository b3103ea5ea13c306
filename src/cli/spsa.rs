//! `passant spsa`, in a build with the `tune` feature.

use std::io::{Write, stdout};

use anyhow::Result;

use crate::engine::search::params::TUNABLES;

/// A last push of an eighth of the range is more than OpenBench's usual twentieth, so that thousands of games show what
/// would otherwise take tens of thousands.
const STEPS_IN_RANGE: f64 = 8.0;
const FINAL_RATE: f64 = 0.003;

pub fn run() -> Result<()> {
    for tunable in TUNABLES {
        let (min, max) = (tunable.range.start(), tunable.range.end());
        // A step below a half would round away to nothing.
        let step = (f64::from(max - min) / STEPS_IN_RANGE).max(0.5);
        writeln!(stdout(), "{}, int, {}, {min}, {max}, {step}, {FINAL_RATE}", tunable.name, tunable.default)?;
    }
    Ok(())
}
