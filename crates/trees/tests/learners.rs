use fearless_simd::dispatch;
use plexmap_trees::{ABSENT, Blocks, Boosting, Forest, Kernel, Matrix, Scale, logistic};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

const FEATURES: usize = 9;

fn truth(row: &[u8]) -> f32 {
    if (row[0] > 80 && row[1] > 40) || (row[2] == ABSENT && row[3] > 110) { 0.9 } else { 0.03 }
}

fn data(rows: usize, seed: u64) -> (Matrix, Vec<bool>) {
    wide_data(rows, FEATURES, seed)
}

fn wide_data(rows: usize, features: usize, seed: u64) -> (Matrix, Vec<bool>) {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let bins =
        (0..rows * features).map(|_| if rng.random_bool(0.3) { ABSENT } else { rng.random_range(1..128) });
    let matrix = Matrix::new(features, bins.collect());
    let labels = (0..rows).map(|row| rng.random::<f32>() < truth(matrix.row(row))).collect();
    (matrix, labels)
}

fn blocks(matrix: &Matrix) -> Blocks {
    Blocks::of(matrix, &matrix.all_rows())
}

fn boost(matrix: &Matrix, labels: &[bool], leaves: usize, learning_rate: f32) -> plexmap_trees::Booster {
    let targets: Vec<f32> = labels.iter().map(|&label| label.into()).collect();
    let boosting = Boosting {
        trees: 80,
        leaves,
        learning_rate,
        l2: 1.0,
        min_hessian: 1.0,
        feature_share: 0.5,
        rows_per_tree: 4000,
        seed: 1,
    };
    boosting.fit(matrix, &matrix.all_rows(), &targets, &vec![1.0; labels.len()], &|| ())
}

fn mean_error(matrix: &Matrix, probabilities: impl Iterator<Item = f32>) -> f32 {
    probabilities.enumerate().map(|(row, p)| (p - truth(matrix.row(row))).abs()).sum::<f32>()
        / matrix.rows() as f32
}

fn walked((start, moved): (f32, Vec<f32>)) -> f32 {
    start + moved.iter().sum::<f32>()
}

#[test]
fn both_learners_recover_planted_probabilities() {
    let ((train, labels), (test, _)) = (data(20_000, 1), data(2000, 2));
    assert!(
        mean_error(
            &test,
            boost(&train, &labels, 8, 0.1).score(&test, &test.all_rows()).into_iter().map(logistic)
        ) < 0.02
    );
    assert!(
        mean_error(
            &test,
            Forest::fit(&train, &train.all_rows(), &labels, 40, 1, &|| ())
                .score(&test, &test.all_rows())
                .into_iter()
        ) < 0.05
    );
}

#[test]
fn every_kernel_scores_as_a_walk_down_each_tree_does() {
    // Across the limits of one lookup (16 leaves, values 255 apart) and of shuffled rows (512 features).
    let shapes =
        [(9, 32, 0.1), (4, 2, 0.01), (33, 16, 0.4), (139, 17, 0.04), (400, 14, 0.2), (530, 31, 0.02)];
    for (seed, (features, leaves, rate)) in (0..).zip(shapes) {
        let ((train, labels), (test, _)) =
            (wide_data(3000, features, seed), wide_data(700, features, seed + 10));
        let (booster, forest) = (
            boost(&train, &labels, leaves, rate),
            Forest::fit(&train, &train.all_rows(), &labels, 15, seed, &|| ()),
        );
        let (margins, votes) =
            (booster.score(&test, &test.all_rows()), forest.score(&test, &test.all_rows()));
        for row in 0..test.rows() {
            assert!((margins[row] - walked(booster.contributions(test.row(row)))).abs() < 5e-4);
            assert!((votes[row] - walked(forest.contributions(test.row(row)))).abs() < 1e-5);
        }
        for kernel in Kernel::available() {
            assert_eq!(booster.margins(&blocks(&test), kernel)[..700], margins, "{}", kernel.name());
            assert_eq!(forest.votes(&blocks(&test), 0.0, kernel)[..700], votes, "{}", kernel.name());
        }
    }
}

