//! The names of openings, by position, so that transpositions count.
//!
//! The list is Lichess's `chess-openings` (CC0), as the esca crate bundles it. It names the end of each line, and not
//! every position on the way.

use std::fmt;

use serde::Serialize;

use super::notation::write_fen;
use super::rules::{Game, Position};

/// The longest named line has 36 plies, and a game may lose a few tempi on its way there.
const MAX_THEORY_PLIES: usize = 48;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Opening {
    /// Its code in the Encyclopaedia of Chess Openings, from `A00` to `E99`.
    pub eco: &'static str,
    /// `Sicilian Defense: Najdorf Variation, English Attack`
    pub name: &'static str,
}

/// How far a game follows the named lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Theory {
    /// The last name that the game reached.
    pub opening: Opening,
    /// The plies that are theory. The next move, if there is one, left it.
    pub plies: usize,
}

/// `None` for a composed position that esca holds to be impossible, and that has no name either.
fn to_esca(position: &Position) -> Option<esca::Position> {
    esca::Position::from_fen(&write_fen(position)).ok()
}

impl Opening {
    /// The name of just this position. The first call reads the list.
    pub fn of(position: &Position) -> Option<Self> {
        esca::openings::lookup(&to_esca(position)?).map(|found| Self { eco: found.eco, name: found.name })
    }
}

/// `C60 Ruy Lopez`
impl fmt::Display for Opening {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.eco, self.name)
    }
}

impl Theory {
    /// `None` if the game reaches no named position.
    pub fn of(game: &Game) -> Option<Self> {
        let mut early = game.positions().iter().enumerate().take(MAX_THEORY_PLIES + 1).rev();
        let (named, opening) = early.find_map(|(plies, position)| Some((plies, Opening::of(position)?)))?;
        // A move that the opponent could have answered with a named one was still on that line.
        let leads_on = |position: &Position| {
            position.legal_moves().into_iter().any(|mv| Opening::of(&position.after(mv)).is_some())
        };
        Some(Self { opening, plies: named + usize::from(game.positions().get(named + 1).is_some_and(leads_on)) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::notation::read_pgn;
    use crate::chess::rules::testing::random_positions;

    fn theory(pgn: &str) -> Option<(String, usize)> {
        let game = read_pgn(pgn).next().unwrap().unwrap().game;
        Theory::of(&game).map(|theory| (theory.opening.to_string(), theory.plies))
    }

    #[test]
    fn a_game_has_the_last_name_that_it_reached_in_any_order_of_moves() {
        for pgn in ["1. e4 e5 2. Nf3 Nc6 3. Bb5 h5 4. h4 *", "1. Nf3 Nc6 2. e4 e5 3. Bb5 h5 *"] {
            assert_eq!(theory(pgn), Some(("C60 Ruy Lopez".into(), 5)), "{pgn}");
        }
        // The list's position follows a double step here, and a single one in the game.
        assert_eq!(theory("1. e3 e6 2. e4 e5 *"), theory("1. e4 e5 *").map(|(name, _)| (name, 4)));
    }

    #[test]
    fn whoever_steps_off_a_line_between_its_names_has_left_theory() {
        // The position after 4. Nxd4 Nf6 5. Nc3 has a name only once Black has chosen.
        let (_, plies) = theory("1. e4 c5 2. Nf3 d6 3. d4 cxd4 4. Nxd4 Nf6 5. Nc3 Rg8 *").unwrap();
        assert_eq!(plies, 9);
        assert_eq!(theory("1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 h5 *").unwrap().1, 7);
    }

    #[test]
    fn other_starts_have_no_name() {
        assert_eq!(theory("[FEN \"4k3/8/8/8/8/8/4P3/4K3 w - -\"]\n1. e4 *"), None);
        assert_eq!(Opening::of(&Position::default()), None);
        assert!(random_positions(5, 2000).iter().all(|position| Opening::of(position).is_none()));
    }
}
