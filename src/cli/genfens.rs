//! `passant "genfens N seed S book None" quit`, in the form that OpenBench uses.

use std::io::{Write, stdout};

use anyhow::{Context, Result, bail, ensure};
use fastrand::Rng;

use crate::engine::{Engine, Event, Limits};
use crate::notation::{read_games, read_text_file};
use crate::rules::Game;
use crate::score::Evaluation;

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

fn read_book(path: &str) -> Result<Vec<Game>> {
    let book =
        read_games(&read_text_file(path.as_ref())?).map(|record| Ok(record?.game)).collect::<Result<Vec<_>>>()?;
    ensure!(!book.is_empty(), "it holds no opening");
    Ok(book)
}

fn random_opening(book: &[Game], rng: &mut Rng) -> Option<Game> {
    let (mut game, plies) =
        rng.choice(book).map_or((Game::default(), RANDOM_PLIES), |game| (game.clone(), RANDOM_PLIES_AFTER_BOOK));
    for _ in 0..rng.u8(plies) {
        game.push(rng.choice(game.position().legal_moves())?);
    }
    (!game.is_over_or_claimable()).then_some(game)
}

pub fn run(args: &Args) -> Result<()> {
    let seed = args.word_after("seed").map_or(Ok(0), str::parse).context("the seed must be a whole number")?;
    let path = args.word_after("book").filter(|&path| path != "None");
    let book = path.map_or(Ok(Vec::new()), |path| read_book(path).with_context(|| format!("cannot use {path}")))?;
    let (mut rng, (mut engine, events)) = (Rng::with_seed(seed), Engine::new()?);
    let mut is_balanced = |game: &Game| {
        engine.go(game.clone(), Limits::nodes(CHECK_NODES));
        let search = events.iter().take_while(|event| !matches!(event, Event::BestMove { .. }));
        let score = search
            .filter_map(|event| if let Event::Lines(lines, _) = event { Some(lines[0].score) } else { None })
            .last();
        matches!(score, Some(Evaluation::Centipawns(centipawns)) if centipawns.abs() <= MAX_CENTIPAWNS)
    };
    for _ in 0..args.count {
        let Some(game) = (0..MAX_ATTEMPTS).filter_map(|_| random_opening(&book, &mut rng)).find(&mut is_balanced)
        else {
            bail!("the book leads to no balanced opening");
        };
        writeln!(stdout(), "info string genfens {}", game.fen())?;
    }
    Ok(())
}
