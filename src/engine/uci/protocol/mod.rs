//! The one adapter around vampirc-uci: lines become commands, and events become lines.

mod commands;
mod replies;

pub use commands::{Command, Go, parse};
pub use replies::{greeting, write_event};

/// How UCI writes the empty string.
const EMPTY: &str = "<empty>";
