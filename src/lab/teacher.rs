//! The teacher: Stockfish 19's network (CC0), read as a data file. It labels positions and never ships.

use std::array::from_fn;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use fearless_simd::{i8x64, i32x16, prelude::*, u32x16};
use passant::lab::memory::{LargeBuffer, prefetch_run};
use passant::lab::nnue::lanes::{self, BLOCK, ByteBlock, WordBlock};
use passant::lab::nnue::{Board, LINK_ROWS, Links, MAX_LINKS, Perspective, THREAT_ROWS};
use passant::lab::rules::Position;
use shakmaty::Color;

const VERSION: u32 = 0x6A44_8AFA;
const ARCHITECTURE: u32 = 0xA85B_2205;
const WIDTH: usize = 1024;
const BLOCKS: usize = WIDTH / BLOCK;
const HIDDEN: usize = 32;
const STACKS: usize = 8;
/// Both kings share the last plane of a bucket.
const KINGS_PLANE: usize = 10;
const BUCKET_ROWS: usize = 64 * (KINGS_PLANE + 1);
const PIECE_ROWS: usize = 32 * BUCKET_ROWS;
/// Every king square has its own bucket, the eighth rank first.
const KING_MAP: [u8; 32] = [
    28, 29, 30, 31, 24, 25, 26, 27, 20, 21, 22, 23, 16, 17, 18, 19, 12, 13, 14, 15, 8, 9, 10, 11, 4, 5, 6, 7, 0, 1, 2,
    3,
];

type Rows = ArrayVec<u16, MAX_LINKS>;

/// The rows of one kind of input.
struct Table<B> {
    weights: LargeBuffer<B>,
    /// What each row adds straight to the value, for each stack.
    psqt: Vec<[i32; STACKS]>,
}

/// The dense layers after the accumulator. The number of pieces chooses one of eight.
struct Stack {
    first_bias: [i32; HIDDEN],
    first: Vec<[ByteBlock; 2]>,
    second_bias: [i32; HIDDEN],
    second: Vec<[ByteBlock; 2]>,
    output_bias: i32,
    output: [i8; 4 * HIDDEN],
}

pub struct Teacher {
    bias: [WordBlock; BLOCKS],
    pieces: Table<WordBlock>,
    links: Table<ByteBlock>,
    stacks: Vec<Stack>,
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn bytes(&mut self, count: usize) -> Result<&'a [u8]> {
        self.0.split_off(..count).context("the file is cut short")
    }

    fn word(&mut self) -> Result<u32> {
        Ok(u32::from_le_bytes(self.bytes(4)?.try_into()?))
    }

    fn biases(&mut self) -> Result<[i32; HIDDEN]> {
        let words = self.bytes(4 * HIDDEN)?.as_chunks().0;
        Ok(from_fn(|i| i32::from_le_bytes(words[i])))
    }

    /// Fills `numbers` from an array in signed LEB128.
    fn packed<T: TryFrom<i64>>(&mut self, numbers: &mut [T]) -> Result<()> {
        ensure!(self.bytes(17)? == b"COMPRESSED_LEB128", "an array is not packed");
        let length = self.word()? as usize;
        let mut bytes = self.bytes(length)?;
        for number in numbers {
            *number = T::try_from(leb128::read::signed(&mut bytes)?).ok().context("a weight is too large")?;
        }
        Ok(())
    }

    /// A layer's weights, regrouped by four inputs at a time.
    fn layer(&mut self, inputs: usize) -> Result<Vec<[ByteBlock; 2]>> {
        let weights: &[i8] = cast_slice(self.bytes(HIDDEN * inputs)?);
        let group = |group: usize, half: usize| {
            ByteBlock(from_fn(|i| weights[(16 * half + i / 4) * inputs + 4 * group + i % 4]))
        };
        Ok((0..inputs / 4).map(|first| [group(first, 0), group(first, 1)]).collect())
    }

    fn stack(&mut self) -> Result<Stack> {
        self.word()?;
        Ok(Stack {
            first_bias: self.biases()?,
            first: self.layer(WIDTH)?,
            second_bias: self.biases()?,
            second: self.layer(2 * HIDDEN)?,
            output_bias: self.word()?.cast_signed(),
            output: cast_slice::<u8, i8>(self.bytes(4 * HIDDEN)?).try_into()?,
        })
    }
}

impl<B: Pod> Table<B> {
    fn zeroed(rows: usize) -> Result<Self> {
        Ok(Self { weights: LargeBuffer::zeroed(rows * BLOCKS)?, psqt: vec![[0; STACKS]; rows] })
    }
}

impl Teacher {
    pub fn open(path: &Path) -> Result<Self> {
        let read = || Self::parse(&std::fs::read(path)?);
        read().with_context(|| format!("cannot load the teacher {}", path.display()))
    }

