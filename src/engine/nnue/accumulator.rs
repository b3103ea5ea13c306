//! The first layer's sums along the line being searched. Moves are only noted; the sums catch up when a value is due.

use std::sync::Arc;

use arrayvec::ArrayVec;
use bytemuck::Zeroable;
use fearless_simd::Simd;
use shakmaty::{Bitboard, Color, Piece, Role, Square};

use super::kernels::{self, TILE, Tile, Weights};
use super::network::Inputs;
use super::{ACTIVATION_ONE, Network, OUTPUT_ONE, OUTPUT_SCALE, Shape, View, feature};
use crate::chess::rules::{Change, Position};
use crate::engine::score::MAX_PLY;

/// Marks a second feature that a move does not have.
const ABSENT: u16 = u16::MAX;

/// One position of the line.
#[derive(Clone, Copy, Default)]
struct Step {
    /// The features that the move into this position switched on and off.
    added: [u16; 2],
    removed: [u16; 2],
    views: [View; 2],
    computed: [bool; 2],
}

pub struct Evaluator {
    network: Arc<Network>,
    line: Line,
}

/// The accumulators from the root to the current position.
struct Line {
    shape: Shape,
    /// Tiles in one accumulator.
    tiles: usize,
    steps: Vec<Step>,
    top: usize,
    /// Black's and White's accumulator for each step.
    sums: Vec<Tile>,
    /// The last accumulator refreshed in each view, and its men. A king that changes view starts from here.
    cached_sums: Vec<Tile>,
    cached_men: Vec<[[Bitboard; 6]; 2]>,
}

#[inline(always)]
fn feature_of(man: Option<(Piece, Square)>) -> u16 {
    man.map_or(ABSENT, |(piece, square)| feature(piece, square) as u16)
}

impl Evaluator {
    pub fn new(network: Arc<Network>) -> Self {
        let (tiles, views) = (network.shape.width / TILE, 4 * network.shape.king_buckets());
        let line = Line {
            shape: network.shape,
            tiles,
            steps: vec![Step::default(); MAX_PLY + 2],
            top: 0,
            sums: vec![Tile::zeroed(); 2 * tiles * (MAX_PLY + 2)],
            cached_sums: vec![Tile::zeroed(); views * tiles],
            cached_men: vec![Default::default(); views],
        };
        Self { network, line }
    }

    pub fn network(&self) -> Arc<Network> {
        Arc::clone(&self.network)
    }

    /// Starts a line at `position`.
    pub fn reset(&mut self, position: &Position) {
        let views = [Color::Black, Color::White].map(|color| self.line.shape.view(color, position.king(color)));
        self.line.top = 0;
        self.line.steps[0] = Step { views, ..Step::default() };
    }

    /// Notes a move. A null move needs no note.
    #[inline(always)]
    pub fn push(&mut self, change: &Change) {
        let line = &mut self.line;
        let mut views = line.steps[line.top].views;
        if let (Piece { role: Role::King, color }, square) = change.placed {
            views[color as usize] = line.shape.view(color, square);
        }
        line.top += 1;
        line.steps[line.top] = Step {
            added: [feature_of(Some(change.placed)), feature_of(change.also_placed)],
            removed: [feature_of(Some(change.lifted)), feature_of(change.also_lifted)],
            views,
            computed: [false; 2],
        };
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.line.top -= 1;
    }

    /// The network's value for the mover of `position`, which the noted moves must lead to.
    #[inline(always)]
    pub fn value<S: Simd>(&mut self, simd: S, position: &Position) -> i32 {
        let (network, tiles) = (&*self.network, self.line.tiles);
        let bucket = network.shape.output_bucket(position.occupied().count());
        let weights = network.outputs[2 * bucket * tiles..][..2 * tiles].split_at(tiles).into();
        let output = match &network.inputs {
            Inputs::Words(rows) => self.line.output(simd, position, rows, weights),
            Inputs::Bytes(rows) => self.line.output(simd, position, rows, weights),
        };
        let output = i64::from(output / i32::from(ACTIVATION_ONE)) + i64::from(network.biases[bucket]);
        (output * i64::from(OUTPUT_SCALE) / i64::from(ACTIVATION_ONE * OUTPUT_ONE)) as i32
    }
}

