//! Reasons of material: what one of the two lines wins or loses, and the other does not.

use shakmaty::{Color, Role};

use super::material::{PIECE_FOR_A_PAWN, Play, Win};
use super::{Case, Kind, Outcome, Reason, motifs};
use crate::chess::rules::{Move, piece_value};

/// A win of material in one line, beside the same side's win in the other.
struct Swing {
    play: Play,
    win: Win,
    other_gain: Option<i32>,
}

impl Swing {
    fn size(&self) -> i32 {
        self.win.gain - self.other_gain.unwrap_or(0)
    }
}

impl Case<'_> {
    /// The larger of what the move allows and what it misses.
    pub(super) fn material(&self) -> Option<Reason> {
        let swings = [self.missed(), self.allowed()].into_iter().flatten();
        let reason = self.explain(&swings.max_by_key(Swing::size)?);
        // A piece lost to one blow is plainer than a larger gain missed in a long line.
        Some(if reason.kind == Kind::Material { self.piece_lost().unwrap_or(reason) } else { reason })
    }

    /// Whether the move loses a piece to a single blow, and not for the sake of a tablebase win.
    pub fn hangs_a_piece(&self) -> bool {
        // Far behind, the engine may put off the capture, so the board is asked too.
        self.tablebases.is_none_or(|tables| !tables.may_cover(self.game.position()))
            && (self.piece_lost().is_some() || self.offers_a_piece(&self.played) && !self.offers_a_piece(&self.best))
    }

    /// Whether some exchange after the line's first move wins a piece's worth more than that move took.
    fn offers_a_piece(&self, outcome: &Outcome) -> bool {
        let (position, Some(&mv)) = (self.game.position(), outcome.line.first()) else { return false };
        let (next, price) = (position.after(mv), position.material_gain(mv) + piece_value(Role::Knight));
        next.legal_moves().iter().any(|&reply| reply.is_capture() && next.wins_exchange(reply, price))
    }

    fn piece_lost(&self) -> Option<Reason> {
        let is_a_piece =
            |Swing { play, win, .. }: &Swing| win.gain >= PIECE_FOR_A_PAWN && play.takes_a_piece(win.winner, win.plies);
        Some(self.explain(&self.allowed().filter(is_a_piece)?)).filter(|reason| reason.kind != Kind::Material)
    }

    fn allowed(&self) -> Option<Swing> {
        self.swing(&self.played, &self.best, !self.mover())
    }

    fn missed(&self) -> Option<Swing> {
        self.swing(&self.best, &self.played, self.mover())
    }

    /// What `winner` wins in `outcome`, if that is more than in `other`.
    fn swing(&self, outcome: &Outcome, other: &Outcome, winner: Color) -> Option<Swing> {
        // Material is beside the point for a player who mates.
        if self.played.value.mate_for(self.mover()).is_some() {
            return None;
        }
        let [play, other] = [outcome, other].map(|outcome| Play::new(self.game.position(), &outcome.line));
        let (win, other_gain) = (play.win_for(winner)?, other.win_for(winner).map(|win| win.gain));
        Some(Swing { play, win, other_gain }).filter(|swing| swing.size() > 0)
    }

    fn explain(&self, Swing { play, win, other_gain }: &Swing) -> Reason {
        let missed = win.winner == self.mover();
        let last_capture = self.game.moves().last().copied().flatten().filter(|mv| mv.is_capture()).map(Move::to);
        let (kind, words) = motifs::explain(play, win, missed, last_capture);
        let comparison = match other_gain {
            None => "",
            Some(_) if missed => " The move played wins less.",
            Some(_) => " The best move loses less.",
        };
        Reason { kind, missed, text: format!("{words} {}.{comparison}", play.describe(win)) }
    }
}
