//! Levels by rating, and the measured ladder that gives each its acuity.

use std::fmt;

/// The acuity at each step from the lowest rating to the highest. `passant-lab calibrate --refit` writes the file.
const LADDER: [f64; SkillLevel::RUNGS] = include!("ladder.in");
/// What one `Skill Level` is worth.
const ELO_PER_SKILL: u32 = 120;

/// A playing strength, as a rating.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SkillLevel(u32);

impl SkillLevel {
    pub const MIN: Self = Self(600);
    pub const MAX: Self = Self(3000);
    pub const DEFAULT: Self = Self(1200);
    /// The `Skill Level` that is full strength.
    pub const FULL_SKILL: u32 = 20;
    /// Elo between two rungs of the ladder.
    const STEP: u32 = 200;
    const RUNGS: usize = ((Self::MAX.0 - Self::MIN.0) / Self::STEP) as usize + 1;

    /// The levels that the ladder gives an acuity, the lowest first.
    #[cfg(any(test, feature = "lab"))]
    pub fn rungs() -> impl Iterator<Item = Self> {
        (Self::MIN.0..=Self::MAX.0).step_by(Self::STEP as usize).map(Self)
    }

    /// The nearest level to `elo`.
    pub fn from_elo(elo: u32) -> Self {
        Self(elo.clamp(Self::MIN.0, Self::MAX.0))
    }

    /// `None` is full strength.
    pub fn from_skill(skill: u32) -> Option<Self> {
        (skill < Self::FULL_SKILL).then(|| Self::from_elo(Self::MIN.0 + ELO_PER_SKILL * skill))
    }

    pub const fn elo(self) -> u32 {
        self.0
    }

    /// The one number from which all that the level sees follows. Strength rises with it.
    pub fn acuity(self) -> f64 {
        let height = f64::from(self.0 - Self::MIN.0) / f64::from(Self::STEP);
        let rung = (height as usize).min(Self::RUNGS - 2);
        LADDER[rung] + (LADDER[rung + 1] - LADDER[rung]) * (height - rung as f64)
    }
}

impl fmt::Display for SkillLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
