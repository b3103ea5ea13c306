//! One game in progress. It takes the players' commands, and collects what there is to tell them.

use std::time::Duration;

use shakmaty::Color;

use super::coach::Coach;
use super::opponent::Decision;
use super::typed::{self, Typed};
use super::words::clock_face;
use super::{Command, Opponent, Rules, Setup};
use crate::chess::clock::ChessClock;
use crate::chess::notation::{Letters, Record, move_number, result_text, side_name, write_san};
use crate::chess::rules::{Game, Move, Position};
use crate::tools::arbiter::{Arbiter, Refusal, Regulations};

pub struct Session {
    pub(super) setup: Setup,
    pub(super) arbiter: Arbiter,
    /// PGN's comment on each move. It holds the clock of the side that made it.
    pub(super) comments: Vec<String>,
    /// The saved game as it was resumed, for what someone else has added to it.
    pub(super) edited: Record,
    /// Those in which moves are typed.
    pub letters: Letters,
    pub(super) coach: Option<Coach>,
    news: Vec<String>,
    /// Whether the result has been told.
    concluded: bool,
}

/// Why a command did nothing, as a sentence.
pub(super) struct Refused(pub String);

impl From<Refusal> for Refused {
    fn from(refusal: Refusal) -> Self {
        Self(format!("Not allowed: {refusal}."))
    }
}

impl Session {
    /// A new game, with its clock paused.
    pub fn new(setup: Setup, start: Position) -> Self {
        let clock = setup.clock(&start);
        Self::under(setup, Arbiter::new(Game::starting_at(start), clock, Regulations::default()))
    }

