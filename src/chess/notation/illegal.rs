//! Why a move is illegal, in words.

use shakmaty::{Bitboard, CastlingSide, File, Rank, Role, Square, attacks};

use super::written::Written;
use crate::chess::rules::{Move, MoveKind, Position};

pub fn role_name(role: Role) -> &'static str {
    ["pawn", "knight", "bishop", "rook", "queen", "king"][role as usize - 1]
}

/// "the bishop on c4"
pub fn piece_on(position: &Position, square: Square) -> String {
    format!("the {} on {square}", position.role_at(square).map_or("piece", role_name))
}

/// `written` must describe no legal move.
pub(super) fn explain(position: &Position, written: Written) -> String {
    if position.legal_moves().is_empty() {
        return format!(
            "the game has already ended in {}",
            if position.in_check() { "checkmate" } else { "stalemate" }
        );
    }
    let (role, to, promotion) = match written {
        Written::Castle(side) => return explain_castling(position, side),
        Written::Capture { to, .. } => return format!("{} has no such capture on {to}", position.turn()),
        Written::Step { role, to, promotion, .. } => (role, to, promotion),
    };
    let (turn, king) = (position.turn(), position.king(position.turn()));
    let candidates: Bitboard =
        position.by_color(turn).into_iter().filter(|&from| written.could_start(position, from)).collect();
    let two_steps =
        king == Square::from_coords(File::E, turn.backrank()) && to.rank() == king.rank() && to.distance(king) == 2;
    if role.is_none() && candidates.contains(king) && two_steps {
        return explain_castling(position, CastlingSide::from_king_side(king < to));
    }
    // The piece that comes nearest to making the move is the one that was meant.
    let objections = candidates
        .into_iter()
        .map(|from| (objection(position, from, to, promotion), std::cmp::Reverse(from.distance(to))));
    match objections.max_by_key(|((stage, _), nearness)| (*stage, *nearness)) {
        Some(((Stage::Pattern, _), _)) if candidates.more_than_one() => {
            format!("no {} can move to {to}", role.map_or("piece", role_name))
        }
        Some(((_, words), _)) => words,
        None => format!("{turn} has no {} that could make this move", role.map_or("piece", role_name)),
    }
}

/// How far a move gets before something rules it out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Pattern,
    Path,
    Target,
    Check,
    Promotion,
}

fn objection(position: &Position, from: Square, to: Square, promotion: Option<Role>) -> (Stage, String) {
    let (turn, moved) = (position.turn(), piece_on(position, from));
    let role = position.role_at(from).unwrap_or(Role::Pawn);
    let strikes = attacks::attacks(from, role.of(turn), Bitboard::EMPTY).contains(to);
    let advance = turn.relative_rank(to.rank()) - turn.relative_rank(from.rank());
    let pushes = role == Role::Pawn
        && from.file() == to.file()
        && (advance == 1 || advance == 2 && turn.relative_rank(from.rank()) == Rank::Second);
    if !strikes && !pushes {
        return (Stage::Pattern, format!("{moved} cannot move to {to}"));
    }
    let path = attacks::between(from, to) | if pushes { to.into() } else { Bitboard::EMPTY };
    if let Some(blocker) = (path & position.occupied()).into_iter().min_by_key(|square| square.distance(from)) {
        return (Stage::Path, format!("{moved} is blocked by {}", piece_on(position, blocker)));
    }
    if position.by_color(turn).contains(to) {
        return (
            Stage::Target,
            format!("{turn}'s own {} stands on {to}", position.role_at(to).map_or("piece", role_name)),
        );
    }

    let mut victim = to;
    let beside = Square::from_coords(to.file(), from.rank());
    if role == Role::Pawn && strikes && !position.occupied().contains(to) {
        if turn.relative_rank(from.rank()) != Rank::Fifth || !position.pieces(!turn, Role::Pawn).contains(beside) {
            return (Stage::Target, format!("there is nothing on {to} for {moved} to capture"));
        }
        victim = beside;
    }
    let king = if role == Role::King { to } else { position.king(turn) };
    let occupied = position.occupied().without(from).without(victim).with(to);
    if let Some(attacker) = (position.attackers(king, occupied) & position.by_color(!turn)).without(victim).first() {
        let attacker_name = piece_on(position, attacker);
        return (
            Stage::Check,
            match role {
                Role::King => format!("the king would stand on {to}, which {attacker_name} attacks"),
                _ if position.checkers().contains(attacker) => {
                    format!("the king would still be in check from {attacker_name}")
                }
                _ => format!("it would expose the king to {attacker_name}"),
            },
        );
    }
    let words = match promotion {
        _ if victim != to && position.en_passant() != Some(to) => {
            format!(
                "en passant had to be played on the move straight after {} made a double step",
                piece_on(position, beside)
            )
        }
        _ if role == Role::Pawn && Bitboard::BACKRANKS.contains(to) => {
            format!("a pawn that reaches {to} must become a queen, rook, bishop or knight")
        }
        _ => "only a pawn that reaches the last rank is promoted".into(),
    };
    (Stage::Promotion, words)
}

