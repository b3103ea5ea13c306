//! The first layer's sums along the line being searched. Moves are only noted; the sums catch up when a value is due.

use std::sync::Arc;

use arrayvec::ArrayVec;
use fearless_simd::Simd;
use shakmaty::{Color, Role};

use super::Network;
use super::board::Board;
use super::inputs::{Feature, Links, MAX_LINKS, Perspective};
use super::lanes::{self, BLOCK, Block, ByteBlock, Span, WordBlock};
use super::stack::multiply_pairs;
use crate::chess::rules::{Change, Position};
use crate::engine::score::MAX_PLY;
use crate::system::memory::prefetch_run;

/// The order of everything that is kept for both sides.
const VIEWERS: [Color; 2] = [Color::Black, Color::White];

/// The start of a row is enough: the processor fetches the rest by itself, and more requests would only queue.
const PREFETCHED_BLOCKS: usize = 4;

/// One position of the line. Until it is computed, only the move into it is known.
#[derive(Clone, Copy)]
struct Step {
    board: Board,
    views: [Perspective; 2],
    change: Option<Change>,
    computed: bool,
}

pub struct Evaluator {
    network: Arc<Network>,
    line: Line,
}

/// The accumulators from the root to the current position.
struct Line {
    steps: Vec<Step>,
    top: usize,
    /// Both sides' accumulators for each step.
    sums: Vec<WordBlock>,
    piece_sums: PieceSums,
    products: Vec<[u8; BLOCK]>,
}

impl Evaluator {
    pub fn new(network: Arc<Network>) -> Self {
        let (blocks, views) = (network.shape.blocks(), 4 * network.shape.king_buckets());
        let step = Step { board: Board::EMPTY, views: Default::default(), change: None, computed: false };
        let line = Line {
            steps: vec![step; MAX_PLY + 2],
            top: 0,
            sums: bytemuck::zeroed_vec(2 * blocks * (MAX_PLY + 2)),
            piece_sums: PieceSums {
                sums: bytemuck::zeroed_vec(views * blocks),
                boards: vec![Board::EMPTY; views],
                blocks,
            },
            products: vec![[0; BLOCK]; blocks],
        };
        Self { network, line }
    }

    pub fn network(&self) -> Arc<Network> {
        Arc::clone(&self.network)
    }

    /// Starts a line at `position`.
    pub fn reset(&mut self, position: &Position) {
        let views = VIEWERS.map(|viewer| Perspective::new(viewer, position.king(viewer), &self.network.shape.king_map));
        self.line.top = 0;
        self.line.steps[0] = Step { board: Board::of(position), views, change: None, computed: false };
    }

    /// Notes a move. A null move needs no note.
    #[inline(always)]
    pub fn push(&mut self, change: &Change) {
        self.line.top += 1;
        let step = &mut self.line.steps[self.line.top];
        (step.change, step.computed) = (Some(*change), false);
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.line.top -= 1;
    }

    /// The network's value for the side to move in `position`, which the noted moves must lead to.
    #[inline(never)]
    pub fn value<S: Simd>(&mut self, simd: S, position: &Position) -> i32 {
        simd.vectorize(
            #[inline(always)]
            || {
                let network = &*self.network;
                match &network.word_pieces {
                    Some(pieces) => self.line.value(simd, network, pieces, position),
                    None => self.line.value(simd, network, &network.pieces, position),
                }
            },
        )
    }
}

impl Line {
    #[inline(always)]
    fn value<S: Simd, B: Block>(&mut self, simd: S, network: &Network, pieces: &[B], position: &Position) -> i32 {
        self.catch_up(simd, network, pieces);
        let (blocks, stack) = (network.shape.blocks(), network.shape.stack(position.occupied().count()));
        let sums = |side: Color| &self.sums[(2 * self.top + side as usize) * blocks..][..blocks];
        let (ours, theirs) = (sums(position.turn()), sums(!position.turn()));
        if let Some(layer) = &network.single_layer {
            return layer.value(simd, stack, [ours, theirs], B::STEP);
        }
        multiply_pairs(simd, ours, B::STEP, &mut self.products[..blocks / 2]);
        multiply_pairs(simd, theirs, B::STEP, &mut self.products[blocks / 2..]);
        let stack = &network.stacks[stack];
        stack.value(simd, &stack.neurons(simd, &self.products))
    }

    #[inline(always)]
    fn catch_up<S: Simd, B: Block>(&mut self, simd: S, network: &Network, pieces: &[B]) {
        let mut first = self.top + 1;
        while first > 0 && !self.steps[first - 1].computed {
            first -= 1;
        }
        for step in first..self.top + 1 {
            let stale = self.advance(simd, network, pieces, step);
            for side in 0..2 {
                if stale[side] {
                    self.refresh(simd, network, pieces, step, side);
                }
            }
            self.steps[step].computed = true;
        }
    }

