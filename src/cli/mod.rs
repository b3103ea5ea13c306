//! The command line: one file for each command.

mod analyse;
mod bench;
mod book;
mod completions;
mod diagram;
mod genfens;
mod input;
mod judge;
mod man;
mod matches;
mod perft;
mod play;
mod review;
mod searching;
#[cfg(feature = "tune")]
mod spsa;
mod text;

use std::ffi::OsString;
use std::io;
use std::process::ExitCode;

use clap::Parser;

use self::text::complain;

/// A strong, readable chess engine. With no command it speaks UCI, for Cute Chess, Arena and the like
#[derive(Parser)]
#[command(name = "passant", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    Analyse(analyse::Args),
    Review(review::Args),
    Diagram(diagram::Args),
    Bench(bench::Args),
    Perft(perft::Args),
    Judge(judge::Args),
    Match(Box<matches::Args>),
    Book(book::Args),
    Play(play::Args),
    Genfens(genfens::Args),
    Completions(completions::Args),
    /// Print the manual page, in roff
    Man,
    /// List the search's parameters in OpenBench's SPSA format
    #[cfg(feature = "tune")]
    Spsa,
}

/// OpenBench passes `genfens` and all its words as one argument.
fn arguments() -> Vec<OsString> {
    let mut arguments: Vec<OsString> = std::env::args_os().collect();
    if let Some(command) =
        arguments.get(1).and_then(|first| first.to_str()).filter(|first| first.starts_with("genfens "))
    {
        let words: Vec<OsString> = command.split_whitespace().map(OsString::from).collect();
        arguments.splice(1..2, words);
    }
    arguments
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// Runs the `passant` program. Exit status: 0, 1 for bad input, 2 for bad usage.
pub fn main() -> ExitCode {
    let result = match Cli::parse_from(arguments()).command {
        None => crate::uci::run().map_err(anyhow::Error::from),
        Some(Command::Analyse(args)) => analyse::run(&args),
        Some(Command::Review(args)) => review::run(&args),
        Some(Command::Diagram(args)) => diagram::run(&args),
        Some(Command::Bench(args)) => bench::run(&args),
        Some(Command::Perft(args)) => perft::run(&args),
        Some(Command::Judge(args)) => judge::run(&args),
        Some(Command::Match(args)) => matches::run(&args),
        Some(Command::Book(args)) => book::run(&args),
        Some(Command::Play(args)) => play::run(&args),
        Some(Command::Genfens(args)) => genfens::run(&args),
        Some(Command::Completions(args)) => completions::run(&args),
        Some(Command::Man) => man::run(),
        #[cfg(feature = "tune")]
        Some(Command::Spsa) => spsa::run(),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever was reading has seen enough, as with `| head`.
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            format!("error: {error:#}").lines().for_each(complain);
            ExitCode::FAILURE
        }
    }
}
