use super::*;
use crate::chess::rules::Ending;
use crate::chess::rules::testing::played;

fn player() -> SkillPlayer {
    SkillPlayer::new(&Network::embedded()).unwrap()
}

impl SkillPlayer {
    fn pick(&mut self, game: &Game, level: SkillLevel, seed: u64) -> Move {
        let (moves, signals) = (game.position().legal_moves(), Signals::new(false));
        let limits = SearchLimits::default();
        self.choose(&Question { game, moves: &moves, level, seed, limits, signals: &signals }).line.moves[0]
    }

    /// How many of twenty seeds give one of the `wanted` moves.
    fn count(&mut self, game: &Game, elo: u32, wanted: &str) -> usize {
        (0..20)
            .filter(|&seed| wanted.contains(&game.write_move(self.pick(game, SkillLevel::from_elo(elo), seed))))
            .count()
    }
}

#[test]
fn acuity_rises_with_every_point_of_elo_and_of_skill() {
    let acuities: Vec<f64> = (600..=3000).map(|elo| SkillLevel::from_elo(elo).acuity()).collect();
    assert!(acuities.is_sorted_by(|lower, higher| lower < higher));
    assert_eq!(
        [0, 19, 20].map(SkillLevel::from_skill),
        [Some(SkillLevel::MIN), Some(SkillLevel::from_elo(2880)), None]
    );
    assert_eq!([0, u32::MAX].map(SkillLevel::from_elo), [SkillLevel::MIN, SkillLevel::MAX]);
}

#[test]
fn every_level_mates_in_one() {
    let (mut player, game) = (player(), played("", "e2e4 e7e5 f1c4 b8c6 d1h5 g8f6"));
    for level in SkillLevel::rungs() {
        assert_eq!(player.count(&game, level.elo(), "h5f7"), 20, "{level}");
    }
}

#[test]
fn a_plain_recapture_is_taken() {
    let mut player = player();
    for (moves, wanted) in
        [("e2e4 e7e5 g1f3 b8c6 f1b5 a7a6 b5c6", "d7c6 b7c6"), ("d2d4 d7d5 c2c4 e7e6 c4d5", "e6d5 d8d5")]
    {
        for elo in [600, 1000, 1400, 2000] {
            assert_eq!(player.count(&played("", moves), elo, wanted), 20, "{elo} after {moves}");
        }
    }
}

#[test]
fn a_weak_level_misses_a_threat_that_a_strong_one_sees() {
    let (mut player, game) = (player(), played("", "e2e4 e7e5 f1c4 b8c6 d1h5"));
    let defences = "g7g6 d8e7 d8f6 g8h6 d7d5 d8g5 d8h4";
    assert!(player.count(&game, 600, defences) < 20);
    assert_eq!(player.count(&game, 2200, defences), 20);
}

#[test]
fn the_seed_alone_decides_and_seeds_vary_the_opening() {
    let mut player = player();
    for elo in [600, 1800, 2600] {
        let mut opening = |seed| {
            let mut game = Game::default();
            (0..6).for_each(|_| game.push(player.pick(&game, SkillLevel::from_elo(elo), seed)));
            game.fen()
        };
        let openings: std::collections::HashSet<String> = (0..10).map(&mut opening).collect();
        assert!(openings.len() >= 5, "{elo}: {openings:?}");
        assert!((0..3).all(|seed| openings.contains(&opening(seed))));
    }
}

#[test]
fn from_1000_up_a_queen_or_a_rook_mates() {
    let mut player = player();
    for fen in ["8/8/8/3k4/8/8/8/R6K w - -", "k6r/8/8/8/4K3/8/8/8 b - -", "8/8/8/4k3/8/8/8/KQ6 w - -"] {
        for elo in [1000, 2000] {
            let mut game = played(fen, "");
            while !game.is_over_or_claimable() {
                let level = SkillLevel::from_elo([elo, 2200][game.plies() % 2]);
                game.push(player.pick(&game, level, 1));
            }
            assert_eq!(game.ending(), Some(Ending::Checkmate), "{elo} from {fen}: {}", game.fen());
        }
    }
}

#[test]
fn a_board_full_of_queens_gets_a_legal_move() {
    let game = played("rk1qqqqq/pp1qqqqq/8/8/8/8/QQQQQ1PP/QQQQQ1KR w - -", "");
    for level in [SkillLevel::MIN, SkillLevel::MAX] {
        assert!(game.position().is_legal(player().pick(&game, level, 1)));
    }
}

#[test]
fn a_higher_level_follows_its_opening_for_longer() {
    let (repertoire, signals) = (Repertoire::embedded(), Signals::new(false));
    let plies_known = |elo, seed| {
        let (mut game, level, limits) = (Game::default(), SkillLevel::from_elo(elo), SearchLimits::default());
        loop {
            let moves = game.position().legal_moves();
            match repertoire.choose(&Question { game: &game, moves: &moves, level, seed, limits, signals: &signals }) {
                Some(mv) => game.push(mv),
                None => return game.plies(),
            }
        }
    };
    let totals = [600, 1200, 1800, 2400].map(|elo| (0..200).map(|seed| plies_known(elo, seed)).sum::<usize>());
    assert!(totals.is_sorted_by(|lower, higher| lower < higher), "{totals:?}");
}
