//! The state of a game, as people say it.

use std::time::Duration;

use shakmaty::{Color, Role};

use crate::chess::notation::{role_name, side_name, write_san};
use crate::chess::rules::{Game, Position};

/// Below this a clock shows tenths.
const TENTHS_BELOW: Duration = Duration::from_secs(10);

/// "White: king e1, rook a1, pawn h2."
pub fn list_pieces(position: &Position, color: Color) -> String {
    let of_role =
        |role| position.pieces(color, role).into_iter().map(move |square| format!("{} {square}", role_name(role)));
    format!("{}: {}.", side_name(color), Role::ALL.into_iter().rev().flat_map(of_role).collect::<Vec<_>>().join(", "))
}

/// "1:30:00", "4:07" or "0:09.5"
pub fn clock_face(time: Duration) -> String {
    let (hours, minutes, seconds) = (time.as_secs() / 3600, time.as_secs() / 60 % 60, time.as_secs() % 60);
    match hours {
        0 if time < TENTHS_BELOW => format!("0:{seconds:02}.{}", time.subsec_millis() / 100),
        0 => format!("{minutes}:{seconds:02}"),
        _ => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}

/// The pieces that `color` has taken, the most valuable first.
pub fn captured_by(game: &Game, color: Color) -> Vec<Role> {
    let moves = game.positions().iter().zip(game.moves()).filter(|(position, _)| position.turn() == color);
    let mut victims: Vec<Role> = moves.filter_map(|(position, mv)| position.victim((*mv)?)).collect();
    victims.sort_by_key(|&role| std::cmp::Reverse(role));
    victims
}

/// Each move's number, with White's half and Black's. A half that was not played is empty.
pub fn score_sheet(game: &Game) -> Vec<(u32, [String; 2])> {
    let mut rows: Vec<(u32, [String; 2])> = Vec::new();
    for (position, &mv) in game.positions().iter().zip(game.moves().iter().flatten()) {
        let san = write_san(position, mv);
        match (position.turn(), rows.last_mut()) {
            (Color::White, _) => rows.push((position.fullmoves(), [san, String::new()])),
            (Color::Black, Some((_, halves))) => halves[1] = san,
            (Color::Black, None) => rows.push((position.fullmoves(), ["...".into(), san])),
        }
    }
    rows
}
