//! `passant perft`

use std::io::{Write, stdout};

use anyhow::{Context, Result};

use crate::chess::notation::{parse_fen, write_perft};
use crate::chess::rules::Game;

/// Count the move sequences of a given length, by first move
#[derive(clap::Args)]
pub struct Args {
    /// Plies to count to
    #[arg(value_parser = clap::value_parser!(u8).range(..=64))]
    depth: u8,
    /// The position [default: the usual start]
    #[arg(long)]
    fen: Option<String>,
}

pub fn run(args: &Args) -> Result<()> {
    let (position, repairs) = args.fen.as_deref().map(parse_fen).transpose().context("--fen")?.unwrap_or_default();
    repairs.iter().for_each(|repair| super::complain(&format!("--fen: {repair}")));
    let table = write_perft(&Game::starting_at(position), args.depth, &|| false);
    Ok(writeln!(stdout(), "{}", table.unwrap_or_default())?)
}
