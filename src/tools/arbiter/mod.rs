//! A game under tournament rules: the FIDE Laws of 2023, as `docs/laws.md` lists them. Time is passed in.

mod judgement;
mod ruling;
#[cfg(test)]
mod tests;
mod touch;

use std::time::Duration;

use shakmaty::{ByColor, Color, Role, Square};

pub use self::judgement::Judgement;
pub use self::ruling::{Reason, Ruling, Termination};
use crate::chess::clock::ChessClock;
use crate::chess::rules::{CanMate, Claim, Effort, Game, Move, MoveList};

/// What the Laws leave to the organiser.
#[derive(Clone, Copy, Debug)]
pub struct Regulations {
    /// What the opponent gains for an illegal move or a wrong claim. `None` takes it from the clock's class.
    pub penalty: Option<Duration>,
    /// The first move at which a draw may be agreed. `None` forbids agreement.
    pub agreement_from_move: Option<u32>,
    /// How far a clock may overrun, to allow for the pipe between two programs.
    pub margin: Duration,
    /// Spent on "can the opponent mate?" when a result hangs on it.
    pub effort: Effort,
}

impl Default for Regulations {
    fn default() -> Self {
        Self { penalty: None, agreement_from_move: Some(1), margin: Duration::ZERO, effort: Effort::DEFAULT }
    }
}

/// Why the arbiter does not allow something. A refusal costs nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("the game is over")]
    GameOver,
    #[error("only the player to move may do that")]
    NotYourMove,
    #[error("there is no piece on that square")]
    EmptySquare,
    #[error("that move is not legal")]
    Illegal,
    #[error("a touched piece or an announced move obliges another move")]
    Obliged,
    #[error("a player who has touched a piece cannot claim a draw on this move")]
    ClaimForfeited,
    #[error("no draw is on offer")]
    NoOffer,
    #[error("a draw cannot be agreed at this stage")]
    NoAgreement,
}

/// What the player to move has committed to.
#[derive(Clone, Debug, Default)]
struct Turn {
    touched: Vec<Square>,
    /// A move announced in a claim, or a pawn's move to the last rank with no piece named.
    bound: Option<Move>,
    /// Whether "I adjust" covers the next touch.
    adjusting: bool,
}

/// What the arbiter knows that neither the moves nor the clock show. An adjourned game resumes with it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Notes {
    /// Who has made an illegal move.
    pub has_erred: ByColor<bool>,
    /// Whose draw offer stands.
    pub offers: ByColor<bool>,
    /// The pieces that the player to move has touched, in order.
    pub touched: Vec<Square>,
    /// The legal move that the player to move has announced.
    pub bound: Option<Move>,
}

#[derive(Clone, Debug)]
pub struct Arbiter {
    game: Game,
    clock: Option<ChessClock>,
    regulations: Regulations,
    turn: Turn,
    offers: ByColor<bool>,
    has_erred: ByColor<bool>,
    ruling: Option<Ruling>,
}

impl Arbiter {
    /// Takes over `game` at its last position. The clock must be set to run for the player to move.
    pub fn new(game: Game, clock: Option<ChessClock>, regulations: Regulations) -> Self {
        let (turn, offers, has_erred) = Default::default();
        let mut arbiter = Self { game, clock, regulations, turn, offers, has_erred, ruling: None };
        arbiter.examine_board();
        arbiter
    }

    /// Takes over where the arbiter that made `notes` left off.
    pub fn with_notes(self, Notes { has_erred, offers, touched, bound }: Notes) -> Self {
        Self { has_erred, offers, turn: Turn { touched, bound, adjusting: false }, ..self }
    }

    pub fn notes(&self) -> Notes {
        let Turn { touched, bound, .. } = self.turn.clone();
        Notes { has_erred: self.has_erred, offers: self.offers, touched, bound }
    }

