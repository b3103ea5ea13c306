//! Chess on the terminal's board: what is shown, and what clicks and lines do.

use std::time::{Duration, Instant};

use shakmaty::{Color, Piece, Role, Square};

use crate::chess::notation::{role_name, side_name};
use crate::chess::rules::{Move, MoveKind};
use crate::cli::terminal_game::{Figure, Game, Marks, Parting, Player, Request, Scene};
use crate::tools::play::{Command, HELP, Opponent, Rules, Session, captured_by, clock_face, list_pieces, score_sheet};

/// With less than this on its clock, the engine moves with no pause.
const SHORT_OF_TIME: Duration = Duration::from_secs(30);
const PROMOTIONS: [Role; 4] = [Role::Queen, Role::Rook, Role::Bishop, Role::Knight];

pub struct ChessGame {
    session: Session,
    opponent: Opponent,
    began: Instant,
    /// The piece that the mouse has picked up.
    held: Option<Square>,
    /// The path of a pawn that waits to be told what it becomes.
    promoting: Option<(Square, Square)>,
}

fn figure(piece: Piece) -> Figure {
    let symbol = ['♟', '♞', '♝', '♜', '♛', '♚'][piece.role as usize - 1];
    Figure { color: piece.color, symbol, letter: piece.char() }
}

/// The square to which a player would take the piece that makes `mv`.
fn landing(mv: Move) -> Square {
    let king_to = mv.castling_targets().0;
    if mv.is(MoveKind::Castle) && mv.from().distance(king_to) > 1 { king_to } else { mv.to() }
}

impl ChessGame {
    /// Starts the clock.
    pub fn new(mut session: Session, opponent: Opponent) -> Self {
        session.begin(Duration::ZERO);
        Self { session, opponent, began: Instant::now(), held: None, promoting: None }
    }

    fn now(&self) -> Duration {
        self.began.elapsed()
    }

    pub fn obey(&mut self, command: &Command) {
        self.let_go();
        self.session.obey(command, &mut self.opponent, self.began.elapsed());
    }

    fn moves_from(&self, from: Square) -> impl Iterator<Item = Move> + use<> {
        self.session.position().legal_moves().into_iter().filter(move |mv| mv.from() == from)
    }

    /// The pieces on offer to a promoting pawn, down the file from its last square.
    fn promotions(&self) -> Vec<(Square, Role)> {
        let Some((_, to)) = self.promoting else { return Vec::new() };
        let step = self.session.position().turn().fold_wb(-8, 8);
        (0..).zip(PROMOTIONS).filter_map(|(steps, role)| Some((to.offset(step * steps)?, role))).collect()
    }

    /// The promotion that `line` asks for, by a piece's letter or its name.
    fn promotion_named(&self, line: &str) -> Option<Command> {
        let word = line.trim().to_lowercase();
        let capital = word.to_uppercase();
        let letter = self.session.letters.translate(&capital).unwrap_or(capital.as_str().into());
        let is_named = |role: &Role| word == role_name(*role) || letter == role.upper_char().to_string();
        self.promotion_to(PROMOTIONS.into_iter().find(is_named)?)
    }

    fn promotion_to(&self, role: Role) -> Option<Command> {
        self.promoting.map(|(from, to)| Command::Move(format!("{from}{to}{}", role.char())))
    }

    fn marks(&self) -> Marks {
        let (position, last) = (self.session.position(), self.session.arbiter().game().moves().last());
        // Showing where a piece may go is help, which a tournament does not give.
        let helped = self.held.filter(|_| self.session.setup().rules == Rules::Casual);
        Marks {
            last_move: last.into_iter().flatten().flat_map(|&mv| [mv.from(), landing(mv)]).collect(),
            held: self.held,
            targets: helped.into_iter().flat_map(|from| self.moves_from(from)).map(landing).collect(),
            offered: self.promotions().into_iter().map(|(square, _)| square).collect(),
            check: position.in_check().then(|| position.king(position.turn())),
        }
    }

    fn player(&self, color: Color) -> Player {
        let (session, seat) = (&self.session, &self.session.setup().seats[color]);
        let captives = captured_by(session.arbiter().game(), color).into_iter();
        Player {
            side: side_name(color),
            name: seat.name.clone(),
            is_computer: seat.level.is_some(),
            is_to_move: color == session.position().turn() && !session.is_over(),
            clock: session.time_left(color, self.now()).map(clock_face),
            captives: captives.map(|role| figure(role.of(!color))).collect(),
        }
    }

