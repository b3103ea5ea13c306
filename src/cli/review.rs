//! `passant review`

use std::path::Path;

/// Prints the summary of each game in `path`, at the default effort.
#[allow(dead_code)]
pub(super) fn review_file(path: &Path) -> anyhow::Result<()> {
    anyhow::bail!("cannot review {}: the review is not built yet", path.display())
}
