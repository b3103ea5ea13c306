//! Passant, a UCI chess engine.
//!
//! The library's stable surface is what this page lists: an [`Engine`] that searches a [`Game`] within [`Limits`] and
//! tells of it in [`Event`]s. `docs/architecture.md` is the map of the rest.

mod arbiter;
mod book;
mod cli;
mod clock;
mod diagram;
mod engine;
mod eval;
mod interrupt;
mod matches;
mod memory;
mod notation;
mod play;
mod repertoire;
mod review;
mod rules;
mod score;
mod search;
mod storage;
mod strength;
mod tablebase;
mod uci;

// The fuzzers call private parsers, so they are built as part of the library's own tests.
#[cfg(test)]
#[path = "../tests/fuzz/mod.rs"]
mod fuzz;

pub use cli::main as run_command_line;
pub use clock::{ClockClass, ClockReading, TimeControl, TimeControlError};
pub use engine::{Engine, Event, Limits, Line, Opponent, Setting, Statistics};
pub use notation::{FenError, MoveError};
pub use rules::{Claim, Ending, Game};
pub use score::{Bound, Evaluation, Wdl};

/// The internals that `passant-lab` and the benchmarks need. **Unstable**: any release may change them.
#[cfg(feature = "lab")]
pub mod lab {
    macro_rules! expose {
        ($($module:ident),*) => {$(pub mod $module { pub use crate::$module::*; })*};
    }
    expose!(
        arbiter, clock, eval, interrupt, matches, memory, notation, rules, score, search, storage, strength, tablebase
    );
}
