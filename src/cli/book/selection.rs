//! Whose games and moves count.

use anyhow::{Result, ensure};
use shakmaty::Color;

use crate::chess::notation::{Record, side_name};
use crate::tools::review::PlayerTotals;

#[derive(clap::Args)]
#[command(next_help_heading = "From games")]
pub struct Selection {
    /// Keep only this player's moves. Any name that has all its words matches
    #[arg(long, value_name = "NAME", requires = "games", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    pub player: Option<String>,
    /// Keep only the moves of white, or of black
    #[arg(long, visible_alias = "colour", alias = "color", requires = "games")]
    side: Option<Color>,
}

impl Selection {
    /// The sides of the game whose moves count.
    pub fn sides(&self, record: &Record) -> Vec<Color> {
        let player = self.player.as_deref().map(PlayerTotals::new);
        let is_players = |color: Color| {
            player.as_ref().is_none_or(|player| record.tag(side_name(color)).is_some_and(|name| player.is_named(name)))
        };
        Color::ALL
            .into_iter()
            .filter(|&color| self.side.is_none_or(|side| side == color) && is_players(color))
            .collect()
    }

    /// A name that selects no game is most likely mistyped.
    pub fn check(&self, selected_games: usize) -> Result<()> {
        let tag = self.side.map_or("White or Black", side_name);
        self.player.iter().try_for_each(|name| {
            ensure!(selected_games > 0, "--player: no game has a {tag} tag with the name \"{name}\"");
            Ok(())
        })
    }
}
