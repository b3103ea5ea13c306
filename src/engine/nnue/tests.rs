use std::sync::Arc;

use fearless_simd::{Level, dispatch};

use super::*;
use crate::chess::rules::Position;
use crate::chess::rules::testing::{random_positions, random_start};
use crate::engine::instruction_sets;

fn fresh(network: &Arc<Network>, level: Level, position: &Position) -> i32 {
    let mut evaluator = Evaluator::new(Arc::clone(network));
    evaluator.reset(position);
    dispatch!(level, simd => evaluator.value(simd, position))
}

/// The network as `docs/network.md` defines it, in floating point.
fn float_value(shape: &Shape, (inputs, outputs, biases): &(Vec<i16>, &[i16], &[i32]), position: &Position) -> f64 {
    let bucket = (position.occupied().count() - 1) * shape.output_buckets / 32;
    let mut output = f64::from(biases[bucket]) / (255.0 * 64.0);
    for (side, viewer) in [position.turn(), !position.turn()].into_iter().enumerate() {
        let flip = viewer.fold_wb(0, 56) ^ if position.king(viewer).file() as usize >= 4 { 7 } else { 0 };
        let king = position.king(viewer) as usize ^ flip;
        let row = |square| {
            let man = position.piece_at(square).unwrap();
            768 * usize::from(shape.king_map[king / 8 * 4 + king % 8])
                + 128 * (man.role as usize - 1)
                + 64 * usize::from(man.color != viewer)
                + (square as usize ^ flip)
        };
        let rows: Vec<usize> = position.occupied().into_iter().map(row).collect();
        for neuron in 0..shape.width {
            let sum: f64 = rows.iter().map(|row| f64::from(inputs[row * shape.width + neuron]) / 255.0).sum();
            output +=
                sum.clamp(0.0, 1.0).powi(2) * f64::from(outputs[(2 * bucket + side) * shape.width + neuron]) / 64.0;
        }
    }
    400.0 * output
}

/// Its input weights are multiples of `step`, so 1 gives the first format and 2 the second.
fn small_network(step: i16) -> Network {
    let shape = Shape { width: 128, king_map: std::array::from_fn(|square| (square % 3) as u8), output_buckets: 2 };
    let mut rng = fastrand::Rng::with_seed(1);
    let inputs: Vec<i16> = (0..shape.input_weights()).map(|_| step * rng.i16(-60..=60)).collect();
    let outputs: Vec<i16> = (0..shape.output_weights()).map(|_| rng.i16(-128..=128)).collect();
    Network::new(shape, &inputs, &outputs, &[5000, -300]).unwrap()
}

#[test]
fn integer_output_matches_floating_point_on_every_instruction_set() {
    for network in [Network::embedded(), Arc::new(small_network(1)), Arc::new(small_network(2))] {
        let weights = network.weights();
        for position in random_positions(1, 3000).iter().step_by(17) {
            let values: Vec<i32> =
                instruction_sets().iter().map(|&(_, level)| fresh(&network, level, position)).collect();
            assert!(values.iter().all(|&value| value == values[0]));
            assert!((f64::from(values[0]) - float_value(network.shape(), &weights, position)).abs() < 1.1);
        }
    }
}

#[test]
fn incremental_matches_fresh_through_moves_take_backs_and_skipped_evaluations() {
    let (network, mut rng) = (Network::embedded(), fastrand::Rng::with_seed(2));
    let mut evaluator = Evaluator::new(Arc::clone(&network));
    for (_, level) in instruction_sets().into_iter().cycle().take(40) {
        let mut line = vec![random_start(&mut rng)];
        evaluator.reset(&line[0]);
        for _ in 0..200 {
            let mut position = line[line.len() - 1].clone();
            if rng.u8(..3) == 0 {
                assert_eq!(
                    dispatch!(level, simd => evaluator.value(simd, &position)),
                    fresh(&network, level, &position)
                );
            }
            if line.len() > 1 && rng.u8(..4) == 0 {
                line.pop();
                evaluator.pop();
            } else if let Some(mv) = rng.choice(position.legal_moves()) {
                evaluator.push(&position.play(mv));
                line.push(position);
            }
        }
    }
}

#[test]
fn the_embedded_network_sees_both_colours_alike_and_knows_a_queen_is_good() {
    let value = |fen| fresh(&Network::embedded(), Level::new(), &crate::chess::notation::parse_fen(fen).unwrap().0);
    let ahead = value("rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - -");
    assert!(ahead > 1000);
    assert_eq!(ahead, value("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNB1KBNR b - -"));
}

#[test]
fn a_file_of_either_format_reads_back() {
    for version in [1, 2] {
        let network = small_network(version.into());
        let bytes = network.to_bytes();
        assert_eq!((bytes[8], bytes.len()), (version, 3 * 768 * 128 * usize::from(3 - version) + 1088));
        assert!(Network::from_bytes(&bytes).unwrap().weights() == network.weights());
    }
}

#[test]
fn each_kind_of_damage_to_a_file_is_named() {
    let bytes = small_network(2).to_bytes();
    let with = |at: usize, byte: u8| [&bytes[..at], &[byte], &bytes[at + 1..]].concat();
    for (damaged, cause) in [
        (Vec::new(), "not a Passant network"),
        (with(0, b'X'), "not a Passant network"),
        (with(8, 3), "format version 3"),
        (with(12, 1), "width must be"),
        (with(15, 0xff), "width must be"),
        (with(16, 0), "buckets"),
        (with(20, 200), "buckets"),
        (bytes[..bytes.len() - 1].to_vec(), "shorter"),
        ([&bytes[..], &[0]].concat(), "longer"),
        (with(5000, !bytes[5000]), "checksum"),
    ] {
        let error = Network::from_bytes(&damaged).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
