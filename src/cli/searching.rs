//! The options that `analyse` and `review` share: how long to search, and with what.

use std::time::Duration;

use anyhow::{Result, ensure};
use crossbeam_channel::Receiver;

use super::complain;
use crate::chess::clock::parse_time;
use crate::engine::analyst::EngineConfig;
use crate::engine::search::MAX_DEPTH;
use crate::engine::tablebase::Tablebases;
use crate::engine::{DEFAULT_HASH_MEGABYTES, Limits, MAX_HASH_MEGABYTES, MAX_THREADS, Setting};

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Search")]
pub struct Searching {
    /// Search each position to this many plies
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_DEPTH)))]
    depth: Option<u32>,
    /// Search this many nodes in each position
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Search each position for this long: 5s, 250ms or 2m
    #[arg(long, value_parser = parse_search_time)]
    time: Option<Duration>,
    /// Threads in all [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=MAX_THREADS as i64))]
    pub threads: Option<u32>,
    /// Megabytes of hash, divided among positions that are searched side by side [default: 16 a thread]
    #[arg(long, value_name = "MB", value_parser = clap::value_parser!(u32).range(1..=MAX_HASH_MEGABYTES as i64))]
    pub hash: Option<u32>,
    /// Folders of Syzygy tablebases, separated as in PATH
    #[arg(long, value_name = "FOLDERS")]
    syzygy: Option<String>,
}

fn parse_search_time(text: &str) -> Result<Duration, String> {
    let time = parse_time(text).map_err(|error| error.to_string())?;
    if time.is_zero() { Err("a search needs some time".into()) } else { Ok(time) }
}

/// The tables that `--syzygy` names. Damaged files are told of, and having none at all is an error.
pub fn open_tablebases(folders: &str) -> Result<Tablebases> {
    let tablebases = Tablebases::open(folders);
    tablebases.take_faults().iter().for_each(|fault| complain(fault));
    ensure!(tablebases.files() > 0, "--syzygy: there are no tablebase files in {folders}");
    Ok(tablebases)
}

impl Searching {
    /// The limits that were given, if any were.
    pub fn limits(&self) -> Option<Limits> {
        let limits = Limits { depth: self.depth, nodes: self.nodes, move_time: self.time, ..Limits::default() };
        (limits != Limits::default()).then_some(limits)
    }

    pub fn threads(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        self.threads.map_or_else(cores, |threads| threads as usize)
    }

    pub fn tablebases(&self) -> Result<Option<Tablebases>> {
        self.syzygy.as_deref().map(open_tablebases).transpose()
    }

    /// For each of so many `analysts`, with so many `threads` each.
    pub fn engine_config(&self, analysts: usize, threads: usize, interrupt: Receiver<()>) -> EngineConfig {
        let hash = self.hash.map_or(DEFAULT_HASH_MEGABYTES * threads, |megabytes| megabytes as usize / analysts);
        let mut settings = vec![
            Setting::AnalyseMode(true),
            Setting::MoveOverhead(Duration::ZERO),
            Setting::Threads(threads),
            Setting::Hash(hash),
        ];
        settings.extend(self.syzygy.clone().map(Setting::SyzygyPath));
        EngineConfig { settings, interrupt, notify: complain }
    }
}
