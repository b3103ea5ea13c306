//! One test for each thing that the Laws ask of the arbiter. Moves are tested in `rules`, and the clock in `clock`.

use shakmaty::Color::{Black, White};

use super::*;
use crate::chess::clock::Credit;
use crate::chess::notation::{read_games, write_san};
use crate::chess::rules::testing::played;

const NOW: Duration = Duration::ZERO;
const LATE: Duration = Duration::from_secs(100_000);
const SHUFFLE: &str = "g1f3 g8f6 f3g1 f6g8 ";
/// White cannot mate, and Black can.
const BARE_KING: &str = "4k3/4r3/8/8/8/8/8/K7 b - -";
const CASTLING: &str = "4k3/8/8/8/8/8/8/R3K2R w KQ -";

fn regulated(fen: &str, moves: &str, control: &str, regulations: Regulations) -> Arbiter {
    let game = played(fen, moves);
    let clock = ChessClock::new(control.parse().unwrap(), Credit::AfterMove, game.position().turn());
    let mut arbiter = Arbiter::new(game, Some(clock), regulations);
    arbiter.start_clock(NOW);
    arbiter
}

fn at(fen: &str, moves: &str) -> Arbiter {
    regulated(fen, moves, "90m+30", Regulations::default())
}

impl Arbiter {
    fn mv(&self, uci: &str) -> Move {
        self.game.parse_move(uci).unwrap()
    }

    fn try_move(&mut self, uci: &str) -> Result<(), Refusal> {
        self.play(self.mv(uci), NOW)
    }

    fn try_illegal(&mut self, uci: &str) {
        self.illegal_move(Some((uci[..2].parse().unwrap(), uci[2..].parse().unwrap())), NOW).unwrap();
    }

    fn outcome(&self) -> Option<(Option<Color>, Reason)> {
        self.ruling.as_ref().map(|ruling| (ruling.winner, ruling.reason))
    }

    fn seconds(&self) -> [u64; 2] {
        [White, Black].map(|side| self.clock().unwrap().remaining(side, NOW).as_secs())
    }

    fn permitted(&self) -> String {
        let mut moves: Vec<String> =
            self.permitted_moves().iter().map(|&mv| write_san(self.game.position(), mv)).collect();
        moves.sort();
        moves.join(" ")
    }
}

fn after_touching(fen: &str, squares: &str) -> String {
    let mut arbiter = at(fen, "");
    squares.split_whitespace().for_each(|square| arbiter.touch(square.parse().unwrap(), NOW).unwrap());
    arbiter.permitted()
}

fn judge(text: &str) -> Judgement {
    Judgement::of(&read_games(text).next().unwrap().unwrap(), Effort::DEFAULT)
}

#[test]
fn the_first_touched_own_piece_that_can_move_must_move() {
    assert_eq!(after_touching("", "a1 g1 b1"), "Nf3 Nh3");
    assert_eq!(after_touching("", "a1 e8"), after_touching("", ""));
    let mut arbiter = at("", "");
    arbiter.touch(Square::G1, NOW).unwrap();
    assert_eq!((arbiter.try_move("e2e4"), arbiter.try_move("g1f3")), (Err(Refusal::Obliged), Ok(())));
    assert_eq!(arbiter.permitted_moves().len(), 20);
}

#[test]
fn the_first_touched_enemy_piece_that_can_be_taken_must_be_taken() {
    assert_eq!(after_touching("4k3/p7/8/3pP3/7p/8/8/4K2R w - d6", "a7 d5 h4"), "exd6");
}

#[test]
fn with_both_colours_touched_the_first_own_takes_the_first_enemy_if_it_can() {
    let fen = "4k3/8/8/3p4/4P3/2N5/7P/4K3 w - -";
    assert_eq!(["d5 c3", "d5 h2", "h2 d5"].map(|squares| after_touching(fen, squares)), ["Nxd5", "Nxd5 exd5", "h3 h4"]);
}

#[test]
fn only_the_player_to_move_may_adjust_and_must_say_so_first() {
    let mut arbiter = at("", "");
    assert_eq!((arbiter.adjust(Black, NOW), arbiter.adjust(White, NOW)), (Err(Refusal::NotYourMove), Ok(())));
    arbiter.touch(Square::G1, NOW).unwrap();
    assert_eq!(arbiter.permitted_moves().len(), 20);
    arbiter.touch(Square::B1, NOW).unwrap();
    arbiter.adjust(White, NOW).unwrap();
    assert_eq!(arbiter.permitted(), "Na3 Nc3");
}

