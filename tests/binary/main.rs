//! Tests of the real `passant` binary. None depends on how fast the machine is.

mod analysis;
mod commands;
mod harness;
mod judge;
#[cfg(unix)]
mod matches;
mod openings;
mod sparring;
mod suites;
mod uci_input;
mod uci_search;
