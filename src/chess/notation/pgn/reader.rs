//! Games from PGN text. Every move is played, and a fault spoils only the rest of its own game.

use std::iter::Peekable;

use super::glyphs::{NOVELTY, split_signs};
use super::lexer::{Lexeme, Lexer, Token, parse_result, plain_result};
use super::prose::is_like_a_move;
use super::{Entry, PgnError, Record, Unread, board_signal, mentions_a_move};
use crate::chess::clock::ChessClock;
use crate::chess::notation::epd::is_position;
use crate::chess::notation::{Letters, parse_san};
use crate::chess::rules::Game;

const MAX_VARIATION_DEPTH: usize = 100;
/// A variation takes hundreds of times the memory of its text, so the limit on text is not enough.
const MAX_PLIES_IN_ALL: usize = 250_000;
const BAD_TAG: &str = "a tag must look like [Name \"value\"]";
const DOUBLE_FORFEIT: &str = "0-0";

struct Parser<'a> {
    text: &'a str,
    lexemes: Peekable<Lexer<'a>>,
    letters: &'a Letters,
    /// Where the last token taken ends, and where the last one that went into the record does.
    taken: usize,
    recorded: usize,
    /// How many variations are open.
    depth: usize,
    /// The main line's last move number, and how many words it has had.
    number: Option<u32>,
    words: usize,
    /// Whether the last token taken, and the one before it, were move numbers.
    were_numbers: [bool; 2],
    /// The moves that have been tried, in every line.
    plies: usize,
    remarks: Vec<PgnError>,
}

/// The games of a text that is known to be PGN, each whole or not at all.
pub fn read_pgn(mut text: &str) -> impl Iterator<Item = Result<Record, PgnError>> {
    let mut line = 1;
    std::iter::from_fn(move || {
        Lexer::new(text, line).find(|lexeme| !matches!(lexeme.token, Token::Comment(_) | Token::Wrapper))?;
        let (entry, length) = read_game(text, line, &Letters::default());
        line += text[..length].matches('\n').count();
        text = &text[length..];
        Some(entry.fault.map_or(Ok(entry.record), Err))
    })
}

/// The game at the start of `text`, which is on `line`, and how many bytes it takes up.
pub fn read_game(text: &str, line: usize, letters: &Letters) -> (Entry, usize) {
    let (mut parser, mut record) = (Parser::new(text, line, letters), Record::default());
    let refusal = parser.tags(&mut record).err();
    let is_refused = refusal.is_some();
    let mut fault = refusal.or_else(|| parser.moves(&mut record).err());
    if fault.is_some() {
        parser.skip_game(&mut record);
    } else if record.tags.is_empty() && record.game.plies() == 0 && record.result.is_none() {
        fault = Some(PgnError { line, cause: "the text here has neither tags nor moves".into() });
    }
    let tagged = record.tag("Result").and_then(parse_result);
    record.result = record.result.filter(|&result| result != "*").or(tagged).or(record.result);
    let after_fault = fault.as_ref().map(|_| &text[parser.recorded..parser.taken]);
    if !is_refused && let Some(cause) = board_signal::remove(&mut record, after_fault, letters) {
        parser.remarks.push(PgnError { line: fault.take().map_or(line, |fault| fault.line), cause });
    }
    parser.last_comments(&mut record, fault.is_none());
    let clock_doubt = ChessClock::doubt_about_comments(&record.comments, record.tag("TimeControl"));
    parser.remarks.extend(clock_doubt.map(|cause| PgnError { line, cause }));
    let unread = match fault {
        None => Unread::Nothing,
        Some(_) if is_refused => Unread::Game(text[..parser.taken].trim().to_owned()),
        Some(_) => Unread::Moves(text[parser.recorded..parser.taken].trim().to_owned()),
    };
    let length = parser.lexemes.peek().map_or(text.len(), |next| next.span.start);
    (Entry { line, record, fault, unread, remarks: parser.remarks, ..Entry::default() }, length)
}

