//! `passant-lab`: makes Passant's networks, tunes its search and measures its levels. `docs/network.md`,
//! `docs/development.md` and `docs/levels.md` say how.

// Vector loops index on purpose: see `nnue::lanes`.
#![allow(clippy::needless_range_loop)]

#[cfg(feature = "tools")]
mod calibrate;
mod fit_wdl;
mod generate;
mod noisy;
mod shard;
mod starts;
mod teacher;
mod train;
#[cfg(feature = "tools")]
mod tune;

use clap::Parser;
use indicatif::{ProgressBar, ProgressStyle};
use passant::lab::search::STACK_BYTES;

/// Passant's laboratory, for its developers. Its commands and flags may change
#[derive(Parser)]
#[command(name = "passant-lab", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Threads to use [default: one for each core]
    #[arg(long, global = true)]
    threads: Option<usize>,
}

#[derive(clap::Subcommand)]
enum Command {
    Generate(generate::Args),
    Train(train::Args),
    Starts(starts::Args),
    FitWdl(fit_wdl::Args),
    #[cfg(feature = "tools")]
    Calibrate(calibrate::Args),
    #[cfg(feature = "tools")]
    Tune(tune::Args),
}

fn progress_bar(length: u64, unit: &str) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{wide_bar} {pos}/{len} {msg}, {eta} left").expect("the template is valid");
    ProgressBar::new(length).with_style(style).with_message(unit.to_owned())
}

fn main() -> anyhow::Result<()> {
    let cli = Cli::parse();
    // The search recurses on the pool's own threads.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(cli.threads.unwrap_or(0)).stack_size(STACK_BYTES).build()?;
    pool.install(|| match &cli.command {
        Command::Generate(args) => generate::run(args),
        Command::Train(args) => train::run(args),
        Command::Starts(args) => starts::run(args),
        Command::FitWdl(args) => fit_wdl::run(args),
        #[cfg(feature = "tools")]
        Command::Calibrate(args) => calibrate::run(args),
        #[cfg(feature = "tools")]
        Command::Tune(args) => tune::run(args),
    })
}
