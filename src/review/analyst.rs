//! An engine that is asked one question at a time, and waited for.

use std::io;

use crossbeam_channel::{Receiver, TryRecvError, never, select};

use crate::engine::{Engine, Event, Limits, Line, Setting, Statistics};
use crate::rules::{Game, Move};

/// What every analyst of a run is given.
#[derive(Clone)]
pub struct Equipment {
    pub settings: Vec<Setting>,
    /// Closed to make every search end at once.
    pub interrupt: Receiver<()>,
    /// Hears what the engine remarks on during a search, such as a damaged tablebase.
    pub notify: fn(&str),
}

pub struct Analyst {
    engine: Engine,
    events: Receiver<Event>,
    equipment: Equipment,
}

/// The best lines of a search, best first.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    pub lines: Vec<Line>,
    pub statistics: Statistics,
}

impl Equipment {
    pub fn is_interrupted(&self) -> bool {
        self.interrupt.try_recv() == Err(TryRecvError::Disconnected)
    }
}

impl Findings {
    /// The moves of `line`, which was found for `game`.
    pub fn moves(line: &Line, game: &Game) -> Vec<Move> {
        let mut game = game.clone();
        line.moves.iter().map_while(|text| game.parse_move(text).ok().inspect(|&mv| game.push(mv))).collect()
    }
}

impl Analyst {
    /// Fails if the engine refuses a setting.
    pub fn new(equipment: &Equipment) -> io::Result<Self> {
        let (engine, events) = Engine::new()?;
        let analyst = Self { engine, events, equipment: equipment.clone() };
        for setting in &equipment.settings {
            // The engine remarks on every tablebase path, and the caller has checked it.
            let is_always_remarked = matches!(setting, Setting::SyzygyPath(_));
            if let Some(refusal) = analyst.set(setting.clone()).pop().filter(|_| !is_always_remarked) {
                return Err(io::Error::other(refusal));
            }
        }
        Ok(analyst)
    }

    /// Returns what the engine had to say to it.
    pub fn set(&self, setting: Setting) -> Vec<String> {
        self.engine.set(setting);
        self.engine.ping();
        let answers = self.events.iter().take_while(|event| *event != Event::Ready);
        answers.filter_map(|event| if let Event::Notice(text) = event { Some(text) } else { None }).collect()
    }

    /// Forgets earlier searches, so that what follows does not depend on which analyst did them.
    pub fn forget(&self) {
        self.engine.new_game();
    }

    /// Searches to the limits or until the interrupt, and lets `watch` see each step. There is at least one line.
    pub fn search(&mut self, game: &Game, limits: &Limits, mut watch: impl FnMut(&Findings)) -> Findings {
        let (mut findings, mut interrupt) = (Findings::default(), self.equipment.interrupt.clone());
        self.engine.go(game.clone(), limits.clone());
        loop {
            select! {
                recv(interrupt) -> _ => {
                    self.engine.stop();
                    interrupt = never();
                }
                recv(self.events) -> event => match event {
                    Ok(Event::Lines(lines, statistics)) => {
                        findings = Findings { lines, statistics };
                        watch(&findings);
                    }
                    Ok(Event::Progress(statistics)) => {
                        findings.statistics = statistics;
                        watch(&findings);
                    }
                    Ok(Event::Notice(text)) => (self.equipment.notify)(&text),
                    Ok(Event::BestMove { .. }) | Err(_) => return findings,
                    Ok(_) => {}
                },
            }
        }
    }
}
