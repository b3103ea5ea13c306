//! Offering, answering and claiming draws.

use std::time::Duration;

use shakmaty::Color;

use super::session::Refused;
use super::typed::{self, Typed};
use super::{Opponent, Rules, Session};
use crate::chess::notation::side_name;
use crate::chess::rules::Claim;
use crate::tools::arbiter::Refusal;

impl Session {
    pub(super) fn offer(&mut self, opponent: &mut Opponent, now: Duration) -> Result<(), Refused> {
        let speaker = self.speaker();
        if self.arbiter.notes().offers[!speaker] {
            return self.accept(now);
        }
        self.arbiter.offer_draw(speaker, now)?;
        self.tell(format!("{} offers a draw.", side_name(speaker)));
        self.await_answer(opponent, now);
        Ok(())
    }

    /// The engine answers the speaker's offer at once. A person is told how to.
    fn await_answer(&mut self, opponent: &mut Opponent, now: Duration) {
        let other = !self.speaker();
        let name = side_name(other);
        if self.setup.seats[other].level.is_none() {
            return self.tell(format!("{name} may accept or decline."));
        }
        let answer = opponent
            .consider_draw(&self.arbiter, other)
            .and_then(|()| self.arbiter.accept_draw(other, now).map_err(|_| "both players must move first"));
        self.arbiter.decline_draw(other);
        self.tell(answer.map_or_else(|why| format!("{name} declines: {why}."), |()| format!("{name} accepts.")));
    }

    /// The side that has an offer to answer. At a shared board it need not be the one to move.
    fn addressee(&self) -> Result<Color, Refusal> {
        let (speaker, offers) = (self.speaker(), self.arbiter.notes().offers);
        let may_answer = |color: &Color| offers[!*color] && self.setup.seats[*color].level.is_none();
        [speaker, !speaker].into_iter().find(may_answer).ok_or(Refusal::NoOffer)
    }

    pub(super) fn accept(&mut self, now: Duration) -> Result<(), Refused> {
        Ok(self.arbiter.accept_draw(self.addressee()?, now)?)
    }

    pub(super) fn decline(&mut self) -> Result<(), Refused> {
        let player = self.addressee()?;
        self.arbiter.decline_draw(player);
        self.tell(format!("{} declines.", side_name(player)));
        Ok(())
    }

    /// The claimant need not say which kind of draw is meant: either will do.
    pub(super) fn claim(&mut self, text: Option<&str>, opponent: &mut Opponent, now: Duration) -> Result<(), Refused> {
        let announced = match text.map(|text| typed::read(self.position(), text, &self.letters)) {
            None => None,
            Some(Typed::Legal(mv)) => Some(mv),
            Some(Typed::Illegal { why, .. }) => return Err(Refused(format!("That move cannot be announced: {why}."))),
            Some(Typed::Slip(why)) => return Err(Refused(why)),
        };
        let valid = [None, announced].into_iter().find_map(|mv| self.arbiter.valid_claims(mv).first().copied());
        let mut game = self.arbiter.game().clone();
        if let Some(mv) = announced {
            game.push(mv);
        }
        let facts = format!(
            "The claim is wrong: the position has stood {} of 3 times, and {} of 50 moves have passed with no \
             capture or pawn move.",
            game.occurrences(),
            game.position().halfmoves() / 2
        );
        if valid.is_none() && self.setup.rules == Rules::Casual {
            return Err(Refused(facts));
        }
        let claimant = self.speaker();
        if self.arbiter.claim(valid.unwrap_or(Claim::ThreefoldRepetition), announced, now)? {
            return Ok(());
        }
        self.tell(facts);
        self.tell(format!("{}The claim stands as a draw offer (Article 9.5).", self.penalty(claimant)));
        self.await_answer(opponent, now);
        self.tell_obligation();
        Ok(())
    }
}
