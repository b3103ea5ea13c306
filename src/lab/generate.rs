//! `passant-lab generate`: labelled positions, in shards that are named by their seed.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use fearless_simd::{Level, dispatch};
use passant::lab::nnue::Network;
use passant::lab::notation::read_openings;
use passant::lab::rules::Position;
use passant::lab::rules::unstable::GameInternals;
use passant::lab::tablebase::Tablebases;
use rayon::prelude::*;

use crate::noisy::NoisyPlayer;
use crate::sampling::Sampler;
use crate::self_play::{self, Player};
use crate::shard::{self, Record};
use crate::teacher::{Labeller, Teacher};
use crate::trees;

const CHESS960_ONE_IN: u8 = 12;
/// The usual start needs more random moves than the others, to give as many different games.
const RANDOM_PLIES: Range<u8> = 0..3;
const RANDOM_PLIES_FROM_USUAL_START: Range<u8> = 4..9;

/// Generate labelled positions. Shards that exist are skipped, so a stopped run resumes
#[derive(clap::Args)]
pub struct Args {
    /// The teacher's network file. Every source but self-play needs it
    #[arg(long)]
    teacher: Option<PathBuf>,
    /// The folder for the shards
    #[arg(long)]
    out: PathBuf,
    /// Where the positions come from
    #[arg(long, value_enum, default_value = "noisy")]
    source: Source,
    /// The network that plays, for trees and self-play [default: the embedded one]
    #[arg(long)]
    network: Option<PathBuf>,
    /// Nodes a move, for self-play
    #[arg(long, default_value_t = 5000, value_parser = clap::value_parser!(u64).range(1..=10_000_000))]
    nodes: u64,
    /// Folders of Syzygy tables that decide self-play games
    #[arg(long)]
    syzygy: Option<String>,
    /// How many shards to make
    #[arg(long)]
    shards: u32,
    /// The seed of the first shard; the rest count up from it
    #[arg(long, default_value_t = 0)]
    first_seed: u32,
    /// Positions in each shard
    #[arg(long, default_value_t = 1 << 20)]
    shard_size: u32,
    /// Files of openings in FEN, EPD or PGN. Each file is drawn from equally often
    #[arg(long)]
    book: Vec<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Source {
    /// Noisy games of the teacher against itself
    Noisy,
    /// Passant's own search trees
    Trees,
    /// Passant's own games, labelled by its search and their results
    SelfPlay,
}

fn read_book(path: &Path) -> Result<Vec<Position>> {
    read_openings(path, |game| Ok(game.position().clone())).with_context(|| format!("cannot use {}", path.display()))
}

/// A book position, or now and then a double Chess960 start, with a few random moves played.
fn start(books: &[Vec<Position>], rng: &mut Rng) -> Position {
    let (mut position, random_plies) = match rng.choice(books) {
        _ if rng.u8(..CHESS960_ONE_IN) == 0 => (
            Position::chess960(rng.u32(..Position::CHESS960_STARTS), rng.u32(..Position::CHESS960_STARTS)),
            RANDOM_PLIES,
        ),
        Some(book) => (book[rng.usize(..book.len())].clone(), RANDOM_PLIES),
        None => (Position::default(), RANDOM_PLIES_FROM_USUAL_START),
    };
    for _ in 0..rng.u8(random_plies) {
        let mut moves = position.legal_moves();
        moves.retain(|&mut mv| position.wins_exchange(mv, 0));
        if let Some(&mv) = rng.choice(moves.as_slice()) {
            position.play(mv);
        }
    }
    position
}

struct Generator {
    teacher: Option<Teacher>,
    tablebases: Option<Tablebases>,
    network: Arc<Network>,
    books: Vec<Vec<Position>>,
}

impl Generator {
    /// The same seed always gives the same shard.
    fn shard(&self, args: &Args, seed: u32) -> Result<Vec<Record>> {
        let (rng, size) = (&mut Rng::with_seed(u64::from(seed) | (args.source as u64) << 32), args.shard_size as usize);
        let mut records = Vec::new();
        if let Source::SelfPlay = args.source {
            let mut player = Player::new(&self.network, args.nodes)?;
            while records.len() < size {
                self_play::play_game(&mut player, start(&self.books, rng), self.tablebases.as_ref(), &mut records);
            }
        } else {
            let teacher = self.teacher.as_ref().context("this source needs --teacher")?;
            let sampler = &mut Sampler { labeller: Labeller::new(teacher), records: &mut records };
            let mut player = Player::new(&self.network, trees::SOFT_NODES)?;
            while sampler.records.len() < size {
                let start = start(&self.books, rng);
                match args.source {
                    Source::Trees => trees::play_game(&mut player, start, sampler, rng),
                    _ => dispatch!(Level::new(), simd => NoisyPlayer { simd, sampler, rng }.play_game(start)),
                }
            }
        }
        records.truncate(size);
        rng.shuffle(&mut records);
        Ok(records)
    }
}

pub fn run(args: &Args) -> Result<()> {
    let open = |path: &Path| Network::open(path).with_context(|| format!("cannot load {}", path.display()));
    let generator = Generator {
        teacher: args.teacher.as_deref().map(Teacher::open).transpose()?,
        tablebases: args.syzygy.as_deref().map(Tablebases::open),
        network: args.network.as_deref().map(open).transpose()?.map_or_else(Network::embedded, Arc::new),
        books: args.book.iter().map(|path| read_book(path)).collect::<Result<_>>()?,
    };
    ensure!(generator.tablebases.as_ref().is_none_or(|tables| tables.files() > 0), "--syzygy names no tablebase files");
    std::fs::create_dir_all(&args.out).with_context(|| format!("cannot create {}", args.out.display()))?;
    let name = match args.source {
        Source::Noisy => "noisy",
        Source::Trees => "trees",
        Source::SelfPlay => "self-play",
    };
    let progress = crate::progress_bar(args.shards.into(), "shards");
    (args.first_seed..args.first_seed.saturating_add(args.shards)).par_bridge().try_for_each(|seed| {
        let path = args.out.join(format!("{name}-{seed:06}.{}", shard::EXTENSION));
        if !path.exists() {
            shard::write(&path, &generator.shard(args, seed)?)?;
        }
        progress.inc(1);
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[ignore = "needs PASSANT_TEACHER"]
    fn a_lost_shard_is_made_again_the_same_and_the_others_are_left_alone() {
        for source in [Source::Noisy, Source::Trees, Source::SelfPlay] {
            let (folder, teacher) =
                (tempfile::tempdir().unwrap(), Some(std::env::var("PASSANT_TEACHER").unwrap().into()));
            let args = Args {
                teacher,
                out: folder.path().into(),
                source,
                network: None,
                nodes: 200,
                syzygy: None,
                shards: 2,
                first_seed: 7,
                shard_size: 3000,
                book: Vec::new(),
            };
            run(&args).unwrap();
            let paths: Vec<PathBuf> =
                std::fs::read_dir(&args.out).unwrap().map(|entry| entry.unwrap().path()).collect();
            let read = |index: usize| std::fs::read(&paths[index]).unwrap();
            let lost = read(0);
            assert!(shard::Shard::open(&paths[0]).unwrap().len == 3000 && lost != read(1));
            std::fs::remove_file(&paths[0]).unwrap();
            std::fs::write(&paths[1], "kept").unwrap();
            run(&args).unwrap();
            assert!(read(0) == lost && read(1) == b"kept");
        }
    }
}
