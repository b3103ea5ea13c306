//! Annotation signs, and the numbers that PGN has for them.

use crate::chess::notation::written::plain_letter;

/// Longer signs come before those that they start with.
const SIGNS: [(&str, u8); 25] = [
    ("+/-", 16),
    ("-/+", 17),
    ("+/=", 14),
    ("=/+", 15),
    ("!!", 3),
    ("??", 4),
    ("!?", 5),
    ("?!", 6),
    ("+-", 18),
    ("-+", 19),
    ("+\u{2212}", 18),
    ("\u{2212}+", 19),
    ("+=", 14),
    ("=+", 15),
    ("!", 1),
    ("?", 2),
    ("=", 10),
    ("\u{203c}", 3),
    ("\u{2047}", 4),
    ("\u{25a1}", 7),
    ("\u{221e}", 13),
    ("\u{2a72}", 14),
    ("\u{2a71}", 15),
    ("\u{b1}", 16),
    ("\u{2213}", 17),
];
pub const NOVELTY: u8 = 146;

/// Whether a character may be part of a move, and not only of a sign after it.
pub fn is_letter(c: char) -> bool {
    plain_letter(c).is_alphanumeric()
}

/// A word's move, and the glyphs for the signs after it. Signs of check give none.
pub fn split_signs(word: &str) -> (&str, Vec<u8>) {
    let (mv, mut signs) = word.split_at(word.trim_end_matches(|c| !is_letter(c)).len());
    let mut glyphs = Vec::new();
    while let Some(next) = signs.chars().next() {
        let known = SIGNS.iter().find(|(sign, _)| signs.starts_with(sign));
        glyphs.extend(known.map(|&(_, glyph)| glyph));
        signs = &signs[known.map_or(next.len_utf8(), |(sign, _)| sign.len())..];
    }
    (mv, glyphs)
}
