//! What went wrong in a game, and why. Start reading at `assess`.

mod annotate;
mod assess;
mod batch;
mod clocks;
mod exercises;
mod index;
mod journal;
mod marker;
mod page;
mod pgn;
mod player;
pub mod reasons;
mod report;
mod totals;
mod value;
mod verdict;

pub use annotate::{annotate, is_annotated, remove_annotations};
pub use assess::{Examiner, stretches};
pub use batch::in_order;
pub use exercises::{exercises, is_exercises};
pub use index::{Index, IndexRow};
pub use journal::Journal;
pub use page::{PAGE_END, page_exercises, page_game, page_start};
pub use pgn::{eval_command, full_tags};
pub use player::{PlayerTotals, Results};
pub use report::{MoveReport, Report};
pub use value::{Keyed, Value};
pub use verdict::{Assessment, Mark, Praise};
