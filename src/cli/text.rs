//! Text on its way to a terminal.

use std::io::{self, Write};

#[cfg(feature = "tools")]
use textwrap::{Options, WordSplitter};

/// Whether a character would steer a terminal, or reverse the text that follows it.
fn steers(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Users' and engines' text, made safe to show.
pub fn printable(text: &str) -> String {
    text.replace(steers, " ")
}

/// One line of JSON, which has its text whole and is safe to show.
#[cfg(feature = "tools")]
pub fn to_json(report: &impl serde::Serialize) -> String {
    let mut line = String::new();
    for c in serde_json::to_string(report).expect("a report is plain data").chars() {
        if steers(c) { line += &format!("\\u{:04x}", u32::from(c)) } else { line.push(c) }
    }
    line
}

/// Writes a printable line to standard error. Unlike `eprintln!`, it does not panic when that is closed.
pub fn complain(line: &str) {
    let _ = writeln!(io::stderr(), "{}", printable(line));
}

/// Lines of at most `width` columns, broken only at spaces so that `O-O-O` stays whole.
#[cfg(feature = "tools")]
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    let options = Options::new(width).word_splitter(WordSplitter::NoHyphenation).break_words(false);
    textwrap::wrap(text, options).into_iter().map(String::from).collect()
}

/// Whether the terminal says that it cannot move its cursor.
pub fn is_dumb_terminal() -> bool {
    std::env::var_os("TERM").is_some_and(|name| name == "dumb")
}

#[cfg(all(test, feature = "tools"))]
mod tests {
    #[test]
    fn a_line_is_filled_and_no_move_is_split() {
        assert_eq!(super::wrap("9. Kd2 O-O-O 10. a4 a5", 9), ["9. Kd2", "O-O-O 10.", "a4 a5"]);
    }
}
