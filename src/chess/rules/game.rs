//! A game's history, and the ways in which the board alone ends it.

use std::collections::BTreeSet;

use shakmaty::CastlingMode;

use super::{FIFTY_MOVES, Key, Move, Position};

const SEVENTY_FIVE_MOVES: u16 = 150;

/// What ends a game by itself, with no claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// The player to move is mated.
    Checkmate,
    Stalemate,
    /// Neither side has the material to mate.
    InsufficientMaterial,
    FivefoldRepetition,
    SeventyFiveMoves,
}

/// A draw that the player to move may claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Claim {
    ThreefoldRepetition,
    FiftyMoves,
}

/// A start position and the moves played from it. The default is the usual start.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    /// Every position so far, so never empty.
    positions: Vec<Position>,
    /// `None` is a null move.
    moves: Vec<Option<Move>>,
    castling_mode: CastlingMode,
}

impl Default for Game {
    fn default() -> Self {
        Self::starting_at(Position::default())
    }
}

impl Game {
    pub(crate) fn starting_at(start: Position) -> Self {
        Self { castling_mode: start.castling_mode(), positions: vec![start], moves: Vec::new() }
    }

    /// Whether to read and write castling as the king taking its rook. A start that needs that has it either way.
    pub fn set_chess960(&mut self, on: bool) {
        self.castling_mode = if on { CastlingMode::Chess960 } else { self.positions[0].castling_mode() };
    }

    pub(crate) fn castling_mode(&self) -> CastlingMode {
        self.castling_mode
    }

    pub(crate) fn position(&self) -> &Position {
        &self.positions[self.moves.len()]
    }

    /// Every position from the start to the current one.
    pub(crate) fn positions(&self) -> &[Position] {
        &self.positions
    }

    pub(crate) fn moves(&self) -> &[Option<Move>] {
        &self.moves
    }

    /// The keys of those among a game's `positions` that would be a threefold repetition if they came again.
    pub(crate) fn repeated_keys(positions: &[Position]) -> BTreeSet<Key> {
        let (reversible, mut seen) = (positions.last().map_or(0, Position::reversible_plies), BTreeSet::new());
        positions.iter().rev().take(reversible + 1).map(Position::key).filter(|&key| !seen.insert(key)).collect()
    }

    /// The number of half-moves played since the start position.
    pub fn plies(&self) -> usize {
        self.moves.len()
    }

    /// Plays a move that is known to be legal.
    pub(crate) fn push(&mut self, mv: Move) {
        debug_assert!(self.position().is_legal(mv));
        self.positions.push(self.position().after(mv));
        self.moves.push(Some(mv));
    }

    /// Passes the turn. The side to move must not be in check.
    pub(crate) fn push_null(&mut self) {
        let mut next = self.position().clone();
        next.pass();
        self.positions.push(next);
        self.moves.push(None);
    }

    /// Takes back the last half-move. Returns false at the start position.
    pub fn take_back(&mut self) -> bool {
        self.moves.pop().is_some() && self.positions.pop().is_some()
    }

    /// How often the current position has stood on the board, this time included.
    pub fn occurrences(&self) -> usize {
        let current = self.position();
        let reachable = self.positions.iter().rev().take(current.reversible_plies() + 1);
        reachable.step_by(2).filter(|earlier| earlier.key() == current.key()).count()
    }

    /// What has ended the game at the current position, if anything has. Mate beats the move count.
    pub fn ending(&self) -> Option<Ending> {
        let position = self.position();
        if position.legal_moves().is_empty() {
            Some(if position.in_check() { Ending::Checkmate } else { Ending::Stalemate })
        } else if position.has_insufficient_material() {
            Some(Ending::InsufficientMaterial)
        } else if self.occurrences() >= 5 {
            Some(Ending::FivefoldRepetition)
        } else {
            (position.halfmoves() >= SEVENTY_FIVE_MOVES).then_some(Ending::SeventyFiveMoves)
        }
    }

    /// The draws that the position on the board supports, with no further move announced.
    pub fn claims(&self) -> Vec<Claim> {
        let threefold = (self.occurrences() >= 3).then_some(Claim::ThreefoldRepetition);
        let fifty = (self.position().halfmoves() >= FIFTY_MOVES).then_some(Claim::FiftyMoves);
        threefold.into_iter().chain(fifty).collect()
    }

    /// Whether an engine event would stop here, where every draw that can be claimed is.
    pub(crate) fn is_over_or_claimable(&self) -> bool {
        self.ending().is_some() || !self.claims().is_empty()
    }
}
