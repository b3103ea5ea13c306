//! Draws the whole screen: the board, the clocks and moves beside it, and the messages and prompt below.

use std::time::Duration;

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Wrap};
use shakmaty::Color;

use super::board::{Board, Marks, Palette};
use crate::chess::notation::side_name;
use crate::cli::text::{printable, wrap};
use crate::tools::play::{HELP, Rules, Session, captured_by, clock_face, score_sheet};

const PANEL_WIDTH: u16 = 32;
const GAP: u16 = 3;
const MESSAGE_ROWS: u16 = 4;
/// The title, the prompt and the keys.
const SINGLE_ROWS: u16 = 3;
/// A panel of more rows has room for a gap between its parts.
const TIGHT_PANEL_ROWS: u16 = 8;
const TOO_SMALL: &str =
    "This window is too small for the board. Make it 61 by 16 or more, or leave by Ctrl-C and use --plain.";

/// What is on the screen besides the game.
pub struct View {
    pub palette: Palette,
    pub flipped: bool,
    pub typed: String,
    /// What has been told since the player last acted.
    pub messages: Vec<String>,
    /// How many rows the move list is scrolled back.
    pub scroll: usize,
    pub shows_help: bool,
    /// Where the board was last drawn, if it was.
    pub board: Option<Board>,
}

impl View {
    pub fn draw(&mut self, frame: &mut Frame<'_>, session: &Session, marks: &Marks, now: Duration) {
        let area = frame.area();
        let width = area.width.saturating_sub(GAP + PANEL_WIDTH);
        let room = Rect::new(0, 1, width, area.height.saturating_sub(MESSAGE_ROWS + SINGLE_ROWS));
        self.board = Board::fit(room, self.flipped).filter(|_| !self.shows_help);
        let Some(board) = self.board else {
            let text = if self.shows_help { help() } else { vec![TOO_SMALL.into()] };
            return frame.render_widget(Paragraph::new(text).wrap(Wrap { trim: false }), area);
        };
        let rows = [1, board.size().height, MESSAGE_ROWS, 1, 1].map(Constraint::Length);
        let [title, middle, messages, prompt, keys] = Layout::vertical(rows).areas(area);
        let panel = Rect::new(board.size().width + GAP, middle.y, PANEL_WIDTH, middle.height - 1);

        frame.render_widget(Line::from(session.setup().describe()).bold(), title);
        board.draw(frame.buffer_mut(), session.position(), marks, self.palette);
        self.draw_panel(frame, panel, session, now);
        // ratatui can wrap, but not show the end of what it has wrapped.
        let lines = wrap(&printable(&self.messages.join(" ")), messages.width.into());
        let latest = lines[lines.len().saturating_sub(MESSAGE_ROWS.into())..].iter().map(|line| Line::from(&**line));
        frame.render_widget(Paragraph::new(latest.collect::<Vec<_>>()), messages);
        let line = Line::from(vec![prompt_words(session, marks).bold(), Span::raw(&self.typed)]);
        frame.set_cursor_position(((line.width() as u16).min(prompt.width - 1), prompt.y));
        frame.render_widget(line, prompt);
        frame.render_widget(Line::from(key_words(session)).dim(), keys);
    }

    fn draw_panel(&mut self, frame: &mut Frame<'_>, area: Rect, session: &Session, now: Duration) {
        let rows = [Constraint::Length(2), Constraint::Fill(1), Constraint::Length(2)];
        let [far, sheet, near] = Layout::vertical(rows).spacing(u16::from(area.height > TIGHT_PANEL_ROWS)).areas(area);
        let nearer = Color::from_white(!self.flipped);
        let [name, captives] = self.player(session, !nearer, now);
        frame.render_widget(Paragraph::new(vec![name, captives]), far);
        let [name, captives] = self.player(session, nearer, now);
        frame.render_widget(Paragraph::new(vec![captives, name]), near);

        let moves = score_sheet(session.arbiter().game());
        let hidden = moves.len().saturating_sub(sheet.height.into());
        self.scroll = self.scroll.min(hidden);
        let row = |(number, [white, black]): &(u32, [String; 2])| Line::from(format!("{number:>4}. {white:<9}{black}"));
        frame.render_widget(Paragraph::new(moves[hidden - self.scroll..].iter().map(row).collect::<Vec<_>>()), sheet);
    }

    /// A player's name and clock, and the pieces that the player has taken.
    fn player(&self, session: &Session, color: Color, now: Duration) -> [Line<'static>; 2] {
        let (name, side) = (&session.setup().seats[color].name, side_name(color));
        let name = if name == side { name.clone() } else { format!("{name:.12} ({side})") };
        let clock = session.time_left(color, now).map(clock_face).unwrap_or_default();
        let to_move = color == session.position().turn() && !session.is_over();
        let style = if to_move { Style::new().reversed().bold() } else { Style::new() };
        let captives = captured_by(session.arbiter().game(), color).into_iter().map(|role| role.of(!color));
        let captives =
            captives.map(|piece| Span::styled(format!("{} ", self.palette.symbol(piece)), self.palette.captive(piece)));
        [
            Line::styled(format!(" {name:<21}{clock:>9} "), style),
            Line::from_iter(std::iter::once(" ".into()).chain(captives)),
        ]
    }
}

fn help() -> Vec<Line<'static>> {
    let commands = HELP.iter().map(|&(typed, does)| Line::from(vec![format!("{typed:<26}").bold(), does.into()]));
    let notes = [
        "",
        "To move with the mouse, click a piece and then its square, or drag it.",
        "To castle, move the king two squares, or onto its rook.",
        "Esc clears what you have typed. Up and Down scroll the moves.",
        "",
        "Press any key to go back. A running clock does not wait.",
    ];
    [Line::from("Type one of these, and press Enter:"), Line::default()]
        .into_iter()
        .chain(commands)
        .chain(notes.map(Line::from))
        .collect()
}

fn prompt_words(session: &Session, marks: &Marks) -> String {
    let side = session.position().turn();
    if session.is_over() {
        "The game is over. ".into()
    } else if session.is_engines_turn() {
        format!("{} is thinking. ", session.setup().seats[side].name)
    } else if !marks.offered.is_empty() {
        "Promote to which piece? ".into()
    } else {
        format!("{} to move> ", side_name(side))
    }
}

fn key_words(session: &Session) -> &'static str {
    match (session.is_over(), session.setup().rules) {
        (true, Rules::Casual) => "Press r to review it, u to take your last move back, or q to quit",
        (true, Rules::Tournament) => "Press r to review it, or q to quit",
        (false, Rules::Casual) => "Type or click a move. Or type: hint, undo, draw, resign, flip, help, quit",
        (false, Rules::Tournament) => "Type or click a move. Or type: adjust, draw, claim, resign, flip, help, quit",
    }
}
