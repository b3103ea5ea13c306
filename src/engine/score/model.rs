//! Scores as people read them: centipawns or moves to mate, and the chances of a win, a draw and a loss.

use super::Score;

pub const CENTIPAWNS_PER_PAWN: f64 = 100.0;
/// The model's two numbers with this little material on the board, and with this much. In between they are
/// interpolated.
const MATERIAL: [f64; 2] = [16.0, 78.0];
/// What a tablebase win shows as, less a centipawn for each ply to it.
const TABLEBASE_CENTIPAWNS: i32 = 20_000;
/// Keeps evaluations well below a tablebase win.
const MAX_CENTIPAWNS: i32 = 15_000;

/// A score for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evaluation {
    /// 100 is an even chance of winning. Around 20,000 is a tablebase win.
    Centipawns(i32),
    /// Moves to mate: negative if the side to move is to be mated, and zero if it is.
    Mate(i32),
}

impl Evaluation {
    /// Whether it is a tablebase win or loss.
    pub(crate) fn is_tablebase_result(self) -> bool {
        matches!(self, Self::Centipawns(centipawns) if centipawns.abs() > MAX_CENTIPAWNS)
    }
}

/// Chances in thousandths, for the side to move. They sum to 1000.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wdl {
    pub win: u16,
    pub draw: u16,
    pub loss: u16,
}

/// A network's `WinModel`s: their two numbers at either end of the range of material.
#[derive(Clone, Copy, Debug)]
pub struct ScoreModel {
    pub midpoint: [f64; 2],
    pub spread: [f64; 2],
}

impl ScoreModel {
    /// From `passant-lab fit-wdl`.
    pub const EMBEDDED: Self = Self { midpoint: [231.0, 152.0], spread: [70.0, 122.0] };
    /// Networks of formats 1 and 2 had another teacher, and need a larger score to win.
    pub const SINGLE_LAYER: Self = Self { midpoint: [268.0, 198.0], spread: [64.0, 166.0] };

    /// `material` is that of both sides, counted in pawns.
    pub fn at(self, material: usize) -> WinModel {
        let phase = ((material as f64 - MATERIAL[0]) / (MATERIAL[1] - MATERIAL[0])).clamp(0.0, 1.0);
        let blend = |[ending, opening]: [f64; 2]| ending + (opening - ending) * phase;
        WinModel { midpoint: blend(self.midpoint), spread: blend(self.spread) }
    }
}

/// The chance of winning as a logistic curve over the score.
#[derive(Clone, Copy, Debug)]
pub struct WinModel {
    /// The score that wins half of its games.
    pub midpoint: f64,
    pub spread: f64,
}

impl WinModel {
    /// For the embedded network.
    pub fn for_material(material: usize) -> Self {
        ScoreModel::EMBEDDED.at(material)
    }

    pub fn win_chance(&self, score: f64) -> f64 {
        1.0 / (1.0 + ((self.midpoint - score) / self.spread).exp())
    }

    pub fn wdl(&self, score: Score) -> Wdl {
        let [win, loss] = [score, -score].map(|score| (1000.0 * self.win_chance(score.0.into())).round() as u16);
        Wdl { win, draw: 1000 - win - loss, loss }
    }

    pub fn evaluation(&self, score: Score) -> Evaluation {
        let sign = score.0.signum();
        match score.plies_to_mate() {
            Some(plies) => Evaluation::Mate(sign * plies.div_ceil(2) as i32),
            None if score.is_decisive() => {
                Evaluation::Centipawns(sign * (TABLEBASE_CENTIPAWNS + score.0.abs() - Score::TABLEBASE_WIN.0))
            }
            None => Evaluation::Centipawns(
                ((CENTIPAWNS_PER_PAWN * f64::from(score.0) / self.midpoint).round() as i32)
                    .clamp(-MAX_CENTIPAWNS, MAX_CENTIPAWNS),
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_pawn_is_an_even_chance_of_winning() {
        for model in [0, 16, 40, 78, 200].map(WinModel::for_material) {
            let score = Score(model.midpoint.round() as i32);
            assert_eq!(model.evaluation(score), Evaluation::Centipawns(100));
            assert!(model.wdl(score).win.abs_diff(500) <= 5);
            assert!((-32_000..=32_000).map(|score| model.wdl(Score(score))).all(|wdl| wdl.draw <= 1000));
        }
    }

    #[test]
    fn proven_results_are_counted_in_moves() {
        let shown = |score| WinModel::for_material(30).evaluation(score);
        assert_eq!([1, 5].map(Score::mate_in).map(shown), [1, 3].map(Evaluation::Mate));
        assert_eq!([0, 4].map(Score::mated_in).map(shown), [0, -2].map(Evaluation::Mate));
        assert_eq!(shown(-Score::tablebase_win_in(3)), Evaluation::Centipawns(-19_997));
    }

    #[test]
    fn a_stored_mate_keeps_its_distance_unless_the_count_runs_out_first() {
        let stored = Score::mate_in(9).relative_to_node(4);
        assert_eq!(stored.relative_to_root(2, 5), Some(Score::mate_in(7)));
        assert_eq!(stored.relative_to_root(2, 4), None);
    }
}
