//! Text on a terminal that is drawn over as the search goes on.

use std::io::{self, IsTerminal, Write, stdout};

use ratatui::crossterm::cursor::MoveToPreviousLine;
use ratatui::crossterm::queue;
use ratatui::crossterm::terminal::{self, Clear, ClearType};

use crate::cli::text::is_dumb_terminal;

pub struct Live {
    /// How many rows are on the screen. The cursor waits below them, where the echo of a Ctrl-C moves nothing.
    rows: u16,
}

impl Live {
    pub fn on_a_terminal() -> Option<Self> {
        (stdout().is_terminal() && !is_dumb_terminal()).then_some(Self { rows: 0 })
    }

    /// Replaces the last text. What would wrap or scroll is cut off, as it could not be drawn over.
    pub fn show(&mut self, text: &str) -> io::Result<()> {
        let (width, height) = terminal::size()?;
        let (mut frame, width) = (Vec::new(), usize::from(width.saturating_sub(1)));
        if self.rows > 0 {
            queue!(frame, MoveToPreviousLine(self.rows), Clear(ClearType::FromCursorDown))?;
        }
        self.rows = 0;
        for row in text.lines().take(height.saturating_sub(1).into()) {
            writeln!(frame, "{row:.width$}")?;
            self.rows += 1;
        }
        let mut screen = stdout().lock();
        screen.write_all(&frame).and_then(|()| screen.flush())
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        let _ = self.show("");
    }
}
