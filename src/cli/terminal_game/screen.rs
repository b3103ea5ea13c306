//! The full-screen front end: keys and clicks become commands.

use std::io::stdout;
use std::time::Duration;

use anyhow::Result;
use ratatui::crossterm::event::{
    self, DisableMouseCapture, EnableMouseCapture, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton,
    MouseEvent, MouseEventKind,
};
use ratatui::crossterm::{cursor, execute};
use shakmaty::Square;

use super::board::Palette;
use super::session::{TerminalSession, Waited, listen};
use super::view::View;
use super::{Game, Parting, Request};

/// The computer waits this long before it moves, so that its move can be told from the player's own.
const REPLY_PAUSE: Duration = Duration::from_millis(400);
const MAX_TYPED: usize = 40;
/// What is left of `undo` when its first letter has been taken for the command.
const REST_OF_UNDO: &str = "ndo";

/// Gives the terminal back on every way out, a panic included.
struct Restorer;

impl Drop for Restorer {
    fn drop(&mut self) {
        // After a hang-up there is no terminal left to restore.
        let _ = execute!(stdout(), DisableMouseCapture, cursor::Show);
        let _ = ratatui::try_restore();
    }
}

struct Screen<'a, G> {
    session: &'a mut TerminalSession<G>,
    view: View,
    /// The square on which the button went down, until it comes up.
    pressed: Option<Square>,
}

pub fn run<G: Game>(session: &mut TerminalSession<G>, palette: Palette) -> Result<Parting> {
    let _restorer = Restorer;
    // The terminal's own `drop` prints, and so panics, once the line has hung up.
    let mut terminal = std::mem::ManuallyDrop::new(ratatui::try_init()?);
    execute!(stdout(), EnableMouseCapture)?;
    let events = listen(|| event::read().ok())?;
    let (flipped, example) = (session.game().scene().starts_flipped(), session.game().example());
    let messages = vec![format!("Type a move such as {example} and press Enter, or click a piece and its square.")];
    let view = View { palette, flipped, typed: String::new(), messages, scroll: 0, shows_help: false, board: None };
    let mut screen = Screen { session, view, pressed: None };
    loop {
        screen.view.messages.extend(screen.session.take_news());
        let game = screen.session.game();
        terminal.draw(|frame| screen.view.draw::<G>(frame, &game.scene()))?;
        if game.is_computers_turn() {
            std::thread::sleep(if game.is_short_of_time() { Duration::ZERO } else { REPLY_PAUSE });
            screen.session.change(G::let_computer_play);
            continue;
        }
        let parting = match screen.session.wait(&events) {
            Waited::Input(Event::Key(key)) if is_control(key, 'l') => terminal.clear().map(|()| None)?,
            Waited::Input(Event::Key(key)) if key.kind != KeyEventKind::Release => screen.on_key(key),
            Waited::Input(Event::Mouse(mouse)) => {
                screen.on_mouse(mouse);
                None
            }
            Waited::Input(_) | Waited::Tick => None,
            Waited::Ended => Some(Parting::Quit),
        };
        if let Some(parting) = parting {
            return Ok(parting);
        }
    }
}

fn is_control(key: KeyEvent, letter: char) -> bool {
    key.modifiers == KeyModifiers::CONTROL && key.code == KeyCode::Char(letter)
}

/// Some terminals send Ctrl-J for Enter, and Ctrl-H for Backspace.
fn usual_code(key: KeyEvent) -> KeyCode {
    match (key.modifiers, key.code) {
        (KeyModifiers::CONTROL, KeyCode::Char('j')) => KeyCode::Enter,
        (KeyModifiers::CONTROL, KeyCode::Char('h')) => KeyCode::Backspace,
        (_, code) => code,
    }
}

impl<G: Game> Screen<'_, G> {
    fn on_line(&mut self, line: &str) -> Option<Parting> {
        self.view.shows_help = false;
        if ["", REST_OF_UNDO].contains(&line.trim()) {
            return None;
        }
        let request = self.session.change(|game| game.on_line(line));
        if !matches!(request, Some(Request::Help | Request::Flip)) {
            (self.view.messages, self.view.scroll) = (Vec::new(), 0);
        }
        match request? {
            Request::Help => self.view.shows_help = true,
            Request::Flip => self.view.flipped ^= true,
            Request::Board | Request::Moves => {
                self.view.messages.push("Up and Down scroll the moves beside the board.".into());
            }
            Request::Leave(parting) => return Some(parting),
        }
        None
    }

    /// The prompt stays open under the help, which only Enter and Esc close. So no letter is lost, and none is added.
    fn on_key(&mut self, key: KeyEvent) -> Option<Parting> {
        let starts_line = self.view.typed.is_empty();
        match usual_code(key) {
            _ if is_control(key, 'c') || is_control(key, 'd') => return Some(Parting::Quit),
            _ if is_control(key, 'u') => self.view.typed.clear(),
            KeyCode::Enter => {
                let line = std::mem::take(&mut self.view.typed);
                return self.on_line(&line);
            }
            KeyCode::Char(_) if key.modifiers == KeyModifiers::CONTROL => {}
            KeyCode::Char('?') if starts_line => self.view.shows_help ^= true,
            KeyCode::Char(letter) if starts_line && self.session.game().is_shortcut(letter) => {
                return self.on_line(&letter.to_string());
            }
            KeyCode::Char(letter) if self.view.typed.len() < MAX_TYPED => self.view.typed.push(letter),
            KeyCode::Backspace => drop(self.view.typed.pop()),
            KeyCode::Esc if self.view.shows_help => self.view.shows_help = false,
            KeyCode::Esc => {
                self.view.typed.clear();
                self.session.change(G::let_go);
            }
            KeyCode::Up | KeyCode::PageUp => self.view.scroll += 1,
            KeyCode::Down | KeyCode::PageDown => self.view.scroll = self.view.scroll.saturating_sub(1),
            _ => {}
        }
        None
    }

    fn on_mouse(&mut self, mouse: MouseEvent) {
        let square = self.view.board.and_then(|board| board.square_at((mouse.column, mouse.row).into()));
        match mouse.kind {
            MouseEventKind::Down(MouseButton::Left) => {
                (self.view.shows_help, self.pressed) = (false, square);
                self.on_click(square);
            }
            // The end of a drag.
            MouseEventKind::Up(MouseButton::Left) => {
                let from = self.pressed.take();
                if from.is_some() && from != square && from == self.session.game().scene().marks.held {
                    self.on_click(square);
                }
            }
            MouseEventKind::ScrollUp => self.view.scroll += 1,
            MouseEventKind::ScrollDown => self.view.scroll = self.view.scroll.saturating_sub(1),
            _ => {}
        }
    }

    fn on_click(&mut self, square: Option<Square>) {
        let Some(square) = square.filter(|_| self.session.game().outcome().is_none()) else { return };
        self.session.change(|game| game.on_click(square));
        // Picking up a piece leaves what was last said, such as a hint.
        let news = self.session.take_news();
        if !news.is_empty() {
            (self.view.messages, self.view.scroll) = (news, 0);
        }
    }
}
