//! Reasons of material: what one of the two lines wins or loses, and the other does not.

use shakmaty::{Color, Role, Square};

use super::board::{PIECE_FOR_A_PAWN, defenders, exchange, loot_on, new_threat, passed};
use super::line::{Play, Win};
use super::motifs::{self, Motif};
use super::{Case, Kind, Outcome, Reason};
use crate::chess::notation::{piece_on, role_name, side_name};
use crate::chess::rules::{Move, Position, piece_value};

/// A line of no more plies than this can be followed at a glance.
const SHORT_PLIES: usize = 6;
/// Past this many, a line with no tactic in it is only the engine's guess.
const LONG_PLIES: usize = 8;
/// Material explains a loss if the score moves by this many centipawns for each pawn of it.
const BORNE_OUT: i32 = 60;

/// A win of material in one line, beside the same side's win in the other.
struct Swing {
    play: Play,
    win: Win,
    other: Play,
    other_win: Option<Win>,
    motif: Option<Motif>,
}

/// Where the pieces that `win` takes stood at the start, each with the ply at which `other` takes it too, if it does.
fn victims(play: &Play, win: Win, other: &Play) -> Vec<(Square, Option<usize>)> {
    let falls =
        |&square: &Square| play.taken_at(square, 0).is_some_and(|ply| (play.counted_from..win.plies).contains(&ply));
    let fate = |square| (square, other.lost_at(square));
    play.positions[0].by_color(!win.winner).into_iter().filter(falls).map(fate).collect()
}

/// What `other` wins by taking a piece that `win` takes, by force or at leisure.
fn same_prize(play: &Play, win: Win, other: &Play) -> Option<Win> {
    let wins = victims(play, win, other).into_iter().filter_map(|(_, taken)| {
        let plies = other.settled_from(taken? + 1).filter(|&plies| other.is_kept(win.winner, plies))?;
        Some(Win { gain: other.balance(win.winner, plies), plies, ..win })
    });
    wins.filter(|win| win.gain > 0).max_by_key(|win| win.gain)
}

impl Swing {
    fn size(&self) -> i32 {
        self.win.gain - self.other_win.map_or(0, |win| win.gain)
    }

    /// A pawn is not what went wrong if it falls only at the end of a long line, or if the other move does as badly.
    fn is_beside_the_point(&self) -> bool {
        let is_remote = self.win.plies > if self.motif.is_some() { SHORT_PLIES } else { SHORT_PLIES - 2 };
        self.size() < PIECE_FOR_A_PAWN && (is_remote || !self.is_missed() && self.is_lost_anyway())
    }

    /// Whether the best move also loses a piece, loses the same pawns, or leaves the same one to be taken.
    fn is_lost_anyway(&self) -> bool {
        let (start, best) = (&self.other.positions[0], self.other.moves[0]);
        let is_left = |square| loot_on(&self.other.positions[1], square) > 0 && new_threat(start, best).is_none();
        let mut pawns = victims(&self.play, self.win, &self.other);
        pawns.retain(|&(square, _)| start.role_at(square) == Some(Role::Pawn));
        self.other_win.is_some_and(|win| win.gain > PIECE_FOR_A_PAWN)
            || !pawns.is_empty() && pawns.iter().all(|(_, taken)| taken.is_some())
            || matches!(self.motif, Some(Motif::Hanging(square, _)) if is_left(square))
    }

    fn is_missed(&self) -> bool {
        self.win.winner == self.play.positions[0].turn()
    }

    /// "White wins a rook for a knight (12. Nc7+ Kd7 13. Nxa8 Rxa8).", and what the other line does of that.
    fn outcome(&self, plies: usize) -> String {
        let (winner, haul, line) = (self.win.winner, self.play.haul(plies), self.play.written(plies));
        let (side, deed) = (side_name(winner), haul.deed(winner));
        let Some(other) = self.other_win.map(|win| self.other.haul(win.plies)) else {
            return format!("{side} {deed} ({line}).");
        };
        match haul.beyond(&other, winner) {
            Some(more) => format!("{side} wins {more} more than after {} ({line}).", self.other.name(0)),
            None => {
                format!("{side} {deed} ({line}). After {}, {side} only {}.", self.other.name(0), other.deed(winner))
            }
        }
    }

