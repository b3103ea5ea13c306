//! `passant-lab train`: fits a network to the labels in shards, on the CPU.

mod adam;
mod backprop;
mod checkpoint;
mod data;
mod dense;
mod model;
mod rows;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use bytemuck::Zeroable;
use passant::lab::nnue::{Network, Shape};
use passant::lab::storage::write_atomically;
use rayon::prelude::*;

use self::backprop::{Backprop, Scales, Totals};
use self::data::{Dataset, SLICE};
use self::model::Model;
use crate::shard::Record;

/// The king buckets are finest near home, where kings spend the middlegame.
const KING_MAP: [u8; 32] = [
    0, 1, 2, 3, 4, 5, 6, 7, 8, 8, 9, 9, 10, 10, 11, 11, 12, 12, 13, 13, 12, 12, 13, 13, 14, 14, 15, 15, 14, 14, 15, 15,
];
const STACKS: usize = 8;
const WARM_UP_STEPS: f32 = 100.0;
/// `Scales::least_slope` over the mean slope. About half of the samples then go backward.
const LEAST_SLOPE: f64 = 1.5;
/// The root mean square of the gradients' bytes. Most are zero, and the rest need room above.
const GRADIENT_BYTE: f64 = 4.0;
const REPORT_INTERVAL: Duration = Duration::from_secs(60);
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(300);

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
    /// Millions of samples for which the rows stay tied, with batches half as large [default: a third of all]
    #[arg(long)]
    tied: Option<f64>,
    /// Neurons in each accumulator: a multiple of 256
    #[arg(long, default_value_t = 512)]
    width: usize,
    /// Samples in each step: a multiple of 2048
    #[arg(long, default_value_t = 32_768)]
    batch: usize,
    /// The highest learning rate. It falls in a straight line to zero
    #[arg(long, default_value_t = 0.002)]
    rate: f32,
    /// Start from this network, which may be narrower, and not from random weights
    #[arg(long)]
    init: Option<PathBuf>,
}

impl Args {
    /// The model, and the samples that it has seen.
    fn start(&self, checkpoint: &std::path::Path) -> Result<(Model, u64)> {
        let shape = Shape { width: self.width, king_map: KING_MAP, stacks: STACKS };
        shape.validate().context("cannot train such a network")?;
        match &self.init {
            _ if checkpoint.exists() => checkpoint::load(checkpoint, shape),
            None => Ok((Model::random(shape)?, 0)),
            Some(path) => {
                let load = || Ok::<_, anyhow::Error>((Model::from_network(shape, &Network::open(path)?)?, 0));
                load().with_context(|| format!("cannot start from {}", path.display()))
            }
        }
    }
}

/// Runs the passes over `records`, a share on each thread.
fn run_passes(passes: &mut [Backprop], model: &Model, records: &mut [Record], scales: Option<Scales>) -> Totals {
    let length = records.len().div_ceil(passes.len()).max(1);
    let mut shares: Vec<&mut [Record]> = records.chunks_mut(length).collect();
    shares.resize_with(passes.len(), Default::default);
    passes.par_iter_mut().zip(shares).for_each(|(pass, share)| {
        // Neighbours then use the same stack.
        share.sort_by_cached_key(Record::pieces);
        pass.run(model, share, scales);
    });
    passes.iter().map(|pass| pass.totals).fold(Totals::default(), |a, b| Totals {
        loss: a.loss + b.loss,
        slopes: a.slopes + b.slopes,
        squares: a.squares + b.squares,
        neurons: a.neurons + b.neurons,
    })
}

pub fn run(args: &Args) -> Result<()> {
    let threads = rayon::current_num_threads();
    ensure!(args.batch > 0 && args.batch.is_multiple_of(2 * SLICE), "--batch must be a multiple of {}", 2 * SLICE);
    let (total, tied) = ((args.samples * 1e6) as u64, (args.tied.unwrap_or(args.samples / 3.0) * 1e6) as u64);
    let checkpoint = args.out.with_extension("checkpoint");
    let (mut model, mut done) = args.start(&checkpoint)?;
    let (mut data, mut validation) = Dataset::open(&args.data, done)?;
    let new_pass = |thread| Backprop::new(&model, args.batch.div_ceil(threads), done + thread as u64);
    let mut passes = (0..threads).map(new_pass).collect::<Result<Vec<_>>>()?;

    // A thread of its own waits for the disk. It ends when the receiver is dropped.
    let (sender, slices) = crossbeam_channel::bounded(4 * args.batch / SLICE);
    std::thread::spawn(move || {
        let mut slice = [Record::zeroed(); SLICE];
        while sender.send(data.read(&mut slice).map(|()| slice.to_vec())).is_ok() {}
    });

    let progress = crate::progress_bar(total, "samples").with_position(done);
    let (mut scales, mut steps, mut batch) = (Scales { least_slope: 0.0, unit: 1e-3 }, 0.0, Vec::new());
    let (mut loss, mut reported, mut saved) = (0.0, (done, Instant::now()), Instant::now());
    while done < total {
        if model.tied && done >= tied {
            model.untie();
        }
        batch.clear();
        while batch.len() < if model.tied { args.batch / 2 } else { args.batch } {
            batch.extend(slices.recv()??);
        }
        let totals = run_passes(&mut passes, &model, &mut batch, Some(scales));
        let rate = args.rate * (steps / WARM_UP_STEPS).min(1.0) * (1.0 - done as f32 / total as f32);
        model.step(&mut passes, scales.unit, rate);
        scales = Scales {
            least_slope: (LEAST_SLOPE * totals.slopes / batch.len() as f64) as f32,
            unit: (((totals.squares / totals.neurons as f64).sqrt() / GRADIENT_BYTE) as f32).max(f32::EPSILON),
        };
        (loss, done, steps) = (loss + totals.loss, done + batch.len() as u64, steps + 1.0);
        progress.set_position(done);

        if done >= total || reported.1.elapsed() >= REPORT_INTERVAL {
            let samples = (done - reported.0) as f64;
            let (mean, speed) = (loss / samples, samples / reported.1.elapsed().as_secs_f64());
            let held_out = run_passes(&mut passes, &model, &mut validation, None).loss / validation.len() as f64;
            let millions = done / 1_000_000;
            progress.suspend(|| {
                eprintln!("{millions} million: loss {mean:.6}, held out {held_out:.6}, {speed:.0} samples/s")
            });
            (loss, reported) = (0.0, (done, Instant::now()));
        }
        if done >= total || saved.elapsed() >= CHECKPOINT_INTERVAL {
            checkpoint::save(&checkpoint, &mut model, done)?;
            saved = Instant::now();
        }
    }
    progress.finish_and_clear();
    write_atomically(&args.out, &model.to_network()?.to_bytes()?)
        .with_context(|| format!("cannot write {}", args.out.display()))
}
