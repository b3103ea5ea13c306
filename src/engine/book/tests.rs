use std::collections::HashSet;

use shakmaty::zobrist::Zobrist64;
use shakmaty::{Chess, EnPassantMode, Position as _};

use super::*;
use crate::chess::rules::Game;
use crate::chess::rules::testing::played;

fn key_of(game: &Game) -> u64 {
    key(game.position(), game.moves().last().copied().flatten())
}

#[test]
fn keys_are_polyglots_even_when_the_capturer_is_pinned() {
    assert_eq!(key_of(&Game::default()), 0x463b_9618_1691_fc9c);
    for (fen, is_own_key) in [
        ("8/3p4/8/K3P2r/8/8/8/7k b - -", false),
        ("8/3p4/8/4P2r/K7/8/8/7k b - -", true),
        ("8/3p4/8/K7/4P3/8/8/7k b - -", true),
    ] {
        let game = played(fen, "d7d5");
        let (start, mv) = (&game.positions()[0], game.moves()[0].unwrap());
        let chess: Chess = start.to_chess().play(start.to_shakmaty_move(mv)).unwrap();
        assert_eq!(key_of(&game), chess.zobrist_hash::<Zobrist64>(EnPassantMode::PseudoLegal).0);
        assert_eq!(key_of(&game) == game.position().key(), is_own_key);
    }
}

#[test]
fn every_kind_of_move_is_read_back_and_illegal_or_deleted_ones_are_not() {
    let game = played("r3k3/1P1p4/8/4P3/8/8/8/R3K2R b KQ -", "d7d5");
    let (folder, legal, key) = (tempfile::tempdir().unwrap(), game.position().legal_moves(), key_of(&game));
    let mut entries: Vec<Entry> = (0..).zip(&legal).map(|(weight, &mv)| Entry::new(key, mv, weight)).collect();
    // e1g1, which is castling too, and e2e4, which has no pawn.
    entries.extend([0o0406, 0o1434].map(|code| Entry { key, code, weight: 999 }));
    std::fs::write(folder.path().join("book"), to_bytes(entries)).unwrap();
    let read = Book::open(&folder.path().join("book")).unwrap().moves(&game).unwrap();
    let expected = std::iter::once(game.parse_move("e1g1").unwrap()).chain(legal[1..].iter().rev().copied());
    assert_eq!(read.iter().map(|offer| offer.mv).collect::<Vec<_>>(), expected.collect::<Vec<_>>());
}

#[test]
fn moves_are_drawn_by_weight() {
    let legal = Game::default().position().legal_moves();
    let moves: Vec<BookMove> = legal.iter().zip([1, 3, 3]).map(|(&mv, weight)| BookMove { mv, weight }).collect();
    let mut rng = Rng::with_seed(1);
    let light = (0..7000).filter(|_| weighted(&moves, &mut rng) == Some(legal[0])).count();
    assert!((900..1100).contains(&light), "{light}");
    assert_eq!((best(&moves), best(&[]), weighted(&[], &mut rng)), (Some(legal[1]), None, None));
}

#[test]
fn the_embedded_book_is_large_and_varied() {
    let (mut book, mut rng) = (Book::open("book/passant.bin".as_ref()).unwrap(), Rng::with_seed(1));
    let entries = include_bytes!("../../../book/passant.bin").as_chunks().0.iter();
    assert!(entries.map(|&bytes| Entry::from_bytes(bytes).key).collect::<HashSet<_>>().len() >= 3000);
    let mut exit = || {
        let mut game = Game::default();
        while let Some(mv) = weighted(&book.moves(&game).unwrap(), &mut rng).filter(|_| game.plies() < 12) {
            game.push(mv);
        }
        game.position().key()
    };
    assert!((0..100).map(|_| exit()).collect::<HashSet<_>>().len() >= 30);
}