    fn keys(&self) -> &'static str {
        match (self.session.is_over(), self.session.setup().rules) {
            (true, Rules::Casual) => "Press r to review it, u to take your last move back, or q to quit",
            (true, Rules::Tournament) => "Press r to review it, or q to quit",
            _ if self.session.awaits_answer() => "Yes takes your move back, and no keeps it. The clocks wait",
            (false, Rules::Casual) => "Type or click a move. Or type: hint, undo, coach, draw, resign, help, quit",
            (false, Rules::Tournament) => {
                "Type or click a move. Or type: adjust, draw, claim, resign, flip, help, quit"
            }
        }
    }
}

impl Game for ChessGame {
    const COMMAND: &str = "play";
    const EXTENSION: &str = "pgn";
    const HELP: &[(&str, &str)] = &HELP;
    const MOUSE_NOTE: &str = "To castle, move the king two squares, or onto its rook.";

    fn scene(&self) -> Scene {
        let position = self.session.position();
        let mut figures = Square::ALL.map(|square| position.piece_at(square).map(figure));
        for (square, role) in self.promotions() {
            figures[square as usize] = Some(figure(role.of(position.turn())));
        }
        Scene {
            title: self.session.setup().describe(),
            figures,
            marks: self.marks(),
            players: [Color::White, Color::Black].map(|color| self.player(color)),
            score_sheet: score_sheet(self.session.arbiter().game()),
            question: match self.promoting {
                Some(_) => Some("Promote to which piece?"),
                None => self.session.awaits_answer().then_some("Take it back? Type yes or no."),
            },
            keys: self.keys(),
        }
    }

    fn take_news(&mut self) -> Vec<String> {
        self.session.take_news()
    }

    fn example(&self) -> &'static str {
        if self.session.setup().seats.white.level.is_some() { "e5 or g8f6" } else { "e4 or g1f3" }
    }

    fn on_line(&mut self, line: &str) -> Option<Request> {
        let command = self.promotion_named(line).or_else(|| Command::parse(line))?;
        self.let_go();
        match command {
            Command::Help => return Some(Request::Help),
            Command::Board => return Some(Request::Board),
            Command::Moves => return Some(Request::Moves),
            Command::Flip => return Some(Request::Flip),
            Command::Quit => return Some(Request::Leave(Parting::Quit)),
            Command::Review if self.session.is_over() => return Some(Request::Leave(Parting::Review)),
            Command::Review => self.session.tell("The review comes when the game is over."),
            Command::Pieces => {
                for color in Color::ALL {
                    self.session.tell(list_pieces(self.session.position(), color));
                }
            }
            Command::Clock => {
                let clocks = self.session.clocks(self.now());
                self.session.tell(format!("{}.", clocks.as_deref().unwrap_or("This game has no clock")));
            }
            command => self.obey(&command),
        }
        None
    }

    fn on_click(&mut self, square: Square) {
        if self.session.awaits_answer() {
            return;
        } else if self.promoting.is_some() {
            let chosen = self.promotions().into_iter().find(|&(at, _)| at == square);
            return match chosen.and_then(|(_, role)| self.promotion_to(role)) {
                Some(command) => self.obey(&command),
                None => self.let_go(),
            };
        }
        let (position, adjusting) = (self.session.position(), self.session.arbiter().is_adjusting());
        let is_own = position.by_color(position.turn()).contains(square);
        let touches = position.occupied().contains(square) && self.session.setup().rules == Rules::Tournament;
        let meant = self.held.and_then(|from| self.moves_from(from).find(|mv| mv.to() == square));
        match self.held {
            Some(from) if meant.is_some_and(|mv| mv.promotion().is_some()) => {
                (self.held, self.promoting) = (None, Some((from, square)));
                self.session.tell("Click one, or type its letter and press Enter.");
            }
            Some(from) if meant.is_some() || !is_own => self.obey(&Command::Move(format!("{from}{square}"))),
            _ => {
                if touches {
                    self.obey(&Command::Touch(square));
                }
                self.held = (is_own && !adjusting).then_some(square);
            }
        }
    }

    fn let_go(&mut self) {
        (self.held, self.promoting) = (None, None);
    }

    fn is_shortcut(&self, key: char) -> bool {
        self.session.is_over() && "ruq".contains(key)
    }

    fn tick(&mut self) {
        self.session.tick(self.now());
        if self.session.is_over() {
            self.let_go();
        }
    }

    fn is_computers_turn(&self) -> bool {
        self.session.is_engines_turn()
    }

    fn is_short_of_time(&self) -> bool {
        self.session.time_left(self.session.position().turn(), self.now()).is_some_and(|time| time <= SHORT_OF_TIME)
    }

    fn let_computer_play(&mut self) {
        self.session.let_engine_play(&mut self.opponent, || self.began.elapsed());
    }

    fn plies(&self) -> usize {
        self.session.arbiter().game().plies()
    }

    fn outcome(&self) -> Option<String> {
        self.session.outcome()
    }

    fn record(&self) -> String {
        self.session.to_pgn(self.now())
    }
}
