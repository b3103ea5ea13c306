//! The plain front end, for pipes and screen readers: a command a line in, and whole sentences out.

use std::io::{self, BufRead, Read, Write};

use anyhow::Result;
use shakmaty::{Color, Rank};

use super::terminal_session::{Parting, TerminalSession, Waited, listen};
use crate::chess::notation::{decode, draw_board, side_name};
use crate::tools::play::{Command, HELP, Session, list_pieces, score_sheet};

/// No command comes near this. The rest of a longer line is dropped.
const MAX_LINE_BYTES: u64 = 1000;
/// What comes before the squares in each row of a diagram.
const LABEL_COLUMNS: usize = 3;

fn read_line() -> Option<String> {
    let (mut input, mut line) = (io::stdin().lock(), Vec::new());
    input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line).ok().filter(|&length| length > 0)?;
    if line.len() as u64 == MAX_LINE_BYTES && !line.ends_with(b"\n") {
        input.skip_until(b'\n').ok()?;
    }
    Some(decode(&line).into_owned())
}

fn diagram(session: &Session, flipped: bool) -> String {
    let text = draw_board(session.position());
    if !flipped {
        return text.trim_end().to_owned();
    }
    let mirrored = |row: &str| {
        let (label, squares) = row.split_at_checked(LABEL_COLUMNS).unwrap_or((row, ""));
        label.chars().chain(squares.chars().rev()).collect()
    };
    let mut rows: Vec<String> = text.lines().map(mirrored).collect();
    rows[..Rank::ALL.len()].reverse();
    rows.join("\n")
}

fn moves(session: &Session) -> String {
    let rows = score_sheet(session.arbiter().game());
    let rows: Vec<String> = rows.iter().map(|(number, halves)| format!("{number}. {}", halves.join(" "))).collect();
    if rows.is_empty() { "No move has been made.".into() } else { rows.join(" ").trim_end().to_owned() }
}

fn prompt(game: &TerminalSession) -> String {
    if game.session.is_over() {
        return "The game is over. Type r to review it, or q to quit.".into();
    }
    let clocks = game.session.clocks(game.now()).map_or(String::new(), |clocks| format!(" {clocks}."));
    format!("{} to move.{clocks}", side_name(game.session.position().turn()))
}

pub fn run(game: &mut TerminalSession) -> Result<Parting> {
    let (inputs, mut out) = (listen(read_line)?, io::stdout());
    let setup = game.session.setup();
    writeln!(out, "{}. White: {}. Black: {}.", setup.describe(), setup.seats.white.name, setup.seats.black.name)?;
    writeln!(out, "Type a move such as e4 or Nf3, or help.")?;
    let mut flipped = setup.seats.white.level.is_some();
    // The prompt is said again only when the game has moved on.
    let mut prompted = None;
    loop {
        game.session.take_news().iter().try_for_each(|sentence| writeln!(out, "{sentence}"))?;
        if game.session.is_engines_turn() {
            game.let_engine_play();
            continue;
        }
        let stage = Some((game.session.arbiter().game().plies(), game.session.is_over()));
        if std::mem::replace(&mut prompted, stage) != stage {
            writeln!(out, "{}", prompt(game))?;
        }
        let command = match game.wait(&inputs) {
            Waited::Input(line) => Command::parse(&line),
            Waited::Tick => None,
            Waited::Ended => return Ok(Parting::Quit),
        };
        let session = &game.session;
        match command {
            None => {}
            Some(Command::Help) => HELP.iter().try_for_each(|(typed, does)| writeln!(out, "{typed}: {does}"))?,
            Some(Command::Moves) => writeln!(out, "{}", moves(session))?,
            Some(Command::Pieces) => Color::ALL
                .into_iter()
                .try_for_each(|color| writeln!(out, "{}", list_pieces(session.position(), color)))?,
            Some(command @ (Command::Board | Command::Flip)) => {
                flipped ^= command == Command::Flip;
                writeln!(out, "{}", diagram(session, flipped))?;
            }
            Some(command) => {
                if let Some(parting) = game.obey(&command) {
                    return Ok(parting);
                }
            }
        }
    }
}
