//! Bytes to text, as people's programs save it.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

/// UTF-8, or the likeliest of the old code pages.
pub(super) fn detect(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Allow)
}

/// Follows a byte-order mark and drops it. Without one, the encoding is detected.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    detect(bytes).decode(bytes).0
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
