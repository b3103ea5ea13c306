//! The prover alone, with no help from the ordinary search.

use super::solver::Solver;
use super::*;
use crate::chess::rules::Game;
use crate::engine::nnue::Network;
use crate::engine::search::{Signals, TranspositionTable};

/// The length in moves of the shortest mate, whose line is checked.
fn prove(pool: &Pool, game: &Game, moves: usize) -> Option<usize> {
    let (table, signals) = (TranspositionTable::new(1).unwrap(), Signals::new(false));
    let task = Task::new(game.positions(), &game.position().legal_moves(), &table, &signals);
    let mut solver = Solver::new(&task, moves).unwrap();
    solver.work(pool, &task, None);
    assert!(solver.is_done() && solver.mates().iter().all(|line| ends_in_mate(game.position(), line)));
    solver.mates().first().map(|line| line.moves.len().div_ceil(2))
}

fn pool(threads: usize) -> Pool {
    Pool::new(threads, &Network::embedded()).unwrap()
}

/// The definition, with no table and no short cut.
fn mates(position: &Position, moves: usize) -> bool {
    let wins = |child: Position| match child.legal_moves() {
        replies if replies.is_empty() => child.in_check(),
        _ if moves == 1 || child.halfmoves() >= 100 => false,
        replies => {
            replies.iter().map(|&mv| child.after(mv)).all(|next| next.halfmoves() < 100 && mates(&next, moves - 1))
        }
    };
    position.legal_moves().iter().any(|&mv| wins(position.after(mv)))
}

#[test]
fn agrees_with_the_definition_along_random_games() {
    let (pool, mut rng, mut found) = (pool(2), fastrand::Rng::with_seed(1), [0; 3]);
    for start in ["k7/2p5/2K5/8/8/8/1R3P2/4B3 w - - 0 1", "7k/8/5K2/8/8/8/8/1Q4n1 w - - 93 90"].repeat(12) {
        let mut game = Game::from_fen(start).unwrap();
        while game.plies() < 7 && !game.is_over_or_claimable() {
            let expected = (1..=3).find(|&moves| mates(game.position(), moves));
            assert_eq!(prove(&pool, &Game::starting_at(game.position().clone()), 3), expected, "{}", game.fen());
            expected.inspect(|moves| found[moves - 1] += 1);
            game.push(rng.choice(game.position().legal_moves()).unwrap());
        }
    }
    assert!(found.iter().all(|&count| count > 0), "{found:?}");
}

#[test]
fn sees_zugzwang_promotion_and_discovered_mates() {
    let pool = pool(1);
    for (fen, moves) in [
        ("kbK5/pp6/1P6/8/8/8/8/R7 w - -", 2),
        ("8/8/8/8/8/8/7R/k3K2R w K -", 1),
        ("6nb/5Ppk/7p/8/8/8/8/K4R2 w - -", 2),
        ("7k/5K1p/8/8/8/2N5/8/B7 w - -", 1),
    ] {
        let game = Game::from_fen(fen).unwrap();
        let expected = (1..=moves).find(|&moves| mates(game.position(), moves));
        assert!(expected.is_some() && prove(&pool, &game, moves) == expected, "{fen}");
    }
}

#[test]
fn a_mate_through_a_third_occurrence_is_none() {
    let (pool, fen) = (pool(1), "7k/8/5K2/8/8/8/8/R7 w - -");
    let mut game = Game::from_fen(fen).unwrap();
    assert_eq!(prove(&pool, &game, 2), Some(2));
    for king_step in ["f6g6 h8g8 g6f6 g8h8 ", "f6f7 h8h7 f7f6 h7h8 "] {
        king_step.repeat(2).split_whitespace().for_each(|mv| game.play(mv).unwrap());
    }
    assert_eq!(prove(&pool, &game, 2), None);
}