impl Line {
    #[inline(always)]
    fn output<S: Simd, W: Weights>(&mut self, simd: S, position: &Position, rows: &[W], weights: [&[Tile]; 2]) -> i32 {
        for viewer in Color::ALL {
            self.catch_up(simd, position, rows, viewer);
        }
        let ours = &self.sums[self.offset(self.top, position.turn())..][..self.tiles];
        let theirs = &self.sums[self.offset(self.top, !position.turn())..][..self.tiles];
        kernels::output::<S, W>(simd, [ours, theirs], weights)
    }

    #[inline(always)]
    fn offset(&self, step: usize, viewer: Color) -> usize {
        (2 * step + viewer as usize) * self.tiles
    }

    #[inline(always)]
    fn catch_up<S: Simd, W: Weights>(&mut self, simd: S, position: &Position, rows: &[W], viewer: Color) {
        let side = viewer as usize;
        let view = self.steps[self.top].views[side];
        let mut known = self.top;
        while !self.steps[known].computed[side] {
            if known == 0 || self.steps[known - 1].views[side] != view {
                return self.refresh(simd, position, rows, viewer);
            }
            known -= 1;
        }
        for step in known + 1..self.top + 1 {
            self.advance(simd, rows, step, viewer);
        }
    }

    /// Computes the accumulator at `step` from the one before.
    #[inline(always)]
    fn advance<S: Simd, W: Weights>(&mut self, simd: S, rows: &[W], step: usize, viewer: Color) {
        let (tiles, offset) = (self.tiles, self.offset(step, viewer));
        let Step { added, removed, views, .. } = self.steps[step];

        let row = |feature: u16| &rows[views[viewer as usize].row(feature.into()) * tiles..][..tiles];
        let (before, after) = self.sums.split_at_mut(offset);
        let (source, target) = (&before[offset - 2 * tiles..][..tiles], &mut after[..tiles]);
        let (placed, lifted) = (row(added[0]), row(removed[0]));
        match (added[1], removed[1]) {
            (_, ABSENT) => kernels::update(simd, target, source, [placed], [lifted]),
            (ABSENT, victim) => kernels::update(simd, target, source, [placed], [lifted, row(victim)]),
            (rook_to, rook_from) => {
                kernels::update(simd, target, source, [placed, row(rook_to)], [lifted, row(rook_from)])
            }
        }
        self.steps[step].computed[viewer as usize] = true;
    }

    /// Computes the newest accumulator from the cache, by the men that differ.
    #[inline(always)]
    fn refresh<S: Simd, W: Weights>(&mut self, simd: S, position: &Position, rows: &[W], viewer: Color) {
        let (tiles, offset) = (self.tiles, self.offset(self.top, viewer));
        let view = self.steps[self.top].views[viewer as usize];
        let slot = 4 * usize::from(view.bucket) + 2 * usize::from(view.is_mirrored()) + viewer as usize;
        let (mut added, mut removed) = (ArrayVec::<usize, 32>::new(), ArrayVec::<usize, 32>::new());
        for color in Color::ALL {
            for role in Role::ALL {
                let now = position.pieces(color, role);
                let before = std::mem::replace(&mut self.cached_men[slot][color as usize][role as usize - 1], now);
                for square in now ^ before {
                    let list = if now.contains(square) { &mut added } else { &mut removed };
                    list.push(view.row(feature(role.of(color), square)) * tiles);
                }
            }
        }
        let (target, cached) = (&mut self.sums[offset..][..tiles], &mut self.cached_sums[slot * tiles..][..tiles]);
        kernels::refresh(simd, target, cached, rows, &added, &removed);
        self.steps[self.top].computed[viewer as usize] = true;
    }
}
