//! One `go`, from its limits to its move.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crossbeam_channel::Receiver;

use super::contempt::contempt_at;
use super::saver::Order;
use super::{Core, Event, Limits, Line, Setting, Statistics};
use crate::chess::rules::{Effort, Game, Move};
use crate::engine::score::{Bound, Depth, Score};
use crate::engine::search::{
    MAX_DEPTH, Mode, Progress, PvEntries, Scoring, SearchLimits, Signals, Task, Totals, Variation,
    lines_under_first_keys, solve_mate,
};
use crate::engine::time::Budget;

/// A book move is searched this deep, in a millisecond or so, because GUIs expect a score and a move to ponder on.
const BOOK_MOVE_DEPTH: u32 = 6;
const SEARCH_FAILED: &str = "the search failed, which is a bug; playing the first legal move";

fn unsearched(moves: Vec<Move>, score: Score) -> Variation {
    Variation { moves, score, bound: Bound::Exact, depth: 0, selective_depth: 0 }
}

impl Core {
    /// Searches, waits until the move may be given, and returns it. `early` brings settings for the saver.
    pub(super) fn think(&mut self, game: &Game, limits: &Limits, signals: &Signals, early: Receiver<Setting>) -> Event {
        self.is_playing = limits.clock.is_some();
        self.hash.load_if_due(&self.pool);
        // An ordinary game's moves have nothing to save, and need not wake another thread.
        let may_save = self.hash.has_file() || !self.is_playing;
        if may_save {
            self.hash.saver.send(Order::SearchBegan { early, is_bounded: limits.is_bounded() });
        } else {
            self.hash.has_untold_news = true;
        }
        let moves = self.root_moves(game, limits);
        // A bug in one search must not take the engine's thread, and the game, with it.
        let line = catch_unwind(AssertUnwindSafe(|| self.choose(game, &moves, limits, signals))).unwrap_or_else(|_| {
            self.notice(SEARCH_FAILED.into());
            moves.iter().take(1).map(|&mv| game.write_move(mv)).collect()
        });
        let mut line = line.into_iter();
        signals.wait_for_release(!limits.is_bounded());
        if let Some((reading, time)) = limits.clock.zip(signals.charged()) {
            self.clock.moved(reading, time);
        }
        if may_save {
            self.hash.saver.send(Order::SearchEnded);
        }
        Event::BestMove { best: line.next(), ponder: line.next() }
    }

    /// The move to play among `moves`, and the play expected to follow.
    fn choose(&mut self, game: &Game, moves: &[Move], limits: &Limits, signals: &Signals) -> Vec<String> {
        if moves.is_empty() {
            self.report_no_moves(game)
        } else if let Some(mv) = self.book_move(game, moves, limits) {
            let depth = Some(limits.depth.unwrap_or(u32::MAX).min(BOOK_MOVE_DEPTH));
            self.search(game, &[mv], &Limits { depth, ..limits.clone() }, signals)
        } else {
            self.search(game, moves, limits, signals)
        }
    }

    fn mode(&self, limits: &Limits) -> Mode {
        if self.analyse_mode || limits.is_analysis() { Mode::Analysing } else { Mode::Playing }
    }

    fn book_move(&mut self, game: &Game, moves: &[Move], limits: &Limits) -> Option<Move> {
        // Whoever asks for several lines wants them searched, and a level has its own repertoire.
        if self.mode(limits) == Mode::Analysing || self.lines > 1 || self.strength.level().is_some() {
            return None;
        }
        let mv = self.opening.choose(game, moves).map_err(|fault| self.notice(fault)).ok()??;
        self.notice(format!("book move {}", game.write_move(mv)));
        Some(mv)
    }

    fn root_moves(&self, game: &Game, limits: &Limits) -> Vec<Move> {
        let legal = game.position().legal_moves().to_vec();
        let Some(texts) = &limits.search_moves else { return legal };
        let wanted: Vec<Move> = texts.iter().filter_map(|text| game.parse_move(text).ok()).collect();
        if wanted.is_empty() {
            self.notice("searchmoves names no legal move, so all moves are searched".into());
        } else if let Some(error) = texts.iter().find_map(|text| game.parse_move(text).err()) {
            self.notice(format!("searchmoves: {error}, so only the legal moves are searched"));
        }
        legal.into_iter().filter(|mv| wanted.is_empty() || wanted.contains(mv)).collect()
    }

