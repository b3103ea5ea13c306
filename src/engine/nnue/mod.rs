//! The evaluation: a quantised network whose first layer follows the board move by move (NNUE).

mod accumulator;
mod file;
mod kernels;
mod network;
#[cfg(test)]
mod tests;

pub use accumulator::Evaluator;
pub use file::NetworkError;
pub use network::{ACTIVATION_ONE, Network, OUTPUT_ONE, OUTPUT_SCALE, Shape, View, feature};
#[cfg(feature = "lab")]
pub use network::{BYTE_LIMIT, BYTE_STEP, FEATURES};
