use std::collections::BTreeSet;
use std::sync::Arc;

use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::{Level as InstructionSet, dispatch};
use shakmaty::{Color, Role, attacks};

use super::board::Board;
use super::inputs::{Feature, LINK_ROWS, Links, Perspective, THREAT_ROWS, all_threats};
use super::shape::Shape;
use super::*;
use crate::chess::notation::parse_fen;
use crate::chess::rules::testing::{random_positions, random_start};
use crate::chess::rules::{MoveKind, Position};
use crate::engine::instruction_sets;

fn fresh(network: &Arc<Network>, instruction_set: InstructionSet, position: &Position) -> i32 {
    let mut evaluator = Evaluator::new(Arc::clone(network));
    evaluator.reset(position);
    dispatch!(instruction_set, simd => evaluator.value(simd, position))
}

/// Every weight is random, so that a wrong row changes the value. The link rows repeat, which is quick to pack.
fn random_network() -> Network {
    let shape = Shape { width: 256, king_map: std::array::from_fn(|square| (square % 3) as u8), stacks: 2 };
    let (mut network, mut rng) = (Network::zeroed(shape).unwrap(), fastrand::Rng::with_seed(1));
    cast_slice_mut(&mut network.pieces).fill_with(|| rng.i8(-16..=20));
    let pattern: Vec<i8> = (0..10_007).map(|_| rng.i8(-12..=12)).collect();
    cast_slice_mut(&mut network.links)
        .chunks_mut(pattern.len())
        .for_each(|part| part.copy_from_slice(&pattern[..part.len()]));
    for stack in &mut network.stacks {
        cast_slice_mut(&mut stack.first).fill_with(|| rng.i8(-20..=20));
        cast_slice_mut(std::slice::from_mut(&mut stack.tail)).fill_with(|| rng.f32() - 0.5);
    }
    network
}

fn links(position: &Position, view: Perspective) -> Vec<u16> {
    let mut links = Links::new([view; 2]);
    Board::of(position).list_links(&mut links);
    links.rows.iter().map(|rows| rows[0]).collect()
}

/// The network as `docs/network.md` defines it, one number at a time.
fn plain_value(network: &Network, position: &Position) -> f64 {
    let (width, mut products) = (network.shape.width, Vec::new());
    for viewer in [position.turn(), !position.turn()] {
        let view = Perspective::new(viewer, position.king(viewer), &network.shape.king_map);
        let piece = |square| view.piece_row(Feature::new(position.piece_at(square).unwrap(), square));
        let (pieces, links): (Vec<u16>, _) =
            (position.occupied().into_iter().map(piece).collect(), links(position, view));
        let neuron = |i: usize| {
            let sum = |table: &[i8], rows: &[u16]| {
                rows.iter().map(|&row| i32::from(table[usize::from(row) * width + i])).sum()
            };
            let sums: [i32; 2] = [sum(cast_slice(&network.pieces), &pieces), sum(cast_slice(&network.links), &links)];
            (2 * (sums[0] + sums[1])).clamp(0, 255)
        };
        products.extend((0..width).filter(|i| i % 128 < 64).map(|i| (neuron(i) * neuron(i + 64) + 256) / 512));
    }
    let stack = &network.stacks[(position.occupied().count() - 1) * network.shape.stacks / 32];
    let first = |j: usize| {
        let sum: i32 =
            products.iter().enumerate().map(|(i, x)| x * i32::from(stack.first[i / 4].0[4 * j + i % 4])).sum();
        f64::from(sum) / (127.0 * 64.0) + f64::from(stack.tail.first_bias[j])
    };
    let mut neurons: Vec<f64> = (0..16).map(first).collect();
    neurons.extend((0..16).map(|j| first(j).clamp(0.0, 1.0)).chain((0..16).map(|j| first(j).powi(2).min(1.0))));
    for j in 0..32 {
        let weights = stack.tail.second.as_flattened().iter().map(|weights| f64::from(weights.as_flattened()[j]));
        let sum: f64 = weights.zip(&neurons[16..48]).map(|(weight, neuron)| weight * neuron).sum();
        neurons.push((sum + f64::from(stack.tail.second_bias.as_flattened()[j])).clamp(0.0, 1.0));
    }
    400.0 * neurons.iter().zip(stack.tail.output.as_flattened()).map(|(x, &weight)| x * f64::from(weight)).sum::<f64>()
}

#[test]
fn every_instruction_set_gives_one_value_and_it_is_the_documented_one() {
    let (random, embedded) = (Arc::new(random_network()), Network::embedded());
    for position in random_positions(1, 3000).iter().step_by(37) {
        for network in [&random, &embedded] {
            let values: BTreeSet<i32> = instruction_sets().iter().map(|set| fresh(network, set.1, position)).collect();
            assert_eq!(values.len(), 1);
        }
        assert!(
            (f64::from(fresh(&random, InstructionSet::new(), position)) - plain_value(&random, position)).abs() < 0.8
        );
    }
}

