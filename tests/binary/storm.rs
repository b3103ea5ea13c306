//! A seeded storm of commands, good and bad, that never waits unless it chooses to.
//!
//! `PASSANT_STORM_COMMANDS` and `PASSANT_STORM_SEED` give a longer or another one. A seed fixes the commands, though
//! not the moments at which the engine's threads meet them.

mod commands;

use std::collections::VecDeque;
use std::fs::File;
use std::time::Duration;

use fastrand::Rng;
use passant::Game;

use crate::harness::{Answer, Uci, command_in, folder_of_formats};

const QUICK_COMMANDS: u64 = 2500;
const COMMANDS_SHOWN_ON_FAILURE: usize = 60;
const MAX_PAUSE_MICROSECONDS: u64 = 3000;

/// A `go` that awaits its answer.
struct Search {
    /// `None` if the position was refused.
    game: Option<Game>,
    /// The legal ones among its `searchmoves`.
    choices: Vec<String>,
    needs_stop: bool,
    needs_ponder_hit: bool,
}

impl Search {
    fn may_end(&self) -> bool {
        !self.needs_stop && !self.needs_ponder_hit
    }
}

struct Storm {
    engine: Uci,
    rng: Rng,
    /// What the engine should have made of the commands so far.
    game: Option<Game>,
    chess960: bool,
    searches: VecDeque<Search>,
    pings: usize,
    /// The lines since the last `bestmove`.
    heard: Vec<String>,
    recent: VecDeque<String>,
    sent: u64,
    answered: u64,
}

impl Storm {
    fn send(&mut self, line: impl AsRef<[u8]>) {
        if self.recent.len() == COMMANDS_SHOWN_ON_FAILURE {
            self.recent.pop_front();
        }
        self.recent.push_back(line.as_ref().escape_ascii().to_string());
        self.sent += 1;
        self.engine.send(line);
    }

    fn hear(&mut self, line: String) {
        assert!(!line.contains("is a bug"), "{line}");
        if line == "readyok" {
            self.pings = self.pings.checked_sub(1).expect("a readyok that nobody asked for");
        }
        let is_last = line.starts_with("bestmove");
        self.heard.push(line);
        if is_last {
            let search = self.searches.pop_front().expect("a bestmove that nobody asked for");
            assert!(search.may_end(), "a bestmove came before its stop or ponderhit");
            let answer = Answer(std::mem::take(&mut self.heard)).strictly_verified(search.game.as_ref());
            assert!(search.choices.is_empty() || search.choices.iter().any(|mv| mv == answer.best()), "{answer:?}");
            self.answered += 1;
        }
    }

    /// Takes in what has come, so that a move that came too early is seen before anything excuses it.
    fn catch_up(&mut self) {
        while let Some(line) = self.engine.waiting_line() {
            self.hear(line);
        }
    }

    /// Waits for all that the engine owes.
    fn wait(&mut self) {
        while self.pings > 0 || self.searches.front().is_some_and(Search::may_end) {
            self.hear(self.engine.next_line().expect("the engine has died"));
        }
    }

    /// Sends a command that lets every search end.
    fn release(&mut self, command: &str) {
        self.searches.iter_mut().for_each(|search| (search.needs_stop, search.needs_ponder_hit) = (false, false));
        self.send(command);
    }

    fn step(&mut self) {
        self.catch_up();
        match self.rng.u8(..100) {
            0..20 => self.go(),
            20..35 => self.set_position(),
            35..37 => self.set_bad_position(),
            37..47 => self.release("stop"),
            47..53 => {
                self.searches.iter_mut().for_each(|search| search.needs_ponder_hit = false);
                self.send("ponderhit");
            }
            53..59 => {
                self.pings += 1;
                self.send("isready");
            }
            59..62 => self.resize(),
            62..72 => self.set_option(),
            72..76 => self.chat(),
            76..82 => self.talk_nonsense(),
            82..92 => std::thread::sleep(Duration::from_micros(self.rng.u64(..MAX_PAUSE_MICROSECONDS))),
            _ => self.wait(),
        }
    }
}

impl Drop for Storm {
    fn drop(&mut self) {
        if std::thread::panicking() {
            println!("The storm failed after {} commands. The last were:", self.sent);
            self.recent.iter().for_each(|line| println!("{line}"));
        }
    }
}

#[test]
fn every_go_gets_one_legal_move() {
    let setting = |name, default| std::env::var(name).map_or(default, |text| text.parse().expect(name));
    let (commands, seed) = (setting("PASSANT_STORM_COMMANDS", QUICK_COMMANDS), setting("PASSANT_STORM_SEED", 1));
    let folder = folder_of_formats();
    let errors = folder.path().join("errors");
    let engine = Uci::spawn(command_in(&folder).stderr(File::create(&errors).unwrap()));
    let (searches, heard, recent, pings, sent, answered) = Default::default();
    let (rng, game) = (Rng::with_seed(seed), Some(Game::default()));
    let mut storm = Storm { engine, rng, game, chess960: false, searches, pings, heard, recent, sent, answered };

    storm.send("setoption name Hash value 1");
    while storm.sent < commands {
        storm.step();
        // A helper thread's panic is caught, and shows only here.
        assert_eq!(errors.metadata().unwrap().len(), 0, "{}", std::fs::read_to_string(&errors).unwrap());
    }
    storm.release("quit");
    while let Some(line) = storm.engine.next_line() {
        storm.hear(line);
    }
    assert!(storm.searches.is_empty() && storm.pings == 0 && storm.answered > 0);
    assert!(storm.engine.child.wait().unwrap().success() && std::fs::read(errors).unwrap().is_empty());
    println!("Seed {seed}: {} commands, and {} searches answered", storm.sent, storm.answered);
}
