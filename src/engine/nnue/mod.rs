//! The evaluation: a quantised network whose first layer follows the board move by move (NNUE).

// See `lanes`.
#![allow(clippy::needless_range_loop)]

mod accumulator;
mod board;
mod file;
mod inputs;
pub mod lanes;
mod network;
mod shape;
mod single_layer;
pub mod stack;
#[cfg(test)]
mod tests;

pub use accumulator::Evaluator;
pub use file::NetworkError;
pub use network::Network;
#[cfg(feature = "lab")]
pub use {
    board::Board,
    inputs::{Feature, LINK_ROWS, Links, MAX_LINKS, PIECE_ROWS, Perspective, THREAT_ROWS, all_threats},
    shape::Shape,
};
