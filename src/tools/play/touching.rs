//! Touch-move in a tournament game, and telling a player what it leaves.

use std::time::Duration;

use shakmaty::Square;

use super::session::Refused;
use super::{Rules, Session};
use crate::chess::notation::{piece_on, side_name, write_san};
use crate::tools::arbiter::Refusal;

/// A refusal names at most this many of the moves that are left.
const MOVES_LISTED: usize = 8;

impl Session {
    /// What a touch or an announcement leaves to the player to move, if that is less than every move.
    pub(super) fn obligation(&self) -> Option<String> {
        let (position, permitted) = (self.position(), self.arbiter.permitted_moves());
        if self.is_over() || permitted.len() == position.legal_moves().len() {
            return None;
        }
        let mut moves: Vec<String> = permitted.iter().take(MOVES_LISTED).map(|&mv| write_san(position, mv)).collect();
        moves.extend((permitted.len() > MOVES_LISTED).then(|| "and so on".into()));
        let touched: Vec<String> = self.arbiter.notes().touched.iter().map(|&at| piece_on(position, at)).collect();
        let (side, moves) = (side_name(position.turn()), moves.join(", "));
        Some(match self.arbiter.notes().bound {
            Some(_) => format!("{side} announced {moves}, and must play it (Article 9.5)."),
            None => format!("Touch-move: {side} touched {}, which leaves {moves}.", touched.join(" and ")),
        })
    }

    pub(super) fn tell_obligation(&mut self) {
        if let Some(obligation) = self.obligation() {
            self.tell(obligation);
        }
    }

    pub(super) fn touch(&mut self, square: Square, now: Duration) -> Result<(), Refused> {
        let (adjusting, piece) = (self.arbiter.is_adjusting(), piece_on(self.position(), square));
        if self.setup.rules == Rules::Casual {
            return Err(Refused("Touch-move applies only in a tournament game.".into()));
        }
        self.arbiter.touch(square, now)?;
        let side = side_name(self.position().turn());
        match self.obligation() {
            _ if adjusting => self.tell(format!("{side} adjusts {piece}.")),
            Some(obligation) => self.tell(obligation),
            None => self.tell(format!("{side} touched {piece}, and may still play any move.")),
        }
        Ok(())
    }

    pub(super) fn adjust(&mut self, square: Option<Square>, now: Duration) -> Result<(), Refused> {
        if self.setup.rules == Rules::Casual {
            return Err(Refused("There is no need to say so in a casual game.".into()));
        }
        if square.is_some_and(|square| self.position().role_at(square).is_none()) {
            return Err(Refusal::EmptySquare.into());
        }
        self.arbiter.adjust(self.speaker(), now)?;
        match square {
            Some(square) => return self.touch(square, now),
            None => self.tell("The next piece touched need not move."),
        }
        Ok(())
    }
}
