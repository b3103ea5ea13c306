//! A position as an SVG image.

use std::str::FromStr;

use askama::Template;
use shakmaty::{Board, Color, File, Rank, Square};

use super::{piece_definitions, piece_id};

/// In the image's own units, which are also the drawings'.
const SQUARE: u32 = 100;
const BORDER: u32 = 36;
const SHAFT_HALF_WIDTH: f64 = 9.0;
const HEAD_HALF_WIDTH: f64 = 24.0;
const HEAD_LENGTH: f64 = 38.0;
/// An arrow starts this far from the middle of its square, to leave the piece in view.
const TAIL_GAP: f64 = 22.0;
const COLOURS: [(&str, &str); 4] =
    [("green", "#1c8a4b"), ("red", "#cf3a30"), ("blue", "#2469c4"), ("yellow", "#e3a008")];

/// From a square to itself, it is a ring.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arrow {
    from: Square,
    to: Square,
    colour: &'static str,
}

#[derive(Template)]
#[template(path = "diagram/templates/board.svg")]
pub struct Diagram<'a> {
    pub board: &'a Board,
    /// The side at the bottom.
    pub viewer: Color,
    pub has_coordinates: bool,
    pub arrows: &'a [Arrow],
    pub pixels: u32,
    /// Whether it brings the pieces' drawings, or finds them in the page around it.
    pub has_pieces: bool,
}

/// `e2e4`, `e2-e4:red`, or `e4` for a ring.
impl FromStr for Arrow {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.to_ascii_lowercase().replace('-', "");
        let (squares, name) = text.split_once(':').unwrap_or((&text, COLOURS[0].0));
        let colour =
            COLOURS.iter().find(|(known, _)| *known == name).ok_or("the colours are green, red, blue and yellow")?.1;
        let (from, to) = squares.split_at_checked(2).filter(|(_, to)| !to.is_empty()).unwrap_or((squares, squares));
        let (from, to) =
            from.parse().ok().zip(to.parse().ok()).ok_or("write two squares, as in e2e4, or one for a ring")?;
        Ok(Self { from, to, colour })
    }
}

impl Diagram<'_> {
    fn border(&self) -> u32 {
        if self.has_coordinates { BORDER } else { 0 }
    }

    /// The top left corner of a square.
    fn corner(&self, square: Square) -> (u32, u32) {
        let seen = self.viewer.fold_wb(square.flip_vertical(), square.flip_horizontal());
        (u32::from(seen.file()) * SQUARE, u32::from(seen.rank()) * SQUARE)
    }

    fn middle(&self, square: Square) -> (u32, u32) {
        let (x, y) = self.corner(square);
        (x + SQUARE / 2, y + SQUARE / 2)
    }

    fn dark_squares(&self) -> impl Iterator<Item = (u32, u32)> {
        Square::ALL.into_iter().filter(|square| square.is_dark()).map(|square| self.corner(square))
    }

    fn pieces(&self) -> impl Iterator<Item = (String, (u32, u32))> {
        self.board.iter().map(|(square, piece)| (piece_id(piece), self.corner(square)))
    }

    fn files(&self) -> [(File, u32); 8] {
        File::ALL.map(|file| (file, self.middle(Square::from_coords(file, Rank::First)).0))
    }

    fn ranks(&self) -> [(Rank, u32); 8] {
        Rank::ALL.map(|rank| (rank, self.middle(Square::from_coords(File::A, rank)).1))
    }

    /// The corners of an arrow's polygon.
    fn outline(&self, arrow: &Arrow) -> String {
        let [(x, y), (to_x, to_y)] =
            [arrow.from, arrow.to].map(|square| self.middle(square)).map(|(x, y)| (f64::from(x), f64::from(y)));
        let length = (to_x - x).hypot(to_y - y);
        let (cos, sin, neck) = ((to_x - x) / length, (to_y - y) / length, length - HEAD_LENGTH);
        let half = [(TAIL_GAP, SHAFT_HALF_WIDTH), (neck, SHAFT_HALF_WIDTH), (neck, HEAD_HALF_WIDTH)];
        let corners = half
            .into_iter()
            .chain([(length, 0.0)])
            .chain(half.into_iter().rev().map(|(along, across)| (along, -across)));
        let place = |(along, across): (f64, f64)| {
            format!("{:.1},{:.1}", x + along * cos - across * sin, y + along * sin + across * cos)
        };
        corners.map(place).collect::<Vec<_>>().join(" ")
    }
}
