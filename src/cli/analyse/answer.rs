//! The analysis of one position, as text and as JSON.

use serde::Serialize;

use super::Question;
use super::endgame::tablebase_winner;
use crate::chess::notation::{Expectation, number_line, side_name, write_line};
use crate::chess::opening::Opening;
use crate::chess::rules::{Game, Move, Position};
use crate::cli::input::Item;
use crate::cli::text::{printable, wrap};
use crate::engine::Line;
use crate::engine::analyst::Findings;
use crate::engine::score::{Bound, Evaluation};
use crate::tools::review::{Keyed, Value};

const HEADER: &str = "  Score Depth  White Draw Black";

/// One line of `--json`. `docs/analyse.md` describes the keys.
#[derive(Serialize)]
pub struct Answer {
    position: usize,
    pub id: Option<String>,
    fen: String,
    pub opening: Option<Opening>,
    bestmove: Option<String>,
    pub lines: Vec<AnswerLine>,
    nodes: u64,
    time_ms: u128,
    pub solved: Option<bool>,
    #[serde(skip)]
    root: Position,
    #[serde(skip)]
    expected: String,
}

#[derive(Serialize)]
pub struct AnswerLine {
    pub depth: u32,
    #[serde(flatten)]
    pub score: Keyed,
    /// `lower` or `upper`, if the search ended while the score was moving.
    bound: Option<&'static str>,
    wdl: [u16; 3],
    /// The side that the tables give a win.
    tablebase_win: Option<&'static str>,
    dtz: Option<u32>,
    uci: Vec<String>,
    san: Vec<String>,
    #[serde(skip)]
    pub moves: Vec<Move>,
}

impl AnswerLine {
    fn new(line: &Line, game: &Game, question: &Question) -> Self {
        let moves = Findings::moves(line, game);
        let (turn, wdl) = (game.position().turn(), line.wdl);
        let is_lower_for_white = (line.bound == Bound::Lower) == turn.is_white();
        let winner = tablebase_winner(line.score, turn);
        Self {
            depth: line.depth,
            score: Value::of(line.score, turn).keyed(),
            bound: (line.bound != Bound::Exact).then_some(if is_lower_for_white { "lower" } else { "upper" }),
            wdl: turn.fold_wb([wdl.win, wdl.draw, wdl.loss], [wdl.loss, wdl.draw, wdl.win]),
            tablebase_win: winner.map(|winner| winner.fold_wb("white", "black")),
            dtz: winner.and_then(|_| question.endgame.distance_by(*moves.first()?)),
            uci: line.moves.clone(),
            san: write_line(game.position(), &moves),
            moves,
        }
    }

    /// "tablebase win for White (13 plies to a capture, pawn move or mate)"
    pub fn tablebase_words(&self) -> Option<String> {
        let winner = side_name(self.tablebase_win?.parse().ok()?);
        Some(match self.dtz {
            Some(1) => format!("tablebase win for {winner} (1 ply to a capture, pawn move or mate)"),
            Some(plies) => format!("tablebase win for {winner} ({plies} plies to a capture, pawn move or mate)"),
            None => format!("tablebase win for {winner}"),
        })
    }

    /// The moves wrap under themselves at `width`.
    fn text(&self, root: &Position, width: usize) -> String {
        if self.san.is_empty() {
            return if root.in_check() { "Checkmate" } else { "Stalemate" }.into();
        }
        let (score, moves) = match self.tablebase_words() {
            Some(words) => ("TB".into(), format!("{words}: {}", number_line(root, &self.san))),
            None => (self.score.0.to_string(), number_line(root, &self.san)),
        };
        let [win, draw, loss] = self.wdl.map(|thousandths| (thousandths + 5) / 10);
        let figures = format!("{score:>7} {:>5} {win:>4}%{draw:>4}%{loss:>4}%  ", self.depth);
        // A number stays with its move.
        let rows = wrap(&moves.replace(". ", ".\u{a0}"), width.saturating_sub(figures.len()));
        format!("{figures}{}", rows.join(&format!("\n{:1$}", "", figures.len())).replace('\u{a0}', " "))
    }
}

impl Answer {
    pub fn new(item: &Item, findings: &Findings, question: &Question) -> Self {
        let findings = &question.endgame.rank(&item.entry.record.game, findings);
        let (game, operations, best) = (&item.entry.record.game, &item.entry.operations, findings.lines.first());
        let played = best.and_then(|line| Findings::moves(line, game).first().copied());
        let mate = best.and_then(|line| if let Evaluation::Mate(moves) = line.score { Some(moves) } else { None });
        let asked = operations.iter().filter(|(opcode, _)| Expectation::OPCODES.contains(&opcode.as_str()));
        let asked = asked.map(|(opcode, operands)| format!("{opcode} {operands}"));
        let demands = [
            question.expectation.as_ref().map(|expectation| expectation.is_met(played, mate)),
            question.limits.mate.map(|most| mate.is_some_and(|moves| (1..=most as i32).contains(&moves))),
        ];
        Self {
            position: item.number,
            id: operations.iter().find(|(opcode, _)| opcode == "id").map(|(_, id)| id.clone()),
            fen: game.fen(),
            opening: question.opening,
            bestmove: played.map(|mv| game.write_move(mv)),
            lines: findings.lines.iter().map(|line| AnswerLine::new(line, game, question)).collect(),
            nodes: findings.statistics.nodes,
            time_ms: findings.statistics.time.as_millis(),
            solved: demands.into_iter().flatten().reduce(|first, second| first && second),
            root: game.position().clone(),
            expected: asked
                .chain(question.limits.mate.map(|moves| format!("mate in {moves}")))
                .collect::<Vec<_>>()
                .join("; "),
        }
    }

    pub fn heading(&self) -> String {
        match &self.id {
            Some(id) => format!("Position {}: {}", self.position, printable(id)),
            None => format!("Position {}", self.position),
        }
    }

    pub fn text(&self, width: usize) -> String {
        let mut rows = vec![self.fen.clone()];
        rows.extend(self.opening.map(|opening| opening.to_string()));
        let best = self.lines.first().and_then(|line| line.san.first());
        rows.extend(best.map(|_| HEADER.to_owned()));
        rows.extend(self.lines.iter().map(|line| line.text(&self.root, width)));
        let seconds = self.time_ms as f64 / 1000.0;
        let side = side_name(self.root.turn());
        rows.extend(best.map(|best| format!("Best move for {side}: {best} ({} nodes in {seconds:.1} s)", self.nodes)));
        let verdict = self.solved.map(|solved| if solved { "Solved" } else { "Not solved" });
        rows.extend(verdict.map(|verdict| printable(&format!("{verdict}: {}", self.expected))));
        rows.join("\n")
    }
}
