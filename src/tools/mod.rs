//! What people do with the engine besides playing it in a GUI. The engine builds without any of it.

pub mod arbiter;
pub mod book_builder;
pub mod checkers;
pub mod diagram;
pub mod matches;
pub mod play;
pub mod review;
