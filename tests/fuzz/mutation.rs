//! Random damage to an input.

use fastrand::Rng;

/// Values at the edges of the integer types, as text.
const NUMBERS: [&str; 14] = [
    "0",
    "-1",
    "1",
    "255",
    "256",
    "32767",
    "-32768",
    "65535",
    "2147483647",
    "-2147483648",
    "4294967295",
    "18446744073709551616",
    "0.0000001",
    "1e999",
];
const EDGE_BYTES: [u8; 6] = [0, 1, 0x7f, 0x80, 0xfe, 0xff];
/// A file's header and trailer are tiny parts of it, and each gets a share of the damage to itself.
const END_BYTES: usize = 64;
const MAX_SPAN: usize = 24;
/// A mutant grows no longer than this, or than it was.
const MAX_GROWN_BYTES: usize = 4096;

/// Makes a few changes to `bytes`. Some take from `other` input, or from `words`.
pub fn mutate(bytes: &mut Vec<u8>, other: &[u8], words: &[&str], rng: &mut Rng) {
    let longest = MAX_GROWN_BYTES.max(bytes.len() + MAX_SPAN);
    for _ in 0..rng.choice([1, 1, 1, 2, 3, 8]).unwrap() {
        let at = match rng.u8(..8) {
            0 => rng.usize(..=bytes.len().min(END_BYTES)),
            1 => rng.usize(bytes.len().saturating_sub(END_BYTES)..=bytes.len()),
            _ => rng.usize(..=bytes.len()),
        };
        let (one, span) = (bytes.len().min(at + 1), bytes.len().min(at + rng.usize(1..=MAX_SPAN)));
        let run = |is_in: fn(&u8) -> bool| at + bytes[at..].iter().take_while(|&byte| is_in(byte)).count();
        let word = rng.choice(words).unwrap().as_bytes().to_vec();
        let (end, new) = match rng.u8(..12) {
            0 => (one, vec![rng.u8(..)]),
            1 => (one, bytes[at..one].iter().map(|byte| byte ^ 1 << rng.u8(..8)).collect()),
            2 => (span, vec![rng.choice(EDGE_BYTES).unwrap(); span - at]),
            3 => (one, rng.choice(other).into_iter().copied().collect()),
            4 => (rng.choice([one, one, span, bytes.len()]).unwrap(), Vec::new()),
            5 => (at, bytes[at..span].repeat(rng.usize(1..5))),
            6 => (at, other[rng.usize(..=other.len())..].iter().take(rng.usize(..4 * MAX_SPAN)).copied().collect()),
            7 => (run(u8::is_ascii_digit), rng.choice(NUMBERS).unwrap().into()),
            8 => (run(u8::is_ascii_graphic), word),
            9 => (at, [b" ", &word[..], b" "].concat()),
            _ => (at, word),
        };
        bytes.splice(at..end, new);
    }
    bytes.truncate(longest);
}
