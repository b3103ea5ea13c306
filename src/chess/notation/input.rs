//! The one reader: games and positions from whatever a user has, be it FEN, EPD, PGN or bare lists of moves.

use std::io::{self, Read};

use encoding_rs::Encoding;

use super::Letters;
use super::epd::{is_position, read_position};
use super::pgn::{Entry, PgnError, find_wrapper, is_blank, is_prose, mentions_a_move, read_game};
use super::text::Text;

/// A game counts as read only with this much text in sight after it, so that no token was cut short.
const LOOKAHEAD: usize = 1 << 16;
/// A game that outruns the text in sight is read again from its start. The most plies that a game may have fit in this.
const FIRST_TRY_BYTES: usize = 1 << 20;
const MAX_GAME_MEGABYTES: usize = 16;
const MAX_GAME_BYTES: usize = MAX_GAME_MEGABYTES << 20;
const MAX_TITLE_LINES: usize = 1000;

/// The entries of a stream, in order. It holds little more than one game's text at a time.
pub struct Reader<R> {
    source: Text<R>,
    letters: Letters,
    buffer: String,
    /// Where the unread part of `buffer` starts, and its line.
    start: usize,
    line: usize,
    ended: bool,
    /// What ended the stream. It is given once all that came before it has been.
    failure: Option<io::Error>,
    last: Option<Kind>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Position,
    Game,
}

/// Text above an entry.
struct Title {
    text: String,
    /// A comment is known to be no game, so it has no line to complain of.
    line: Option<usize>,
}

impl Title {
    fn new(text: &str, line: usize) -> Self {
        match text.strip_prefix(';') {
            Some(comment) => Self { text: comment.trim().to_owned(), line: None },
            None => Self { text: text.to_owned(), line: Some(line) },
        }
    }

    fn doubt(&self) -> Option<PgnError> {
        let line = self.line.filter(|_| mentions_a_move(&self.text))?;
        Some(PgnError { line, cause: format!("\"{:.60}\" is taken for a title", self.text) })
    }
}

impl<R: Read> Reader<R> {
    pub fn new(source: R, letters: Letters) -> Self {
        Self::with_encoding(source, letters, None)
    }

    /// With no `encoding`, it is detected.
    pub fn with_encoding(source: R, letters: Letters, encoding: Option<&'static Encoding>) -> Self {
        let source = Text::new(source, encoding);
        Self { source, letters, buffer: String::new(), start: 0, line: 1, ended: false, failure: None, last: None }
    }

    fn rest(&self) -> &str {
        &self.buffer[self.start..]
    }

    fn fill_until(&mut self, enough: impl Fn(&str) -> bool) {
        while !self.ended && !enough(self.rest()) {
            let read = self.source.read_into(&mut self.buffer);
            self.ended = !matches!(read, Ok(true));
            self.failure = read.err();
        }
    }

    fn advance(&mut self, length: usize) {
        self.line += self.rest()[..length].matches('\n').count();
        self.start += length;
        if self.start > LOOKAHEAD {
            self.buffer.drain(..std::mem::take(&mut self.start));
        }
    }

    /// The rest of the current line, with its ending. It waits for no more than that, so a pipe is answered at once.
    fn current_line(&mut self) -> String {
        self.fill_until(|rest| rest.contains('\n') || rest.len() > LOOKAHEAD);
        self.rest().split_inclusive('\n').next().unwrap_or_default().to_owned()
    }

    /// Takes all of the current line, however far it goes beyond what `current_line` shows.
    fn take_line(&mut self) -> io::Result<String> {
        if !self.rest().contains('\n') {
            self.fill_until(|rest| rest.ends_with('\n') || rest.len() > MAX_GAME_BYTES);
        }
        let line = self.current_line();
        if line.len() > MAX_GAME_BYTES {
            return Err(self.give_up(format!("a line is longer than the limit of {MAX_GAME_MEGABYTES} MiB")));
        }
        self.advance(line.len());
        Ok(line)
    }

