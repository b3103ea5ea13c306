//! Each reason on a position made for it, with the lines given and no search.

use super::*;
use crate::chess::notation::parse_san;
use crate::chess::rules::testing::random_positions;

const LEVEL: Value = Value::Centipawns(10);
const WHITE_WINS: Value = Value::Centipawns(500);

fn outcome(game: &Game, (value, text): (Value, &str)) -> Outcome {
    let mut position = game.position().clone();
    let play = |san| parse_san(&position, san).inspect(|&mv| _ = position.play(mv)).expect(text);
    Outcome { value, line: text.split(' ').map(play).collect() }
}

fn reason(fen: &str, best: (Value, &str), played: (Value, &str)) -> Option<Reason> {
    let game = &Game::from_fen(fen).unwrap();
    let [best, played] = [best, played].map(|line| outcome(game, line));
    Case { game, best, played, tablebases: None }.reason()
}

/// Black's move lets White play `line`, where the move `safe` would not have.
fn allowed(fen: &str, safe: &str, line: &str) -> (Kind, String) {
    let reason = reason(fen, (LEVEL, safe), (WHITE_WINS, line)).unwrap();
    assert!(!reason.missed, "{reason:?}");
    (reason.kind, reason.text)
}

#[test]
fn each_tactic_is_named_with_its_pieces_and_what_it_wins() {
    for (fen, safe, line, kind, text) in [
        (
            "1n2k3/p7/8/8/8/8/6B1/4K3 b - -",
            "Kd7",
            "Nc6 Bxc6+ Ke7 Kd2",
            Kind::Hanging,
            "It leaves the knight on c6 hanging: White wins a knight (1... Nc6 2. Bxc6+).",
        ),
        (
            "r3k3/7p/8/3N4/8/8/8/4K3 b - -",
            "Kd7",
            "h6 Nc7+ Kd7 Nxa8 Kc6 Kd2",
            Kind::Fork,
            "It allows a fork: 2. Nc7+ attacks the king on e8 and the rook on a8, and White wins a rook \
             (1... h6 2. Nc7+ Kd7 3. Nxa8).",
        ),
        (
            "q3k3/p7/8/8/8/8/8/4K2R b - -",
            "Kd7",
            "a6 Rh8+ Kd7 Rxa8 Kc6 Kd2",
            Kind::Skewer,
            "It allows a skewer: 2. Rh8+ attacks the king on e8 with the queen on a8 behind it, and White wins a queen \
             (1... a6 2. Rh8+ Kd7 3. Rxa8).",
        ),
        (
            "4k3/p7/3p4/4n3/8/8/5P2/4R1K1 b - -",
            "Kd7",
            "a6 f4 Kd7 fxe5 dxe5 Kf2",
            Kind::Pin,
            "It allows a pin: 2. f4 attacks the knight on e5, which is pinned to the king on e8, and White wins a \
             knight for a pawn (1... a6 2. f4 Kd7 3. fxe5 dxe5).",
        ),
        (
            "6k1/p5p1/7n/8/8/8/3B4/4K1R1 b - -",
            "Kh7",
            "a6 Bxh6 Kh7 Bd2",
            Kind::Pin,
            "It allows a pin: after 2. Bxh6, the pawn on g7 is pinned to the king on g8 and cannot safely recapture, \
             and White wins a knight (1... a6 2. Bxh6).",
        ),
        (
            "4k3/p6p/1q6/8/8/4N3/8/4R2K b - -",
            "Kd7",
            "h6 Nd5+ Kf7 Nxb6 axb6 Kg2",
            Kind::DiscoveredAttack,
            "It allows a discovered attack: 2. Nd5+ uncovers an attack by the rook on e1 on the king on e8, and White \
             wins a queen for a knight (1... h6 2. Nd5+ Kf7 3. Nxb6 axb6).",
        ),
        (
            "8/P1k4p/8/8/8/8/8/4K3 b - -",
            "Kb7",
            "h6 a8=Q Kd6 Kd2",
            Kind::PassedPawn,
            "It lets a pawn through: the a-pawn cannot be stopped, and White promotes a pawn (1... h6 2. a8=Q).",
        ),
    ] {
        assert_eq!(allowed(fen, safe, line), (kind, text.into()));
    }
}

