//! The `INPUT` argument: a FEN, a move list, a file, or `-`.

use std::path::Path;

use anyhow::{Context, Result};

use crate::notation::{read_text, read_text_file};

/// Whether a text that names no file was meant to. No move or FEN ends in an extension, or is a path.
fn looks_like_path(input: &str) -> bool {
    let extension = input.rsplit_once('.').map(|(_, extension)| extension);
    let has_extension =
        extension.is_some_and(|extension| extension.len() >= 3 && extension.chars().all(|c| c.is_ascii_alphabetic()));
    has_extension || input.contains('\\') || !input.contains(' ') && (1..7).contains(&input.matches('/').count())
}

/// The text that `input` is, or names.
pub fn read(input: &str) -> Result<String> {
    match input {
        "-" => read_text(std::io::stdin().lock()).context("cannot read standard input"),
        _ if Path::new(input).exists() || looks_like_path(input) => {
            read_text_file(input.as_ref()).with_context(|| format!("cannot read {input}"))
        }
        _ => Ok(input.to_owned()),
    }
}
