//! A search in progress on one thread: what it keeps along a line, and how it notices the end.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use arrayvec::ArrayVec;
use shakmaty::Bitboard;

use super::history::{Arrival, Context, Histories};
use super::logarithms::Logarithms;
use super::optimism::Optimism;
use super::repetition::Repetitions;
use super::{Progress, TableKeys, Task, TranspositionTable};
use crate::chess::rules::{Key, Move, Position};
use crate::engine::nnue::{Evaluator, Network};
use crate::engine::score::{Depth, MAX_PLY, Ply, Score};
use crate::system::memory::LargeBuffer;

/// Nodes between looks at the clock: well under a millisecond.
const POLL_INTERVAL: u64 = 512;
/// The first iteration may run this far past a limit, so that the move has been looked at.
const GRACE_NODES: u64 = 4096;
pub const HEARTBEAT: Duration = Duration::from_secs(1);
/// The stack wraps around, so the entries "before the root" are blank ones that no line is long enough to reach.
const STACK_SIZE: usize = 256;
const _: () = assert!(MAX_PLY + 8 < STACK_SIZE);

/// A searcher's part in a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Duty {
    /// Reports, and ends the search at a depth or a mate.
    Main,
    Helper,
    /// Has the main thread for a while, and tells only that it is still at work.
    Hunt,
}

/// A search that was cut short has no score.
#[derive(Debug)]
pub struct Stopped;

pub type Searched<T = Score> = Result<T, Stopped>;

/// What a node leaves for the nodes around it.
#[derive(Clone, Copy)]
pub(super) struct StackEntry {
    /// The corrected evaluation. There is none in check.
    pub eval: Option<Score>,
    /// The move being searched. `None` is a null move.
    pub mv: Option<Move>,
    pub arrival: Arrival,
    pub attacked: Bitboard,
    /// Moves tried so far, the current one included.
    pub tried: i32,
    /// Plies by which the current move was reduced.
    pub reduction: Depth,
    /// Recent beta cutoffs at this ply.
    pub cutoffs: i32,
    pub was_pv: bool,
}

impl StackEntry {
    const BLANK: Self = Self {
        eval: None,
        mv: None,
        arrival: Arrival::NONE,
        attacked: Bitboard::EMPTY,
        tried: 0,
        reduction: 0,
        cutoffs: 0,
        was_pv: false,
    };
}

/// What a thread keeps from one search to the next.
pub struct ThreadData {
    histories: LargeBuffer<Histories>,
    evaluator: Evaluator,
    variations: Vec<ArrayVec<Move, STACK_SIZE>>,
    logarithms: Logarithms,
}

impl ThreadData {
    pub fn new(network: Arc<Network>) -> io::Result<Self> {
        let mut data = Self {
            histories: LargeBuffer::zeroed(1)?,
            evaluator: Evaluator::new(network),
            variations: vec![ArrayVec::new(); STACK_SIZE],
            logarithms: Logarithms::new(),
        };
        // Touches the memory, so that no search has to.
        data.forget();
        Ok(data)
    }

    pub fn forget(&mut self) {
        bytemuck::fill_zeroes(&mut self.histories);
    }
}

pub(super) struct Searcher<'a, G> {
    pub goal: G,
    pub task: &'a Task<'a>,
    pub table: &'a TranspositionTable,
    pub keys: TableKeys,
    pub histories: &'a mut Histories,
    pub evaluator: &'a mut Evaluator,
    /// The principal variation from each ply.
    pub variations: &'a mut [ArrayVec<Move, STACK_SIZE>],
    pub logarithms: Logarithms,
    pub repetitions: Repetitions,
    stack: [StackEntry; STACK_SIZE],
    pub ply: Ply,
    pub root_depth: Depth,
    pub selective_depth: Ply,
    /// No null move is tried before this ply, while one is being verified.
    pub null_move_floor: Ply,
    pub duty: Duty,
    pub optimism: Optimism,
    /// The best mate that the hunt has found.
    pub hunted_mate: Option<Score>,
    /// This searcher stops after so many nodes of its own.
    pub turn: u64,
    has_voted: bool,
    pub nodes: u64,
    nodes_shared: u64,
    pub next_poll: u64,
    next_heartbeat: Duration,
}

impl<'a, G> Searcher<'a, G> {
    pub fn new(goal: G, data: &'a mut ThreadData, task: &'a Task<'a>, duty: Duty) -> Self {
        data.evaluator.reset(task.root());
        Self {
            goal,
            task,
            table: task.table,
            keys: task.keys(),
            histories: &mut data.histories[0],
            evaluator: &mut data.evaluator,
            variations: &mut data.variations,
            logarithms: data.logarithms,
            repetitions: Repetitions::new(task.game),
            stack: [StackEntry::BLANK; STACK_SIZE],
            ply: 0,
            root_depth: 0,
            selective_depth: 0,
            null_move_floor: 0,
            duty,
            optimism: Optimism::default(),
            hunted_mate: None,
            turn: u64::MAX,
            has_voted: false,
            nodes: 0,
            nodes_shared: 0,
            next_poll: 0,
            next_heartbeat: task.signals.elapsed() + HEARTBEAT,
        }
    }

