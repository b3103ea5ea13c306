//! What a line wins, once its exchanges are over.

use shakmaty::{ByColor, Color, Role};

use crate::notation::{number_line, role_name, side_name, write_line};
use crate::rules::{Move, Position, piece_value};

/// Material must be won within this many plies, and still be held after this many. Beyond that a line is guesswork.
const WIN_PLIES: usize = 10;
const HOLD_PLIES: usize = 14;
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
    pub takes_a_piece: bool,
}

/// The count that players learn. The king outweighs any other target.
pub fn worth(role: Role) -> i32 {
    [1, 3, 3, 5, 9, 100][role as usize - 1]
}

/// Whether some exchange after `mv` wins a piece's worth more than `mv` itself took.
pub fn offers_a_piece(position: &Position, mv: Move) -> bool {
    let (next, price) = (position.after(mv), position.material_gain(mv) + piece_value(Role::Knight));
    next.legal_moves().iter().any(|&reply| reply.is_capture() && next.wins_exchange(reply, price))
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

    pub fn win_for(&self, winner: Color) -> Option<Win> {
        let horizon = self.moves.len().min(HOLD_PLIES);
        let counts: Vec<(usize, i32)> = (1..=horizon)
            .filter(|&plies| self.is_settled(plies))
            .map(|plies| (plies, self.balance(winner, plies)))
            .collect();
        let held = |from: usize| counts[from..].iter().map(|&(_, balance)| balance).min().unwrap_or(0);
        let most =
            (0..counts.len()).filter(|&at| counts[at].0 <= WIN_PLIES).map(held).max().filter(|&most| most > 0)?;
        // The shortest line that shows most of the gain, and no more than a pawn that is given back later.
        let tells_it = |&at: &usize| 3 * held(at) >= 2 * most && counts[at].1 <= held(at) + 1;
        let at = (0..counts.len()).find(tells_it)?;
        let plies = self.moves[..counts[at].0].iter().rposition(|mv| mv.is_noisy())? + 1;
        let takes_a_piece = self.booty(plies)[winner].iter().any(|&role| role != Role::Pawn);
        Some(Win { winner, gain: held(at), plies, takes_a_piece })
    }

    /// A piece that `winner` takes in the first exchange, and later pays for with nothing but pawns.
    pub fn piece_won_at_once(&self, winner: Color) -> Option<Win> {
        let settled = || (2..=self.moves.len().min(HOLD_PLIES)).filter(|&plies| self.is_settled(plies));
        let (first, last) = (settled().next()?, settled().next_back()?);
        let has_piece = |plies: usize, side: Color| self.booty(plies)[side].iter().any(|&role| role != Role::Pawn);
        let (gain, plies) =
            (self.balance(winner, first), self.moves[..first].iter().rposition(|mv| mv.is_noisy())? + 1);
        let is_kept = has_piece(first, winner) && has_piece(last, winner) && !has_piece(last, !winner);
        (gain >= PIECE_FOR_A_PAWN && is_kept).then_some(Win { winner, gain, plies, takes_a_piece: true })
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
