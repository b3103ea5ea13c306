//! The board on the screen: where each square lies, and how it is painted.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position as Cell, Rect, Size};
use ratatui::style::{Color as Ink, Style};
use shakmaty::{File, Rank, Square};

use super::{Figure, Scene};

/// The sizes of a square that look square, the largest first.
const SQUARE_SIZES: [Size; 4] = [Size::new(11, 5), Size::new(7, 3), Size::new(5, 2), Size::new(3, 1)];
/// Room for the ranks' numbers, and for the files' letters.
const LABELS: Size = Size::new(2, 1);

// From the 256-colour palette, which themes leave alone. Each pair is for a light square and a dark one.
const PLAIN: [u8; 2] = [180, 137];
const LAST_MOVE: [u8; 2] = [143, 100];
const CHOSEN: [u8; 2] = [74, 67];
const CHECK: [u8; 2] = [167, 167];
const WHITE_PIECES: Ink = Ink::Indexed(231);
const BLACK_PIECES: Ink = Ink::Indexed(16);

#[derive(Clone, Copy)]
pub struct Palette {
    coloured: bool,
    letters: bool,
}

impl Palette {
    pub fn from_environment(letters: bool) -> Self {
        let variable = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
        let coloured = variable("NO_COLOR").is_none();
        let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(variable);
        let lacks_unicode = locale.map_or(cfg!(unix), |locale| !locale.to_lowercase().contains("utf"));
        // Without colour, whether a filled symbol looks white or black depends on the terminal's theme.
        Self { coloured, letters: letters || lacks_unicode || !coloured }
    }

    pub fn symbol(self, piece: Figure) -> char {
        if self.letters { piece.letter } else { piece.symbol }
    }

    /// How a piece looks off the board.
    pub fn captive(self, piece: Figure) -> Style {
        self.paint(PLAIN[1], Some(piece))
    }

    fn paint(self, ground: u8, piece: Option<Figure>) -> Style {
        let ink = piece.map_or(BLACK_PIECES, |piece| piece.color.fold_wb(WHITE_PIECES, BLACK_PIECES));
        let style = if piece.is_some() { Style::new().bold() } else { Style::new() };
        if self.coloured { style.bg(Ink::Indexed(ground)).fg(ink) } else { style }
    }
}

#[derive(Clone, Copy)]
pub struct Board {
    corner: Cell,
    square: Size,
    flipped: bool,
}

impl Board {
    /// The largest board that fits in `room` with its labels.
    pub fn fit(room: Rect, flipped: bool) -> Option<Self> {
        let corner = Cell::new(room.x + LABELS.width, room.y);
        let mut boards = SQUARE_SIZES.into_iter().map(|square| Self { corner, square, flipped });
        boards.find(|board| board.size().width <= room.width && board.size().height <= room.height)
    }

    pub fn size(self) -> Size {
        Size::new(8 * self.square.width + LABELS.width, 8 * self.square.height + LABELS.height)
    }

    fn area(self, square: Square) -> Rect {
        let seen = if self.flipped { square.flip_horizontal() } else { square.flip_vertical() };
        let (x, y) = (seen.file() as u16 * self.square.width, seen.rank() as u16 * self.square.height);
        Rect::new(self.corner.x + x, self.corner.y + y, self.square.width, self.square.height)
    }

    fn centre(self, square: Square) -> Cell {
        let area = self.area(square);
        Cell::new(area.x + area.width / 2, area.y + area.height / 2)
    }

    pub fn square_at(self, cell: Cell) -> Option<Square> {
        Square::ALL.into_iter().find(|&square| self.area(square).contains(cell))
    }

    pub fn draw(self, buffer: &mut Buffer, Scene { figures, marks, .. }: &Scene, palette: Palette) {
        for square in Square::ALL {
            let (piece, is_target) = (figures[square as usize], marks.targets.contains(square));
            // Brackets say what the colours say, for those who do not get them.
            let (grounds, brackets) = match square {
                _ if marks.offered.contains(square) || marks.held == Some(square) => (CHOSEN, ['[', ']']),
                _ if is_target && piece.is_some() => (CHOSEN, ['*', '*']),
                _ if marks.check == Some(square) => (CHECK, ['!', '!']),
                _ if marks.last_move.contains(square) => (LAST_MOVE, ['(', ')']),
                _ => (PLAIN, [' ', ' ']),
            };
            let style = palette.paint(grounds[usize::from(square.is_dark())], piece);
            let shade = if !palette.coloured && square.is_dark() { '.' } else { ' ' };
            for cell in self.area(square).positions() {
                buffer[cell].set_char(shade).set_style(style);
            }
            let symbol = piece.map(|piece| palette.symbol(piece)).or(is_target.then_some('*'));
            let [left, right] = if palette.coloured { [' ', ' '] } else { brackets };
            if symbol.is_some() || left != ' ' {
                let Cell { x, y } = self.centre(square);
                buffer.set_string(x - 1, y, String::from_iter([left, symbol.unwrap_or(' '), right]), style);
            }
        }
        for (file, rank) in File::ALL.into_iter().zip(Rank::ALL) {
            let Cell { x, y } = self.centre(Square::from_coords(file, rank));
            buffer[(self.corner.x - LABELS.width, y)].set_char(rank.char());
            buffer[(x, self.corner.y + 8 * self.square.height)].set_char(file.char());
        }
    }
}