#[test]
fn king_then_rook_must_castle_or_else_move_the_king_or_else_anything() {
    assert_eq!(after_touching(CASTLING, "e1 h1"), "O-O");
    assert_eq!(after_touching("4kr2/8/8/8/8/8/3PP3/R3K2R w KQ -", "e1 h1"), "Kd1 O-O-O");
    let stuck = "4kr2/8/8/8/8/8/3PP3/3QK2R w K -";
    assert_eq!(after_touching(stuck, "e1 h1"), after_touching(stuck, ""));
}

#[test]
fn rook_then_king_may_not_castle_on_that_side() {
    assert_eq!(after_touching(CASTLING, "h1 e1"), after_touching(CASTLING, "h1"));
    assert!(after_touching(CASTLING, "h1").split(' ').all(|san| san.starts_with('R')));
    // In Chess960 a rook may have no move but to castle.
    let boxed_in = "4k3/8/8/8/8/8/6PP/6KR w H -";
    assert_eq!([after_touching(boxed_in, "g1 h1"), after_touching(boxed_in, "h1 g1")], ["O-O", "Kf1 Kf2"]);
}

#[test]
fn mate_and_stalemate_end_the_game_at_once_and_no_flag_undoes_them() {
    for (mv, outcome) in [("a7a8", (Some(White), Reason::Checkmate)), ("a7f7", (None, Reason::Stalemate))] {
        let mut arbiter = at("7k/Q7/6K1/8/8/8/8/8 w - -", "");
        arbiter.try_move(mv).unwrap();
        assert_eq!(
            (arbiter.check_flag(LATE), arbiter.resign(White, NOW)),
            (Err(Refusal::GameOver), Err(Refusal::GameOver))
        );
        assert_eq!(arbiter.outcome(), Some(outcome));
    }
}

#[test]
fn resignation_loses_unless_the_opponent_cannot_mate() {
    for (player, winner) in [(White, Some(Black)), (Black, None)] {
        let mut arbiter = at(BARE_KING, "");
        arbiter.resign(player, NOW).unwrap();
        assert_eq!(arbiter.outcome(), Some((winner, Reason::Resignation(player))));
    }
}

#[test]
fn a_dead_position_is_drawn_with_no_claim_beyond_bare_material() {
    for fen in ["7k/8/8/8/8/8/1q6/K7 w - -", "4k3/8/8/p2p2p1/P2P2P1/8/8/4K3 w - -", "4k3/8/8/8/8/8/8/4KN2 w - -"] {
        assert_eq!(at(fen, "").outcome(), Some((None, Reason::DeadPosition)), "{fen}");
    }
}

#[test]
fn a_draw_is_agreed_only_after_both_have_moved_and_when_the_event_allows() {
    for (moves, from, agreed) in [
        ("e2e4", Some(1), false),
        ("e2e4 e7e5", Some(1), true),
        ("e2e4 e7e5", Some(30), false),
        ("e2e4 e7e5", None, false),
    ] {
        let mut arbiter =
            regulated("", moves, "60", Regulations { agreement_from_move: from, ..Regulations::default() });
        arbiter.offer_draw(Black, NOW).unwrap();
        assert_eq!(arbiter.accept_draw(Black, NOW), Err(Refusal::NoOffer));
        assert_eq!(arbiter.accept_draw(White, NOW), if agreed { Ok(()) } else { Err(Refusal::NoAgreement) });
        assert_eq!(arbiter.outcome(), agreed.then_some((None, Reason::Agreement)));
    }
}

#[test]
fn an_offer_outlasts_its_makers_move_but_not_a_refusal_a_touch_or_a_reply() {
    let answers: [fn(&mut Arbiter); 4] =
        [|_| {}, |a| a.decline_draw(Black), |a| a.touch(Square::A7, NOW).unwrap(), |a| a.try_move("a7a6").unwrap()];
    let accepted = answers.map(|answer| {
        let mut arbiter = at("", "e2e4 e7e5");
        arbiter.offer_draw(White, NOW).unwrap();
        arbiter.try_move("g1f3").unwrap();
        answer(&mut arbiter);
        arbiter.accept_draw(Black, NOW).is_ok()
    });
    assert_eq!(accepted, [true, false, false, false]);
}

