//! The binary on a pseudo-terminal of 80 by 24, and the screen that it draws there.

use std::io::{Read, Write};
use std::sync::mpsc::{Receiver, channel};
use std::time::Instant;

use portable_pty::{Child, CommandBuilder, ExitStatus, MasterPty, PtySize, native_pty_system};
use rustix::process::{Pid, Signal, kill_process};

use crate::harness::{PASSANT, PATIENCE};

const SIZE: PtySize = PtySize { rows: 24, cols: 80, pixel_width: 0, pixel_height: 0 };

pub struct Terminal {
    child: Box<dyn Child + Send + Sync>,
    master: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    emulator: vt100::Parser,
    /// The line's settings before the program started.
    settings: String,
}

fn settings_of(master: &dyn MasterPty) -> String {
    format!("{:?}", master.get_termios().unwrap())
}

impl Terminal {
    pub fn start(arguments: &[&str], environment: &[(&str, &str)]) -> Self {
        let pty = native_pty_system().openpty(SIZE).unwrap();
        let mut command = CommandBuilder::new(PASSANT);
        command.args(arguments);
        command.cwd(std::env::temp_dir());
        command.env_remove("NO_COLOR");
        for (name, value) in [("TERM", "xterm-256color"), ("LC_ALL", "C.UTF-8")].iter().chain(environment) {
            command.env(name, value);
        }
        let settings = settings_of(&*pty.master);
        let (child, master) = (pty.slave.spawn_command(command).unwrap(), pty.master);
        let (mut reader, mut buffer, (sender, output)) = (master.try_clone_reader().unwrap(), [0; 4096], channel());
        std::thread::spawn(move || {
            while let Ok(count @ 1..) = reader.read(&mut buffer)
                && sender.send(buffer[..count].to_vec()).is_ok()
            {}
        });
        let (keyboard, emulator) = (master.take_writer().unwrap(), vt100::Parser::new(SIZE.rows, SIZE.cols, 0));
        Self { child, master, keyboard, output, emulator, settings }
    }

    /// Starts a game, and waits for the last row of its screen.
    pub fn start_game(arguments: &[&str], environment: &[(&str, &str)]) -> Self {
        let mut terminal = Self::start(arguments, environment);
        terminal.shows("Type or click|Press r");
        terminal
    }

    pub fn rows(&self) -> Vec<String> {
        self.emulator.screen().rows(0, SIZE.cols).collect()
    }

    pub fn has_colour(&self) -> bool {
        let cell = |row, column| self.emulator.screen().cell(row, column).unwrap();
        let mut cells = (0..SIZE.rows).flat_map(|row| (0..SIZE.cols).map(move |column| cell(row, column)));
        cells.any(|cell| [cell.fgcolor(), cell.bgcolor()] != [vt100::Color::Default; 2])
    }

    /// Waits until the screen has `words`, or one of several with `|` between. They may wrap.
    #[track_caller]
    pub fn shows(&mut self, words: &str) -> &mut Self {
        // The program writes at every tick, so the wait as a whole needs the limit.
        let deadline = Instant::now() + PATIENCE;
        loop {
            let rows = self.rows().join("\n");
            let text = rows.split_whitespace().collect::<Vec<_>>().join(" ");
            if words.split('|').any(|words| text.contains(words)) {
                return self;
            }
            let more = self.output.recv_timeout(deadline.saturating_duration_since(Instant::now()));
            self.emulator.process(&more.unwrap_or_else(|_| panic!("no \"{words}\" in:\n{rows}")));
        }
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    /// Types commands that have commas between them.
    pub fn enter(&mut self, commands: &str) -> &mut Self {
        self.press(&format!("{}\r", commands.replace(',', "\r")))
    }

    /// Presses the button on one square and lets it go on another. The board's labels say where they are.
    pub fn drag(&mut self, from: &str, to: &str) -> &mut Self {
        let rows = self.rows();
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
        kill_process(Pid::from_raw(self.child.process_id().unwrap() as i32).unwrap(), signal).unwrap();
        self
    }

    pub fn wait(&mut self) -> ExitStatus {
        while let Ok(bytes) = self.output.recv_timeout(PATIENCE) {
            self.emulator.process(&bytes);
        }
        self.child.wait().unwrap()
    }

    /// Waits for a clean exit that leaves the terminal as it was, and returns what is then on the screen.
    #[track_caller]
    pub fn ends_cleanly(&mut self) -> String {
        let (status, screen) = (self.wait(), self.emulator.screen());
        assert!(status.success(), "{}", screen.contents());
        assert!(!screen.alternate_screen() && !screen.hide_cursor());
        assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        assert_eq!(settings_of(&*self.master), self.settings);
        screen.contents()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