    /// Whether "I adjust" has been said, and covers the next touch.
    pub fn is_adjusting(&self) -> bool {
        self.turn.adjusting
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn clock(&self) -> Option<&ChessClock> {
        self.clock.as_ref()
    }

    /// The result, once the game is over.
    pub fn ruling(&self) -> Option<&Ruling> {
        self.ruling.as_ref()
    }

    fn side_to_move(&self) -> Color {
        self.game.position().turn()
    }

    pub fn start_clock(&mut self, now: Duration) {
        if let (Some(clock), None) = (&mut self.clock, &self.ruling) {
            clock.start(now);
        }
    }

    pub fn pause_clock(&mut self, now: Duration) {
        if let Some(clock) = &mut self.clock {
            clock.pause(now);
        }
    }

    /// Ends the game if the side to move's flag has fallen. Every act of a player looks at the flag first.
    pub fn check_flag(&mut self, now: Duration) -> Result<(), Refusal> {
        if self.ruling.is_none()
            && self.clock.as_ref().is_some_and(|clock| clock.has_flagged(now, self.regulations.margin))
        {
            self.lose(self.side_to_move(), Reason::FlagFall, now);
        }
        if self.ruling.is_some() { Err(Refusal::GameOver) } else { Ok(()) }
    }

    /// The side to move has overstepped a limit that no chess clock keeps, such as a fixed time a move.
    pub fn declare_flag_fall(&mut self, now: Duration) {
        if self.ruling.is_none() {
            self.lose(self.side_to_move(), Reason::FlagFall, now);
        }
    }

    /// "I adjust": the next piece that `player` touches need not move.
    pub fn adjust(&mut self, player: Color, now: Duration) -> Result<(), Refusal> {
        self.check_flag(now)?;
        if player != self.side_to_move() {
            return Err(Refusal::NotYourMove);
        }
        self.turn.adjusting = true;
        Ok(())
    }

    /// The player to move touches a piece. That also declines a draw offer.
    pub fn touch(&mut self, square: Square, now: Duration) -> Result<(), Refusal> {
        self.check_flag(now)?;
        self.game.position().role_at(square).ok_or(Refusal::EmptySquare)?;
        if !std::mem::take(&mut self.turn.adjusting) && !self.turn.touched.contains(&square) {
            self.turn.touched.push(square);
            self.decline_draw(self.side_to_move());
        }
        Ok(())
    }

    /// The legal moves that touch-move and any announcement leave to the player to move.
    pub fn permitted_moves(&self) -> MoveList {
        self.turn.bound.map_or_else(
            || touch::permitted_moves(self.game.position(), &self.turn.touched),
            |mv| [mv].into_iter().collect(),
        )
    }

    /// Makes a move and presses the clock.
    pub fn play(&mut self, mv: Move, now: Duration) -> Result<(), Refusal> {
        self.check_flag(now)?;
        if !self.permitted_moves().contains(&mv) {
            return Err(if self.game.position().is_legal(mv) { Refusal::Obliged } else { Refusal::Illegal });
        }
        self.decline_draw(self.side_to_move());
        self.game.push(mv);
        self.turn = Turn::default();
        if let Some(clock) = &mut self.clock {
            clock.press(now);
        }
        self.examine_board();
        if self.ruling.is_some() {
            self.pause_clock(now);
        }
        Ok(())
    }

    /// The side to move completed an illegal move from `path.0` to `path.1`, or with `None` pressed the clock without
    /// moving.
    /// The position stands, the pieces handled count as touched, and the press earns no increment.
    pub fn illegal_move(&mut self, path: Option<(Square, Square)>, now: Duration) -> Result<(), Refusal> {
        self.check_flag(now)?;
        let (side, position) = (self.side_to_move(), self.game.position().clone());
        if std::mem::replace(&mut self.has_erred[side], true) {
            self.lose(side, Reason::SecondIllegalMove, now);
            return Ok(());
        }
        self.penalise(side);
        let Some((from, to)) = path else { return Ok(()) };
        self.turn.adjusting = false;
        // A king that steps two squares along its rank was castling, and has taken the rook in hand too.
        let rooks = position.pieces(side, Role::Rook) & side.backrank();
        let castling = from == position.king(side) && from.rank() == to.rank() && from.distance(to) == 2;
        let rook = castling.then(|| if from < to { rooks.last() } else { rooks.first() }).flatten();
        for square in [from, rook.unwrap_or(to)].into_iter().filter(|&square| position.occupied().contains(square)) {
            self.touch(square, now)?;
        }
        // 7.5.2: a pawn left on the last rank becomes a queen.
        let queening = self
            .permitted_moves()
            .into_iter()
            .find(|mv| (mv.from(), mv.to(), mv.promotion()) == (from, to, Some(Role::Queen)));
        let Some(mv) = queening else { return Ok(()) };
        self.play(mv, now)?;
        if let Some(clock) = &mut self.clock {
            clock.take_back_increment(side);
        }
        Ok(())
    }

    /// The claims that would succeed now, or after the `announced` move.
    pub fn valid_claims(&self, announced: Option<Move>) -> Vec<Claim> {
        let Some(mv) = announced else { return self.game.claims() };
        let mut game = self.game.clone();
        game.push(mv);
        game.claims()
    }

    /// The side to move claims a draw, perhaps by a move that it announces. Returns whether the claim was right.
    /// After a wrong one the announced move must be played, and the claim stands as a draw offer.
    pub fn claim(&mut self, claim: Claim, announced: Option<Move>, now: Duration) -> Result<bool, Refusal> {
        self.check_flag(now)?;
        if !self.turn.touched.is_empty() {
            return Err(Refusal::ClaimForfeited);
        }
        if self.turn.bound.is_some() && announced.is_some() && announced != self.turn.bound {
            return Err(Refusal::Obliged);
        }
        let legal = announced.filter(|&mv| self.game.position().is_legal(mv));
        // The announced move is not played, so it makes no difference if it would have mated.
        let right = self.valid_claims(None).contains(&claim) || self.valid_claims(legal).contains(&claim);
        if right {
            self.end(None, Reason::Claimed(claim), now);
        } else {
            let side = self.side_to_move();
            self.penalise(side);
            self.offers[side] = true;
            self.turn.bound = legal.or(self.turn.bound);
            // An announced move that is illegal still binds its piece.
            self.turn.touched.extend(announced.filter(|_| legal.is_none()).map(Move::from));
        }
        Ok(right)
    }

    /// An offer cannot be withdrawn. It stands until the opponent declines it, touches a piece or moves.
    pub fn offer_draw(&mut self, player: Color, now: Duration) -> Result<(), Refusal> {
        self.check_flag(now)?;
        self.offers[player] = true;
        Ok(())
    }

    pub fn decline_draw(&mut self, player: Color) {
        self.offers[!player] = false;
    }

    pub fn accept_draw(&mut self, player: Color, now: Duration) -> Result<(), Refusal> {
        self.check_flag(now)?;
        let move_number = self.game.position().fullmoves();
        if !self.offers[!player] {
            return Err(Refusal::NoOffer);
        }
        let both_have_moved = move_number > 1;
        if !both_have_moved || self.regulations.agreement_from_move.is_none_or(|first| move_number < first) {
            return Err(Refusal::NoAgreement);
        }
        self.end(None, Reason::Agreement, now);
        Ok(())
    }

    pub fn resign(&mut self, player: Color, now: Duration) -> Result<(), Refusal> {
        self.check_flag(now)?;
        self.lose(player, Reason::Resignation, now);
        Ok(())
    }

    /// Looks for what ends a game by itself, in the Laws' order. It runs after every move, so it looks only quickly
    /// for a dead position. One that it misses still cannot be won: `lose` asks again with full effort.
    fn examine_board(&mut self) {
        let reason = match self.game.ending().map(Reason::from) {
            Some(reason @ (Reason::Checkmate | Reason::Stalemate)) => Some(reason),
            _ if self.game.position().is_dead(Effort::QUICK) => Some(Reason::DeadPosition),
            counted => counted,
        };
        self.ruling = reason
            .map(|reason| Ruling { winner: (reason == Reason::Checkmate).then_some(!self.side_to_move()), reason });
    }

    fn penalise(&mut self, offender: Color) {
        if let Some(clock) = &mut self.clock {
            clock.add_time(!offender, self.regulations.penalty.unwrap_or(clock.control().class().penalty()));
        }
    }

    /// A draw needs proof that the opponent cannot mate. Undecided counts as "can".
    fn lose(&mut self, loser: Color, reason: fn(Color) -> Reason, now: Duration) {
        let winner = (self.game.position().can_mate(!loser, self.regulations.effort) != CanMate::No).then_some(!loser);
        self.end(winner, reason(loser), now);
    }

    fn end(&mut self, winner: Option<Color>, reason: Reason, now: Duration) {
        self.ruling = Some(Ruling { winner, reason });
        self.pause_clock(now);
    }
}
