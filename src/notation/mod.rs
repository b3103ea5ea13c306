//! Text to and from the rules' types.

mod coordinates;
mod display;
mod encoding;
mod fen;

pub use coordinates::MoveError;
pub use display::{draw_board, write_perft};
pub use encoding::decode;
pub use fen::{FenError, parse_fen, write_fen};
