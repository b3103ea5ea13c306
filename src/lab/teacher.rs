//! The teacher: Stockfish 15.1's network (CC0), read as a data file. It labels positions and never ships.

use std::array::from_fn;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use fearless_simd::{i16x32, i32x16, prelude::*};
use passant::lab::memory::LargeBuffer;
use passant::lab::rules::Position;
use shakmaty::{Bitboard, Color, Piece, Role, Square};

const VERSION: u32 = 0x7AF3_2F20;
const ARCHITECTURE: u32 = 0x1C10_2EF2;
const WIDTH: usize = 1024;
const FEATURES_PER_BUCKET: usize = 704;
const FEATURES: usize = 32 * FEATURES_PER_BUCKET;
const STACKS: usize = 8;
/// Both kings share the last plane of a bucket.
const KINGS_PLANE: usize = 10;
/// The fixed-point format. An activation of one, and the shifts that scale a sum, a product and a square back to it.
const ONE: i16 = 127;
const SUM_SHIFT: u32 = 6;
const PRODUCT_SHIFT: u32 = 7;
const SQUARE_SHIFT: u32 = 2 * SUM_SHIFT + PRODUCT_SHIFT;
/// The last layer's units in one of the teacher's own.
const OUTPUT_SCALE: i32 = 16;
/// The first layer's last neuron skips the others. This is the value that it has at one.
const SKIP_VALUE: i64 = 600;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Row<const N: usize = WIDTH>([i16; N]);

/// The small layers after the accumulator. The number of men chooses one of eight.
struct Stack {
    first_bias: Vec<i32>,
    /// For each block of 32 inputs, its weights to each of the 16 outputs.
    first: Box<[Row<512>; WIDTH / 32]>,
    second_bias: Vec<i32>,
    /// Stored by input, so that the outputs are summed side by side.
    second: [[i32; 32]; 32],
    output_bias: i32,
    output: Vec<i32>,
}

pub struct Teacher {
    bias: Row,
    weights: LargeBuffer<i16>,
    psqt: Vec<[i32; STACKS]>,
    stacks: Vec<Stack>,
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn bytes(&mut self, count: usize) -> Result<&'a [u8]> {
        self.0.split_off(..count).context("the file is cut short")
    }

    fn numbers<T, const N: usize>(&mut self, count: usize, decode: fn([u8; N]) -> T) -> Result<Vec<T>> {
        Ok(self.bytes(count * N)?.as_chunks().0.iter().map(|&bytes| decode(bytes)).collect())
    }

    fn word(&mut self) -> Result<u32> {
        Ok(self.numbers(1, u32::from_le_bytes)?[0])
    }

    fn stack(&mut self) -> Result<Stack> {
        self.word()?;
        let first_bias = self.numbers(16, i32::from_le_bytes)?;
        let first = self.numbers(16 * WIDTH, i8::from_le_bytes)?;
        let second_bias = self.numbers(32, i32::from_le_bytes)?;
        let second = self.numbers(32 * 32, i8::from_le_bytes)?;
        Ok(Stack {
            first_bias,
            first: Box::new(from_fn(|block| Row(from_fn(|i| first[i / 32 * WIDTH + 32 * block + i % 32].into())))),
            second_bias,
            second: from_fn(|input| from_fn(|output| second[32 * output + input].into())),
            output_bias: self.word()?.cast_signed(),
            output: self.numbers(32, |[byte]| byte.cast_signed().into())?,
        })
    }
}

impl Teacher {
    pub fn open(path: &Path) -> Result<Self> {
        let read = || Self::parse(&std::fs::read(path)?);
        read().with_context(|| format!("cannot load the teacher {}", path.display()))
    }

    fn parse(bytes: &[u8]) -> Result<Self> {
        let mut reader = Reader(bytes);
        ensure!((reader.word()?, reader.word()?) == (VERSION, ARCHITECTURE), "it is not a Stockfish 15.1 network");
        let description = reader.word()? as usize;
        reader.bytes(description + 4)?;
        let bias = reader.numbers(WIDTH, i16::from_le_bytes)?;
        let mut weights = LargeBuffer::zeroed(FEATURES * WIDTH)?;
        weights.copy_from_slice(&reader.numbers(FEATURES * WIDTH, i16::from_le_bytes)?);
        let psqt = reader.numbers(FEATURES * STACKS, i32::from_le_bytes)?.as_chunks().0.to_vec();
        let stacks = (0..STACKS).map(|_| reader.stack()).collect::<Result<_>>()?;
        ensure!(reader.0.is_empty(), "{} bytes follow the last layer", reader.0.len());
        Ok(Self { bias: Row(from_fn(|i| bias[i])), weights, psqt, stacks })
    }
}

/// One side's accumulator, with the men that it was last computed for.
#[derive(Clone)]
struct View {
    sums: Row,
    psqt: [i32; STACKS],
    men: [[Bitboard; 6]; 2],
}

/// Evaluates with the teacher. Each king square keeps its last accumulator, so related positions cost a few rows.
pub struct Labeller<'a> {
    teacher: &'a Teacher,
    views: Vec<View>,
}

/// The board is turned so that the viewer plays up it, with the king on the right half.
fn feature(viewer: Color, king: Square, piece: Piece, square: Square) -> usize {
    let flip = viewer.fold_wb(0, 56) ^ if (king.file() as usize) < 4 { 7 } else { 0 };
    let king = king as usize ^ flip;
    let bucket = 4 * (7 - king / 8) + (7 - king % 8);
    let plane = match piece.role {
        Role::King => KINGS_PLANE,
        role => 2 * (role as usize - 1) + usize::from(piece.color != viewer),
    };
    FEATURES_PER_BUCKET * bucket + 64 * plane + (square as usize ^ flip)
}

