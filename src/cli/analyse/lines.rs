//! A search that ends while a score is moving has only the start of that line. An earlier depth often has the rest.

use crate::engine::analyst::Findings;
use crate::engine::score::Bound;

/// `latest`, with each line that was cut short carried on as it went in `earlier`.
pub fn carry_on(latest: &Findings, earlier: &Findings) -> Findings {
    let mut findings = latest.clone();
    for line in findings.lines.iter_mut().filter(|line| line.bound != Bound::Exact) {
        if let Some(longer) = earlier.lines.iter().find(|longer| longer.moves.starts_with(&line.moves)) {
            line.moves.clone_from(&longer.moves);
        }
    }
    findings
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Line;
    use crate::engine::score::{Evaluation, Wdl};

    fn found(moves: &str, bound: Bound) -> Findings {
        let (score, wdl) = (Evaluation::Centipawns(0), Wdl { win: 0, draw: 1000, loss: 0 });
        let line = Line {
            depth: 1,
            selective_depth: 1,
            score,
            bound,
            wdl,
            moves: moves.split(' ').map(String::from).collect(),
        };
        Findings { lines: vec![line], ..Findings::default() }
    }

    #[test]
    fn only_a_line_that_was_cut_short_is_carried_on() {
        let earlier = found("e2e4 e7e5 g1f3", Bound::Exact);
        let shown = |moves, bound| carry_on(&found(moves, bound), &earlier).lines[0].moves.join(" ");
        assert_eq!(shown("e2e4 e7e5", Bound::Upper), "e2e4 e7e5 g1f3");
        assert_eq!(shown("e2e4 c7c5", Bound::Upper), "e2e4 c7c5");
        assert_eq!(shown("e2e4 e7e5", Bound::Exact), "e2e4 e7e5");
    }
}
