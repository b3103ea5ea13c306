//! Plain text for a person at a terminal.

use shakmaty::{File, Rank, Square};

use crate::chess::rules::{Game, Position, perft};

/// The board from White's side.
pub fn draw_board(position: &Position) -> String {
    let row = |rank: Rank| {
        let pieces =
            File::ALL.map(|file| position.piece_at(Square::from_coords(file, rank)).map_or('.', |piece| piece.char()));
        format!("{rank}  {}\n", pieces.map(String::from).join(" "))
    };
    Rank::ALL.into_iter().rev().map(row).collect::<String>() + "\n   a b c d e f g h\n"
}

/// The number of move paths of `depth` plies, by first move and in all, unless `stopped` says to give up.
pub fn write_perft(game: &Game, depth: u8, stopped: &dyn Fn() -> bool) -> Option<String> {
    let (mut text, mut total) = (String::new(), u64::from(depth == 0));
    for mv in game.position().legal_moves().into_iter().filter(|_| depth > 0) {
        let count = perft(&game.position().after(mv), depth - 1, stopped)?;
        text += &format!("{}: {count}\n", game.write_move(mv));
        total += count;
    }
    Some(format!("{text}\nNodes searched: {total}"))
}
