//! The network's inputs: pieces, threats and pawn pairs, and the row of weights that each switches on.
//!
//! The engine, the trainer and the teacher all number them here. `docs/network.md` gives the numbering in words.

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, Color, Piece, Role, Square, attacks};

/// Piece rows in each king bucket: 6 kinds, 2 owners, 64 squares.
pub const PIECE_ROWS: usize = 768;
pub const THREAT_ROWS: usize = THREATS.rows;
/// Threats and pawn pairs both link two pieces, and share one table with the threats first.
pub const LINK_ROWS: usize = THREAT_ROWS + 96 * 95 / 2;
/// Thirty pieces with eight targets each, and sixteen pawns that all pair up.
pub const MAX_LINKS: usize = 30 * 8 + 16 * 15 / 2;

/// A piece on a square: 128 × kind + 64 if it is Black's + the square.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Feature(u16);

impl Feature {
    #[inline(always)]
    pub fn new(piece: Piece, square: Square) -> Self {
        Self::on_plane(2 * (piece.role as u8 - 1) + u8::from(piece.color.is_black()), square)
    }

    #[inline(always)]
    pub fn on_plane(plane: u8, square: Square) -> Self {
        Self(64 * u16::from(plane) + square as u16)
    }

    /// Twice the kind, plus 1 for Black.
    #[inline(always)]
    pub fn plane(self) -> usize {
        usize::from(self.0 >> 6 & 15)
    }

    /// From 0 for a pawn to 5 for a king.
    #[inline(always)]
    pub fn kind(self) -> usize {
        self.plane() / 2
    }

    #[inline(always)]
    pub fn square(self) -> Square {
        Square::new(u32::from(self.0 & 63))
    }
}

/// How one side sees the board: as White, with its king on files a to d.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Perspective {
    pub bucket: u8,
    flip: u8,
}

impl Perspective {
    /// `king_map` gives the bucket for each king square on files a to d, a1 first.
    #[inline(always)]
    pub fn new(viewer: Color, king: Square, king_map: &[u8; 32]) -> Self {
        let flip = viewer.fold_wb(0, 64 | 56) | if king as u8 & 4 != 0 { 7 } else { 0 };
        let king = usize::from((king as u8 ^ flip) & 63);
        Self { bucket: king_map[4 * (king / 8) + king % 4], flip }
    }

    #[inline(always)]
    pub fn is_mirrored(self) -> bool {
        self.flip & 7 != 0
    }

    #[inline(always)]
    pub fn sees(self, feature: Feature) -> Feature {
        Feature(feature.0 ^ u16::from(self.flip))
    }

    #[inline(always)]
    pub fn piece_row(self, feature: Feature) -> u16 {
        PIECE_ROWS as u16 * u16::from(self.bucket) + self.sees(feature).0
    }

    /// Two pieces of one kind attack each other, and that is one input: the attack from the higher square.
    #[inline(always)]
    fn threat_row(self, attacker: Feature, target: Feature) -> u16 {
        let (a, b) = (usize::from(self.sees(attacker).0 & 1023), usize::from(self.sees(target).0 & 1023));
        // Without their colours, only two pieces of one kind can be this close.
        let turned = (b & !64).wrapping_sub(a & !64) < 64;
        let (attacker, target) = std::hint::select_unpredictable(turned, (b, a), (a, b));
        let nearer = THREATS.reach[attacker & 1023] & ((1 << (target % 64)) - 1);
        THREATS.first_row[attacker / 64 % 16][target / 64 % 16]
            + THREATS.before[attacker & 1023]
            + nearer.count_ones() as u16
    }

    #[inline(always)]
    fn pair_row(self, a: Feature, b: Feature) -> u16 {
        let number = |pawn: Feature| 48 * pawn.plane() as u16 + pawn.square() as u16 - 8;
        let (a, b) = (number(self.sees(a)), number(self.sees(b)));
        let (high, low) = (a.max(b), a.min(b));
        THREAT_ROWS as u16 + high * high.wrapping_sub(1) / 2 + low
    }
}