    /// Whether the winner's first move would have done as much if the player had passed.
    fn was_threatened(&self) -> bool {
        let (Some(free), [own, blow, ..]) = (passed(&self.play.positions[0]), &self.play.moves[..]) else {
            return false;
        };
        let replay = |position: Position, &mv: &Move| position.is_legal(mv).then(|| position.after(mv));
        let end = if let Some(Motif::Hanging(..)) = self.motif { 2 } else { self.win.plies };
        let is_the_same = |free| exchange(free, *blow) >= exchange(&self.play.positions[1], *blow);
        !self.is_missed()
            && self.play.taken_at(own.to(), 1).is_none_or(|ply| ply >= end)
            && self.play.moves[1..end].iter().try_fold(free.clone(), replay).is_some()
            && is_the_same(&free)
    }

    /// The best line makes the same capture as the move played, but something else first.
    fn delayed_capture(&self) -> Option<String> {
        let (own, later) = (self.other.moves[0], self.play.moves.get(2)?);
        let is_delayed =
            own.is_capture() && later.is_capture() && later.to() == own.to() && self.play.moves[0].to() != own.to();
        let is_still_there = self.play.follow(own.to(), 0, 2) == Some(own.to());
        (self.is_missed() && is_delayed && is_still_there && self.other_win.is_some())
            .then(|| format!("{} can come before the capture on {}", self.play.name(0), own.to()))
    }

    /// How the piece on `square` comes to be taken.
    fn hanging(&self, square: Square, last_capture: Option<Square>) -> (Kind, String) {
        let (own, start) = (self.play.moves[0], &self.play.positions[0]);
        let piece = piece_on(&self.play.positions[usize::from(!self.is_missed())], square);
        let words = match self.is_missed() {
            true if last_capture == Some(square) => format!("It misses the recapture on {square}:"),
            true => format!("It misses that {piece} is hanging:"),
            false if own.is_capture() && own.to() == square && self.play.counted_from > 0 => {
                format!("It takes on {square} with the wrong piece:")
            }
            false if own.is_capture() && own.to() == square => "The capture costs more than it wins:".into(),
            false if self.was_threatened() => {
                return (Kind::IgnoredThreat, format!("It ignores the threat to {piece}:"));
            }
            false if own.to() != square && defenders(start, square).contains(own.from()) => {
                format!("It takes a defender away from {piece}:")
            }
            false => format!("It leaves {piece} hanging:"),
        };
        (Kind::Hanging, words)
    }

    fn explain(&self, last_capture: Option<Square>) -> Reason {
        let (missed, mut plies) = (self.is_missed(), self.win.plies);
        let tactic = |kind: Kind, words: &str| (kind, format!("{}: {words}, and", kind.opening(missed)));
        let (kind, words) = match (self.delayed_capture(), &self.motif) {
            (Some(words), _) => tactic(Kind::InBetweenMove, &words),
            (_, Some(Motif::Tactic(kind, words))) => tactic(*kind, words),
            (_, &Some(Motif::Hanging(square, end))) => {
                // What follows the first capture is left out, unless it changes the story.
                let gain = self.play.balance(self.win.winner, end);
                let is_over = self.play.positions[end].turn() == self.win.winner
                    || loot_on(&self.play.positions[end], square) == 0;
                if is_over && gain <= self.win.gain + PIECE_FOR_A_PAWN && gain > self.win.gain - self.size() {
                    plies = end;
                }
                self.hanging(square, last_capture)
            }
            _ if missed => (Kind::Material, "It misses a chance to win material:".into()),
            _ if self.win.gain >= PIECE_FOR_A_PAWN && self.was_threatened() => {
                (Kind::IgnoredThreat, format!("It ignores the threat of {}:", self.play.name(1)))
            }
            _ => (Kind::Material, "It loses material:".into()),
        };
        Reason { kind, missed, text: format!("{words} {}", self.outcome(plies)), plies }
    }
}

