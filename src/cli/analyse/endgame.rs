//! Lines that the tablebases decide. The search takes all safe wins as equal, and an analyst wants the shortest.

use shakmaty::Color;

use crate::chess::rules::{Game, Move};
use crate::engine::analyst::Findings;
use crate::engine::score::Evaluation;
use crate::engine::tablebase::Tablebases;

/// A root move that wins or loses.
struct Way {
    winner: Color,
    /// Plies to the next capture, pawn move or mate.
    distance: u32,
    line: Vec<Move>,
}

/// A position's best wins and its best losses, each in order. It is empty if the tables lack their distances.
#[derive(Default)]
pub struct Endgame(Vec<Way>);

/// The side that a score gives a tablebase win, with `turn` to move.
pub fn tablebase_winner(score: Evaluation, turn: Color) -> Option<Color> {
    match score {
        Evaluation::Centipawns(centipawns) if score.is_tablebase_result() => Some(turn ^ (centipawns < 0)),
        _ => None,
    }
}

impl Endgame {
    /// Enough of `moves` to fill so many `lines`.
    pub fn of(tablebases: &Tablebases, game: &Game, moves: &[Move], lines: usize) -> Option<Self> {
        let (root, ranking) = (game.position(), tablebases.rank_root(game.positions(), moves, || false)?);
        let (mut wins, mut losses) = (Vec::new(), Vec::new());
        for (&mv, verdict) in moves.iter().zip(ranking.verdicts) {
            if let Some(verdict) = verdict.filter(|verdict| verdict.score.is_decisive()) {
                let list = if verdict.score.is_win() { &mut wins } else { &mut losses };
                list.push((tablebases.distance_by(root, mv)?, mv));
            }
        }
        wins.sort_by_key(|&(distance, mv)| (distance, !root.after(mv).is_checkmate()));
        losses.sort_by_key(|&(distance, _)| std::cmp::Reverse(distance));
        let ways = [(root.turn(), wins), (!root.turn(), losses)].into_iter().flat_map(|(winner, moves)| {
            let way = move |(distance, mv)| Way { winner, distance, line: tablebases.line_by(root, mv) };
            moves.into_iter().take(lines).map(way)
        });
        Some(Self(ways.collect()))
    }

    /// Puts the best ways in the places of the search's tablebase wins and losses. A mate that it found stays.
    pub fn rank(&self, game: &Game, findings: &Findings) -> Findings {
        let (mut ranked, winner) = (findings.clone(), |score| tablebase_winner(score, game.position().turn()));
        let kept = findings.lines.iter().filter(|line| winner(line.score).is_none());
        let mut taken: Vec<String> = kept.filter_map(|line| line.moves.first().cloned()).collect();
        for line in &mut ranked.lines {
            let is_next =
                |way: &&Way| Some(way.winner) == winner(line.score) && !taken.contains(&game.write_move(way.line[0]));
            if let Some(way) = self.0.iter().find(is_next) {
                line.moves = way.line.iter().map(|&mv| game.write_move(mv)).collect();
                taken.push(game.write_move(way.line[0]));
            }
        }
        ranked
    }

    pub fn distance_by(&self, mv: Move) -> Option<u32> {
        self.0.iter().find(|way| way.line[0] == mv).map(|way| way.distance)
    }
}
