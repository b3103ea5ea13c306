//! Alpha-beta search on a pool of threads. It never prints and has no globals. Start reading at `node`.

mod deepening;
mod endings;
mod extensions;
mod history;
mod hunt;
mod learning;
mod limits;
mod mate;
mod node;
mod optimism;
pub mod params;
mod picker;
mod pool;
mod probes;
mod pruning;
mod quiescence;
mod recall;
mod reductions;
mod repetition;
mod root;
mod static_eval;
mod table;
mod table_file;
mod task;
mod team;
mod worker;

pub use limits::{MAX_DEPTH, SearchLimits, Signals};
pub use mate::solve as solve_mate;
pub use optimism::Optimism;
pub use pool::Pool;
#[cfg(feature = "lab")]
pub use pool::STACK_BYTES;
pub use recall::Landmarks;
pub use static_eval::evaluate;
pub use table::Table;
pub use table_file::{Provenance, TableFile};
pub use task::{Progress, Task, Totals, Variation};
pub use team::Team;
