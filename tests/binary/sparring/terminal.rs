//! A real pseudo-terminal, and just enough of a terminal's screen to read what a program has drawn.

use std::fs::File;
use std::io::{Read, Write};
use std::process::{Child, Command, ExitStatus};
use std::sync::mpsc::{Receiver, channel};

use rustix::process::{Pid, Signal, kill_process};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{LocalModes, Winsize, tcgetattr, tcsetwinsize};

use crate::harness::{PASSANT, PATIENCE};

const COLUMNS: usize = 80;
const ROWS: usize = 24;

pub struct Terminal {
    child: Child,
    master: File,
    output: Receiver<Vec<u8>>,
    bytes: Vec<u8>,
}

/// The rows that `text` leaves on a screen. Of the escape codes, only placing the cursor and clearing matter.
fn render(text: &str) -> Vec<String> {
    let (mut cells, mut row, mut column) = (vec![[' '; COLUMNS]; ROWS], 0, 0);
    for part in text.split("\x1b[").skip(1) {
        let Some(end) = part.find(|c: char| c.is_ascii_alphabetic()) else { break };
        match (&part[end..=end], part[..end].split_once(';')) {
            ("H", Some((y, x))) => [row, column] = [y, x].map(|number| number.parse::<usize>().unwrap() - 1),
            ("J", _) => cells.fill([' '; COLUMNS]),
            ("l", _) if &part[..end] == "?1049" => break,
            _ => {}
        }
        for symbol in part[end + 1..].chars().filter(|&symbol| symbol != char::REPLACEMENT_CHARACTER) {
            cells[row][column] = symbol;
            column += 1;
        }
    }
    cells.into_iter().map(String::from_iter).collect()
}

impl Terminal {
    pub fn start(arguments: &[&str], environment: &[(&str, &str)]) -> Self {
        let master = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
        grantpt(&master).and_then(|()| unlockpt(&master)).unwrap();
        let size = Winsize { ws_row: ROWS as u16, ws_col: COLUMNS as u16, ws_xpixel: 0, ws_ypixel: 0 };
        tcsetwinsize(&master, size).unwrap();
        let name = ptsname(&master, Vec::new()).unwrap().into_string().unwrap();
        let slave = || File::options().read(true).write(true).open(&name).unwrap();
        // util-linux's `setsid` makes it the program's controlling terminal, in place of whatever runs the tests.
        let mut command = Command::new("setsid");
        command.args(["--ctty", PASSANT]).args(arguments).stdin(slave()).stdout(slave()).stderr(slave());
        command.env_remove("NO_COLOR").envs([("TERM", "xterm-256color"), ("LC_ALL", "C.UTF-8")]);
        let child = command.envs(environment.iter().copied()).spawn().unwrap();

        let (master, (sender, output)) = (File::from(master), channel());
        let (mut reader, mut buffer) = (master.try_clone().unwrap(), [0; 4096]);
        std::thread::spawn(move || {
            while reader.read(&mut buffer).is_ok_and(|count| count > 0 && sender.send(buffer[..count].to_vec()).is_ok())
            {
            }
        });
        let mut terminal = Self { child, master, output, bytes: Vec::new() };
        terminal.shows("Type or click|Press r");
        terminal
    }

    pub fn written(&self) -> String {
        String::from_utf8_lossy(&self.bytes).into_owned()
    }

    /// Waits until the screen has `words`, or one of several with `|` between. They may wrap.
    #[track_caller]
    pub fn shows(&mut self, words: &str) -> &mut Self {
        // The program writes at every tick, so the wait as a whole needs the limit.
        let deadline = std::time::Instant::now() + PATIENCE;
        loop {
            let rows = render(&self.written());
            let text = rows.join(" ").split_whitespace().collect::<Vec<_>>().join(" ");
            if words.split('|').any(|words| text.contains(words)) {
                return self;
            }
            let more = self.output.recv_timeout(deadline.saturating_duration_since(std::time::Instant::now()));
            self.bytes.extend(more.unwrap_or_else(|_| panic!("no \"{words}\" in:\n{}", rows.join("\n"))));
        }
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.master.write_all(keys.as_bytes()).unwrap();
        self
    }

    /// Types commands that have commas between them.
    pub fn enter(&mut self, commands: &str) -> &mut Self {
        self.press(&format!("{}\r", commands.replace(',', "\r")))
    }

    /// Presses the button on one square and lets it go on another. The board's labels say where they are.
    pub fn drag(&mut self, from: &str, to: &str) -> &mut Self {
        let rows = render(&self.written());
        let files = rows.iter().find(|row| ["abcdefgh", "hgfedcba"].contains(&&*row.replace(' ', ""))).unwrap();
        let [from, to] = [from, to].map(|square| {
            let row = rows.iter().position(|row| row.starts_with(&square[1..])).unwrap();
            format!("{};{}", files.find(&square[..1]).unwrap() + 1, row + 1)
        });
        self.press(&format!("\x1b[<0;{from}M\x1b[<0;{to}m"))
    }

    pub fn click(&mut self, squares: &str) -> &mut Self {
        squares.split(' ').fold(self, |terminal, square| terminal.drag(square, square))
    }

    pub fn signal(&mut self, signal: Signal) -> &mut Self {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
        self
    }

    pub fn wait(&mut self) -> ExitStatus {
        self.bytes.extend(std::iter::from_fn(|| self.output.recv_timeout(PATIENCE).ok()).flatten());
        self.child.wait().unwrap()
    }

    /// Waits for a clean exit that leaves the terminal as it was, and returns what was printed after the screen.
    #[track_caller]
    pub fn ends_cleanly(&mut self) -> String {
        let (status, written) = (self.wait(), self.written());
        let after = written.rsplit_once("\x1b[?1049l").expect("the main screen is back").1;
        assert!(status.success(), "{after}");
        assert!(tcgetattr(&self.master).unwrap().local_modes.contains(LocalModes::ECHO | LocalModes::ICANON));
        for (mode, wanted, unwanted) in [("1000", 'l', 'h'), ("25", 'h', 'l')] {
            assert!(
                written.rfind(&format!("\x1b[?{mode}{wanted}")) > written.rfind(&format!("\x1b[?{mode}{unwanted}"))
            );
        }
        after.to_owned()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
