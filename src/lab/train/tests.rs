use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use passant::lab::nnue::{Evaluator, OUTPUT_SCALE};
use passant::lab::rules::{Position, piece_value};

use super::backprop::loss;
use super::*;
use crate::shard;

const SHAPE: Shape = Shape { width: 256, king_map: [0; 32], output_buckets: 1 };

/// Positions of random games, labelled by material.
fn labelled(seed: u64, count: usize) -> Vec<(Position, i32)> {
    let (mut rng, mut position, mut samples) = (fastrand::Rng::with_seed(seed), Position::default(), Vec::new());
    while samples.len() < count {
        position = rng
            .choice(position.legal_moves())
            .filter(|_| position.fullmoves() < 50)
            .map_or_else(Position::default, |mv| position.after(mv));
        let men = position.occupied().into_iter().filter_map(|square| position.piece_at(square));
        samples.push((
            position.clone(),
            men.map(|man| piece_value(man.role) * if man.color == position.turn() { 1 } else { -1 }).sum(),
        ));
    }
    rng.shuffle(&mut samples);
    samples
}

fn records(samples: &[(Position, i32)]) -> Vec<Record> {
    samples.iter().map(|(position, value)| Record::new(position, *value)).collect()
}

/// The mean loss of a network as the engine evaluates it.
fn engine_loss(network: Network, samples: &[(Position, i32)]) -> f64 {
    let mut evaluator = Evaluator::new(Arc::new(network));
    let loss = |(position, target): &(Position, i32)| {
        evaluator.reset(position);
        let value = dispatch!(Level::new(), simd => evaluator.value(simd, position));
        f64::from(loss(value as f32 / OUTPUT_SCALE as f32, *target as f32 / OUTPUT_SCALE as f32).0)
    };
    samples.iter().map(loss).sum::<f64>() / samples.len() as f64
}

#[test]
fn the_trainer_and_the_engine_agree_on_a_trained_network() {
    let (network, samples) = (Network::embedded(), labelled(1, 2000));
    let model = Model::from_network(*network.shape(), &network).unwrap();
    let in_trainer = Backprop::new(&model.shape).unwrap().run(&model, &records(&samples), None) / 2000.0;
    assert!((in_trainer / engine_loss(model.to_network().unwrap(), &samples) - 1.0).abs() < 0.01);
    assert!(model.to_network().unwrap().to_bytes() == network.to_bytes(), "starting from a network must not change it");
}

#[test]
fn the_gradient_matches_finite_differences() {
    let (mut model, records) =
        (Model::random(SHAPE, &mut fastrand::Rng::with_seed(1)).unwrap(), records(&labelled(2, 600)));
    let (mut backprop, mut gradients) = (Backprop::new(&SHAPE).unwrap(), Gradients::new(&SHAPE).unwrap());
    backprop.run(&model, &records, Some(&mut gradients));
    type Pick = fn(&mut Model) -> &mut [i16];
    let layers: [(Pick, &[f32], f64); 2] =
        [(|model| &mut model.inputs, &gradients.inputs, 255.0), (|model| &mut model.outputs, &gradients.outputs, 64.0)];
    for (weights, gradient, one) in layers {
        let steepest = (0..gradient.len()).max_by(|&a, &b| gradient[a].abs().total_cmp(&gradient[b].abs())).unwrap();
        let [up, down, _] = [2, -4, 2].map(|step| {
            weights(&mut model)[steepest] += step;
            backprop.run(&model, &records, None)
        });
        assert!(((up - down) * one / 4.0 / f64::from(gradient[steepest]) - 1.0).abs() < 0.03);
    }
}

#[test]
fn training_learns_material_and_a_checkpoint_restores_it_exactly() {
    let folder = tempfile::tempdir().unwrap();
    for seed in 0..3 {
        shard::write(&folder.path().join(format!("{seed}.shard")), &records(&labelled(seed, 20 * SLICE))).unwrap();
    }
    let (data, out) = (vec![folder.path().to_owned()], folder.path().join("out.nnue"));
    let args = Args {
        data,
        out,
        samples: 0.4,
        width: 256,
        king_buckets: KingBuckets::One,
        output_buckets: 1,
        batch: SLICE,
        rate: 0.004,
        init: None,
        max_shards: None,
    };
    run(&args).unwrap();
    let (trained, unseen) = (std::fs::read(&args.out).unwrap(), labelled(9, 2000));
    let untrained = Model::random(SHAPE, &mut fastrand::Rng::with_seed(1)).unwrap().to_network().unwrap();
    assert!(engine_loss(Network::from_bytes(&trained).unwrap(), &unseen) < engine_loss(untrained, &unseen) / 4.0);

    std::fs::remove_file(&args.out).unwrap();
    run(&args).unwrap();
    assert!(std::fs::read(&args.out).unwrap() == trained);

    let refusal = |args: &Args| format!("{:#}", run(args).unwrap_err());
    let args = Args { width: 512, ..args };
    assert!(refusal(&args).contains("another shape"));
    std::fs::File::options().write(true).open(folder.path().join("2.shard")).unwrap().set_len(999).unwrap();
    assert!(refusal(&args).contains("2.shard: it has 999 bytes"));
}