#[test]
fn a_defended_piece_is_not_hanging_though_taking_it_wins_another() {
    let (kind, text) = allowed("4k3/1p5p/2n5/b7/B7/8/8/R5K1 b - -", "Bb6+", "h6 Bxc6+ bxc6 Rxa5 Kd7 Kf2");
    assert_eq!(kind, Kind::DiscoveredAttack, "{text}");
    // Taking back would lose more, but the pawn does defend it.
    let (kind, text) = allowed("r3k3/pp5p/1b6/3N4/8/4B3/8/4K3 b - -", "Bxe3", "h6 Bxb6 Kd7 Be3");
    assert!(!text.contains("hanging") && kind != Kind::Hanging, "{text}");
}

#[test]
fn nothing_is_said_that_the_line_does_not_show() {
    for (fen, best, played) in [
        // An even trade, a fork that is not cashed in, and a capture that the line stops in the middle of.
        ("4k3/1p5p/2n5/8/8/8/6B1/4K3 b - -", "Kd7", "h6 Bxc6+ bxc6 Kd2"),
        ("r3k3/7p/8/3N4/8/8/8/4K3 b - -", "Kd7", "h6 Nc7+ Kd7 Nd5 Kc6"),
        ("4k3/1p5p/2n5/8/8/8/6B1/4K3 b - -", "Kd7", "h6 Bxc6+"),
        // The best move loses the knight too.
        ("4k3/p7/2n5/8/8/8/6B1/4K3 b - -", "a5 Bxc6+ Ke7 Kd2", "a6 Bxc6+ Ke7 Kd2"),
    ] {
        assert_eq!(
            reason(fen, (LEVEL, best), (Value::Centipawns(200), played)).unwrap().kind,
            Kind::Positional,
            "{played}"
        );
    }
    let unshown = reason("6k1/p4ppp/8/8/8/8/8/1R2K3 b - -", (LEVEL, "h6"), (Value::WhiteMates(1), "a6 Rb7"));
    assert_ne!(unshown.unwrap().kind, Kind::MateAllowed);
}

#[test]
fn a_piece_that_the_best_move_loses_is_owned_to_though_pawns_come_back_for_it() {
    let best = "h6 Bxc6+ Ke7 Kf1 Rxb2 Kg1 Rxc2 Bg2 Rxd2 Kf1 Kd6";
    let (_, text) = allowed("4k3/7p/2n5/7q/8/8/rPPP2B1/6K1 b - -", best, "Qh3 Bxh3 Ke7 Kf1");
    assert!(
        text.ends_with("White wins a queen (1... Qh3 2. Bxh3). After 1... h6, White only wins a knight."),
        "{text}"
    );
}

#[test]
fn a_chance_passed_up_is_told_as_missed() {
    let found =
        reason("r3k3/7p/8/3N4/8/8/8/4K3 w - -", (WHITE_WINS, "Nc7+ Kd7 Nxa8 Kc6 Kd2"), (LEVEL, "Kd2 Kd7")).unwrap();
    assert!(found.text.starts_with("It misses a fork: 1. Nc7+") && found.label() == "fork missed", "{found:?}");
}

#[test]
fn mates_and_draws_are_played_out() {
    for (fen, best, played, text) in [
        (
            "6k1/p4ppp/8/8/8/8/8/1R2K3 b - -",
            (LEVEL, "h6"),
            (Value::WhiteMates(1), "a6 Rb8#"),
            "It allows mate in 1 on the back rank (1... a6 2. Rb8#).",
        ),
        (
            "7k/8/6K1/8/8/8/8/5Q2 w - -",
            (Value::WhiteMates(1), "Qf8#"),
            (Value::DRAW, "Qf7"),
            "It misses mate in 1 (1. Qf8#), and gives stalemate instead.",
        ),
        ("7k/8/8/8/8/8/8/K4Q2 w - -", (WHITE_WINS, "Kb2"), (Value::DRAW, "Qf7"), "It allows stalemate (1. Qf7)."),
        (
            "7k/8/8/8/8/8/P7/K4Q2 w - - 99 80",
            (WHITE_WINS, "a4"),
            (Value::DRAW, "Kb2"),
            "It allows a draw by the fifty-move rule (80. Kb2).",
        ),
        (
            "8/8/8/8/8/2k5/3P4/7K b - -",
            (Value::DRAW, "Kxd2"),
            (WHITE_WINS, "Kb3 d4"),
            "It misses a draw by insufficient material (1... Kxd2).",
        ),
    ] {
        assert_eq!(reason(fen, best, played).unwrap().text, text);
    }
}

