//! A game for people: against a level or each other, casually or under the arbiter. It neither reads nor prints, and
//! time is passed in.

mod casual;
mod coach;
mod command;
mod draws;
mod opponent;
mod save_file;
mod saved;
mod session;
mod setup;
#[cfg(test)]
mod tests;
mod touching;
mod typed;
mod words;

pub use command::{Command, HELP};
pub use opponent::Opponent;
pub use save_file::SaveFile;
pub use session::Session;
pub use setup::{Rules, Seat, Setup};
pub use words::{captured_by, clock_face, list_pieces, score_sheet};
