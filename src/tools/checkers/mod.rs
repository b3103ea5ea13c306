//! Checkers, or English draughts. It borrows chess's squares, and nothing else.

mod game;
mod notation;
mod rules;
mod saved;
mod search;
#[cfg(test)]
mod tests;

pub use game::{Game, Seat};
pub use notation::{read_move, read_path, read_position, side_name};
pub use rules::{DARK, LIGHT, Move, Position};
pub use search::Strength;
