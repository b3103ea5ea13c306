//! The analysis of one position, as text and as JSON.

use serde::Serialize;

use crate::chess::notation::{Expectation, number_line, side_name, write_line};
use crate::chess::rules::{Game, Position};
use crate::cli::input::Item;
use crate::cli::text::printable;
use crate::engine::Line;
use crate::engine::analyst::Findings;
use crate::engine::score::{Bound, Evaluation};
use crate::tools::review::{Keyed, Value};

/// Text shows this much of a line that does not mate, so that it fits a terminal.
const SHOWN_PLIES: usize = 8;

/// One line of `--json`. `docs/analyse.md` describes the keys.
#[derive(Serialize)]
pub struct Answer {
    position: usize,
    id: Option<String>,
    fen: String,
    bestmove: Option<String>,
    lines: Vec<AnswerLine>,
    nodes: u64,
    time_ms: u128,
    pub solved: Option<bool>,
    #[serde(skip)]
    root: Position,
    #[serde(skip)]
    expected: String,
}

#[derive(Serialize)]
struct AnswerLine {
    depth: u32,
    #[serde(flatten)]
    score: Keyed,
    /// `lower` or `upper`, if the search ended while the score was moving.
    bound: Option<&'static str>,
    wdl: [u16; 3],
    uci: Vec<String>,
    san: Vec<String>,
}

impl AnswerLine {
    fn new(line: &Line, game: &Game) -> Self {
        let (turn, wdl) = (game.position().turn(), line.wdl);
        let is_lower_for_white = (line.bound == Bound::Lower) == turn.is_white();
        Self {
            depth: line.depth,
            score: Value::of(line.score, turn).keyed(),
            bound: (line.bound != Bound::Exact).then_some(if is_lower_for_white { "lower" } else { "upper" }),
            wdl: turn.fold_wb([wdl.win, wdl.draw, wdl.loss], [wdl.loss, wdl.draw, wdl.win]),
            uci: line.moves.clone(),
            san: write_line(game.position(), &Findings::moves(line, game)),
        }
    }

    fn text(&self, root: &Position) -> String {
        let Some(last) = self.san.last() else {
            return if root.in_check() { "Checkmate" } else { "Stalemate" }.into();
        };
        let shown = if last.ends_with('#') { &self.san } else { &self.san[..self.san.len().min(SHOWN_PLIES)] };
        let [win, draw, loss] = self.wdl.map(|thousandths| (thousandths + 5) / 10);
        format!("{:>7} {:>5} {win:>4}%{draw:>4}%{loss:>4}%  {}", self.score.0, self.depth, number_line(root, shown))
    }
}

impl Answer {
    pub fn new(item: &Item, findings: &Findings, expectation: Option<&Expectation>) -> Self {
        let (game, operations, best) = (&item.entry.record.game, &item.entry.operations, findings.lines.first());
        let played = best.and_then(|line| Findings::moves(line, game).first().copied());
        let mate = best.and_then(|line| if let Evaluation::Mate(moves) = line.score { Some(moves) } else { None });
        let asked = operations.iter().filter(|(opcode, _)| Expectation::OPCODES.contains(&opcode.as_str()));
        Self {
            position: item.number,
            id: operations.iter().find(|(opcode, _)| opcode == "id").map(|(_, id)| id.clone()),
            fen: game.fen(),
            bestmove: played.map(|mv| game.write_move(mv)),
            lines: findings.lines.iter().map(|line| AnswerLine::new(line, game)).collect(),
            nodes: findings.statistics.nodes,
            time_ms: findings.statistics.time.as_millis(),
            solved: expectation.map(|expectation| expectation.is_met(played, mate)),
            root: game.position().clone(),
            expected: asked.map(|(opcode, operands)| format!("{opcode} {operands}")).collect::<Vec<_>>().join("; "),
        }
    }

    pub fn heading(&self) -> String {
        match &self.id {
            Some(id) => format!("Position {}: {}", self.position, printable(id)),
            None => format!("Position {}", self.position),
        }
    }

    pub fn text(&self) -> String {
        let mut rows = vec![self.fen.clone()];
        let best = self.lines.first().and_then(|line| line.san.first());
        rows.extend(best.map(|_| "  Score Depth  White Draw Black".to_owned()));
        rows.extend(self.lines.iter().map(|line| line.text(&self.root)));
        let seconds = self.time_ms as f64 / 1000.0;
        let side = side_name(self.root.turn());
        rows.extend(best.map(|best| format!("Best move for {side}: {best} ({} nodes in {seconds:.1} s)", self.nodes)));
        let verdict = self.solved.map(|solved| if solved { "Solved" } else { "Not solved" });
        rows.extend(verdict.map(|verdict| printable(&format!("{verdict}: {}", self.expected))));
        rows.join("\n")
    }
}
