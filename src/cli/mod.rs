//! The command line: one file for each command.

mod bench;
mod input;
mod judge;
mod matches;
mod perft;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

/// A strong, readable chess engine. With no command it speaks UCI, for Cute Chess, Arena and the like
#[derive(Parser)]
#[command(name = "passant", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    Bench(bench::Args),
    Perft(perft::Args),
    Judge(judge::Args),
    Match(Box<matches::Args>),
}

/// Writes to standard error. Unlike `eprintln!`, it does not panic when that is closed.
fn complain(text: &str) {
    let _ = writeln!(io::stderr(), "{text}");
}

/// Runs the `passant` program. Exit status: 0, 1 for bad input, 2 for bad usage.
pub fn main() -> ExitCode {
    let result = match Cli::parse().command {
        None => crate::uci::run().map_err(anyhow::Error::from),
        Some(Command::Bench(args)) => bench::run(&args),
        Some(Command::Perft(args)) => perft::run(&args),
        Some(Command::Judge(args)) => judge::run(&args),
        Some(Command::Match(args)) => matches::run(&args),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever was reading has seen enough, as with `| head`.
        Err(error)
            if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            complain(&format!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}
