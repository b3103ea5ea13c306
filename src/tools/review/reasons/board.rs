//! What a player sees on one board: exchanges, threats and pieces in a row.

use shakmaty::{Bitboard, Color, Piece, Role, Square, attacks};

use crate::chess::rules::{Move, Position};

/// The least gain, in pawns, that counts as winning a piece.
pub const PIECE_FOR_A_PAWN: i32 = 2;

/// The count that players learn. The king outweighs any other target.
pub fn worth(role: Role) -> i32 {
    [1, 3, 3, 5, 9, 100][role as usize - 1]
}

pub fn worth_on(position: &Position, square: Square) -> i32 {
    position.role_at(square).map_or(0, worth)
}

/// What `mv` wins before any reply.
pub fn gain(position: &Position, mv: Move) -> i32 {
    position.victim(mv).map_or(0, worth) + mv.promotion().map_or(0, |role| worth(role) - 1)
}

/// The legal captures on `square`.
pub fn captures_on(position: &Position, square: Square) -> impl Iterator<Item = Move> + use<> {
    position.legal_moves().into_iter().filter(move |mv| mv.is_capture() && mv.victim_square() == square)
}

/// What the side to move wins by starting to take on `square`, if it cares to. Unlike the search's static exchange
/// evaluation, this knows about pins and uses the players' count.
pub fn loot_on(position: &Position, square: Square) -> i32 {
    let cheapest = captures_on(position, square).min_by_key(|&mv| worth(position.moved_role(mv)) - gain(position, mv));
    cheapest.map_or(0, |mv| exchange(position, mv).max(0))
}

/// What `mv` wins once both sides have taken all that they want on its square.
pub fn exchange(position: &Position, mv: Move) -> i32 {
    gain(position, mv) - loot_on(&position.after(mv), mv.to())
}

/// The capture or promotion that wins most by its exchange, if any wins.
pub fn best_capture(position: &Position) -> Option<(Move, i32)> {
    let noisy = position.legal_moves().into_iter().filter(|mv| mv.is_noisy());
    noisy.map(|mv| (mv, exchange(position, mv))).filter(|&(_, gain)| gain > 0).max_by_key(|&(_, gain)| gain)
}

/// The position if the side to move could pass, which shows what the other threatens.
pub fn passed(position: &Position) -> Option<Position> {
    let mut next = Some(position.clone()).filter(|position| !position.in_check())?;
    next.pass();
    Some(next)
}

/// The capture or promotion that `mv` newly threatens to win by.
pub fn new_threat(position: &Position, mv: Move) -> Option<Move> {
    let free = passed(&position.after(mv))?;
    let threats = free.legal_moves().into_iter().filter(|mv| mv.is_noisy()).map(|mv| (mv, exchange(&free, mv)));
    let is_new = |&(threat, gain): &(Move, i32)| {
        gain > if position.is_legal(threat) { exchange(position, threat).max(0) } else { 0 }
    };
    threats.filter(is_new).max_by_key(|&(_, gain)| gain).map(|(threat, _)| threat)
}

/// A line of checks by which the side to move mates within `moves`, whatever the replies.
fn mate_within(position: &Position, moves: usize) -> Option<Vec<Move>> {
    position.legal_moves().into_iter().find_map(|check| {
        let after = Some(position.after(check)).filter(Position::in_check)?;
        let mut longest = Vec::new();
        for reply in after.legal_moves() {
            let rest = mate_within(&after.after(reply), Some(moves - 1).filter(|&left| left > 0)?)?;
            if rest.len() >= longest.len() {
                longest = [vec![reply], rest].concat();
            }
        }
        Some([vec![check], longest].concat())
    })
}

/// The side to move's mate in one, or by two checks.
pub fn short_mate(position: &Position) -> Option<Vec<Move>> {
    mate_within(position, 1).or_else(|| mate_within(position, 2))
}

/// Whether `line` ends in a mate along the first rank, where the king is shut in by its own pawns.
pub fn is_back_rank_mate(position: &Position, line: &[Move]) -> bool {
    let end = line.iter().fold(position.clone(), |position, &mv| position.after(mv));
    let (king, rank) = (end.king(end.turn()), Bitboard::from_rank(end.turn().backrank()));
    let exits = attacks::king_attacks(king) & !rank;
    let is_shut_in = (exits & end.pieces(end.turn(), Role::Pawn)).more_than_one();
    let is_from_afar = (end.checkers() & rank & end.straight_sliders() & !attacks::king_attacks(king)).any();
    end.is_checkmate() && rank.contains(king) && is_shut_in && is_from_afar
}

/// The enemy pieces that the piece on `from` attacks, were only `occupied` in its way.
pub fn targets_through(position: &Position, from: Square, occupied: Bitboard) -> Bitboard {
    let hit = |piece: Piece| attacks::attacks(from, piece, occupied) & occupied & position.by_color(!piece.color);
    position.piece_at(from).map_or(Bitboard::EMPTY, hit)
}

pub fn targets(position: &Position, from: Square) -> Bitboard {
    targets_through(position, from, position.occupied())
}

/// The pieces of its own side that guard the piece on `square`.
pub fn defenders(position: &Position, square: Square) -> Bitboard {
    let own = position.piece_at(square).map_or(Bitboard::EMPTY, |piece| position.by_color(piece.color));
    position.attackers(square, position.occupied()) & own
}

/// Each pair of enemy pieces that the slider on `from` has in a row: the one that it attacks, and the one behind.
pub fn rows(position: &Position, from: Square) -> impl Iterator<Item = (Square, Square)> {
    let direct = targets(position, from);
    let behind = move |front| (targets_through(position, from, position.occupied().without(front)) & !direct).first();
    direct.into_iter().filter_map(move |front| Some((front, behind(front)?)))
}

/// The pawns of `color` that no enemy pawn can stop or take.
pub fn passed_pawns(position: &Position, color: Color) -> Bitboard {
    let is_passed = |&pawn: &Square| {
        let stops = |other: Square| {
            other.file().distance(pawn.file()) <= 1
                && color.relative_rank(other.rank()) > color.relative_rank(pawn.rank())
        };
        !position.pieces(!color, Role::Pawn).into_iter().any(stops)
    };
    position.pieces(color, Role::Pawn).into_iter().filter(is_passed).collect()
}

/// Both sides' queens, rooks, bishops and knights.
pub fn officers(position: &Position) -> Bitboard {
    position.occupied() & !position.by_role(Role::Pawn) & !position.by_role(Role::King)
}
