//! What each command does.

use std::io;
use std::ops::ControlFlow;

use crossbeam_channel::Receiver;
use fearless_simd::Level as InstructionSet;
use shakmaty::Color;

use super::input::{InputLine, MAX_LINE_BYTES};
use super::options::{self, Effect};
use super::output::{Outbox, Output};
use super::position::read_position;
use super::protocol::{self, Command, Go};
use crate::chess::clock::ClockReading;
use crate::chess::notation::{draw_board, write_perft};
use crate::chess::rules::Game;
use crate::engine::score::{CENTIPAWNS_PER_PAWN, Evaluation};
use crate::engine::search::Signals;
use crate::engine::{Core, Engine, Event, Limits, Setting, bench};

const HELP: &str = "\
Passant is a chess engine. It speaks UCI here, and is meant to be loaded into a program such as Cute Chess or Arena.
  position startpos [moves e2e4 ...]   set the position; or: position fen FEN [moves ...]
  go depth 20                          search; also movetime MS, nodes N, mate N, infinite
  stop                                 end the search
  uci                                  list the options; set one with: setoption name Hash value 256
  d, eval                              show the board, or its evaluation with no search
  go perft N, bench                    count move paths, or run the fixed benchmark
  quit
Run `passant --help` in a shell for the other commands.";

const NO_POSITION: &str = "there is no position";

pub struct Session {
    engine: Engine,
    output: Outbox,
    /// `None` after a refused position, so that the previous one is never searched in its place.
    game: Option<Game>,
    chess960: bool,
}

pub fn greeting() -> Output {
    Output::Text(protocol::greeting(&options::declarations()))
}

impl Session {
    pub fn new(output: Outbox) -> io::Result<Self> {
        let events = output.clone();
        let engine = Engine::with_sink(move |event| events.send(Output::Event(event)))?;
        Ok(Self { engine, output, game: Some(Game::default()), chess960: false })
    }

    /// Carries out one line, without waiting for the engine. Breaks on `quit`.
    pub fn obey(&mut self, line: &InputLine) -> ControlFlow<()> {
        self.send(Output::Heard(line.text.clone()));
        match protocol::parse(&line.text) {
            command if line.cut => self.refuse_long_line(&command),
            Command::Uci => self.send(greeting()),
            Command::Debug(on) => self.engine.set(Setting::Debug(on)),
            Command::IsReady => self.engine.ping(),
            Command::SetOption { name, value } => self.set_option(&name, &value),
            Command::NewGame => self.engine.new_game(),
            Command::Position(words) => self.set_position(words),
            Command::Go(go) => self.go(*go),
            Command::Stop => self.engine.stop(),
            Command::PonderHit => self.engine.ponder_hit(),
            Command::Quit => return ControlFlow::Break(()),
            Command::Display => self.describe(describe_board),
            Command::Eval => self.describe(describe_evaluation),
            Command::Bench(depth) => self.bench(depth.unwrap_or(bench::DEFAULT_DEPTH)),
            Command::Help => self.send(text(HELP)),
            Command::Ignored => {}
            Command::Invalid(reason) => self.notice(reason),
        }
        ControlFlow::Continue(())
    }

    /// The input has ended: bounded searches are finished, unless the output is `closed` first.
    pub fn finish(self, closed: &Receiver<()>) {
        self.engine.wait_unless(closed);
    }

    fn send(&self, output: Output) {
        self.output.send(output);
    }

    fn notice(&self, text: String) {
        self.send(Output::Event(Event::Notice(text)));
    }

    fn refuse_long_line(&mut self, command: &Command<'_>) {
        self.notice(format!("refused a line longer than the limit of {MAX_LINE_BYTES} bytes"));
        match command {
            Command::Position(_) => self.game = None,
            Command::Go(_) => self.give_no_move(&Limits::depth(0)),
            _ => {}
        }
    }

