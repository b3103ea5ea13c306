//! The searched positions of an opening, and the choice of the moves that go into the book.

use std::collections::HashMap;

use crate::chess::rules::{Key, Move, Position};
use crate::engine::book::{Entry, key};

/// A move is e times less likely for each this many centipawns that it loses.
const TEMPERATURE: f64 = 12.0;
/// The weight of a position's best move.
const FULL_WEIGHT: f64 = 100.0;

/// One of a position's best moves, scored for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Candidate {
    pub mv: Move,
    pub centipawns: i32,
}

/// How likely a move is to be played, beside the best one, if it loses this many centipawns.
pub fn likelihood(loss: i32) -> f64 {
    (-f64::from(loss) / TEMPERATURE).exp()
}

/// What a move must meet to be played, in centipawns.
#[derive(Clone, Copy, Debug)]
pub struct Standards {
    /// The most that it may lose against the best move.
    pub margin: i32,
    /// The furthest behind that it may leave the side to move.
    pub max_deficit: i32,
}

pub struct Node {
    pub position: Position,
    pub candidates: Vec<Candidate>,
}

impl Node {
    pub fn best(&self) -> Option<i32> {
        self.candidates.iter().map(|candidate| candidate.centipawns).max()
    }

    pub fn child(&self, mv: Move) -> (Key, Position) {
        let child = self.position.after(mv);
        (key(&child, Some(mv)), child)
    }
}

#[derive(Default)]
pub struct Tree {
    nodes: HashMap<Key, Node>,
    /// The keys in the order of their search, so each comes after the position that first led to it.
    order: Vec<Key>,
}

impl Tree {
    pub fn insert(&mut self, key: Key, node: Node) {
        self.nodes.insert(key, node);
        self.order.push(key);
    }

    pub fn len(&self) -> usize {
        self.order.len()
    }

    /// The moves that meet `standards`.
    pub fn entries(&self, standards: Standards) -> Vec<Entry> {
        // Later positions first. A move that transposes to an earlier one keeps its own score, so no cycle is followed.
        let (mut values, mut entries) = (HashMap::<Key, i32>::new(), Vec::new());
        for key in self.order.iter().rev() {
            let node = &self.nodes[key];
            let weigh = |&Candidate { mv, centipawns }: &Candidate| {
                let child = node.child(mv).0;
                let from_reply = self.nodes.get(&child).and_then(Node::best).map(|reply| -reply);
                Evidence {
                    own: centipawns,
                    from_reply,
                    backed_up: values.get(&child).map_or(centipawns, |value| -value),
                }
            };
            let evidence: Vec<Evidence> = node.candidates.iter().map(weigh).collect();
            let Some(best) = evidence.iter().map(|evidence| evidence.backed_up).max() else { continue };
            values.insert(*key, best);
            for (candidate, evidence) in node.candidates.iter().zip(evidence) {
                let loss = best - evidence.backed_up;
                if evidence.meets(standards, loss) {
                    entries.push(Entry::new(*key, candidate.mv, (FULL_WEIGHT * likelihood(loss)).ceil() as u16));
                }
            }
        }
        entries
    }
}

/// A move's scores, for its player.
struct Evidence {
    /// By the search of the position that it is played in.
    own: i32,
    /// By the search of the position that it leads to, if there was one.
    from_reply: Option<i32>,
    /// By the whole tree beneath it, which sees further than any one search.
    backed_up: i32,
}

impl Evidence {
    /// Searches that disagree mark a sharp line, so the worst of them counts. One search alone is trusted least.
    fn meets(&self, standards: Standards, loss: i32) -> bool {
        let deficit = -self.own.min(self.backed_up).min(self.from_reply.unwrap_or(self.own));
        let allowed = match self.from_reply {
            Some(_) => standards.max_deficit,
            None if loss == 0 => standards.max_deficit / 2,
            None => 0,
        };
        loss <= standards.margin && deficit <= allowed
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::rules::Game;

    fn searched(tree: &mut Tree, moves: &str, scores: &[(&str, i32)]) -> Vec<Entry> {
        let mut game = Game::default();
        moves.split_whitespace().for_each(|mv| game.play(mv).unwrap());
        let (position, candidate) =
            (game.position(), |&(mv, centipawns)| Candidate { mv: game.parse_move(mv).unwrap(), centipawns });
        let candidates: Vec<Candidate> = scores.iter().map(candidate).collect();
        tree.insert(position.key(), Node { position: position.clone(), candidates: candidates.clone() });
        candidates.iter().map(|candidate| Entry::new(position.key(), candidate.mv, 100)).collect()
    }

    #[test]
    fn a_move_is_dropped_if_it_is_refuted_further_on_or_leaves_its_side_behind() {
        let mut tree = Tree::default();
        let start = searched(&mut tree, "", &[("g2g4", 40), ("e2e4", 30), ("a2a3", 0)]);
        let refutation = searched(&mut tree, "g2g4", &[("d7d5", 90)]);
        searched(&mut tree, "g2g4 d7d5", &[("f1g2", -90)]);
        assert_eq!(tree.entries(Standards { margin: 20, max_deficit: 50 }), [refutation[0], start[1]]);
    }

    #[test]
    fn a_move_that_no_further_search_confirms_may_risk_less() {
        for (best, kept) in [(10, 2), (-20, 1), (-30, 0)] {
            let mut tree = Tree::default();
            searched(&mut tree, "e2e4", &[("e7e5", best), ("c7c5", best - 5)]);
            assert_eq!(tree.entries(Standards { margin: 20, max_deficit: 50 }).len(), kept);
        }
    }
}
