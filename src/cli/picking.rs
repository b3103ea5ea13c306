//! `--game` and `--at`: which of an input's positions a command takes.

use std::str::FromStr;

use anyhow::{Result, anyhow};
use shakmaty::Color;

use super::input::Item;
use crate::chess::notation::{PgnError, Record, move_number};
use crate::chess::rules::Position;
use crate::tools::review::is_exercises;

#[derive(clap::Args, Clone, Copy)]
pub struct Picking {
    /// Take only this game or position of the input, counted from 1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    game: Option<u32>,
    /// Take a game as it stood before this move: 12 for White's twelfth, 12b for Black's, start or end
    /// [default: end, or start for a review's exercise]
    #[arg(long, value_name = "MOVE")]
    at: Option<Moment>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Moment {
    Start,
    Before(u32, Color),
    End,
}

impl FromStr for Moment {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim().to_lowercase();
        let (number, side) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
        match (number.parse(), side.trim()) {
            (_, "start") if number.is_empty() => Ok(Self::Start),
            (_, "end") if number.is_empty() => Ok(Self::End),
            (Ok(number @ 1..), "" | "." | "w") => Ok(Self::Before(number, Color::White)),
            (Ok(number @ 1..), "b" | ".." | "..." | "\u{2026}") => Ok(Self::Before(number, Color::Black)),
            _ => Err("give 12 for White's twelfth move, 12b for Black's, start or end"),
        }
    }
}

impl Moment {
    fn ply_in(self, record: &Record) -> Result<usize, String> {
        let (number, side) = match self {
            Self::Start => return Ok(0),
            Self::End => return Ok(record.game.plies()),
            Self::Before(number, side) => (number, side),
        };
        let positions = record.game.positions();
        let is_it = |position: &Position| (position.fullmoves(), position.turn()) == (number, side);
        positions.iter().position(is_it).ok_or_else(|| {
            let [first, last] = [&positions[0], record.game.position()].map(move_number);
            format!("--at {number}{} is not in the game, which runs from {first} to {last}", side.fold_wb("", "b"))
        })
    }
}

impl Picking {
    /// The chosen items, each with its game taken back to the chosen move. One that lacks the move is made faulty.
    pub fn of(
        self,
        mut items: impl Iterator<Item = Result<Item>> + Send + 'static,
    ) -> Box<dyn Iterator<Item = Result<Item>> + Send> {
        let rewound = move |item: Result<Item>| item.map(|item| self.rewind(item));
        let Some(number) = self.game else { return Box::new(items.map(rewound)) };
        let item = items.find(|item| item.as_ref().map_or(true, |item| item.number == number as usize));
        let item = item.unwrap_or_else(|| Err(anyhow!("the input has no position or game number {number}")));
        Box::new(std::iter::once(rewound(item)))
    }

    fn rewind(self, mut item: Item) -> Item {
        let entry = &mut item.entry;
        // An exercise's moves are its solution.
        let usual = if is_exercises(&entry.record.introduction) { Moment::Start } else { Moment::End };
        match self.at.unwrap_or(usual).ply_in(&entry.record) {
            Ok(ply) if ply < entry.record.game.plies() => {
                while entry.record.game.plies() > ply && entry.record.game.take_back() {}
                // What EPD expects is of the last position.
                entry.operations.retain(|(opcode, _)| opcode == "id");
            }
            Ok(_) => {}
            Err(cause) => _ = entry.fault.get_or_insert(PgnError { line: entry.line, cause }),
        }
        item
    }
}
