//! One game between two running engines, under the arbiter.

use std::time::{Duration, Instant};

use shakmaty::{ByColor, Color};

use super::player::{Fault, MAX_REPORTED, Player, Reply};
use super::{Conditions, Control};
use crate::chess::clock::{ChessClock, Credit};
use crate::chess::notation::{SanError, parse_san, side_name, write_fen};
use crate::chess::rules::{Game, Position};
use crate::engine::score::{CENTIPAWNS_PER_PAWN, Evaluation};
use crate::tools::arbiter::{Arbiter, Reason, Regulations, Termination};

/// An engine that has overstepped gets this long to answer `stop`. If it does not, it hangs.
const STOP_GRACE: Duration = Duration::from_secs(1);
/// Stands for a mate when scores are compared.
const MATE_CENTIPAWNS: i32 = MAX_REPORTED + 1;

/// How a game ended.
#[derive(Clone, Debug)]
pub struct Finished {
    pub winner: Option<Color>,
    pub termination: Termination,
    pub reason: String,
    /// The side whose engine misbehaved or lost on time.
    pub at_fault: Option<Color>,
}

/// A finished game, with its number in the match.
pub struct Played {
    pub number: usize,
    pub names: ByColor<String>,
    pub game: Game,
    pub comments: Vec<String>,
    pub finished: Finished,
}

impl Finished {
    /// The loss that a fault brings, unless it is the match that was interrupted.
    pub fn forfeit(loser: Color, fault: &Fault) -> Option<Self> {
        (*fault != Fault::Interrupted).then(|| Self {
            winner: Some(!loser),
            termination: match fault {
                Fault::IllegalMove(_) => Termination::RulesInfraction,
                _ => Termination::Abandoned,
            },
            reason: format!("{} {fault}", side_name(loser)),
            at_fault: Some(loser),
        })
    }

    /// Whether an engine did worse than overstep its time.
    #[cfg(feature = "lab")]
    pub fn has_misconduct(&self) -> bool {
        matches!(self.termination, Termination::RulesInfraction | Termination::Abandoned)
    }
}

fn position_command(game: &Game) -> String {
    let start = &game.positions()[0];
    let start = if *start == Position::default() { "startpos".into() } else { format!("fen {}", write_fen(start)) };
    let moves: Vec<String> = game.moves().iter().flatten().map(|&mv| game.write_move(mv)).collect();
    if moves.is_empty() { format!("position {start}") } else { format!("position {start} moves {}", moves.join(" ")) }
}

/// The side to move's score as White's: as `[%eval]` writes it, and in centipawns.
fn for_white(score: Evaluation, side: Color) -> (String, i32) {
    let sign = side.fold_wb(1, -1);
    match score {
        Evaluation::Centipawns(centipawns) => {
            (format!("{:.2}", f64::from(sign * centipawns) / CENTIPAWNS_PER_PAWN), sign * centipawns)
        }
        Evaluation::Mate(moves @ 1..) => (format!("#{}", sign * moves), sign * MATE_CENTIPAWNS),
        Evaluation::Mate(moves) => (format!("#{}", sign * moves), -sign * MATE_CENTIPAWNS),
    }
}

pub struct Table<'a> {
    conditions: &'a Conditions,
    controls: ByColor<&'a Control>,
    /// With odds the sides' controls differ, so each has a clock of its own, on which its opponent moves at once.
    clocks: ByColor<Option<ChessClock>>,
    arbiter: Arbiter,
    /// White's score after each move that an engine made.
    scores: Vec<Option<i32>>,
    pub comments: Vec<String>,
    began: Instant,
}

impl<'a> Table<'a> {
    pub fn new(conditions: &'a Conditions, controls: ByColor<&'a Control>, opening: &Game) -> Self {
        let mut game = opening.clone();
        game.set_chess960(conditions.chess960);
        let clocks = ByColor::new_with(|color| match controls[color] {
            Control::Clock(control) => Some(ChessClock::new(control.clone(), Credit::AfterMove, color)),
            _ => None,
        });
        let comments = vec!["book".into(); game.plies()];
        let arbiter = Arbiter::new(game, None, Regulations::default());
        Self { conditions, controls, clocks, arbiter, scores: Vec::new(), comments, began: Instant::now() }
    }

    pub fn game(&self) -> &Game {
        self.arbiter.game()
    }

    /// Plays to the end, or returns `None` if the match is interrupted first.
    pub fn play(&mut self, players: ByColor<&Player>) -> Option<Finished> {
        loop {
            if let Some(finished) = self.outcome() {
                return Some(finished);
            }
            let side = self.game().position().turn();
            if let Err(fault) = players[!side].check() {
                return Finished::forfeit(!side, &fault);
            }
            if let Err(fault) = players[side].check().and_then(|()| self.play_move(players[side])) {
                return Finished::forfeit(side, &fault);
            }
        }
    }

