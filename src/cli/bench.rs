//! `passant bench`

use std::io::{Write, stdout};

use anyhow::{Context, Result};

use crate::engine::nnue::Network;
use crate::engine::search::Signals;
use crate::engine::{bench, instruction_sets};

/// Run a fixed search, and print its node count and speed
#[derive(clap::Args)]
pub struct Args {
    /// The depth to search each position to
    #[arg(long, default_value_t = bench::DEFAULT_DEPTH)]
    depth: u8,
    /// The instruction set to use: sse2, sse4.2, avx2, avx512 or neon [default: the best that this CPU has]
    #[arg(long)]
    simd: Option<String>,
}

pub fn run(args: &Args) -> Result<()> {
    let sets = instruction_sets();
    let available = sets.iter().map(|&(name, _)| name).collect::<Vec<_>>().join(" ");
    let chosen = sets.iter().rfind(|(name, _)| args.simd.as_ref().is_none_or(|wanted| wanted == name));
    let &(name, level) = chosen.with_context(|| format!("--simd must be one that this CPU has: {available}"))?;
    writeln!(stdout(), "Using {name}, of: {available}")?;
    let statistics = bench::run(&Network::embedded(), level, args.depth, &Signals::new(false))?;
    Ok(writeln!(stdout(), "{}", bench::summary(&statistics))?)
}
