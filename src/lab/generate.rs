//! `passant-lab generate`: labelled positions, in shards of whole games that are named by their seed.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use fastrand::Rng;
use fearless_simd::{Level as InstructionSet, dispatch};
use passant::lab::nnue::{Evaluator, Network};
use rayon::prelude::*;

use crate::noisy::NoisyPlayer;
use crate::shard::{self, Record};
use crate::starts::Starts;
use crate::teacher::{Labeller, Teacher};

/// Generate labelled positions. Shards that exist are skipped, so a stopped run resumes
#[derive(clap::Args)]
pub struct Args {
    /// The teacher's network file
    #[arg(long)]
    teacher: PathBuf,
    /// The folder for the shards
    #[arg(long)]
    out: PathBuf,
    /// The network that plays [default: the embedded one]
    #[arg(long)]
    network: Option<PathBuf>,
    /// Offer the teacher one in this many of the positions that the player evaluates
    #[arg(long, default_value_t = 8, value_parser = clap::value_parser!(u32).range(1..=1000))]
    sample_one_in: u32,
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

struct Generator {
    teacher: Teacher,
    network: Arc<Network>,
    starts: Starts,
}

impl Generator {
    /// The same seed always gives the same shard.
    fn shard(&self, args: &Args, seed: u32) -> Vec<Record> {
        let mut player = NoisyPlayer {
            evaluator: Evaluator::new(Arc::clone(&self.network)),
            labeller: Labeller::new(&self.teacher),
            sample_one_in: args.sample_one_in,
            rng: Rng::with_seed(seed.into()),
            records: Vec::new(),
        };
        while player.records.len() < args.shard_size as usize {
            let start = self.starts.draw(&mut player.rng);
            dispatch!(InstructionSet::new(), simd => player.play_game(simd, start));
        }
        player.records.truncate(args.shard_size as usize);
        player.rng.shuffle(&mut player.records);
        player.records
    }
}

pub fn run(args: &Args) -> Result<()> {
    let open = |path: &Path| Network::open(path).with_context(|| format!("cannot load {}", path.display()));
    let generator = Generator {
        teacher: Teacher::open(&args.teacher)?,
        network: args.network.as_deref().map(open).transpose()?.map_or_else(Network::embedded, Arc::new),
        starts: Starts::open(&args.book)?,
    };
    std::fs::create_dir_all(&args.out).with_context(|| format!("cannot create {}", args.out.display()))?;
    let progress = crate::progress_bar(args.shards.into(), "shards");
    (args.first_seed..args.first_seed.saturating_add(args.shards)).par_bridge().try_for_each(|seed| {
        let path = args.out.join(format!("{seed:06}.{}", shard::EXTENSION));
        if !path.exists() {
            shard::write(&path, &generator.shard(args, seed))?;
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
        let (folder, teacher) = (tempfile::tempdir().unwrap(), std::env::var("PASSANT_TEACHER").unwrap().into());
        let out = folder.path().into();
        let args = Args {
            teacher,
            out,
            network: None,
            sample_one_in: 8,
            shards: 2,
            first_seed: 7,
            shard_size: 3000,
            book: vec![],
        };
        run(&args).unwrap();
        let paths: Vec<PathBuf> = std::fs::read_dir(&args.out).unwrap().map(|entry| entry.unwrap().path()).collect();
        let read = |index: usize| std::fs::read(&paths[index]).unwrap();
        let lost = read(0);
        assert!(shard::Shard::open(&paths[0]).unwrap().len == 3000 && lost != read(1));
        std::fs::remove_file(&paths[0]).unwrap();
        std::fs::write(&paths[1], "kept").unwrap();
        run(&args).unwrap();
        assert!(read(0) == lost && read(1) == b"kept");
    }
}