    fn outcome(&mut self) -> Option<Finished> {
        // UCI has no way to claim a draw, so the runner claims for whoever could.
        if let Some(&claim) = self.arbiter.valid_claims(None).first() {
            let _ = self.arbiter.claim(claim, None, self.began.elapsed());
        }
        if let Some(ruling) = self.arbiter.ruling() {
            let at_fault = if let Reason::FlagFall(loser) = ruling.reason { Some(loser) } else { None };
            let termination = ruling.reason.termination();
            return Some(Finished { winner: ruling.winner, termination, reason: ruling.to_string(), at_fault });
        }
        let (winner, grounds) = self.conditions.adjudication.decide(self.game().position(), &self.scores)?;
        let verdict = winner.map_or("Draw".into(), |winner| format!("{} wins", side_name(winner)));
        Some(Finished {
            winner,
            termination: Termination::Adjudication,
            reason: format!("{verdict} by {grounds} adjudication"),
            at_fault: None,
        })
    }

    /// The `go` command, and the time after which the move is late, if there is one.
    fn go(&self, side: Color) -> (String, Option<Duration>) {
        match self.controls[side] {
            Control::Nodes(nodes) => (format!("go nodes {nodes}"), None),
            Control::Depth(depth) => (format!("go depth {depth}"), None),
            Control::MoveTime(time) => (format!("go movetime {}", time.as_millis()), Some(*time)),
            Control::Clock(_) => {
                let read = |color| self.clocks[color].as_ref().map(|clock| clock.reading(color));
                // Engines expect both clocks, so an opponent that has none is shown with the same time.
                let readings = ByColor::new_with(|color| read(color).or(read(side)).unwrap_or_default());
                // Some engines take a clock of zero for no clock at all.
                let (times, increments) = (
                    readings.map(|clock| clock.time.as_millis().max(1)),
                    readings.map(|clock| clock.increment.as_millis()),
                );
                let moves_to_go =
                    readings[side].moves_to_go.map_or(String::new(), |moves| format!(" movestogo {moves}"));
                let go = format!(
                    "go wtime {} btime {} winc {} binc {}{moves_to_go}",
                    times.white, times.black, increments.white, increments.black
                );
                (go, Some(readings[side].time))
            }
        }
    }

    fn play_move(&mut self, player: &Player) -> Result<(), Fault> {
        let side = self.game().position().turn();
        let (go, allowed) = self.go(side);
        let (commands, asked) = (format!("{}\n{go}", position_command(self.game())), Instant::now());
        let deadline = asked + allowed.map_or(self.conditions.timeout, |allowed| allowed + self.conditions.margin);
        let reply = match player.think(&commands, deadline) {
            Err(Fault::Hangs(_)) if allowed.is_some() => player.think("stop", Instant::now() + STOP_GRACE),
            reply => reply,
        }?;
        let now = reply.at - self.began;
        if allowed.is_some() && reply.at > deadline {
            self.arbiter.declare_flag_fall(now);
            return Ok(());
        }

        let mv = self.game().parse_move(&reply.mv).map_err(|_| self.illegal(&reply.mv))?;
        self.arbiter.play(mv, now).map_err(|_| self.illegal(&reply.mv))?;
        let used = reply.at.saturating_duration_since(asked);
        if let Some(clock) = &mut self.clocks[side] {
            clock.start(Duration::ZERO);
            Color::ALL.iter().for_each(|_| clock.press(used));
            clock.pause(used);
        }
        self.annotate(side, &reply, used);
        Ok(())
    }

    fn illegal(&self, text: &str) -> Fault {
        Fault::IllegalMove(match parse_san(self.game().position(), text) {
            Err(SanError::Illegal(why)) => format!("{text:.20} ({why})"),
            _ => format!("{text:.20}"),
        })
    }

    fn annotate(&mut self, side: Color, reply: &Reply, used: Duration) {
        let (eval, centipawns) = reply.score.map(|score| for_white(score, side)).unzip();
        self.scores.push(centipawns);
        let depth = reply.depth.map_or(String::new(), |depth| format!(",{depth}"));
        let commands = [
            eval.map(|eval| format!("[%eval {eval}{depth}]")),
            self.clocks[side].as_ref().map(|clock| ChessClock::write_comment(clock.remaining(side, Duration::ZERO))),
            Some(format!("[%emt {}]", ChessClock::write_time(used))),
        ];
        self.comments.push(commands.into_iter().flatten().collect::<Vec<_>>().join(" "));
    }
}