    fn report_no_moves(&self, game: &Game) -> Vec<String> {
        let score = if game.position().in_check() { Score::mated_in(0) } else { Score::DRAW };
        let line = Line::new(&mut game.clone(), &unsearched(Vec::new(), score), self.network.score_model());
        self.emit(Event::Lines(vec![line], Statistics::default()));
        Vec::new()
    }

    fn search_limits(&mut self, limits: &Limits) -> SearchLimits {
        let by_clock = limits.clock.map(|reading| self.clock.budget(reading, self.overhead));
        let fixed = limits.move_time.map(|time| Budget::fixed(time, self.overhead));
        let budget = by_clock.into_iter().chain(fixed).reduce(Budget::and);
        if let Some(budget) = budget.filter(|_| self.debug) {
            let class = by_clock.and(self.clock.class()).map_or("fixed".into(), |class| class.to_string());
            self.notice(format!("time control {class}; {budget}"));
        }
        SearchLimits {
            depth: limits.depth.map_or(MAX_DEPTH, |depth| depth.min(MAX_DEPTH as u32) as Depth),
            nodes: limits.nodes.unwrap_or(u64::MAX),
            mate: limits.mate.map(|moves| moves as usize),
            budget,
            ..SearchLimits::default()
        }
    }

    /// Returns the best line's moves.
    fn search(&mut self, game: &Game, moves: &[Move], limits: &Limits, signals: &Signals) -> Vec<String> {
        let mode = self.mode(limits);
        let contempt = if mode == Mode::Playing { self.contempt.in_centipawns() } else { 0 };
        let scoring = Scoring { contempt, optimism: self.optimism, fifty_move_rule: self.probing.fifty_move_rule };
        let limits = self.search_limits(limits);
        if limits.mate.is_none()
            && let Some(line) = self.play_at_level(game, moves, limits, signals)
        {
            return line;
        }
        self.hash.begin_search(mode);
        self.tablebases.iter_mut().for_each(|(_, tablebases)| tablebases.probing = self.probing);

        let (table, reporter) = (self.hash.shared.table(), self.reporter(game, signals));
        let mut task = Task::new(game.positions(), moves, &table, signals);
        (task.limits, task.lines, task.contempt, task.scoring) =
            (limits, self.lines, contempt_at(game.position(), contempt, self.network.score_model()), scoring);
        let keys = task.keys();
        if mode == Mode::Analysing && self.hash.shared.notes().has_first_keys {
            lines_under_first_keys(&table, game.positions(), keys).restore(&table);
        }
        task.begin(mode);
        if game.position().is_dead(Effort::QUICK) {
            task.declare_dead();
        } else if let Some((_, tablebases)) = &self.tablebases {
            task.use_tablebases(tablebases);
        }
        // A verdict is for the root move alone, and says nothing of the line after it.
        let is_searched = !task.has_verdicts();
        let note = |lines: &[Variation]| {
            if is_searched && let Some(pv_entries) = PvEntries::along(keys, game.position(), moves, lines) {
                self.hash.shared.notes().pv_entries = pv_entries;
            }
        };
        let report = |progress: Progress<'_>, totals: Totals| {
            if let Progress::Lines(lines) = progress {
                note(lines);
            }
            reporter.report(progress, totals);
        };
        task.report = &report;

        let (mut best, totals) = match limits.mate {
            Some(moves) => self.solve(task, moves),
            None => (self.pool.search(self.instruction_set, &task), task.totals()),
        };
        if best.is_empty() {
            self.notice(SEARCH_FAILED.into());
            best.push(unsearched(vec![moves[0]], Score::DRAW));
        }
        note(&best);
        if mode == Mode::Analysing {
            self.hash.shared.notes().pv_entries.restore(&table);
        }
        if let Some((_, tablebases)) = &self.tablebases {
            tablebases.take_faults().into_iter().for_each(|fault| self.notice(fault));
        }
        reporter.conclude(&best, totals)
    }

    fn solve(&self, task: Task<'_>, moves: usize) -> (Vec<Variation>, Totals) {
        let solution = solve_mate(&self.pool, self.instruction_set, task, moves);
        if solution.is_refuted {
            self.notice(format!("there is no mate in {moves}"));
        }
        (solution.lines, solution.totals)
    }
}