    pub(super) fn under(setup: Setup, arbiter: Arbiter) -> Self {
        Self {
            setup,
            arbiter,
            comments: Vec::new(),
            edited: Record::default(),
            letters: Letters::default(),
            coach: None,
            news: Vec::new(),
            concluded: false,
        }
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    pub fn arbiter(&self) -> &Arbiter {
        &self.arbiter
    }

    pub fn position(&self) -> &Position {
        self.arbiter.game().position()
    }

    pub fn is_over(&self) -> bool {
        self.arbiter.ruling().is_some()
    }

    /// "White wins by checkmate (Article 5.1.1). 1-0"
    pub fn outcome(&self) -> Option<String> {
        self.arbiter.ruling().map(|ruling| format!("{ruling}. {}", result_text(ruling.winner)))
    }

    pub fn is_engines_turn(&self) -> bool {
        !self.is_over() && !self.awaits_answer() && self.setup.seats[self.position().turn()].level.is_some()
    }

    /// The person who gives commands: the only one, or of two the one to move.
    pub(super) fn speaker(&self) -> Color {
        let side = self.position().turn();
        if self.setup.seats[side].level.is_none() { side } else { !side }
    }

    pub fn time_left(&self, color: Color, now: Duration) -> Option<Duration> {
        self.arbiter.clock().map(|clock| clock.remaining(color, now))
    }

    /// "White 4:58, Black 5:03"
    pub fn clocks(&self, now: Duration) -> Option<String> {
        let face = |color| self.time_left(color, now).map(clock_face);
        Some(format!("White {}, Black {}", face(Color::White)?, face(Color::Black)?))
    }

    /// What has happened since this was last asked, in sentences.
    pub fn take_news(&mut self) -> Vec<String> {
        std::mem::take(&mut self.news)
    }

    pub fn tell(&mut self, sentence: impl Into<String>) {
        self.news.push(sentence.into());
    }

    /// Starts the clock, and recalls what binds the player of a resumed game.
    pub fn begin(&mut self, now: Duration) {
        self.arbiter.start_clock(now);
        let notes = self.arbiter.notes();
        for color in Color::ALL {
            if notes.has_erred[color] {
                self.tell(format!("{} has made one illegal move; a second loses.", side_name(color)));
            }
            if notes.offers[color] {
                self.tell(format!("{}'s draw offer stands.", side_name(color)));
            }
        }
        self.tell_obligation();
    }

    /// Looks at the flag, and tells the result once there is one.
    pub fn tick(&mut self, now: Duration) {
        let _ = self.arbiter.check_flag(now);
        self.news.extend(self.outcome().filter(|_| !self.concluded));
        self.concluded = self.is_over();
    }

    /// Carries out a command of the speaker's. Those that only change the view are the front end's, and do nothing.
    pub fn obey(&mut self, command: &Command, opponent: &mut Opponent, now: Duration) {
        self.tick(now);
        if let Err(Refused(why)) = self.try_to_obey(command, opponent, now) {
            self.tell(why);
        }
        self.tick(now);
    }

    fn try_to_obey(&mut self, command: &Command, opponent: &mut Opponent, now: Duration) -> Result<(), Refused> {
        match command {
            Command::Undo => return self.undo(now),
            Command::Coach => return self.toggle_coach(now),
            _ if self.awaits_answer() => return self.answer_coach(command, now),
            _ => {}
        }
        self.arbiter.check_flag(now)?;
        if self.is_engines_turn() {
            return Err(Refusal::NotYourMove.into());
        }
        match command {
            Command::Move(text) => self.attempt(text, now),
            Command::Touch(square) => self.touch(*square, now),
            Command::Adjust(square) => self.adjust(*square, now),
            Command::Draw => self.offer(opponent, now),
            Command::Accept => self.accept(now),
            Command::Decline => self.decline(),
            Command::Claim(announced) => self.claim(announced.as_deref(), opponent, now),
            Command::Resign => Ok(self.arbiter.resign(self.speaker(), now)?),
            Command::Hint => self.hint(opponent),
            _ => Ok(()),
        }
    }

    /// Has the engine take its turn, if it is its turn. `now` is read once it has thought.
    pub fn let_engine_play(&mut self, opponent: &mut Opponent, now: impl Fn() -> Duration) {
        let side = self.position().turn();
        let Some(level) = self.setup.seats[side].level.filter(|_| self.is_engines_turn()) else { return };
        // Only its flag can stop it, and `tick` tells of that.
        match opponent.decide(&self.arbiter, level, self.setup.seed) {
            Decision::Move(mv) => drop(self.play(mv, now())),
            Decision::Claim(claim, announced) => {
                let by = announced.map_or(String::new(), |mv| format!(", announcing {}", self.numbered(mv)));
                if self.arbiter.claim(claim, announced, now()).is_ok() {
                    self.tell(format!("{} claims a draw{by}.", side_name(side)));
                }
            }
        }
        self.tick(now());
    }

    /// "12... Nf6"
    pub(super) fn numbered(&self, mv: Move) -> String {
        format!("{} {}", move_number(self.position()), write_san(self.position(), mv))
    }

    fn attempt(&mut self, text: &str, now: Duration) -> Result<(), Refused> {
        match typed::read(self.position(), text, &self.letters) {
            Typed::Legal(mv) => self.play(mv, now).map(|()| self.consult_coach(now)),
            Typed::Slip(why) => Err(Refused(why)),
            Typed::Illegal { why, .. } if self.setup.rules == Rules::Casual => {
                Err(Refused(format!("{text:.20} is illegal: {why}. Try again.")))
            }
            Typed::Illegal { why, path } => {
                let (offender, before) = (self.position().turn(), self.arbiter.game().clone());
                self.arbiter.illegal_move(path, now)?;
                self.tell(format!("{text:.20} is illegal: {why}."));
                if !self.is_over() || self.arbiter.game().plies() > before.plies() {
                    self.tell(format!("{}A second illegal move loses (Article 7.5.5).", self.penalty(offender)));
                }
                match self.arbiter.game().moves().get(before.plies()) {
                    Some(&Some(queening)) => self.record(before.position(), queening, now),
                    _ => self.tell_obligation(),
                }
                Ok(())
            }
        }
    }

    /// "Black gains 1:00. ", if there is a clock.
    pub(super) fn penalty(&self, offender: Color) -> String {
        let time = self.setup.control.as_ref().map(|control| clock_face(control.class().penalty()));
        time.map_or(String::new(), |time| format!("{} gains {time}. ", side_name(!offender)))
    }

    fn play(&mut self, mv: Move, now: Duration) -> Result<(), Refused> {
        let before = self.position().clone();
        match self.arbiter.play(mv, now) {
            Err(Refusal::Obliged) => {
                let obligation = self.obligation().unwrap_or_default();
                return Err(Refused(format!("{} is not allowed. {obligation}", write_san(&before, mv))));
            }
            played => played?,
        }
        self.record(&before, mv, now);
        Ok(())
    }

    /// Writes down and tells of the move that has just been played from `before`.
    fn record(&mut self, before: &Position, mv: Move, now: Duration) {
        let time = self.time_left(before.turn(), now);
        self.comments.push(time.map(ChessClock::write_comment).unwrap_or_default());
        let check = if self.position().in_check() && !self.is_over() { ", check" } else { "" };
        self.tell(format!(
            "{} plays {} {}{check}.",
            side_name(before.turn()),
            move_number(before),
            write_san(before, mv)
        ));
        // In a tournament, nobody points out a claim.
        let may_claim = !self.is_over() && !self.is_engines_turn() && !self.arbiter.valid_claims(None).is_empty();
        if may_claim && self.setup.rules == Rules::Casual {
            self.tell(format!("{} may claim a draw: type claim.", side_name(self.speaker())));
        }
    }
}
