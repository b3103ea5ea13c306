//! Tests of the real `passant` binary. None depends on how fast the machine is.

mod analysis;
mod checkers;
mod clients;
mod commands;
#[cfg(target_os = "linux")]
mod failing_output;
mod formats;
mod harness;
mod judge;
#[cfg(target_os = "linux")]
mod limits;
#[cfg(unix)]
mod matches;
mod openings;
mod reading;
mod sparring;
mod storm;
mod strictness;
mod suites;
mod surface;
#[cfg(unix)]
mod terminal;
#[cfg(all(unix, feature = "lab"))]
mod tuning;
mod uci_input;
mod uci_search;
