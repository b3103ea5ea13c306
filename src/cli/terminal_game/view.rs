//! Draws the whole screen: the board, the clocks and moves beside it, and the messages and prompt below.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Wrap};

use super::board::{Board, Palette};
use super::{Game, Player, Scene};
use crate::cli::text::{printable, wrap};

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
    pub fn draw<G: Game>(&mut self, frame: &mut Frame<'_>, scene: &Scene) {
        let area = frame.area();
        let width = area.width.saturating_sub(GAP + PANEL_WIDTH);
        let room = Rect::new(0, 1, width, area.height.saturating_sub(MESSAGE_ROWS + SINGLE_ROWS));
        let fitting = Board::fit(room, self.flipped);
        self.board = fitting.filter(|_| !self.shows_help);
        let Some(board) = fitting else {
            return frame.render_widget(Paragraph::new(TOO_SMALL).wrap(Wrap { trim: false }), area);
        };
        let rows = [1, board.size().height, MESSAGE_ROWS, 1, 1].map(Constraint::Length);
        let [title, middle, messages, prompt, keys] = Layout::vertical(rows).areas(area);
        if self.shows_help {
            frame.render_widget(help::<G>(), title.union(messages));
        } else {
            frame.render_widget(Line::from(&*scene.title).bold(), title);
            board.draw(frame.buffer_mut(), scene, self.palette);
            self.draw_panel(
                frame,
                Rect::new(board.size().width + GAP, middle.y, PANEL_WIDTH, middle.height - 1),
                scene,
            );
            self.draw_messages(frame, messages);
        }
        let line = Line::from(vec![prompt_words(scene).bold(), Span::raw(&self.typed)]);
        frame.set_cursor_position(((line.width() as u16).min(prompt.width - 1), prompt.y));
        frame.render_widget(line, prompt);
        let advice = match (self.shows_help, &scene.players[0].clock) {
            (false, _) => scene.keys,
            (true, None) => "Enter or Esc goes back to the board",
            (true, Some(_)) => "Enter or Esc goes back to the board. A running clock does not wait",
        };
        frame.render_widget(Line::from(advice).dim(), keys);
    }

    fn draw_messages(&self, frame: &mut Frame<'_>, area: Rect) {
        // ratatui can wrap, but not show the end of what it has wrapped.
        let lines = wrap(&printable(&self.messages.join(" ")), area.width.into());
        let latest = lines[lines.len().saturating_sub(area.height.into())..].iter().map(|line| Line::from(&**line));
        frame.render_widget(Paragraph::new(latest.collect::<Vec<_>>()), area);
    }

    fn draw_panel(&mut self, frame: &mut Frame<'_>, area: Rect, scene: &Scene) {
        let rows = [Constraint::Length(2), Constraint::Fill(1), Constraint::Length(2)];
        let [far, sheet, near] = Layout::vertical(rows).spacing(u16::from(area.height > TIGHT_PANEL_ROWS)).areas(area);
        let [name, captives] = self.player(&scene.players[usize::from(!self.flipped)]);
        frame.render_widget(Paragraph::new(vec![name, captives]), far);
        let [name, captives] = self.player(&scene.players[usize::from(self.flipped)]);
        frame.render_widget(Paragraph::new(vec![captives, name]), near);

        let moves = &scene.score_sheet;
        let hidden = moves.len().saturating_sub(sheet.height.into());
        self.scroll = self.scroll.min(hidden);
        let row =
            |(number, [first, second]): &(u32, [String; 2])| Line::from(format!("{number:>4}. {first:<8} {second}"));
        frame.render_widget(Paragraph::new(moves[hidden - self.scroll..].iter().map(row).collect::<Vec<_>>()), sheet);
    }

    /// A player's name and clock, and the pieces that the player has taken.
    fn player(&self, Player { side, name, is_to_move, clock, captives, .. }: &Player) -> [Line<'static>; 2] {
        let name = if name == side { name.clone() } else { format!("{:.12} ({side})", printable(name)) };
        let style = if *is_to_move { Style::new().reversed().bold() } else { Style::new() };
        let captive = |&piece| Span::styled(format!("{} ", self.palette.symbol(piece)), self.palette.captive(piece));
        [
            Line::styled(format!(" {name:<21}{:>9} ", clock.as_deref().unwrap_or_default()), style),
            Line::from_iter(std::iter::once(" ".into()).chain(captives.iter().map(captive))),
        ]
    }
}

fn help<G: Game>() -> Paragraph<'static> {
    let mut lines = vec![Line::from("Type one of these, and press Enter:"), Line::default()];
    lines.extend(G::HELP.iter().map(|&(typed, does)| Line::from(vec![format!("{typed:<26}").bold(), does.into()])));
    lines.extend(
        ["", "To move with the mouse, click a piece and then its square, or drag it.", G::MOUSE_NOTE].map(Line::from),
    );
    lines.extend(["Esc clears what you have typed. Up and Down scroll the moves.", ""].map(Line::from));
    lines.extend(G::RULES.iter().copied().map(Line::from));
    Paragraph::new(lines).wrap(Wrap { trim: false })
}

fn prompt_words(scene: &Scene) -> String {
    match (scene.to_move(), scene.question) {
        (None, _) => "The game is over. ".into(),
        (_, Some(question)) => format!("{question} "),
        (Some(player), _) if player.is_computer => format!("{} is thinking. ", printable(&player.name)),
        (Some(player), _) => format!("{} to move> ", player.side),
    }
}
