//! `passant diagram`

use std::io::{Write, stdout};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use shakmaty::{Board, Color};

use super::complain;
use super::input::{Reading, Source, Tally};
use super::output::{Format, Guard, Kind};
use crate::chess::notation::{Unread, parse_board};
use crate::tools::diagram::{Arrow, Diagram, Paper, Puzzle, Set, Sheets, Worksheet};

const DIAGRAM: Kind = Kind { name: "diagram", format: Format::Markup };
const MAX_PUZZLES: usize = 10_000;
const IMAGE_EXTENSIONS: [&str; 4] = ["pdf", "png", "jpg", "svg"];

/// Draw a position as SVG, or make a worksheet or a board and pieces to print
#[derive(clap::Args)]
pub struct Args {
    /// A FEN or just its board, a move list, a file of FEN, EPD or PGN, or - for standard input [default: the usual start]
    input: Option<String>,
    /// Write to this file and not to standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    guard: Guard,
    /// Which game or position of the input to draw [default: the first]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    game: Option<u32>,
    /// Put Black at the bottom
    #[arg(long)]
    flip: bool,
    /// Draw an arrow such as e2e4 or e2e4:red (green, red, blue or yellow), or a ring such as e4. May be repeated
    #[arg(long, visible_alias = "arrows", value_delimiter = ',')]
    arrow: Vec<Arrow>,
    /// Leave out the files' letters and the ranks' numbers
    #[arg(long)]
    no_coordinates: bool,
    /// The image's width and height
    #[arg(long, value_name = "PIXELS", default_value_t = 480, value_parser = clap::value_parser!(u32).range(16..=16_384))]
    size: u32,
    #[command(flatten)]
    reading: Reading,
    /// Make a web page that prints a board, pieces to cut out and the rules at true size
    #[arg(long, help_heading = "Sheets", group = "sheets", conflicts_with_all = ["input", "game", "flip", "arrow", "no_coordinates", "size"])]
    print: bool,
    /// Make a web page that prints each position of the input to be solved, and the answers on a page of their own
    #[arg(long, help_heading = "Sheets", group = "sheets", requires = "input", conflicts_with_all = ["game", "flip", "arrow", "size"])]
    worksheet: bool,
    /// The game to print pieces and rules for
    #[arg(long, help_heading = "Sheets", requires = "print", default_value = "both")]
    set: Set,
    /// The paper to ask the browser for [default: whichever the printer has]
    #[arg(long, help_heading = "Sheets", requires = "sheets", ignore_case = true)]
    paper: Option<Paper>,
}

fn read_board(args: &Args, source: &Source) -> Result<Board> {
    let (mut items, number) = (source.items(&args.reading), args.game.unwrap_or(1));
    let item = items.find(|item| item.as_ref().map_or(true, |item| item.number == number as usize));
    let item = item.with_context(|| format!("the input has no position or game number {number}"))??;
    if args.game.is_none() && items.next().is_some() {
        complain("note: this is the first of several in the input; --game chooses another");
    }
    if let Unread::Position(text) = &item.entry.unread
        && let Some(board) = parse_board(text)
    {
        return Ok(board);
    }
    let mut tally = Tally::default();
    tally.count(&item);
    tally.conclude("drawn")?;
    Ok(item.entry.record.game.position().to_setup().board)
}

fn read_puzzles(args: &Args, source: &Source) -> Result<Vec<Puzzle>> {
    let (mut tally, mut puzzles) = (Tally::default(), Vec::new());
    for item in source.items(&args.reading) {
        let item = item?;
        tally.count(&item);
        ensure!(puzzles.len() < MAX_PUZZLES, "a worksheet holds at most {MAX_PUZZLES} positions");
        puzzles.push(Puzzle::new(&item.entry));
    }
    tally.conclude("drawn")?;
    Ok(puzzles)
}

/// Refuses a name that promises another kind of image than the file will hold.
fn check_extension(path: &Path, wanted: &str) -> Result<()> {
    let found = path.extension().unwrap_or_default();
    let is_misnamed = IMAGE_EXTENSIONS.iter().any(|&other| other != wanted && found.eq_ignore_ascii_case(other));
    let format = wanted.to_uppercase();
    ensure!(!is_misnamed, "the output is {format}, so name it .{wanted}; a browser can save it in other formats");
    Ok(())
}

pub fn run(args: &Args) -> Result<()> {
    let source = Source::of(args.input.as_deref().unwrap_or("startpos"));
    let (text, extension) = if args.print {
        (format!("{}\n", Sheets { paper: args.paper, set: args.set }), "html")
    } else if args.worksheet {
        let (puzzles, has_coordinates) = (&read_puzzles(args, &source)?, !args.no_coordinates);
        (format!("{}\n", Worksheet { paper: args.paper, puzzles, has_coordinates }), "html")
    } else {
        let (board, viewer) = (&read_board(args, &source)?, Color::from_white(!args.flip));
        let has_coordinates = !args.no_coordinates;
        (
            format!(
                "{}\n",
                Diagram { board, viewer, has_coordinates, arrows: &args.arrow, pixels: args.size, has_pieces: true }
            ),
            "svg",
        )
    };
    let Some(path) = &args.out else { return Ok(stdout().write_all(text.as_bytes())?) };
    ensure!(!source.is_file(path), "{} is the input, and will not be overwritten", path.display());
    check_extension(path, extension)?;
    let mut output = args.guard.claim(path, DIAGRAM)?;
    output.add(text)?;
    output.finish()
}
