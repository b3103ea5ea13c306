//! Positions and their legal moves.

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, ByColor, Color, Rank, Square};

/// Dark starts on the first three ranks, and moves first.
pub const DARK: Color = Color::Black;
pub const LIGHT: Color = Color::White;
/// A piece can reach only nine of the squares that can be jumped over.
const MAX_PATH: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub pieces: ByColor<Bitboard>,
    pub kings: Bitboard,
    pub turn: Color,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    /// Where the piece starts, and each square that it lands on.
    pub path: ArrayVec<Square, MAX_PATH>,
    pub captured: Bitboard,
}

impl Move {
    pub fn from(&self) -> Square {
        self.path[0]
    }

    pub fn to(&self) -> Square {
        self.path[self.path.len() - 1]
    }
}

/// The square that is so many `steps` along a diagonal, if the board has it.
fn along(from: Square, (files, ranks): (i32, i32), steps: i32) -> Option<Square> {
    Some(Square::from_coords(from.file().offset(files * steps)?, from.rank().offset(ranks * steps)?))
}

/// The rank on which the pieces of `side` are crowned.
pub fn far_row(side: Color) -> Rank {
    side.fold_wb(Rank::First, Rank::Eighth)
}

impl Default for Position {
    fn default() -> Self {
        let three_ranks = Bitboard(0xff_ffff);
        let pieces = ByColor { black: three_ranks, white: three_ranks.flip_vertical() };
        Self { pieces: pieces.map(|ranks| ranks & Bitboard::DARK_SQUARES), kings: Bitboard::EMPTY, turn: DARK }
    }
}

impl Position {
    pub fn occupied(&self) -> Bitboard {
        self.pieces[DARK] | self.pieces[LIGHT]
    }

    pub fn side_on(&self, square: Square) -> Option<Color> {
        self.pieces.find(|pieces| pieces.contains(square))
    }

    fn directions(&self, piece: Square) -> &'static [(i32, i32)] {
        const DIAGONALS: &[(i32, i32)] = &[(-1, 1), (1, 1), (-1, -1), (1, -1)];
        if self.kings.contains(piece) { DIAGONALS } else { self.turn.fold_wb(&DIAGONALS[2..], &DIAGONALS[..2]) }
    }

    /// The captures if there are any, and otherwise the steps.
    pub fn moves(&self) -> Vec<Move> {
        let mut moves = Vec::new();
        for from in self.pieces[self.turn] {
            self.add_jumps(&mut Move { path: ArrayVec::from_iter([from]), captured: Bitboard::EMPTY }, &mut moves);
        }
        if moves.is_empty() {
            for from in self.pieces[self.turn] {
                let steps = self.directions(from).iter().filter_map(|&direction| along(from, direction, 1));
                let free = steps.filter(|&to| !self.occupied().contains(to));
                moves.extend(free.map(|to| Move { path: ArrayVec::from_iter([from, to]), captured: Bitboard::EMPTY }));
            }
        }
        moves
    }

    /// Adds every way to finish the capture that `begun` starts. A piece is not a king until its move is over, so the
    /// far row stops it.
    fn add_jumps(&self, begun: &mut Move, moves: &mut Vec<Move>) {
        let (prey, blocked) = (self.pieces[!self.turn] & !begun.captured, self.occupied().without(begun.from()));
        let (at, found) = (begun.to(), moves.len());
        for &direction in self.directions(begun.from()) {
            if let Some(over) = along(at, direction, 1).filter(|&over| prey.contains(over))
                && let Some(to) = along(at, direction, 2).filter(|&to| !blocked.contains(to))
            {
                begun.path.push(to);
                begun.captured.toggle(over);
                self.add_jumps(begun, moves);
                begun.captured.toggle(over);
                begun.path.pop();
            }
        }
        if moves.len() == found && begun.captured.any() {
            moves.push(begun.clone());
        }
    }

    pub fn crowns(&self, mv: &Move) -> bool {
        !self.kings.contains(mv.from()) && mv.to().rank() == far_row(self.turn)
    }

    /// Whether `mv` is a king's step, the only kind of move that can be undone.
    pub fn is_reversible(&self, mv: &Move) -> bool {
        self.kings.contains(mv.from()) && mv.captured.is_empty()
    }

    pub fn after(&self, mv: &Move) -> Self {
        let mut next = Self { turn: !self.turn, ..*self };
        next.pieces[self.turn] = self.pieces[self.turn].without(mv.from()).with(mv.to());
        next.pieces[!self.turn] &= !mv.captured;
        next.kings = self.kings.without(mv.from()) & !mv.captured;
        next.kings.set(mv.to(), self.kings.contains(mv.from()) || self.crowns(mv));
        next
    }

    /// The number of move paths of `depth` plies.
    pub fn perft(&self, depth: u32) -> u64 {
        match depth {
            0 => 1,
            1 => self.moves().len() as u64,
            _ => self.moves().iter().map(|mv| self.after(mv).perft(depth - 1)).sum(),
        }
    }
}
