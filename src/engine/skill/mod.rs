//! Playing levels: an opponent that sees less, and not a perfect one that blunders on purpose.
//!
//! A level chooses as a person does. A [`shallow_search`] with blind spots picks the candidate moves, and the stronger
//! levels then calculate among those with the real search, for a fixed number of nodes. Nothing is kept from move to
//! move, so the choice depends on the game, the level and the seed alone. Its first moves come from a [`repertoire`].

mod level;
mod principles;
mod repertoire;
mod settings;
mod shallow_search;
mod technique;
#[cfg(test)]
mod tests;

use std::io;
use std::sync::Arc;

use fearless_simd::Level as InstructionSet;

pub use self::level::SkillLevel;
use self::repertoire::Repertoire;
use self::settings::SkillSettings;
use self::shallow_search::ShallowSearch;
use crate::chess::rules::{Game, Move};
use crate::engine::nnue::{Evaluator, Network};
use crate::engine::search::{Pool, SearchLimits, Signals, Task, TranspositionTable, Variation};
use crate::engine::time::Budget;

const TABLE_MEGABYTES: usize = 1;
/// An iteration is finished past a level's nodes, but not past this many times them.
const HARD_OVER_SOFT: u64 = 3;
/// Up to this move, the calculation weighs several lines, and taste decides between those that are nearly equal.
const OPENING_MOVES: u32 = 6;
const OPENING_LINES: usize = 4;

/// One move that a level is asked for.
pub struct Question<'a> {
    pub game: &'a Game,
    /// The moves to choose from: legal, and at least one.
    pub moves: &'a [Move],
    pub level: SkillLevel,
    pub seed: u64,
    /// These can only cut the level's own effort short.
    pub limits: SearchLimits,
    pub signals: &'a Signals,
}

pub struct Choice {
    /// Never empty. The score is what the level believes.
    pub line: Variation,
    pub nodes: u64,
}

/// Plays at any level. It has its own thread and table, so `Threads`, `Hash` and tablebases do not reach it.
pub struct SkillPlayer {
    instruction_set: InstructionSet,
    evaluator: Evaluator,
    pool: Pool,
    table: TranspositionTable,
    repertoire: Repertoire,
}

impl SkillPlayer {
    pub fn new(network: &Arc<Network>) -> io::Result<Self> {
        Ok(Self {
            instruction_set: InstructionSet::new(),
            evaluator: Evaluator::new(Arc::clone(network)),
            pool: Pool::new(1, network)?,
            table: TranspositionTable::new(TABLE_MEGABYTES)?,
            repertoire: Repertoire::embedded(),
        })
    }

    pub fn choose(&mut self, question: &Question<'_>) -> Choice {
        let settings = SkillSettings::of(question.level, question.game, question.seed);
        let search = ShallowSearch::new(&mut self.evaluator, self.instruction_set, &settings, question.game);
        // A move from the repertoire is searched too, for its score and its line.
        let known = self.repertoire.choose(question).map(|mv| [mv]);
        let (mut candidates, mut nodes) = search.candidates(known.as_ref().map_or(question.moves, |mv| mv));
        let moves: Vec<Move> = candidates.iter().map(|line| line.moves[0]).collect();
        let mut line = candidates.swap_remove(0);
        if settings.nodes > 0 && !line.score.is_win() {
            // Technique makes steady progress against a bare king, so only a forced mate may overrule it.
            let moves = if settings.mops_up { question.moves } else { &moves };
            let (calculated, more) = self.calculate(question, &settings, moves);
            line = calculated.filter(|line| !settings.mops_up || line.score.is_win()).unwrap_or(line);
            nodes += more;
        }
        Choice { line, nodes }
    }

    fn calculate(
        &mut self,
        question: &Question<'_>,
        settings: &SkillSettings,
        moves: &[Move],
    ) -> (Option<Variation>, u64) {
        self.pool.clear(&mut self.table);
        let mut task = Task::new(question.game.positions(), moves, &self.table, question.signals);
        task.lines = if question.game.position().fullmoves() <= OPENING_MOVES { OPENING_LINES } else { 1 };
        task.limits = SearchLimits {
            depth: question.limits.depth,
            soft_nodes: settings.nodes,
            nodes: question.limits.nodes.min(HARD_OVER_SOFT * settings.nodes),
            // The clock's plan would make a level depend on the machine. Only its hard limit is kept, against a flag.
            budget: question.limits.budget.map(|budget| Budget::fixed(budget.hard, std::time::Duration::ZERO)),
            ..SearchLimits::default()
        };
        let lines = self.pool.search(self.instruction_set, &task);
        let best = lines.into_iter().max_by_key(|line| settings::biased(line.score, settings.taste(line.moves[0])));
        (best, task.totals().nodes)
    }
}
