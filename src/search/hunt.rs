//! Hunting for a mate in a won position.
//!
//! The network counts material, so it sees no use in a sacrifice and no end to good moves once it is far ahead. A hunt
//! is the same search with another evaluation: how few moves the defender has left. Its scores mean nothing until one
//! is a mate, which is as true as any other. It keeps its own table and histories, so that they mislead nobody.

use std::io;

use fearless_simd::Simd;

use super::node::Kind;
use super::worker::{Searcher, Worker};
use super::{Progress, Table, Variation};
use crate::clock::Outlook;
use crate::rules::Position;
use crate::score::{Depth, Score};

/// A lead this large wins whatever happens, so a share of the nodes can be spared.
const WON: Score = Score(600);
/// The ordinary search gets this many nodes for each that the hunt gets.
const NODES_FOR_EACH_HUNTED: u64 = 3;
/// A shorter turn would not get beyond repeating the last one.
const MIN_TURN: u64 = 4000;
/// A mate from the last move's hunt gets this many nodes, as the ordinary search may see only a sacrifice.
const RETRACING_TURN: u64 = 200_000;
const TABLE_MEGABYTES: usize = 4;

/// The worth of a position in which the defender cannot move. It keeps any attack above a draw.
const CAGED: i32 = 1000;
/// What the attacker loses for each square that the king can flee to.
const PER_FLIGHT: i32 = 30;
/// What it loses each time that the defender's moves grow by a factor of e.
const PER_LOG_MOVES: i32 = 150;

pub(super) struct Hunter {
    worker: Worker,
    table: Table,
}

impl Hunter {
    fn beside<S: Simd>(searcher: &Searcher<'_, S>) -> io::Result<Box<Self>> {
        Ok(Box::new(Self { worker: Worker::new(searcher.evaluator.network())?, table: Table::new(TABLE_MEGABYTES)? }))
    }

    fn knows_mate(&self, position: &Position) -> bool {
        let entry = self.table.probe(position.key());
        entry.score.is_win() && entry.settles(WON)
    }
}

impl<S: Simd> Searcher<'_, S> {
    /// Gives the hunt its turn after an iteration, if one is due. A mate that it returns ends the search.
    pub(super) fn offer_hunt(&mut self, score: Score) -> Option<Variation> {
        if !self.is_main || self.task.lines > 1 || score.plies_to_mate().is_some() {
            return None;
        }
        let retracing = self.hunted == 0 && self.hunter.as_ref().is_some_and(|old| old.knows_mate(self.task.root()));
        let turn =
            if retracing { RETRACING_TURN } else { (self.nodes / NODES_FOR_EACH_HUNTED).saturating_sub(self.hunted) };
        if !retracing && (score < WON || turn < MIN_TURN.max(self.hunted / 2)) {
            return None;
        }
        let mut hunter = self.hunter.take().or_else(|| Hunter::beside(self).ok())?;
        hunter.table.age();
        self.share_nodes();
        let mut hunt = Searcher::new(self.simd, &mut hunter.worker, self.task, true);
        (hunt.table, hunt.is_hunting, hunt.turn) = (&hunter.table, true, turn);
        hunt.stop_on_ponder_hit = self.stop_on_ponder_hit;
        let mate = hunt.hunt(self.root_depth);
        self.hunted += hunt.nodes;
        *self.hunter = Some(hunter);
        mate
    }

    /// Deepens until the turn is over. Once it has a mate, it keeps the turn and looks for a shorter one.
    fn hunt(&mut self, depth_shown: Depth) -> Option<Variation> {
        let (mut moves, mut best) = (self.task.root_moves.clone(), None::<Variation>);
        for depth in 1..=self.task.limits.depth {
            if self.iterate(&mut moves, 1, depth).is_err() {
                break;
            }
            let is_mate = |line: &Variation| line.score.is_win() && line.score.plies_to_mate().is_some();
            let news = moves[0]
                .published()
                .filter(|line| is_mate(line) && best.as_ref().is_none_or(|old| line.score > old.score));
            let is_news = news.is_some();
            best = news.or(best);
            let Some(mate) = &mut best else { continue };
            (mate.depth, self.turn) = (depth.max(depth_shown), u64::MAX);
            if is_news || depth > depth_shown {
                self.announce(Progress::Lines(std::slice::from_ref(mate)));
            }
            if self.has_thought_enough(mate.score, &Outlook::SETTLED) {
                break;
            }
        }
        self.share_nodes();
        best
    }

    /// Whether this is a hunt, with the hunter to move.
    #[inline(always)]
    pub(super) fn is_attacking(&self) -> bool {
        self.is_hunting && self.ply.is_multiple_of(2)
    }

    /// The hunt's evaluation, for the mover, who must not be in check.
    #[inline(never)]
    pub(super) fn tightness(&self, position: &Position) -> Score {
        let mut defence = position.clone();
        if self.is_attacking() {
            defence.pass();
        }
        let (moves, king) = (defence.legal_moves(), defence.king(defence.turn()));
        let flights = moves.iter().filter(|mv| mv.from() == king).count() as i32;
        let freedom = PER_FLIGHT * flights + PER_LOG_MOVES * self.logarithms.of(moves.len() as i32 + 1) / 32;
        Score(if self.is_attacking() { CAGED - freedom } else { freedom - CAGED })
    }

    /// Quiescence tries no quiet checks, and at a hunt's horizon a mate is often one move away.
    #[inline(never)]
    pub(super) fn mate_in_one<K: Kind>(&mut self, position: &Position) -> Option<Score> {
        let mate = position.legal_moves().into_iter().filter(|&mv| position.checks_directly(mv)).find(|&mv| {
            self.nodes += 1;
            let child = position.after(mv);
            child.in_check() && child.legal_moves().is_empty()
        })?;
        if K::PV {
            self.variations[self.ply + 1].clear();
            self.extend_variation(mate);
        }
        Some(Score::mate_in(self.ply + 1))
    }
}
