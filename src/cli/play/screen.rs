//! The full-screen front end: keys and clicks become commands.

use std::io::stdout;
use std::time::Duration;

use anyhow::Result;
use ratatui::crossterm::event::{
    self, DisableMouseCapture, EnableMouseCapture, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton,
    MouseEvent, MouseEventKind,
};
use ratatui::crossterm::{cursor, execute};
use shakmaty::{Bitboard, Color, Role, Square};

use super::board::{Marks, Palette};
use super::terminal_session::{Parting, TerminalSession, Waited, listen};
use super::view::View;
use crate::chess::rules::{Move, MoveKind};
use crate::tools::play::{Command, Rules, list_pieces};

/// The engine waits this long before it moves, so that its move can be told from the player's own.
const REPLY_PAUSE: Duration = Duration::from_millis(400);
/// It does so only with this much on its clock.
const PAUSES_ABOVE: Duration = Duration::from_secs(30);
const WELCOME: &str = "Type a move such as e4 or Nf3 and press Enter, or click a piece and its square.";
const MAX_TYPED: usize = 40;
const PROMOTIONS: [Role; 4] = [Role::Queen, Role::Rook, Role::Bishop, Role::Knight];

/// Gives the terminal back on every way out, a panic included.
struct Restorer;

impl Drop for Restorer {
    fn drop(&mut self) {
        // After a hang-up there is no terminal left to restore.
        let _ = execute!(stdout(), DisableMouseCapture, cursor::Show);
        let _ = ratatui::try_restore();
    }
}

struct Screen<'a> {
    game: &'a mut TerminalSession,
    view: View,
    /// The piece that the mouse has picked up.
    held: Option<Square>,
    /// The square on which the button went down, until it comes up.
    pressed: Option<Square>,
    /// The path of a pawn that waits to be told what it becomes.
    promoting: Option<(Square, Square)>,
}

