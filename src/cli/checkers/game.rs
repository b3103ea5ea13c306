//! Checkers on the terminal's board: what is shown, and what clicks and lines do.

use shakmaty::{Bitboard, Color, Square};

use crate::cli::terminal_game::{self, Figure, Marks, Parting, Player, Request, Scene};
use crate::tools::checkers::{DARK, Game, LIGHT, Move, Strength, read_move, read_path, side_name};
use crate::tools::play::Command;

pub struct CheckersGame {
    game: Game,
    /// The piece that the mouse has picked up, and the squares that it has jumped to so far.
    path: Vec<Square>,
    news: Vec<String>,
}

fn figure(color: Color, is_king: bool) -> Figure {
    let letter = color.fold_wb('o', 'x');
    let (symbol, letter) = if is_king { ('♚', letter.to_ascii_uppercase()) } else { ('●', letter) };
    Figure { color, symbol, letter }
}

impl CheckersGame {
    pub fn new(game: Game) -> Self {
        let mut new = Self { game, path: Vec::new(), news: Vec::new() };
        new.tell_duty();
        new
    }

    fn tell(&mut self, sentence: impl Into<String>) {
        self.news.push(sentence.into());
    }

    /// Newcomers do not expect that a capture is compulsory.
    fn tell_duty(&mut self) {
        let side = self.game.position().turn;
        if self.game.seats[side].strength.is_none() && self.capturers().any() {
            self.tell(format!("{} must capture.", side_name(side)));
        }
    }

    fn capturers(&self) -> Bitboard {
        self.game.position().moves().iter().filter(|mv| mv.captured.any()).map(Move::from).collect()
    }

    fn pick_up(&mut self, square: Square) {
        self.path = vec![square];
        if self.next_squares(&self.path).is_empty() {
            let duty = format!("{} must capture", side_name(self.game.position().turn));
            let why = if self.capturers().any() { &duty } else { "its way is blocked" };
            self.tell(format!("The piece on {square} cannot move: {why}."));
        }
    }

    fn play(&mut self, mv: Move) {
        let position = self.game.position();
        let crowned = if position.crowns(&mv) { ", and is crowned" } else { "" };
        self.tell(format!("{} plays {mv}{crowned}.", side_name(position.turn)));
        self.game.push(mv);
        match self.game.outcome() {
            Some(outcome) => self.tell(outcome),
            None => self.tell_duty(),
        }
    }

    fn attempt(&mut self, path: &[Square]) {
        match read_move(self.game.position(), path) {
            Ok(mv) => self.play(mv),
            Err(why) => self.tell(format!("That cannot be played: {why}. Try again.")),
        }
    }

    fn undo(&mut self) {
        let undone = match self.game.resigned.take() {
            Some(_) => Some("The resignation".to_owned()),
            None => self.game.take_back().map(|mv| mv.to_string()),
        };
        self.tell(undone.map_or("There is no move to take back.".into(), |undone| format!("{undone} is taken back.")));
        self.tell_duty();
    }

    fn list_pieces(&self, side: Color) -> String {
        let position = self.game.position();
        let name = |square| format!("{}{square}", if position.kings.contains(square) { "king " } else { "" });
        let pieces: Vec<String> = position.pieces[side].into_iter().map(name).collect();
        format!("{}: {}.", side_name(side), if pieces.is_empty() { "none".into() } else { pieces.join(", ") })
    }

    /// The squares to which a piece that has come along `path` may go next.
    fn next_squares(&self, path: &[Square]) -> Vec<Square> {
        let moves = self.game.position().moves();
        let begun = moves.iter().filter(|mv| !path.is_empty() && mv.path.starts_with(path));
        begun.filter_map(|mv| mv.path.get(path.len()).copied()).collect()
    }

    fn player(&self, side: Color) -> Player {
        let (game, seat) = (&self.game, &self.game.seats[side]);
        let own_moves = game.positions().iter().zip(game.moves()).filter(|(position, _)| position.turn == side);
        let captives = own_moves.flat_map(|(position, mv)| {
            mv.captured.into_iter().map(move |square| figure(!side, position.kings.contains(square)))
        });
        Player {
            side: side_name(side),
            name: seat.name.clone(),
            is_computer: seat.strength.is_some(),
            is_to_move: side == game.position().turn && game.ending().is_none(),
            clock: None,
            captives: captives.collect(),
        }
    }
}

