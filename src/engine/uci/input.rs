//! Lines from the GUI, whatever their encoding and length.

use std::io::{BufRead, Read};
use std::ops::ControlFlow;

use crate::chess::notation::decode;

/// Room for a game of 100,000 moves.
pub const MAX_LINE_BYTES: usize = 1 << 20;

pub struct InputLine {
    pub text: String,
    /// Whether the line went on past the limit. The rest was dropped.
    pub cut: bool,
}

/// Passes on each line until `obey` breaks, or the input ends or fails.
pub fn read_all(mut input: impl BufRead, mut obey: impl FnMut(InputLine) -> ControlFlow<()>) -> ControlFlow<()> {
    let mut bytes = Vec::new();
    while input.by_ref().take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut bytes).is_ok_and(|count| count > 0) {
        let cut = bytes.len() == MAX_LINE_BYTES && !bytes.ends_with(b"\n") && input.skip_until(b'\n').is_ok();
        obey(InputLine { text: decode(&bytes).trim().to_owned(), cut })?;
        bytes.clear();
    }
    ControlFlow::Continue(())
}
