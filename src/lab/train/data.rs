//! Batches drawn from across all shards. A batch depends only on its number, so a resumed run sees the same ones.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bytemuck::Zeroable;
use fastrand::Rng;

use crate::shard::{self, Record, Shard};

/// Records read in one piece. Shards are shuffled within, so a slice holds positions from many games.
pub const SLICE: usize = 1024;
/// Slices held out of training at most.
const VALIDATION_SLICES: usize = 256;

pub struct Dataset {
    /// The first is held out for validation.
    shards: Vec<Shard>,
    /// Each slice's shard and first record, in the order of `epoch`.
    slices: Vec<(usize, usize)>,
    epoch: Option<usize>,
}

fn shard_paths(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = std::fs::read_dir(folder).with_context(|| format!("cannot list {}", folder.display()))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == shard::EXTENSION));
    paths.sort();
    Ok(paths)
}

impl Dataset {
    /// Opens the shards in `folders`, or only the first `limit` of each.
    pub fn open(folders: &[PathBuf], limit: usize) -> Result<Self> {
        let mut shards = Vec::new();
        for folder in folders {
            for path in shard_paths(folder)?.iter().take(limit) {
                shards.push(Shard::open(path)?);
            }
        }
        shards.retain(|shard| shard.len >= SLICE);
        ensure!(shards.len() >= 2, "training needs two shards of {SLICE} positions or more: one is held out");
        let starts = |(index, shard): (usize, &Shard)| (0..shard.len / SLICE).map(move |slice| (index, slice * SLICE));
        let slices = shards.iter().enumerate().skip(1).flat_map(starts).collect();
        Ok(Self { shards, slices, epoch: None })
    }

    pub fn positions(&self) -> usize {
        self.slices.len() * SLICE
    }

    pub fn validation(&self) -> Result<Vec<Record>> {
        let mut records = vec![Record::zeroed(); self.shards[0].len.min(VALIDATION_SLICES * SLICE)];
        self.shards[0].read(0, &mut records)?;
        Ok(records)
    }

    /// Fills `records` with batch number `step`.
    pub fn read_batch(&mut self, step: usize, records: &mut [Record]) -> Result<()> {
        let first = step * records.len() / SLICE;
        for (number, records) in (first..).zip(records.chunks_mut(SLICE)) {
            let epoch = number / self.slices.len();
            if self.epoch.replace(epoch) != Some(epoch) {
                self.slices.sort_unstable();
                Rng::with_seed(epoch as u64).shuffle(&mut self.slices);
            }
            let (shard, start) = self.slices[number % self.slices.len()];
            self.shards[shard].read(start, records)?;
        }
        Ok(())
    }
}
