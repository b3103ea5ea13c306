//! Seeded mutation fuzzers, one for each parser. Each checks what it reads, besides that nothing panics or hangs.
//!
//! | Variable | Meaning |
//! |---|---|
//! | `PASSANT_FUZZ_SECONDS` | Runs each for this long, and not for its quick count of inputs |
//! | `PASSANT_FUZZ_SEED` | Gives other inputs |
//! | `PASSANT_FUZZ_INPUT` | Tries only this file, which a failure has left behind |

mod files;
mod mutation;
mod notation;
mod uci;

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use fastrand::Rng;
use shakmaty::Position as _;

use self::mutation::mutate;
use crate::chess::rules::Game;

/// It only turns a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(120);
/// Mutants that were accepted are mutated in their turn. This many are kept.
const MAX_KEPT: usize = 256;
/// One mutant in this many keeps its damaged checksum.
const UNREPAIRED: u8 = 16;
const MAX_SHOWN_BYTES: usize = 2000;

struct Target {
    seeds: Vec<Vec<u8>>,
    /// Pieces to insert, with `|` between them.
    words: &'static str,
    quick_count: u64,
    /// Makes a mutant's checksums right again.
    repair: fn(&mut Vec<u8>),
}

fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|text| text.parse().expect(name))
}

impl Target {
    fn new<S: AsRef<[u8]>>(seeds: impl IntoIterator<Item = S>, words: &'static str, quick_count: u64) -> Self {
        Self { seeds: seeds.into_iter().map(|seed| seed.as_ref().into()).collect(), words, quick_count, repair: |_| {} }
    }

    /// `check` panics on a fault, and otherwise says whether the input was accepted.
    fn fuzz(self, mut check: impl FnMut(&[u8]) -> bool + Send + 'static) {
        if let Some(path) = std::env::var_os("PASSANT_FUZZ_INPUT") {
            return println!("Accepted: {}", check(&std::fs::read(path).unwrap()));
        }
        let (announce, inputs) = channel();
        let worker = std::thread::spawn(move || {
            self.try_mutants(|input| {
                announce.send(input.to_vec()).unwrap();
                check(input)
            })
        });
        let mut last = Vec::new();
        let ending = loop {
            match inputs.recv_timeout(PATIENCE) {
                Ok(input) => last = input,
                Err(ending) => break ending,
            }
        };
        let Some(Ok((tried, accepted))) = (ending == RecvTimeoutError::Disconnected).then(|| worker.join()) else {
            let (_, path) = tempfile::Builder::new().prefix("passant-fuzz-").tempfile().unwrap().keep().unwrap();
            std::fs::write(&path, &last).unwrap();
            let shown = last[..last.len().min(MAX_SHOWN_BYTES)].escape_ascii();
            panic!("a panic or a hang on \"{shown}\"\nTo repeat it, set PASSANT_FUZZ_INPUT={}", path.display());
        };
        println!("{}: {tried} mutants, {accepted} accepted", std::thread::current().name().unwrap_or_default());
        assert!(0 < accepted && accepted < tried, "the mutants must reach both sides of the parser");
    }

    /// Returns how many were tried, and how many accepted.
    fn try_mutants(&self, mut check: impl FnMut(&[u8]) -> bool) -> (u64, u64) {
        self.seeds.iter().for_each(|seed| assert!(check(seed), "a seed was refused"));
        let mut rng = Rng::with_seed(setting("PASSANT_FUZZ_SEED").unwrap_or(1));
        let deadline = setting("PASSANT_FUZZ_SECONDS").map(|seconds| Instant::now() + Duration::from_secs(seconds));
        let (words, mut kept): (Vec<&str>, _) = (self.words.split('|').collect(), self.seeds.clone());
        let (mut tried, mut accepted) = (0, 0);
        while deadline.map_or(tried < self.quick_count, |deadline| Instant::now() < deadline) {
            let parents = if rng.bool() { &self.seeds } else { &kept };
            let [mut mutant, other] = [(); 2].map(|()| rng.choice(parents).unwrap().clone());
            mutate(&mut mutant, &other, &words, &mut rng);
            if rng.u8(..UNREPAIRED) > 0 {
                (self.repair)(&mut mutant);
            }
            tried += 1;
            if check(&mutant) {
                accepted += 1;
                kept.push(mutant);
            }
            if kept.len() > MAX_KEPT {
                kept.swap_remove(rng.usize(..MAX_KEPT));
            }
        }
        (tried, accepted)
    }
}

/// Replays `game` under shakmaty, the authority on the rules.
fn assert_legal(game: &Game) {
    for (position, mv) in game.positions().iter().zip(game.moves()) {
        let chess = position.to_chess();
        assert!(mv.map_or(!chess.is_check(), |mv| chess.is_legal(position.to_shakmaty_move(mv))), "{mv:?}");
    }
}
