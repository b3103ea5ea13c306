//! Portable Game Notation.
//!
//! The reader is our own because pgn-reader drops a move that it cannot spell without a word, and gives no line
//! numbers. An arbiter has to name that move and its place.

mod lexer;
mod reader;
#[cfg(test)]
mod tests;
mod writer;

pub use reader::{PgnError, Record, read_pgn};
pub use writer::write_pgn;
