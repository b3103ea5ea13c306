//! The node function: principal variation search, failing soft. Each step that it names lives in a file of its own.

use std::ops::ControlFlow::{self, Break, Continue};

use arrayvec::ArrayVec;

use super::goal::Goal;
use super::picker::Picker;
use super::searcher::{Searched, Searcher};
use super::table::Entry;
use crate::chess::rules::{FIFTY_MOVES, Move, Position};
use crate::engine::score::{Bound, Depth, MAX_PLY, Score};

/// A node's kind is a type, so that the other kind's branches compile away.
pub trait Kind {
    const PV: bool;
}

/// A node with an open window, which may become part of the principal variation.
pub struct Pv;
/// A node with a null window, which only asks "better than this, or not?".
pub struct NonPv;

impl Kind for Pv {
    const PV: bool = true;
}

impl Kind for NonPv {
    const PV: bool = false;
}

/// The question that a node is asked.
#[derive(Clone, Copy)]
pub struct Query {
    pub alpha: Score,
    pub beta: Score,
    pub depth: Depth,
    /// Whether the node is expected to fail high.
    pub cut: bool,
    /// A move to leave out, to see whether it is the only good one.
    pub excluded: Option<Move>,
}

impl Query {
    #[inline(always)]
    pub fn window(alpha: Score, beta: Score, depth: Depth) -> Self {
        Self { alpha, beta, depth, cut: false, excluded: None }
    }

    /// Asks whether the value reaches `beta`.
    #[inline(always)]
    pub fn reaches(beta: Score, depth: Depth, cut: bool) -> Self {
        Self { alpha: beta - 1, beta, depth, cut, excluded: None }
    }
}

/// What is known at a node.
pub struct Node<'p> {
    pub position: &'p Position,
    pub alpha: Score,
    pub beta: Score,
    pub depth: Depth,
    pub cut: bool,
    pub excluded: Option<Move>,
    /// The table's entry, with its move checked and its score counted from the root.
    pub entry: Entry,
    pub was_pv: bool,
    /// The corrected evaluation, or minus infinity in check.
    pub eval: Score,
    /// `eval`, or the table's score where that says more.
    pub estimate: Score,
    /// The size of the evaluation's correction. A large one marks a position that the network misjudges.
    pub correction_size: i32,
    /// Whether the evaluation has risen since the side to move's last turn.
    pub improving: bool,
    pub best_score: Score,
    /// The best move, once one has beaten alpha.
    pub best_move: Option<Move>,
    /// The most that the tablebases allow.
    pub ceiling: Score,
    /// Moves taken from the picker so far.
    pub tried: i32,
}

impl<'p> Node<'p> {
    #[inline(always)]
    pub fn new<K: Kind>(position: &'p Position, query: Query) -> Self {
        debug_assert!(-Score::INFINITE <= query.alpha && query.alpha < query.beta && query.beta <= Score::INFINITE);
        debug_assert!(K::PV || query.beta - query.alpha == 1, "only a PV node has an open window");
        debug_assert!(!K::PV || !query.cut && query.excluded.is_none());
        Self {
            position,
            alpha: query.alpha,
            beta: query.beta,
            depth: query.depth.min(MAX_PLY as Depth),
            cut: query.cut,
            excluded: query.excluded,
            entry: Entry::MISSING,
            was_pv: K::PV,
            eval: -Score::INFINITE,
            estimate: -Score::INFINITE,
            correction_size: 0,
            improving: false,
            best_score: -Score::INFINITE,
            best_move: None,
            ceiling: Score::INFINITE,
            tried: 0,
        }
    }

    #[inline(always)]
    pub fn bound(&self) -> Bound {
        match self.best_move {
            _ if self.best_score >= self.beta => Bound::Lower,
            Some(_) => Bound::Exact,
            None => Bound::Upper,
        }
    }
}

/// Moves that were searched and did not turn out best. Later ones are too unpromising to learn from.
pub type Failures = ArrayVec<Move, 32>;

/// Returns from the node if a step has settled its score.
macro_rules! settle {
    ($step:expr) => {
        if let std::ops::ControlFlow::Break(score) = $step {
            return Ok(score);
        }
    };
}
pub(super) use settle;

