//! A move as people write it, taken apart but not yet matched against a position.

use shakmaty::{CastlingSide, File, Rank, Role, Square};

use crate::chess::rules::{Move, MoveKind, Position};

/// What a written move says, before it is matched against a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Written {
    Castle(CastlingSide),
    /// `xd5`, which leaves out who takes.
    Capture {
        to: Square,
        promotion: Option<Role>,
    },
    /// `role` is `None` in coordinate notation, where the origin says it all.
    Step {
        role: Option<Role>,
        file: Option<File>,
        rank: Option<Rank>,
        to: Square,
        promotion: Option<Role>,
    },
}

/// The English letter for a figurine of either colour. Any other character stays as it is.
pub(super) fn plain_letter(c: char) -> char {
    const FIGURINES: std::ops::RangeInclusive<char> = '\u{2654}'..='\u{265f}';
    const LETTERS: &[u8] = b"KQRBNPKQRBNP";
    if FIGURINES.contains(&c) { LETTERS[c as usize - *FIGURINES.start() as usize].into() } else { c }
}

impl Written {
    pub(super) fn parse(text: &str) -> Option<Self> {
        let is_sign = |c: char| "+#!?=-/()\u{b1}\u{2213}\u{221e}\u{2020}\u{2021}".contains(c);
        let text = text.trim_end_matches(is_sign);
        let text = ["e.p.", "e.p", "ep"].iter().find_map(|mark| text.strip_suffix(mark)).unwrap_or(text);
        let text = text.trim_end_matches(|c| is_sign(c) || c == ' ');
        let is_filler = |c: &char| "xX:-=(/\u{d7}\u{2011}\u{2013}\u{2014}\u{2212}\u{fe0e}\u{fe0f}".contains(*c);
        let mut letters: Vec<char> = text.chars().filter(|c| !is_filler(c)).map(plain_letter).collect();
        if matches!(letters.len(), 2 | 3) && letters.iter().all(|c| "Oo0".contains(*c)) {
            return Some(Self::Castle(CastlingSide::from_king_side(letters.len() == 2)));
        }
        let promotion = letters.pop_if(|c| Role::from_char(*c).is_some()).and_then(Role::from_char);
        let (rank, file) = (Rank::from_char(letters.pop()?)?, File::from_char(letters.pop()?)?);
        let to = Square::from_coords(file, rank);
        if letters.is_empty() && text.starts_with(['x', 'X', ':', '\u{d7}']) {
            return Some(Self::Capture { to, promotion });
        }
        let rank = letters.pop_if(|c| Rank::from_char(*c).is_some()).and_then(Rank::from_char);
        let file = letters.pop_if(|c| File::from_char(*c).is_some()).and_then(File::from_char);
        let role = match letters.as_slice() {
            // A small `b` is always the file.
            [letter] if *letter != 'b' => Some(Role::from_char(*letter)?),
            [] if file.is_some() && rank.is_some() => None,
            [] => Some(Role::Pawn),
            _ => return None,
        };
        // A pawn that names no file stays on its own.
        let file = file.or((role == Some(Role::Pawn)).then_some(to.file()));
        Some(Self::Step { role, file, rank, to, promotion })
    }

    /// Whether the piece on `from` could be the one meant.
    pub(super) fn could_start(self, position: &Position, from: Square) -> bool {
        let Self::Step { role, file, rank, .. } = self else { return false };
        role.is_none_or(|role| position.role_at(from) == Some(role))
            && file.is_none_or(|file| file == from.file())
            && rank.is_none_or(|rank| rank == from.rank())
    }

    pub(super) fn describes(self, position: &Position, mv: Move) -> bool {
        let castles = mv.is(MoveKind::Castle);
        match self {
            Self::Castle(side) => castles && side.is_king_side() == (mv.from() < mv.to()),
            Self::Capture { to, promotion } => {
                to == mv.to() && promotion == mv.promotion() && position.to_shakmaty_move(mv).is_capture()
            }
            Self::Step { role, to, promotion, .. } => {
                let two_steps = || to == mv.castling_targets().0 && mv.from().distance(to) > 1;
                let arrives = if castles { role.is_none() && (to == mv.to() || two_steps()) } else { to == mv.to() };
                arrives && promotion == mv.promotion() && self.could_start(position, mv.from())
            }
        }
    }
}
