//! `passant book`

mod build;
mod selection;
mod show;
mod survey;

use anyhow::Result;

use super::input::{Item, Reading, Source, Tally};
use crate::chess::rules::Game;

/// Make a Polyglot opening book, or list a position's moves in one
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Build(build::Args),
    Show(show::Args),
}

pub fn run(args: &Args) -> Result<()> {
    match &args.command {
        Command::Build(build) => build.run(),
        Command::Show(show) => show.run(),
    }
}

/// Passes on each game of `input`. A bad one is named, counted and skipped.
fn each_game(
    input: &str,
    reading: &Reading,
    tally: &mut Tally,
    mut take: impl FnMut(Item) -> Result<()>,
) -> Result<()> {
    for item in Source::of(input).items(reading) {
        let item = item?;
        tally.count(&item);
        if item.entry.fault.is_none() {
            take(item)?;
        }
    }
    Ok(())
}

fn each_position(input: Option<&str>, reading: &Reading, mut take: impl FnMut(Game) -> Result<()>) -> Result<()> {
    let Some(input) = input else { return take(Game::default()) };
    let mut tally = Tally::default();
    each_game(input, reading, &mut tally, |item| take(item.entry.record.game))?;
    tally.conclude("read")
}
