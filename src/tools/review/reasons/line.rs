//! A line of play, and what it wins for as long as it is forcing.

use shakmaty::{Color, Rank, Square};

use super::board::{PIECE_FOR_A_PAWN, best_capture, gain, new_threat, officers, passed, passed_pawns, short_mate};
use crate::chess::notation::{move_number, number_line, write_line, write_san};
use crate::chess::rules::{Move, Position};

/// Beyond this many plies a line is guesswork.
const MAX_FORCING_PLIES: usize = 10;
/// A piece that the better line loses within this many plies would have been lost anyway.
const SOON_PLIES: usize = 8;
const LATE_RECAPTURE_PLIES: usize = 4;
/// With no more pieces than this on the board, any step of a passed pawn has to be heeded.
const RACE_PIECES: usize = 2;

/// A line with each position along it: `moves[ply]` is played in `positions[ply]`.
pub struct Play {
    pub positions: Vec<Position>,
    pub moves: Vec<Move>,
    /// Material is counted from this ply on.
    pub counted_from: usize,
}

/// Material that a line wins and keeps.
#[derive(Clone, Copy)]
pub struct Win {
    pub winner: Color,
    /// In pawns.
    pub gain: i32,
    /// The plies that it takes.
    pub plies: usize,
}

impl Play {
    pub fn new(start: &Position, line: &[Move]) -> Self {
        let mut positions = vec![start.clone()];
        line.iter().for_each(|&mv| positions.push(positions[positions.len() - 1].after(mv)));
        Self { positions, moves: line.to_vec(), counted_from: 0 }
    }

    /// `12... Nf6`
    pub fn name(&self, ply: usize) -> String {
        format!("{} {}", move_number(&self.positions[ply]), write_san(&self.positions[ply], self.moves[ply]))
    }

    /// `12... Nf6 13. e5`
    pub fn written(&self, plies: usize) -> String {
        number_line(&self.positions[0], &write_line(&self.positions[0], &self.moves[..plies]))
    }

    /// The first ply from `ply` on that is `color`'s.
    pub fn turn_of(&self, color: Color, ply: usize) -> usize {
        ply + usize::from((self.positions[0].turn() == color) != ply.is_multiple_of(2))
    }

    /// What `color` has gained in the first `plies`.
    pub fn balance(&self, color: Color, plies: usize) -> i32 {
        let signed = |ply: usize| {
            let position = &self.positions[ply];
            gain(position, self.moves[ply]) * if position.turn() == color { 1 } else { -1 }
        };
        (self.counted_from..plies).map(signed).sum()
    }

    /// Where the piece that stands on `square` after `from` plies has got to after `to`, unless it was taken.
    pub fn follow(&self, square: Square, from: usize, to: usize) -> Option<Square> {
        (from..to).try_fold(square, |square, ply| {
            let change = self.positions[ply].change(self.moves[ply]);
            match change.also_lifted {
                _ if change.lifted.1 == square => Some(change.placed.1),
                Some((_, lifted)) if lifted == square => change.also_placed.map(|(_, rook)| rook),
                _ => Some(square),
            }
        })
    }

    /// The ply that takes the piece which stands on `square` after `from` plies.
    pub fn taken_at(&self, square: Square, from: usize) -> Option<usize> {
        (from..self.moves.len()).find(|&ply| self.follow(square, from, ply + 1).is_none())
    }

    /// The ply at which the piece that starts on `square` is lost, if that is soon and not in an even trade.
    pub fn lost_at(&self, square: Square) -> Option<usize> {
        let ply = self.taken_at(square, 0).filter(|&ply| ply < SOON_PLIES)?;
        let (loss, place) = (gain(&self.positions[ply], self.moves[ply]), self.moves[ply].to());
        let pays = |other: usize| {
            self.moves.get(other).is_some_and(|&mv| mv.to() == place && gain(&self.positions[other], mv) >= loss)
        };
        (!pays(ply + 1) && !ply.checked_sub(1).is_some_and(pays)).then_some(ply)
    }