/// Each row has a true case and its words, and then a near miss.
#[test]
fn each_motif_is_found_and_its_near_miss_is_not() {
    for (kind, safe, (fen, line), words, (near_fen, near_line)) in [
        (
            Kind::IgnoredThreat,
            "Kd7",
            ("4k3/p7/2n5/8/8/8/6B1/4K3", "a6 Bxc6+ Ke7 Kd2"),
            "It ignores the threat to the knight on c6: White wins a knight (1... a6 2. Bxc6+).",
            // The move itself opens the diagonal, so there was no threat.
            ("4k3/p7/2n5/3p4/8/8/6B1/4K3", "d4 Bxc6+ Ke7 Kd2"),
        ),
        (
            Kind::MateThreat,
            "Nc5",
            ("r4rk1/p4ppp/8/8/n7/3B4/4QPPP/6K1", "Rab8 Qe4 g6 Qxa4 Kg7 Be2"),
            "2. Qe4 threatens mate on h7, and White wins a knight",
            // The bishop does not guard h7.
            ("r4rk1/p4ppp/8/8/n7/8/4QPPP/5BK1", "Rab8 Qe4 g6 Qxa4 Kg7 Be2"),
        ),
        (
            Kind::BackRank,
            "Kf8",
            ("3r2k1/p4ppp/8/3n4/8/1B6/5PPP/4R1K1", "a6 Bxd5 h6 Bb3"),
            "after 2. Bxd5, Rxd5 would allow mate on e8",
            // The king has air.
            ("3r2k1/p4p1p/6p1/3n4/8/1B6/5PPP/4R1K1", "a6 Bxd5 h6 Bb3"),
        ),
        (
            Kind::KingAttack,
            "Nd7",
            ("rn2k3/p5pp/7q/8/8/8/2Q2PPP/3R2K1", "a6 Qc8+ Ke7 Qd8+ Ke6 Qd5+ Kf6 Qxa8 Qg5 g3"),
            "2. Qc8+ starts a run of checks",
            ("rn2k3/p5pp/7q/8/8/8/2Q2PPP/3R2K1", "a6 Qc8+ Ke7 Qb7+ Kf8 Qxa8 Qb6 g3"),
        ),
        (
            Kind::TrappedPiece,
            "Ke7",
            ("4k3/5ppp/4b3/8/8/8/PPPK4/3R4", "Bxa2 b3 Ke7 Ra1 Bxb3 cxb3 Ke6 Kd3"),
            "after 3. Ra1, the bishop on a2 has no safe square",
            // It had a way back, and the line does not take it.
            ("4k3/5ppp/4b3/8/8/8/PPPK4/3R4", "Bxa2 Ra1 Ke7 Rxa2 Ke6 Kd3"),
        ),
        (
            Kind::RemovedDefender,
            "Kf8",
            ("6k1/p4ppp/5n2/3b2B1/8/8/5PPP/3R2K1", "a6 Bxf6 gxf6 Rxd5 Kg7 Kf1"),
            "2. Bxf6 takes the knight on f6, which guards the bishop on d5",
            ("6k1/p4ppp/3b1n2/6B1/8/8/5PPP/3R2K1", "a6 Bxf6 gxf6 Rxd6 Kg7 Kf1"),
        ),
        (
            Kind::OverloadedDefender,
            "Bxh3",
            ("6k1/p2q1pp1/2n4p/5b2/8/7B/5PPP/2R3K1", "a6 Bxf5 Qxf5 Rxc6 a5 h3"),
            "after 2. Bxf5, the queen on d7 cannot both take on f5 and guard the knight on c6",
            // The queen never guarded the knight.
            ("6k1/p4pp1/2n4p/5bq1/8/7B/5PPP/2R3K1", "a6 Bxf5 Qxf5 Rxc6 a5 h3"),
        ),
        (
            Kind::InBetweenMove,
            "Kh8",
            ("6k1/p5pp/4p3/2b5/2B5/4N3/5PPP/5K2", "Bxe3 Bxe6+ Kf8 fxe3 Ke7 Bd5"),
            "2. Bxe6+ comes before the recapture on e3",
            // The recapture comes first.
            ("6k1/p5pp/4p3/2b5/2B5/4N3/5PPP/5K2", "Bxe3 fxe3 Kf8 Bxe6 Ke7 Bd5"),
        ),
        (
            Kind::PassedPawn,
            "Kd7",
            ("4k3/7p/P7/8/8/8/8/4K3", "h6 a7 Kd7 a8=Q Kd6 Kd2"),
            "the a-pawn cannot be stopped",
            // The king is in time.
            ("2k5/7p/P7/8/8/8/8/4K3", "h6 a7 Kb7 a8=Q+ Kxa8 Kd2"),
        ),
        (
            Kind::LostEnding,
            "Rf8",
            ("3r2k1/5p2/8/8/8/8/P4PP1/3RK3", "Rxd1+ Kxd1 Kf8 Kd2"),
            "It trades into a lost pawn ending (1... Rxd1+ 2. Kxd1).",
            // There is still a middlegame to play.
            ("2nr2k1/q4p2/8/8/8/2N5/P3QPP1/3RK3", "Rxd1+ Kxd1 Kf8 Kd2"),
        ),
    ] {
        let (found, text) = allowed(&format!("{fen} b - -"), safe, line);
        assert!(found == kind && text.contains(words), "{kind:?}: {text}");
        let (found, text) = allowed(&format!("{near_fen} b - -"), safe, near_line);
        assert_ne!(found, kind, "{text}");
    }
}

