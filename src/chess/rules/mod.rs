//! The rules of chess: positions, legal moves and how games end.
//!
//! shakmaty is the authority. It validates every position that enters, supplies the bitboards, attack tables and
//! hash keys, and a differential test holds the generator here equal to its `legal_moves`.

mod exchange;
mod game;
mod keys;
mod legality;
mod mating;
mod movegen;
mod moves;
mod perft;
mod position;
mod setup;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod threats;
#[cfg(feature = "lab")]
pub mod unstable;

pub use exchange::piece_value;
pub use game::{Claim, Ending, Game};
pub use keys::{Key, piece_key, turn_key};
pub use mating::{CanMate, Effort};
pub use movegen::{MAX_MOVES, MoveList};
pub use moves::{Change, Move, MoveKind};
pub use perft::perft;
pub use position::{FIFTY_MOVES, Position};
pub use setup::Repair;
pub use threats::Threats;
