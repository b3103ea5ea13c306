//! Text on its way to a terminal.

use std::io::{self, Write};

#[cfg(feature = "tools")]
use textwrap::{Options, WordSplitter};

/// Users' and engines' text without the characters that would steer a terminal, or reverse what follows them.
pub fn printable(text: &str) -> String {
    let is_bidi_control =
        |c| matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(|c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}') || is_bidi_control(c), " ")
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
