//! What `book show --games` finds in a position: the moves played there, how they scored, and the games.

use serde::Serialize;
use shakmaty::Color;

use crate::chess::notation::{Record, write_ply};
use crate::chess::rules::Game;
use crate::cli::input::Item;
use crate::cli::text::printable;

/// One line of `--json`. `docs/book.md` describes the keys.
#[derive(Serialize)]
pub struct Survey {
    fen: String,
    total: Results,
    moves: Vec<Continuation>,
    games: Vec<Listing>,
}

#[derive(Default, Serialize)]
struct Results {
    games: u64,
    white_wins: u64,
    draws: u64,
    black_wins: u64,
}

#[derive(Serialize)]
struct Continuation {
    uci: String,
    san: String,
    #[serde(flatten)]
    results: Results,
}

#[derive(Serialize)]
struct Listing {
    file: Option<String>,
    game: usize,
    white: String,
    black: String,
    event: String,
    date: String,
    result: &'static str,
    /// The move that was played in the position, unless the game ended there.
    san: Option<String>,
}

impl Results {
    fn add(&mut self, record: &Record) {
        self.games += 1;
        self.white_wins += u64::from(record.winner() == Some(Color::White));
        self.draws += u64::from(record.is_drawn());
        self.black_wins += u64::from(record.winner() == Some(Color::Black));
    }

    fn row(&self, label: &str) -> String {
        let Self { games, white_wins, draws, black_wins } = *self;
        let score = match white_wins + draws + black_wins {
            0 => "-".into(),
            finished => format!("{:.0}%", 50.0 * (2 * white_wins + draws) as f64 / finished as f64),
        };
        format!("  {label:<8}{games:>8}{white_wins:>8}{draws:>8}{black_wins:>8}{score:>8}")
    }
}

impl Survey {
    pub fn new(game: &Game) -> Self {
        Self { fen: game.fen(), total: Results::default(), moves: Vec::new(), games: Vec::new() }
    }

    /// Counts a game that has the position at `ply`, and lists it if fewer than `max_listed` are.
    pub fn add(&mut self, item: &Item, ply: usize, max_listed: usize) {
        let (record, game) = (&item.entry.record, &item.entry.record.game);
        let mv = game.moves().get(ply).copied().flatten();
        let san = mv.map(|mv| write_ply(&game.positions()[ply], Some(mv)));
        self.total.add(record);
        if let Some((mv, san)) = mv.zip(san.clone()) {
            let at = self.moves.iter().position(|known| known.san == san).unwrap_or_else(|| {
                self.moves.push(Continuation { uci: game.write_move(mv), san, results: Results::default() });
                self.moves.len() - 1
            });
            self.moves[at].results.add(record);
            self.moves.sort_by_key(|known| std::cmp::Reverse(known.results.games));
        }
        if self.games.len() < max_listed {
            let [white, black, event, date] =
                ["White", "Black", "Event", "Date"].map(|name| record.tag(name).unwrap_or("?").to_owned());
            let (file, result) = (item.file.as_deref().map(str::to_owned), record.result.unwrap_or("*"));
            self.games.push(Listing { file, game: item.number, white, black, event, date, result, san });
        }
    }

    pub fn as_text(&self) -> String {
        if self.total.games == 0 {
            return format!("{}\n  in none of the games", self.fen);
        }
        let mut lines = vec![self.fen.clone(), "  Move       Games     1-0   Drawn     0-1   White".into()];
        lines.extend(self.moves.iter().map(|known| known.results.row(&known.san)));
        lines.extend([self.total.row("All"), String::new()]);
        for Listing { game, white, black, event, date, result, san, .. } in &self.games {
            let san = san.as_deref().unwrap_or("-");
            lines.push(printable(&format!("  {san:<8}{result:<9}Game {game}: {white} - {black} ({event}, {date})")));
        }
        let unlisted = self.total.games - self.games.len() as u64;
        lines.extend((unlisted > 0).then(|| format!("  and {unlisted} more; --list N shows N games")));
        lines.join("\n")
    }
}
