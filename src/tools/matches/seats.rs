//! Two engines that play one game after another, in the same two processes.

use std::time::Duration;

use crossbeam_channel::{Receiver, RecvTimeoutError};
use shakmaty::{ByColor, Color};

use super::game::Table;
use super::player::{Fault, Player};
use super::standings::seat;
use super::{Conditions, Entrant, Finished, MatchError, Played};
use crate::tools::arbiter::Termination;

/// Whatever stops the match may stop its engines too, and they may be the first to go. A fault this long before the
/// interrupt is not theirs.
const INTERRUPT_GRACE: Duration = Duration::from_millis(250);

pub struct Seats<'a> {
    conditions: &'a Conditions,
    /// Closes when the match is interrupted.
    interrupt: Receiver<()>,
    names: [String; 2],
    entrants: [Entrant; 2],
    players: [Option<Player>; 2],
}

impl<'a> Seats<'a> {
    /// The engines start with the first game.
    pub fn new(conditions: &'a Conditions, names: [String; 2], interrupt: Receiver<()>) -> Self {
        Self { conditions, interrupt, names, entrants: conditions.entrants.clone(), players: [None, None] }
    }

    /// Gives the engine in `seat` these options for its games from now on.
    #[cfg(feature = "lab")]
    pub fn set_options(&mut self, seat: usize, options: Vec<(String, String)>) {
        if let Some(player) = &self.players[seat] {
            options.iter().for_each(|(name, value)| player.set_option(name, value));
        }
        self.entrants[seat].options = options;
    }

    /// Plays the game that has this `number` in the match. `None` if the match was interrupted.
    pub fn play(&mut self, number: usize) -> Result<Option<Played>, MatchError> {
        let openings = &self.conditions.openings;
        let seats = ByColor::new_with(|color| seat(number, color));
        let controls = seats.map(|seat| self.conditions.control_of(seat));
        let mut table = Table::new(self.conditions, controls, &openings[number / 2 % openings.len()]);
        let ready = seats.map(|seat| self.prepare(seat));
        let finished = match (&ready.white, &ready.black) {
            (Ok(white), Ok(black)) => table.play(ByColor { white, black }),
            (Err(fault), _) => Finished::forfeit(Color::White, fault),
            (_, Err(fault)) => Finished::forfeit(Color::Black, fault),
        };
        for (seat, player) in seats.zip(ready) {
            // A program that is gone would forfeit every game left, and that would say nothing of its play.
            if let Err(fault @ Fault::Unstartable(_)) = &player {
                return Err(MatchError::engine(&self.entrants[seat], fault));
            }
            self.players[seat] = player.ok();
        }
        let is_interrupted = || self.interrupt.recv_timeout(INTERRUPT_GRACE) == Err(RecvTimeoutError::Disconnected);
        let Some(finished) =
            finished.filter(|finished| finished.termination != Termination::Abandoned || !is_interrupted())
        else {
            self.players = [None, None];
            return Ok(None);
        };
        // An engine that misbehaved cannot be trusted with another game, so it is started afresh.
        if let Some(color) = finished.at_fault {
            self.players[seats[color]] = None;
        }
        let (names, game) = (seats.map(|seat| self.names[seat].clone()), table.game().clone());
        Ok(Some(Played { number, names, game, comments: table.comments, finished }))
    }

    /// An engine that died after its last game is started again, since that game is over and this one has not begun.
    fn prepare(&mut self, seat: usize) -> Result<Player, Fault> {
        if let Some(player) = self.players[seat].take().filter(|player| player.new_game().is_ok()) {
            return Ok(player);
        }
        let player = Player::start(&self.entrants[seat], self.conditions.timeout, &self.interrupt)?;
        player.new_game().map(|()| player)
    }

    pub fn quit(self) {
        self.players.into_iter().flatten().for_each(Player::quit);
    }
}
