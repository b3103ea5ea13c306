//! The pieces that a line takes, in words.

use shakmaty::{ByColor, Color, Role};

use super::board::worth;
use super::line::Play;
use crate::chess::notation::role_name;

/// The pieces that each side has taken, the least first, without even trades.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Haul {
    taken: ByColor<Vec<Role>>,
    /// Who has promoted a pawn to a piece that is still on the board. One that was taken counts as a pawn.
    promoted: ByColor<bool>,
}

/// "a rook and two pawns"
fn list(pieces: &[Role]) -> String {
    let kind = |same: &[Role]| match ["a", "two", "three", "four", "five"].get(same.len() - 1) {
        Some(&"a") => format!("a {}", role_name(same[0])),
        Some(count) => format!("{count} {}s", role_name(same[0])),
        None => format!("{} {}s", same.len(), role_name(same[0])),
    };
    let mut kinds: Vec<String> = pieces.chunk_by(Role::eq).rev().map(kind).collect();
    let last = kinds.pop().unwrap_or_default();
    if kinds.is_empty() { last } else { format!("{} and {last}", kinds.join(", ")) }
}

impl Play {
    pub fn haul(&self, plies: usize) -> Haul {
        let mut haul = Haul::default();
        let promotions = (self.counted_from..plies).filter(|&ply| self.moves[ply].promotion().is_some());
        let fate = |ply: usize| (ply, self.taken_at(self.moves[ply].to(), ply + 1).filter(|&taken| taken < plies));
        let fates: Vec<(usize, Option<usize>)> = promotions.map(fate).collect();
        for ply in self.counted_from..plies {
            let (position, was_a_pawn) = (&self.positions[ply], fates.iter().any(|&(_, taken)| taken == Some(ply)));
            let victim = position.victim(self.moves[ply]);
            haul.taken[position.turn()].extend(if was_a_pawn { Some(Role::Pawn) } else { victim });
            haul.promoted[position.turn()] |= fates.contains(&(ply, None));
        }
        haul.without_even_trades()
    }
}

impl Haul {
    fn without_even_trades(mut self) -> Self {
        let ByColor { white, black } = &mut self.taken;
        for is_even in [|a: Role, b: Role| a == b, |a: Role, b: Role| worth(a) == worth(b)] {
            white.retain(|&role| {
                black.iter().position(|&other| is_even(role, other)).map(|at| black.remove(at)).is_none()
            });
        }
        self.taken.iter_mut().for_each(|pieces| pieces.sort());
        self
    }

    /// Whether `color` has taken more than pawns.
    pub fn has_a_piece(&self, color: Color) -> bool {
        self.taken[color].iter().any(|&role| role != Role::Pawn)
    }

    /// What `winner` takes here and not in `other`, if that is all the difference: "a pawn".
    pub fn beyond(&self, other: &Self, winner: Color) -> Option<String> {
        let taken = ByColor::new_with(|color| [&self.taken[color][..], &other.taken[!color]].concat());
        let rest = Self { taken, ..Self::default() }.without_even_trades().taken;
        let is_plain = self.promoted == other.promoted && rest[!winner].is_empty() && !rest[winner].is_empty();
        is_plain.then(|| list(&rest[winner]))
    }

    /// "wins a rook for a knight"
    pub fn deed(&self, winner: Color) -> String {
        let (won, lost) = (list(&self.taken[winner]), list(&self.taken[!winner]));
        let link = if self.promoted[winner] && won.is_empty() { "at the cost of" } else { "for" };
        let price = if lost.is_empty() { lost } else { format!(" {link} {lost}") };
        match (self.promoted[winner], self.promoted[!winner]) {
            (false, false) => format!("wins {won}{price}"),
            (true, false) if won.is_empty() => format!("promotes a pawn{price}"),
            (true, false) => format!("promotes a pawn and wins {won}{price}"),
            (_, true) => "comes out ahead".into(),
        }
    }
}
