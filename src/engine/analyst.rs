//! An engine that is asked one question at a time, and waited for.

use std::io;

use crossbeam_channel::{Receiver, TryRecvError, never, select};

use crate::chess::rules::{Game, Move};
use crate::engine::{Engine, Event, Limits, Line, Setting, Statistics};

/// What every analyst of a run is given.
#[derive(Clone)]
pub struct EngineConfig {
    pub settings: Vec<Setting>,
    /// Closed to make every search end at once.
    pub interrupt: Receiver<()>,
    /// Hears what the engine remarks on during a search, such as a damaged tablebase.
    pub notify: fn(&str),
}

pub struct Analyst {
    engine: Engine,
    events: Receiver<Event>,
    config: EngineConfig,
}

/// The best lines of a search, best first.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    pub lines: Vec<Line>,
    pub statistics: Statistics,
}

impl EngineConfig {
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
    pub fn new(config: &EngineConfig) -> io::Result<Self> {
        let (engine, events) = Engine::new()?;
        let analyst = Self { engine, events, config: config.clone() };
        for setting in &config.settings {
            analyst.set(setting.clone())?;
        }
        Ok(analyst)
    }

    /// Returns what the engine had to say to it, or fails with its refusal.
    pub fn set(&self, setting: Setting) -> io::Result<Vec<String>> {
        self.engine.set(setting);
        self.engine.ping();
        // All are read first, so that none is left for the next question.
        let answers: Vec<Event> = self.events.iter().take_while(|event| *event != Event::Ready).collect();
        let remark = |event: Event| match event {
            Event::Notice(text) => Some(Ok(text)),
            Event::Refusal(text) => Some(Err(io::Error::other(text))),
            _ => None,
        };
        answers.into_iter().filter_map(remark).collect()
    }

    /// Forgets earlier searches, so that what follows does not depend on which analyst did them.
    pub fn forget(&self) {
        self.engine.new_game();
    }

    /// Searches to the limits or until the interrupt, and lets `watch` see each step. There is at least one line.
    pub fn search(&mut self, game: &Game, limits: &Limits, mut watch: impl FnMut(&Findings)) -> Findings {
        let (mut findings, mut interrupt) = (Findings::default(), self.config.interrupt.clone());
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
                    Ok(Event::Notice(text) | Event::Refusal(text)) => (self.config.notify)(&text),
                    Ok(Event::BestMove { .. }) | Err(_) => return findings,
                    Ok(_) => {}
                },
            }
        }
    }
}