impl<G: Goal> Searcher<'_, G> {
    /// The value of `position` if it lies inside the query's window, and otherwise a bound on it.
    #[inline(always)]
    pub(super) fn search<K: Kind>(&mut self, position: &Position, query: Query) -> Searched {
        if query.depth <= 0 {
            return self.quiesce::<K>(position, query.alpha, query.beta);
        }
        self.goal.enter(
            #[inline(always)]
            move || self.node::<K>(&mut Node::new::<K>(position, query)),
        )
    }

    #[inline(always)]
    fn node<K: Kind>(&mut self, node: &mut Node<'_>) -> Searched {
        self.poll()?;
        settle!(self.enter::<K>(node));
        settle!(self.probe_table::<K>(node));
        settle!(self.probe_tablebases::<K>(node));
        self.evaluate(node);
        let threats = self.prepare_children(node);
        if !node.position.in_check() && node.excluded.is_none() {
            self.learn_from_eval_swing(node);
            self.revise_reduction(node);
            if !K::PV {
                settle!(self.prune_node(node, &threats)?);
            }
        }
        // Standing above beta is as good a sign for the moves as a rising evaluation.
        node.improving |= node.eval >= node.beta;
        self.reduce_without_hash_move::<K>(node);

        let (context, mut picker, mut failures) = (self.context(0), Picker::all(node.entry.best_move), Failures::new());
        while let Some(mv) = picker.next(node.position, &threats, &context, self.histories) {
            if Some(mv) == node.excluded {
                continue;
            }
            node.tried += 1;
            let candidate = self.candidate(node, &context, mv);
            if self.prune_move(node, &candidate, &mut picker) {
                continue;
            }
            let extension = match self.singular_extension::<K>(node, mv)? {
                Continue(plies) => plies,
                Break(score) => return Ok(score),
            };
            let score = self.search_move::<K>(node, &candidate, extension)?;
            if self.record::<K>(node, mv, score).is_break() {
                break;
            }
            if Some(mv) != node.best_move {
                let _ = failures.try_push(mv);
            }
        }
        if node.tried == 0 {
            return Ok(self.score_without_moves(node));
        }

        self.learn(node, &context, &failures);
        Ok(self.conclude::<K>(node))
    }

    /// Settles the node if the rules or the window leave nothing to search for.
    #[inline(always)]
    pub(super) fn enter<K: Kind>(&mut self, node: &mut Node<'_>) -> ControlFlow<Score> {
        let position = node.position;
        if K::PV {
            self.variations[self.ply].clear();
            self.selective_depth = self.selective_depth.max(self.ply);
        }
        if position.halfmoves() >= FIFTY_MOVES {
            return Break(if position.is_checkmate() { Score::mated_in(self.ply) } else { self.draw_score() });
        }
        if self.ply >= MAX_PLY || self.repetitions.is_draw(position, self.ply) || position.has_insufficient_material() {
            return Break(self.draw_score());
        }
        // Standing pat and pruning never look for a move, and a capture may have left none.
        if position.halfmoves() == 0 && position.is_bare_stalemate() {
            return Break(self.draw_score());
        }
        // A side that can repeat is sure of a draw.
        if node.alpha < self.draw_score() && self.repetitions.can_repeat(position, self.ply) {
            node.alpha = self.draw_score();
        }
        // Mate distance pruning: no line from here can beat a mate that was found nearer the root.
        node.alpha = node.alpha.max(Score::mated_in(self.ply));
        if node.alpha >= node.beta.min(Score::mate_in(self.ply + 1)) { Break(node.alpha) } else { Continue(()) }
    }

    /// Takes in a move's score, and breaks on a beta cutoff.
    #[inline(always)]
    pub(super) fn record<K: Kind>(&mut self, node: &mut Node<'_>, mv: Move, score: Score) -> ControlFlow<()> {
        debug_assert!(score.0.abs() <= Score::mate_in(self.ply + 1).0, "{score:?} at ply {}", self.ply);
        node.best_score = node.best_score.max(score);
        if score > node.alpha {
            node.best_move = Some(mv);
            if K::PV {
                self.extend_variation(mv);
            }
            if score >= node.beta {
                return Break(());
            }
            node.alpha = score;
        }
        Continue(())
    }

    #[inline(always)]
    fn score_without_moves(&self, node: &Node<'_>) -> Score {
        debug_assert_eq!(node.position.legal_moves().len(), usize::from(node.excluded.is_some()));
        match node.excluded {
            Some(_) => node.alpha,
            None if node.position.in_check() => Score::mated_in(self.ply),
            None => self.draw_score(),
        }
    }

    /// Stores the node's result and returns its score.
    #[inline(always)]
    fn conclude<K: Kind>(&mut self, node: &mut Node<'_>) -> Score {
        debug_assert!(K::PV || node.bound() != Bound::Exact);
        if K::PV {
            node.best_score = node.best_score.min(node.ceiling);
        }
        match node.bound() {
            Bound::Lower => {
                self.stack(0).cutoffs += 1;
                // A shallow search overstates by how much it beats beta.
                node.best_score = node.best_score.towards(node.beta, 100 / (node.depth + 1));
            }
            // Failing low here means that the parent's move was good, so this position matters if the parent did.
            Bound::Upper => node.was_pv |= node.tried > 2 && self.stack(-1).was_pv,
            Bound::Exact => {}
        }
        if node.excluded.is_none() {
            self.store(node, node.bound(), node.depth);
            self.learn_correction(node);
        }
        node.best_score
    }
}
