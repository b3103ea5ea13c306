//! What the strictest clients ask of an answer to `go`: fastchess with `-strict -check-mate-pvs`, python-chess and
//! En Croissant.

use passant::{Ending, Game};

use crate::harness::{Answer, after};

/// The shape of each kind of `info` line, with `#` for a whole number. A bound, the WDL and the moves are left out.
const SHAPES: [&str; 7] = [
    "info depth # seldepth # multipv # score cp # nodes # nps # hashfull # tbhits # time # pv",
    "info depth # seldepth # multipv # score mate # nodes # nps # hashfull # tbhits # time # pv",
    "info depth # score cp #",
    "info depth # score mate #",
    "info depth # currmove currmovenumber #",
    "info nodes # nps # hashfull # tbhits # time #",
    "info string",
];

fn number(line: &str, key: &str) -> Option<i64> {
    after(line, key).first()?.parse().ok()
}

fn is_bound(line: &str) -> bool {
    line.contains("bound ")
}

fn shape(line: &str) -> String {
    let is_move = |word: &str| matches!(word.as_bytes(), [b'a'..=b'h', b'1'..=b'8', b'a'..=b'h', b'1'..=b'8', ..]);
    let words = line.split(' ').filter(|word| !is_move(word));
    let shape = words.map(|word| if word.parse::<i64>().is_ok() { "#" } else { word }).collect::<Vec<_>>().join(" ");
    let plain = shape.replace("# wdl # # # nodes", "# nodes").replace("bound wdl # # # nodes", "bound nodes");
    plain.replace("# lowerbound nodes", "# nodes").replace("# upperbound nodes", "# nodes")
}

fn check_info(line: &str) {
    let shape = if line.starts_with("info string ") { "info string".into() } else { shape(line) };
    assert!(line.is_ascii() && SHAPES.contains(&shape.as_str()), "{line}");
    let wdl = after(line, "wdl").into_iter().take(3).map(|share| share.parse::<u32>().unwrap_or(0));
    assert!(!line.contains(" wdl ") || shape == "info string" || wdl.sum::<u32>() == 1000, "{line}");
}

/// Ranks count up from one, and a batch has one depth.
fn check_batches(scored: &[&str]) {
    let place = |line: &str| (number(line, "multipv").unwrap(), number(line, "depth").unwrap());
    assert_eq!(place(scored[0]).0, 1, "{}", scored[0]);
    for pair in scored.windows(2) {
        let ((rank, depth), next) = (place(pair[0]), place(pair[1]));
        assert!(next.0 == 1 || next == (rank + 1, depth), "{pair:?}");
    }
}

fn check_mate(line: &str, game: &Game) {
    let Some(moves) = number(line, "mate").filter(|_| !is_bound(line)) else { return };
    let (mut game, pv) = (game.clone(), after(line, "pv"));
    pv.iter().for_each(|mv| game.play(mv).unwrap());
    let plies = if moves > 0 { 2 * moves - 1 } else { -2 * moves };
    assert_eq!((pv.len() as i64, game.ending()), (plies, Some(Ending::Checkmate)), "{line}");
}

impl Answer {
    /// `game` is `None` if its position was refused.
    pub fn strictly_verified(self, game: Option<&Game>) -> Self {
        self.0.iter().filter(|line| line.starts_with("info")).for_each(|line| check_info(line));
        let Some(game) = game.filter(|game| !game.legal_moves().is_empty()) else {
            let score = game.map(|game| if game.ending() == Some(Ending::Checkmate) { "mate" } else { "cp" });
            assert_eq!(self.scored(), Vec::from_iter(score.map(|score| format!("info depth 0 score {score} 0"))));
            assert_eq!(self.0.last().unwrap(), "bestmove 0000");
            return self;
        };
        check_batches(&self.scored());
        self.scored().iter().for_each(|line| check_mate(line, game));
        self.verified(game)
    }
}
