//! When the engine plays from a book, and which move.

use std::path::PathBuf;

use fastrand::Rng;

use crate::chess::rules::{Game, Move};
use crate::engine::book::{self, Book};

pub const DEFAULT_BOOK_DEPTH: u32 = 100;

pub struct Opening {
    pub is_on: bool,
    /// The last move number to take from the book.
    pub depth: u32,
    pub plays_best: bool,
    pub rng: Rng,
    book: Book,
    /// The file that `book` came from.
    file: Option<PathBuf>,
}

impl Default for Opening {
    fn default() -> Self {
        let (book, rng) = (Book::embedded(), Rng::new());
        Self { is_on: false, depth: DEFAULT_BOOK_DEPTH, plays_best: false, rng, book, file: None }
    }
}

impl Opening {
    /// The same path is opened again, since the book there may have been rebuilt.
    pub fn open(&mut self, file: Option<PathBuf>) -> Result<(), String> {
        self.book = match &file {
            None => Book::embedded(),
            Some(path) => Book::open(path)
                .map_err(|error| format!("cannot use the book {}: {error}; keeping the current one", path.display()))?,
        };
        self.file = file;
        Ok(())
    }

    /// One of the `allowed` moves, if the book has any.
    pub fn choose(&mut self, game: &Game, allowed: &[Move]) -> Result<Option<Move>, String> {
        let root = game.position();
        if !self.is_on || root.fullmoves() > self.depth {
            return Ok(None);
        }
        let mut moves = self.book.moves(game).map_err(|error| {
            format!("cannot read the book {}: {error}", self.file.clone().unwrap_or_default().display())
        })?;
        // Books made from games hold their repetitions too, and would walk into the draw.
        let is_new = |mv: Move| game.positions().iter().all(|earlier| earlier.key() != root.after(mv).key());
        moves.retain(|offer| allowed.contains(&offer.mv) && is_new(offer.mv));
        Ok(if self.plays_best { book::best(&moves) } else { book::weighted(&moves, &mut self.rng) })
    }
}
