//! The check that `--player` names somebody, made before any time is spent.

use anyhow::{Result, anyhow};
use shakmaty::Color;

use crate::cli::input::Item;
use crate::tools::review::{PlayerTotals, Report};

/// A pipe cannot be read again, so its games are held while the player is looked for. This many, at most.
const MAX_HELD_GAMES: usize = 5000;

pub fn unknown(player: &PlayerTotals) -> anyhow::Error {
    anyhow!("--player: no game has a White or Black tag with the name \"{}\"", player.player)
}

fn plays_in(player: &PlayerTotals, item: &Item) -> bool {
    let report = Report::new(None, item.number, &item.entry, &[]);
    Color::ALL.into_iter().any(|color| player.is_named(report.name(color)))
}

/// Reads up to the player's first game. An input that cannot be read is the likelier cause of finding none.
pub fn find(player: &PlayerTotals, items: impl Iterator<Item = Result<Item>>) -> Result<()> {
    let mut failure = None;
    for item in items {
        match item {
            Ok(item) if plays_in(player, &item) => return Ok(()),
            item => failure = failure.or(item.err()),
        }
    }
    Err(failure.unwrap_or_else(|| unknown(player)))
}

/// As `find`, for input that can be read only once. Returns what was read.
pub fn find_holding(player: &PlayerTotals, items: impl Iterator<Item = Result<Item>>) -> Result<Vec<Result<Item>>> {
    let mut held = Vec::new();
    for item in items {
        let is_found = item.as_ref().is_ok_and(|item| plays_in(player, item));
        held.push(item);
        if is_found || held.len() == MAX_HELD_GAMES {
            return Ok(held);
        }
    }
    Err(held.into_iter().find_map(Result::err).unwrap_or_else(|| unknown(player)))
}
