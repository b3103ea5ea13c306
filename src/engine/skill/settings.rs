//! What a level sees and overlooks on one move. Every figure here follows smoothly from the level's acuity.

use super::{SkillLevel, technique};
use crate::chess::rules::{Game, Move, Position};
use crate::engine::score::{Ply, Score};

/// The chance of overlooking a plain capture at acuity zero, and what each unit of acuity leaves of it.
const OVERSIGHT: (f64, f64) = (0.5, 0.62);
/// The most by which a move is over- or underrated, in the same form.
const MISJUDGEMENT: (f64, f64) = (200.0, 0.72);
/// The network's share in a judgement at acuity zero, and what each unit adds. The rest is a count of material.
const UNDERSTANDING: (f64, f64) = (0.15, 0.2);
/// Calculation starts at this acuity. Each unit above it doubles the nodes, and the margin that admits candidates.
const CALCULATES_FROM: f64 = 4.0;
const FIRST_NODES: f64 = 150.0;
const FIRST_MARGIN: f64 = 40.0;
/// Enough to admit every move that is not mated.
const MAX_MARGIN: f64 = 5000.0;
/// The most by which taste alone prefers one move of an opening to another.
const TASTE: f64 = 20.0;
/// From here up, a level knows how to mate a bare king.
const TECHNIQUE_FROM_ELO: u32 = 1000;

/// How much harder than a plain capture a move is to notice: if it is quiet, for each further square that it
/// travels, and for each further ply ahead.
const QUIET_DIFFICULTY: f64 = 0.5;
const DISTANCE_DIFFICULTY: f64 = 0.1;
const PLY_DIFFICULTY: f64 = 0.4;

/// What a lot is drawn for. The levels were measured with these numbers.
#[derive(Clone, Copy)]
enum Purpose {
    Noticing = 0,
    Overrating = 1,
    Underrating = 2,
    Taste = 3,
}

pub struct SkillSettings {
    oversight: f64,
    /// In `Score` units.
    pub misjudgement: i32,
    /// From zero to one.
    pub understanding: f64,
    /// A move that looks this much worse than the best is still a candidate.
    pub margin: i32,
    /// For calculating among the candidates. Zero goes by the shallow search alone.
    pub nodes: u64,
    /// Whether the position is one for mating technique, and the level has it.
    pub mops_up: bool,
    /// Fixes this move's blind spots and whims.
    salt: u64,
}

/// A score as a bias makes it look. A mate looks like what it is.
pub fn biased(score: Score, bias: i32) -> Score {
    if score.is_decisive() { score } else { Score::estimate(score.0 + bias) }
}

impl SkillSettings {
    pub fn of(level: SkillLevel, game: &Game, seed: u64) -> Self {
        let (acuity, position) = (level.acuity(), game.position());
        let mops_up = level.elo() >= TECHNIQUE_FROM_ELO && technique::applies(position);
        let fading = |(first, kept): (f64, f64)| if mops_up { 0.0 } else { first * kept.powf(acuity) };
        let growth = (acuity - CALCULATES_FROM).exp2();
        Self {
            oversight: fading(OVERSIGHT),
            misjudgement: fading(MISJUDGEMENT) as i32,
            understanding: (UNDERSTANDING.0 + UNDERSTANDING.1 * acuity).clamp(0.0, 1.0),
            margin: if mops_up { 0 } else { (FIRST_MARGIN * (growth * growth - 1.0)).clamp(0.0, MAX_MARGIN) as i32 },
            nodes: if acuity > CALCULATES_FROM { (FIRST_NODES * growth) as u64 } else { 0 },
            mops_up,
            salt: fastrand::Rng::with_seed(seed).u64(..) ^ position.key() ^ u64::from(position.fullmoves()) << 32,
        }
    }

    /// A number from zero to one that stays the same for `mv` while this move is thought about.
    fn lot(&self, purpose: Purpose, mv: Move) -> f64 {
        let mut mixer = fastrand::Rng::with_seed(self.salt ^ (purpose as u64) << 16 ^ mv.path() as u64);
        mixer.fork().f64()
    }

    /// By how much the level over- or underrates one of its own moves. Small errors are the commonest.
    pub fn whim(&self, mv: Move) -> i32 {
        ((self.lot(Purpose::Overrating, mv) - self.lot(Purpose::Underrating, mv)) * f64::from(self.misjudgement)) as i32
    }

    pub fn taste(&self, mv: Move) -> i32 {
        (self.lot(Purpose::Taste, mv) * TASTE) as i32
    }

    /// Whether `mv`, played `ply` plies ahead in answer to `last`, occurs to the level at all. A move that it misses
    /// in one line it misses in all, as a person does.
    pub fn notices(&self, position: &Position, last: Move, mv: Move, ply: Ply) -> bool {
        let takes_last_moved = mv.is_capture() && mv.to() == last.to();
        if position.in_check() || takes_last_moved && last.is_capture() {
            return true;
        }
        // The eye is on the piece that has just moved, so only a capture from afar escapes it.
        let kind = match (takes_last_moved, mv.is_noisy()) {
            (true, _) => 0.0,
            (false, true) => 1.0,
            (false, false) => 1.0 + QUIET_DIFFICULTY,
        };
        let distance = DISTANCE_DIFFICULTY * f64::from(mv.from().distance(mv.to()).saturating_sub(1));
        self.lot(Purpose::Noticing, mv) >= self.oversight * (kind + distance + PLY_DIFFICULTY * (ply - 1) as f64)
    }
}