    fn parse(bytes: &[u8]) -> Result<Self> {
        let mut reader = Reader(bytes);
        ensure!((reader.word()?, reader.word()?) == (VERSION, ARCHITECTURE), "it is not a Stockfish 19 network");
        let description = reader.word()? as usize;
        reader.bytes(description + 4)?;
        let mut bias = [WordBlock::zeroed(); BLOCKS];
        reader.packed::<i16>(cast_slice_mut(&mut bias))?;
        let mut links = Table::zeroed(LINK_ROWS)?;
        for rows in [0..THREAT_ROWS, THREAT_ROWS..LINK_ROWS] {
            let weights = &mut cast_slice_mut(&mut links.weights)[rows.start * WIDTH..rows.end * WIDTH];
            weights.copy_from_slice(reader.bytes(rows.len() * WIDTH)?);
            reader.packed(links.psqt[rows].as_flattened_mut())?;
        }
        let mut pieces = Table::zeroed(PIECE_ROWS)?;
        reader.packed::<i16>(cast_slice_mut(&mut pieces.weights))?;
        reader.packed(pieces.psqt.as_flattened_mut())?;
        let stacks = (0..STACKS).map(|_| reader.stack()).collect::<Result<_>>()?;
        ensure!(reader.0.is_empty(), "{} bytes follow the last layer", reader.0.len());
        Ok(Self { bias, pieces, links, stacks })
    }
}

/// One side's accumulator, with the rows that are in it.
#[derive(Clone)]
struct Accumulator {
    sums: [WordBlock; BLOCKS],
    psqt: [i32; STACKS],
    pieces: Rows,
    links: Rows,
}

/// Evaluates with the teacher. Each king square keeps its last accumulator, so related positions cost a few rows.
pub struct Labeller<'a> {
    teacher: &'a Teacher,
    accumulators: Vec<Accumulator>,
    /// A flag for each row, all clear between uses.
    marks: Box<[bool; 1 << 16]>,
}

/// Appends the rows of `rows` that `others` lacks.
#[inline(always)]
fn difference(rows: &[u16], others: &[u16], marks: &mut [bool; 1 << 16]) -> Rows {
    others.iter().for_each(|&row| marks[usize::from(row)] = true);
    let (mut kept, mut count) = ([0; MAX_LINKS], 0);
    for &row in rows {
        kept[count] = row;
        count += usize::from(!marks[usize::from(row)]);
    }
    others.iter().for_each(|&row| marks[usize::from(row)] = false);
    let mut kept = Rows::from(kept);
    kept.truncate(count);
    kept
}

impl<B: lanes::Block> Table<B> {
    #[inline(always)]
    fn apply<S: Simd>(&self, simd: S, accumulator: &mut Accumulator, added: &[u16], removed: &[u16]) {
        for (rows, sign) in [(added, 1), (removed, -1)] {
            for &row in rows {
                if sign > 0 {
                    prefetch_run(&self.weights, usize::from(row) * BLOCKS, BLOCKS);
                }
                for stack in 0..STACKS {
                    accumulator.psqt[stack] += sign * self.psqt[usize::from(row)][stack];
                }
            }
        }
        lanes::apply(simd, &mut accumulator.sums, &self.weights, added, removed);
    }
}

impl<'a> Labeller<'a> {
    pub fn new(teacher: &'a Teacher) -> Self {
        let empty = Accumulator { sums: teacher.bias, psqt: [0; STACKS], pieces: Rows::new(), links: Rows::new() };
        Self { teacher, accumulators: vec![empty; 2 * 64], marks: Box::new([false; _]) }
    }

    /// The teacher's value for the side to move, in its own units.
    pub fn value<S: Simd>(&mut self, simd: S, position: &Position) -> i32 {
        simd.vectorize(
            #[inline(always)]
            || {
                let (board, viewers) = (Board::of(position), [position.turn(), !position.turn()]);
                let mut links =
                    Links::new(viewers.map(|viewer| Perspective::new(viewer, board.king(viewer), &KING_MAP)));
                board.list_links(&mut links);
                let stack = (position.occupied().count() - 1) / 4;
                let (mut inputs, mut psqt) = ([[0; WIDTH / 2]; 2], [0; 2]);
                for side in 0..2 {
                    let accumulator = self.accumulate(simd, &board, viewers[side], &links, side);
                    psqt[side] = accumulator.psqt[stack];
                    let sums: &[i16; WIDTH] = bytemuck::cast_ref(&accumulator.sums);
                    for i in 0..WIDTH / 2 {
                        let (low, high) = (sums[i].clamp(0, 255) as u16, sums[i + WIDTH / 2].clamp(0, 255) as u16);
                        inputs[side][i] = ((low * high) >> 9) as u8;
                    }
                }
                let output = self.teacher.stacks[stack].forward(simd, inputs.as_flattened());
                (psqt[0] - psqt[1]) / 2 / 16 + (i64::from(output) * 9600 / 16384) as i32 / 16
            },
        )
    }

