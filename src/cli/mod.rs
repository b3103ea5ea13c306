//! The command line: one file for each command.

#[cfg(feature = "tools")]
mod analyse;
mod bench;
#[cfg(feature = "tools")]
mod book;
#[cfg(feature = "tools")]
mod checkers;
#[cfg(feature = "tools")]
mod completions;
#[cfg(feature = "tools")]
mod diagram;
mod genfens;
#[cfg(feature = "tools")]
mod input;
#[cfg(feature = "tools")]
mod judge;
#[cfg(feature = "tools")]
mod man;
#[cfg(feature = "tools")]
mod matches;
#[cfg(feature = "tools")]
mod output;
mod perft;
#[cfg(feature = "tools")]
mod picking;
#[cfg(feature = "tools")]
mod play;
#[cfg(feature = "tools")]
mod review;
#[cfg(feature = "tools")]
mod searching;
#[cfg(feature = "tune")]
mod spsa;
#[cfg(feature = "tools")]
mod terminal_game;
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
    #[cfg(feature = "tools")]
    Analyse(analyse::Args),
    #[cfg(feature = "tools")]
    Review(review::Args),
    #[cfg(feature = "tools")]
    Diagram(diagram::Args),
    Bench(bench::Args),
    Perft(perft::Args),
    #[cfg(feature = "tools")]
    Judge(judge::Args),
    #[cfg(feature = "tools")]
    Match(Box<matches::Args>),
    #[cfg(feature = "tools")]
    Book(book::Args),
    #[cfg(feature = "tools")]
    Play(play::Args),
    #[cfg(feature = "tools")]
    Checkers(checkers::Args),
    Genfens(genfens::Args),
    #[cfg(feature = "tools")]
    Completions(completions::Args),
    /// Print the manual page, in roff
    #[cfg(feature = "tools")]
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
    // Without it, a signal only leaves a half-written file for the next run to remove.
    let _ = crate::system::interrupt::listen();
    let result = match Cli::parse_from(arguments()).command {
        None => crate::engine::uci::run().map_err(anyhow::Error::from),
        #[cfg(feature = "tools")]
        Some(Command::Analyse(args)) => analyse::run(&args),
        #[cfg(feature = "tools")]
        Some(Command::Review(args)) => review::run(&args),
        #[cfg(feature = "tools")]
        Some(Command::Diagram(args)) => diagram::run(&args),
        Some(Command::Bench(args)) => bench::run(&args),
        Some(Command::Perft(args)) => perft::run(&args),
        #[cfg(feature = "tools")]
        Some(Command::Judge(args)) => judge::run(&args),
        #[cfg(feature = "tools")]
        Some(Command::Match(args)) => matches::run(&args),
        #[cfg(feature = "tools")]
        Some(Command::Book(args)) => book::run(&args),
        #[cfg(feature = "tools")]
        Some(Command::Play(args)) => play::run(args),
        #[cfg(feature = "tools")]
        Some(Command::Checkers(args)) => checkers::run(&args),
        Some(Command::Genfens(args)) => genfens::run(&args),
        #[cfg(feature = "tools")]
        Some(Command::Completions(args)) => completions::run(&args),
        #[cfg(feature = "tools")]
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