impl Case<'_> {
    /// The larger of what the move allows and what it misses, or the plainer if they are much alike.
    pub(super) fn material(&self) -> Option<Reason> {
        let weight = |swing: &Swing| 2 * swing.size() * if swing.motif.is_some() { 2 } else { 1 };
        let swing = [self.missed(), self.allowed()].into_iter().flatten().max_by_key(weight)?;
        Some(swing.explain(self.last_capture()))
    }

    pub(super) fn last_capture(&self) -> Option<Square> {
        self.game.moves().last().copied().flatten().filter(|mv| mv.is_capture()).map(Move::to)
    }

    /// By the count it loses only a pawn, but a player sees a queen go.
    pub(super) fn new_piece_taken(&self) -> Option<Reason> {
        let ([own, reply, ..], position) = (&self.played.line[..], self.game.position()) else { return None };
        let role = own.promotion().filter(|_| reply.to() == own.to() && exchange(position, *own) < 0)?;
        let text = format!("The new {} is taken at once ({}).", role_name(role), self.play(&self.played).written(2));
        Some(Reason { kind: Kind::Hanging, missed: false, text, plies: 2 })
    }

    /// Whether the move loses a piece to a single blow, and not for the sake of a tablebase win.
    pub fn hangs_a_piece(&self) -> bool {
        let is_a_piece = |Swing { play, win, motif, .. }: Swing| {
            motif.is_some() && win.gain >= PIECE_FOR_A_PAWN && play.haul(win.plies).has_a_piece(win.winner)
        };
        // Far behind, the engine may put off the capture, so the board is asked too.
        self.tablebases.is_none_or(|tables| !tables.may_cover(self.game.position()))
            && (self.allowed().is_some_and(is_a_piece) || self.offered_piece().is_some())
    }

    /// The capture that wins a piece's worth more than the move took, if the best move offers no such thing.
    pub(super) fn offered_piece(&self) -> Option<Move> {
        let offer = |outcome: &Outcome| {
            let (position, mv) = (self.game.position(), *outcome.line.first()?);
            let (next, price) = (position.after(mv), position.material_gain(mv) + piece_value(Role::Knight));
            next.legal_moves().into_iter().find(|&reply| reply.is_capture() && next.see_ge(reply, price))
        };
        offer(&self.played).filter(|_| offer(&self.best).is_none())
    }

    fn allowed(&self) -> Option<Swing> {
        self.swing(&self.played, &self.best, !self.side_to_move())
    }

    fn missed(&self) -> Option<Swing> {
        self.swing(&self.best, &self.played, self.side_to_move())
    }

    /// What `winner` wins in `outcome`, if that is more than in `other`.
    fn swing(&self, outcome: &Outcome, other: &Outcome, winner: Color) -> Option<Swing> {
        // Material is beside the point for a player who mates.
        if self.played.value.mate_for(self.side_to_move()).is_some() {
            return None;
        }
        let [mut play, mut other] = [outcome, other].map(|outcome| self.play(outcome));
        // What both moves take says nothing about either.
        let (one, another) = (*play.moves.first()?, *other.moves.first()?);
        if one.is_capture() && another.is_capture() && one.to() == another.to() {
            (play.counted_from, other.counted_from) = (1, 1);
        }
        let win = play.win_for(winner)?;
        let scores = self
            .best
            .value
            .centipawns_for(self.side_to_move())
            .zip(self.played.value.centipawns_for(self.side_to_move()));
        let is_borne_out = |gain: i32| scores.is_none_or(|(best, played)| best - played >= BORNE_OUT * gain);
        // A line that gives as much away and scores far better is a sacrifice, and no excuse.
        let is_comparable = |other: &Win| {
            other.plies <= win.plies.max(SHORT_PLIES)
                && (other.gain < win.gain || win.gain < PIECE_FOR_A_PAWN || !is_borne_out(win.gain))
        };
        let other_wins = other.win_for(winner).filter(is_comparable).into_iter().chain(same_prize(&play, win, &other));
        let (other_win, motif) = (other_wins.max_by_key(|win| win.gain), motifs::find(&play, win));
        let swing = Swing { play, win, other, other_win, motif };
        let is_believed = win.plies <= SHORT_PLIES
            || is_borne_out(swing.size()) && (swing.motif.is_some() || win.plies <= LONG_PLIES);
        (swing.size() > 0 && is_believed && !swing.is_beside_the_point()).then_some(swing)
    }
}
