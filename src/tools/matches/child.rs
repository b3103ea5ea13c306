//! An engine's process. Nothing that it does can block the runner or outlive it.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender, bounded, unbounded};

use super::Transcript;
use crate::chess::notation::decode;

const MAX_LINE_BYTES: usize = 1 << 16;
/// More output than this within a second is a flood. A MultiPV search at its most talkative sends a tenth of it.
const MAX_BYTES_A_SECOND: usize = 8 << 20;
/// A short line costs as much to handle as a long one, so each counts as this long at least.
const MIN_LINE_COST: usize = 64;
const MAX_WAITING_LINES: usize = 1024;
const QUIT_GRACE: Duration = Duration::from_millis(500);

/// A line other than `info`.
pub struct Line {
    pub text: String,
    pub at: Instant,
    /// With `bestmove`, the last `info` that scored the best line.
    pub scored: Option<String>,
}

pub enum Heard {
    Line(Line),
    Flood,
}

pub struct Process {
    child: Child,
    input: Sender<String>,
    /// Closes when the engine's output does.
    pub output: Receiver<Heard>,
}

impl Process {
    /// The process dies with the thread that starts it, so that thread must be the one to use it.
    pub fn spawn(mut command: Command, transcript: Option<&Transcript>) -> io::Result<Self> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        contain(&mut command);
        let mut child = command.spawn()?;
        let (mut stdin, stdout) = child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        let ((input, lines), (heard, output)) = (unbounded::<String>(), bounded(MAX_WAITING_LINES));
        let [sent, received] = [(); 2].map(|()| transcript.map(|log| log.labelled(format!("[{}]", child.id()))));
        let process = Self { child, input, output };
        // Writing has a thread too, because an engine that stops reading would block it.
        let write = move |line: String| {
            sent.iter().for_each(|log| log.write(">>", &line));
            stdin.write_all(line.as_bytes())
        };
        std::thread::Builder::new().spawn(move || lines.iter().try_for_each(write))?;
        std::thread::Builder::new().spawn(move || listen(stdout, &heard, received.as_ref()))?;
        Ok(process)
    }

    /// A dead engine shows in `output`, so a failed write needs no answer.
    pub fn send(&self, lines: &str) {
        let _ = self.input.send(format!("{lines}\n"));
    }

    /// Gives the engine a moment to leave by itself.
    pub fn quit(self) {
        self.send("quit");
        let deadline = Instant::now() + QUIT_GRACE;
        while Instant::now() < deadline && self.output.recv_deadline(deadline).is_ok() {}
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // The whole group, as the engine may be a script that started the real one.
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.child),
            rustix::process::Signal::KILL,
        );
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Gives the child a process group of its own, which Ctrl-C does not reach. On Linux, the kernel kills it if the runner
/// is killed outright.
#[allow(unsafe_code)]
fn contain(command: &mut Command) {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    #[cfg(target_os = "linux")]
    // SAFETY: the hook makes one system call and allocates nothing, which is allowed between fork and exec.
    unsafe {
        let die_with_parent =
            || Ok(rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::KILL))?);
        std::os::unix::process::CommandExt::pre_exec(command, die_with_parent);
    }
    #[cfg(windows)]
    {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        std::os::windows::process::CommandExt::creation_flags(command, CREATE_NEW_PROCESS_GROUP);
    }
}

fn scores_the_best_line(info: &str) -> bool {
    let is_first = !info.contains(" multipv ") || info.contains(" multipv 1 ");
    is_first && info.contains(" score ") && !info.contains(" string ")
}

/// Passes lines on, keeping back `info` so that the game's thread sleeps through a search.
fn listen(stdout: ChildStdout, heard: &Sender<Heard>, transcript: Option<&Transcript>) {
    let (mut reader, mut bytes, mut scored) = (BufReader::new(stdout), Vec::new(), None);
    let (mut second_began, mut bytes_this_second) = (Instant::now(), 0);
    while reader.by_ref().take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut bytes).is_ok_and(|count| count > 0) {
        let at = Instant::now();
        if at - second_began >= Duration::from_secs(1) {
            (second_began, bytes_this_second) = (at, 0);
        }
        bytes_this_second += bytes.len().max(MIN_LINE_COST);
        if bytes.len() == MAX_LINE_BYTES || bytes_this_second > MAX_BYTES_A_SECOND {
            let _ = heard.send(Heard::Flood);
            return;
        }
        let text = decode(&bytes).trim().to_owned();
        bytes.clear();
        transcript.iter().for_each(|log| log.write("<<", &text));
        if !text.starts_with("info") {
            let scored = if text.starts_with("bestmove") { scored.take() } else { None };
            if heard.send(Heard::Line(Line { text, at, scored })).is_err() {
                return;
            }
        } else if scores_the_best_line(&text) {
            scored = Some(text);
        }
    }
}