    fn set_option(&mut self, name: &str, value: &str) {
        let Some(option) = options::find(name) else {
            return self.notice(format!("no option is named \"{name:.40}\""));
        };
        let (effect, complaint) = option.read(value);
        complaint.into_iter().for_each(|complaint| self.notice(complaint));
        match effect {
            Effect::Engine(setting) => self.engine.set(setting),
            Effect::Chess960(on) => self.chess960 = on,
            Effect::ShowWdl(on) => {
                let output = self.output.clone();
                self.engine.in_turn(move |_| output.send(Output::ShowWdl(on)));
            }
            Effect::LogFile(path) => self.send(Output::LogFile(path)),
            #[cfg(feature = "tune")]
            Effect::Tune(value) => self.engine.in_turn(move |_| crate::engine::search::params::set(option.name, value)),
            Effect::Needs(_) | Effect::None => {}
        }
    }

    fn set_position(&mut self, words: &str) {
        let game = read_position(words, self.chess960, |repair| self.notice(repair.to_string()));
        self.game = game.map_err(|reason| self.notice(format!("position refused: {reason}"))).ok();
    }

    /// The position, in the notation that is in force now.
    fn current_game(&self) -> Option<Game> {
        let mut game = self.game.clone()?;
        game.set_chess960(self.chess960);
        Some(game)
    }

    fn go(&mut self, go: Go) {
        go.skipped.iter().for_each(|keyword| self.notice(format!("go: ignored \"{keyword}\", which needs a number")));
        if let Some(depth) = go.perft {
            return self.perft(depth);
        }
        let mut limits = go.limits;
        let turn = self.game.as_ref().map_or(Color::White, |game| game.position().turn());
        // With only the opponent's clock given, it is the best guess at ours.
        limits.clock = go.times[turn].or(go.times[!turn]).map(|time| ClockReading {
            time,
            increment: go.increments[turn].unwrap_or_default(),
            moves_to_go: go.moves_to_go,
        });
        match self.current_game() {
            Some(game) => self.engine.go(game, limits),
            None => self.give_no_move(&limits),
        }
    }

    fn give_no_move(&mut self, limits: &Limits) {
        let is_infinite = !limits.is_bounded();
        self.engine.start_job(limits, move |_, signals| {
            signals.wait_for_release(is_infinite);
            Some(Event::BestMove { best: None, ponder: None })
        });
    }

    /// Prints what `work` returns, in its turn. `stop` can cut it short.
    fn run_job(&mut self, work: impl FnOnce(&Core, &Signals) -> String + Send + 'static) {
        let output = self.output.clone();
        self.engine.start_job(&Limits::depth(0), move |core, signals| {
            output.send(text(&work(core, signals)));
            None
        });
    }

    fn describe(&self, describe: fn(&Core, &Game) -> String) {
        let Some(game) = self.current_game() else { return self.notice(NO_POSITION.into()) };
        let output = self.output.clone();
        self.engine.in_turn(move |core| output.send(text(&describe(core, &game))));
    }

    fn perft(&mut self, depth: u8) {
        let Some(game) = self.current_game() else { return self.notice(NO_POSITION.into()) };
        self.run_job(move |_, signals| {
            write_perft(&game, depth, &|| signals.is_stopped()).unwrap_or_else(|| "info string perft stopped".into())
        });
    }

    fn bench(&mut self, depth: u8) {
        self.run_job(move |core, signals| match bench::run(core.network(), InstructionSet::new(), depth, signals) {
            Ok(_) if signals.is_stopped() => "info string bench stopped".into(),
            Ok(statistics) => bench::summary(&statistics),
            Err(error) => format!("info string bench failed: {error}"),
        });
    }
}

fn text(lines: &str) -> Output {
    Output::Text(lines.lines().map(str::to_owned).collect())
}

fn describe_board(_: &Core, game: &Game) -> String {
    format!("{}\nFen: {}\nKey: {:016X}", draw_board(game.position()), game.fen(), game.position().key())
}

fn describe_evaluation(core: &Core, game: &Game) -> String {
    let position = game.position();
    match core.network().score_model().at(position.material()).evaluation(core.evaluate(position)) {
        Evaluation::Centipawns(centipawns) if !position.in_check() => {
            format!(
                "Evaluation: {:+.2} for White",
                f64::from(position.turn().fold_wb(centipawns, -centipawns)) / CENTIPAWNS_PER_PAWN
            )
        }
        _ => "Evaluation: none, as the side to move is in check".into(),
    }
}
