//! Touch-move (Article 4): which moves are left to a player who has touched some pieces.

use shakmaty::{Role, Square};

use crate::chess::rules::{Move, MoveKind, MoveList, Position};

/// The moves that the player to move may still make, after touching the pieces on `touched` in that order.
pub fn permitted_moves(position: &Position, touched: &[Square]) -> MoveList {
    let (ours, king) = (position.by_color(position.turn()), position.king(position.turn()));
    let is_our_rook = |square: Square| position.pieces(position.turn(), Role::Rook).contains(square);
    let castles_with = |mv: Move, rook: Square| mv.is(MoveKind::Castle) && mv.to() == rook;
    let mut legal = position.legal_moves();
    if let [rook, second, ..] = *touched
        && is_our_rook(rook)
        && second == king
    {
        // 4.4.2: the rook and then the king rules out castling on that side.
        legal.retain(|&mut mv| !castles_with(mv, rook));
    }
    let only = |test: &dyn Fn(Move) -> bool| {
        Some(legal.iter().copied().filter(|&mv| test(mv)).collect::<MoveList>()).filter(|moves| !moves.is_empty())
    };
    // Castling is a move of the king.
    let uses = |mv: Move, square: Square| mv.from() == square || mv.is_capture() && mv.victim_square() == square;

    let obliged = match *touched {
        // 4.4.1 and 4.4.3: the king and then a rook means castling, failing that another king move, failing that any.
        [first, rook, ..] if first == king && is_our_rook(rook) => {
            only(&|mv| castles_with(mv, rook)).or_else(|| only(&|mv| mv.from() == king))
        }
        _ => {
            // 4.3.3: with pieces of both colours, the first of ours takes the first of theirs if it can.
            let [own, enemy] =
                [true, false].map(|is_ours| touched.iter().copied().find(|&square| ours.contains(square) == is_ours));
            let capture = own.zip(enemy).and_then(|(own, enemy)| only(&|mv| uses(mv, own) && uses(mv, enemy)));
            capture.or_else(|| touched.iter().find_map(|&square| only(&|mv| uses(mv, square))))
        }
    };
    obliged.unwrap_or(legal)
}
