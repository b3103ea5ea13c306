//! How soon a GUI hears from a new engine. Run with `cargo bench --bench startup`, on an idle machine.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};

const LAUNCHES: usize = 20;
/// Each command, its answer, and the longest that the answer may take from launch.
const HANDSHAKE: [(&str, &str, Duration); 2] =
    [("uci", "uciok", Duration::from_millis(50)), ("isready", "readyok", Duration::from_millis(300))];

fn launch() -> [Duration; 2] {
    let (began, mut command) = (Instant::now(), Command::new(env!("CARGO_BIN_EXE_passant")));
    let mut engine = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("it starts");
    let mut lines = BufReader::new(engine.stdout.take().expect("it is piped")).lines().map_while(Result::ok);
    let waits = HANDSHAKE.map(|(command, answer, _)| {
        writeln!(engine.stdin.as_ref().expect("it is piped"), "{command}").expect("it listens");
        assert!(lines.any(|line| line == answer));
        began.elapsed()
    });
    engine.wait().expect("it ends with its input");
    waits
}

fn main() -> ExitCode {
    let launches: Vec<_> = (0..LAUNCHES).map(|_| launch()).collect();
    let mut code = ExitCode::SUCCESS;
    for (index, (_, answer, limit)) in HANDSHAKE.into_iter().enumerate() {
        let worst = launches.iter().map(|waits| waits[index]).max().unwrap_or_default();
        println!("{answer}: {worst:.1?} at worst in {LAUNCHES} launches, against a limit of {limit:?}");
        if worst > limit {
            code = ExitCode::FAILURE;
        }
    }
    code
}
