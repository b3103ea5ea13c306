//! Syzygy endgame tablebases.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use shakmaty::{Chess, Color};
use shakmaty_syzygy::{SyzygyError, Tablebase, Wdl};

use crate::rules::{FIFTY_MOVES, Move, Position};
use crate::score::{Ply, Score};

/// Stored distances can be a ply short, so a win this near the fifty-move limit is played by distance.
const SAFE_PLIES: i32 = FIFTY_MOVES as i32 - 10;
/// The rank of a win that is in no danger. It is above any distance.
const CERTAIN: i32 = 1 << 16;

/// What the tables say of a root move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// Higher is better, and zero is a plain draw. The search chooses among moves of equal rank.
    pub rank: i32,
    pub score: Score,
}

impl Verdict {
    pub const DRAW: Self = Self { rank: 0, score: Score::DRAW };

    fn win(rank: i32) -> Self {
        Self { rank, score: Score::tablebase_win_in(0) }
    }

    fn for_the_other_side(self) -> Self {
        Self { rank: -self.rank, score: -self.score }
    }
}

pub struct Ranking {
    pub verdicts: Vec<Verdict>,
    /// Whether DTZ tables were there to rank by.
    pub has_distances: bool,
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
    faults: Mutex<Faults>,
}

impl Tablebases {
    /// Opens the tables in a list of folders, separated as in `PATH`. What cannot be used is left to `take_faults`.
    pub fn open(folders: &str) -> Self {
        let mut tablebases = Self { tables: Tablebase::new(), files: 0, faults: Mutex::default() };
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

    pub fn max_men(&self) -> usize {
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
            let cause = error.to_string();
            let cause = cause.lines().next().unwrap_or_default();
            self.note_fault(format!("the {metric} tablebase {material} is damaged: {cause}"));
        }
        probe.ok()
    }

    #[inline(always)]
    pub fn may_cover(&self, position: &Position) -> bool {
        position.occupied().count() <= self.max_men() && position.castling_rooks().is_empty()
    }

    /// The result at `ply` if the fifty-move count were zero. Wins that the rule spoils are draws.
    pub fn score_after_zeroing(&self, position: &Position, ply: Ply) -> Option<Score> {
        Some(match self.answer(self.tables.probe_wdl_after_zeroing(&position.to_chess()))? {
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

    /// Ranks `moves` in the last position of `game`, unless a table is missing or `give_up` says that time is short.
    pub fn rank_root(&self, game: &[Position], moves: &[Move], give_up: impl Fn() -> bool) -> Option<Ranking> {
        let root = game.last().filter(|root| self.may_cover(root))?;
        let since_zeroing = &game[(game.len() - 1).saturating_sub(root.reversible_plies())..];
        let mut keys = BTreeSet::new();
        let repeated = !since_zeroing.iter().all(|position| keys.insert(position.key()));

        [true, false].into_iter().find_map(|has_distances| {
            let judge = |&mv: &Move| {
                let child = root.after(mv);
                let threefold = since_zeroing.iter().filter(|earlier| earlier.key() == child.key()).count() >= 2;
                if child.in_check() && child.legal_moves().is_empty() {
                    Some(Verdict::win(CERTAIN))
                } else if threefold || child.halfmoves() >= FIFTY_MOVES {
                    Some(Verdict::DRAW)
                } else if give_up() {
                    None
                } else if has_distances {
                    self.judge_by_distance(&child, repeated)
                } else {
                    self.score_after_zeroing(&child, 0).map(|score| Verdict { rank: -score.0.signum(), score: -score })
                }
            };
            Some(Ranking { verdicts: moves.iter().map(judge).collect::<Option<_>>()?, has_distances })
        })
    }

    /// The verdict on the move that led to `child`. After a repetition, only the shortest way is sure to progress.
    fn judge_by_distance(&self, child: &Position, repeated: bool) -> Option<Verdict> {
        let distance = self.answer(self.tables.probe_dtz(&child.to_chess()))?.ignore_rounding().0;
        let count_at_zeroing = distance.abs() + i32::from(child.halfmoves());
        let spoilt = count_at_zeroing > FIFTY_MOVES.into();
        // A capture or pawn move is progress in itself, however long the next phase is.
        let plies = if child.halfmoves() == 0 && !spoilt { 0 } else { count_at_zeroing };
        let winner = match distance {
            0 => return Some(Verdict::DRAW),
            // Still better than a plain draw, as the opponent may go wrong.
            _ if spoilt => Verdict { rank: CERTAIN - 1 - plies, ..Verdict::DRAW },
            _ if plies <= SAFE_PLIES && !repeated => Verdict::win(CERTAIN),
            _ => Verdict::win(CERTAIN - 1 - plies),
        };
        Some(if distance < 0 { winner } else { winner.for_the_other_side() })
    }
}