impl terminal_game::Game for CheckersGame {
    const COMMAND: &str = "checkers";
    const EXTENSION: &str = "pdn";
    const HELP: &[(&str, &str)] = &[
        ("c3-d4, c3xe5xg7, 11-15", "make a move, by the squares' names or numbers"),
        ("hint, undo", "suggest a move, or take yours back"),
        ("resign", "give up the game"),
        ("board, pieces", "show the position (x is Dark, o Light), or list it"),
        ("moves", "show the moves so far"),
        ("flip", "turn the board round"),
        ("quit", "save the game and leave"),
    ];
    const MOUSE_NOTE: &str = "For several jumps, click each square that the piece lands on.";
    const RULES: &[&str] = &[
        "A piece moves one square diagonally forward, and a king either way.",
        "It captures by jumping over a piece to the empty square beyond.",
        "You must capture if you can, and go on with the same piece while it can.",
        "A piece that reaches the far row is crowned, which ends the turn.",
        "A side with no piece or no move loses. A position that comes up three times",
        "is a draw, and so are 40 moves each by kings alone with no capture.",
    ];

    fn scene(&self) -> Scene {
        let position = self.game.position();
        let mut figures = Square::ALL
            .map(|square| position.side_on(square).map(|side| figure(side, position.kings.contains(square))));
        if let [from, .., at] = self.path[..] {
            figures.swap(from as usize, at as usize);
        }
        let marks = Marks {
            last_move: self.game.moves().last().into_iter().flat_map(|mv| mv.path.clone()).collect(),
            held: self.path.last().copied(),
            targets: self.next_squares(&self.path).into_iter().collect(),
            offered: if self.path.len() < 2 && self.game.ending().is_none() {
                self.capturers()
            } else {
                Bitboard::EMPTY
            },
            check: None,
        };
        Scene {
            title: "Checkers".into(),
            figures,
            marks,
            players: [DARK, LIGHT].map(|side| self.player(side)),
            score_sheet: self.game.score_sheet(Move::to_string),
            question: None,
            keys: match self.game.ending() {
                Some(_) => "Press u to take your last move back, or q to quit",
                None => "Type or click a move. Or type: hint, undo, resign, flip, help, quit",
            },
        }
    }

    fn take_news(&mut self) -> Vec<String> {
        std::mem::take(&mut self.news)
    }

    fn example(&self) -> &'static str {
        if self.game.seats[DARK].strength.is_some() { "f6-e5" } else { "c3-d4" }
    }

    fn on_line(&mut self, line: &str) -> Option<Request> {
        self.path.clear();
        match Command::parse(line)? {
            Command::Help => return Some(Request::Help),
            Command::Move(text) if text.eq_ignore_ascii_case("rules") => return Some(Request::Help),
            Command::Board => return Some(Request::Board),
            Command::Moves => return Some(Request::Moves),
            Command::Flip => return Some(Request::Flip),
            Command::Quit => return Some(Request::Leave(Parting::Quit)),
            Command::Pieces => self.news.extend([DARK, LIGHT].map(|side| self.list_pieces(side))),
            Command::Undo => self.undo(),
            _ if self.game.ending().is_some() => self.tell("The game is over."),
            Command::Hint => self.tell(format!("Hint: {}.", self.game.best_move(Strength::MAX)?)),
            Command::Resign => {
                self.game.resigned = Some(self.game.position().turn);
                self.news.extend(self.game.outcome());
            }
            Command::Move(text) if let Some(path) = read_path(&text) => self.attempt(&path),
            _ => self.tell(format!("\"{:.20}\" is not a move or a command. Type help for a list.", line.trim())),
        }
        None
    }

    fn on_click(&mut self, square: Square) {
        let position = *self.game.position();
        let path = [&self.path[..], &[square]].concat();
        let goes_on = self.next_squares(&self.path).contains(&square);
        if goes_on && !self.next_squares(&path).is_empty() {
            self.tell("The piece must go on capturing: click its next square.");
            self.path = path;
        } else if !goes_on && position.pieces[position.turn].contains(square) {
            self.pick_up(square);
        } else if !self.path.is_empty() {
            self.path.clear();
            self.attempt(&path);
        }
    }

    fn let_go(&mut self) {
        self.path.clear();
    }

    fn is_shortcut(&self, key: char) -> bool {
        self.game.ending().is_some() && "uq".contains(key)
    }

    fn is_computers_turn(&self) -> bool {
        self.game.seats[self.game.position().turn].strength.is_some() && self.game.ending().is_none()
    }

    fn let_computer_play(&mut self) {
        if let Some(mv) =
            self.game.seats[self.game.position().turn].strength.and_then(|level| self.game.best_move(level))
        {
            self.play(mv);
        }
    }

    fn plies(&self) -> usize {
        self.game.moves().len()
    }

    fn outcome(&self) -> Option<String> {
        self.game.outcome()
    }

    fn record(&self) -> String {
        self.game.to_pdn()
    }
}
