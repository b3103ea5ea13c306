//! Text to and from the rules' types.

mod coordinates;
mod display;
mod encoding;
mod fen;
mod illegal;
mod input;
mod pgn;
mod san;

pub use coordinates::MoveError;
pub use display::{draw_board, write_perft};
pub use encoding::decode;
pub use fen::{FenError, parse_fen, write_fen};
pub use input::{read_games, read_text, read_text_file};
pub use pgn::{PgnError, Record, read_pgn, write_pgn};
pub use san::{SanError, move_number, parse_san, write_san};
