//! Passant, a UCI chess engine.
//!
//! The library's stable surface is what this page lists: an [`Engine`] that searches a [`Game`] within [`Limits`] and
//! tells of it in [`Event`]s. `docs/architecture.md` is the map of the rest.

// Much of `chess` and `system`, and a little of `engine`, is there for the tools alone.
#![cfg_attr(not(feature = "tools"), allow(dead_code, unused_imports))]

mod chess;
mod cli;
mod engine;
mod system;
#[cfg(feature = "tools")]
mod tools;

// The fuzzers call private parsers, so they are built as part of the library's own tests.
#[cfg(all(test, feature = "tools"))]
#[path = "../tests/fuzz/mod.rs"]
mod fuzz;

pub use chess::clock::{ClockClass, ClockReading, TimeControl, TimeControlError};
pub use chess::notation::{FenError, MoveError};
pub use chess::rules::{Claim, Ending, Game};
pub use cli::main as run_command_line;
pub use engine::score::{Bound, Evaluation, Wdl};
pub use engine::{Engine, Event, Limits, Line, Opponent, Setting, Statistics};

/// The internals that `passant-lab` and the benchmarks need. **Unstable**: any release may change them.
#[cfg(feature = "lab")]
pub mod lab {
    macro_rules! expose {
        ($layer:ident: $($module:ident),*) => {$(pub mod $module { pub use crate::$layer::$module::*; })*};
    }
    expose!(system: interrupt, memory, replacement, storage);
    expose!(chess: clock, notation, rules);
    expose!(engine: nnue, score, search, skill);
    #[cfg(feature = "tools")]
    expose!(tools: arbiter, matches);
}
