//! PGN text as a stream of tokens.

use std::ops::Range;

use super::glyphs::is_letter;

/// Results that are written with spaces, and so are more than one word.
const SPACED_RESULTS: [&str; 6] = ["1 - 0", "0 - 1", "1/2 - 1/2", "\u{bd} - \u{bd}", "1 : 0", "0 : 1"];
/// A longer number without a dot is more likely a move in the numeric notation of correspondence chess.
const MAX_BARE_DIGITS: usize = 3;
/// The cap keeps a file that is one long line from being scanned again for each tag.
const MAX_TAG_BYTES: usize = 1 << 16;
pub const PASS: &str = "--";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    Tag(&'a str, String),
    Comment(&'a str),
    VariationStart,
    VariationEnd,
    /// As PGN spells it: `1-0`, `0-1`, `1/2-1/2` or `*`.
    Result(&'static str),
    Number(u32),
    Glyph(u8),
    /// Signs that stand alone, such as `+-`.
    Signs(&'a str),
    /// Something that should be a move. Every way to write a pass is `PASS`.
    Word(&'a str),
    /// A forum's `[pgn]` or `[/pgn]`.
    Wrapper,
    /// Anything else that starts with a square bracket.
    BadTag(&'a str),
    UnclosedComment,
}

/// A token and its place.
pub struct Lexeme<'a> {
    pub token: Token<'a>,
    pub line: usize,
    pub span: Range<usize>,
    pub starts_line: bool,
}

pub struct Lexer<'a> {
    length: usize,
    rest: &'a str,
    line: usize,
    /// The line that the last token ended on.
    last_line: usize,
    /// How many variations are open.
    depth: usize,
}

/// Joined files leave byte-order marks inside, DOS leaves its end-of-file mark, and web pages leave unseen spaces.
pub fn is_blank(c: char) -> bool {
    c.is_whitespace() || "\u{feff}\u{1a}\u{200b}".contains(c)
}

/// A result with a plain hyphen and no spaces.
pub fn plain_result(word: &str) -> String {
    word.replace(['\u{2011}', '\u{2013}', '\u{2014}', '\u{2212}', ':'], "-").replace(' ', "")
}

pub fn parse_result(word: &str) -> Option<&'static str> {
    match plain_result(word).as_str() {
        "1-0" => Some("1-0"),
        "0-1" => Some("0-1"),
        "1/2-1/2" | "1/2" | "\u{bd}" | "\u{bd}-\u{bd}" | "0.5-0.5" => Some("1/2-1/2"),
        "*" => Some("*"),
        _ => None,
    }
}

/// Whether `text` starts a line that is no part of any game.
fn is_remark(text: &str) -> bool {
    let Some(rest) = text.strip_prefix('#') else { return text.starts_with('%') || text.starts_with("//") };
    // The sign of mate may have been wrapped on to the next line, with all that follows it.
    let word = rest.trim_start_matches(' ').split(char::is_whitespace).next().unwrap_or_default();
    parse_result(word).is_none() && !word.starts_with(['{', '(', ')', '$', '!', '?'])
}

/// Reads `[Name "value"]` at the start of `line`, and returns its length too.
fn parse_tag(line: &str) -> Option<(&str, String, usize)> {
    // Word processors curl the quotes.
    const QUOTES: [char; 4] = ['"', '\u{201c}', '\u{201d}', '\u{201e}'];
    let (name, rest) = line.strip_prefix('[')?.split_once(QUOTES)?;
    let name = name.trim();
    if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || "_-+#=:".contains(c)) {
        return None;
    }
    // Between straight quotes, curled ones are text.
    let is_straight = || line[..line.len() - rest.len()].ends_with('"') && rest.trim_end().ends_with("\"]");
    let (mut value, mut chars) = (String::new(), rest.chars());
    loop {
        match chars.next()? {
            '\\' if chars.as_str().starts_with(['"', '\\']) && chars.as_str().trim_end() != "\"]" => {
                value.extend(chars.next())
            }
            // Quotes are often left unescaped, so only one before the bracket ends the value.
            c if QUOTES.contains(&c)
                && let Some(after) = chars.as_str().trim_start().strip_prefix(']')
                && (c == '"' || !is_straight()) =>
            {
                return Some((name, value, line.len() - after.len()));
            }
            '\n' => value.push(' '),
            c => value.push(c),
        }
    }
}

/// The length of the malformed tag that starts `line`. It stops short of other tags and of moves.
fn bad_tag_length(line: &str) -> usize {
    let is_end = |&end: &usize| {
        let rest = line[end..].trim_start();
        rest.starts_with(|c: char| c.is_ascii_digit() || "[{".contains(c)) || !rest.contains(']')
    };
    line.match_indices(']').map(|(at, _)| at + 1).find(is_end).unwrap_or(line.len())
}

/// The length of the wrapper that starts `line`. One may have attributes, as in `[pgn height=500]`.
fn wrapper_length(line: &str) -> Option<usize> {
    let (inside, _) = line.split_once(']')?;
    let name = inside.trim_start_matches(['[', '/']).split([' ', '=']).next()?;
    ["pgn", "code"].iter().any(|known| name.eq_ignore_ascii_case(known)).then_some(inside.len() + 1)
}

impl<'a> Lexer<'a> {
    /// `line` is the one that `text` starts on.
    pub fn new(text: &'a str, line: usize) -> Self {
        Self { length: text.len(), rest: text, line, last_line: 0, depth: 0 }
    }

    fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        self.line += taken.matches('\n').count();
        taken
    }

    fn take_until(&mut self, stop: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(stop).unwrap_or(self.rest.len()))
    }

    fn tag(&mut self) -> Token<'a> {
        let head = &self.rest[..self.rest.floor_char_boundary(MAX_TAG_BYTES)];
        let mut lines = head.split('\n');
        let line = lines.next().unwrap_or_default();
        // Mail and editors wrap a long tag.
        let wrapped = || {
            let next = lines.next().filter(|next| !line.contains(']') && !next.contains('['))?;
            parse_tag(&head[..line.len() + 1 + next.len()])
        };
        if let Some((name, value, length)) = parse_tag(line).or_else(wrapped) {
            self.take(length);
            Token::Tag(name, value)
        } else if let Some(length) = wrapper_length(line) {
            self.take(length);
            Token::Wrapper
        } else {
            Token::BadTag(self.take(bad_tag_length(line)).trim_end())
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

    /// Takes a move number with its dots, or as in `1)`, `1:` and `1-`. The move may follow with no space.
    fn number(&mut self) -> Option<Token<'a>> {
        let after = self.rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let digits = &self.rest[..self.rest.len() - after.len()];
        let (number, mut signs) = (digits.parse().ok()?, after.chars());
        let (sign, next) = (signs.next(), signs.next());
        let is_short = digits.len() <= MAX_BARE_DIGITS && number > 0;
        let is_before_a_move = next.is_none_or(|c| is_blank(c) || c.is_alphabetic());
        let rest = match sign {
            // `0.5-0.5` is a result.
            Some('.' | '\u{2026}') if number > 0 || digits == "0" && next != Some('5') => {
                after.trim_start_matches(['.', '\u{2026}'])
            }
            Some(')') if is_short && self.depth == 0 => &after[1..],
            Some(':' | '-') if is_short && is_before_a_move => &after[1..],
            _ if is_short && sign.is_none_or(is_blank) => after,
            _ => return None,
        };
        self.take(self.rest.len() - rest.len());
        Some(Token::Number(number))
    }

    fn word(&mut self) -> Option<Token<'a>> {
        if let Some(result) = SPACED_RESULTS.iter().find(|result| self.rest.starts_with(**result)) {
            return parse_result(self.take(result.len())).map(Token::Result);
        } else if let Some(number) = self.number() {
            return Some(number);
        }
        let end = self.rest.char_indices().skip(1).find(|&(_, c)| is_blank(c) || "{}()[;$,".contains(c));
        let mut length = end.map_or(self.rest.len(), |(at, _)| at);
        // In `b8(Q)` the bracket opens no variation.
        if matches!(self.rest.as_bytes()[length..], [b'(', b'A'..=b'Z', b')', ..])
            && self.rest[..length].ends_with(['1', '8'])
        {
            length += "(Q)".len();
        }
        let word = self.take(length);
        Some(match word {
            _ if let Some(result) = parse_result(word) => Token::Result(result),
            PASS | "Z0" | "0000" | "@@@@" => Token::Word(PASS),
            _ if matches!(word.trim_end_matches(['.', '+', '#']), "e.p" | "ep") => return None,
            _ if let Some(signs) = word.strip_prefix("e.p.") => Token::Signs(signs),
            _ if let Some(glyph) = word.strip_prefix('$') => glyph.parse().map_or(Token::Comment(word), Token::Glyph),
            _ if word.contains(is_letter) || word.starts_with('}') => Token::Word(word),
            _ => Token::Signs(word),
        })
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Lexeme<'a>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            self.take_until(|c| !is_blank(c) && !",.\u{2026}".contains(c));
            let (line, start, starts_line) = (self.line, self.length - self.rest.len(), self.line > self.last_line);
            let token = match self.rest.chars().next()? {
                _ if starts_line && is_remark(self.rest) => {
                    self.take_until(|c| c == '\n');
                    None
                }
                ';' => Some(Token::Comment(self.take_until(|c| c == '\n')[1..].trim())),
                '[' => Some(self.tag()),
                '{' => Some(self.comment()),
                bracket @ ('(' | ')') => {
                    self.take(1);
                    self.depth = if bracket == '(' { self.depth + 1 } else { self.depth.saturating_sub(1) };
                    Some(if bracket == '(' { Token::VariationStart } else { Token::VariationEnd })
                }
                _ => self.word(),
            };
            self.last_line = self.line;
            if let Some(token) = token {
                return Some(Lexeme { token, line, span: start..self.length - self.rest.len(), starts_line });
            }
        }
    }
}
