//! Runs the binary, as a command or as a UCI engine.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use passant::Game;

pub const PASSANT: &str = env!("CARGO_BIN_EXE_passant");
/// Long enough for the slowest machine. It only turns a hang into a failure.
pub const PATIENCE: Duration = Duration::from_secs(120);

pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn run(arguments: &[&str], input: &str) -> Ran {
    run_command(Command::new(PASSANT).args(arguments).stdout(Stdio::piped()), input)
}

/// Standard output goes wherever `command` sends it.
pub fn run_command(command: &mut Command, input: &str) -> Ran {
    let mut child = command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.to_owned());
    std::thread::spawn(move || stdin.write_all(input.as_bytes()));
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    let status = output.status.code().unwrap_or_else(|| panic!("{command:?} ended by {}: {stderr}", output.status));
    Ran { status, stdout, stderr }
}

/// The binary under a shell's `ulimit` settings. Past a limit on file size, a write fails as it does on a full disk.
#[cfg(target_os = "linux")]
pub fn limited(limits: &[&str]) -> Command {
    let settings: String = limits.iter().map(|limit| format!("ulimit {limit} && ")).collect();
    let mut command = Command::new("sh");
    command.args(["-c", &format!("trap '' XFSZ; {settings} exec \"$0\" \"$@\""), PASSANT]).stdout(Stdio::piped());
    command
}

/// A scratch folder, whose files are named by text.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().to_owned()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> String {
        std::fs::write(self.path(name), bytes).unwrap();
        self.path(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }
}

/// A folder that starts with a copy of each file in `tests/formats`.
pub fn folder_of_formats() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for file in std::fs::read_dir("tests/formats").unwrap().map(Result::unwrap) {
        std::fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
    }
    folder
}

/// The binary in `folder`, where it can also be started by its bare name.
pub fn command_in(folder: impl AsRef<Path>) -> Command {
    let mut command = Command::new(PASSANT);
    command.current_dir(folder).env("PATH", Path::new(PASSANT).parent().unwrap()).stdout(Stdio::piped());
    command
}

/// An empty `fen` is the usual start.
pub fn played(fen: &str, moves: &str) -> Game {
    let mut game = if fen.is_empty() { Game::default() } else { Game::from_fen(fen).unwrap() };
    moves.split_whitespace().for_each(|mv| game.play(mv).unwrap());
    game
}

/// The words of `line` after `key`.
pub fn after<'a>(line: &'a str, key: &str) -> Vec<&'a str> {
    line.split(' ').skip_while(|&word| word != key).skip(1).collect()
}

pub struct Uci {
    pub child: Child,
    stdin: ChildStdin,
    lines: Receiver<String>,
}

/// Everything up to and including a `bestmove`.
#[derive(Debug)]
pub struct Answer(pub Vec<String>);

impl Uci {
    pub fn start() -> Self {
        Self::spawn(&mut Command::new(PASSANT))
    }

    pub fn spawn(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (stdin, stdout, (sender, lines)) = (child.stdin.take().unwrap(), child.stdout.take().unwrap(), channel());
        std::thread::spawn(move || {
            BufReader::new(stdout).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { child, stdin, lines }
    }

    pub fn send(&mut self, lines: impl AsRef<[u8]>) -> &mut Self {
        self.stdin.write_all(&[lines.as_ref(), b"\n"].concat()).unwrap();
        self
    }

    /// Waits for a line. There is none once the engine has ended.
    pub fn next_line(&self) -> Option<String> {
        let line = self.lines.recv_timeout(PATIENCE);
        assert_ne!(line, Err(RecvTimeoutError::Timeout), "the engine hangs");
        line.ok()
    }

    /// A line that has already come.
    pub fn waiting_line(&self) -> Option<String> {
        self.lines.try_recv().ok()
    }

    /// Reads up to and including the first line that contains `text`.
    pub fn until(&mut self, text: &str) -> Vec<String> {
        let mut seen: Vec<String> = Vec::new();
        while !seen.last().is_some_and(|line| line.contains(text)) {
            seen.push(self.lines.recv_timeout(PATIENCE).unwrap_or_else(|_| panic!("no {text} after {seen:?}")));
        }
        seen
    }

    /// What the engine says before it is ready.
    pub fn sync(&mut self) -> Vec<String> {
        let mut lines = self.send("isready").until("readyok");
        lines.pop();
        lines
    }

    pub fn assert_holds_its_move(&mut self) {
        std::thread::sleep(Duration::from_millis(200));
        assert!(!self.sync().iter().any(|line| line.starts_with("bestmove")));
    }

    pub fn answer(&mut self) -> Answer {
        Answer(self.until("bestmove"))
    }

    /// Searches, and checks the answer against the rules.
    pub fn search(&mut self, fen: &str, moves: &str, limits: &str) -> Answer {
        let start = if fen.is_empty() { "startpos".into() } else { format!("fen {fen}") };
        self.send(format!("position {start} moves {moves}\ngo {limits}")).answer().verified(&played(fen, moves))
    }
}

impl Drop for Uci {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Answer {
    pub fn scored(&self) -> Vec<&str> {
        self.0
            .iter()
            .map(String::as_str)
            .filter(|line| line.starts_with("info depth") && line.contains(" score "))
            .collect()
    }

    pub fn notices(&self) -> Vec<&str> {
        self.0.iter().filter_map(|line| line.strip_prefix("info string ")).collect()
    }

    /// The words after `key` in the last line with a score.
    pub fn last(&self, key: &str) -> Vec<&str> {
        after(self.scored().last().unwrap(), key)
    }

    pub fn score(&self) -> String {
        self.last("score")[..2].join(" ")
    }

    pub fn best(&self) -> &str {
        after(self.0.last().unwrap(), "bestmove")[0]
    }

    /// Every line is legal and stops where the game would, and the move heads the last best line.
    pub fn verified(self, game: &Game) -> Self {
        let mut lines: Vec<Vec<&str>> = self.scored().iter().map(|line| after(line, "pv")).collect();
        lines.push(self.0.last().unwrap().split(' ').skip(1).step_by(2).collect());
        for line in lines {
            assert!(!line.is_empty(), "{self:?}");
            let mut game = game.clone();
            for (ply, mv) in line.into_iter().enumerate() {
                assert!(
                    game.legal_moves().contains(&mv.to_owned()) && (ply == 0 || game.claims().is_empty()),
                    "{mv} in {self:?}"
                );
                game.play(mv).unwrap();
            }
        }
        let first = self.scored().into_iter().rfind(|line| line.contains(" multipv 1 ")).unwrap();
        assert_eq!(after(first, "pv")[0], self.best());
        self
    }
}
