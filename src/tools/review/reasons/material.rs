//! What a line wins, once its exchanges are over.

use shakmaty::{ByColor, Color, Role};

use crate::chess::notation::{number_line, role_name, side_name, write_line};
use crate::chess::rules::{Move, Position};

/// Material must be won within this many plies, and still be held after this many. Beyond that a line is guesswork.
const WIN_PLIES: usize = 10;
const HOLD_PLIES: usize = 14;
/// The least gain, in pawns, that counts as winning a piece.
pub const PIECE_FOR_A_PAWN: i32 = 2;

/// A line with each position along it: `moves[ply]` is played in `positions[ply]`.
pub struct Play {
    pub positions: Vec<Position>,
    pub moves: Vec<Move>,
}

/// Material that a line wins and keeps.
pub struct Win {
    pub winner: Color,
    /// In pawns.
    pub gain: i32,
    /// The plies that it takes.
    pub plies: usize,
}

/// The count that players learn. The king outweighs any other target.
pub fn worth(role: Role) -> i32 {
    [1, 3, 3, 5, 9, 100][role as usize - 1]
}

/// "a rook and two pawns"
fn list(men: &[Role]) -> String {
    let kind = |same: &[Role]| match ["a", "two", "three", "four", "five"].get(same.len() - 1) {
        Some(&"a") => format!("a {}", role_name(same[0])),
        Some(count) => format!("{count} {}s", role_name(same[0])),
        None => format!("{} {}s", same.len(), role_name(same[0])),
    };
    let mut kinds: Vec<String> = men.chunk_by(Role::eq).rev().map(kind).collect();
    let last = kinds.pop().unwrap_or_default();
    if kinds.is_empty() { last } else { format!("{} and {last}", kinds.join(", ")) }
}

impl Play {
    pub fn new(start: &Position, line: &[Move]) -> Self {
        let mut positions = vec![start.clone()];
        line.iter().for_each(|&mv| positions.push(positions[positions.len() - 1].after(mv)));
        Self { positions, moves: line.to_vec() }
    }

    /// What `color` has gained in the first `plies`.
    pub fn balance(&self, color: Color, plies: usize) -> i32 {
        let gain = |(position, &mv): (&Position, &Move)| {
            let gain = position.victim(mv).map_or(0, worth) + mv.promotion().map_or(0, |role| worth(role) - 1);
            if position.turn() == color { gain } else { -gain }
        };
        self.positions.iter().zip(&self.moves[..plies]).map(gain).sum()
    }

    /// Whether material can fairly be counted after `plies`: no exchange or series of checks is under way.
    pub fn is_settled(&self, plies: usize) -> bool {
        let position = &self.positions[plies];
        match self.moves.get(plies) {
            Some(mv) => !position.in_check() && !mv.is_noisy() && !self.positions[plies + 1].in_check(),
            None => !position.legal_moves().iter().any(|&mv| mv.is_noisy() && position.wins_exchange(mv, 1)),
        }
    }

    /// What the line wins for `winner`. Pawns that are picked up afterwards do not make up for a piece.
    pub fn win_for(&self, winner: Color) -> Option<Win> {
        let settled: Vec<usize> =
            (1..=self.moves.len().min(HOLD_PLIES)).filter(|&plies| self.is_settled(plies)).collect();
        let lasting = self.lasting_gain(winner, &settled);
        let is_a_piece = |&(_, gain): &(usize, i32)| gain >= PIECE_FOR_A_PAWN;
        let first = || self.first_piece(winner, &settled).filter(is_a_piece);
        let (count_at, gain) = lasting.filter(is_a_piece).or_else(first).or(lasting)?;
        let plies = self.moves[..count_at].iter().rposition(|mv| mv.is_noisy())? + 1;
        Some(Win { winner, gain, plies })
    }

    /// The first of the `settled` plies that shows most of what `winner` gains for good, and what is held from there.
    fn lasting_gain(&self, winner: Color, settled: &[usize]) -> Option<(usize, i32)> {
        let balances: Vec<i32> = settled.iter().map(|&plies| self.balance(winner, plies)).collect();
        let held = |from: usize| balances[from..].iter().copied().min().unwrap_or(0);
        let most =
            (0..settled.len()).filter(|&at| settled[at] <= WIN_PLIES).map(held).max().filter(|&most| most > 0)?;
        // Two thirds of the gain, and no more than a pawn that is given back later.
        let tells_it = |&at: &usize| 3 * held(at) >= 2 * most && balances[at] <= held(at) + 1;
        (0..settled.len()).find(tells_it).map(|at| (settled[at], held(at)))
    }

    /// The end of the first exchange and its gain, if `winner` takes a piece in it and gives none back.
    fn first_piece(&self, winner: Color, settled: &[usize]) -> Option<(usize, i32)> {
        let (first, last) = (*settled.iter().find(|&&plies| plies > 1)?, *settled.last()?);
        let is_kept =
            self.takes_a_piece(winner, first) && self.takes_a_piece(winner, last) && !self.takes_a_piece(!winner, last);
        is_kept.then(|| (first, self.balance(winner, first)))
    }

    /// Whether `color` takes more than pawns in the first `plies`, even trades aside.
    pub fn takes_a_piece(&self, color: Color, plies: usize) -> bool {
        self.booty(plies)[color].iter().any(|&role| role != Role::Pawn)
    }

    /// The men that each side has taken in the first `plies`, the least first, without even trades.
    fn booty(&self, plies: usize) -> ByColor<Vec<Role>> {
        let mut taken = ByColor::<Vec<Role>>::default();
        for (position, &mv) in self.positions.iter().zip(&self.moves[..plies]) {
            taken[position.turn()].extend(position.victim(mv));
        }
        let ByColor { white, black } = &mut taken;
        for is_even in [|a: Role, b: Role| a == b, |a: Role, b: Role| worth(a) == worth(b)] {
            white.retain(|&role| {
                black.iter().position(|&other| is_even(role, other)).map(|at| black.remove(at)).is_none()
            });
        }
        taken.iter_mut().for_each(|men| men.sort());
        taken
    }

    /// "White wins a rook for a knight (12. Nc7+ Kd7 13. Nxa8 Rxa8)"
    pub fn describe(&self, win: &Win) -> String {
        let (line, taken) = (&self.moves[..win.plies], self.booty(win.plies));
        let promotes = |color: Color| {
            self.positions.iter().zip(line).any(|(position, mv)| position.turn() == color && mv.promotion().is_some())
        };
        let price =
            if taken[!win.winner].is_empty() { String::new() } else { format!(" for {}", list(&taken[!win.winner])) };
        let deed = match (promotes(win.winner), promotes(!win.winner)) {
            (false, false) => format!("wins {}{price}", list(&taken[win.winner])),
            (true, false) if taken.iter().all(Vec::is_empty) => "promotes a pawn".into(),
            (true, _) => "promotes a pawn and gains material".into(),
            (false, true) => "gains material".into(),
        };
        let start = &self.positions[0];
        format!("{} {deed} ({})", side_name(win.winner), number_line(start, &write_line(start, line)))
    }
}
