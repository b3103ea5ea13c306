//! The exhaustive search for a mate: some attack must beat every defence. It has no scores and prunes nothing.
//!
//! A shortest mate never repeats a position, so repetition matters only where the game's own history makes a draw.

use std::collections::BTreeSet;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::ordering::{Checks, Experience};
use super::proofs::{Proof, Proofs};
use crate::chess::rules::{FIFTY_MOVES, Game, Key, Move, Position};
use crate::engine::score::MAX_PLY;
use crate::engine::search::searcher::{HEARTBEAT, Searched, Stopped};
use crate::engine::search::{Progress, Task};

/// The longest mate that a line has room for, in moves.
pub const MAX_MATE: usize = MAX_PLY / 2;
const POLL_INTERVAL: u64 = 1024;
/// Odd, and with its bits well spread, so that each fifty-move count changes a key in its own way.
const COUNT_MIXER: Key = 0x9e37_79b9_7f4a_7c15;

/// One thread's search. Everywhere, `moves` is how many the attacker has left.
pub struct Prover<'a> {
    task: &'a Task<'a>,
    proofs: &'a Proofs,
    /// Positions that the game has already seen twice.
    repeated: BTreeSet<Key>,
    attacker: Experience,
    defender: Experience,
    nodes: u64,
    nodes_shared: u64,
    next_poll: u64,
    /// Only the main thread has one.
    next_heartbeat: Option<Duration>,
}

impl<'a> Prover<'a> {
    pub fn new(task: &'a Task<'a>, proofs: &'a Proofs, is_main: bool) -> Self {
        Self {
            task,
            proofs,
            repeated: Game::repeated_keys(task.game),
            attacker: Experience::new(),
            defender: Experience::new(),
            nodes: 0,
            nodes_shared: 0,
            next_poll: 0,
            next_heartbeat: is_main.then(|| task.signals.elapsed() + HEARTBEAT),
        }
    }

    /// The whole line, if the root move `key` mates in `moves`. It must be known not to mate in fewer.
    pub fn try_key(&mut self, key: Move, moves: usize) -> Searched<Option<Vec<Move>>> {
        let mut position = self.play(self.task.root(), key);
        if !self.is_mated(&position, moves - 1)? {
            return Ok(None);
        }
        let mut line = vec![key];
        for left in (1..moves).rev() {
            let Some(pair) = self.longest_defence(&position, left)? else { break };
            pair.iter().for_each(|&mv| _ = position.play(mv));
            line.extend(pair);
        }
        Ok(Some(line))
    }

    /// A defence against which the attacker needs all `moves`, and the answer to it.
    fn longest_defence(&mut self, position: &Position, moves: usize) -> Searched<Option<[Move; 2]>> {
        for (_, defence) in self.defender.ordered(position, moves, None) {
            let child = self.play(position, defence);
            if self.find_mate(&child, moves - 1)?.is_none() {
                return Ok(self.find_mate(&child, moves)?.map(|attack| [defence, attack]));
            }
        }
        Ok(None)
    }

    /// The first move of the attacker's shortest mate.
    fn find_mate(&mut self, position: &Position, moves: usize) -> Searched<Option<Move>> {
        if moves == 0 || self.is_drawn(position) || position.lacks_mating_material(position.turn()) {
            return Ok(None);
        }
        let at_once = self.find_mate_in_one(position);
        if at_once.is_some() || moves == 1 {
            return Ok(at_once);
        }
        let attacks = self.attacker.ordered(position, moves, None);
        attacks.iter().for_each(|&(_, attack)| self.proofs.prefetch(position.likely_key_after(attack)));
        // A poor defence allows a quick mate, which is far cheaper to find than a slow one.
        for length in 2..=moves {
            for &(_, attack) in &attacks {
                let child = self.play(position, attack);
                if self.is_mated(&child, length - 1)? {
                    self.attacker.reward(attack, moves);
                    return Ok(Some(attack));
                }
            }
        }
        Ok(None)
    }

    fn find_mate_in_one(&mut self, position: &Position) -> Option<Move> {
        let (checks, moves) = (Checks::new(position), position.legal_moves());
        moves.iter().copied().find(|&mv| checks.is_possible(mv) && self.play(position, mv).is_checkmate())
    }

    /// Whether the defender, who is to move, is mated already or cannot escape it.
    fn is_mated(&mut self, position: &Position, moves: usize) -> Searched<bool> {
        if moves == 0 || self.is_drawn(position) {
            return Ok(position.is_checkmate());
        }
        self.poll()?;
        // Where the fifty-move count could run out first, the answer holds for this count alone.
        let count = position.halfmoves();
        let is_pressed = usize::from(count) + 2 * moves > FIFTY_MOVES.into();
        let key = position.key() ^ if is_pressed { COUNT_MIXER.wrapping_mul(u64::from(count) + 1) } else { 0 };
        let known = self.proofs.probe(key);
        if let Some(proof) = known
            && if proof.is_mated { usize::from(proof.moves) <= moves } else { usize::from(proof.moves) >= moves }
        {
            return Ok(proof.is_mated);
        }
        let defence = self.find_defence(position, moves, known.and_then(|proof| proof.defence))?;
        let is_mated = defence.is_none() && (position.in_check() || !position.legal_moves().is_empty());
        self.proofs.store(key, Proof { moves: moves as u8, is_mated, defence });
        Ok(is_mated)
    }

    fn find_defence(&mut self, position: &Position, moves: usize, hint: Option<Move>) -> Searched<Option<Move>> {
        // At the last move nearly anything holds, so the killer saves generating the rest.
        let killer = self.defender.killers[moves].filter(|&mv| moves == 1 && position.is_legal(mv));
        if let Some(defence) = killer
            && self.holds(position, defence, moves)?
        {
            return Ok(killer);
        }
        for (_, defence) in self.defender.ordered(position, moves, hint) {
            if Some(defence) != killer && self.holds(position, defence, moves)? {
                self.defender.reward(defence, moves);
                return Ok(Some(defence));
            }
        }
        Ok(None)
    }

    fn holds(&mut self, position: &Position, defence: Move, moves: usize) -> Searched<bool> {
        let child = self.play(position, defence);
        Ok(self.find_mate(&child, moves)?.is_none())
    }

    /// By a claim, which mate on the same move overrides.
    fn is_drawn(&self, position: &Position) -> bool {
        position.halfmoves() >= FIFTY_MOVES || self.repeated.contains(&position.key())
    }

    fn play(&mut self, position: &Position, mv: Move) -> Position {
        self.nodes += 1;
        position.after(mv)
    }

    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// Adds this thread's new nodes to the total, and returns the total.
    pub fn share_nodes(&mut self) -> u64 {
        self.task.share_nodes(self.nodes, &mut self.nodes_shared)
    }

    fn poll(&mut self) -> Searched<()> {
        if self.nodes < self.next_poll {
            return Ok(());
        }
        let (task, all_nodes) = (self.task, self.share_nodes());
        self.next_poll = self.nodes + task.limits.nodes.saturating_sub(all_nodes).min(POLL_INTERVAL);
        if let Some(due) = self.next_heartbeat.as_mut().filter(|due| task.signals.elapsed() >= **due) {
            *due = task.signals.elapsed() + HEARTBEAT;
            (task.report)(Progress::Heartbeat, task.totals());
        }
        let is_over = task.finished.load(Relaxed) || all_nodes >= task.limits.nodes || task.is_out_of_time();
        if is_over { Err(Stopped) } else { Ok(()) }
    }
}
