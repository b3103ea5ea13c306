//! How the commands' time grows with their input. Run with `cargo bench --bench scaling`, on an idle machine.
//!
//! It fails if ten times the input takes more than twelve times as long, or if `genfens` is slow to start.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};

const PASSANT: &str = env!("CARGO_BIN_EXE_passant");
const RUNS: usize = 3;
const MAX_RATIO: f64 = 12.0;
const BOOK_LINES: usize = 2_600_000;
const MAX_WAIT: Duration = Duration::from_secs(1);
const MAX_KILOBYTES: u64 = 100_000;

const FOUR_PLIES: &str = "Nf3 Nf6 Ng1 Ng8 ";
const GAME: &str = "[Event \"?\"]\n\n1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 6. Re1 b5 7. Bb3 d6 1-0\n\n";
const POSITION: &str = "r1bqkb1r/pppp1ppp/2n2n2/4p3/2B1P3/5N2/PPPP1PPP/RNBQK2R w KQkq - 4 4\n";

/// What grows, the text that is repeated in the file `input`, how often at the smaller size, and the arguments.
const JOBS: [(&str, &str, usize, &str); 7] = [
    ("plies", FOUR_PLIES, 500, "review input --depth 1 --threads 1 --hash 1 --out out.pgn --html out.html"),
    ("plies", FOUR_PLIES, 500, "judge input"),
    ("plies", FOUR_PLIES, 2500, "book show input"),
    ("games", GAME, 50, "review input --depth 1 --threads 1 --hash 1 --out out.pgn --html out.html"),
    ("games", GAME, 1000, "book build input --out out.bin"),
    ("games", GAME, 1000, "book show e4 --games input"),
    ("book lines", POSITION, BOOK_LINES / 10, "genfens 20 book input"),
];

fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(PASSANT);
    command.current_dir(folder).args(arguments.split(' ')).stdout(Stdio::null()).stderr(Stdio::null());
    command
}

/// The best of a few runs.
fn seconds(folder: &Path, input: &str, arguments: &str) -> f64 {
    std::fs::write(folder.join("input"), input).expect("the folder can be written");
    let run = |_| {
        let began = Instant::now();
        assert!(command(folder, arguments).status().expect("it starts").success(), "{arguments}");
        began.elapsed().as_secs_f64()
    };
    (0..RUNS).map(run).fold(f64::INFINITY, f64::min)
}

/// The wait for the first line from the book in `input`, and on Linux the peak memory by then.
fn genfens_start(folder: &Path) -> (Duration, Option<u64>) {
    let began = Instant::now();
    let mut child = command(folder, "genfens 1000000 book input").stdout(Stdio::piped()).spawn().expect("it starts");
    let mut lines = BufReader::new(child.stdout.take().expect("it is piped")).lines();
    assert!(lines.next().is_some_and(|line| line.is_ok()));
    let (wait, status) = (began.elapsed(), std::fs::read_to_string(format!("/proc/{}/status", child.id())));
    child.kill().and_then(|()| child.wait()).expect("it ends");
    let peak = |status: String| status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok();
    (wait, status.ok().and_then(peak))
}

fn main() -> ExitCode {
    let (folder, mut holds) = (tempfile::tempdir().expect("there is room"), true);
    for (grows, text, count, arguments) in JOBS {
        let [small, large] = [count, 10 * count].map(|count| seconds(folder.path(), &text.repeat(count), arguments));
        println!("{:5.1} times for ten times the {grows} ({small:.3} s, {large:.3} s): {arguments}", large / small);
        holds &= large / small <= MAX_RATIO;
    }
    let (wait, kilobytes) = genfens_start(folder.path());
    let memory = kilobytes.map_or(String::new(), |kilobytes| format!(", in {} MB", kilobytes / 1000));
    println!("The first opening from a book of {BOOK_LINES} lines: {:.3} s{memory}", wait.as_secs_f64());
    holds &= wait <= MAX_WAIT && kilobytes.is_none_or(|kilobytes| kilobytes <= MAX_KILOBYTES);
    if holds { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