    #[inline(always)]
    fn accumulate<S: Simd>(&mut self, simd: S, board: &Board, viewer: Color, all: &Links, side: usize) -> &Accumulator {
        let (view, mut pieces, mut links) = (all.views[side], Rows::new(), Rows::new());
        for square in board.occupied() {
            // The teacher's piece rows put the king on the other wing.
            let seen = view.sees(board.at(square));
            let row = 64 * seen.plane().min(KINGS_PLANE) + seen.square().flip_horizontal() as usize;
            pieces.push((BUCKET_ROWS * usize::from(view.bucket) + row) as u16);
        }
        links.extend(all.rows.iter().map(|rows| rows[side]));

        let (teacher, marks) = (self.teacher, &mut *self.marks);
        let accumulator = &mut self.accumulators[64 * viewer as usize + board.king(viewer) as usize];
        let stale = difference(&accumulator.pieces, &pieces, marks);
        // The accumulator comes from another game, and starting afresh takes fewer rows.
        if 2 * stale.len() > accumulator.pieces.len() {
            *accumulator =
                Accumulator { sums: teacher.bias, psqt: [0; STACKS], pieces: Rows::new(), links: Rows::new() };
            teacher.pieces.apply(simd, accumulator, &pieces, &[]);
        } else {
            let fresh = difference(&pieces, &accumulator.pieces, marks);
            teacher.pieces.apply(simd, accumulator, &fresh, &stale);
        }
        let fresh = difference(&links, &accumulator.links, marks);
        let stale = difference(&accumulator.links, &links, marks);
        teacher.links.apply(simd, accumulator, &fresh, &stale);
        (accumulator.pieces, accumulator.links) = (pieces, links);
        accumulator
    }
}

#[inline(always)]
fn layer<S: Simd>(simd: S, inputs: &[u8], weights: &[[ByteBlock; 2]], bias: &[i32; HIDDEN]) -> [i32; HIDDEN] {
    // Four sums at a time hide the dot product's latency.
    let (inputs, weights) = (inputs.as_chunks::<4>().0.as_chunks::<4>().0, weights.as_chunks::<4>().0);
    let mut sums = [[i32x16::splat(simd, 0); 2]; 4];
    for group in 0..inputs.len() {
        for i in 0..4 {
            let four = u32x16::splat(simd, u32::from_ne_bytes(inputs[group][i])).bitcast();
            for half in 0..2 {
                let weights = i8x64::load_array_ref(simd, &weights[group][i][half].0);
                sums[i][half] = lanes::byte_dot(simd, sums[i][half], four, weights);
            }
        }
    }
    let mut outputs = *bias;
    for half in 0..2 {
        let total = sums[0][half] + sums[1][half] + sums[2][half] + sums[3][half];
        (total + i32x16::from_slice(simd, &bias[16 * half..][..16])).store_slice(&mut outputs[16 * half..][..16]);
    }
    outputs
}

/// Each sum squared, and then each clipped. `shift` brings a sum to the scale of an activation.
#[inline(always)]
fn activate(sums: &[i32; HIDDEN], shift: u32) -> [u8; 2 * HIDDEN] {
    let mut activations = [0; 2 * HIDDEN];
    for i in 0..HIDDEN {
        activations[i] = (sums[i].clamp(-32_767, 32_767).pow(2) >> (2 * shift + 7)).min(127) as u8;
        activations[HIDDEN + i] = (sums[i] >> shift).clamp(0, 127) as u8;
    }
    activations
}

impl Stack {
    #[inline(always)]
    fn forward<S: Simd>(&self, simd: S, inputs: &[u8]) -> i32 {
        let first = layer(simd, inputs, &self.first, &self.first_bias);
        let hidden = activate(&first, 7);
        let all = [hidden, activate(&layer(simd, &hidden, &self.second, &self.second_bias), 6)];
        let mut output = self.output_bias + first[30] - first[31];
        for i in 0..4 * HIDDEN {
            output += i32::from(all.as_flattened()[i]) * i32::from(self.output[i]);
        }
        output
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level as InstructionSet, dispatch};
    use passant::lab::notation::parse_fen;

    use super::*;

    #[test]
    fn a_foreign_or_cut_file_is_refused() {
        let header = [VERSION, ARCHITECTURE, 0].map(u32::to_le_bytes).concat();
        assert!(Teacher::parse(&[0; 64]).is_err_and(|error| error.to_string().contains("not a Stockfish 19 network")));
        assert!(Teacher::parse(&header).is_err_and(|error| error.to_string().contains("cut short")));
    }

    #[test]
    #[ignore = "needs PASSANT_SUITES and PASSANT_TEACHER"]
    fn the_teacher_gives_the_published_values() {
        let teacher = Teacher::open(std::env::var("PASSANT_TEACHER").unwrap().as_ref()).unwrap();
        let table =
            std::fs::read_to_string(std::env::var("PASSANT_SUITES").unwrap() + "/teacher19_values.tsv").unwrap();
        let mut labeller = Labeller::new(&teacher);
        let mut value = |position: &Position| dispatch!(InstructionSet::new(), simd => labeller.value(simd, position));
        assert_eq!(table.lines().count(), 1 + 192);
        for (fen, published) in table.lines().skip(1).map(|line| line.split_once('\t').unwrap()) {
            // A neighbour first, so that the value is reached by a difference of rows.
            let position = parse_fen(fen).unwrap().0;
            value(&position.after(position.legal_moves()[0]));
            assert_eq!(value(&position).to_string(), published, "{fen}");
        }
    }
}
