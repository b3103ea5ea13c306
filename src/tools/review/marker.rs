//! The `[%passant VERSION,NUMBER,CHECKSUM]` command, by which a later review tells its own words from the user's.
//!
//! It follows the words that it signs. If they no longer match its checksum, the user has made them their own.

/// Searched for by itself, since another program may break the line after it.
const COMMAND: &str = "[%passant";
const OPENING: &str = "[%passant 1,";
/// No sentence of a review is longer.
pub(super) const MAX_SIGNED_CHARS: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Marker {
    /// The plies reviewed in a game's first comment, and the glyph that was added, or zero, in a move's.
    pub number: usize,
    checksum: u32,
}

/// Other programs break lines where they like, so spacing does not count.
fn checksum(text: &str) -> u32 {
    crc32fast::hash(text.split_whitespace().collect::<String>().as_bytes())
}

/// Whether `pgn` has `phrase`, however its lines are broken.
pub fn says(pgn: &str, phrase: &str) -> bool {
    pgn.split_whitespace().collect::<Vec<_>>().join(" ").contains(phrase)
}

/// Removes a range of `text`, and the spaces that it leaves.
pub fn cut(text: &mut String, range: std::ops::Range<usize>) {
    *text = format!("{} {}", text[..range.start].trim_end(), text[range.end..].trim_start()).trim().to_owned();
}

impl Marker {
    pub fn write(number: usize, signed: &str) -> String {
        format!("{OPENING}{number},{:08x}]", checksum(signed))
    }

    pub fn signs(self, text: &str) -> bool {
        self.checksum == checksum(text)
    }

    /// Takes the first marker out of `comment`, with the words before it if they are still those that it signed.
    pub fn take(comment: &mut String) -> Option<Self> {
        let at = comment.find(COMMAND)?;
        let end = at + comment[at..].find(']')? + 1;
        let command = comment[at..end - 1].split_whitespace().collect::<Vec<_>>().join(" ");
        let (number, checksum) = command.strip_prefix(OPENING)?.split_once(',')?;
        let marker = Self { number: number.parse().ok()?, checksum: u32::from_str_radix(checksum, 16).ok()? };
        let starts = comment[..at].char_indices().rev().take(MAX_SIGNED_CHARS).filter(|(_, c)| c.is_uppercase());
        let start = starts.map(|(start, _)| start).find(|&start| marker.signs(&comment[start..at]));
        cut(comment, start.unwrap_or(at)..end);
        Some(marker)
    }
}
