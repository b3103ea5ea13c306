//! Whole games through the binary are in `tests/binary/checkers.rs`.

use shakmaty::{ByColor, Color};

use super::notation::write_position;
use super::*;

fn game(start: Position, seed: u64) -> Game {
    Game::new(start, ByColor::new_with(|side| Seat { name: side_name(side).into(), strength: None }), seed)
}

fn attempt(fen: &str, text: &str) -> String {
    read_move(&read_position(fen).unwrap(), &read_path(text).unwrap()).map_or_else(|why| why, |mv| mv.to_string())
}

/// A game played to its end. A side with no strength moves at random.
fn contest(strengths: ByColor<Option<Strength>>, seed: u64) -> Game {
    let (mut game, mut rng) = (game(Position::default(), seed), fastrand::Rng::with_seed(seed));
    while game.ending().is_none() {
        let mv = match strengths[game.position().turn] {
            Some(strength) => game.best_move(strength),
            None => rng.choice(game.position().moves()),
        };
        game.push(mv.unwrap());
    }
    game
}

/// The wins, draws and losses of `first`, which has each side in turn.
fn score(first: Strength, second: Option<Strength>, games: u64) -> [u64; 3] {
    let mut score = [0; 3];
    for seed in 0..games {
        let own = Color::from_white(seed % 2 == 1);
        let game = contest(ByColor::new_with(|side| if side == own { Some(first) } else { second }), seed);
        score[game.ending().unwrap().0.map_or(1, |winner| if winner == own { 0 } else { 2 })] += 1;
    }
    score
}

#[test]
fn the_numbers_are_those_of_the_literature() {
    assert_eq!(read_position("B:W21-32:B1-12"), Ok(Position::default()));
    for text in ["11-15", "c3-d4", "C3D4", "c3 d4"] {
        assert_eq!(attempt("B:W21-32:B1-12", text), "c3-d4");
    }
    assert_eq!(["33-29", "c3-d9", "hello", "-"].map(read_path), [None, None, None, None]);
}

#[test]
fn an_illegal_move_is_explained() {
    let (quiet, fork) = ("B:Wh8:Bc3,d4", "B:Wd4,f6,d6:Bc3,g1");
    for (fen, text, answer) in [
        (quiet, "c3-c4", "stay on the dark squares"),
        (quiet, "h8-g7", "Dark has no piece on h8"),
        (quiet, "c3-b2", "only a king moves backwards"),
        (quiet, "c3-d4", "d4 is not empty"),
        (quiet, "c3-a5", "one square diagonally"),
        (quiet, "c3-b4-a5", "ends on b4"),
        (quiet, "c3", "give the piece's square"),
        (fork, "g1-h2", "Dark must capture: c3xe5xc7 or c3xe5xg7"),
        (fork, "c3xe5", "must go on capturing: c3xe5xc7 or c3xe5xg7"),
        ("B:Wc7,e7:Bb6", "b6xd8xf6", "crowned on d8, which ends the turn"),
        ("B:Wd2,f2,d4,f4:Be1", "e1xe5", "could be e1xc3xe5 or e1xg3xe5"),
    ] {
        assert!(attempt(fen, text).contains(answer), "{text}: {}", attempt(fen, text));
    }
    assert_eq!(attempt(fork, "c3xg7"), "c3xe5xg7");
}

#[test]
fn a_king_may_capture_in_a_circle_but_no_piece_twice() {
    let position = read_position("B:Wd2,f2,d4,Kf4:BKe1").unwrap();
    let moves = position.moves();
    assert_eq!(moves.iter().map(Move::to_string).collect::<Vec<_>>(), ["e1xc3xe5xg3xe1", "e1xg3xe5xc3xe1"]);
    assert_eq!(write_position(&position.after(&moves[0])), "W:W:BK2");
}

#[test]
fn forty_moves_each_by_kings_alone_draw() {
    let (mut game, mut rng) = (game(read_position("B:WK29,K32:BK1,K4").unwrap(), 0), fastrand::Rng::with_seed(1));
    for _ in 0..80 {
        assert_eq!(game.ending(), None);
        let position = *game.position();
        let is_new_and_quiet = |mv: &Move| {
            let next = position.after(mv);
            !game.positions().contains(&next) && next.moves().iter().all(|reply| reply.captured.is_empty())
        };
        game.push(rng.choice(position.moves().into_iter().filter(is_new_and_quiet).collect::<Vec<_>>()).unwrap());
    }
    assert!(game.outcome().unwrap().contains("40 moves each"));
}

#[test]
fn a_saved_game_comes_back_whole_or_is_refused() {
    for seed in 0..20 {
        let mut game = contest(ByColor::default(), seed);
        assert!(Game::from_pdn(&game.to_pdn()).unwrap_err().contains("over"));
        game.take_back();
        game.tags.push(("Site".into(), "the \"Crown\"".into()));
        let pdn = game.to_pdn();
        assert_eq!(Game::from_pdn(&pdn).as_ref(), Ok(&game));
        // A cut that drops only kings' steps to and fro leaves the same position.
        for end in (0..pdn.len()).skip(seed as usize).step_by(20) {
            assert!(Game::from_pdn(&pdn[..end]).ok().is_none_or(|cut| cut.position() == game.position()), "{end}");
        }
    }
}

#[test]
fn the_search_gives_one_piece_to_take_two() {
    let game = game(read_position("B:We5,e7,h8:Bb2,c3,a1,e3").unwrap(), 0);
    assert_eq!(game.best_move(Strength::MAX).unwrap().to_string(), "c3-d4");
}

#[test]
fn the_top_level_beats_random_play_with_either_side() {
    assert_eq!(score(Strength::MAX, None, 2), [2, 0, 0]);
}

#[test]
#[ignore = "takes a minute"]
fn the_top_level_always_beats_random_play_and_each_level_beats_the_one_below() {
    assert_eq!(score(Strength::MAX, None, 100), [100, 0, 0]);
    let levels: Vec<Strength> = (1..=5).map(|level| level.to_string().parse().unwrap()).collect();
    for pair in levels.windows(2) {
        let [wins, draws, losses] = score(pair[1], Some(pair[0]), 20);
        println!("level {} against {}: +{wins} ={draws} -{losses}", pair[1], pair[0]);
        assert!(wins > losses);
    }
}