    fn game(&mut self) -> io::Result<Entry> {
        let mut wanted = FIRST_TRY_BYTES;
        while wanted <= MAX_GAME_BYTES {
            self.fill_until(|rest| rest.len() >= wanted + LOOKAHEAD);
            let (entry, length) = read_game(self.rest(), self.line, &self.letters);
            if self.ended || length + LOOKAHEAD <= self.rest().len() {
                self.advance(length);
                return Ok(entry);
            }
            wanted *= 2;
        }
        Err(self.give_up(format!("a game is longer than the limit of {MAX_GAME_MEGABYTES} MiB")))
    }

    fn give_up(&mut self, cause: String) -> io::Error {
        (self.ended, self.start) = (true, self.buffer.len());
        io::Error::other(PgnError { line: self.line, cause })
    }

    /// The next entry, if there is one. Titles above it go to `titles`.
    fn entry(&mut self, titles: &mut Vec<Title>) -> io::Result<Option<Entry>> {
        loop {
            let (line, whole) = (self.line, self.current_line());
            let text = whole.trim_matches(is_blank);
            let is_remark = text.starts_with(['#', '%']) || text.starts_with("//");
            if whole.is_empty() {
                return self.failure.take().map_or(Ok(None), Err);
            } else if is_remark || text.chars().all(|c| "\",;\t".contains(c)) {
                self.take_line()?;
            } else if let Some(wrapper) = find_wrapper(&whole) {
                let before = whole[..wrapper.start].trim_matches(is_blank);
                titles.extend((!before.is_empty() && titles.len() < MAX_TITLE_LINES).then(|| Title::new(before, line)));
                self.advance(wrapper.end);
            } else if is_position(text) || is_prose(text) && self.last == Some(Kind::Position) {
                self.last = Some(Kind::Position);
                return Ok(Some(read_position(self.take_line()?.trim_matches(is_blank), line, &self.letters)));
            } else if text.starts_with(';') || is_prose(text) {
                if titles.len() >= MAX_TITLE_LINES {
                    return Err(self.give_up(format!("{MAX_TITLE_LINES} lines have gone by with no game or position")));
                } else if titles.iter().map(|title| title.text.len()).sum::<usize>() > MAX_GAME_BYTES {
                    return Err(self.give_up(format!("{MAX_GAME_MEGABYTES} MiB have gone by with no game or position")));
                }
                titles.push(Title::new(self.take_line()?.trim_matches(is_blank), line));
            } else {
                self.last = Some(Kind::Game);
                return self.game().map(Some);
            }
        }
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = io::Result<Entry>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut titles = Vec::new();
        let mut entry = match self.entry(&mut titles) {
            Ok(Some(entry)) => entry,
            Err(error) => return Some(Err(error)),
            // Text that heads nothing is a footer, unless it is all there is or it may hold moves.
            Ok(None) => {
                let mut suspects = titles.iter().filter(|title| self.last.is_none() || title.doubt().is_some());
                return suspects.find_map(|title| Some(Ok(read_game(&title.text, title.line?, &self.letters).0)));
            }
        };
        entry.remarks.splice(..0, titles.iter().filter_map(Title::doubt));
        let (line, is_all_read) = (self.line, self.rest().is_empty());
        entry.remarks.extend(self.source.guess.take_if(|guess| guess.line < line || is_all_read));
        entry.record.heading.splice(..0, titles.into_iter().map(|title| title.text));
        Some(Ok(entry))
    }
}

/// The games and positions in `text`, each whole or not at all.
#[cfg(test)]
pub fn read_games(text: &str) -> impl Iterator<Item = Result<super::Record, PgnError>> {
    let whole = |entry: io::Result<Entry>| match entry {
        Ok(entry) => entry.fault.map_or(Ok(entry.record), Err),
        Err(error) => Err(error.downcast().unwrap_or_else(|error| PgnError { line: 1, cause: error.to_string() })),
    };
    Reader::new(text.as_bytes(), Letters::default()).map(whole)
}
