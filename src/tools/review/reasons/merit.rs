//! Why a move is good.

use super::Outcome;
use super::board::{PIECE_FOR_A_PAWN, best_capture, exchange, passed, short_mate};
use super::line::Play;
use super::motifs::{self, Motif, mate_threat};
use super::positional::effect;
use crate::chess::notation::{piece_on, side_name};
use crate::chess::rules::{Game, Move, Position};

/// What the move does about the opponent's threat.
fn defence(before: &Position, after: &Position) -> Option<String> {
    let free = passed(before)?;
    if short_mate(&free).is_some() {
        return (short_mate(after).is_none() && !after.in_check()).then(|| "It stops the threat of mate.".into());
    }
    let (threat, _) = best_capture(&free).filter(|(threat, _)| threat.is_capture())?;
    let is_met = !after.in_check() && best_capture(after).is_none();
    is_met.then(|| format!("It meets the threat to {}.", piece_on(before, threat.victim_square())))
}

impl Outcome {
    /// What the first move achieves in the last position of `game`, as a sentence. `None` for a quiet move.
    pub fn merit(&self, game: &Game) -> Option<String> {
        let (start, side) = (game.position(), game.position().turn());
        let (play, first) = (Play::new(start, &self.line), *self.line.first()?);
        if let Some(moves) = self.mate_shown(start, side) {
            return Some(format!("It mates in {moves} ({}).", play.written(self.line.len())));
        }
        let last = game.moves().last().copied().flatten();
        if last.is_some_and(|last| last.is_capture() && last.to() == first.to()) {
            return Some(format!("It takes back on {}.", first.to()));
        }
        if let Some(win) = play.win_for(side) {
            let (deed, line) = (play.haul(win.plies).deed(side), play.written(win.plies));
            return Some(match motifs::find(&play, win) {
                Some(Motif::Tactic(_, words)) => {
                    format!("{}{}, and {} {deed} ({line}).", words[..1].to_uppercase(), &words[1..], side_name(side))
                }
                _ => format!("It {deed} ({line})."),
            });
        }
        let draw = || self.drawn_by(game).map(|(rule, plies)| format!("It leads to {rule} ({}).", play.written(plies)));
        defence(start, &play.positions[1])
            .or_else(|| mate_threat(&play, 0).map(|(words, _)| format!("{words}.")))
            .or_else(draw)
            .or_else(|| effect(&play, 0, None).map(|effect| format!("It {effect}.")))
    }

    /// Whether the first move puts a piece where it is lost by the count.
    pub fn is_sacrifice(&self, start: &Position) -> bool {
        let is_offered = |&mv| exchange(start, mv) <= -PIECE_FOR_A_PAWN;
        // A piece that was lost anyway is only being sold dearly.
        let was_lost = |from| passed(start).and_then(|free| best_capture(&free)).is_some_and(|(mv, _)| mv.to() == from);
        self.line.first().is_some_and(|mv| is_offered(mv) && !was_lost(mv.from()))
    }

    /// Whether anyone would play the first move: it takes something for free, takes back, or flees an attack.
    pub fn is_obvious(&self, game: &Game) -> bool {
        let (start, Some(&mv)) = (game.position(), self.line.first()) else { return true };
        let takes_back = game.moves().last().copied().flatten().is_some_and(|last| last.to() == mv.to());
        let threat = passed(start).and_then(|free| best_capture(&free));
        let flees = threat.is_some_and(|(threat, _)| threat.to() == mv.from());
        let is_safe = exchange(start, mv) >= 0;
        start.in_check() || exchange(start, mv) > 0 || is_safe && (takes_back || flees)
    }
}

/// How many plies of `line` it takes to make its point: its first move, and the captures and checks that follow by
/// force.
pub fn point_of(start: &Position, line: &[Move]) -> usize {
    let play = Play::new(start, line);
    let forcing = play.end_of_forcing(start.turn(), 0);
    let plies = play
        .win_for(start.turn())
        .map(|win| win.plies)
        .or_else(|| play.settled_from(1).filter(|&plies| plies <= forcing));
    plies.unwrap_or(1).min(line.len())
}
