//! A client that follows a transcript.

use std::collections::VecDeque;

use passant::Game;

use crate::harness::{Answer, Uci, played};

/// Lines are sent as they are, and `uci` and `isready` wait for their replies. A line that starts with `<` is not sent:
/// - `< move` waits for the answer to the oldest `go`, which must be one of any moves listed after it;
/// - `< searching` waits for a line of the search;
/// - `< nothing` checks that the engine holds its move;
/// - `< remark TEXT` allows one `info string` with that text. Any other fails the test.
pub struct Client {
    engine: Uci,
    chess960: bool,
    game: Game,
    /// The position of each `go` that awaits its answer.
    asked: VecDeque<Game>,
    heard: Vec<String>,
    answers: Vec<Answer>,
}

impl Client {
    pub fn play(transcript: &str) -> Vec<Answer> {
        let (asked, heard, answers) = Default::default();
        let mut client = Self { engine: Uci::start(), chess960: false, game: Game::default(), asked, heard, answers };
        transcript.lines().for_each(|line| client.step(line.trim_start()));
        client.engine.send("quit");
        client.heard.extend(std::iter::from_fn(|| client.engine.next_line()));
        assert!(client.asked.is_empty() && client.heard.is_empty(), "left over: {:?}", client.heard);
        assert!(client.engine.child.wait().unwrap().success());
        client.answers
    }

    fn step(&mut self, line: &str) {
        match line.split(' ').collect::<Vec<_>>()[..] {
            ["<", "move", ref choices @ ..] => self.take_move(choices),
            ["<", "nothing"] => {
                self.heard.extend(self.engine.sync());
                assert!(!self.heard.iter().any(|line| line.starts_with("bestmove")), "{:?}", self.heard);
            }
            ["<", "searching"] => self.heard.extend(self.engine.until(" pv ")),
            ["<", "remark", text] => {
                self.heard.extend(self.engine.sync());
                let is_it = |line: &String| line.starts_with("info string") && line.contains(text);
                self.heard.remove(self.heard.iter().position(is_it).expect(text));
            }
            ["uci"] => assert!(self.engine.send(line).until("uciok")[0].starts_with("id name")),
            ["isready"] => self.heard.extend(self.engine.sync()),
            _ => self.send(line),
        }
    }

    fn send(&mut self, line: &str) {
        // Every character here is in Latin-1, which is what Cute Chess and Arena write.
        self.engine.send(line.chars().map(|c| u8::try_from(c).unwrap()).collect::<Vec<u8>>());
        if let Some(words) = line.strip_prefix("position ") {
            let (start, moves) = words.split_once(" moves").unwrap_or((words, ""));
            self.game = played(start.strip_prefix("fen ").unwrap_or_default(), moves);
        } else if let Some(value) = line.strip_prefix("setoption name UCI_Chess960 value ") {
            self.chess960 = value == "true";
        } else if line.starts_with("go") {
            self.game.set_chess960(self.chess960);
            self.asked.push_back(self.game.clone());
        }
    }

    fn take_move(&mut self, choices: &[&str]) {
        if !self.heard.iter().any(|line| line.starts_with("bestmove")) {
            self.heard.extend(self.engine.answer().0);
        }
        let end = self.heard.iter().position(|line| line.starts_with("bestmove")).unwrap();
        let answer = Answer(self.heard.drain(..=end).collect()).strictly_verified(self.asked.pop_front().as_ref());
        assert!(answer.notices().is_empty() && (choices.is_empty() || choices.contains(&answer.best())), "{answer:?}");
        self.answers.push(answer);
    }
}
