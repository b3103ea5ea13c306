//! `passant "genfens N seed S book None" quit`, in the form that OpenBench uses.

use std::io::{Write, stdout};

use anyhow::{Context, Result};
use crossbeam_channel::never;
use fastrand::Rng;

use crate::chess::notation::read_openings;
use crate::chess::rules::Game;
use crate::engine::Limits;
use crate::engine::analyst::{Analyst, Equipment};
use crate::engine::score::Evaluation;

const RANDOM_PLIES: std::ops::RangeInclusive<u8> = 8..=9;
const RANDOM_PLIES_AFTER_BOOK: std::ops::RangeInclusive<u8> = 2..=3;
const CHECK_NODES: u64 = 5000;
/// An opening with a larger lead than this is already decided.
const MAX_CENTIPAWNS: i32 = 200;
const MAX_ATTEMPTS: usize = 1000;

/// Print random, roughly balanced openings, for OpenBench's data generation
#[derive(clap::Args)]
pub struct Args {
    /// How many
    count: u64,
    /// `seed S`, and `book FILE` or `book None`. Other words are ignored
    words: Vec<String>,
}

impl Args {
    fn word_after(&self, key: &str) -> Option<&str> {
        self.words.iter().skip_while(|&word| word != key).nth(1).map(String::as_str)
    }
}

fn random_opening(book: &[Game], rng: &mut Rng) -> Option<Game> {
    let (mut game, plies) =
        rng.choice(book).map_or((Game::default(), RANDOM_PLIES), |game| (game.clone(), RANDOM_PLIES_AFTER_BOOK));
    for _ in 0..rng.u8(plies) {
        game.push(rng.choice(game.position().legal_moves())?);
    }
    (!game.is_over_or_claimable()).then_some(game)
}

fn is_balanced(analyst: &mut Analyst, game: &Game) -> bool {
    let findings = analyst.search(game, &Limits::nodes(CHECK_NODES), |_| {});
    let score = findings.lines.first().map(|line| line.score);
    matches!(score, Some(Evaluation::Centipawns(centipawns)) if centipawns.abs() <= MAX_CENTIPAWNS)
}

pub fn run(args: &Args) -> Result<()> {
    let seed = args.word_after("seed").map_or(Ok(0), str::parse).context("the seed must be a whole number")?;
    let book = match args.word_after("book") {
        None | Some("None") => Vec::new(),
        Some(path) => read_openings(path.as_ref(), Ok).with_context(|| format!("cannot use {path}"))?,
    };
    let mut rng = Rng::with_seed(seed);
    let mut analyst = Analyst::new(&Equipment { settings: Vec::new(), interrupt: never(), notify: super::complain })?;
    for _ in 0..args.count {
        let mut attempts = (0..MAX_ATTEMPTS).filter_map(|_| random_opening(&book, &mut rng));
        let game = attempts.find(|game| is_balanced(&mut analyst, game));
        writeln!(stdout(), "info string genfens {}", game.context("the book leads to no balanced opening")?.fen())?;
    }
    Ok(())
}
