//! `passant analyse`, `review` and `diagram`. No test depends on an exact score.

mod analyse;
mod answers;
mod coaching;
mod diagram;
mod outputs;
mod review;
mod review_suites;
mod suites;

use serde_json::Value;

use crate::harness::{Folder, run};
use crate::judge::reports;

fn succeed(arguments: &[&str], input: &str) -> String {
    let ran = run(arguments, input);
    assert_eq!(ran.status, 0, "{arguments:?}: {}", ran.stderr);
    ran.stdout
}

fn json(arguments: &[&str], input: &str) -> Vec<Value> {
    reports(&succeed(&[arguments, &["--json"]].concat(), input))
}

fn assert_refused(arguments: &[&str], status: i32, message: &str) {
    let ran = run(arguments, "");
    assert!(ran.status == status && ran.stderr.contains(message), "{arguments:?}: {} {}", ran.status, ran.stderr);
}

/// Sends Ctrl-C once the program has written a line, to standard output or to standard error.
#[cfg(unix)]
fn interrupt(arguments: &[&str], listens_to_errors: bool) -> crate::harness::Ran {
    use std::io::{BufRead, BufReader, Read};
    use std::process::{Command, Stdio};

    use rustix::process::{Pid, Signal, kill_process};

    use crate::harness::{PASSANT, Ran};

    let mut child =
        Command::new(PASSANT).args(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let pipes: [Box<dyn Read>; 2] = [Box::new(child.stdout.take().unwrap()), Box::new(child.stderr.take().unwrap())];
    let (mut pipes, mut texts) = (pipes.map(BufReader::new), [String::new(), String::new()]);
    let heard = usize::from(listens_to_errors);
    pipes[heard].read_line(&mut texts[heard]).unwrap();
    // Twice, as `timeout` does. That is not yet the second Ctrl-C, which would end the program on the spot.
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    std::thread::sleep(std::time::Duration::from_millis(1));
    let _ = kill_process(Pid::from_child(&child), Signal::INT);
    pipes.iter_mut().zip(&mut texts).for_each(|(pipe, text)| _ = pipe.read_to_string(text).unwrap());
    let [stdout, stderr] = texts;
    Ran { status: child.wait().unwrap().code().unwrap(), stdout, stderr }
}
