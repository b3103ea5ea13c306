//! What a position of a test suite asks for: EPD's `bm`, `am` and `dm`.

use super::{Entry, Letters, parse_san};
use crate::chess::rules::Move;

/// All that is given must hold.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Expectation {
    /// One of these is to be played.
    best: Vec<Move>,
    avoid: Vec<Move>,
    /// A mate in at most this many moves, which is negative if the side to move is the one mated.
    mate: Option<i32>,
}

impl Expectation {
    pub const OPCODES: [&str; 3] = ["bm", "am", "dm"];

    /// `None` if the entry asks for nothing.
    pub fn of(entry: &Entry, letters: &Letters) -> Result<Option<Self>, String> {
        let mut expectation = Self::default();
        for (opcode, operands) in entry.operations.iter().filter(|(opcode, _)| Self::OPCODES.contains(&opcode.as_str()))
        {
            for word in operands.split([' ', ',']).filter(|word| !["", "e.p.", "ep"].contains(word)) {
                let fault = |cause: &dyn std::fmt::Display| format!("{opcode} {word:.24} cannot be used: {cause}");
                // Mate suites also write `bm #3`.
                if opcode == "dm" || word.starts_with('#') {
                    let moves =
                        word.trim_start_matches('#').parse().map_err(|_| fault(&"it is not a number of moves"))?;
                    expectation.mate = Some(moves);
                    continue;
                }
                let english = letters.translate(word).map_err(|cause| fault(&cause))?;
                let mv = parse_san(entry.record.game.position(), &english).map_err(|cause| fault(&cause))?;
                if opcode == "bm" { &mut expectation.best } else { &mut expectation.avoid }.push(mv);
            }
        }
        Ok((expectation != Self::default()).then_some(expectation))
    }

    /// `mate` is the one that the search found, counted like the one expected.
    pub fn is_met(&self, played: Option<Move>, mate: Option<i32>) -> bool {
        let is_among = |moves: &[Move]| played.is_some_and(|mv| moves.contains(&mv));
        let is_as_fast = |wanted: i32| {
            mate.is_some_and(|found| found.signum() == wanted.signum() && found.unsigned_abs() <= wanted.unsigned_abs())
        };
        (self.best.is_empty() || is_among(&self.best)) && !is_among(&self.avoid) && self.mate.is_none_or(is_as_fast)
    }
}