#[test]
fn perpetual_check_needs_a_level_score_and_checks_that_do_not_end() {
    let (fen, winning) = ("6k1/6p1/8/7Q/8/8/rq6/7K b - -", (Value::Centipawns(-900), "Qb1+"));
    let found = |value, line| reason(fen, winning, (value, line)).unwrap();
    let checks = "Qc2 Qe8+ Kh7 Qh5+ Kg8 Qe8+ Kh7 Qh5+";
    assert_eq!(
        found(Value::DRAW, checks).text,
        "It allows perpetual check (1... Qc2 2. Qe8+ Kh7 3. Qh5+ Kg8 4. Qe8+)."
    );
    assert_ne!(found(Value::Centipawns(-300), checks).kind, Kind::Perpetual);
    assert_ne!(found(Value::DRAW, "Qc2 Qe8+ Kh7 Qh5+ Kg8 Qh3").kind, Kind::Perpetual);
}

#[test]
fn the_two_lines_are_compared() {
    // Both moves win the rook, so only the pawn was missed.
    let fen = "6k1/6pp/4p3/8/2B5/8/5PPP/2rR2K1 w - -";
    let found = reason(fen, (WHITE_WINS, "Bxe6+ Kf8 Rxc1 Ke7 Bd5"), (LEVEL, "Rxc1 Kf7 Kf1")).unwrap();
    assert!(found.text.ends_with("White wins a pawn more than after 1. Rxc1 (1. Bxe6+ Kf8 2. Rxc1)."), "{found:?}");
    // The better line loses the pawn too, if later.
    let (kind, text) = allowed("6k1/p4pp1/7p/8/8/8/3R1PPP/R5K1 b - -", "Kh7 Kf1 Kg6 Rxa7 Kf6", "h5 Rxa7 g6 Kf1");
    assert!(kind == Kind::Positional && !text.contains("pawn"), "{text}");
    // A pawn that the better line only trades is lost all the same.
    let open_game = "rnbqkbnr/pppp1ppp/8/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R b KQkq -";
    assert_eq!(allowed(open_game, "Nc6 d4 exd4 Nxd4 Nf6", "h5 Nxe5 d6 Nf3").0, Kind::IgnoredThreat);
    // It is not blamed either if the better line gets another for it.
    let (kind, _) = allowed("1r4k1/p4pp1/7p/8/8/7P/1P3PP1/R5K1 b - -", "Kh7 Rxa7 Rxb2 Kh2", "Rc8 Rxa7 g6 Kh2");
    assert_eq!(kind, Kind::Positional);
}

#[test]
fn material_is_counted_only_while_the_play_is_forcing() {
    let fen = "6k1/p4pp1/7p/8/8/8/5PPP/1R4K1 b - -";
    assert_eq!(allowed(fen, "a5", "Kh7 Ra1 Kg6 Rxa7 Kf6 Kf1").0, Kind::Material);
    assert_eq!(allowed(fen, "a5", "Kh7 Kf1 Kg6 Ra1 Kf6 Rxa7 Kg6 Ke2").0, Kind::Positional);
}

