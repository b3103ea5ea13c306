//! A game as it was written down.

use super::glyphs::{NOVELTY, split_signs};
use super::lexer::PASS;
use super::variants::has_ordinary_rules;
use crate::chess::notation::{Letters, SanError, move_number, parse_fen, parse_san};
use crate::chess::rules::{Game, Move, Repair};

/// No legal game reaches 9,000 moves, but engines play on past automatic draws.
const MAX_PLIES: usize = 100_000;

/// A game as it was recorded. A variation is a record too, which starts where it branches off.
#[derive(Clone, Debug, Default)]
pub struct Record {
    /// Titles and comments above the tags.
    pub heading: Vec<String>,
    pub tags: Vec<(String, String)>,
    /// The comment before the first move.
    pub introduction: String,
    pub game: Game,
    /// The comment on each move, empty if there is none.
    pub comments: Vec<String>,
    /// What else goes with each move. Like `comments`, it may be shorter than the game in a record made by hand.
    pub annotations: Vec<Annotation>,
    /// From the end of the moves, or failing that from the tag.
    pub result: Option<&'static str>,
    /// The comments after the last move, and after the result.
    pub closing: String,
    /// What had to be dropped from the start position.
    pub repairs: Vec<Repair>,
}

#[derive(Clone, Debug, Default)]
pub struct Annotation {
    /// PGN's numeric annotation glyphs.
    pub glyphs: Vec<u8>,
    /// Alternatives to the move.
    pub variations: Vec<Record>,
}

impl Record {
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().find(|(found, _)| found.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    /// Each move's comment, with the position that the move was played in.
    #[cfg(feature = "lab")]
    pub fn commented_positions(&self) -> impl Iterator<Item = (&crate::chess::rules::Position, &String)> {
        self.game.positions().iter().zip(&self.comments)
    }

    /// Adds a legal move, or a pass, with no comment.
    pub fn push(&mut self, mv: Option<Move>) {
        match mv {
            Some(mv) => self.game.push(mv),
            None => self.game.push_null(),
        }
        self.comments.push(String::new());
        self.annotations.push(Annotation::default());
        self.closing.clear();
    }

    pub(super) fn read_tag(&mut self, name: &str, value: &str) -> Result<(), String> {
        self.tags.push((name.to_owned(), value.to_owned()));
        if name.eq_ignore_ascii_case("FEN") && !matches!(value.trim(), "" | "?" | "-") {
            let (start, repairs) = parse_fen(value).map_err(|error| format!("the FEN tag: {error}"))?;
            (self.game, self.repairs) = (Game::starting_at(start), repairs);
        }
        if name.eq_ignore_ascii_case("Variant") && !has_ordinary_rules(value) {
            return Err(format!("the variant \"{value:.40}\" is not chess or Chess960"));
        }
        Ok(())
    }

    /// An `N` that is joined to a move marks a novelty, unless it can be a promotion.
    pub(super) fn read_move(&mut self, word: &str, letters: &Letters) -> Result<(), String> {
        self.read_plain_move(word, letters).or_else(|fault| {
            let novelty = word.strip_suffix('N').filter(|mv| !mv.ends_with('='));
            novelty.and_then(|mv| self.read_plain_move(mv, letters).ok()).ok_or(fault)?;
            self.read_glyph(NOVELTY);
            Ok(())
        })
    }

    fn read_plain_move(&mut self, word: &str, letters: &Letters) -> Result<(), String> {
        let position = self.game.position();
        let fault = |verdict: &str, cause: &dyn std::fmt::Display| {
            format!("{} {word:.24} {verdict}: {cause}", move_number(position))
        };
        let (text, glyphs) = split_signs(word);
        let mv = match word {
            _ if self.game.plies() >= MAX_PLIES => {
                return Err(format!("the game is longer than the limit of {MAX_PLIES} plies"));
            }
            PASS if position.in_check() => return Err(fault("is illegal", &"a player in check cannot pass")),
            PASS => None,
            _ => {
                let english = letters.translate(text).map_err(|cause| fault("cannot be read", &cause))?;
                Some(parse_san(position, &english).map_err(|error| match (&error, Letters::advice(&english)) {
                    (SanError::Illegal(_), _) => fault("is illegal", &error),
                    (_, Some(advice)) if super::mentions_a_move(text) => {
                        fault("cannot be read", &format!("{error}; {advice}"))
                    }
                    _ => fault("cannot be read", &error),
                })?)
            }
        };
        self.push(mv);
        glyphs.into_iter().for_each(|glyph| self.read_glyph(glyph));
        Ok(())
    }

    pub(super) fn read_glyph(&mut self, glyph: u8) {
        match self.annotations.last_mut() {
            Some(annotation) => annotation.glyphs.push(glyph),
            None => self.read_comment(&format!("${glyph}")),
        }
    }

    pub(super) fn read_comment(&mut self, text: &str) {
        for comment in [self.comments.last_mut().unwrap_or(&mut self.introduction), &mut self.closing] {
            comment.push_str(if comment.is_empty() || text.is_empty() { "" } else { " " });
            comment.push_str(text);
        }
    }
}
