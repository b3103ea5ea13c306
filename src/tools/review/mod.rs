//! What went wrong in a game, and why. Start reading at `assess`.

mod annotate;
mod assess;
mod batch;
mod clocks;
mod exercises;
mod journal;
mod marker;
mod page;
mod reasons;
mod report;
mod totals;
mod value;
mod verdict;

pub use annotate::{annotate, is_annotated, is_exercises, remove_annotations};
pub use assess::{Examiner, stretches};
pub use batch::in_order;
pub use exercises::exercises;
pub use journal::Journal;
pub use page::{Index, IndexRow, PAGE_END, page_game, page_start};
pub use report::{MoveReport, Report};
pub use totals::PlayerTotals;
pub use value::{Keyed, Value};
pub use verdict::{Assessment, Mark};
