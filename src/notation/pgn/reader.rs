//! Games from PGN text. Every move of the main line is played, and a fault spoils only its own game.

use std::iter::Peekable;

use super::lexer::{Lexer, Token, parse_result};
use crate::notation::{SanError, move_number, parse_fen, parse_san};
use crate::rules::{Game, Repair};

/// No legal game reaches 9,000 moves, but engines play on past automatic draws.
const MAX_PLIES: usize = 100_000;

/// A game as it was recorded: its main line, without variations.
#[derive(Clone, Debug, Default)]
pub struct Record {
    pub tags: Vec<(String, String)>,
    pub game: Game,
    /// The comment on each move, empty if there is none.
    pub comments: Vec<String>,
    /// From the end of the moves, or failing that from the tag.
    pub result: Option<&'static str>,
    /// The comments after the last move, and after the result.
    pub closing: String,
    /// What had to be dropped from the start position.
    pub repairs: Vec<Repair>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct PgnError {
    pub line: usize,
    pub cause: String,
}

impl Record {
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().find(|(found, _)| found.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    /// Each move's comment, with the position that the move was played in.
    #[cfg(feature = "lab")]
    pub fn commented_positions(&self) -> impl Iterator<Item = (&crate::rules::Position, &String)> {
        self.game.positions().iter().zip(&self.comments)
    }

    fn read_tag(&mut self, name: &str, value: String) -> Result<(), String> {
        if name.eq_ignore_ascii_case("FEN") {
            let (start, repairs) = parse_fen(&value).map_err(|error| format!("the FEN tag: {error}"))?;
            (self.game, self.repairs) = (Game::starting_at(start), repairs);
        }
        let variant = value.to_lowercase();
        let is_chess = ["standard", "chess", "normal", "from position", ""].contains(&variant.as_str())
            || ["960", "fischer"].iter().any(|word| variant.contains(word));
        if name.eq_ignore_ascii_case("Variant") && !is_chess {
            return Err(format!("the variant \"{value:.40}\" is not chess or Chess960"));
        }
        self.tags.push((name.to_owned(), value));
        Ok(())
    }

    pub(in crate::notation) fn read_move(&mut self, text: &str) -> Result<(), String> {
        let position = self.game.position();
        let fault = |verdict: &str, cause: &dyn std::fmt::Display| {
            format!("{} {text:.24} {verdict}: {cause}", move_number(position))
        };
        match text {
            _ if self.game.plies() >= MAX_PLIES => {
                return Err(format!("the game is longer than the limit of {MAX_PLIES} plies"));
            }
            "--" if position.in_check() => return Err(fault("is illegal", &"a player in check cannot pass")),
            "--" => self.game.push_null(),
            _ => match parse_san(position, text) {
                Ok(mv) => self.game.push(mv),
                Err(error @ SanError::Illegal(_)) => return Err(fault("is illegal", &error)),
                Err(error) => return Err(fault("cannot be read", &error)),
            },
        }
        self.comments.push(String::new());
        self.closing.clear();
        Ok(())
    }

    fn read_comment(&mut self, text: &str) {
        for comment in self.comments.last_mut().into_iter().chain([&mut self.closing]) {
            comment.push_str(if comment.is_empty() { "" } else { " " });
            comment.push_str(text);
        }
    }
}

pub fn read_pgn(text: &str) -> impl Iterator<Item = Result<Record, PgnError>> {
    let mut tokens = Lexer::new(text).peekable();
    std::iter::from_fn(move || {
        while tokens.next_if(|(_, token)| matches!(token, Token::Comment(_))).is_some() {}
        tokens.peek().is_some().then(|| read_game(&mut tokens))
    })
}

/// Reads up to the game's result, or the next game's tags.
fn read_game(tokens: &mut Peekable<Lexer<'_>>) -> Result<Record, PgnError> {
    let (mut record, mut error, mut in_moves) = (Record::default(), None, false);
    // The line of each variation that is open.
    let mut variations = Vec::new();
    while let Some((line, token)) = tokens.next_if(|(_, token)| match token {
        Token::Tag(name, _) => !in_moves && (*name != "Event" || record.tag(name).is_none()),
        _ => true,
    }) {
        in_moves |= matches!(token, Token::Word(_) | Token::VariationStart | Token::UnclosedComment);
        let outcome = match token {
            Token::Result(result) if variations.is_empty() => {
                record.result = Some(result);
                while let Some((_, Token::Comment(text))) =
                    tokens.next_if(|(at, token)| *at == line && matches!(token, Token::Comment(_)))
                {
                    record.read_comment(text);
                }
                break;
            }
            Token::VariationStart => {
                variations.push(line);
                Ok(())
            }
            Token::VariationEnd => variations.pop().map(drop).ok_or("a closing bracket ends no variation".to_owned()),
            Token::BadTag => Err("a tag must look like [Name \"value\"]".into()),
            Token::UnclosedComment => Err("a comment has no closing brace".into()),
            Token::Tag(name, value) => record.read_tag(name, value),
            Token::Word(text) if variations.is_empty() && error.is_none() => record.read_move(text),
            Token::Comment(text) if variations.is_empty() => {
                record.read_comment(text);
                Ok(())
            }
            _ => Ok(()),
        };
        error = error.or(outcome.err().map(|cause| PgnError { line, cause }));
    }
    let unclosed =
        variations.first().map(|&line| PgnError { line, cause: "a variation has no closing bracket".into() });
    record.result = record
        .result
        .filter(|&result| result != "*")
        .or_else(|| record.tag("Result").and_then(parse_result))
        .or(record.result);
    error.or(unclosed).map_or(Ok(record), Err)
}