fn explain_castling(position: &Position, side: CastlingSide) -> String {
    let (turn, king) = (position.turn(), position.king(position.turn()));
    let mut rooks = (position.castling_rooks() & position.by_color(turn)).into_iter();
    let Some(rook) = rooks.find(|&rook| (king < rook) == side.is_king_side()) else {
        let wing = if side.is_king_side() { "kingside" } else { "queenside" };
        return format!(
            "{turn} has lost the right to castle {wing}: the king or that rook has moved, or the rook was taken"
        );
    };
    let (king_to, _) = Move::new(king, rook, MoveKind::Castle).castling_targets();
    let ((king_path, both_paths), others) =
        (position.castling_paths(rook), position.occupied().without(king).without(rook));
    if let Some(blocker) = (others & both_paths).first() {
        return format!("{} stands in the way of castling", piece_on(position, blocker));
    }
    if let Some(checker) = position.checkers().first() {
        return format!("the king cannot castle while in check from {}", piece_on(position, checker));
    }
    let attacks = king_path
        .into_iter()
        .filter_map(|square| Some((square, (position.attackers(square, others) & position.by_color(!turn)).first()?)));
    attacks.min_by_key(|(square, _)| square.distance(king)).map_or_else(
        || "castling is written O-O or O-O-O".into(),
        |(square, attacker)| {
            let verb = if square == king_to { "land on" } else { "cross" };
            format!("the king would {verb} {square}, which {} attacks", piece_on(position, attacker))
        },
    )
}

#[cfg(test)]
mod tests {
    use crate::chess::notation::{SanError, parse_fen, parse_san};

    #[test]
    fn each_kind_of_illegal_move_is_explained() {
        for (fen, text, words) in [
            ("4k3/8/8/8/2b5/8/8/4K2R w K -", "O-O", "the king would cross f1, which the bishop on c4 attacks"),
            ("4k3/8/8/2b5/8/8/8/4K2R w K -", "e1g1", "the king would land on g1, which the bishop on c5 attacks"),
            ("4k3/8/8/8/1b6/8/8/4K2R w K -", "O-O", "cannot castle while in check from the bishop on b4"),
            ("4k3/8/8/8/8/8/8/RN2K3 w Q -", "O-O-O", "the knight on b1 stands in the way"),
            ("4k3/8/8/8/8/8/8/R3K2R w Q -", "O-O", "white has lost the right to castle kingside"),
            ("4k3/8/8/8/8/8/8/rR2K3 w B -", "O-O-O", "cross d1, which the rook on a1 attacks"),
            ("4k3/8/8/3pP3/8/8/8/4K3 w - -", "exd6", "en passant had to be played on the move straight after"),
            ("8/8/8/8/k2Pp2Q/8/8/3K4 b - d3", "exd3", "it would expose the king to the queen on h4"),
            ("4k3/8/8/4P3/8/8/8/4K3 w - -", "exd6", "nothing on d6 for the pawn on e5 to capture"),
            ("4k3/8/8/8/8/4n3/4P3/4K3 w - -", "e4", "the pawn on e2 is blocked by the knight on e3"),
            ("4k3/8/8/8/8/4P3/8/4K3 w - -", "e5", "the pawn on e3 cannot move to e5"),
            ("4k3/P7/8/8/8/8/8/4K3 w - -", "a8", "must become a queen, rook, bishop or knight"),
            ("4k3/P7/8/8/8/8/8/4K3 w - -", "a8=K", "must become a queen, rook, bishop or knight"),
            ("4k3/8/P7/8/8/8/8/4K3 w - -", "a7=Q", "only a pawn that reaches the last rank"),
            ("4k3/4r3/8/8/8/8/4N3/N3K3 w - -", "Nc3", "it would expose the king to the rook on e7"),
            ("4k3/4r3/8/8/8/8/8/N3K3 w - -", "Nb3", "still be in check from the rook on e7"),
            ("4k3/4r3/8/8/8/8/4K3/8 w - -", "Ke1", "the king would stand on e1, which the rook on e7 attacks"),
            ("4k3/8/8/8/8/8/8/N3K2N w - -", "Ne4", "no knight can move to e4"),
            ("4k3/8/8/8/8/8/8/R3K3 w - -", "Re1", "white's own king stands on e1"),
            ("4k3/8/8/8/8/8/8/R3K3 w - -", "Qd1", "white has no queen"),
            ("R3k3/8/4K3/8/8/8/8/8 b - -", "Kd8", "already ended in checkmate"),
        ] {
            let result = parse_san(&parse_fen(fen).unwrap().0, text);
            assert!(
                matches!(&result, Err(SanError::Illegal(found)) if found.contains(words)),
                "{fen} {text}: {result:?}"
            );
        }
    }
}
