//! Lines from the GUI, whatever their encoding and length.

use std::io::{BufRead, Read};

use crossbeam_channel::Sender;

use crate::chess::notation::decode;

/// Room for a game of 100,000 moves.
pub const MAX_LINE_BYTES: usize = 1 << 20;

pub struct InputLine {
    pub text: String,
    /// Whether the line went on past the limit. The rest was dropped.
    pub cut: bool,
}

/// Sends each line until the input ends or fails.
pub fn read_all(mut input: impl BufRead, lines: &Sender<InputLine>) {
    let mut bytes = Vec::new();
    while input.by_ref().take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut bytes).is_ok_and(|count| count > 0) {
        let cut = bytes.len() == MAX_LINE_BYTES && !bytes.ends_with(b"\n") && input.skip_until(b'\n').is_ok();
        if lines.send(InputLine { text: decode(&bytes).trim().to_owned(), cut }).is_err() {
            return;
        }
        bytes.clear();
    }
}
