//! `passant play`

mod game;

use anyhow::{Context, Result, bail, ensure};
use clap::value_parser;
use shakmaty::{ByColor, CastlingMode, Color};

use self::game::ChessGame;
use super::complain;
use super::input::{Reading, Source};
use super::picking::Picking;
use super::terminal_game::{Parting, TerminalArgs};
use crate::chess::clock::TimeControl;
use crate::chess::notation::{Entry, Letters, side_name};
use crate::chess::rules::Position;
use crate::engine::skill::SkillLevel;
use crate::tools::play::{Command, Opponent, Rules, Seat, Session, Setup};

const TOURNAMENT_CONTROL: &str = "rapid";

#[derive(Clone, Copy, clap::ValueEnum)]
enum Side {
    White,
    Black,
    Random,
}

/// Play a game in the terminal, against Passant or a friend
#[derive(clap::Args)]
#[command(mut_group("Picking", |group| group.requires("from").conflicts_with_all(["resume", "chess960"])))]
pub struct Args {
    /// Passant's level, from 600 to 3000
    #[arg(long, default_value_t = SkillLevel::DEFAULT.elo(), conflicts_with_all = ["two_players", "resume"],
          value_parser = value_parser!(u32).range(i64::from(SkillLevel::MIN.elo())..=i64::from(SkillLevel::MAX.elo())))]
    elo: u32,
    /// Your side [default: the one that moves first]
    #[arg(long, alias = "color", ignore_case = true, conflicts_with_all = ["two_players", "resume"])]
    colour: Option<Side>,
    /// Two people share the board
    #[arg(long, conflicts_with = "resume")]
    two_players: bool,
    /// The clock: minutes plus seconds a move as in 5+3, units as in 90s+1s, or classical, rapid or blitz
    /// [default: none, or rapid in a tournament game]
    #[arg(long, value_parser = TimeControl::from_minutes, conflicts_with = "resume")]
    tc: Option<TimeControl>,
    /// Play under the Laws: touch-move and penalties, and no hints or take-backs
    #[arg(long, conflicts_with = "resume")]
    tournament: bool,
    /// Offer to take back each blunder, and say what it allows
    #[arg(long, conflicts_with = "tournament")]
    coach: bool,
    /// Start from a FEN, or where a list of moves or a file's game ends, or from an exercise
    #[arg(long, alias = "fen", value_name = "INPUT", conflicts_with = "resume")]
    from: Option<String>,
    #[command(flatten)]
    picking: Picking,
    /// Play Chess960, from the start with this number (0 to 959) or a random one
    #[arg(long, value_name = "NUMBER", conflicts_with_all = ["from", "resume"],
          value_parser = value_parser!(u32).range(..i64::from(Position::CHESS960_STARTS)))]
    chess960: Option<Option<u32>>,
    /// Makes Passant's moves, and every random choice, repeatable
    #[arg(long, conflicts_with = "resume")]
    seed: Option<u64>,
    /// The piece letters of your moves and of --from: a language such as de or fr, or five capitals as in KDTLS.
    /// With no language, it is --ascii [default: en]
    #[arg(long, value_name = "LANGUAGE")]
    letters: Option<Option<Letters>>,
    #[command(flatten)]
    terminal: TerminalArgs,
}

impl Args {
    fn read_start(&self, input: &str) -> Result<Position> {
        ensure!(input != "-", "standard input is needed for the moves");
        let reading = Reading { letters: self.letters.clone().flatten(), ..Reading::default() };
        let mut items = self.picking.of(Source::of(input).items(&reading));
        let Entry { record, fault, .. } = items.next().context("it holds no position")??.entry;
        ensure!(items.next().transpose()?.is_none(), "it holds more than one game or position; --game N chooses one");
        if let Some(fault) = fault {
            bail!(fault);
        }
        record.repairs.iter().for_each(|repair| complain(&format!("note: {repair}")));
        Ok(record.game.position().clone())
    }

    fn new_game(&self) -> Result<Session> {
        let seed = self.seed.unwrap_or_else(|| fastrand::u32(..).into());
        let mut lots = fastrand::Rng::with_seed(seed);
        let start = match (&self.from, self.chess960) {
            (Some(input), _) => self.read_start(input).context("cannot start from there")?,
            (_, Some(number)) => {
                let number = number.unwrap_or_else(|| lots.u32(..Position::CHESS960_STARTS));
                Position::chess960(number, number)
            }
            _ => Position::default(),
        };
        let own = self.colour.map_or(start.turn(), |side| match side {
            Side::White => Color::White,
            Side::Black => Color::Black,
            Side::Random => Color::from_white(lots.bool()),
        });
        let seats = ByColor::new_with(|color| match color {
            _ if self.two_players => Seat::person(side_name(color)),
            _ if color == own => Seat::person("Player"),
            _ => Seat::engine(SkillLevel::from_elo(self.elo)),
        });
        let usual = self.tournament.then(|| TimeControl::from_minutes(TOURNAMENT_CONTROL)).transpose()?;
        let setup = Setup {
            seats,
            rules: if self.tournament { Rules::Tournament } else { Rules::Casual },
            control: self.tc.clone().or(usual),
            chess960: self.chess960.is_some() || start.castling_mode() == CastlingMode::Chess960,
            seed,
            date: chrono::Local::now().format("%Y.%m.%d").to_string(),
        };
        let session = Session::new(setup, start);
        if let Some(ruling) = session.arbiter().ruling() {
            bail!("cannot start from there: the game is already over. {ruling}");
        }
        Ok(session)
    }
}

pub fn run(args: Args) -> Result<()> {
    let (mut session, file) = args.terminal.open::<ChessGame, _>(|| args.new_game(), Session::from_pgn)?;
    let Args { coach, letters, mut terminal, .. } = args;
    terminal.ascii |= letters == Some(None);
    session.letters = letters.flatten().unwrap_or_default();
    let mut game = ChessGame::new(session, Opponent::new()?);
    if coach {
        game.obey(&Command::Coach);
    }
    let (parting, path) = terminal.play(game, file)?;
    if parting == Parting::Review { super::review::review_file(&path) } else { Ok(()) }
}
