use plexmap_trees::{ABSENT, Blocks, Boosting, Forest, Kernel, Matrix, Scale, logistic};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

const FEATURES: usize = 9;

fn truth(row: &[u8]) -> f32 {
    if (row[0] > 80 && row[1] > 40) || (row[2] == ABSENT && row[3] > 110) { 0.9 } else { 0.03 }
}

fn data(rows: usize, seed: u64) -> (Matrix, Vec<bool>) {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let bins =
        (0..rows * FEATURES).map(|_| if rng.random_bool(0.3) { ABSENT } else { rng.random_range(1..128) });
    let matrix = Matrix::new(FEATURES, bins.collect());
    let labels = (0..rows).map(|row| rng.random::<f32>() < truth(matrix.row(row))).collect();
    (matrix, labels)
}

fn blocks(matrix: &Matrix) -> Blocks {
    Blocks::of(matrix, &matrix.all_rows())
}

fn boost(matrix: &Matrix, labels: &[bool], leaves: usize) -> plexmap_trees::Booster {
    let targets: Vec<f32> = labels.iter().map(|&label| label.into()).collect();
    let boosting = Boosting {
        trees: 80,
        leaves,
        learning_rate: 0.1,
        l2: 1.0,
        min_hessian: 1.0,
        feature_share: 0.5,
        rows_per_tree: 4000,
        seed: 1,
    };
    boosting.fit(matrix, &targets, &vec![1.0; labels.len()], &|| ())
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
        mean_error(&test, boost(&train, &labels, 8).score(&test, &test.all_rows()).into_iter().map(logistic))
            < 0.02
    );
    assert!(
        mean_error(
            &test,
            Forest::fit(&train, &labels, 40, 1, &|| ()).score(&test, &test.all_rows()).into_iter()
        ) < 0.05
    );
}

#[test]
fn every_kernel_scores_as_a_walk_down_each_tree_does() {
    for seed in 0..4 {
        let ((train, labels), (test, _)) = (data(3000, seed), data(700, seed + 10));
        let (booster, forest) = (boost(&train, &labels, 32), Forest::fit(&train, &labels, 15, seed, &|| ()));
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
    let forest = Forest::fit(&train, &labels, 20, 1, &|| ());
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
                boost(&train, &labels, 16).score(&train, &train.all_rows()),
                Forest::fit(&train, &labels, 4, 1, &|| ()).score(&train, &train.all_rows()),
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