/// Adds the moves on one line of text to a record that has its start position.
pub fn read_moves(mut record: Record, text: &str, line: usize, letters: &Letters) -> Entry {
    let mut parser = Parser::new(text, line, letters);
    let mut fault = parser.moves(&mut record).err();
    if fault.is_none() && parser.lexemes.peek().is_some() {
        fault = Some(PgnError { line, cause: "the line goes on after the end of its game".into() });
    }
    let unread = fault.as_ref().map_or(Unread::Nothing, |_| Unread::Moves(text[parser.recorded..].trim().to_owned()));
    Entry { line, record, fault, unread, remarks: parser.remarks, ..Entry::default() }
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, line: usize, letters: &'a Letters) -> Self {
        let lexemes = Lexer::new(text, line).peekable();
        let remarks = Vec::new();
        Self {
            text,
            lexemes,
            letters,
            taken: 0,
            recorded: 0,
            depth: 0,
            number: None,
            words: 0,
            were_numbers: [false; 2],
            plies: 0,
            remarks,
        }
    }

    fn next_if(&mut self, wanted: impl FnOnce(&Lexeme<'a>) -> bool) -> Option<Lexeme<'a>> {
        let lexeme = self.lexemes.next_if(wanted)?;
        self.taken = lexeme.span.end;
        self.were_numbers = [matches!(lexeme.token, Token::Number(_)), self.were_numbers[0]];
        match lexeme.token {
            Token::VariationStart => self.depth += 1,
            Token::VariationEnd => self.depth = self.depth.saturating_sub(1),
            Token::Word(_) if self.depth == 0 => self.words += 1,
            _ => {}
        }
        Some(lexeme)
    }

    /// The next token, unless it is a tag or a wrapper and so ends this game.
    fn next_in_game(&mut self) -> Option<Lexeme<'a>> {
        self.next_if(|lexeme| !matches!(lexeme.token, Token::Tag(..) | Token::Wrapper))
    }

    /// Reads all the tags, and returns the first fault among them.
    fn tags(&mut self, record: &mut Record) -> Result<(), PgnError> {
        let (mut outcome, mut comments) = (Ok(()), Vec::new());
        while let Some(Lexeme { token, line, .. }) = self.next_if(|lexeme| match lexeme.token {
            Token::Tag(name, _) => name != "Event" || record.tag(name).is_none(),
            Token::Wrapper => record.tags.is_empty(),
            _ => matches!(lexeme.token, Token::Comment(_) | Token::BadTag(_)),
        }) {
            let read = match token {
                Token::Comment(text) => {
                    comments.push(text.to_owned());
                    Ok(())
                }
                Token::Tag(name, value) => {
                    record.heading.append(&mut comments);
                    record.read_tag(name, &value)
                }
                Token::BadTag(text) => self.excuse_tag(text, line).map(|()| record.heading.push(text.to_owned())),
                _ => Ok(()),
            };
            outcome = outcome.and(read.map_err(|cause| PgnError { line, cause }));
        }
        comments.iter().for_each(|text| record.read_comment(text));
        self.recorded = self.taken;
        outcome
    }

    /// Makes a note of a malformed tag, which is then kept as text. One that the moves may depend on is a fault.
    fn excuse_tag(&mut self, text: &str, line: usize) -> Result<(), String> {
        let name = text.trim_start_matches(['[', ' ']).to_lowercase();
        let sets_up =
            name.starts_with("fen") || name.starts_with("variant") || name.split([' ', '"', '[']).any(is_position);
        if sets_up || !text.ends_with(']') && mentions_a_move(&text[1..]) {
            return Err(BAD_TAG.into());
        }
        self.remarks.push(PgnError { line, cause: format!("{BAD_TAG}, so {text:.60} is kept as text") });
        Ok(())
    }

    /// Whether nothing after the last token taken could go on with the game.
    fn is_at_end(&self) -> bool {
        let next = Lexer::new(&self.text[self.taken..], 1).find(|lexeme| !matches!(lexeme.token, Token::Comment(_)));
        next.is_none_or(|next| match next.token {
            Token::Tag(..) | Token::BadTag(_) | Token::Wrapper => true,
            Token::Number(1) | Token::Signs(_) => next.line > 1,
            Token::Word(word) => next.line > 1 && !is_like_a_move(word),
            _ => false,
        })
    }

    /// Whether `word` is a result that PGN does not have, such as a double forfeit's `0-0`, which looks like castling.
    fn is_odd_result(&mut self, record: &Record, word: &str, line: usize) -> bool {
        if record.tags.is_empty() || !word.starts_with(['0', '1', '\u{bd}']) || !self.is_at_end() {
            return false;
        }
        let (word, tag) = (plain_result(word), record.tag("Result").unwrap_or_default());
        let is_move = parse_san(record.game.position(), &word).is_ok();
        if is_move && self.were_numbers[1] || parse_result(tag).is_some_and(|result| result != "*") {
            return false;
        } else if word == plain_result(tag) {
            return true;
        } else if is_move && word == DOUBLE_FORFEIT {
            let cause = "the last 0-0 is read as castling; for a double forfeit, the Result tag must say 0-0";
            self.remarks.push(PgnError { line, cause: cause.into() });
        }
        !is_move && word == DOUBLE_FORFEIT && record.game.plies() == 0
    }

    /// Whether the next line begins another game or position, although this game has had no result.
    fn is_at_next_game(&mut self, record: &Record, has_failed: bool) -> bool {
        let Some(next) = self.lexemes.peek().filter(|next| next.starts_line && self.depth == 0 && self.words > 0)
        else {
            return false;
        };
        let (line, text) = (next.line, self.text[next.span.start..].lines().next().unwrap_or_default());
        let is_bare_list = record.tags.is_empty() && self.number.is_none();
        let is_blacks_move = text
            .split(char::is_alphabetic)
            .next()
            .is_some_and(|number| number.contains("..") || number.contains('\u{2026}'));
        match next.token {
            Token::Number(1) if record.tags.is_empty() => self.words > 1 || !is_blacks_move,
            Token::Number(1) => self.words > 1 && (has_failed || self.starts_a_list(record, text, line)),
            _ if is_position(text) => true,
            Token::Word(_) if is_bare_list => has_failed || self.starts_a_list(record, text, line),
            _ => false,
        }
    }

    /// With no numbers or results to go by, a line starts a game if it can do that and cannot go on with this one.
    fn starts_a_list(&mut self, record: &Record, text: &str, line: usize) -> bool {
        let legal_plies = |start: Game| {
            read_moves(Record { game: start, ..Record::default() }, text, line, self.letters).record.game.plies()
        };
        let (anew, going_on) =
            (legal_plies(Game::default()), legal_plies(Game::starting_at(record.game.position().clone())));
        if anew == going_on && anew > 1 {
            let cause = "this could start a game, but is read as going on from the line above; \
                         to part them, number the moves or end each game with *";
            self.remarks.push(PgnError { line, cause: cause.into() });
        }
        anew > going_on
    }

    /// Reads the main line up to its result, or a variation up to its closing bracket.
    fn moves(&mut self, record: &mut Record) -> Result<(), PgnError> {
        let is_main = self.depth == 0;
        while !self.is_at_next_game(record, false)
            && let Some(lexeme) = self.next_in_game()
        {
            let fault = |cause: &str| PgnError { line: lexeme.line, cause: cause.to_owned() };
            match lexeme.token {
                Token::Result(result) if is_main => {
                    record.result = Some(result);
                    break;
                }
                Token::Result(result) => record.read_comment(result),
                Token::Number(number) if is_main => {
                    self.check_number(number, lexeme.line);
                    continue;
                }
                Token::Number(_) => {}
                Token::Word(word) if is_main && self.is_odd_result(record, word, lexeme.line) => {
                    record.result = Some("*");
                    break;
                }
                Token::Word("TN") => record.read_glyph(NOVELTY),
                Token::Word("N") if self.is_novelty(record, lexeme.line) => record.read_glyph(NOVELTY),
                Token::Word(word) => self.play(record, word).map_err(|cause| fault(&cause))?,
                Token::Glyph(glyph) => record.read_glyph(glyph),
                Token::Signs(signs) => match split_signs(signs).1[..] {
                    [] if signs.chars().all(|c| "+#".contains(c)) => {}
                    [] => record.read_comment(signs),
                    ref glyphs => glyphs.iter().for_each(|&glyph| record.read_glyph(glyph)),
                },
                Token::Comment(text) => {
                    if text.split_once('{').is_some_and(|(before, _)| mentions_a_move(before)) {
                        self.remarks.push(fault(
                            "a comment holds moves and then another opening brace, so it may lack its end",
                        ));
                    }
                    record.read_comment(text);
                }
                Token::VariationStart => self.variation(record, &lexeme)?,
                Token::VariationEnd if is_main => return Err(fault("a closing bracket ends no variation")),
                Token::VariationEnd => break,
                Token::UnclosedComment => return Err(fault("a comment has no closing brace")),
                Token::BadTag(text) => {
                    self.excuse_tag(text, lexeme.line).map_err(|cause| fault(&cause))?;
                    record.read_comment(text);
                }
                Token::Tag(..) | Token::Wrapper => return Err(fault(BAD_TAG)),
            }
            if is_main {
                self.recorded = self.taken;
            }
        }
        Ok(())
    }

    fn play(&mut self, record: &mut Record, word: &str) -> Result<(), String> {
        self.plies += 1;
        if self.plies > MAX_PLIES_IN_ALL {
            return Err(format!("the game and its variations are longer than the limit of {MAX_PLIES_IN_ALL} plies"));
        }
        record.read_move(word, self.letters)
    }

    /// Two moves that were left out may still leave a legal game, but the numbers show the gap.
    fn check_number(&mut self, number: u32, line: usize) {
        if let Some(last) = self.number.replace(number).filter(|last| number > last.saturating_add(1)) {
            let cause = format!("move {number} follows move {last}, so moves may be missing");
            self.remarks.push(PgnError { line, cause });
        }
    }

    /// Whether a lone `N` is the sign of a novelty, and not the start of `N f3`.
    fn is_novelty(&mut self, record: &Record, line: usize) -> bool {
        let Some(&Token::Word(next)) = self.lexemes.peek().map(|lexeme| &lexeme.token) else { return true };
        let is_legal = |text: &str| parse_san(record.game.position(), text).is_ok();
        if !is_legal(&format!("N{next}")) {
            return true;
        }
        let follows_a_move = !self.were_numbers[1] && record.game.plies() > 0;
        let cause = format!("N {next} is read as a novelty's sign and then {next}, not as N{next}");
        self.remarks.extend((follows_a_move && is_legal(next)).then_some(PgnError { line, cause }));
        follows_a_move && is_legal(next)
    }

    /// Reads the variation that `opening` began. One that cannot be played is kept as a comment.
    fn variation(&mut self, record: &mut Record, opening: &Lexeme<'a>) -> Result<(), PgnError> {
        let (outer, fault) = (self.depth - 1, |cause: String| PgnError { line: opening.line, cause });
        let branch = &record.game.positions()[record.game.plies().saturating_sub(1)];
        let mut variation = Record { game: Game::starting_at(branch.clone()), ..Record::default() };
        let outcome = match outer {
            MAX_VARIATION_DEPTH.. => Err(fault(format!("variations are nested more than {MAX_VARIATION_DEPTH} deep"))),
            _ => self.moves(&mut variation),
        };
        while self.depth > outer {
            self.next_in_game().ok_or_else(|| fault("a variation has no closing bracket".into()))?;
        }
        match (outcome, record.annotations.last_mut()) {
            (Ok(()), Some(annotation)) if variation.game.plies() > 0 => annotation.variations.push(variation),
            (Err(too_long), _) if self.plies > MAX_PLIES_IN_ALL => return Err(too_long),
            (outcome, _) => {
                let keep = |PgnError { line, cause }| PgnError {
                    line,
                    cause: format!("{cause}; its variation is kept as a comment"),
                };
                self.remarks.extend(outcome.err().map(keep));
                record.read_comment(&self.text[opening.span.start..self.taken].replace('{', "(").replace('}', ")"));
            }
        }
        Ok(())
    }

    /// Passes over what is left of a faulty game.
    fn skip_game(&mut self, record: &mut Record) {
        while !self.is_at_next_game(record, true)
            && let Some(lexeme) = self.next_in_game()
        {
            match lexeme.token {
                Token::Number(number) => self.number = Some(number),
                Token::Result(result) if self.depth == 0 => {
                    record.result = Some(result);
                    break;
                }
                _ => {}
            }
        }
    }

    /// Takes the comments on the result's own line, and any that no other game follows.
    fn last_comments(&mut self, record: &mut Record, keep: bool) {
        let is_comment = |lexeme: &Lexeme<'_>| matches!(lexeme.token, Token::Comment(_));
        let are_last = Lexer::new(&self.text[self.taken..], 1).all(|lexeme| is_comment(&lexeme));
        while let Some(lexeme) = self.next_if(|lexeme| is_comment(lexeme) && (are_last || !lexeme.starts_line)) {
            if let (Token::Comment(text), true) = (lexeme.token, keep) {
                record.read_comment(text);
            }
        }
    }
}
