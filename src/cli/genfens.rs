//! `passant "genfens N seed S book None" quit`, in the form that OpenBench uses.

use std::io::{Write, stdout};
use std::ops::RangeInclusive;

use anyhow::{Context, Result, bail};
use crossbeam_channel::never;
use fastrand::Rng;

use crate::chess::notation::OpeningSampler;
use crate::chess::rules::Game;
use crate::engine::Limits;
use crate::engine::analyst::{Analyst, EngineConfig};
use crate::engine::score::Evaluation;

const RANDOM_PLIES: RangeInclusive<u8> = 8..=9;
const RANDOM_PLIES_AFTER_BOOK: RangeInclusive<u8> = 2..=3;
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
    #[arg(allow_hyphen_values = true)]
    words: Vec<String>,
}

impl Args {
    fn word_after(&self, key: &str) -> Option<&str> {
        self.words.iter().skip_while(|&word| word != key).nth(1).map(String::as_str)
    }
}

fn play_at_random(mut game: Game, plies: RangeInclusive<u8>, rng: &mut Rng) -> Option<Game> {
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

fn balanced_opening(book: Option<&OpeningSampler>, analyst: &mut Analyst, rng: &mut Rng) -> Result<Game> {
    for _ in 0..MAX_ATTEMPTS {
        let game = match book {
            Some(book) => book.draw(rng)?.and_then(|game| play_at_random(game, RANDOM_PLIES_AFTER_BOOK, rng)),
            None => play_at_random(Game::default(), RANDOM_PLIES, rng),
        };
        if let Some(game) = game.filter(|game| is_balanced(analyst, game)) {
            return Ok(game);
        }
    }
    bail!("it leads to no balanced opening")
}

pub fn run(args: &Args) -> Result<()> {
    let seed = args.word_after("seed").map_or(Ok(0), str::parse).context("the seed must be a whole number")?;
    let path = args.word_after("book").filter(|&path| path != "None");
    let complaint = || format!("cannot use {}", path.unwrap_or("the usual start"));
    let book = path.map(|path| OpeningSampler::open(path.as_ref())).transpose().with_context(complaint)?;
    let mut rng = Rng::with_seed(seed);
    let mut analyst =
        Analyst::new(&EngineConfig { settings: Vec::new(), interrupt: never(), notify: super::complain })?;
    for _ in 0..args.count {
        let game = balanced_opening(book.as_ref(), &mut analyst, &mut rng).with_context(complaint)?;
        writeln!(stdout(), "info string genfens {}", game.fen())?;
    }
    Ok(())
}
