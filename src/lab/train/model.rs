//! The weights being trained, and the rounded network that the passes run on.
//!
//! Training starts with the rows **tied**: every king bucket shares one set, and a threat's row does not depend on
//! the attacker's square. Rare inputs then learn from common ones, and the rows in use fit the cache.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use bytemuck::{cast_slice, cast_slice_mut};
use fastrand::Rng;
use fearless_simd::{Level as InstructionSet, dispatch};
use passant::lab::nnue::lanes::BLOCK;
use passant::lab::nnue::stack::Stack;
use passant::lab::nnue::{Feature, LINK_ROWS, Network, PIECE_ROWS, Shape, all_threats};
use rayon::prelude::*;
use shakmaty::{Color, Square};

use super::backprop::Backprop;
use super::dense::Dense;
use super::rows::{Pair, Stripe, WEIGHT_ONE};

/// The width of the random piece weights that training starts from, and the bias that keeps each neuron alive.
const PIECE_SPREAD: f32 = 0.15;
const BIAS: f32 = 0.15;
/// Threats and pairs start at zero, and learn at this share of the rate.
const LINK_RATE: f32 = 0.5;

pub struct Model {
    pub shape: Shape,
    pub stripes: Vec<Stripe>,
    pub dense: Vec<Dense>,
    /// The rounded copy of `dense`.
    pub stacks: Vec<Stack>,
    /// For each row, the one that stands in for it while the rows are tied.
    pub ties: Vec<u32>,
    pub tied: bool,
}

fn ties(shape: &Shape) -> Vec<u32> {
    let pieces = shape.piece_rows();
    let all = (0..pieces).map(|row| row % PIECE_ROWS).chain(pieces..pieces + LINK_ROWS);
    let (mut ties, mut firsts) = (all.map(|row| row as u32).collect::<Vec<_>>(), HashMap::new());
    for (attacker, target, row) in all_threats() {
        let tie = &mut ties[pieces + usize::from(row)];
        *tie = *firsts.entry((attacker.plane(), target.plane(), target.square())).or_insert(*tie);
    }
    ties
}

impl Model {
    pub fn random(shape: Shape) -> Result<Self> {
        let ties = ties(&shape);
        let mut model = Self {
            shape,
            stripes: (0..shape.blocks() / 2).map(|_| Stripe::zeroed(ties.len())).collect::<Result<_, _>>()?,
            // Every stack starts alike, so that a neuron means the same in all of them.
            dense: (0..shape.stacks).map(|_| Dense::random(shape.width, &mut Rng::with_seed(1))).collect(),
            stacks: Network::zeroed(shape)?.stacks,
            ties,
            tied: true,
        };
        let (mut rng, own_king) = (Rng::with_seed(2), Feature::new(Color::White.king(), Square::A1).plane());
        for stripe in &mut model.stripes {
            for (index, weight) in stripe.weights().take(PIECE_ROWS * 2 * BLOCK).enumerate() {
                let bias = if index / (2 * BLOCK) / 64 == own_king { BIAS } else { 0.0 };
                *weight = bias + PIECE_SPREAD * (rng.f32() - 0.5);
            }
        }
        model.round();
        Ok(model)
    }

    /// Carries on from a finished network. If `shape` is wider, the new neurons are random and feed nothing yet.
    pub fn from_network(shape: Shape, network: &Network) -> Result<Self> {
        ensure!(!network.links.is_empty(), "it is of an older format, without threats");
        let fits = network.shape.width <= shape.width && Shape { width: shape.width, ..network.shape } == shape;
        ensure!(fits, "it has another shape: {:?}", network.shape);
        let (mut model, stripes) = (Self::random(shape)?, network.shape.blocks() / 2);
        model.untie();
        let pairs = cast_slice::<_, [i8; 2 * BLOCK]>(&network.pieces).iter().chain(cast_slice(&network.links));
        for (index, stripe) in model.stripes[..stripes].iter_mut().enumerate() {
            let bytes = pairs.clone().skip(index).step_by(stripes).flatten();
            stripe.weights().zip(bytes).for_each(|(weight, &byte)| *weight = f32::from(byte) / WEIGHT_ONE);
        }
        model.dense = network.stacks.iter().map(|stack| Dense::from_stack(stack, shape.width)).collect();
        model.round();
        Ok(model)
    }

    pub fn to_network(&self) -> Result<Network> {
        let mut network = Network::zeroed(self.shape)?;
        let rounded =
            self.ties.iter().flat_map(|&row| self.stripes.iter().map(move |stripe| stripe.rounded[row as usize]));
        let pairs = cast_slice_mut::<_, Pair>(&mut network.pieces).iter_mut().chain(cast_slice_mut(&mut network.links));
        pairs.zip(rounded).for_each(|(pair, rounded)| *pair = rounded);
        network.stacks.clone_from(&self.stacks);
        Ok(network)
    }

    /// Gives every row its own copy of the row that stood in for it.
    pub fn untie(&mut self) {
        for (row, tie) in self.ties.iter_mut().enumerate() {
            let tie = std::mem::replace(tie, row as u32) as usize;
            self.stripes.iter_mut().for_each(|stripe| stripe.cells[row] = stripe.cells[tie]);
        }
        self.tied = false;
        self.round();
    }

    /// The weights with their moments. Call `round` after changing them.
    pub fn state(&mut self) -> Vec<&mut [u8]> {
        let dense = self.dense.iter_mut().map(|dense| cast_slice_mut(&mut dense.cells));
        self.stripes.iter_mut().map(|stripe| cast_slice_mut(&mut stripe.cells)).chain(dense).collect()
    }

    pub fn round(&mut self) {
        self.stripes.iter_mut().for_each(Stripe::round);
        self.dense.iter_mut().zip(&mut self.stacks).for_each(|(dense, stack)| dense.round(stack));
    }

    /// One step of the optimiser, by the gradients that `passes` found with `unit` for a byte.
    pub fn step(&mut self, passes: &mut [Backprop], unit: f32, rate: f32) {
        let pieces = self.shape.piece_rows();
        self.stripes.par_iter_mut().enumerate().for_each(|(index, stripe)| {
            let threads: Vec<_> = passes.iter().map(|pass| (&*pass.gradients[index], &pass.users)).collect();
            stripe.step(&threads, unit, |row| if row < pieces { rate } else { LINK_RATE * rate });
        });

        let mut gradients: Vec<Vec<_>> = self.dense.iter().map(|_| Vec::new()).collect();
        for pass in passes {
            gradients.iter_mut().zip(&mut pass.dense).for_each(|(list, gradient)| list.push(gradient));
        }
        let stacks = self.dense.par_iter_mut().zip(&mut self.stacks).zip(gradients);
        stacks.for_each(|((dense, stack), mut gradients)| {
            dispatch!(InstructionSet::new(), simd => {
                dense.step(simd, &mut gradients, rate);
                dense.round(stack);
            });
        });
    }
}
