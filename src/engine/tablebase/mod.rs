//! Syzygy endgame tablebases: opening them, and probing them inside the search.

#[cfg(feature = "tools")]
mod distance;
mod ranking;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use shakmaty::{Chess, Color};
use shakmaty_syzygy::{ProbeError, SyzygyError, Tablebase, Wdl};

pub use self::ranking::Verdict;
use crate::chess::rules::Position;
use crate::engine::score::{Depth, Ply, Score};

/// The most pieces that any Syzygy table has.
pub const MAX_PIECES: usize = 7;

/// When the tables are asked, and how their answers are read.
#[derive(Clone, Copy, Debug)]
pub struct Probing {
    /// The largest tables in use are the slowest, so they are probed only with this much depth left.
    pub depth: Depth,
    /// Positions with more pieces are never probed.
    pub pieces: usize,
    /// Whether a win that the fifty-move rule spoils is a draw.
    pub fifty_move_rule: bool,
}

impl Default for Probing {
    fn default() -> Self {
        Self { depth: 1, pieces: MAX_PIECES, fifty_move_rule: true }
    }
}

#[derive(Default)]
struct Faults {
    seen: BTreeSet<String>,
    unreported: Vec<String>,
}

pub struct Tablebases {
    /// Read through the file system and not mapped, so that a failing disk is an error and not a crash.
    tables: Tablebase<Chess>,
    files: usize,
    pub probing: Probing,
    faults: Mutex<Faults>,
}

/// Every table that is probed stays open, and the usual limit is below the size of a six-piece set.
#[cfg(unix)]
fn allow_open_files() {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

    /// The whole seven-piece set has about 3,000 files.
    const OPEN_FILES: u64 = 4096;
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let wanted = maximum.map_or(OPEN_FILES, |most| most.min(OPEN_FILES));
    // Without it, a table that cannot be opened is reported when it is probed.
    let _ = setrlimit(Resource::Nofile, Rlimit { current: current.map(|now| now.max(wanted)), maximum });
}

impl Tablebases {
    /// Opens the tables in a list of folders, separated as in `PATH`. What cannot be used is left to `take_faults`.
    pub fn open(folders: &str) -> Self {
        #[cfg(unix)]
        allow_open_files();
        let mut tablebases =
            Self { tables: Tablebase::new(), files: 0, probing: Probing::default(), faults: Mutex::default() };
        for folder in std::env::split_paths(folders).filter(|folder| !folder.as_os_str().is_empty()) {
            if let Err(error) = tablebases.add_folder(&folder) {
                tablebases.note_fault(format!("cannot read the tablebase folder {}: {error}", folder.display()));
            }
        }
        tablebases
    }

    fn add_folder(&mut self, folder: &Path) -> std::io::Result<()> {
        for entry in std::fs::read_dir(folder)? {
            let path = entry?.path();
            if path.extension().is_some_and(|extension| extension == "rtbw" || extension == "rtbz") {
                match self.tables.add_file(&path) {
                    Ok(()) => self.files += 1,
                    Err(error) => self.note_fault(format!("skipped the tablebase file {}: {error}", path.display())),
                }
            }
        }
        Ok(())
    }

    pub fn files(&self) -> usize {
        self.files
    }

    pub fn max_pieces(&self) -> usize {
        self.tables.max_pieces()
    }

    fn note_fault(&self, fault: String) {
        let mut faults = self.faults.lock().unwrap_or_else(PoisonError::into_inner);
        if faults.seen.insert(fault.clone()) {
            faults.unreported.push(fault);
        }
    }

    /// The faults met since the last call. Each is given once.
    pub fn take_faults(&self) -> Vec<String> {
        std::mem::take(&mut self.faults.lock().unwrap_or_else(PoisonError::into_inner).unreported)
    }

    /// A missing table is normal, as sets are often partial. A damaged one is noted.
    fn answer<T>(&self, probe: Result<T, SyzygyError>) -> Option<T> {
        if let Err(SyzygyError::ProbeFailed { metric, material, error }) = &probe {
            let cause = match &**error {
                // Its own message is a backtrace.
                ProbeError::CorruptedTable { .. } => "its contents cannot be decoded".into(),
                other => other.to_string(),
            };
            self.note_fault(format!("the {metric} tablebase {material} is damaged: {cause}"));
        }
        probe.ok()
    }

    #[inline(always)]
    fn pieces_in_use(&self) -> usize {
        self.max_pieces().min(self.probing.pieces)
    }

    #[inline(always)]
    pub fn may_cover(&self, position: &Position) -> bool {
        position.occupied().count() <= self.pieces_in_use() && position.castling_rooks().is_empty()
    }

    /// Whether a probe is worth its time at a node with `depth` left.
    #[inline(always)]
    pub fn pays(&self, position: &Position, depth: Depth) -> bool {
        self.may_cover(position) && (depth >= self.probing.depth || position.occupied().count() < self.pieces_in_use())
    }

    fn probe_wdl(&self, position: &Position) -> Option<Wdl> {
        Some(match self.answer(self.tables.probe_wdl_after_zeroing(&position.to_chess()))? {
            Wdl::CursedWin if !self.probing.fifty_move_rule => Wdl::Win,
            Wdl::BlessedLoss if !self.probing.fifty_move_rule => Wdl::Loss,
            wdl => wdl,
        })
    }

    /// The result at `ply` if the fifty-move count were zero.
    pub fn score_after_zeroing(&self, position: &Position, ply: Ply) -> Option<Score> {
        Some(match self.probe_wdl(position)? {
            Wdl::Win => Score::tablebase_win_in(ply),
            Wdl::Loss => -Score::tablebase_win_in(ply),
            Wdl::CursedWin | Wdl::Draw | Wdl::BlessedLoss => Score::DRAW,
        })
    }

    /// The winner with best play, or `None` for a draw. The tables allow for the fifty-move rule, and so give an
    /// answer, only straight after a capture or pawn move.
    pub fn winner(&self, position: &Position) -> Option<Option<Color>> {
        let score = (position.halfmoves() == 0 && self.may_cover(position))
            .then(|| self.score_after_zeroing(position, 0))??;
        Some((score != Score::DRAW).then(|| if score.is_win() { position.turn() } else { !position.turn() }))
    }
}
