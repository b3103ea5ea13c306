//! The plain front end, for pipes and screen readers: a command a line in, and whole sentences out.

use std::io::{self, BufRead, Read, Write};

use anyhow::Result;
use shakmaty::{File, Rank, Square};

use super::session::{TerminalSession, Waited, listen};
use super::{Game, Parting, Request, Scene};
use crate::chess::notation::decode;
use crate::cli::text::printable;

/// No command comes near this. The rest of a longer line is dropped.
const MAX_LINE_BYTES: u64 = 1000;

fn read_line() -> Option<String> {
    let (mut input, mut line) = (io::stdin().lock(), Vec::new());
    input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line).ok().filter(|&length| length > 0)?;
    if line.len() as u64 == MAX_LINE_BYTES && !line.ends_with(b"\n") {
        input.skip_until(b'\n').ok()?;
    }
    Some(decode(&line).into_owned())
}

fn diagram(scene: &Scene, flipped: bool) -> String {
    let (mut files, mut ranks) = (File::ALL, Rank::ALL);
    if flipped {
        files.reverse()
    } else {
        ranks.reverse()
    }
    let row = |cell: &dyn Fn(File) -> char| files.map(|file| cell(file).to_string()).join(" ");
    let letter = |file, rank| scene.figures[Square::from_coords(file, rank) as usize].map_or('.', |piece| piece.letter);
    let rows = ranks.map(|rank| format!("{rank}  {}\n", row(&|file| letter(file, rank))));
    format!("{}\n   {}", rows.concat(), row(&File::char))
}

fn moves(scene: &Scene) -> String {
    let rows = scene.score_sheet.iter().map(|(number, halves)| format!("{number}. {}", halves.join(" ")));
    let text = rows.collect::<Vec<_>>().join(" ");
    if text.is_empty() { "No move has been made.".into() } else { text.trim_end().to_owned() }
}

fn prompt(scene: &Scene) -> String {
    let Some(player) = scene.to_move() else {
        return format!("The game is over. {}.", scene.keys.replacen("Press", "Type", 1));
    };
    let clocks = scene.players.iter().filter_map(|player| Some(format!("{} {}", player.side, player.clock.as_ref()?)));
    match (scene.question, clocks.collect::<Vec<_>>().join(", ")) {
        (Some(question), _) => question.into(),
        (None, clocks) if clocks.is_empty() => format!("{} to move.", player.side),
        (None, clocks) => format!("{} to move. {clocks}.", player.side),
    }
}

pub fn run<G: Game>(session: &mut TerminalSession<G>) -> Result<Parting> {
    let (inputs, mut out, scene) = (listen(read_line)?, io::stdout(), session.game().scene());
    let named = scene.players.iter().filter(|player| player.name != player.side);
    let names: String = named.map(|player| format!(" {}: {}.", player.side, player.name)).collect();
    writeln!(out, "{}", printable(&format!("{}.{names}", scene.title)))?;
    writeln!(out, "Type a move such as {}, or help.", session.game().example())?;
    let mut flipped = scene.starts_flipped();
    // The prompt is said again only when the game has moved on.
    let mut prompted = None;
    loop {
        session.take_news().iter().try_for_each(|sentence| writeln!(out, "{}", printable(sentence)))?;
        let game = session.game();
        if game.is_computers_turn() {
            session.change(G::let_computer_play);
            continue;
        }
        let stage = Some((game.plies(), game.outcome()));
        if prompted != stage {
            prompted = stage;
            writeln!(out, "{}", prompt(&game.scene()))?;
        }
        let request = match session.wait(&inputs) {
            Waited::Input(line) => session.change(|game| game.on_line(&line)),
            Waited::Tick => None,
            Waited::Ended => return Ok(Parting::Quit),
        };
        match request {
            None => {}
            Some(Request::Help) => {
                G::HELP.iter().try_for_each(|(typed, does)| writeln!(out, "{typed}: {does}"))?;
                G::RULES.iter().try_for_each(|line| writeln!(out, "{line}"))?;
            }
            Some(Request::Moves) => writeln!(out, "{}", moves(&session.game().scene()))?,
            Some(Request::Board | Request::Flip) => {
                flipped ^= request == Some(Request::Flip);
                writeln!(out, "{}", diagram(&session.game().scene(), flipped))?;
            }
            Some(Request::Leave(parting)) => return Ok(parting),
        }
    }
}
