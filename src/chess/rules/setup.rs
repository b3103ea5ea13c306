//! The bridge to shakmaty: every position is validated by it on the way in.

use std::fmt;
use std::num::NonZeroU32;

use shakmaty::{Board, CastlingMode, Chess, Color, PositionError, PositionErrorKinds, Role, Setup, Square};
use shakmaty::{EnPassantMode, Position as _};

use super::keys::turn_key;
use super::{Move, MoveKind, Position};

const MAX_PIECES: usize = 16;
const MAX_PAWNS: usize = 8;

/// Why an arrangement of pieces cannot be played from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ImpossiblePosition {
    #[error("{0} has {1} kings")]
    Kings(Color, usize),
    #[error("{0} has {1} pieces, and the limit is {MAX_PIECES}")]
    Pieces(Color, usize),
    #[error("{0} has {1} pawns, and the limit is {MAX_PAWNS}")]
    Pawns(Color, usize),
    #[error("a pawn stands on {0}, which is on an end rank")]
    PawnOnEndRank(Square),
    #[error("{0} is in check but it is not {0}'s move")]
    WaitingSideInCheck(Color),
}

/// A claim of a setup that its board contradicts, and that was dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repair {
    CastlingRights,
    EnPassant,
}

impl fmt::Display for Repair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::CastlingRights => "dropped castling rights that lack their king or rook",
            Self::EnPassant => "dropped an en passant square that no pawn has just crossed",
        })
    }
}

/// Accepts composed positions: odd material and checks that no game reaches are still playable.
fn playable(setup: Setup) -> Result<Chess, Box<PositionError<Chess>>> {
    setup
        .position(CastlingMode::Chess960)
        .or_else(PositionError::ignore_invalid_castling_rights)
        .or_else(PositionError::ignore_invalid_ep_square)
        .or_else(PositionError::ignore_impossible_check)
        .or_else(PositionError::ignore_too_much_material)
        .map_err(Box::new)
}

fn check_material(board: &Board) -> Result<(), ImpossiblePosition> {
    for color in Color::ALL {
        let pieces = board.by_color(color);
        match ((pieces & board.kings()).count(), pieces.count(), (pieces & board.pawns()).count()) {
            (kings, _, _) if kings != 1 => return Err(ImpossiblePosition::Kings(color, kings)),
            (_, pieces, _) if pieces > MAX_PIECES => return Err(ImpossiblePosition::Pieces(color, pieces)),
            (_, _, pawns) if pawns > MAX_PAWNS => return Err(ImpossiblePosition::Pawns(color, pawns)),
            _ => {}
        }
    }
    let stranded = board.pawns() & shakmaty::Bitboard::BACKRANKS;
    stranded.first().map_or(Ok(()), |square| Err(ImpossiblePosition::PawnOnEndRank(square)))
}

impl Position {
    pub fn from_setup(setup: Setup) -> Result<(Self, Vec<Repair>), ImpossiblePosition> {
        check_material(&setup.board)?;
        let faults = setup.clone().position::<Chess>(CastlingMode::Chess960).err().map(|error| error.kinds());
        let repairs = [
            (PositionErrorKinds::INVALID_CASTLING_RIGHTS, Repair::CastlingRights),
            (PositionErrorKinds::INVALID_EP_SQUARE, Repair::EnPassant),
        ];
        let repairs = repairs.into_iter().filter(|&(kind, _)| faults.is_some_and(|faults| faults.contains(kind)));
        let waiting = !setup.turn;
        // With the material in order, this is the one fault left.
        let chess = playable(setup).map_err(|_| ImpossiblePosition::WaitingSideInCheck(waiting))?;
        Ok((Self::from_chess(&chess), repairs.map(|(_, repair)| repair).collect()))
    }

    pub const CHESS960_STARTS: u32 = 960;

    /// A start with each side's arrangement given by its number below 960. In ordinary Chess960 the two are equal.
    pub fn chess960(white: u32, black: u32) -> Self {
        let side =
            |number, color: Color| Board::chess960(number).into_iter().filter(move |(_, piece)| piece.color == color);
        let board: Board = side(white, Color::White).chain(side(black, Color::Black)).collect();
        let setup = Setup { castling_rights: board.rooks(), board, ..Setup::empty() };
        Self::from_setup(setup).expect("every Chess960 start is playable").0
    }

    pub fn from_chess(chess: &Chess) -> Self {
        let mut position = Self::EMPTY;
        for (square, piece) in chess.board().iter() {
            position.place((piece, square));
        }
        position.turn = chess.turn();
        position.key ^= chess.turn().fold_wb(turn_key(), 0);
        position.halfmoves = u16::try_from(chess.halfmoves()).unwrap_or(u16::MAX);
        position.fullmoves = chess.fullmoves().get();
        position.toggle_castling_rights(chess.castles().castling_rights());
        position.find_checks_and_pins();
        if let Some(square) = chess.ep_square(EnPassantMode::Always) {
            position.offer_en_passant(square);
        }
        position
    }

    pub fn to_setup(&self) -> Setup {
        Setup {
            board: self.occupied().into_iter().filter_map(|square| Some((square, self.piece_at(square)?))).collect(),
            turn: self.turn,
            castling_rights: self.castling,
            ep_square: self.en_passant,
            halfmoves: self.halfmoves.into(),
            fullmoves: NonZeroU32::new(self.fullmoves).unwrap_or(NonZeroU32::MIN),
            ..Setup::empty()
        }
    }

    pub fn to_chess(&self) -> Chess {
        playable(self.to_setup()).expect("legal moves keep a validated position playable")
    }

    /// `Chess960` if a castling right here cannot be written as the king's usual two steps.
    pub fn castling_mode(&self) -> CastlingMode {
        CastlingMode::detect(&self.to_setup())
    }

    /// The legal move `mv` as shakmaty writes it.
    pub fn to_shakmaty_move(&self, mv: Move) -> shakmaty::Move {
        let (from, to) = (mv.from(), mv.to());
        if mv.is(MoveKind::Castle) {
            shakmaty::Move::Castle { king: from, rook: to }
        } else if mv.is(MoveKind::EnPassant) {
            shakmaty::Move::EnPassant { from, to }
        } else {
            let (role, capture): (Role, _) = (self.moved_role(mv), self.victim(mv));
            shakmaty::Move::Normal { role, from, capture, to, promotion: mv.promotion() }
        }
    }
}

impl Default for Position {
    fn default() -> Self {
        Self::from_chess(&Chess::default())
    }
}