#[test]
fn each_threat_and_pair_of_a_position_has_a_row_of_its_own() {
    let rows: BTreeSet<u16> = all_threats().map(|(.., row)| row).collect();
    assert_eq!((rows.len(), THREAT_ROWS, LINK_ROWS), (all_threats().count(), 59_808, 64_368));
    for position in random_positions(3, 2000) {
        let (squares, mut expected) = (position.occupied(), 0);
        for (from, to) in squares.into_iter().flat_map(|from| squares.into_iter().map(move |to| (from, to))) {
            let (attacker, target) = (position.piece_at(from).unwrap(), position.role_at(to).unwrap());
            let counts = match attacker.role {
                Role::Pawn => matches!(target, Role::Knight | Role::Rook),
                Role::Bishop | Role::Rook => target < Role::Queen,
                Role::Knight | Role::Queen => target < Role::King,
                Role::King => false,
            };
            let threat = counts && attacks::attacks(from, attacker, squares).contains(to);
            let pair = (attacker.role, target) == (Role::Pawn, Role::Pawn) && from.file().distance(to.file()) <= 1;
            expected += usize::from((threat || pair) && (attacker.role != target || from > to));
        }
        let rows = links(&position, Perspective::new(Color::Black, position.king(Color::Black), &[0; 32]));
        assert_eq!((rows.len(), rows.iter().collect::<BTreeSet<_>>().len()), (expected, expected));
    }
}

#[test]
fn incremental_matches_fresh_through_moves_take_backs_and_skipped_evaluations() {
    let (mut rng, mut kinds) = (fastrand::Rng::with_seed(2), BTreeSet::new());
    for network in [Arc::new(random_network()), Network::embedded()] {
        let mut evaluator = Evaluator::new(Arc::clone(&network));
        for (_, instruction_set) in instruction_sets().into_iter().cycle().take(60) {
            let mut line = vec![random_start(&mut rng)];
            evaluator.reset(&line[0]);
            for _ in 0..200 {
                let mut position = line[line.len() - 1].clone();
                if rng.u8(..3) == 0 {
                    let value = dispatch!(instruction_set, simd => evaluator.value(simd, &position));
                    assert_eq!(value, fresh(&network, instruction_set, &position));
                }
                let moves = position.legal_moves();
                let rare = moves.iter().find(|mv| mv.is(MoveKind::Castle) || mv.is(MoveKind::EnPassant));
                if line.len() > 1 && rng.u8(..4) == 0 {
                    line.pop();
                    evaluator.pop();
                } else if let Some(&mv) = rare.or(rng.choice(moves.as_slice())) {
                    kinds.insert(mv.bits() >> 12);
                    evaluator.push(&position.play(mv));
                    line.push(position);
                }
            }
        }
    }
    // Five kinds of plain move, and four promotions with and without a capture.
    assert_eq!(kinds.len(), 13);
}

#[test]
fn the_embedded_network_sees_both_colours_alike_and_knows_a_queen_is_good() {
    let value = |fen| fresh(&Network::embedded(), InstructionSet::new(), &parse_fen(fen).unwrap().0);
    let ahead = value("rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - -");
    assert!(ahead > 1000);
    assert_eq!(ahead, value("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNB1KBNR b - -"));
}

#[test]
fn a_file_reads_back_and_each_kind_of_damage_is_named() {
    let mut network = random_network();
    let newest = network.to_bytes().unwrap();
    let read = Network::from_bytes(&newest).unwrap();
    assert_eq!(plain_value(&read, &Position::default()), plain_value(&network, &Position::default()));
    let fault = |bytes: &[u8]| Network::from_bytes(bytes).err().unwrap().to_string();
    for bytes in [&newest[..], include_bytes!("../../../tests/formats/network-v2.nnue")] {
        let with = |at: usize, byte: u8| [&bytes[..at], &[byte], &bytes[at + 1..]].concat();
        for (damaged, cause) in [
            (Vec::new(), "not a Passant network"),
            (with(0, b'X'), "not a Passant network"),
            (with(8, 4), "format version 4"),
            (with(12, 1), "width must be"),
            (with(15, 0xff), "width must be"),
            (with(16, 0), "buckets"),
            (with(20, 200), "buckets"),
            (bytes[..bytes.len() - 9].to_vec(), "shorter"),
            ([bytes, &[0]].concat(), "longer"),
            (with(52, 0xff), "damaged"),
            (with(5000, !bytes[5000]), "damaged"),
        ] {
            assert!(fault(&damaged).contains(cause), "{cause}: {}", fault(&damaged));
        }
    }
    network.stacks[1].tail.output[0][0] = f32::NAN;
    assert!(fault(&network.to_bytes().unwrap()).contains("out of range"));
}
