//! The help that only a casual game gives: hints and take-backs.

use std::time::Duration;

use shakmaty::ByColor;

use super::session::Refused;
use super::{Opponent, Rules, Session};
use crate::chess::clock::ChessClock;
use crate::chess::notation::{number_line, piece_on, write_line};
use crate::tools::arbiter::{Arbiter, Regulations};

/// A hint with no plain point shows this much of its line.
const PLAN_PLIES: usize = 5;

impl Session {
    pub(super) fn require_casual(&self, help: &str) -> Result<(), Refused> {
        match self.setup.rules {
            Rules::Casual => Ok(()),
            Rules::Tournament => Err(Refused(format!("There are no {help} in a tournament game."))),
        }
    }

    pub(super) fn hint(&mut self, opponent: &mut Opponent) -> Result<(), Refused> {
        self.require_casual("hints")?;
        let (best, position) = (opponent.hint(&self.arbiter), self.position());
        let line = write_line(position, &best.line[..best.line.len().min(PLAN_PLIES)]);
        let plan = || format!("Play may go {}.", number_line(position, &line));
        let why = best.merit(self.arbiter.game()).unwrap_or_else(plan);
        self.tell(format!("Hint: {}, with {}. {why}", line[0], piece_on(position, best.line[0].from())));
        Ok(())
    }

    /// Goes back to before a person's last move, with the clocks as they stood then.
    pub(super) fn undo(&mut self, now: Duration) -> Result<(), Refused> {
        self.require_casual("take-backs")?;
        self.stop_waiting(now);
        let mut game = self.arbiter.game().clone();
        let by_person = |ply: &usize| self.setup.seats[game.positions()[*ply].turn()].level.is_none();
        let ply = (0..game.plies()).rfind(by_person).ok_or(Refused("There is no move to take back.".into()))?;
        let taken = game.moves()[ply];
        while game.plies() > ply && game.take_back() {}
        self.comments.truncate(ply);
        self.edited.annotations.truncate(ply);
        let times = ByColor::new_with(|color| {
            let mut own = game.positions().iter().zip(&self.comments).filter(|(position, _)| position.turn() == color);
            own.next_back().and_then(|(_, comment)| ChessClock::read_comment(comment))
        });
        let clock = self.setup.clock(&game.positions()[0]).map(|clock| clock.resumed(ply, times));
        self.arbiter = Arbiter::new(game, clock, Regulations::default());
        self.arbiter.start_clock(now);
        if let Some(mv) = taken {
            self.tell(format!("{} is taken back.", self.numbered(mv)));
        }
        Ok(())
    }
}