    /// Computes `step` from the one before. Returns the sides for which that cannot be done.
    #[inline(always)]
    fn advance<S: Simd, B: Block>(&mut self, simd: S, network: &Network, pieces: &[B], step: usize) -> [bool; 2] {
        let (before, after) = self.steps.split_at_mut(step);
        let (Some(before), Step { board, views, change: Some(change), .. }) = (before.last(), &mut after[0]) else {
            return [true; 2];
        };
        (*board, *views) = (before.board, before.views);
        let mut stale = [false; 2];
        let (piece, square) = change.placed;
        if piece.role == Role::King {
            let side = piece.color as usize;
            views[side] = Perspective::new(piece.color, square, &network.shape.king_map);
            // Links are numbered by wing alone, so they outlast a change of bucket.
            let turned = views[side].is_mirrored() != before.views[side].is_mirrored();
            stale[side] = turned || (network.links.is_empty() && views[side] != before.views[side]);
        }
        let (mut made, mut broken) = (Links::new(*views), Links::new(*views));
        if network.links.is_empty() {
            board.play_unlinked(change);
        } else {
            board.play(change, &mut made, &mut broken);
        }

        let blocks = network.shape.blocks();
        for rows in [&made.rows, &broken.rows] {
            for &row in rows.as_flattened() {
                prefetch_run(&network.links, usize::from(row) * blocks, PREFETCHED_BLOCKS);
            }
        }
        let (sources, targets) = self.sums[2 * (step - 1) * blocks..][..4 * blocks].split_at_mut(2 * blocks);
        for side in 0..2 {
            if stale[side] {
                continue;
            }
            let (source, target) = (&sources[side * blocks..][..blocks], &mut targets[side * blocks..][..blocks]);
            let (links, made, broken) = (&network.links[..], &made.rows[..], &broken.rows[..]);
            if views[side] == before.views[side] {
                let row = |(piece, square)| usize::from(views[side].piece_row(Feature::new(piece, square)));
                let placed = (row(change.placed), change.also_placed.map(row));
                let lifted = (row(change.lifted), change.also_lifted.map(row));
                Update { pieces, placed, lifted, links, made, broken, side }.run(simd, source, target);
            } else {
                // All the pieces leave one bucket and enter another.
                let lifted = (self.piece_sums.row(simd, pieces, &before.board, before.views[side], side), None);
                let placed = (self.piece_sums.row(simd, pieces, board, views[side], side), None);
                let pieces = &self.piece_sums.sums[..];
                Update { pieces, placed, lifted, links, made, broken, side }.run(simd, source, target);
            }
        }
        stale
    }

    /// Computes one side's accumulator from its pieces' sum and all the links.
    #[inline(always)]
    fn refresh<S: Simd, B: Block>(&mut self, simd: S, network: &Network, pieces: &[B], step: usize, side: usize) {
        let (blocks, Step { board, views, .. }) = (network.shape.blocks(), &self.steps[step]);
        let view = views[side];
        let row = self.piece_sums.row(simd, pieces, board, view, side);
        let sums = &mut self.sums[(2 * step + side) * blocks..][..blocks];
        sums.copy_from_slice(&self.piece_sums.sums[row * blocks..][..blocks]);
        if !network.links.is_empty() {
            let mut links = Links::new([view; 2]);
            board.list_links(&mut links);
            let rows: ArrayVec<u16, MAX_LINKS> = links.rows.iter().map(|rows| rows[0]).collect();
            lanes::apply(simd, sums, &network.links, &rows, &[]);
        }
    }
}

/// The piece rows last summed in each view, and their board (a Finny table). A king that changes view starts here.
struct PieceSums {
    sums: Vec<WordBlock>,
    boards: Vec<Board>,
    blocks: usize,
}

impl PieceSums {
    /// Brings a view's sum up to `board`, by the pieces that differ, and returns its row in `sums`.
    #[inline(always)]
    fn row<S: Simd, B: Block>(
        &mut self,
        simd: S,
        pieces: &[B],
        board: &Board,
        view: Perspective,
        side: usize,
    ) -> usize {
        let row = 4 * usize::from(view.bucket) + 2 * usize::from(view.is_mirrored()) + side;
        let cached = &mut self.boards[row];
        let differences = board.differences(cached);
        if differences.any() {
            let mut rows = [ArrayVec::<u16, 32>::new(), ArrayVec::new()];
            for (rows, of) in rows.iter_mut().zip([board, cached]) {
                for square in differences & of.occupied() {
                    rows.push(view.piece_row(of.at(square)));
                }
            }
            lanes::apply(simd, &mut self.sums[row * self.blocks..][..self.blocks], pieces, &rows[0], &rows[1]);
            *cached = *board;
        }
        row
    }
}

/// The rows that one move adds to and takes from one side's accumulator.
struct Update<'a, B> {
    pieces: &'a [B],
    placed: (usize, Option<usize>),
    lifted: (usize, Option<usize>),
    links: &'a [ByteBlock],
    made: &'a [[u16; 2]],
    broken: &'a [[u16; 2]],
    side: usize,
}

impl<B: Block> Update<'_, B> {
    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, source: &[WordBlock], target: &mut [WordBlock]) {
        if lanes::spans_four::<S>(source.len()) {
            self.run_in_spans::<S, 4>(simd, source, target);
        } else {
            self.run_in_spans::<S, 2>(simd, source, target);
        }
    }

    /// Reads and writes the accumulator once, `N` blocks at a time.
    #[inline(always)]
    fn run_in_spans<S: Simd, const N: usize>(&self, simd: S, source: &[WordBlock], target: &mut [WordBlock]) {
        let (source, target) = (source.as_chunks::<N>().0, target.as_chunks_mut::<N>().0);
        let (pieces, links, spans) = (self.pieces.as_chunks::<N>().0, self.links.as_chunks::<N>().0, source.len());
        for i in 0..spans {
            let mut span = Span::zero(simd);
            span.add(simd, &source[i]);
            span.add(simd, &pieces[self.placed.0 * spans + i]);
            span.subtract(simd, &pieces[self.lifted.0 * spans + i]);
            if let Some(row) = self.lifted.1 {
                span.subtract(simd, &pieces[row * spans + i]);
            }
            if let Some(row) = self.placed.1 {
                span.add(simd, &pieces[row * spans + i]);
            }
            for link in 0..self.made.len() {
                span.add(simd, &links[usize::from(self.made[link][self.side]) * spans + i]);
            }
            for link in 0..self.broken.len() {
                span.subtract(simd, &links[usize::from(self.broken[link][self.side]) * spans + i]);
            }
            span.store(&mut target[i]);
        }
    }
}
