//! The coach of a casual game, who reviews each of a person's moves and offers to take back a blunder.

use std::io;
use std::time::Duration;

use super::session::Refused;
use super::{Command, Session};
use crate::chess::notation::{move_number, write_ply};
use crate::chess::rules::Game;
use crate::engine::analyst::{Analyst, EngineConfig};
use crate::engine::{Limits, Setting};
use crate::tools::review::{Examiner, Mark};

/// For each position: enough for the tactics that a person falls into, and too few to be waited for.
const NODES: u64 = 20_000;
const HASH_MEGABYTES: usize = 4;

pub struct Coach {
    analyst: Analyst,
    /// Whether the game waits for an answer to its offer.
    is_waiting: bool,
}

impl Coach {
    fn new() -> io::Result<Self> {
        let settings = vec![Setting::AnalyseMode(true), Setting::Hash(HASH_MEGABYTES)];
        let config = EngineConfig { settings, interrupt: crossbeam_channel::never(), notify: |_| {} };
        Ok(Self { analyst: Analyst::new(&config)?, is_waiting: false })
    }

    /// What is wrong with the last move, if it is a blunder.
    fn objection(&mut self, game: &Game) -> Option<String> {
        let (examiner, ply) = (
            Examiner { limits: Limits::nodes(NODES), tablebases: None, prepares_practice: false },
            game.plies().checked_sub(1)?,
        );
        let criticism = examiner.assess(&mut self.analyst, game, ply..ply + 1).pop()?.criticism?;
        let (before, why) = (&game.positions()[ply], criticism.reason.map(|reason| reason.text).unwrap_or_default());
        let mv = format!("{} {}", move_number(before), write_ply(before, game.moves()[ply]));
        (criticism.mark == Mark::Blunder).then(|| format!("Coach: {mv} is a blunder. {why}"))
    }
}

impl Session {
    /// Whether the coach has offered a take-back, and has had no answer.
    pub fn awaits_answer(&self) -> bool {
        self.coach.as_ref().is_some_and(|coach| coach.is_waiting)
    }

    pub(super) fn toggle_coach(&mut self, now: Duration) -> Result<(), Refused> {
        self.require_casual("coaches")?;
        self.stop_waiting(now);
        if self.coach.take().is_some() {
            self.tell("The coach is off.");
        } else {
            self.coach = Some(Coach::new().map_err(|error| Refused(format!("The coach cannot start: {error}.")))?);
            self.tell("The coach is on, and will speak up after a blunder.");
        }
        Ok(())
    }

    /// Looks at the move just played. The clocks stand still until an offer is answered.
    pub(super) fn consult_coach(&mut self, now: Duration) {
        let goes_on = !self.is_over();
        let Some(coach) = &mut self.coach else { return };
        let Some(objection) = coach.objection(self.arbiter.game()) else { return };
        coach.is_waiting = goes_on;
        self.arbiter.pause_clock(now);
        self.tell(objection);
    }

    pub(super) fn answer_coach(&mut self, command: &Command, now: Duration) -> Result<(), Refused> {
        match command {
            Command::Accept => self.undo(now),
            Command::Decline => {
                self.stop_waiting(now);
                self.tell("The move stands.");
                Ok(())
            }
            _ => Err(Refused("First answer the coach: yes takes your move back, and no keeps it.".into())),
        }
    }

    pub(super) fn stop_waiting(&mut self, now: Duration) {
        if let Some(coach) = self.coach.as_mut().filter(|coach| coach.is_waiting) {
            coach.is_waiting = false;
            self.arbiter.start_clock(now);
        }
    }
}
