//! The words after `position`.

use crate::chess::notation::parse_fen;
use crate::chess::rules::{Game, Repair};

/// The game, or why there is none. `repaired` hears of what had to be dropped from its FEN.
pub fn read_position(words: &str, chess960: bool, repaired: impl FnMut(Repair)) -> Result<Game, String> {
    let mut words = words.split_whitespace();
    let start: Vec<&str> = words.by_ref().take_while(|&word| word != "moves").collect();
    let mut game = match start.as_slice() {
        ["startpos"] => Game::default(),
        ["fen", fields @ ..] => {
            let (position, repairs) = parse_fen(&fields.join(" ")).map_err(|error| error.to_string())?;
            repairs.into_iter().for_each(repaired);
            Game::starting_at(position)
        }
        _ => return Err("expected \"startpos\" or \"fen FEN\", and \"moves\" before any moves".into()),
    };
    game.set_chess960(chess960);
    for (number, word) in (1..).zip(words) {
        game.play(word).map_err(|error| format!("move {number} of the list: {error}"))?;
    }
    Ok(game)
}