/// The rows of some links, for each of two views.
pub struct Links {
    pub views: [Perspective; 2],
    pub rows: ArrayVec<[u16; 2], MAX_LINKS>,
}

impl Links {
    #[inline(always)]
    pub fn new(views: [Perspective; 2]) -> Self {
        Self { views, rows: ArrayVec::new() }
    }

    #[inline(always)]
    pub(super) fn threat(&mut self, attacker: Feature, target: Feature) {
        self.rows.push([self.views[0].threat_row(attacker, target), self.views[1].threat_row(attacker, target)]);
    }

    #[inline(always)]
    pub(super) fn pair(&mut self, a: Feature, b: Feature) {
        self.rows.push([self.views[0].pair_row(a, b), self.views[1].pair_row(a, b)]);
    }
}

/// Every threat as a viewer sees it, with its row.
#[cfg(any(test, feature = "lab"))]
pub fn all_threats() -> impl Iterator<Item = (Feature, Feature, u16)> {
    let targets = |attacker: Feature| {
        let squares = Bitboard(THREATS.reach[usize::from(attacker.0)]).into_iter();
        squares.flat_map(move |square| (0..10).map(move |plane| (attacker, Feature::on_plane(plane, square))))
    };
    (0..PIECE_ROWS as u16)
        .map(Feature)
        .flat_map(targets)
        .filter(|(a, b)| counts(a.kind(), b.kind()) && (a.kind() != b.kind() || a.square() > b.square()))
        .map(|(attacker, target)| (attacker, target, Perspective::default().threat_row(attacker, target)))
}

/// Whether an attack on, or a defence of, one kind of piece by another is an input.
///
/// The rest say nothing new. Pairs cover pawn on pawn, and a bishop or queen returns any attack along its line.
#[inline(always)]
pub(super) const fn counts(attacker: usize, target: usize) -> bool {
    const TARGETS: [u8; 8] = [0b01010, 0b11111, 0b01111, 0b01111, 0b11111, 0, 0, 0];
    TARGETS[attacker & 7] >> target & 1 != 0
}

/// The squares whose pawns pair up with one on `square`: its own file and those beside it.
#[inline(always)]
pub(super) fn pair_zone(square: Square) -> Bitboard {
    Bitboard(0x0101_0101_0101_0101 * (7 << square.file() as u32 >> 1 & 255))
}

/// The numbering of threats. The tables are padded to powers of two, so that an index needs no check.
struct ThreatTables {
    /// What each feature attacks on an empty board.
    reach: [u64; 1024],
    /// How many squares its piece attacks from all lower squares.
    before: [u16; 1024],
    /// Where the rows begin for each plane of attacker and of target.
    first_row: [[u16; 16]; 16],
    rows: usize,
}

static THREATS: ThreatTables = {
    let mut tables = ThreatTables { reach: [0; 1024], before: [0; 1024], first_row: [[0; 16]; 16], rows: 0 };
    let mut attacker = 0;
    while attacker < 10 {
        let (owner, kind) = (attacker / 5, attacker % 5);
        let (plane, piece) = (2 * kind + owner, Role::ALL[kind].of(Color::from_white(owner == 0)));
        let (mut square, end) = if kind == 0 { (8, 56) } else { (0, 64) };
        let mut attacks = 0;
        while square < end {
            let reach = attacks::attacks(Square::new(square as u32), piece, Bitboard::EMPTY).0;
            (tables.reach[64 * plane + square], tables.before[64 * plane + square]) = (reach, attacks);
            attacks += reach.count_ones() as u16;
            square += 1;
        }
        let mut target = 0;
        while target < 10 {
            if counts(kind, target % 5) {
                tables.first_row[plane][2 * (target % 5) + target / 5] = tables.rows as u16;
                tables.rows += attacks as usize;
            }
            target += 1;
        }
        attacker += 1;
    }
    tables
};
