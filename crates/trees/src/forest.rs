//! A random forest with the defaults of MATLAB's TreeBagger: bootstrap samples, the square root of the
//! features at each split, Gini impurity, and leaves of one row.

pub(crate) mod tree;

use std::sync::OnceLock;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;

use self::tree::{Tree, VOTE};
use crate::blocks::Blocks;
use crate::grow::{self, Growth};
use crate::kernel::deep::Paths;
use crate::kernel::{Kernel, deep};
use crate::matrix::Matrix;
use crate::rows::{Rows, Sheet};
use crate::rule::Sum;
use crate::split::Penalty;

#[derive(Clone, Debug)]
pub struct Forest {
    trees: Vec<Tree>,
    gains: Vec<f64>,

    paths: OnceLock<Vec<Paths>>,
}

impl Forest {
    /// From its parts, if they are sound. There is a gain for each feature.
    pub fn new(trees: Vec<Tree>, gains: Vec<f64>) -> Option<Self> {
        let is_sound = (1..=deep::MOST_TREES).contains(&trees.len())
            && trees.iter().all(|tree| tree.is_sound(gains.len()));
        is_sound.then(|| Self { trees, gains, paths: OnceLock::new() })
    }

    pub fn trees(&self) -> &[Tree] {
        &self.trees
    }

    /// `labels` are those of `rows`. `grown` is called once for each finished tree.
    pub fn fit(
        matrix: &Matrix,
        rows: &[u32],
        labels: &[bool],
        trees: usize,
        seed: u64,
        grown: &(dyn Fn() + Sync),
    ) -> Self {
        let growth = Growth {
            matrix,
            modes: matrix.modes(rows),
            leaves: None,
            features_per_split: (matrix.features() as f64).sqrt().ceil() as usize,
            penalty: Penalty { l2: 0.0, min_hessian: 0.5 },
        };
        let mut seeds = Xoshiro256PlusPlus::seed_from_u64(seed);
        let seeds: Vec<u64> = (0..trees).map(|_| seeds.random()).collect();
        let sheet = Sheet::new(matrix, rows.to_vec());
        let fit_tree = |seed| {
            let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
            let nodes = growth.grow(Rows::new(sheet.clone(), &bootstrap(labels, &mut rng)), &mut rng);
            let mut gains = vec![0.0; matrix.features()];
            grow::add_gains(&nodes, &mut gains);
            grown();
            (Tree::new(&nodes), gains)
        };
        let (trees, gains): (Vec<_>, Vec<Vec<f64>>) =
            seeds.into_par_iter().with_max_len(1).map(fit_tree).unzip();
        Self {
            trees,
            paths: OnceLock::new(),
            gains: (0..matrix.features()).map(|f| gains.iter().map(|tree| tree[f]).sum()).collect(),
        }
    }

    /// The mean over trees of the positives' share in the leaf, for each row. A row that provably stays
    /// under `floor` is given up, and gets some value under `floor`.
    pub fn votes(&self, blocks: &Blocks, floor: f32, kernel: Kernel) -> Vec<f32> {
        let full = (self.trees.len() as u64 * u64::from(VOTE)) as f64;
        let needed = (f64::from(floor) * full * (1.0 - 1e-6)) as u64;
        let paths = self.paths.get_or_init(|| self.trees.iter().map(Paths::new).collect());
        let votes = deep::votes(kernel, paths, blocks, needed);
        votes.into_iter().map(|votes| (f64::from(votes) / full) as f32).collect()
    }

    pub fn score(&self, matrix: &Matrix, rows: &[u32]) -> Vec<f32> {
        Blocks::score(matrix, rows, |blocks| self.votes(blocks, 0.0, Kernel::best()))
    }

    /// The fall in impurity that each feature brought.
    pub fn gains(&self) -> &[f64] {
        &self.gains
    }

    /// The share of positives at the roots, and how the splits on each feature moved it for one row.
    pub fn contributions(&self, row: &[u8]) -> (f32, Vec<f32>) {
        let (mut start, mut moved) = (0.0, vec![0.0; row.len()]);
        for Tree { nodes, shares } in &self.trees {
            let share = |node: usize| f32::from(shares[node]) / f32::from(VOTE) / self.trees.len() as f32;
            let mut at = 0;
            start += share(at);
            while nodes[at].left != 0 {
                let (feature, node) = (usize::from(nodes[at].feature), nodes[at]);
                let child = node.left as usize + usize::from(row[feature] > node.threshold);
                moved[feature] += share(child) - share(at);
                at = child;
            }
        }
        (start, moved)
    }
}

/// Repeated draws of a row become its weight.
fn bootstrap(labels: &[bool], rng: &mut Xoshiro256PlusPlus) -> Vec<Sum> {
    let mut draws = vec![0u8; labels.len()];
    for _ in 0..labels.len() {
        draws[rng.random_range(0..labels.len() as u32) as usize] += 1;
    }
    let sum = |(draws, &label): (u8, _)| Sum {
        gradient: f32::from(draws * u8::from(label)),
        hessian: draws.into(),
    };
    draws.into_iter().zip(labels).map(sum).collect()
}
