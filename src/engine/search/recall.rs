//! Taking up an earlier analysis.
//!
//! A search never trusts the table on its principal variation, and its first shallow iterations overwrite the deep
//! entries there. Both are right in a game, and both make an analyst wait for the same depth twice. So up to the depth
//! that the table already holds for the root, exact entries settle principal nodes, and deeper entries are left alone.

use super::goal::Goal;
use super::node::Node;
use super::searcher::{Duty, Searcher};
use super::table::Entry;
use super::{Mode, TableKeys, Task, TranspositionTable, Variation};
use crate::chess::rules::{Key, Move, Position};
use crate::engine::score::{Bound, Depth, MAX_PLY, Score};

/// A tablebase result is not, since the next search may have other tables.
fn can_be_recalled(score: Score) -> bool {
    !score.is_decisive() || score.plies_to_mate().is_some()
}

/// The exact entries along a search's best lines. An unfinished iteration leaves mere bounds in their place.
#[derive(Clone, Default)]
pub struct PvEntries(pub(super) Vec<(Key, Entry)>);

impl PvEntries {
    /// The PV entries of `lines`, which are the best among `moves`. `None` unless every line is exact.
    pub fn along(keys: TableKeys, root: &Position, moves: &[Move], lines: &[Variation]) -> Option<Self> {
        if lines.iter().any(|line| line.bound != Bound::Exact) {
            return None;
        }
        let mut entries = Vec::new();
        for (index, line) in lines.iter().enumerate().filter(|(_, line)| can_be_recalled(line.score)) {
            // The root's own value is known only from the best of all its moves.
            let first_ply = usize::from(index > 0 || moves.len() < root.legal_moves().len());
            let (mut position, mut score) = (root.clone(), line.score);
            for (ply, &mv) in line.moves.iter().enumerate() {
                let depth = line.depth - ply as Depth;
                if ply >= first_ply && (depth > 0 || score.is_decisive()) {
                    let (best_move, score, bound) = (Some(mv), score.relative_to_node(ply), Some(Bound::Exact));
                    let entry = Entry { best_move, score, bound, depth: depth.max(1), raw_eval: None, was_pv: true };
                    entries.push((keys.of(&position, ply), entry));
                }
                position.play(mv);
                score = -score;
            }
        }
        Some(Self(entries))
    }

    pub fn restore(&self, table: &TranspositionTable) {
        self.0.iter().for_each(|&(key, entry)| table.mark(key, entry));
    }
}

impl Task<'_> {
    /// Steps along an analysed line count as one long search, so that the entries of the first do not grow old.
    pub fn begin(&mut self, mode: Mode) {
        if !(mode == Mode::Analysing && self.recall()) {
            self.table.age();
        }
    }

    /// Lets the search build on what the table holds for the root. Returns whether it holds anything.
    fn recall(&mut self) -> bool {
        let (root, keys) = (self.root(), self.keys());
        let entry = self.table.probe(keys.of(root, 0));
        if entry.bound == Some(Bound::Exact) {
            self.root_moves.sort_by_key(|root| Some(root.mv) != entry.best_move);
        }
        let children = self.root_moves.iter().map(|child| self.table.probe(keys.of(&root.after(child.mv), 1)));
        let exact = children.filter(|entry| entry.bound == Some(Bound::Exact)).map(|entry| entry.depth + 1);
        self.recalled_depth = exact.fold(entry.depth, Depth::max);
        self.recalled_depth > 0
    }
}

impl<G: Goal> Searcher<'_, G> {
    #[inline(always)]
    pub(super) fn is_recalling(&self) -> bool {
        self.root_depth <= self.task.recalled_depth && self.duty != Duty::Hunt
    }

    /// Whether an iteration this deep has already found the root move `mv` no better than the best one. An unfinished
    /// iteration may have spoilt the bounds that showed it. A move with an exact entry may have news, and is cheap.
    pub(super) fn is_known_worse(&self, root: &Node<'_>, mv: Move) -> bool {
        let Entry { best_move, score, bound, depth, .. } = root.entry;
        let best_holds = root.best_move.is_some() && root.best_move == best_move && root.best_score == score;
        self.is_recalling()
            && self.task.lines == 1
            && (best_holds && bound == Some(Bound::Exact) && depth >= self.root_depth)
            && self.table.probe(self.keys.of(&root.position.after(mv), 1)).bound != Some(Bound::Exact)
    }

    /// Settles a principal node, line and all, from an exact entry. A mate whose line is cut is searched again.
    #[cold]
    pub(super) fn recall_line(&mut self, node: &Node<'_>) -> Option<Score> {
        let Entry { score, bound, depth, .. } = node.entry;
        if self.ply == 0 || bound != Some(Bound::Exact) || depth < node.depth.max(1) || !can_be_recalled(score) {
            return None;
        }
        let (mut position, mut entry, mut ply) = (node.position.clone(), node.entry, self.ply);
        self.variations[self.ply].clear();
        while let Some(mv) = entry.best_move.filter(|&mv| position.is_legal(mv))
            && entry.bound == Some(Bound::Exact)
            && ply < MAX_PLY
            && !self.repetitions.is_draw(&position, ply)
        {
            self.variations[self.ply].push(mv);
            position.play(mv);
            ply += 1;
            self.repetitions.enter(ply, position.key());
            entry = self.table.probe(self.keys.of(&position, ply));
        }
        if score.plies_to_mate().is_some_and(|plies| plies != ply || !position.is_checkmate()) {
            self.variations[self.ply].clear();
            return None;
        }
        self.selective_depth = self.selective_depth.max(ply);
        Some(score)
    }
}
