//! Plays a match's games side by side, and keeps the standings.

use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, unbounded};
use shakmaty::{ByColor, Color};

use super::game::{ABANDONED, Table};
use super::journal::Journal;
use super::player::{Fault, Player};
use super::standings::{Outcome, Standings, seat};
use super::{Conditions, Finished, MatchError, Played, Sprt};

/// Whatever stops the match may stop its engines too, and they may be the first to go. A fault this long before the
/// interrupt is not theirs.
const INTERRUPT_GRACE: Duration = Duration::from_millis(250);

pub struct Runner<'a> {
    conditions: &'a Conditions,
    sprt: Option<Sprt>,
    /// Closes when the match is interrupted.
    interrupt: Receiver<()>,
    journal: Option<(&'a Path, Journal)>,
    pub names: [String; 2],
    pub standings: Standings,
}

fn journal_error(path: &Path, error: &std::io::Error) -> MatchError {
    MatchError::Journal { path: path.display().to_string(), cause: error.to_string() }
}

impl<'a> Runner<'a> {
    /// Checks that both engines start and take their options, and counts the games that `pgn` already holds.
    pub fn new(
        conditions: &'a Conditions,
        sprt: Option<Sprt>,
        pgn: Option<&'a Path>,
        interrupt: Receiver<()>,
    ) -> Result<Self, MatchError> {
        let mut names = [String::new(), String::new()];
        for (name, entrant) in names.iter_mut().zip(&conditions.entrants) {
            let player = Player::start(entrant, conditions.timeout, &interrupt);
            let player = player.map_err(|fault| MatchError::engine(entrant, &fault))?;
            *name = player.name.replace(char::is_control, " ");
            player.quit();
        }
        if names[0] == names[1] {
            names = [1, 2].map(|seat| format!("{} ({seat})", names[0]));
        }
        let mut runner = Self { conditions, sprt, interrupt, journal: None, names, standings: Standings::default() };
        if let Some(path) = pgn {
            let (journal, outcomes) = Journal::open(path, conditions).map_err(|error| journal_error(path, &error))?;
            outcomes.into_iter().for_each(|outcome| runner.standings.add(outcome, sprt));
            runner.journal = Some((path, journal));
        }
        Ok(runner)
    }

    /// Plays those of the first `games` games that are missing, until the test decides or the match is interrupted.
    /// `report` hears of each game once it is safely on disk.
    pub fn run(
        &mut self,
        games: usize,
        concurrency: usize,
        mut report: impl FnMut(&Played, &Standings),
    ) -> Result<(), MatchError> {
        let schedule = Schedule {
            conditions: self.conditions,
            interrupt: self.interrupt.clone(),
            names: self.names.clone(),
            numbers: (0..games).filter(|&number| !self.standings.has(number)).collect(),
            next: AtomicUsize::new(0),
            closed: AtomicBool::new(self.standings.verdict.is_some()),
        };
        std::thread::scope(|scope| {
            let (sender, played) = unbounded();
            for sender in std::iter::repeat_n(sender, concurrency.min(schedule.numbers.len())) {
                let schedule = &schedule;
                scope.spawn(move || schedule.serve(&sender));
            }
            let result = played.into_iter().try_for_each(|played: Result<Played, MatchError>| {
                let played = played?;
                if let Some((path, journal)) = &mut self.journal {
                    journal.append(self.conditions, &played).map_err(|error| journal_error(path, &error))?;
                }
                let Finished { winner, at_fault, .. } = played.finished;
                self.standings.add(Outcome::new(played.number, &played.game, winner, at_fault), self.sprt);
                schedule.closed.fetch_or(self.standings.verdict.is_some(), Relaxed);
                report(&played, &self.standings);
                Ok(())
            });
            schedule.closed.store(true, Relaxed);
            result
        })
    }
}

/// The games still to play, as the playing threads share them.
struct Schedule<'a> {
    conditions: &'a Conditions,
    interrupt: Receiver<()>,
    names: [String; 2],
    numbers: Vec<usize>,
    next: AtomicUsize,
    closed: AtomicBool,
}

impl Schedule<'_> {
    /// Plays one game after another with the same two processes.
    fn serve(&self, results: &Sender<Result<Played, MatchError>>) {
        let mut players = [None, None];
        while !self.closed.load(Relaxed)
            && let Some(&number) = self.numbers.get(self.next.fetch_add(1, Relaxed))
        {
            let Some(played) = self.play(number, &mut players).transpose() else { return };
            // An engine that misbehaved cannot be trusted with another game, so it is started afresh.
            if let Some(color) = played.as_ref().ok().and_then(|played| played.finished.at_fault) {
                players[seat(number, color)] = None;
            }
            if results.send(played).is_err() {
                break;
            }
        }
        players.into_iter().flatten().for_each(Player::quit);
    }

    /// An engine that died after its last game is started again, since that game is over and this one has not begun.
    fn prepare(&self, seat: usize, used: Option<Player>) -> Result<Player, Fault> {
        if let Some(player) = used.filter(|player| player.new_game().is_ok()) {
            return Ok(player);
        }
        let player = Player::start(&self.conditions.entrants[seat], self.conditions.timeout, &self.interrupt)?;
        player.new_game().map(|()| player)
    }

    /// `None` if the match was interrupted.
    fn play(&self, number: usize, players: &mut [Option<Player>; 2]) -> Result<Option<Played>, MatchError> {
        let openings = &self.conditions.openings;
        let seats = ByColor::new_with(|color| seat(number, color));
        let controls = seats.map(|seat| self.conditions.control_of(seat));
        let mut table = Table::new(self.conditions, controls, &openings[number / 2 % openings.len()]);
        let ready = seats.map(|seat| self.prepare(seat, players[seat].take()));
        let finished = match (&ready.white, &ready.black) {
            (Ok(white), Ok(black)) => table.play(ByColor { white, black }),
            (Err(fault), _) => Finished::forfeit(Color::White, fault),
            (_, Err(fault)) => Finished::forfeit(Color::Black, fault),
        };
        for (seat, player) in seats.zip(ready) {
            // A program that is gone would forfeit every game left, and that would say nothing of its play.
            if let Err(fault @ Fault::Unstartable(_)) = &player {
                return Err(MatchError::engine(&self.conditions.entrants[seat], fault));
            }
            players[seat] = player.ok();
        }
        let is_interrupted = || self.interrupt.recv_timeout(INTERRUPT_GRACE) == Err(RecvTimeoutError::Disconnected);
        let finished = finished.filter(|finished| finished.termination != ABANDONED || !is_interrupted());
        let (names, game) = (seats.map(|seat| self.names[seat].clone()), table.game().clone());
        Ok(finished.map(|finished| Played { number, names, game, comments: table.comments, finished }))
    }
}
