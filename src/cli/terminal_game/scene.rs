//! All that a game shows at one moment.

use shakmaty::{Bitboard, Color, Square};

/// How a piece looks.
#[derive(Clone, Copy)]
pub struct Figure {
    pub color: Color,
    pub symbol: char,
    /// In place of the symbol and its colour.
    pub letter: char,
}

/// The squares that stand out.
#[derive(Default)]
pub struct Marks {
    pub last_move: Bitboard,
    /// The piece that the mouse has picked up.
    pub held: Option<Square>,
    /// Where it may go.
    pub targets: Bitboard,
    /// Pieces to choose among.
    pub offered: Bitboard,
    pub check: Option<Square>,
}

pub struct Player {
    pub side: &'static str,
    pub name: String,
    pub is_computer: bool,
    pub is_to_move: bool,
    pub clock: Option<String>,
    /// The pieces that the player has taken.
    pub captives: Vec<Figure>,
}

pub struct Scene {
    pub title: String,
    /// By square, from a1.
    pub figures: [Option<Figure>; 64],
    pub marks: Marks,
    /// The one who starts on the first rank, and the other.
    pub players: [Player; 2],
    /// Each move's number and its two halves.
    pub score_sheet: Vec<(u32, [String; 2])>,
    /// What the player must answer before the game goes on.
    pub question: Option<&'static str>,
    /// The commands that are of use now.
    pub keys: &'static str,
}

impl Scene {
    /// Nobody, once the game is over.
    pub fn to_move(&self) -> Option<&Player> {
        self.players.iter().find(|player| player.is_to_move)
    }

    /// A person sits at the bottom.
    pub fn starts_flipped(&self) -> bool {
        self.players[0].is_computer
    }
}
