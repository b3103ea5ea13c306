//! Positions for tests.

use fastrand::Rng;
use shakmaty::{Board, Color, Role, Setup, Square};

use super::{Game, Move, Position};

pub fn position_and_move(fen: &str, uci: &str) -> (Position, Move) {
    let game = Game::from_fen(fen).unwrap();
    (game.position().clone(), game.parse_move(uci).unwrap())
}

/// The game after `moves`, in UCI notation. An empty `fen` is the usual start.
pub fn played(fen: &str, moves: &str) -> Game {
    let mut game = if fen.is_empty() { Game::default() } else { Game::from_fen(fen).unwrap() };
    moves.split_whitespace().for_each(|mv| game.play(mv).unwrap());
    game
}

/// A Chess960 start, often thinned out so that castling comes up, or pieces scattered at random.
pub fn random_start(rng: &mut Rng) -> Position {
    loop {
        let mut board = Board::chess960(rng.u32(..960));
        let scattered = rng.u8(..4) == 0;
        let thinned = board.occupied()
            & !board.kings()
            & !board.rooks()
            & shakmaty::Bitboard(rng.u64(..) & rng.u64(..) | rng.u64(..));
        for square in if rng.bool() || scattered { thinned } else { shakmaty::Bitboard::EMPTY } {
            board.discard_piece_at(square);
        }
        for _ in 0..if scattered { 12 } else { 0 } {
            board
                .set_piece_at(Square::new(rng.u32(8..56)), Role::ALL[rng.usize(..5)].of(Color::from_white(rng.bool())));
        }
        if let Ok((position, _)) = Position::from_setup(Setup {
            castling_rights: board.rooks() & shakmaty::Bitboard::BACKRANKS,
            board,
            ..Setup::empty()
        }) {
            return position;
        }
    }
}

/// The positions of random games, `count` in all.
pub fn random_positions(seed: u64, count: usize) -> Vec<Position> {
    let (mut rng, mut positions) = (Rng::with_seed(seed), Vec::new());
    while positions.len() < count {
        let start = random_start(&mut rng);
        let next = |position: &Position| rng.choice(position.legal_moves()).map(|mv| position.after(mv));
        positions.extend(std::iter::successors(Some(start), next).take(100));
    }
    positions.truncate(count);
    positions
}
