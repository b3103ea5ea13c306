use shakmaty::{Bitboard, Board, Color, Role, Setup, Square};

use super::mobility::Mobility;
use super::nets::mating_squares;
use super::*;
use crate::chess::rules::testing::{played, random_positions};

/// Checks the line of a yes.
fn answer(position: &Position, winner: Color, effort: Effort) -> Option<bool> {
    let answer = position.can_mate(winner, effort);
    if let CanMate::Yes(line) = &answer {
        let mut end = position.clone();
        for &mv in line {
            assert!(end.is_legal(mv));
            end.play(mv);
        }
        assert!(end.turn() != winner && end.in_check() && end.legal_moves().is_empty());
    }
    answer.as_bool()
}

#[test]
fn walls_shut_out_bishops_and_forced_lines_are_followed() {
    for (fen, white, black) in [
        ("4k3/8/8/p2p2p1/P2P2P1/8/8/4K3 w - -", false, false),
        ("4k3/8/8/p2p4/P2P4/8/8/4K3 w - -", true, true),
        ("2b1k3/8/8/1p1p1p1p/1P1P1P1P/8/8/2B1K3 w - -", false, false),
        ("4k3/2b5/8/1p1p1p1p/1P1P1P1P/8/8/2B1K3 w - -", true, true),
        ("7k/8/8/8/8/8/1q6/K7 w - -", false, false),
        ("7k/5Q2/6K1/8/8/8/8/8 b - -", false, false),
        ("R6k/8/6K1/8/8/8/8/8 b - -", true, false),
        ("7k/8/8/8/8/8/r7/4K2N w - -", true, true),
        ("7k/8/8/8/8/8/q7/4K2N w - -", false, true),
        ("7k/p7/8/8/8/8/8/4K2B w - -", true, true),
    ] {
        let position = played(fen, "").position().clone();
        assert_eq!(
            [Color::White, Color::Black].map(|side| answer(&position, side, Effort::DEFAULT)),
            [Some(white), Some(black)],
            "{fen}"
        );
    }
}

#[test]
fn too_little_effort_is_undecided_and_not_no() {
    assert_eq!(Position::default().can_mate(Color::White, Effort(10)), CanMate::Undecided);
}

#[test]
fn every_yes_in_random_games_comes_with_a_true_line() {
    let positions = random_positions(4, 6000).into_iter().step_by(60);
    assert!(positions.filter(|position| answer(position, Color::Black, Effort(200_000)) == Some(true)).count() > 80);
}

/// A pawn wall, perhaps with a hole, and some pieces on either side of it.
fn walled_position(rng: &mut fastrand::Rng) -> Option<Position> {
    let mut board = Board::empty();
    for file in 0..8 {
        let (square, gap) =
            (file + 8 * (2 + file % 2 + u32::from(rng.u8(..8) == 0)), 8 * (1 + u32::from(rng.u8(..12) == 0)));
        if rng.u8(..10) > 0 {
            board.set_piece_at(Square::new(square), Color::White.pawn());
            board.set_piece_at(Square::new(square + gap), Color::Black.pawn());
        }
    }
    for (color, squares) in [(Color::White, 0..16), (Color::Black, 48..64)] {
        for _ in 0..rng.u8(..4) {
            let role = rng.choice([
                Role::Bishop,
                Role::Bishop,
                Role::Bishop,
                Role::Pawn,
                Role::Pawn,
                Role::Rook,
                Role::Knight,
            ])?;
            board.set_piece_at(Square::new(rng.u32(squares.clone())), role.of(color));
        }
        board.set_piece_at(Square::new(rng.u32(squares)), color.king());
    }
    Some(
        Position::from_setup(Setup { castling_rights: board.rooks() & Bitboard::BACKRANKS, board, ..Setup::empty() })
            .ok()?
            .0,
    )
}

#[test]
fn no_random_play_leaves_the_regions_or_mates_outside_the_nets() {
    let (rng, mut proofs) = (&mut fastrand::Rng::with_seed(5), 0);
    for _ in 0..3000 {
        let Some(mut position) = walled_position(rng) else { continue };
        let (mobility, nets) =
            (Mobility::of(&position), [Color::Black, Color::White].map(|side| mating_squares(&position, side)));
        proofs += usize::from(nets[0].is_empty());
        for _ in 0..200 {
            let Some(mv) = rng.choice(position.legal_moves()) else {
                assert!(
                    !position.in_check() || nets[!position.turn() as usize].contains(position.king(position.turn()))
                );
                break;
            };
            let (piece, square) = position.play(mv).placed;
            let allowed = |unit: &super::mobility::Unit| {
                unit.piece == piece && unit.region.contains(square)
                    || unit.piece.color == piece.color && unit.promoted.contains(square)
            };
            assert!(mobility.units.iter().any(allowed), "{position:?}");
            assert!(mobility.walls.is_disjoint(Bitboard::from(mv.from()).with(mv.victim_square())));
        }
    }
    assert!(proofs > 20, "the sample must hold positions that the analysis decides: {proofs}");
}