impl<'a> Labeller<'a> {
    pub fn new(teacher: &'a Teacher) -> Self {
        let empty = View { sums: teacher.bias, psqt: [0; STACKS], men: Default::default() };
        Self { teacher, views: vec![empty; 2 * 64] }
    }

    /// The teacher's value for the mover, in its own units.
    pub fn value<S: Simd>(&mut self, simd: S, position: &Position) -> i32 {
        simd.vectorize(
            #[inline(always)]
            || {
                let index = (position.occupied().count() - 1) / 4;
                let mut input = Row([0; WIDTH]);
                let mut psqt = [0; 2];
                for (side, viewer) in [position.turn(), !position.turn()].into_iter().enumerate() {
                    let view = self.view(position, viewer);
                    psqt[side] = view.psqt[index];
                    for i in 0..WIDTH / 2 {
                        let (low, high) = (view.sums.0[i], view.sums.0[i + WIDTH / 2]);
                        input.0[side * WIDTH / 2 + i] = (low.clamp(0, ONE) * high.clamp(0, ONE)) >> PRODUCT_SHIFT;
                    }
                }
                ((psqt[0] - psqt[1]) / 2 + self.teacher.stacks[index].forward(simd, &input)) / OUTPUT_SCALE
            },
        )
    }

    #[inline(always)]
    fn view(&mut self, position: &Position, viewer: Color) -> &View {
        let king = position.king(viewer);
        let view = &mut self.views[64 * viewer as usize + king as usize];
        let rows = self.teacher.weights.as_chunks::<WIDTH>().0;
        for color in Color::ALL {
            for role in Role::ALL {
                let now = position.pieces(color, role);
                let before = std::mem::replace(&mut view.men[color as usize][role as usize - 1], now);
                for square in now ^ before {
                    let feature = feature(viewer, king, role.of(color), square);
                    let sign: i16 = if now.contains(square) { 1 } else { -1 };
                    let (row, psqt) = (&rows[feature], self.teacher.psqt[feature]);
                    for i in 0..WIDTH {
                        view.sums.0[i] = view.sums.0[i].wrapping_add(row[i].wrapping_mul(sign));
                    }
                    for i in 0..STACKS {
                        view.psqt[i] += psqt[i] * i32::from(sign);
                    }
                }
            }
        }
        view
    }
}

impl Stack {
    #[inline(always)]
    fn forward<S: Simd>(&self, simd: S, input: &Row) -> i32 {
        let mut sums = [i32x16::splat(simd, 0); 16];
        for block in 0..WIDTH / 32 {
            let x = i16x32::load_array_ref(simd, &input.0.as_chunks().0[block]);
            for output in 0..16 {
                let weights = i16x32::load_array_ref(simd, &self.first[block].0.as_chunks().0[output]);
                sums[output] += x.pairwise_dot_product(weights);
            }
        }
        let mut first = [0; 16];
        for output in 0..16 {
            first[output] = self.first_bias[output] + sums[output].reduce_sum();
        }
        let mut second = [0; 32];
        second.copy_from_slice(&self.second_bias);
        for (i, &y) in first[..15].iter().enumerate() {
            let squared = (i64::from(y).pow(2) >> SQUARE_SHIFT).min(ONE.into()) as i32;
            let clipped = (y >> SUM_SHIFT).clamp(0, ONE.into());
            for output in 0..32 {
                second[output] += self.second[i][output] * squared + self.second[15 + i][output] * clipped;
            }
        }
        let (mut output, weights) = (self.output_bias, &self.output[..32]);
        for i in 0..32 {
            output += (second[i] >> SUM_SHIFT).clamp(0, ONE.into()) * weights[i];
        }
        output + (i64::from(first[15]) * SKIP_VALUE * i64::from(OUTPUT_SCALE) / (i64::from(ONE) << SUM_SHIFT)) as i32
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};
    use passant::lab::notation::parse_fen;

    use super::*;

    #[test]
    fn a_foreign_or_cut_file_is_refused() {
        let header = [VERSION, ARCHITECTURE, 0].map(u32::to_le_bytes).concat();
        assert!(
            Teacher::parse(&[0; 64]).is_err_and(|error| error.to_string().contains("not a Stockfish 15.1 network"))
        );
        assert!(Teacher::parse(&header).is_err_and(|error| error.to_string().contains("cut short")));
    }

    #[test]
    #[ignore = "needs PASSANT_SUITES and PASSANT_TEACHER"]
    fn the_teacher_gives_the_published_values() {
        let teacher = Teacher::open(std::env::var("PASSANT_TEACHER").unwrap().as_ref()).unwrap();
        let table = std::fs::read_to_string(std::env::var("PASSANT_SUITES").unwrap() + "/teacher_values.tsv").unwrap();
        let mut labeller = Labeller::new(&teacher);
        assert!(table.lines().count() > 100);
        for (fen, value) in table.lines().skip(1).map(|line| line.split_once('\t').unwrap()) {
            let position = parse_fen(fen).unwrap().0;
            assert_eq!(dispatch!(Level::new(), simd => labeller.value(simd, &position)).to_string(), value, "{fen}");
        }
    }
}
