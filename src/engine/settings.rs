//! What each setting does. One that cannot be had is refused, and the old value stays.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use super::resources::{MAX_THREADS, MEGABYTES_PER_THREAD, check_memory};
use super::saver::Order;
use super::{Core, MAX_OPTIMISM, Opponent, Setting};
use crate::engine::nnue::{Network, NetworkError};
use crate::engine::search::Pool;
use crate::engine::skill::SkillLevel;
use crate::engine::tablebase::Tablebases;

impl Core {
    pub(super) fn apply(&mut self, setting: Setting) {
        match setting {
            Setting::Hash(megabytes) => self.set_hash(megabytes),
            Setting::Threads(threads) => self.set_threads(threads),
            Setting::ClearHash => self.hash.clear(&self.pool),
            Setting::MultiPv(lines) => self.lines = lines.max(1),
            Setting::MoveOverhead(overhead) => self.overhead = overhead,
            Setting::SyzygyPath(path) => self.open_tablebases(path),
            Setting::EvalFile(path) => self.set_network(path),
            Setting::Debug(debug) => self.debug = debug,
            Setting::HashFile(file) => self.hash.set_file(file),
            Setting::SaveHash | Setting::HashSaveInterval(_) => {
                self.hash.saver.send(Order::Set(setting));
                // In a game the next move's clock may already be running.
                if !self.is_playing {
                    self.hash.saver.wait();
                }
            }
            Setting::LoadHash => self.hash.load(&self.pool),
            Setting::NeverClearHash(on) => self.hash.never_clear = on,
            Setting::PersistHash(on) => self.hash.set_persistent(on),
            Setting::SyzygyProbeDepth(depth) => self.probing.depth = depth.into(),
            Setting::SyzygyProbeLimit(pieces) => self.probing.pieces = pieces,
            Setting::Syzygy50MoveRule(on) => self.probing.fifty_move_rule = on,
            Setting::AnalyseMode(on) => self.analyse_mode = on,
            Setting::Contempt(centipawns) => self.contempt.centipawns = centipawns,
            Setting::ContemptByRating(on) => self.contempt.by_rating = on,
            Setting::Optimism(size) => self.optimism = size.min(MAX_OPTIMISM),
            Setting::Opponent(opponent) => self.meet(opponent),
            Setting::LimitStrength(on) => self.set_strength(|own| own.is_limited = on),
            Setting::Elo(elo) => self.set_strength(|own| own.by_elo = SkillLevel::from_elo(elo)),
            Setting::SkillLevel(skill) => self.set_strength(|own| own.by_skill = SkillLevel::from_skill(skill)),
            Setting::Seed(seed) => self.strength.seed = seed,
            Setting::OwnBook(on) => self.opening.is_on = on,
            Setting::BookFile(file) => self.opening.open(file).unwrap_or_else(|refusal| self.refuse(refusal)),
            Setting::BookDepth(moves) => self.opening.depth = moves,
            Setting::BestBookMove(on) => self.opening.plays_best = on,
        }
    }

    fn meet(&mut self, opponent: Option<Opponent>) {
        self.contempt.opponent = opponent;
        if let Some(Opponent { name, rating, is_computer, .. }) = self.contempt.opponent.as_ref().filter(|_| self.debug)
        {
            let kind = if *is_computer { "computer" } else { "human" };
            let rating = rating.map_or("unrated".into(), |rating| format!("rated {rating}"));
            self.notice(format!("playing {name:.80}, {kind}, {rating}; contempt {}", self.contempt.in_centipawns()));
        }
    }

    fn set_hash(&mut self, megabytes: usize) {
        if let Err(error) = self.hash.resize(megabytes.max(1), &self.pool) {
            self.refuse(format!("cannot have {megabytes} MB of Hash: {error}; keeping {} MB", self.hash.megabytes()));
        }
    }

    fn set_threads(&mut self, threads: usize) {
        if let Err(error) = self.resize_pool(threads.clamp(1, MAX_THREADS)) {
            self.refuse(format!("cannot start {threads} threads: {error}; keeping {}", self.pool.threads()));
        }
    }

    fn resize_pool(&mut self, threads: usize) -> io::Result<()> {
        if threads != self.pool.threads() {
            check_memory(threads * MEGABYTES_PER_THREAD)?;
            self.pool = Pool::new(threads, &self.network)?;
        }
        Ok(())
    }

    fn set_network(&mut self, path: Option<PathBuf>) {
        if let Err(error) = self.load_network(path.clone()) {
            let path = path.unwrap_or_default();
            self.refuse(format!("cannot load the network {}: {error}; keeping the current one", path.display()));
        }
    }

    fn load_network(&mut self, path: Option<PathBuf>) -> Result<(), NetworkError> {
        if path != self.eval_file {
            let network = path.as_deref().map(Network::open).transpose()?.map_or_else(Network::embedded, Arc::new);
            let pool = Pool::new(self.pool.threads(), &network)?;
            self.strength.change_network(&network)?;
            self.pool = pool;
            self.hash.change_network(&network, &self.pool);
            (self.network, self.eval_file) = (network, path);
        }
        Ok(())
    }

    fn open_tablebases(&mut self, path: String) {
        if self.tablebases.as_ref().map_or("", |(current, _)| current) == path {
            return;
        }
        self.tablebases = None;
        if !path.is_empty() {
            let tablebases = Tablebases::open(&path);
            let faults = tablebases.take_faults();
            if faults.is_empty() || tablebases.files() > 0 {
                self.notice(format!(
                    "found {} tablebase files, for up to {} pieces",
                    tablebases.files(),
                    tablebases.max_pieces()
                ));
            }
            faults.into_iter().for_each(|fault| self.notice(fault));
            // With nothing found, the same path is tried again: a disk may have been plugged in.
            self.tablebases = (tablebases.files() > 0).then_some((path, tablebases));
        }
    }
}
