//! PGN text as a stream of tokens.

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    Tag(&'a str, String),
    Comment(&'a str),
    VariationStart,
    VariationEnd,
    /// As PGN spells it: `1-0`, `0-1`, `1/2-1/2` or `*`.
    Result(&'static str),
    /// Something that should be a move. Move numbers and glyphs are passed over.
    Word(&'a str),
    BadTag,
    UnclosedComment,
}

pub struct Lexer<'a> {
    rest: &'a str,
    line: usize,
    at_line_start: bool,
}

pub fn parse_result(word: &str) -> Option<&'static str> {
    match word.replace(['\u{2013}', '\u{2014}', ':'], "-").as_str() {
        "1-0" => Some("1-0"),
        "0-1" => Some("0-1"),
        "1/2-1/2" | "1/2" | "\u{bd}-\u{bd}" | "0.5-0.5" => Some("1/2-1/2"),
        "*" => Some("*"),
        _ => None,
    }
}

/// Reads `[Name "value"]` at the start of `line`, and returns its length too.
fn parse_tag(line: &str) -> Option<(&str, String, usize)> {
    let (name, rest) = line.strip_prefix('[')?.split_once('"')?;
    let name = name.trim();
    if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || "_-+#=:".contains(c)) {
        return None;
    }
    let (mut value, mut chars) = (String::new(), rest.chars());
    loop {
        match chars.next()? {
            '\\' if chars.as_str().starts_with(['"', '\\']) && chars.as_str().trim_end() != "\"]" => {
                value.extend(chars.next())
            }
            // Quotes are often left unescaped, so only one before the bracket ends the value.
            '"' if let Some(after) = chars.as_str().trim_start().strip_prefix(']') => {
                return Some((name, value, line.len() - after.len()));
            }
            c => value.push(c),
        }
    }
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, line: 1, at_line_start: true }
    }

    fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        self.line += taken.matches('\n').count();
        self.at_line_start = taken.ends_with('\n') || self.at_line_start && taken.is_empty();
        taken
    }

    fn take_until(&mut self, stop: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(stop).unwrap_or(self.rest.len()))
    }

    fn tag(&mut self) -> Token<'a> {
        // A tag is short, and the cap keeps a file that is one long line from being scanned again for each.
        let head = &self.rest[..self.rest.floor_char_boundary(1 << 16)];
        match parse_tag(&head[..head.find('\n').unwrap_or(head.len())]) {
            Some((name, value, length)) => {
                self.take(length);
                Token::Tag(name, value)
            }
            None => {
                self.take_until(|c| c == '\n');
                Token::BadTag
            }
        }
    }

    /// A comment whose brace is missing ends at the next game, so that it cannot swallow it.
    fn comment(&mut self) -> Token<'a> {
        let ends = |&(at, found): &(usize, &str)| found == "}" || self.rest[at..].starts_with("\n[Event ");
        match self.rest.match_indices(['}', '\n']).find(ends) {
            Some((at, "}")) => Token::Comment(self.take(at + 1)[1..at].trim()),
            end => {
                self.take(end.map_or(self.rest.len(), |(at, _)| at));
                Token::UnclosedComment
            }
        }
    }

    fn word(&mut self) -> Option<Token<'a>> {
        // In `b8(Q)` and `Kb1(=)` the bracket opens no variation.
        let mut length = self
            .rest
            .char_indices()
            .skip(1)
            .find(|&(_, c)| c.is_whitespace() || "{}()[;$".contains(c))
            .map_or(self.rest.len(), |(at, _)| at);
        if matches!(self.rest.as_bytes()[length..], [b'(', b'Q' | b'R' | b'B' | b'N', b')', ..]) {
            length += 3;
        }
        let word = self.take(length);
        if let Some(result) = parse_result(word) {
            return Some(Token::Result(result));
        }
        let numbered = word.trim_start_matches(|c: char| c.is_ascii_digit());
        let word = match word {
            "--" | "Z0" | "0000" => return Some(Token::Word("--")),
            _ if numbered.is_empty() || numbered.starts_with(['.', '\u{2026}']) => {
                numbered.trim_start_matches(['.', '\u{2026}'])
            }
            _ => word,
        };
        let is_remark =
            word.starts_with('$') || matches!(word, "e.p." | "ep" | "N") || !word.contains(char::is_alphanumeric);
        (!is_remark || word == "--").then_some(Token::Word(word))
    }
}

impl<'a> Iterator for Lexer<'a> {
    /// A token and the line that it starts on.
    type Item = (usize, Token<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            // Joined files leave byte-order marks inside, and DOS leaves its end-of-file mark.
            self.take_until(|c| !c.is_whitespace() && c != '\u{feff}' && c != '\u{1a}');
            let line = self.line;
            let token = match self.rest.chars().next()? {
                '%' if self.at_line_start => {
                    self.take_until(|c| c == '\n');
                    None
                }
                ';' => Some(Token::Comment(self.take_until(|c| c == '\n')[1..].trim())),
                '[' => Some(self.tag()),
                '{' => Some(self.comment()),
                bracket @ ('(' | ')') => {
                    self.take(1);
                    Some(if bracket == '(' { Token::VariationStart } else { Token::VariationEnd })
                }
                _ => self.word(),
            };
            if let Some(token) = token {
                return Some((line, token));
            }
        }
    }
}
