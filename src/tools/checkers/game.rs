//! A game's players and moves, and how it ends.

use shakmaty::{ByColor, Color};

use super::{DARK, Move, Position, Strength, side_name};

/// Forty moves each.
pub(super) const DRAWN_PLIES: usize = 80;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Seat {
    pub name: String,
    /// `None` is a person.
    pub strength: Option<Strength>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    pub seats: ByColor<Seat>,
    pub seed: u64,
    /// The tags of its file that mean nothing to the game, such as the date.
    pub tags: Vec<(String, String)>,
    pub resigned: Option<Color>,
    /// Every position so far, so never empty.
    positions: Vec<Position>,
    moves: Vec<Move>,
}

impl Game {
    pub fn new(start: Position, seats: ByColor<Seat>, seed: u64) -> Self {
        Self { seats, seed, tags: Vec::new(), resigned: None, positions: vec![start], moves: Vec::new() }
    }

    pub fn position(&self) -> &Position {
        &self.positions[self.moves.len()]
    }

    pub fn positions(&self) -> &[Position] {
        &self.positions
    }

    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Plays a move that is known to be legal.
    pub fn push(&mut self, mv: Move) {
        self.positions.push(self.position().after(&mv));
        self.moves.push(mv);
    }

    /// Goes back to before a person's last move, and returns it.
    pub fn take_back(&mut self) -> Option<Move> {
        let ply = (0..self.moves.len()).rfind(|&ply| self.seats[self.positions[ply].turn].strength.is_none())?;
        self.positions.truncate(ply + 1);
        self.moves.drain(ply..).next()
    }

    /// The positions since anything but a king's step was played, the current one last.
    pub(super) fn reversible_positions(&self) -> &[Position] {
        let last = (0..self.moves.len()).rfind(|&ply| !self.positions[ply].is_reversible(&self.moves[ply]));
        &self.positions[last.map_or(0, |ply| ply + 1)..]
    }

    /// The winner, or `None` for a draw, and the reason.
    pub fn ending(&self) -> Option<(Option<Color>, &'static str)> {
        let (position, recent) = (self.position(), self.reversible_positions());
        if let Some(loser) = self.resigned {
            Some((Some(!loser), "has resigned"))
        } else if position.moves().is_empty() {
            let why = if position.pieces[position.turn].any() { "cannot move" } else { "has no piece left" };
            Some((Some(!position.turn), why))
        } else if recent.iter().filter(|&earlier| earlier == position).count() >= 3 {
            Some((None, "the same position has come up three times"))
        } else {
            (recent.len() > DRAWN_PLIES).then_some((None, "only kings have moved for 40 moves each, with no capture"))
        }
    }

    /// "Dark wins: Light cannot move."
    pub fn outcome(&self) -> Option<String> {
        self.ending().map(|(winner, why)| match winner {
            Some(winner) => format!("{} wins: {} {why}.", side_name(winner), side_name(!winner)),
            None => format!("Draw: {why}."),
        })
    }

    /// Each move's number, with Dark's half and Light's as `write` spells them.
    pub fn score_sheet(&self, write: impl Fn(&Move) -> String) -> Vec<(u32, [String; 2])> {
        let unplayed = (self.positions[0].turn != DARK && !self.moves.is_empty()).then(|| "...".to_owned());
        let halves: Vec<String> = unplayed.into_iter().chain(self.moves.iter().map(write)).collect();
        let row = |pair: &[String]| [0, 1].map(|half| pair.get(half).cloned().unwrap_or_default());
        (1..).zip(halves.chunks(2).map(row)).collect()
    }
}
