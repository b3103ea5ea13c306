//! The commands that programs put in comments, such as `[%clk 0:03:00]`.

/// The words of a comment that are meant for people.
pub fn without_commands(comment: &str) -> String {
    let mut parts = comment.split("[%");
    let words = parts.next().into_iter().chain(parts.map(|part| part.split_once(']').map_or(part, |(_, rest)| rest)));
    words.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}