#[test]
fn a_fallen_flag_loses_unless_the_opponent_cannot_mate() {
    // A lone knight can mate against a rook, and a pawn cannot if it is sure to be taken.
    for (fen, winner) in [
        (BARE_KING, None),
        ("4k3/4r3/8/8/8/8/8/KN6 b - -", Some(White)),
        ("4k3/4r3/8/8/8/8/8/K7 w - -", Some(Black)),
        ("6bk/6Pp/8/8/8/8/r7/5K2 b - -", None),
    ] {
        let mut arbiter = at(fen, "");
        let (side_to_move, mv) = (arbiter.side_to_move(), arbiter.permitted_moves()[0]);
        assert_eq!(arbiter.play(mv, LATE), Err(Refusal::GameOver));
        assert_eq!(arbiter.outcome(), Some((winner, Reason::FlagFall(side_to_move))), "{fen}");
    }
}

#[test]
fn an_undecided_question_counts_as_can_mate() {
    let mut arbiter = regulated("", "", "60", Regulations { effort: Effort(0), ..Regulations::default() });
    let _ = arbiter.check_flag(LATE);
    assert_eq!(arbiter.outcome(), Some((Some(Black), Reason::FlagFall(White))));
}

#[test]
fn an_illegal_move_is_taken_back_earns_no_increment_and_binds_the_piece() {
    let mut arbiter = at("", "");
    arbiter.try_illegal("g1g3");
    assert_eq!((arbiter.game().plies(), arbiter.seconds(), arbiter.permitted().as_str()), (0, [5400, 5520], "Nf3 Nh3"));
    let mut arbiter = at("4kr2/8/8/8/8/8/3PP3/4K2R w K -", "");
    arbiter.try_illegal("e1g1");
    assert_eq!(arbiter.permitted(), "Kd1");
}

#[test]
fn a_pawn_left_on_the_last_rank_becomes_a_queen_and_is_penalised() {
    let mut arbiter = at("8/P6k/8/8/8/8/8/K7 w - -", "");
    arbiter.try_illegal("a7a8");
    assert_eq!((arbiter.game().fen().as_str(), arbiter.seconds()), ("Q7/7k/8/8/8/8/8/K7 b - - 0 1", [5400, 5520]));
}

#[test]
fn a_second_illegal_move_or_empty_press_loses_unless_the_opponent_cannot_mate() {
    for (fen, winner) in [("", Some(Black)), (BARE_KING, None)] {
        let mut arbiter = at(fen, "");
        arbiter.illegal_move(None, NOW).unwrap();
        assert_eq!(arbiter.outcome(), None);
        arbiter.try_illegal("e7a2");
        assert_eq!(arbiter.outcome(), Some((winner, Reason::SecondIllegalMove(arbiter.side_to_move()))));
    }
}

#[test]
fn the_penalty_is_one_minute_in_rapid_and_blitz_unless_the_event_says_otherwise() {
    for (control, penalty, black) in
        [("3m", None, 240), ("15m", None, 960), ("60m", None, 3720), ("3m", Some(Duration::from_secs(120)), 300)]
    {
        let mut arbiter = regulated("", "", control, Regulations { penalty, ..Regulations::default() });
        arbiter.illegal_move(None, NOW).unwrap();
        assert_eq!(arbiter.seconds()[1], black);
    }
}

#[test]
fn threefold_is_a_claim_that_counts_the_start_and_need_not_be_consecutive() {
    let mut arbiter = at("", &format!("{SHUFFLE} b1c3 b8c6 c3b1 c6b8"));
    assert_eq!(arbiter.outcome(), None);
    assert_eq!(arbiter.claim(Claim::ThreefoldRepetition, None, NOW), Ok(true));
    assert_eq!(arbiter.outcome(), Some((None, Reason::Claimed(Claim::ThreefoldRepetition))));
}

#[test]
fn threefold_may_be_claimed_by_announcing_the_move() {
    for (mv, right) in [("f6g8", true), ("f6h5", false)] {
        let mut arbiter = at("", &format!("{SHUFFLE} g1f3 g8f6 f3g1"));
        assert_eq!(arbiter.claim(Claim::ThreefoldRepetition, Some(arbiter.mv(mv)), NOW), Ok(right));
    }
}

