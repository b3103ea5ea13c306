//! The samples: slices drawn from many shards at once. Shards may come and go while training runs.

use std::collections::{HashSet, VecDeque};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bytemuck::Zeroable;
use fastrand::Rng;

use crate::shard::{self, Record, Shard};

/// Records read in one piece. Shards are shuffled within, so a slice holds positions from many games.
pub const SLICE: usize = 1024;
/// Shards that are read side by side, each to its end.
const WINDOW: usize = 64;
const VALIDATION_RECORDS: usize = 1 << 17;

pub struct Dataset {
    folders: Vec<PathBuf>,
    held_out: PathBuf,
    /// New shards first, and then those that were read longest ago.
    queue: VecDeque<PathBuf>,
    window: Vec<Shard>,
    /// What is left of the window: each slice's shard and first record.
    slices: Vec<(usize, usize)>,
    rng: Rng,
}

fn shard_paths(folders: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let list = |folder: &Path| -> Result<Vec<PathBuf>> {
        let mut paths = std::fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
        paths.retain(|path| path.extension().is_some_and(|extension| extension == shard::EXTENSION));
        paths.sort();
        Ok(paths)
    };
    let lists = folders.iter().map(|folder| list(folder).with_context(|| format!("cannot list {}", folder.display())));
    Ok(lists.collect::<Result<Vec<_>>>()?.concat())
}

impl Dataset {
    /// The first shard of the first folder is held out, and some of it is returned.
    pub fn open(folders: &[PathBuf], seed: u64) -> Result<(Self, Vec<Record>)> {
        let held_out = shard_paths(folders)?.into_iter().next().context("there are no shards")?;
        let shard = Shard::open(&held_out)?;
        let mut validation = vec![Record::zeroed(); shard.len.min(VALIDATION_RECORDS)];
        shard.read(0, &mut validation)?;
        let (queue, rng) = (VecDeque::new(), Rng::with_seed(seed));
        Ok((Self { folders: folders.to_vec(), held_out, queue, window: vec![], slices: vec![], rng }, validation))
    }

    pub fn read(&mut self, slice: &mut [Record; SLICE]) -> Result<()> {
        loop {
            match self.slices.pop() {
                Some((shard, first)) => return self.window[shard].read(first, slice),
                None => self.move_window()?,
            }
        }
    }

    fn move_window(&mut self) -> Result<()> {
        let known: HashSet<&PathBuf> = self.queue.iter().chain([&self.held_out]).collect();
        let mut fresh = shard_paths(&self.folders)?;
        fresh.retain(|path| !known.contains(path));
        self.rng.shuffle(&mut fresh);
        self.queue = fresh.into_iter().chain(self.queue.drain(..)).filter(|path| path.exists()).collect();
        self.window = self.queue.iter().take(WINDOW).map(|path| Shard::open(path)).collect::<Result<_>>()?;
        self.queue.rotate_left(self.window.len());
        for (index, shard) in self.window.iter().enumerate() {
            self.slices.extend((0..shard.len / SLICE).map(|slice| (index, slice * SLICE)));
        }
        ensure!(!self.slices.is_empty(), "training needs two shards of {SLICE} positions or more: one is held out");
        self.rng.shuffle(&mut self.slices);
        Ok(())
    }
}
