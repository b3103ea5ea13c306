//! What the storm sends. Each search is tiny, since the races are at its start and its end.

use super::{Search, Storm};
use crate::harness::played;

const MAX_THREADS: u32 = 64;
/// The usual start, Chess960, tactics, promotions, a mate in two, near the fifty-move limit, mate, stalemate, and dead.
const STARTS: [&str; 11] = [
    "",
    "",
    "bnrbnkqr/pppppppp/8/8/8/8/PPPPPPPP/RKNBBNRQ w KQkq - 0 1",
    "r3k2r/pbpp1ppp/1pn2q2/2b1p3/2B1P1n1/2NP1N2/PPPBQPPP/R3K2R w KQkq - 0 9",
    "8/PP4k1/8/2pP4/8/8/1K4pp/8 w - c6 0 40",
    "kbK5/pp6/1P6/8/8/8/8/R7 w - -",
    "8/8/8/4k3/8/8/8/RQ2K3 b - - 0 1",
    "8/8/8/4k3/8/8/8/R3K3 w - - 95 80",
    "R6k/8/6K1/8/8/8/8/8 b - - 0 1",
    "7k/5Q2/6K1/8/8/8/8/8 b - - 0 1",
    "4k3/8/8/1p1p1p1p/1P1P1P1P/8/1B1B4/B1B1K3 w - -",
];
const BAD_POSITIONS: [&str; 6] = [
    "",
    "fen",
    "fen 4k3/8/8/8/8/8/8/8 w - - 0 1",
    "fen 4k3/4R3/8/8/8/8/8/4K3 w - - 0 1",
    "startpos moves e2e4 e2e4",
    "startpos moves e2e4 \u{e9}",
];
const LIMITS: [&str; 16] = [
    "depth 1",
    "depth 3",
    "depth 5",
    "depth -4",
    "nodes 0",
    "nodes 300",
    "nodes 2000 depth 999",
    "movetime 0",
    "movetime 12.5",
    "wtime 0 btime -9",
    "btime 150 wtime 150",
    "wtime 200 btime 200 winc 5 binc 5",
    "wtime 60 movestogo 1",
    "mate 2 nodes 3000",
    "mate 300 movetime 11",
    "depth x foo nodes 100",
];
/// Each option, with values to choose from. The files are those of `tests/formats`.
const OPTIONS: [(&str, &[&str]); 23] = [
    ("MultiPV", &["1", "1", "1", "2", "4", "0", "x"]),
    ("Move Overhead", &["0", "10", "99999"]),
    ("Ponder", &["true", "false", "perhaps"]),
    ("UCI_ShowWDL", &["true", "false"]),
    ("UCI_AnalyseMode", &["true", "false", "false"]),
    ("Contempt", &["0", "50", "-1000"]),
    ("Optimism", &["0", "45", "100", "-1"]),
    ("UCI_Opponent", &["GM 2600 human Ada", "nobody", ""]),
    ("OwnBook", &["true", "false"]),
    ("BookFile", &["book.bin", "game.pgn", "missing", "<empty>"]),
    ("EvalFile", &["network-v1.nnue", "network-v2.nnue", "book.bin", "", "", ""]),
    ("SyzygyPath", &[".", "missing", ""]),
    ("HashFile", &["analysis.hash", "new.hash", "game.pgn", ""]),
    ("Save Hash", &[""]),
    ("Load Hash", &[""]),
    ("Clear Hash", &[""]),
    ("NeverClearHash", &["true", "false", "false"]),
    ("UCI_LimitStrength", &["true", "false", "false", "false"]),
    ("UCI_Elo", &["0", "900", "1500"]),
    ("Skill Level", &["3", "20", "20", "21"]),
    ("Hash", &["-1", "nan", "33554432"]),
    ("Threads", &["0", "many"]),
    ("No Such Option", &["1"]),
];
const NONSENSE: [&str; 8] =
    ["", " \t ", "xboard", "register later", "setoption", "setoption value 3", "gostop", "bestmove e2e4"];

impl Storm {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn one_in(&mut self, times: u8) -> bool {
        self.rng.u8(..times) == 0
    }