#[test]
fn fifty_moves_is_a_claim_that_castling_and_check_do_not_reset() {
    for (mv, right) in [("e1g1", true), ("h1h8", true), ("a2a3", false)] {
        let mut arbiter = at("4k3/8/8/8/8/8/P7/4K2R w K - 99 80", "");
        assert_eq!(arbiter.valid_claims(None), []);
        assert_eq!(arbiter.claim(Claim::FiftyMoves, Some(arbiter.mv(mv)), NOW), Ok(right));
    }
    assert_eq!(at("7k/8/6K1/8/8/8/8/R7 w - - 99 80", "a1a8").outcome(), Some((Some(White), Reason::Checkmate)));
}

#[test]
fn touching_a_piece_forfeits_the_claim_for_that_move() {
    let mut arbiter = at("", &SHUFFLE.repeat(2));
    arbiter.touch(Square::E2, NOW).unwrap();
    assert_eq!(arbiter.claim(Claim::ThreefoldRepetition, None, NOW), Err(Refusal::ClaimForfeited));
}

#[test]
fn a_wrong_claim_gives_time_binds_the_announced_move_and_stands_as_an_offer() {
    let mut arbiter = at("", SHUFFLE);
    assert_eq!(arbiter.claim(Claim::ThreefoldRepetition, Some(arbiter.mv("g1f3")), NOW), Ok(false));
    assert_eq!((arbiter.seconds(), arbiter.permitted().as_str()), ([5400, 5520], "Nf3"));
    assert_eq!(arbiter.accept_draw(Black, NOW), Ok(()));

    let (mut arbiter, illegal) = (at("", ""), Move::new(Square::B1, Square::B3, crate::chess::rules::MoveKind::Quiet));
    assert_eq!(arbiter.claim(Claim::FiftyMoves, Some(illegal), NOW), Ok(false));
    assert_eq!(arbiter.permitted(), "Na3 Nc3");
}

#[test]
fn fivefold_repetition_draws_by_itself() {
    assert_eq!(at("", &SHUFFLE.repeat(3)).outcome(), None);
    assert_eq!(at("", &SHUFFLE.repeat(4)).outcome(), Some((None, Reason::FivefoldRepetition)));
}

#[test]
fn seventy_five_moves_draw_by_themselves_unless_the_last_one_mates() {
    let outcomes = ["", "a1a2", "a1a8"].map(|mv| at("7k/8/6K1/8/8/8/8/R7 w - - 149 100", mv).outcome());
    assert_eq!(outcomes, [None, Some((None, Reason::SeventyFiveMoves)), Some((Some(White), Reason::Checkmate))]);
}

#[test]
fn a_record_that_the_laws_contradict_is_a_finding() {
    let game = |result| format!("[FEN \"{BARE_KING}\"]\n[Termination \"Time forfeit\"]\n\n{result}");
    assert!(judge(&game("0-1")).findings.is_empty());
    let judgement = judge(&game("1-0"));
    assert_eq!(judgement.ruling, Some(Ruling { winner: None, reason: Reason::FlagFall(Black) }));
    assert!(judgement.findings[0].contains("the recorded result is 1-0, but the Laws give 1/2-1/2"));
    for remark in ["Draw agreed, both low on time", "Nice camouflage"] {
        assert_eq!(judge(&format!("1. e4 e5 {{{remark}}} 1/2-1/2")).ruling, None);
    }
    assert_eq!(judge("f3 e5 g4 Qh4# 1/2-1/2").findings.len(), 1);
    assert_eq!(judge("[Result \"1-0\"] e4 0-1").findings.len(), 1);
    let knight_against_pawn = judge("[FEN \"4k3/4p3/8/8/8/8/8/N3K3 b - -\"] 1/2-1/2 {Black forfeits on time}");
    assert_eq!(knight_against_pawn.ruling, Some(Ruling { winner: Some(White), reason: Reason::FlagFall(Black) }));
    let findings = judge(&format!("{} f3 e5 g4 Qh4# 0-1", SHUFFLE.repeat(4))).findings;
    assert!(findings[0].contains("play went on") && findings[1].contains("fivefold repetition"), "{findings:?}");
}
