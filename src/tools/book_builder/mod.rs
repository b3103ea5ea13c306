//! Making opening books: from games, or by Passant's own search.

mod explorer;
mod games;
mod journal;
mod tree;

pub use explorer::{Effort, Explorer};
pub use games::Results;
pub use tree::Standards;
