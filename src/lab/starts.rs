//! Where the lab's games begin: in books, in double Chess960 positions, and in random endings.

use std::io::{BufWriter, Write};
use std::ops::{Range, RangeInclusive};
use std::path::PathBuf;

use anyhow::{Context, Result};
use fastrand::Rng;
use passant::lab::notation::{read_openings, write_fen};
use passant::lab::rules::unstable::GameInternals;
use passant::lab::rules::{Position, piece_value};
use shakmaty::{Color, Role, Setup, Square};

/// Games from random endings are short, so they give a far smaller share of the positions than this.
const ENDING_ONE_IN: u8 = 3;
const CHESS960_ONE_IN: u8 = 12;
const ENDING_PIECES: RangeInclusive<usize> = 3..=8;
/// Pawns come most often, as they do in games.
const ENDING_ROLES: [Role; 9] =
    [Role::Pawn, Role::Pawn, Role::Pawn, Role::Pawn, Role::Knight, Role::Bishop, Role::Rook, Role::Rook, Role::Queen];
/// The usual start needs more random moves than the others, to give as many different games.
const RANDOM_PLIES: Range<u8> = 0..3;
const RANDOM_PLIES_FROM_USUAL_START: Range<u8> = 4..9;

/// Print starting positions for the GPU trainer's games, with castling rights that name the rooks' files
#[derive(clap::Args)]
pub struct Args {
    /// How many to print
    #[arg(long)]
    count: u32,
    /// The same seed always gives the same positions
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Files of openings in FEN, EPD or PGN. Each file is drawn from equally often
    #[arg(long)]
    book: Vec<PathBuf>,
}

pub fn run(args: &Args) -> Result<()> {
    let (starts, mut rng) = (Starts::open(&args.book)?, Rng::with_seed(args.seed));
    let mut out = BufWriter::new(std::io::stdout().lock());
    for _ in 0..args.count {
        writeln!(out, "{}", shredder_fen(&starts.draw(&mut rng)))?;
    }
    Ok(out.flush()?)
}

fn shredder_fen(position: &Position) -> String {
    let letter = |rook: Square| if rook < Square::A2 { rook.file().upper_char() } else { rook.file().char() };
    let rights: String = position.castling_rooks().into_iter().map(letter).collect();
    let fen = write_fen(position);
    let mut fields: Vec<&str> = fen.split(' ').collect();
    fields[2] = if rights.is_empty() { "-" } else { &rights };
    fields.join(" ")
}

pub struct Starts {
    books: Vec<Vec<Position>>,
}

impl Starts {
    pub fn open(books: &[PathBuf]) -> Result<Self> {
        let read = |path: &PathBuf| {
            read_openings(path, |game| Ok(game.position().clone()))
                .with_context(|| format!("cannot use {}", path.display()))
        };
        Ok(Self { books: books.iter().map(read).collect::<Result<_>>()? })
    }

    /// A start, with a few random moves played.
    pub fn draw(&self, rng: &mut Rng) -> Position {
        let (mut position, random_plies) = match rng.choice(&self.books) {
            _ if rng.u8(..ENDING_ONE_IN) == 0 => (random_ending(rng), RANDOM_PLIES),
            _ if rng.u8(..CHESS960_ONE_IN) == 0 => (
                Position::chess960(rng.u32(..Position::CHESS960_STARTS), rng.u32(..Position::CHESS960_STARTS)),
                RANDOM_PLIES,
            ),
            Some(book) => (book[rng.usize(..book.len())].clone(), RANDOM_PLIES),
            None => (Position::default(), RANDOM_PLIES_FROM_USUAL_START),
        };
        for _ in 0..rng.u8(random_plies) {
            let mut moves = position.legal_moves();
            moves.retain(|&mut mv| position.see_ge(mv, 0));
            if let Some(&mv) = rng.choice(moves.as_slice()) {
                position.play(mv);
            }
        }
        position
    }
}

/// Three pieces in four go to the side that is behind, so that the result is often in doubt.
fn random_ending(rng: &mut Rng) -> Position {
    let (count, mut lead) = (rng.usize(ENDING_PIECES), 0);
    let mut pieces = vec![Color::White.king(), Color::Black.king()];
    while pieces.len() < count {
        let role = ENDING_ROLES[rng.usize(..ENDING_ROLES.len())];
        let color = Color::from_white((lead < 0) != (rng.u8(..4) == 0));
        lead += color.fold_wb(1, -1) * piece_value(role);
        pieces.push(role.of(color));
    }
    loop {
        let board = pieces.iter().map(|&piece| (Square::new(rng.u32(..64)), piece)).collect();
        let setup = Setup { board, turn: Color::from_white(rng.bool()), ..Setup::empty() };
        if let Ok((position, _)) = Position::from_setup(setup)
            && position.occupied().count() == count
        {
            return position;
        }
    }
}

#[cfg(test)]
mod tests {
    use passant::lab::notation::parse_fen;

    use super::*;

    #[test]
    fn a_printed_start_names_its_rooks_and_reads_back_the_same() {
        assert!(shredder_fen(&Position::default()).contains(" w AHah - "));
        let (starts, mut rng) = (Starts { books: vec![] }, Rng::with_seed(1));
        for position in (0..300).map(|_| starts.draw(&mut rng)) {
            assert_eq!(write_fen(&parse_fen(&shredder_fen(&position)).unwrap().0), write_fen(&position));
        }
    }
}