pub fn run(game: &mut TerminalSession, palette: Palette) -> Result<Parting> {
    let _restorer = Restorer;
    // The terminal's own `drop` prints, and so panics, once the line has hung up.
    let mut terminal = std::mem::ManuallyDrop::new(ratatui::try_init()?);
    execute!(stdout(), EnableMouseCapture)?;
    let events = listen(|| event::read().ok())?;
    let mut screen = Screen::new(game, palette);
    loop {
        screen.view.messages.extend(screen.game.session.take_news());
        let (marks, now) = (screen.marks(), screen.game.now());
        terminal.draw(|frame| screen.view.draw(frame, &screen.game.session, &marks, now))?;
        if screen.game.session.is_engines_turn() {
            screen.let_engine_play();
            continue;
        }
        let parting = match screen.game.wait(&events) {
            Waited::Input(Event::Key(key)) if is_control(key, 'l') => terminal.clear().map(|()| None)?,
            Waited::Input(Event::Key(key)) if key.kind != KeyEventKind::Release => screen.on_key(key),
            Waited::Input(Event::Mouse(mouse)) => screen.on_mouse(mouse),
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

/// The square to which a player would take the piece that makes `mv`.
fn landing(mv: Move) -> Square {
    let king_to = mv.castling_targets().0;
    if mv.is(MoveKind::Castle) && mv.from().distance(king_to) > 1 { king_to } else { mv.to() }
}

fn path_of(mv: Option<Move>) -> Bitboard {
    mv.into_iter().flat_map(|mv| [mv.from(), landing(mv)]).collect()
}

impl<'a> Screen<'a> {
    fn new(game: &'a mut TerminalSession, palette: Palette) -> Self {
        let flipped = game.session.setup().seats.white.level.is_some();
        let (typed, messages) = (String::new(), vec![WELCOME.into()]);
        let view = View { palette, flipped, typed, messages, scroll: 0, shows_help: false, board: None };
        Self { game, view, held: None, pressed: None, promoting: None }
    }

    fn let_engine_play(&mut self) {
        let session = &self.game.session;
        if session.time_left(session.position().turn(), self.game.now()).is_none_or(|time| time > PAUSES_ABOVE) {
            std::thread::sleep(REPLY_PAUSE);
        }
        self.game.let_engine_play();
    }

    fn moves_from(&self, from: Square) -> impl Iterator<Item = Move> + use<> {
        self.game.session.position().legal_moves().into_iter().filter(move |mv| mv.from() == from)
    }

    /// The pieces on offer to a promoting pawn, down the file from its last square.
    fn promotions(&self) -> Vec<(Square, Role)> {
        let Some((_, to)) = self.promoting else { return Vec::new() };
        let step = self.game.session.position().turn().fold_wb(-8, 8);
        (0..).zip(PROMOTIONS).filter_map(|(steps, role)| Some((to.offset(step * steps)?, role))).collect()
    }

    fn marks(&self) -> Marks {
        let session = &self.game.session;
        let last = session.arbiter().game().moves().last().copied().flatten();
        if session.is_over() || self.promoting.is_some() {
            let offered = self.promotions().into_iter().filter(|_| !session.is_over());
            let offered = offered.map(|(square, role)| (square, role.of(session.position().turn()))).collect();
            return Marks { last_move: path_of(last), offered, ..Marks::default() };
        }
        // Showing where a piece may go is help, which a tournament does not give.
        let helped = self.held.filter(|_| session.setup().rules == Rules::Casual);
        let targets = helped.into_iter().flat_map(|from| self.moves_from(from)).map(landing).collect();
        Marks { last_move: path_of(last), chosen: self.held, targets, offered: Vec::new() }
    }

    fn obey(&mut self, command: &Command) -> Option<Parting> {
        (self.held, self.promoting, self.view.scroll) = (None, None, 0);
        self.view.messages.clear();
        match command {
            Command::Help => self.view.shows_help = true,
            Command::Flip => self.view.flipped ^= true,
            Command::Pieces => {
                let position = self.game.session.position();
                self.view.messages.extend([Color::White, Color::Black].map(|color| list_pieces(position, color)));
            }
            Command::Board | Command::Moves => self.game.session.tell("Up and Down scroll the moves beside the board."),
            _ => return self.game.obey(command),
        }
        None
    }

    fn promote(&mut self, role: Role) -> Option<Parting> {
        let (from, to) = self.promoting?;
        self.obey(&Command::Move(format!("{from}{to}{}", role.char())))
    }

    fn on_key(&mut self, key: KeyEvent) -> Option<Parting> {
        if is_control(key, 'c') || is_control(key, 'd') {
            return Some(Parting::Quit);
        }
        if std::mem::take(&mut self.view.shows_help) {
            return None;
        }
        let is_over = self.game.session.is_over();
        let takes_one_key = is_over && self.view.typed.is_empty();
        match usual_code(key) {
            KeyCode::Enter => {
                let line = std::mem::take(&mut self.view.typed);
                return self.obey(&Command::parse(&line)?);
            }
            KeyCode::Char('u') if is_control(key, 'u') => self.view.typed.clear(),
            KeyCode::Char(_) if key.modifiers == KeyModifiers::CONTROL => {}
            KeyCode::Char('r') if takes_one_key => return self.obey(&Command::Review),
            KeyCode::Char('u') if takes_one_key => return self.obey(&Command::Undo),
            KeyCode::Char('q') if takes_one_key => return self.obey(&Command::Quit),
            KeyCode::Char('?') if self.view.typed.is_empty() => self.view.shows_help = true,
            KeyCode::Char(letter) if self.promoting.is_some() && !is_over => {
                return self.promote(Role::from_char(letter).filter(|role| PROMOTIONS.contains(role))?);
            }
            KeyCode::Char(letter) if self.view.typed.len() < MAX_TYPED => self.view.typed.push(letter),
            KeyCode::Backspace => drop(self.view.typed.pop()),
            KeyCode::Esc => (self.view.typed, self.held, self.promoting) = Default::default(),
            KeyCode::Up | KeyCode::PageUp => self.view.scroll += 1,
            KeyCode::Down | KeyCode::PageDown => self.view.scroll = self.view.scroll.saturating_sub(1),
            _ => {}
        }
        None
    }

    fn on_mouse(&mut self, mouse: MouseEvent) -> Option<Parting> {
        let square = self.view.board.and_then(|board| board.square_at((mouse.column, mouse.row).into()));
        let square = square.filter(|_| !self.game.session.is_over());
        match mouse.kind {
            MouseEventKind::Down(MouseButton::Left) => {
                (self.view.shows_help, self.pressed) = (false, square);
                return self.on_square(square?);
            }
            // The end of a drag.
            MouseEventKind::Up(MouseButton::Left) => {
                let from = self.pressed.take().filter(|&from| self.held == Some(from))?;
                return self.on_square(square.filter(|&to| to != from)?);
            }
            MouseEventKind::ScrollUp => self.view.scroll += 1,
            MouseEventKind::ScrollDown => self.view.scroll = self.view.scroll.saturating_sub(1),
            _ => {}
        }
        None
    }

    fn on_square(&mut self, square: Square) -> Option<Parting> {
        if self.promoting.is_some() {
            let chosen = self.promotions().into_iter().find(|&(at, _)| at == square);
            self.promoting = self.promoting.filter(|_| chosen.is_some());
            return self.promote(chosen?.1);
        }
        let session = &self.game.session;
        let (position, adjusting) = (session.position(), session.arbiter().is_adjusting());
        let (is_own, is_piece) =
            (position.by_color(position.turn()).contains(square), position.occupied().contains(square));
        let touches = is_piece && session.setup().rules == Rules::Tournament;
        let meant = self.held.and_then(|from| self.moves_from(from).find(|mv| mv.to() == square));
        match self.held {
            Some(from) if meant.is_some_and(|mv| mv.promotion().is_some()) => {
                (self.held, self.promoting) = (None, Some((from, square)));
                self.view.messages = vec!["Click one, or press q, r, b or n.".into()];
            }
            Some(from) if meant.is_some() || !is_own => return self.obey(&Command::Move(format!("{from}{square}"))),
            _ => {
                if touches {
                    self.obey(&Command::Touch(square));
                }
                self.held = (is_own && !adjusting).then_some(square);
            }
        }
        None
    }
}
