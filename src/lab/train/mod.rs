//! `passant-lab train`: fits a network to the labels in shards, on the CPU.

mod backprop;
mod checkpoint;
mod data;
mod model;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use bytemuck::Zeroable;
use passant::lab::nnue::{Network, Shape};
use passant::lab::storage::write_atomically;
use rayon::prelude::*;

use self::backprop::{Backprop, Gradients, WIDTH_STEP};
use self::data::{Dataset, SLICE};
use self::model::{Model, Step};
use crate::shard::Record;

const WARM_UP_STEPS: f32 = 200.0;
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(60);

/// Train a network. A run that finds its checkpoint (OUT with the extension `checkpoint`) resumes from it
#[derive(clap::Args)]
pub struct Args {
    /// Folders of shards. The first shard of the first folder is held out for validation
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// The network file to write
    #[arg(long)]
    out: PathBuf,
    /// Millions of samples to train on, in all
    #[arg(long)]
    samples: f64,
    /// Neurons in each accumulator: a multiple of 256
    #[arg(long, default_value_t = 1024)]
    width: usize,
    /// Sets of input weights, chosen by the king's square
    #[arg(long, value_enum, default_value = "10")]
    king_buckets: KingBuckets,
    /// Sets of output weights, chosen by the number of men
    #[arg(long, default_value_t = 8)]
    output_buckets: usize,
    /// Samples in each step: a multiple of 1024
    #[arg(long, default_value_t = 32_768)]
    batch: usize,
    /// The highest learning rate. It falls in a straight line to zero
    #[arg(long, default_value_t = 0.0015)]
    rate: f32,
    /// Start from this network and not from random weights
    #[arg(long)]
    init: Option<PathBuf>,
    /// Use only this many shards of each folder
    #[arg(long)]
    max_shards: Option<usize>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum KingBuckets {
    #[value(name = "1")]
    One,
    #[value(name = "6")]
    Six,
    #[value(name = "8")]
    Eight,
    #[value(name = "10")]
    Ten,
}

impl KingBuckets {
    /// Finest near home, where kings spend the middlegame.
    fn map(self) -> [u8; 32] {
        let ranks: [[u8; 4]; 6] = match self {
            Self::One => [[0; 4]; 6],
            Self::Six => [[0, 0, 1, 1], [2, 2, 3, 3], [4; 4], [4; 4], [5; 4], [5; 4]],
            Self::Eight => [[0, 0, 1, 2], [3, 3, 4, 4], [5, 5, 6, 6], [5, 5, 6, 6], [7; 4], [7; 4]],
            Self::Ten => [[0, 1, 2, 3], [4, 4, 5, 5], [6, 6, 7, 7], [8; 4], [8; 4], [9; 4]],
        };
        std::array::from_fn(|square| ranks[(square / 4).min(5)][square % 4])
    }
}

impl Args {
    fn shape(&self) -> Result<Shape> {
        let shape = Shape { width: self.width, king_map: self.king_buckets.map(), output_buckets: self.output_buckets };
        ensure!(self.width.is_multiple_of(WIDTH_STEP), "--width must be a multiple of {WIDTH_STEP}");
        shape.validate().context("cannot train such a network")?;
        Ok(shape)
    }

    fn first_model(&self, shape: Shape) -> Result<Model> {
        let Some(path) = &self.init else { return Model::random(shape, &mut fastrand::Rng::with_seed(1)) };
        let load = || Model::from_network(shape, &Network::open(path)?);
        load().with_context(|| format!("cannot start from {}", path.display()))
    }
}

pub fn run(args: &Args) -> Result<()> {
    let shape = args.shape()?;
    ensure!(args.batch > 0 && args.batch.is_multiple_of(SLICE), "--batch must be a multiple of {SLICE}");
    let steps = (args.samples * 1e6 / args.batch as f64).ceil() as usize;
    let mut data = Dataset::open(&args.data, args.max_shards.unwrap_or(usize::MAX))?;
    let validation = data.validation()?;
    let checkpoint = args.out.with_extension("checkpoint");
    let (mut model, first_step) = if checkpoint.exists() {
        checkpoint::load(&checkpoint, shape, args.batch)?
    } else {
        (args.first_model(shape)?, 0)
    };
    eprintln!("{} positions; steps {first_step} to {steps}", data.positions());

    let threads = rayon::current_num_threads();
    let mut workers = (0..threads).map(|_| Backprop::new(&shape)).collect::<Result<Vec<_>>>()?;
    let mut gradients = (0..threads).map(|_| Gradients::new(&shape)).collect::<Result<Vec<_>>>()?;
    let (mut batch, mut next_batch) = (vec![Record::zeroed(); args.batch], vec![Record::zeroed(); args.batch]);
    data.read_batch(first_step, &mut batch)?;
    let progress = crate::progress_bar(steps as u64, "steps").with_position(first_step as u64);
    let (mut loss, mut samples, mut since) = (0.0, 0, Instant::now());
    for number in first_step + 1..=steps {
        let shares = workers.par_iter_mut().zip(&mut gradients).zip(batch.par_chunks(args.batch.div_ceil(threads)));
        loss += shares.map(|((worker, gradients), records)| worker.run(&model, records, Some(gradients))).sum::<f64>();
        samples += args.batch;
        let rate = args.rate * (number as f32 / WARM_UP_STEPS).min(1.0) * (1.0 - (number - 1) as f32 / steps as f32);
        let optimise = || model.step(&mut gradients, Step { rate, number, batch: args.batch });
        rayon::join(optimise, || data.read_batch(number, &mut next_batch)).1?;
        std::mem::swap(&mut batch, &mut next_batch);
        progress.inc(1);

        if number == steps || since.elapsed() >= CHECKPOINT_INTERVAL {
            let held_out = workers[0].run(&model, &validation, None) / validation.len() as f64;
            let (mean, speed) = (loss / samples as f64, samples as f64 / since.elapsed().as_secs_f64());
            progress
                .suspend(|| eprintln!("step {number}: loss {mean:.6}, validation {held_out:.6}, {speed:.0} samples/s"));
            checkpoint::save(&checkpoint, &model, number, args.batch)?;
            (loss, samples, since) = (0.0, 0, Instant::now());
        }
    }
    progress.finish_and_clear();
    write_atomically(&args.out, &model.to_network()?.to_bytes())
        .with_context(|| format!("cannot write {}", args.out.display()))
}