#[test]
fn stopping_early_loses_no_row_that_reaches_the_floor() {
    let ((train, labels), (test, _)) = (data(3000, 1), data(1000, 2));
    let forest = Forest::fit(&train, &train.all_rows(), &labels, 20, 1, &|| ());
    for floor in [0.1, 0.65, 0.9, 1.0] {
        for (early, full) in forest
            .votes(&blocks(&test), floor, Kernel::best())
            .into_iter()
            .zip(forest.score(&test, &test.all_rows()))
        {
            assert!(if full >= floor { early == full } else { early < floor });
        }
    }
}

#[test]
fn thread_count_does_not_change_the_models() {
    let (train, labels) = data(20_000, 1);
    let scores = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            (
                boost(&train, &labels, 16, 0.1).score(&train, &train.all_rows()),
                Forest::fit(&train, &train.all_rows(), &labels, 4, 1, &|| ())
                    .score(&train, &train.all_rows()),
            )
        })
    };
    assert_eq!(scores(1), scores(3));
}

#[test]
fn bins_keep_order_and_resolution_on_any_scale() {
    let shapes: [fn(f32) -> f32; 5] =
        [|u| u, |u| (u * 20.0).exp(), |u| 1.0 - (-u * 9.0).exp(), |u| (u * 16.0 - 8.0).sinh(), |u| u * 1e-20];
    for shape in shapes {
        let values: Vec<f32> = (0..2000).map(|at| shape(at as f32 / 2000.0)).collect();
        let scale = Scale::fit(values.iter().copied().chain([f32::NAN]));
        let mut bins: Vec<u8> = values.iter().map(|&value| scale.bin(value)).collect();
        assert!(bins.is_sorted() && bins[0] == 1 && bins[1999] == 127);
        bins.dedup();
        assert!(bins.len() > 100);
        assert_eq!([f32::NAN, f32::MIN, f32::INFINITY].map(|value| scale.bin(value)), [ABSENT, 1, 127]);
    }
}

#[test]
fn every_kernel_bins_as_one_value_at_a_time_does() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for power in [1, 3, 9, 27] {
        let mut draw = || rng.random_range(-0.3f32..1.5).powi(power);
        let scale = Scale::fit((0..500).map(|_| draw()));
        for _ in 0..50 {
            let mut values: [f32; 64] = std::array::from_fn(|_| 1.2 * draw());
            values[..7].copy_from_slice(&[
                f32::NAN,
                -f32::NAN,
                f32::INFINITY,
                -f32::INFINITY,
                f32::MAX,
                -0.0,
                1e-40,
            ]);
            for kernel in Kernel::available() {
                assert_eq!(
                    dispatch!(kernel.level(), simd => scale.bins(simd, &values)),
                    values.map(|v| scale.bin(v))
                );
            }
        }
    }
}

#[test]
fn blocks_hold_the_rows_that_were_picked() {
    for (rows, features) in [(1, 4), (17, 15), (64, 16), (700, 65), (5000, 130)] {
        let (matrix, _) = wide_data(rows, features, 1);
        let picked: Vec<u32> = (0..rows).map(|at| (at * 7 % rows) as u32).rev().collect();
        let blocks = Blocks::of(&matrix, &picked);
        for (at, &row) in picked.iter().enumerate() {
            assert!(blocks.row(at).eq(matrix.row(row as usize).iter().copied()));
        }
    }
}

#[test]
fn a_forest_tree_has_pure_leaves_and_recalls_the_rows_that_it_drew() {
    let (train, labels) = data(4000, 3);
    let votes =
        Forest::fit(&train, &train.all_rows(), &labels, 1, 1, &|| ()).score(&train, &train.all_rows());
    assert!(votes.iter().all(|&vote| vote == 0.0 || vote == 1.0));
    let (positives, found) = (labels.iter().zip(votes))
        .filter(|(label, _)| **label)
        .fold((0.0, 0.0), |(all, found), (_, vote)| (all + 1.0, found + vote));
    assert!(found / positives > 0.63);
}
