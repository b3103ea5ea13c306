//! Telling moves from the other text that people put in their files.

use std::ops::Range;

use super::glyphs::is_letter;
use super::lexer::{Lexer, PASS, Token};

/// Whether a word has the shape of a move in any language, be it legal or not.
pub(super) fn is_like_a_move(word: &str) -> bool {
    const LONGEST: usize = "Qa1b2ep".len();
    let letters: Vec<char> = word.chars().filter(|&c| is_letter(c) && c != 'x').collect();
    let has_square = letters.windows(2).any(|pair| matches!(pair, ['a'..='h', '1'..='8']));
    let castles = letters.len() >= 2 && letters.iter().all(|&c| "Oo0".contains(c));
    word == PASS || castles || has_square && letters.len() <= LONGEST
}

pub fn mentions_a_move(text: &str) -> bool {
    Lexer::new(text, 1).any(|lexeme| matches!(lexeme.token, Token::Word(word) if is_like_a_move(word)))
}

/// Where a line has a forum's wrapper, if there is only prose before it.
pub fn find_wrapper(line: &str) -> Option<Range<usize>> {
    let mut lexemes =
        Lexer::new(line, 1).take_while(|lexeme| !matches!(lexeme.token, Token::Tag(..) | Token::Result(_)));
    let span = line.contains('[').then(|| lexemes.find(|lexeme| lexeme.token == Token::Wrapper))??.span;
    is_prose(&line[..span.start]).then_some(span)
}

/// Whether a line is a title or a rule drawn across the page: no tag or comment opens it, and most of it is not moves.
pub fn is_prose(line: &str) -> bool {
    let (mut moves, mut others) = (0, 0);
    for lexeme in Lexer::new(line, 1) {
        match lexeme.token {
            Token::Tag(..) | Token::BadTag(_) | Token::Comment(_) | Token::UnclosedComment if others == 0 => {
                return false;
            }
            Token::Word(word) if !is_like_a_move(word) => others += 1,
            Token::Word(_) | Token::Result(_) => moves += 1,
            _ => {}
        }
    }
    // A move number may stand alone, with its move on the next line.
    others > moves || moves == 0 && !line.starts_with("1.")
}
