//! `passant checkers`

mod game;

use std::io::{Write, stdout};

use anyhow::{Result, bail};
use shakmaty::{ByColor, Color};

use self::game::CheckersGame;
use super::terminal_game::TerminalArgs;
use crate::tools::checkers::{DARK, Game, LIGHT, Position, Seat, Strength, read_position, side_name};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Side {
    #[value(alias = "black")]
    Dark,
    #[value(alias = "white")]
    Light,
    Random,
}

/// Play checkers (English draughts) in the terminal, against Passant or a friend
#[derive(clap::Args)]
pub struct Args {
    /// Passant's level, from 1 to 5
    #[arg(long, default_value_t = Strength::DEFAULT, conflicts_with_all = ["two_players", "resume"])]
    level: Strength,
    /// Your side [default: the one that moves first]
    #[arg(long, alias = "color", ignore_case = true, conflicts_with_all = ["two_players", "resume"])]
    colour: Option<Side>,
    /// Two people share the board
    #[arg(long, conflicts_with = "resume")]
    two_players: bool,
    /// Start from a position in PDN's form, such as B:W18,K22:B1-3
    #[arg(long, value_name = "FEN", value_parser = read_position, conflicts_with = "resume")]
    from: Option<Position>,
    /// Makes Passant's moves, and every random choice, repeatable
    #[arg(long, conflicts_with = "resume")]
    seed: Option<u64>,
    /// Play no game, but count the move paths of each length up to this
    #[arg(long, value_name = "PLIES", value_parser = clap::value_parser!(u32).range(1..=20),
          conflicts_with_all = ["save", "resume"])]
    perft: Option<u32>,
    #[command(flatten)]
    terminal: TerminalArgs,
}

impl Args {
    fn new_game(&self) -> Result<Game> {
        let (start, seed) = (self.from.unwrap_or_default(), self.seed.unwrap_or_else(|| fastrand::u32(..).into()));
        let own = self.colour.map_or(start.turn, |side| match side {
            Side::Dark => DARK,
            Side::Light => LIGHT,
            Side::Random => Color::from_white(fastrand::Rng::with_seed(seed).bool()),
        });
        let seats = ByColor::new_with(|side| match side {
            _ if self.two_players => Seat { name: side_name(side).into(), strength: None },
            _ if side == own => Seat { name: "Player".into(), strength: None },
            _ => Seat { name: format!("Passant {}", self.level), strength: Some(self.level) },
        });
        let mut game = Game::new(start, seats, seed);
        if start.pieces[!start.turn].is_empty() || game.ending().is_some() {
            bail!("cannot start from there: the game is already over");
        }
        game.tags.push(("Date".into(), chrono::Local::now().format("%Y.%m.%d").to_string()));
        Ok(game)
    }
}

pub fn run(args: &Args) -> Result<()> {
    if let Some(plies) = args.perft {
        let start = args.from.unwrap_or_default();
        return Ok((1..=plies).try_for_each(|depth| writeln!(stdout(), "{depth}: {}", start.perft(depth)))?);
    }
    let (game, file) = args.terminal.open::<CheckersGame, _>(|| args.new_game(), Game::from_pdn)?;
    args.terminal.play(CheckersGame::new(game), file).map(drop)
}
