use std::sync::Arc;

use fearless_simd::{Level as InstructionSet, dispatch};
use passant::lab::nnue::Evaluator;
use passant::lab::nnue::stack::{FIRST_WEIGHT_ONE, PRODUCT_ONE};
use passant::lab::rules::{Position, piece_value};

use super::backprop::loss;
use super::rows::{WEIGHT_ONE, sum_users};
use super::*;
use crate::shard;

const SHAPE: Shape = Shape { width: 256, king_map: KING_MAP, stacks: STACKS };

/// Positions of random games, labelled by material.
fn labelled(seed: u64, count: usize) -> Vec<(Position, i32)> {
    let (mut rng, mut position, mut samples) = (fastrand::Rng::with_seed(seed), Position::default(), Vec::new());
    while samples.len() < count {
        position = rng
            .choice(position.legal_moves())
            .filter(|_| position.fullmoves() < 50)
            .map_or_else(Position::default, |mv| position.after(mv));
        let pieces = position.occupied().into_iter().filter_map(|square| position.piece_at(square));
        let lead = pieces.map(|piece| piece_value(piece.role) * if piece.color == position.turn() { 1 } else { -1 });
        samples.push((position.clone(), lead.sum()));
    }
    rng.shuffle(&mut samples);
    samples
}

fn records(samples: &[(Position, i32)]) -> Vec<Record> {
    samples.iter().map(|(position, value)| Record::new(position, *value)).collect()
}

/// The summed loss of a network as the engine evaluates it.
fn engine_loss(network: Network, samples: &[(Position, i32)]) -> f64 {
    let mut evaluator = Evaluator::new(Arc::new(network));
    let loss = |(position, label): &(Position, i32)| {
        evaluator.reset(position);
        f64::from(loss(dispatch!(InstructionSet::new(), simd => evaluator.value(simd, position)), *label as i16).0)
    };
    samples.iter().map(loss).sum()
}

fn trainer_loss(model: &Model, samples: &[(Position, i32)]) -> f64 {
    let mut pass = Backprop::new(model, 0, 1).unwrap();
    pass.run(model, &records(samples), None);
    pass.totals.loss
}

#[test]
fn the_gradient_matches_finite_differences() {
    let (mut model, samples, unit) = (Model::random(SHAPE).unwrap(), labelled(2, 4000), 3e-4);
    let mut pass = Backprop::new(&model, samples.len(), 1).unwrap();
    pass.run(&model, &records(&samples), Some(Scales { least_slope: 0.0, unit }));
    let steepest = |gradient: &[f32]| {
        (0..gradient.len()).max_by(|&a, &b| gradient[a].abs().total_cmp(&gradient[b].abs())).unwrap()
    };
    let mut check = |gradient: f32, step: f32, nudge: &dyn Fn(&mut Model, f32)| {
        let [up, down, _] = [step, -2.0 * step, step].map(|by| {
            nudge(&mut model, by);
            model.round();
            trainer_loss(&model, &samples)
        });
        let ratio = (up - down) / f64::from(2.0 * step * gradient);
        assert!((ratio - 1.0).abs() < 0.1, "{ratio}");
    };

    let users = [(&*pass.gradients[1], &pass.users)];
    let row = |row| dispatch!(InstructionSet::new(), simd => sum_users(simd, &users, row).map(|block| block.map(|cell| *cell)));
    let rows: Vec<f32> =
        (0..SHAPE.piece_rows() + 20_000).flat_map(row).flatten().flatten().map(|sum| sum as f32 * unit).collect();
    for part in [0..128 * SHAPE.piece_rows(), 128 * SHAPE.piece_rows()..rows.len()] {
        let at = part.start + steepest(&rows[part]);
        check(rows[at], 6.0 / WEIGHT_ONE, &|model, by| *model.stripes[1].weights().nth(at).unwrap() += by);
    }
    let first = pass.dense[7].first.as_flattened();
    let at = steepest(first);
    check(first[at] / PRODUCT_ONE, 4.0 / FIRST_WEIGHT_ONE, &|model, by| {
        model.dense[7].cells[at / 16][0][at % 16] += by
    });
    // The first layer's bias, the second layer, its bias, and the output.
    let tail: &[f32] = bytemuck::cast_slice(std::slice::from_ref(&pass.dense[7].tail));
    for part in [0..16, 16..1040, 1040..1072, 1072..1152] {
        let at = part.start + steepest(&tail[part]);
        check(tail[at], 0.03, &|model, by| model.dense[7].cells[SHAPE.width + at / 16][0][at % 16] += by);
    }
}

#[test]
fn training_learns_material_as_the_engine_sees_it_and_can_be_carried_on() {
    let folder = tempfile::tempdir().unwrap();
    for seed in 0..3 {
        shard::write(&folder.path().join(format!("{seed}.shard")), &records(&labelled(seed, 20 * SLICE))).unwrap();
    }
    let (data, out) = (vec![folder.path().to_owned()], folder.path().join("out.nnue"));
    let args =
        Args { data, out, samples: 0.3, tied: Some(0.25), width: 256, batch: 2 * SLICE, rate: 0.004, init: None };
    run(&args).unwrap();
    let (trained, unseen) = (std::fs::read(&args.out).unwrap(), labelled(9, 2000));
    let network = || Network::from_bytes(&trained).unwrap();
    let (learnt, untrained) = (engine_loss(network(), &unseen), Model::random(SHAPE).unwrap());
    assert!(learnt < engine_loss(untrained.to_network().unwrap(), &unseen) / 4.0);
    assert_eq!(trainer_loss(&Model::from_network(SHAPE, &network()).unwrap(), &unseen), learnt);
    let wider = Model::from_network(Shape { width: 512, ..SHAPE }, &network()).unwrap();
    assert_eq!(engine_loss(wider.to_network().unwrap(), &unseen), learnt);

    std::fs::remove_file(&args.out).unwrap();
    run(&args).unwrap();
    assert!(std::fs::read(&args.out).unwrap() == trained);

    let refusal = |args: &Args| format!("{:#}", run(args).unwrap_err());
    let args = Args { width: 512, ..args };
    assert!(refusal(&args).contains("trained with --width 256"));
    std::fs::File::options().write(true).open(folder.path().join("2.shard")).unwrap().set_len(999).unwrap();
    assert!(refusal(&Args { width: 256, samples: 0.4, ..args }).contains("2.shard: it has 999 bytes"));
}
