use std::collections::HashSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use shakmaty::zobrist::Zobrist64;
use shakmaty::{Bitboard, Color, EnPassantMode, Position as _, Role};

use super::testing::{played, random_positions, random_start};
use super::*;

fn is_legal(fen: &str, uci: &str) -> bool {
    played(fen, "").parse_move(uci).is_ok()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_game_played_beside_shakmaty_never_differs(seed: u64, choices in prop::collection::vec(any::<prop::sample::Index>(), 120)) {
        let mut ours = random_start(&mut fastrand::Rng::with_seed(seed));
        let mut theirs = ours.to_chess();
        for choice in choices {
            let (mut noisy, moves, expected) = (MoveList::new(), ours.legal_moves(), theirs.legal_moves());
            ours.noisy_moves(&mut noisy);
            prop_assert_eq!(moves.len(), expected.len());
            prop_assert_eq!(moves.iter().map(|&mv| ours.to_shakmaty_move(mv)).collect::<HashSet<_>>(), expected.iter().copied().collect());
            prop_assert_eq!(noisy.len(), expected.iter().filter(|mv| mv.is_capture() || mv.is_promotion()).count());
            prop_assert!(noisy.iter().all(|mv| mv.is_noisy()));
            prop_assert_eq!(ours.key(), theirs.zobrist_hash::<Zobrist64>(EnPassantMode::Legal).0);
            prop_assert_eq!(ours.to_setup(), theirs.to_setup(EnPassantMode::Legal));
            prop_assert_eq!(ours.checkers(), theirs.checkers());
            let fresh = Position::from_chess(&theirs);
            prop_assert_eq!(ours.pawn_key(), fresh.pawn_key());
            for color in Color::ALL {
                prop_assert_eq!(ours.non_pawn_key(color), fresh.non_pawn_key(color));
                prop_assert_eq!(ours.lacks_mating_material(color), theirs.has_insufficient_material(color));
            }
            let Some(&mv) = (!moves.is_empty()).then(|| choice.get(&moves)) else { break };
            theirs.play_unchecked(ours.to_shakmaty_move(mv));
            ours.play(mv);
        }
    }
}

#[test]
fn of_all_sixteen_bit_patterns_exactly_the_generated_moves_are_legal() {
    let tricky =
        ["r3k2r/1P6/8/3pP3/8/8/8/R3K2R w KQkq d6", "8/8/8/8/k2Pp2Q/8/8/3K4 b - d3", "4k3/8/8/8/8/8/8/rR2K3 w B -"];
    let tricky = tricky.map(|fen| played(fen, "").position().clone());
    for position in random_positions(2, 12_000).into_iter().step_by(13).chain(tricky) {
        let mut generated = position.legal_moves().to_vec();
        generated.sort_by_key(|mv| mv.bits());
        let accepted: Vec<Move> =
            (0..=u16::MAX).filter_map(Move::from_bits).filter(|&mv| position.is_legal(mv)).collect();
        assert_eq!(accepted, generated, "{position:?}");
    }
}

#[test]
fn a_pinned_piece_still_bars_the_king_and_castling() {
    let fen = "3k4/8/8/3b4/8/8/8/3RK2R w K -";
    assert!(is_legal(fen, "e1g1"));
    let pinned = "2k5/8/8/8/2b5/8/8/2R1K2R w K -";
    assert!(!is_legal(pinned, "e1f1") && !is_legal(pinned, "e1e2") && !is_legal(pinned, "e1g1"));
}

#[test]
fn en_passant_is_legal_only_at_once_and_never_into_check() {
    assert!(played("", "e2e4 a7a6 e4e5 d7d5").parse_move("e5d6").is_ok());
    assert!(played("", "e2e4 a7a6 e4e5 d7d5 a2a3 a6a5").parse_move("e5d6").is_err());
    assert!(!is_legal("8/8/8/8/k2Pp2Q/8/8/3K4 b - d3", "e4d3"));
    assert!(is_legal("8/8/8/2k5/3Pp3/8/8/3K4 b - d3", "e4d3"), "it answers the pawn's check");
}

#[test]
fn promotion_is_compulsory_and_the_new_piece_acts_at_once() {
    let fen = "4k3/P7/8/8/8/8/8/Q3K3 w - -";
    assert!(["a7a8q", "a7a8r", "a7a8b", "a7a8n"].iter().all(|uci| is_legal(fen, uci)));
    assert!(!is_legal(fen, "a7a8") && !is_legal(fen, "a7a8k"));
    assert!(played(fen, "a7a8r").position().in_check());
}

#[test]
fn castling_rights_end_for_good_when_king_or_rook_moves_or_is_taken() {
    let rights = |moves| played("r3k2r/8/8/8/8/8/8/R3K2R w KQkq -", moves).fen().split(' ').nth(2).unwrap().to_owned();
    assert_eq!(["e1e2 a8b8 e2e1 b8a8", "h1h2 e8d8 h2h1", "a1a8"].map(rights), ["k", "Q", "Kk"]);
}

