//! The levels through UCI.

use std::collections::HashSet;

use crate::harness::{Uci, played};

const MIDDLEGAME: &str = "r1bq1rk1/pp2bppp/2n1pn2/2pp4/2PP4/1PN1PN2/P3BPPP/R1BQ1RK1 b - - 0 8";

fn engine(options: &str) -> Uci {
    let mut uci = Uci::start();
    for (name, value) in options.split(',').filter_map(|option| option.split_once('=')) {
        uci.send(format!("setoption name {name} value {value}"));
    }
    assert_eq!(uci.sync(), [""; 0]);
    uci
}

/// The engine's own game for some plies, with the work that each move took.
fn self_play(uci: &mut Uci, fen: &str, plies: usize, limits: &str) -> Vec<String> {
    let mut moves = String::new();
    let mut step = |_| {
        let answer = uci.search(fen, &moves, limits);
        moves += &format!(" {}", answer.best());
        format!("{} after {} nodes", answer.best(), answer.last("nodes")[0])
    };
    (0..plies).map(&mut step).collect()
}

#[test]
fn a_seeded_level_plays_alike_whatever_the_control_threads_or_pondering() {
    for elo in [800, 2400] {
        let level = format!("UCI_LimitStrength=true,UCI_Elo={elo},Seed=5");
        let game = self_play(&mut engine(&level), MIDDLEGAME, 6, "movetime 1000000");
        let mut other = engine(&format!("Threads=3,Hash=4,MultiPV=3,Contempt=50,OwnBook=true,{level}"));
        other.send("position startpos\ngo ponder wtime 1000000 btime 1000000").assert_holds_its_move();
        assert!(played("", "").legal_moves().contains(&other.send("stop").answer().best().into()));
        assert_eq!(self_play(&mut other, MIDDLEGAME, 6, "wtime 9000000 btime 9000000"), game);
    }
}

#[test]
fn skill_level_is_a_rating_by_another_name() {
    let game = |options: &str| self_play(&mut engine(options), MIDDLEGAME, 4, "depth 6");
    assert_eq!(game("Seed=9,Skill Level=10"), game("Seed=9,UCI_Elo=1800,Skill Level=0,UCI_LimitStrength=true"));
    // A level that is switched off leaves no trace.
    assert_eq!(game("Skill Level=3,Skill Level=20,UCI_Elo=600,Seed=9"), game(""));
}

#[test]
fn without_a_seed_each_game_is_another() {
    let mut uci = engine("UCI_LimitStrength=true,UCI_Elo=1400");
    let games: HashSet<_> = (0..10).map(|_| self_play(uci.send("ucinewgame"), "", 6, "movetime 1000000")).collect();
    assert!(games.len() >= 5, "{games:?}");
}

#[test]
fn a_level_keeps_to_searchmoves_and_moves_with_no_time() {
    for elo in [600, 3000] {
        let mut uci = engine(&format!("UCI_LimitStrength=true,UCI_Elo={elo}"));
        assert_eq!(uci.search("", "", "movetime 1000000 searchmoves g2g4").best(), "g2g4");
        assert!(played(MIDDLEGAME, "").legal_moves().contains(&uci.search(MIDDLEGAME, "", "btime 0").best().into()));
    }
}

#[test]
fn the_levels_open_as_people_do() {
    for elo in [600, 1000, 1500] {
        let mut uci = engine(&format!("UCI_LimitStrength=true,UCI_Elo={elo}"));
        let mut count = |moves: &str, wanted: &str| {
            let is_wanted = |seed: &u32| {
                uci.send(format!("setoption name Seed value {seed}"));
                wanted.contains(uci.search("", moves, "movetime 1000000").best())
            };
            (1..=100).filter(is_wanted).count()
        };
        let (first, reply) = (count("", "e2e4 d2d4"), count("e2e4", "e7e5 c7c5"));
        // No line goes on from here, so it plays by principle.
        let odd = count("h2h4", "a7a6 a7a5 h7h6 h7h5 f7f6 f7f5 b8a6 g8h6");
        println!("{elo}: e4 or d4 {first}, e5 or c5 {reply}, odd replies to h4 {odd}");
        assert!((70..100).contains(&first) && (50..100).contains(&reply) && odd < 3);
    }
}
