//! What a search is after. It is a type, so that the ordinary search has no trace of the hunt for mate.

use fearless_simd::Simd;

use super::raw_eval::raw_evaluation;
use crate::chess::rules::{Move, Position};
use crate::engine::nnue::Evaluator;
use crate::engine::score::{Ply, Score};

pub trait Goal: Copy {
    /// Runs `work` in the goal's instruction set. Each recursive function must enter it anew, and inline all it calls.
    fn enter<T>(self, work: impl FnOnce() -> T) -> T;

    /// The evaluation for the side to move, which is not in check.
    fn evaluate(self, evaluator: &mut Evaluator, position: &Position, ply: Ply) -> Score;

    /// Whether `mv` must be searched, however poor it looks.
    #[inline(always)]
    fn spares(self, _position: &Position, _mv: Move, _ply: Ply) -> bool {
        false
    }

    /// A mate in one that quiescence would miss. The moves tried are added to `nodes`.
    #[inline(always)]
    fn quiet_mate(self, _position: &Position, _ply: Ply, _nodes: &mut u64) -> Option<Move> {
        None
    }
}

/// The ordinary search, on one instruction set.
#[derive(Clone, Copy)]
pub struct BestMove<S>(pub S);

impl<S: Simd> Goal for BestMove<S> {
    #[inline(always)]
    fn enter<T>(self, work: impl FnOnce() -> T) -> T {
        self.0.vectorize(work)
    }

    #[inline(always)]
    fn evaluate(self, evaluator: &mut Evaluator, position: &Position, _ply: Ply) -> Score {
        raw_evaluation(self.0, evaluator, position)
    }
}