#[test]
fn a_new_queen_that_is_taken_is_named_as_that() {
    let (_, text) = allowed("1R6/8/8/6K1/8/8/1p6/3k4 b - -", "Kc2", "b1=Q Rxb1+ Kc2 Rb8");
    assert_eq!(text, "The new queen is taken at once (1... b1=Q 2. Rxb1+).");
}

#[test]
fn without_a_tactic_the_board_still_gives_a_sentence() {
    for (fen, safe, line, text) in [
        ("r3k3/p7/8/8/8/8/P7/R3K3 b - -", "Kd7", "a6 Kd2", "White's best answer is 2. Kd2."),
        (
            "4k3/p7/8/4n3/8/8/5P2/6K1 b - -",
            "Kd7",
            "a6 f4 Nc6",
            "White's best answer is 2. f4, which threatens the knight on e5.",
        ),
        (
            "r2q1rk1/p4ppp/5n2/6B1/8/8/P4PPP/R3QRK1 b - -",
            "h6",
            "Qd5 Bxf6 gxf6 Rd1",
            "White's best answer is 2. Bxf6. After 1... Qd5 2. Bxf6 gxf6, Black is left with doubled, isolated f-pawns.",
        ),
        ("r2q1rk1/p4ppp/8/8/8/8/P4PPP/R2Q1RK1 b - -", "h6", "Qxd1 Raxd1 a6", "It trades queens (1... Qxd1 2. Raxd1)."),
    ] {
        assert_eq!(allowed(fen, safe, line), (Kind::Positional, text.into()));
    }
}

#[test]
fn a_good_move_has_its_merit() {
    for (fen, value, line, merit) in [
        ("7k/8/6K1/8/8/8/8/5Q2 w - -", Value::WhiteMates(1), "Qf8#", Some("It mates in 1 (1. Qf8#).")),
        (
            "r3k3/7p/8/3N4/8/8/8/4K3 w - -",
            WHITE_WINS,
            "Nc7+ Kd7 Nxa8 Kc6 Kd2",
            Some("1. Nc7+ attacks the king on e8 and the rook on a8, and White wins a rook (1. Nc7+ Kd7 2. Nxa8)."),
        ),
        ("4k3/p7/2n5/8/8/8/6B1/4K3 b - -", LEVEL, "Kd7 Kd2", Some("It meets the threat to the knight on c6.")),
        ("6k1/p4ppp/8/8/8/8/8/1R2K3 b - -", LEVEL, "h6 Kd2", Some("It stops the threat of mate.")),
        ("r3k3/p7/8/8/8/8/P7/R3K3 b - -", LEVEL, "Kd7 Kd2", None),
    ] {
        let game = Game::from_fen(fen).unwrap();
        assert_eq!(outcome(&game, (value, line)).merit(&game).as_deref(), merit);
    }
}

#[test]
fn any_two_legal_lines_get_a_sentence_whose_line_is_there() {
    let mut rng = fastrand::Rng::with_seed(28);
    for position in random_positions(28, 400).into_iter().filter(|position| !position.legal_moves().is_empty()) {
        let mut wander = || {
            let (mut at, mut line) = (position.clone(), Vec::new());
            for _ in 0..rng.usize(1..14) {
                // Captures come first in the list, and are what makes the reasons work.
                let moves = at.legal_moves();
                let Some(&mv) = moves.get(if rng.bool() { 0 } else { rng.usize(..moves.len().max(1)) }) else { break };
                at.play(mv);
                line.push(mv);
            }
            Outcome { value: Value::Centipawns(rng.i32(-3..=3) * 200), line }
        };
        let game = Game::starting_at(position.clone());
        let case = Case { game: &game, best: wander(), played: wander(), tablebases: None };
        let reason = case.reason().unwrap();
        let quoted = if reason.missed { &case.best } else { &case.played };
        assert!((1..=quoted.line.len()).contains(&reason.plies) && reason.text.ends_with('.'), "{reason:?}");
        for text in case.best.merit(&game).into_iter().chain([reason.text]) {
            assert!(!text.contains("  ") && !text.contains("wins for") && !text.contains("wins ."), "{text}");
        }
    }
}
