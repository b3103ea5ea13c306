//! Why a move was bad, in words. Nothing is said that the engine's line does not show on the board.

mod endings;
mod material;
mod motifs;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};
use shakmaty::Color;

use self::material::{PIECE_FOR_A_PAWN, Play, Win, offers_a_piece};
use super::Value;
use crate::rules::{Game, Move};
use crate::tablebase::Tablebases;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    MateMissed,
    MateAllowed,
    Hanging,
    Fork,
    Pin,
    Skewer,
    DiscoveredAttack,
    /// Material changes hands in the line, by none of the above.
    Material,
    DrawMissed,
    DrawAllowed,
    Tablebase,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reason {
    pub kind: Kind,
    /// Whether the move passed up a chance, and did not give one.
    pub missed: bool,
    pub text: String,
}

/// A line of play and what it is worth.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub value: Value,
    pub line: Vec<Move>,
}

/// A move beside the best one. Both lines start in the last position of `game`.
pub struct Case<'a> {
    pub game: &'a Game,
    pub best: Outcome,
    pub played: Outcome,
    pub tablebases: Option<&'a Tablebases>,
}

/// Whether material that the mover could have won is part of the question.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Chances {
    Counted,
    Ignored,
}

impl Reason {
    /// What it is counted as among a player's mistakes.
    pub fn label(&self) -> &'static str {
        let [allowed, missed] = match self.kind {
            Kind::MateMissed | Kind::MateAllowed => ["mate allowed", "mate missed"],
            Kind::Hanging => ["material left hanging", "hanging material missed"],
            Kind::Fork => ["fork allowed", "fork missed"],
            Kind::Pin => ["pin allowed", "pin missed"],
            Kind::Skewer => ["skewer allowed", "skewer missed"],
            Kind::DiscoveredAttack => ["discovered attack allowed", "discovered attack missed"],
            Kind::Material => ["other loss of material", "other win of material missed"],
            Kind::DrawMissed | Kind::DrawAllowed => ["draw allowed", "draw missed"],
            Kind::Tablebase => ["tablebase result thrown away"; 2],
        };
        if self.missed { missed } else { allowed }
    }
}

impl Case<'_> {
    pub fn mover(&self) -> Color {
        self.game.position().turn()
    }

    pub fn loss(&self) -> f64 {
        self.best.value.points_for(self.mover()) - self.played.value.points_for(self.mover())
    }

    pub fn reason(&self) -> Option<Reason> {
        // A draw on the spot is plainer than the tables' verdict, and one at the end of a line is less so.
        let draw_at_once = || self.draw().filter(|_| self.drawn_by(&self.played).is_some_and(|(_, plies)| plies == 1));
        self.mate()
            .or_else(draw_at_once)
            .or_else(|| self.tablebase())
            .or_else(|| self.draw())
            .or_else(|| self.material())
    }

    /// Whether the move loses a piece to a single blow, and not for the sake of a tablebase win.
    pub fn hangs_a_piece(&self) -> bool {
        // Far behind, the engine may put off the capture, so the board is asked too.
        let offers =
            |outcome: &Outcome| outcome.line.first().is_some_and(|&mv| offers_a_piece(self.game.position(), mv));
        self.tablebases.is_none_or(|tables| !tables.may_cover(self.game.position()))
            && (self.piece_lost().is_some() || offers(&self.played) && !offers(&self.best))
    }

    fn piece_lost(&self) -> Option<Reason> {
        let (win, reason) = self.swing(Chances::Ignored)?;
        (reason.kind != Kind::Material && win.gain >= PIECE_FOR_A_PAWN && win.takes_a_piece).then_some(reason)
    }

    /// A piece lost to one blow is plainer than a larger gain missed in a long line.
    fn material(&self) -> Option<Reason> {
        let (_, reason) = self.swing(Chances::Counted)?;
        Some(if reason.kind == Kind::Material { self.piece_lost().unwrap_or(reason) } else { reason })
    }

    /// Material that one line wins or loses and the other does not. If both hold, the larger is the reason.
    fn swing(&self, chances: Chances) -> Option<(Win, Reason)> {
        let mover = self.mover();
        // Material is beside the point for a player who mates.
        if self.played.value.mate_for(mover).is_some() {
            return None;
        }
        let [best, played] = [&self.best, &self.played].map(|outcome| Play::new(self.game.position(), &outcome.line));
        // Pawns that a far stronger side picks up afterwards do not make up for a piece.
        let won = |play: &Play, winner: Color| match play.win_for(winner) {
            Some(win) if win.gain >= PIECE_FOR_A_PAWN => Some(win),
            small => play.piece_won_at_once(winner).or(small),
        };
        let beyond = |play: &Play, other: &Play, winner: Color| {
            let win = won(play, winner)?;
            let extra = win.gain - won(other, winner).map_or(0, |other| other.gain);
            (extra > 0).then_some((extra, win))
        };
        let allowed = beyond(&played, &best, !mover);
        let missed = beyond(&best, &played, mover).filter(|_| chances == Chances::Counted);
        let (play, win, is_missed) = match (allowed, missed) {
            (Some((lost, win)), missed) if missed.as_ref().is_none_or(|&(passed_up, _)| lost >= passed_up) => {
                (&played, win, false)
            }
            (_, missed) => (&best, missed?.1, true),
        };
        let last_capture = self.game.moves().last().copied().flatten().filter(|mv| mv.is_capture()).map(Move::to);
        let (kind, words) = motifs::explain(play, &win, is_missed, last_capture);
        let comparison = match is_missed {
            true => played.win_for(mover).map(|_| " The move played wins less."),
            false => best.win_for(!mover).map(|_| " The best move loses less."),
        };
        let text = format!("{words} {}.{}", play.describe(&win), comparison.unwrap_or_default());
        Some((win, Reason { kind, missed: is_missed, text }))
    }
}
