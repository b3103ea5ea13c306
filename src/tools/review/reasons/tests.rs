//! Each reason on a position made for it, with the lines given and no search.

use super::*;
use crate::chess::notation::parse_san;

const LEVEL: Value = Value::Centipawns(10);
const WHITE_WINS: Value = Value::Centipawns(500);

fn reason(fen: &str, best: (Value, &str), played: (Value, &str)) -> Option<Reason> {
    let game = &Game::from_fen(fen).unwrap();
    let [best, played] = [best, played].map(|(value, text)| {
        let mut position = game.position().clone();
        let play = |san| parse_san(&position, san).inspect(|&mv| _ = position.play(mv)).unwrap();
        Outcome { value, line: text.split(' ').map(play).collect() }
    });
    Case { game, best, played, tablebases: None }.reason()
}

/// Black's move lets White play `line`, where the move `safe` would not have.
fn allowed(fen: &str, safe: &str, line: &str) -> (Kind, String) {
    let reason = reason(fen, (LEVEL, safe), (WHITE_WINS, line)).unwrap();
    assert!(!reason.missed);
    (reason.kind, reason.text)
}

#[test]
fn each_tactic_is_named_with_its_men_and_what_it_wins() {
    for (fen, safe, line, kind, text) in [
        (
            "4k3/p7/2n5/8/8/8/6B1/4K3 b - -",
            "Kd7",
            "a6 Bxc6+ Ke7 Kd2",
            Kind::Hanging,
            "It leaves the knight on c6 hanging: White wins a knight (1... a6 2. Bxc6+).",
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
            Kind::Material,
            "It loses material: White promotes a pawn (1... h6 2. a8=Q).",
        ),
    ] {
        assert_eq!(allowed(fen, safe, line), (kind, text.into()));
    }
}

#[test]
fn a_defended_man_is_not_hanging_though_taking_it_wins_another() {
    let (kind, text) = allowed("4k3/1p5p/2n5/b7/B7/8/8/R5K1 b - -", "Bb6+", "h6 Bxc6+ bxc6 Rxa5 Kd7 Kf2");
    assert_eq!(kind, Kind::DiscoveredAttack, "{text}");
    // Taking back would lose more, but the pawn does defend it.
    let (kind, text) = allowed("r3k3/pp5p/1b6/3N4/8/4B3/8/4K3 b - -", "Bxe3", "h6 Bxb6 Kd7 Be3");
    assert_eq!(kind, Kind::Material, "{text}");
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
        assert_eq!(reason(fen, (LEVEL, best), (WHITE_WINS, played)), None, "{played}");
    }
    assert_eq!(reason("6k1/p4ppp/8/8/8/8/8/1R2K3 b - -", (LEVEL, "h6"), (Value::WhiteMates(1), "a6 Rb7")), None);
}

#[test]
fn a_piece_that_the_best_move_loses_is_owned_to_though_pawns_come_back_for_it() {
    let best = "h6 Bxc6+ Ke7 Kf1 Rxb2 Kg1 Rxc2 Bg2 Rxd2 Kf1 Kd6";
    let (_, text) = allowed("4k3/7p/2n5/7q/8/8/rPPP2B1/6K1 b - -", best, "Qh3 Bxh3 Ke7 Kf1");
    assert!(text.ends_with("White wins a queen (1... Qh3 2. Bxh3). The best move loses less."), "{text}");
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
            "It allows mate in 1 (1... a6 2. Rb8#).",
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
