//! Portable Game Notation.
//!
//! The reader is our own because pgn-reader drops a move that it cannot spell without a word, and gives no line
//! numbers. An arbiter has to name that move and its place.

mod board_signal;
mod entry;
mod glyphs;
mod lexer;
mod prose;
mod reader;
mod record;
#[cfg(test)]
mod tests;
mod variants;
mod writer;

pub use entry::{Entry, PgnError, Unread};
pub use lexer::PASS;
pub(super) use lexer::is_blank;
pub use prose::mentions_a_move;
pub(super) use prose::{find_wrapper, is_prose};
pub use reader::read_pgn;
pub(super) use reader::{read_game, read_moves};
pub use record::Record;
pub use writer::{write_entry, write_pgn, write_ply};
