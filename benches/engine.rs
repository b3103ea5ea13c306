//! Move generation, evaluation and search. Run with `cargo bench --features lab`, on an idle machine.

use std::hint::black_box;

use divan::Bencher;
use divan::counter::ItemsCount;
use fearless_simd::{Level as InstructionSet, dispatch};
use passant::lab::nnue::{Evaluator, Network};
use passant::lab::notation::parse_fen;
use passant::lab::rules::{MoveList, Position, perft};
use passant::lab::search::{Pool, Signals, Task, TranspositionTable};

fn main() {
    divan::main();
}

fn middlegame() -> Position {
    let fen = include_str!("../src/engine/bench.epd").lines().next().expect("there are positions");
    parse_fen(fen).expect("they are valid").0
}

#[divan::bench]
fn noisy_moves(bencher: Bencher) {
    let position = middlegame();
    bencher.bench(|| {
        let mut moves = MoveList::new();
        black_box(&position).noisy_moves(&mut moves);
        black_box(&moves).len()
    });
}

#[divan::bench]
fn legal_moves(bencher: Bencher) {
    let position = middlegame();
    bencher.bench(|| black_box(&position).legal_moves());
}

#[divan::bench(sample_count = 10)]
fn perft_4(bencher: Bencher) {
    let position = middlegame();
    bencher.bench(|| perft(black_box(&position), 4, &|| false));
}

/// Plays each move and evaluates the result incrementally.
#[divan::bench]
fn evaluate_children(bencher: Bencher) {
    let (position, mut evaluator) = (middlegame(), Evaluator::new(Network::embedded()));
    let moves = position.legal_moves();
    evaluator.reset(&position);
    bencher.counter(ItemsCount::new(moves.len())).bench_local(|| {
        dispatch!(InstructionSet::new(), simd => {
            black_box(evaluator.value(simd, &position));
            for &mv in &moves {
                let mut child = position.clone();
                evaluator.push(&child.play(mv));
                black_box(evaluator.value(simd, &child));
                evaluator.pop();
            }
        });
    });
}

#[divan::bench(args = [1, 2], sample_count = 10)]
fn search(bencher: Bencher, threads: usize) {
    const NODES: u64 = 500_000;
    let (game, pool) = ([middlegame()], Pool::new(threads, &Network::embedded()).expect("threads start"));
    let empty_table = || {
        let mut table = TranspositionTable::new(16).expect("16 MB are free");
        pool.clear(&mut table);
        table
    };
    bencher.counter(ItemsCount::new(NODES)).with_inputs(empty_table).bench_local_refs(|table| {
        let signals = Signals::new(false);
        let mut task = Task::new(&game, &game[0].legal_moves(), table, &signals);
        task.limits.nodes = NODES;
        pool.search(InstructionSet::new(), &task)
    });
}
