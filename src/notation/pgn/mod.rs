//! Portable Game Notation.
//!
//! The reader is our own because pgn-reader drops a move that it cannot spell without a word, and gives no line
//! numbers. An arbiter has to name that move and its place.

mod glyphs;
mod lexer;
mod reader;
mod record;
#[cfg(test)]
mod tests;
mod writer;

pub use lexer::mentions_a_move;
pub(super) use lexer::{is_blank, is_prose};
pub use reader::read_pgn;
pub(super) use reader::{read_game, read_moves};
pub use record::{Entry, PgnError, Record, Unread};
pub use writer::{write_entry, write_pgn};