    pub(super) fn go(&mut self) {
        let mut game = self.game.clone();
        game.iter_mut().for_each(|game| game.set_chess960(self.chess960));
        let legal = game.as_ref().map(|game| game.legal_moves()).unwrap_or_default();
        let choices = if self.one_in(6) { self.rng.choose_multiple(legal, 3) } else { Vec::new() };
        let (has_limit, is_infinite, ponders) = (!self.one_in(8), self.one_in(8), self.one_in(4));
        let mut clauses = Vec::from_iter(has_limit.then(|| self.pick(&LIMITS).to_owned()));
        clauses.extend(is_infinite.then(|| "infinite".into()));
        clauses.extend(ponders.then(|| "ponder".into()));
        clauses.extend((!choices.is_empty()).then(|| format!("searchmoves {} a1a1", choices.join(" "))));
        self.rng.shuffle(&mut clauses);
        self.release(&format!("go {}", clauses.join(" ")));
        self.searches.push_back(Search {
            game,
            choices,
            needs_stop: is_infinite || !has_limit,
            needs_ponder_hit: ponders,
        });
    }

    pub(super) fn set_position(&mut self) {
        let fen = self.pick(&STARTS);
        let (mut game, mut moves) = (played(fen, ""), Vec::<String>::new());
        game.set_chess960(self.chess960);
        for _ in 0..self.pick(&[0, 1, 2, 6, 20, 80]) {
            let Some(mut mv) = self.rng.choice(game.legal_moves()) else { break };
            // Undoing the side to move's last move leads to repetitions.
            let undo = moves.iter().nth_back(1).map(|last| format!("{}{}", &last[2..4], &last[..2]));
            let whim = if self.one_in(40) { Some("0000".into()) } else { undo.filter(|_| self.one_in(3)) };
            match whim.filter(|whim| game.play(whim).is_ok()) {
                Some(whim) => mv = whim,
                None => game.play(&mv).unwrap(),
            }
            moves.push(mv);
        }
        self.game = Some(game);
        let start = if fen.is_empty() { "startpos".into() } else { format!("fen {fen}") };
        self.send(format!("position {start} moves {}", moves.join(" ")));
    }

    pub(super) fn set_bad_position(&mut self) {
        let words = self.pick(&BAD_POSITIONS);
        self.game = None;
        self.send(format!("position {words}"));
    }

    /// Large pools are dear to start, so they come seldom.
    pub(super) fn resize(&mut self) {
        let (name, size) = match self.rng.u8(..16) {
            0 => ("Threads", MAX_THREADS),
            1 => ("Threads", self.rng.u32(1..=MAX_THREADS)),
            2..11 => ("Threads", self.rng.u32(1..=4)),
            _ => ("Hash", self.rng.u32(1..=5)),
        };
        self.send(format!("setoption name {name} value {size}"));
    }

    pub(super) fn set_option(&mut self) {
        if self.one_in(10) {
            self.chess960 = self.rng.bool();
            return self.send(format!("setoption name UCI_Chess960 value {}", self.chess960));
        }
        let (name, values) = self.pick(&OPTIONS);
        let value = self.pick(values);
        self.send(format!("setoption name {name} value {value}"));
    }

    pub(super) fn chat(&mut self) {
        match self.pick(&[
            "ucinewgame",
            "ucinewgame",
            "uci",
            "d",
            "eval",
            "help",
            "debug on",
            "debug off",
            "go perft 2",
        ]) {
            // Like any `go`, it ends a search that would never end by itself.
            perft if perft.starts_with("go") && self.game.is_some() => self.release(perft),
            line => self.send(line),
        }
    }

    pub(super) fn talk_nonsense(&mut self) {
        // With no small letter, no command can arise by chance.
        let mut noise: Vec<u8> = (0..self.rng.u8(..60)).map(|_| self.rng.u8(..)).collect();
        noise.retain(|&byte| byte != b'\n' && !byte.is_ascii_lowercase());
        let line = if self.rng.bool() { noise } else { self.pick(&NONSENSE).into() };
        self.send(line);
    }
}
