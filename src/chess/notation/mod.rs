//! Text to and from the rules' types.

mod commands;
mod coordinates;
mod display;
mod encoding;
mod epd;
mod expectation;
mod fen;
mod illegal;
mod input;
mod letters;
mod openings;
mod pgn;
mod san;
mod tags;
mod text;
mod written;

pub use commands::without_commands;
pub use coordinates::{MoveError, NULL_MOVE};
pub use display::{draw_board, write_perft};
pub use encoding::decode;
pub use expectation::Expectation;
pub use fen::{FenError, parse_board, parse_fen, write_fen};
pub use illegal::{piece_on, role_name};
pub use input::Reader;
#[cfg(test)]
pub use input::read_games;
pub use letters::Letters;
pub use openings::{OpeningSampler, read_openings};
pub use pgn::{Entry, PASS, PgnError, Record, Unread, mentions_a_move, read_pgn, write_entry, write_pgn, write_ply};
pub use san::paths::paths_meant;
pub use san::{SanError, move_number, number_line, parse_san, write_line, write_san};
pub use tags::{is_result, result_text, setup_tags, side_name};
pub use text::read_text;
