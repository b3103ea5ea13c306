//! Alpha-beta search on a pool of threads. It never prints and has no globals. Start reading at `node`.

mod aspiration;
mod endings;
mod extensions;
mod goal;
mod history;
mod hunt;
mod learning;
mod limits;
mod logarithms;
mod mate;
mod node;
mod optimism;
pub mod params;
mod picker;
mod pool;
mod probes;
mod pruning;
mod quiescence;
mod raw_eval;
mod recall;
mod reductions;
mod repetition;
mod root;
mod root_move;
mod searcher;
mod static_eval;
mod table;
mod table_file;
mod table_keys;
mod task;
mod worker;

pub use limits::{MAX_DEPTH, SearchLimits, Signals};
pub use mate::solve as solve_mate;
pub use optimism::{DEFAULT_OPTIMISM, MAX_OPTIMISM};
pub use pool::Pool;
#[cfg(feature = "lab")]
pub use pool::STACK_BYTES;
pub use raw_eval::evaluate;
pub use recall::PvEntries;
pub use root_move::Variation;
pub use table::TranspositionTable;
pub use table_file::{Provenance, TableFile, lines_under_first_keys};
pub use table_keys::{Scoring, TableKeys};
pub use task::{Mode, Progress, Task, Totals};
