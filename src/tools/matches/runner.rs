//! Plays a match's games side by side, and keeps the standings.

use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use crossbeam_channel::{Receiver, Sender, unbounded};

use super::journal::Journal;
use super::player::Player;
use super::standings::{Outcome, Standings};
use super::{Conditions, Finished, MatchError, Played, Seats, Sprt};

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
            numbers: (0..games).filter(|&number| !self.standings.has(number)).collect(),
            next: AtomicUsize::new(0),
            closed: AtomicBool::new(self.standings.verdict.is_some()),
        };
        std::thread::scope(|scope| {
            let (sender, played) = unbounded();
            for sender in std::iter::repeat_n(sender, concurrency.min(schedule.numbers.len())) {
                let (schedule, seats) =
                    (&schedule, Seats::new(self.conditions, self.names.clone(), self.interrupt.clone()));
                scope.spawn(move || schedule.serve(seats, &sender));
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
struct Schedule {
    numbers: Vec<usize>,
    next: AtomicUsize,
    closed: AtomicBool,
}

impl Schedule {
    fn serve(&self, mut seats: Seats<'_>, results: &Sender<Result<Played, MatchError>>) {
        while !self.closed.load(Relaxed)
            && let Some(&number) = self.numbers.get(self.next.fetch_add(1, Relaxed))
            && let Some(played) = seats.play(number).transpose()
            && results.send(played).is_ok()
        {}
        seats.quit();
    }
}
