//! Static exchange evaluation (SEE): what a move wins once both sides have taken all they want on its square.

use shakmaty::{Role, attacks};

use super::{Move, MoveKind, Position};

/// What a piece is worth in an exchange.
#[inline(always)]
pub fn piece_value(role: Role) -> i32 {
    const VALUES: [i32; 6] = [120, 420, 440, 660, 1280, 0];
    VALUES[role as usize - 1]
}

impl Position {
    /// What `mv` wins before any reply.
    #[inline(always)]
    pub fn material_gain(&self, mv: Move) -> i32 {
        self.victim(mv).map_or(0, piece_value)
            + mv.promotion().map_or(0, |role| piece_value(role) - piece_value(Role::Pawn))
    }

    /// Whether the exchange that `mv` begins wins at least `threshold`. Pins are ignored.
    #[inline(always)]
    pub fn see_ge(&self, mv: Move, threshold: i32) -> bool {
        if mv.is(MoveKind::Castle) {
            return threshold <= 0;
        }
        // `surplus` is what the side that took last keeps above its goal, should it lose the piece it took with.
        let mut surplus = self.material_gain(mv) - threshold;
        if surplus < 0 {
            return false;
        }
        surplus -= piece_value(mv.promotion().unwrap_or(self.moved_role(mv)));
        if surplus >= 0 {
            return true;
        }

        let square = mv.to();
        let mut occupied = self.occupied().without(mv.from()).without(mv.victim_square());
        let mut attackers = self.attackers(square, occupied) & occupied;
        let mut side = !self.turn;
        loop {
            let ours = attackers & self.by_color(side);
            if ours.is_empty() {
                return side != self.turn;
            }
            let role = Role::ALL.into_iter().find(|&role| (ours & self.by_role(role)).any()).unwrap_or(Role::King);
            if role == Role::King {
                let defended = (attackers & self.by_color(!side)).any();
                return (side == self.turn) != defended;
            }
            surplus = -surplus - 1 - piece_value(role);
            if surplus >= 0 {
                return side == self.turn;
            }
            // Lifting the attacker may uncover a slider behind it.
            occupied ^= (ours & self.by_role(role)).isolate_first();
            attackers |= attacks::bishop_attacks(square, occupied) & self.diagonal_sliders()
                | attacks::rook_attacks(square, occupied) & self.straight_sliders();
            attackers &= occupied;
            side = !side;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::rules::testing::position_and_move;

    #[test]
    fn exchanges_have_their_exact_value() {
        let [pawn, knight, bishop, rook, queen, _] = Role::ALL.map(piece_value);
        for (fen, uci, value) in [
            ("4k3/8/8/3p4/8/8/8/3RK3 w - -", "d1d5", pawn),
            ("4k3/8/4p3/3p4/8/8/8/3RK3 w - -", "d1d5", pawn - rook),
            ("3rk3/8/8/3p4/8/8/3R4/3RK3 w - -", "d2d5", pawn),
            ("3rk3/3r4/8/3p4/8/8/3R4/3RK3 w - -", "d2d5", pawn - rook),
            ("4k3/8/2b5/3n4/8/2N5/6B1/4K3 w - -", "c3d5", bishop.min(knight)),
            ("4k3/8/8/3pP3/8/8/8/4K3 w - d6", "e5d6", pawn),
            ("4k3/8/8/3pP3/8/8/3r4/7K w - d6", "e5d6", 0),
            ("4k3/1P6/8/8/8/8/8/4K3 w - -", "b7b8q", queen - pawn),
            ("3rk3/1P6/8/8/8/8/8/4K3 w - -", "b7b8q", -pawn),
            ("4k3/3p4/8/8/8/8/3Q4/4K3 w - -", "d2d7", pawn - queen),
            ("4k3/3p4/8/8/8/8/3Q4/3RK3 w - -", "d2d7", pawn),
            ("4k3/8/4p3/8/8/2N5/8/4K3 w - -", "c3d5", -knight),
        ] {
            let (position, mv) = position_and_move(fen, uci);
            assert!(position.see_ge(mv, value), "{fen} {uci}");
            assert!(!position.see_ge(mv, value + 1), "{fen} {uci}");
        }
    }
}