    /// Whether the move takes, checks, meets a check, or threatens something.
    fn is_forcing(&self, ply: usize) -> bool {
        let (before, mv, after) = (&self.positions[ply], self.moves[ply], &self.positions[ply + 1]);
        let is_far = before.turn().relative_rank(mv.to().rank()) >= Rank::Sixth;
        let runs =
            passed_pawns(after, before.turn()).contains(mv.to()) && (is_far || officers(after).count() <= RACE_PIECES);
        // A threat to a piece or the king goes on forcing the play for as long as it stands.
        let is_dire = |free: Position| {
            best_capture(&free).is_some_and(|(_, gain)| gain >= PIECE_FOR_A_PAWN) || short_mate(&free).is_some()
        };
        mv.is_noisy()
            || before.in_check()
            || runs
            || new_threat(before, mv).is_some()
            || passed(after).is_none_or(is_dire)
    }

    /// The ply at which `color`, playing from `ply` on, first makes a move that neither forces nor was forced.
    pub fn end_of_forcing(&self, color: Color, ply: usize) -> usize {
        let (first, last) = (self.turn_of(color, ply), self.moves.len().min(ply + MAX_FORCING_PLIES));
        let is_free = |&ply: &usize| !self.is_forcing(ply) && (ply == first || !self.is_forcing(ply - 1));
        (first..last).step_by(2).find(is_free).unwrap_or(last)
    }

    /// Whether material can fairly be counted after `plies`: no exchange or series of checks is under way.
    pub fn is_settled(&self, plies: usize) -> bool {
        let position = &self.positions[plies];
        match self.moves.get(plies) {
            Some(mv) => !position.in_check() && !mv.is_noisy() && !self.positions[plies + 1].in_check(),
            None => best_capture(position).is_none(),
        }
    }

    pub fn settled_from(&self, plies: usize) -> Option<usize> {
        (plies..=self.moves.len()).find(|&plies| self.is_settled(plies))
    }

    /// Whether what `winner` has after `plies` outlasts the loser's forcing moves. Pawns that are picked up afterwards
    /// do not make up for a piece.
    pub fn is_kept(&self, winner: Color, plies: usize) -> bool {
        // A recapture may wait for a move or two.
        let last_capture = self.moves[..plies].iter().rposition(|mv| mv.is_noisy());
        let taken_back = last_capture.and_then(|ply| self.taken_at(self.moves[ply].to(), ply + 1));
        let taken_back = taken_back.filter(|&ply| ply < plies + LATE_RECAPTURE_PLIES).map_or(plies, |ply| ply + 1);
        let end = self.end_of_forcing(!winner, plies).max(plies).max(taken_back);
        let end = self.settled_from(end).or_else(|| (plies..end).rfind(|&plies| self.is_settled(plies)));
        let end = end.unwrap_or(plies);
        let (now, then) = (self.haul(plies), self.haul(end));
        let keeps_a_piece = now.has_a_piece(winner) && then.has_a_piece(winner) && !then.has_a_piece(!winner);
        let (now, then) = (self.balance(winner, plies), self.balance(winner, end));
        then >= now || keeps_a_piece && now >= PIECE_FOR_A_PAWN || then >= PIECE_FOR_A_PAWN && 3 * then >= 2 * now
    }

    /// The first thing of note that `winner` wins by force.
    pub fn win_for(&self, winner: Color) -> Option<Win> {
        let end = self.end_of_forcing(winner, 0);
        let end = Some(end).filter(|&end| end > self.turn_of(winner, 0))?;
        // With the move in hand and no check or capture to answer, the winner can stop there.
        let can_count = |&plies: &usize| {
            let (position, last) = (&self.positions[plies], self.moves[plies - 1]);
            let is_open = position.in_check() || last.is_capture();
            self.is_settled(plies) || position.turn() == winner && !is_open
        };
        let last = self.settled_from(end).unwrap_or(end).min(end + 2);
        let counts = (1..=last).filter(can_count);
        let wins: Vec<(usize, i32)> = counts
            .map(|plies| (plies, self.balance(winner, plies)))
            .filter(|&(plies, gain)| gain > 0 && self.is_kept(winner, plies))
            .collect();
        let most = wins.iter().map(|&(_, gain)| gain).max()?;
        let &(count, gain) = wins.iter().find(|&&(_, gain)| gain >= PIECE_FOR_A_PAWN || gain + 1 >= most)?;
        Some(Win { winner, gain, plies: self.moves[..count].iter().rposition(|mv| mv.is_noisy())? + 1 })
    }
}
