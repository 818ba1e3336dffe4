//! Gradient boosting for the logistic loss, with targets anywhere in [0, 1].

pub(crate) mod margin;
mod sample;
pub(crate) mod tree;

use std::sync::OnceLock;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use self::margin::UNIT;
use self::sample::Sampler;
use self::tree::{Branch, MAX_LEAVES, Tree};
use crate::blocks::Blocks;
use crate::grow::{self, Growth};
use crate::kernel::Kernel;
use crate::kernel::shallow::Program;
use crate::matrix::Matrix;
use crate::rows::{Rows, Sheet};
use crate::split::Penalty;

/// A Newton step past this, in log odds, rests on too little to be trusted.
const LONGEST_STEP: f32 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Boosting {
    pub trees: usize,
    /// At most 32.
    pub leaves: usize,
    pub learning_rate: f32,
    pub l2: f32,
    pub min_hessian: f32,
    /// The share of the features that each split may choose from.
    pub feature_share: f32,
    /// About this many rows grow each tree.
    pub rows_per_tree: usize,
    pub seed: u64,
}

#[derive(Clone, Debug, Default)]
pub struct Booster {
    base: i16,
    trees: Vec<Tree>,

    gains: Vec<f64>,

    program: OnceLock<Program>,
}

impl Boosting {
    /// `targets` and `weights` are those of `rows`. `grown` is called once for each finished tree.
    pub fn fit(
        &self,
        matrix: &Matrix,
        rows: &[u32],
        targets: &[f32],
        weights: &[f32],
        grown: &(dyn Fn() + Sync),
    ) -> Booster {
        self.fit_after(None, matrix, rows, targets, weights, grown)
    }

    /// As [`Self::fit`], adding to the trees of `start`, whose features are the first of `matrix`.
    pub fn fit_after(
        &self,
        start: Option<&Booster>,
        matrix: &Matrix,
        rows: &[u32],
        targets: &[f32],
        weights: &[f32],
        grown: &(dyn Fn() + Sync),
    ) -> Booster {
        let features = matrix.features();
        let growth = Growth {
            matrix,
            modes: matrix.modes(rows),
            leaves: Some(self.leaves.clamp(2, MAX_LEAVES)),
            features_per_split: ((features as f32 * self.feature_share).ceil() as usize).clamp(1, features),
            penalty: Penalty { l2: self.l2, min_hessian: self.min_hessian.max(1e-3) },
        };
        let positive: f64 = targets.iter().zip(weights).map(|(t, w)| f64::from(t * w)).sum();
        let negative = weights.iter().map(|&w| f64::from(w)).sum::<f64>() - positive;
        let base = (libm::log((positive + 0.5) / (negative.max(0.0) + 0.5)) as f32 * UNIT) as i16;
        let mut booster =
            start.map_or(Booster { base, ..Booster::default() }, |start| start.first(usize::MAX));
        booster.gains.resize(features, 0.0);
        let mut sampler = Sampler::new(
            matrix,
            rows,
            targets,
            weights,
            booster.base,
            self.rows_per_tree,
            positive.min(negative),
        );
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(self.seed);
        let mut added = 0;
        for _ in 0..self.trees {
            let last = Program::new(&booster.trees[added..]);
            added = booster.trees.len();
            let (drawn, sums) = sampler.draw(&last, rng.random());
            booster.push(&growth.grow(Rows::new(Sheet::new(matrix, drawn), &sums), &mut rng), self);
            grown();
        }
        booster
    }
}

impl Booster {
    /// From its parts, if they are sound. There is a gain for each feature.
    pub fn new(base: i16, trees: Vec<Tree>, gains: Vec<f64>) -> Option<Self> {
        trees.iter().all(|tree| tree.is_sound(gains.len())).then(|| Self {
            base,
            trees,
            gains,
            program: OnceLock::new(),
        })
    }

    /// With only its first `count` trees. The gains stay those of all.
    pub fn first(&self, count: usize) -> Self {
        let trees = self.trees.iter().take(count).cloned().collect();
        Self { base: self.base, trees, gains: self.gains.clone(), program: OnceLock::new() }
    }

    /// The margin before any tree.
    pub fn base(&self) -> i16 {
        self.base
    }

    pub fn trees(&self) -> &[Tree] {
        &self.trees
    }

    fn push(&mut self, nodes: &[grow::Node], boosting: &Boosting) {
        let tree = Tree::new(nodes, |sum| {
            let newton = (sum.gradient / (sum.hessian + boosting.l2)).clamp(-LONGEST_STEP, LONGEST_STEP);
            (newton * boosting.learning_rate * UNIT).round() as i16
        });
        grow::add_gains(nodes, &mut self.gains);
        self.trees.push(tree);
    }

    /// The log odds of each row.
    pub fn margins(&self, blocks: &Blocks, kernel: Kernel) -> Vec<f32> {
        let mut margins = vec![self.base; blocks.rows()];
        self.program.get_or_init(|| Program::new(&self.trees)).add(kernel, blocks, &mut margins);
        margins.into_iter().map(|margin| f32::from(margin) / UNIT).collect()
    }

    /// The log odds of each of `rows`.
    pub fn score(&self, matrix: &Matrix, rows: &[u32]) -> Vec<f32> {
        Blocks::score(matrix, rows, |blocks| self.margins(blocks, Kernel::best()))
    }

    /// The fall in loss that each feature brought.
    pub fn gains(&self) -> &[f64] {
        &self.gains
    }

    /// The log odds before any split, and how the splits on each feature moved them for one row.
    pub fn contributions(&self, row: &[u8]) -> (f32, Vec<f32>) {
        let (mut start, mut moved) = (f32::from(self.base) / UNIT, vec![0.0; row.len()]);
        for tree @ Tree { covers, .. } in &self.trees {
            let mean = |leaves: std::ops::Range<usize>| {
                let sum: f32 = leaves.clone().map(|leaf| covers[leaf] * f32::from(tree.values[leaf])).sum();
                sum / covers[leaves].iter().sum::<f32>() / UNIT
            };
            let mut leaves = 0..tree.values.len();
            start += mean(leaves.clone());
            for Branch { feature, threshold, from, to, .. } in tree.splits() {
                if from == leaves.start {
                    let before = mean(leaves.clone());
                    leaves = if row[feature] > threshold { to..leaves.end } else { from..to };
                    moved[feature] += mean(leaves.clone()) - before;
                }
            }
        }
        (start, moved)
    }
}