    /// The stack entry `offset` plies from the current node: negative for its ancestors.
    #[inline(always)]
    pub fn stack(&mut self, offset: isize) -> &mut StackEntry {
        &mut self.stack[self.ply.wrapping_add_signed(offset) % STACK_SIZE]
    }

    /// The history context of the node `offset` plies from the current one.
    #[inline(always)]
    pub fn context(&mut self, offset: isize) -> Context {
        let earlier = [self.stack(offset - 1).arrival, self.stack(offset - 2).arrival, self.stack(offset - 4).arrival];
        Context { attacked: self.stack(offset).attacked, earlier }
    }

    /// The table's key for the current node.
    #[inline(always)]
    pub fn table_key(&self, position: &Position) -> Key {
        self.keys.of(position, self.ply)
    }

    #[inline(always)]
    pub fn prefetch_child(&self, position: &Position, mv: Move) {
        self.table.prefetch(self.keys.likely_after(position, mv, self.ply));
    }

    /// Steps down the tree, turning `position` into the child.
    #[inline(always)]
    pub fn make(&mut self, position: &mut Position, mv: Move) {
        debug_assert!(position.is_legal(mv) && self.ply < MAX_PLY);
        self.note_move(Some(mv), Arrival::of(position, mv));
        self.evaluator.push(&position.play(mv));
        self.table.prefetch(self.table_key(position));
        let earlier = self.context(0).earlier;
        self.histories.prefetch_correction(position, earlier);
        self.repetitions.enter(self.ply, position.key());
    }

    #[inline(always)]
    pub fn unmake(&mut self) {
        self.evaluator.pop();
        self.ply -= 1;
    }

    #[inline(always)]
    pub fn make_null(&mut self, position: &mut Position) {
        debug_assert!(self.stack(-1).mv.is_some(), "two null moves in a row");
        self.note_move(None, Arrival::NONE);
        position.pass();
        self.table.prefetch(self.table_key(position));
        self.repetitions.enter(self.ply, position.key());
    }

    #[inline(always)]
    pub fn unmake_null(&mut self) {
        self.ply -= 1;
    }

    #[inline(always)]
    fn note_move(&mut self, mv: Option<Move>, arrival: Arrival) {
        let entry = self.stack(0);
        (entry.mv, entry.arrival) = (mv, arrival);
        self.nodes += 1;
        self.ply += 1;
    }

    /// What a draw is worth to the current node's side to move.
    #[inline(always)]
    pub fn draw_score(&self) -> Score {
        Score(if self.ply.is_multiple_of(2) { -self.task.contempt } else { self.task.contempt })
    }

    /// Makes the principal variation `mv` and then the child's.
    pub fn extend_variation(&mut self, mv: Move) {
        let (ours, deeper) = self.variations.split_at_mut(self.ply + 1);
        ours[self.ply].clear();
        ours[self.ply].push(mv);
        ours[self.ply].extend(deeper[0].iter().copied());
    }

    #[inline(always)]
    pub fn poll(&mut self) -> Searched<()> {
        if self.nodes >= self.next_poll { self.check_limits() } else { Ok(()) }
    }

    #[cold]
    fn check_limits(&mut self) -> Searched<()> {
        let (task, all_nodes) = (self.task, self.share_nodes());
        self.next_poll = self.nodes + task.limits.nodes.saturating_sub(all_nodes).clamp(1, POLL_INTERVAL);
        if task.signals.elapsed() >= self.next_heartbeat {
            self.report(Progress::Heartbeat);
        }
        // Every thread watches the clock, in case the system leaves the main one waiting for a core.
        let over = task.is_over() || all_nodes >= task.limits.nodes || self.nodes >= self.turn;
        let in_grace = self.duty == Duty::Main && self.root_depth <= 1 && self.nodes < GRACE_NODES;
        if over && !in_grace { Err(Stopped) } else { Ok(()) }
    }

    /// Casts or withdraws this thread's vote.
    pub fn vote_to_stop(&mut self, stops: bool) {
        if std::mem::replace(&mut self.has_voted, stops) != stops {
            self.task.count_vote(stops);
        }
    }

    /// Adds this thread's new nodes to the total, and returns the total.
    pub fn share_nodes(&mut self) -> u64 {
        self.task.share_nodes(self.nodes, &mut self.nodes_shared)
    }

    pub fn report(&mut self, progress: Progress<'_>) {
        if self.duty == Duty::Helper || self.duty == Duty::Hunt && !matches!(progress, Progress::Heartbeat) {
            return;
        }
        self.share_nodes();
        if !matches!(progress, Progress::RootMove { .. }) {
            self.next_heartbeat = self.task.signals.elapsed() + HEARTBEAT;
        }
        (self.task.report)(progress, self.task.totals());
    }
}