#[test]
fn castling_is_barred_by_pieces_in_the_way_and_attacks_on_the_kings_path_only() {
    for (fen, legal) in [
        ("4k3/8/8/8/8/8/8/RN2K3 w Q -", false),
        ("2r1k3/8/8/8/8/8/8/R3K3 w Q -", false),
        ("3rk3/8/8/8/8/8/8/R3K3 w Q -", false),
        ("4r1k1/8/8/8/8/8/8/R3K3 w Q -", false),
        ("rr2k3/8/8/8/8/8/8/R3K3 w Q -", true),
    ] {
        assert_eq!(is_legal(fen, "e1c1"), legal, "{fen}");
    }
}

#[test]
fn chess960_castling_lets_king_or_rook_stay_or_swap_but_not_unshield() {
    for (fen, uci, rank) in [
        ("4k3/8/8/8/8/8/8/6KR w H -", "g1h1", "5RK1"),
        ("4k3/8/8/8/8/8/8/3RK3 w D -", "e1d1", "2KR4"),
        ("4k3/8/8/8/8/8/8/5KR1 w G -", "f1g1", "5RK1"),
    ] {
        assert!(played(fen, uci).fen().contains(&format!("/{rank} b")), "{fen}");
    }
    assert!(!is_legal("4k3/8/8/8/8/8/8/rR2K3 w B -", "e1b1"));
    assert!(!is_legal("4k3/8/8/8/8/8/8/RK1N4 w A -", "b1a1"), "the rook's new square is taken");
}

#[test]
fn positions_differ_by_en_passant_only_when_the_capture_is_legal() {
    let shuffle = "e7e5 a5a4 h8h7 a4a5 h7h8";
    assert_eq!(played("7k/4p3/8/K2P3r/8/8/8/8 b - -", shuffle).occurrences(), 2, "the capturer is pinned");
    assert_eq!(played("7k/4p3/8/K2P4/7r/8/8/8 b - -", "e7e5 a5a6 h8h7 a6a5 h7h8").occurrences(), 1);
}

#[test]
fn positions_differ_by_castling_rights_even_where_castling_is_barred() {
    assert_eq!(played("4k3/8/8/8/8/8/8/RN2K3 w Q -", "e1e2 e8e7 e2e1 e7e8").occurrences(), 1);
    assert_eq!(played("4k3/8/8/8/8/8/8/RN2K3 w - -", "e1e2 e8e7 e2e1 e7e8").occurrences(), 2);
}

#[test]
fn repetition_does_not_reach_across_a_null_move() {
    assert_eq!(played("", "0000 0000 0000 0000").occurrences(), 1);
}

#[test]
fn material_alone_rules_out_mate_only_in_the_known_cases() {
    for (pieces, white_lacks, dead) in [
        ("8", true, true),
        ("N7", true, true),
        ("B1b5", true, true),
        ("N1q5", true, false),
        ("B1r5", true, false),
        ("NN6", false, false),
        ("Nn6", false, false),
        ("Bn6", false, false),
        ("Bb6", false, false),
        ("Nr6", false, false),
        ("Np6", false, false),
    ] {
        let game = played(&format!("7k/8/8/8/8/{pieces}/8/6K1 w - -"), "");
        assert_eq!(game.position().lacks_mating_material(Color::White), white_lacks, "{pieces}");
        assert_eq!(game.ending() == Some(Ending::InsufficientMaterial), dead, "{pieces}");
    }
}

#[test]
fn each_chess960_start_has_the_king_between_the_rooks_unlike_bishops_and_facing_armies() {
    let starts: Vec<Position> = (0..960).map(|number| Position::chess960(number, number)).collect();
    assert_eq!(starts.iter().map(Position::key).collect::<HashSet<_>>().len(), 960);
    for start in starts {
        let white = |role| start.pieces(Color::White, role);
        let king = Some(start.king(Color::White));
        assert!(white(Role::Rook).first() < king && king < white(Role::Rook).last());
        assert_eq!((white(Role::Bishop) & Bitboard::LIGHT_SQUARES).count(), 1);
        assert!(Role::ALL.into_iter().all(|role| white(role).flip_vertical() == start.pieces(Color::Black, role)));
        assert_eq!(start.castling_rooks(), start.by_role(Role::Rook));
    }
}

#[test]
fn a_last_rook_or_queen_is_rampant_only_while_nothing_else_can_move() {
    for (fen, is_rampant) in [
        ("k7/P1K5/1P6/8/8/8/8/7r b - -", true),
        ("k7/P1K5/1P6/8/8/8/8/7q b - -", true),
        ("k7/P1K5/1P6/8/8/8/8/7n b - -", false),
        ("k7/P1K5/1P6/8/8/8/8/6nr b - -", false),
        ("k7/P1K5/1P6/6p1/8/8/8/7r b - -", false),
        ("k7/P1K5/8/8/8/8/8/7r b - -", false),
    ] {
        assert_eq!(Game::from_fen(fen).unwrap().position().has_rampant_piece(), is_rampant, "{fen}");
    }
}
