//! Bytes to text, as people's programs save it.

use std::borrow::Cow;

use encoding_rs::{Encoding, WINDOWS_1252};

/// Follows a byte-order mark and drops it. Without one, tries UTF-8 and falls back to Latin-1 as Windows writes it.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    match (Encoding::for_bom(bytes), std::str::from_utf8(bytes)) {
        (None, Ok(text)) => text.into(),
        _ => WINDOWS_1252.decode(bytes).0,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_common_encoding_gives_the_same_text() {
        for bytes in [&b"Ren\xc3\xa9"[..], b"\xef\xbb\xbfRen\xc3\xa9", b"Ren\xe9", b"\xff\xfeR\0e\0n\0\xe9\0"] {
            assert_eq!(super::decode(bytes), "Ren\u{e9}");
        }
    }
}
