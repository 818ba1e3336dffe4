//! Gradient boosting for the logistic loss, with targets anywhere in [0, 1].
//!
//! Each tree sees a sample of rows drawn in proportion to their gradients and reweighted to stay unbiased
//! (Ibragimov and Gusev 2019). Easy negatives are nearly all of the rows, so most are skipped.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::grow::{self, Growth, grow};
use crate::kernel::shallow::{MAX_LEAVES, Step, Tree};
use crate::kernel::{Kernel, shallow};
use crate::matrix::{Blocks, LANES, Matrix};
use crate::split::{Penalty, Sample, Sum};

/// Margins are 16-bit fixed-point log odds with this many steps to the unit.
const UNIT: f32 = 1024.0;
/// Rows that one task updates and samples.
const CHUNK: usize = 32 * LANES;
/// A Newton step past this, in log odds, rests on too little to be trusted.
const LONGEST_STEP: f32 = 4.0;

#[derive(Clone, Copy, Debug)]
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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Booster {
    base: i16,
    trees: Vec<Tree>,
    /// The hessian in each tree's leaves, which weighs them when a score is explained.
    covers: Vec<[f32; MAX_LEAVES]>,
    gains: Vec<f64>,
}

pub fn logistic(log_odds: f32) -> f32 {
    1.0 / (1.0 + libm::expf(-log_odds))
}

impl Boosting {
    /// `grown` is called once for each finished tree.
    pub fn fit(
        &self,
        matrix: &Matrix,
        targets: &[f32],
        weights: &[f32],
        grown: &(dyn Fn() + Sync),
    ) -> Booster {
        let features = matrix.features();
        let growth = Growth {
            leaves: Some(self.leaves.clamp(2, MAX_LEAVES)),
            features_per_split: ((features as f32 * self.feature_share).ceil() as usize).clamp(1, features),
            penalty: Penalty { l2: self.l2, min_hessian: self.min_hessian.max(1e-3) },
        };
        let positive: f64 = targets.iter().zip(weights).map(|(t, w)| f64::from(t * w)).sum();
        let negative = weights.iter().map(|&w| f64::from(w)).sum::<f64>() - positive;
        let base = (libm::log((positive + 0.5) / (negative.max(0.0) + 0.5)) as f32 * UNIT) as i16;
        let mut booster = Booster { base, trees: Vec::new(), covers: Vec::new(), gains: vec![0.0; features] };
        let mut chunks: Vec<Chunk> = (matrix.tiles(CHUNK).zip(targets.par_chunks(CHUNK)))
            .zip(weights.par_chunks(CHUNK))
            .map(|((blocks, targets), weights)| Chunk::new(blocks, targets, weights, base))
            .collect();
        let probabilities: [f32; 4096] =
            std::array::from_fn(|at| logistic((at as f32 - 2047.5) * 16.0 / UNIT));
        let (mut rng, mut samples) = (Xoshiro256PlusPlus::seed_from_u64(self.seed), Vec::new());
        // Rows whose gradient reaches `certain` are always drawn. It is steered toward the wanted count.
        let sampled = matrix.rows() > self.rows_per_tree;
        let mut certain =
            if sampled { (positive.min(negative) / self.rows_per_tree as f64) as f32 } else { 0.0 };
        for _ in 0..self.trees {
            let (phase, last) = (rng.random::<f32>(), booster.trees.last());
            chunks.par_iter_mut().enumerate().for_each(|(at, chunk)| {
                shallow::add(
                    Kernel::best(),
                    last.map_or(&[], std::slice::from_ref),
                    &chunk.blocks,
                    &mut chunk.margins,
                );
                chunk.draw((at * CHUNK) as u32, &probabilities, certain.max(1e-12), phase);
            });
            samples.clear();
            chunks.iter().for_each(|chunk| samples.extend_from_slice(&chunk.drawn[..chunk.count]));
            certain *= (samples.len() as f32 / self.rows_per_tree as f32).clamp(0.5, 2.0);
            booster.push(&grow(matrix, &mut samples, growth, &mut rng), self);
            grown();
        }
        booster
    }
}

struct Chunk<'a> {
    blocks: Blocks,
    targets: &'a [f32],
    weights: &'a [f32],
    margins: Vec<i16>,
    drawn: Vec<Sample>,
    count: usize,
}

impl<'a> Chunk<'a> {
    fn new(blocks: Blocks, targets: &'a [f32], weights: &'a [f32], base: i16) -> Self {
        let (margins, drawn) = (vec![base; blocks.rows()], vec![Sample::default(); targets.len()]);
        Self { blocks, targets, weights, margins, drawn, count: 0 }
    }

    /// Systematic sampling: a row is drawn when the running sum of chances passes a whole number.
    fn draw(&mut self, first_row: u32, probabilities: &[f32; 4096], certain: f32, phase: f32) {
        const WHOLE: u32 = 1 << 16;
        let sum_of = |margin: i16, target: f32, weight: f32| {
            let probability = probabilities[usize::from(margin as u16 ^ 0x8000) >> 4];
            Sum {
                gradient: weight * (target - probability),
                hessian: weight * probability * (1.0 - probability),
            }
        };
        let sum = |row: usize| sum_of(self.margins[row], self.targets[row], self.weights[row]);
        let per_gradient = WHOLE as f32 / certain;
        // Rounded by adding 2^23, which vectorises where a checked cast does not.
        let chance = |sum: Sum| {
            let size = if sum.gradient.abs() > sum.hessian { sum.gradient.abs() } else { sum.hessian }
                * per_gradient;
            (if size < WHOLE as f32 { size } else { WHOLE as f32 } + 8_388_608.0).to_bits() & (2 * WHOLE - 1)
        };
        let mut chances = [0; CHUNK];
        Kernel::best().run(
            #[inline(always)]
            |_| {
                for (((slot, &margin), &target), &weight) in
                    chances.iter_mut().zip(&self.margins).zip(self.targets).zip(self.weights)
                {
                    *slot = chance(sum_of(margin, target, weight));
                }
            },
        );
        let (mut running, mut count) = ((phase * WHOLE as f32) as u32 % WHOLE, 0);
        for (first, chances) in (0..).step_by(64).zip(chances[..self.targets.len()].chunks(64)) {
            let mut drawn = 0u64;
            for (at, chance) in chances.iter().enumerate() {
                drawn |= u64::from((running ^ (running + chance)) >= WHOLE) << at;
                running += chance;
            }
            while drawn != 0 {
                self.drawn[count].row = first + drawn.trailing_zeros();
                (count, drawn) = (count + 1, drawn & (drawn - 1));
            }
        }
        for sample in &mut self.drawn[..count] {
            let own = sum(sample.row as usize);
            let stands_for = WHOLE as f32 / chance(own) as f32;
            let sum =
                Sum { gradient: own.gradient * stands_for, hessian: (own.hessian * stands_for).max(1e-12) };
            *sample = Sample { row: first_row + sample.row, sum };
        }
        self.count = count;
    }
}

impl Booster {
    fn push(&mut self, nodes: &[grow::Node], boosting: &Boosting) {
        let (mut tree, mut covers) = (Tree { steps: Vec::new(), values: [0; MAX_LEAVES] }, [0.0; MAX_LEAVES]);
        // Depth first, left to right. A right child carries the step that leads to it.
        let (mut stack, mut leaf) = (vec![(0, None::<usize>)], 0);
        while let Some((node, step)) = stack.pop() {
            if let Some(step) = step {
                tree.steps[step].lead_to(leaf as u8);
            }
            let grow::Node { sum, split, left } = nodes[node];
            if let Some(split) = split {
                stack.extend([(left + 1, Some(tree.steps.len())), (left, None)]);
                tree.steps.push(Step::new(split.feature, split.threshold, leaf as u8));
            } else {
                let newton = (sum.gradient / (sum.hessian + boosting.l2)).clamp(-LONGEST_STEP, LONGEST_STEP);
                tree.values[leaf] = (newton * boosting.learning_rate * UNIT).round() as i16;
                covers[leaf] = sum.hessian.max(1e-6);
                leaf += 1;
            }
        }
        grow::add_gains(nodes, &mut self.gains);
        self.trees.push(tree);
        self.covers.push(covers);
    }

    /// The log odds of each row.
    pub fn margins(&self, blocks: &Blocks, kernel: Kernel) -> Vec<f32> {
        let mut margins = vec![self.base; blocks.rows()];
        shallow::add(kernel, &self.trees, blocks, &mut margins);
        margins.into_iter().map(|margin| f32::from(margin) / UNIT).collect()
    }

    /// The log odds of each row.
    pub fn score(&self, matrix: &Matrix) -> Vec<f32> {
        matrix.score(|blocks| self.margins(blocks, Kernel::best()))
    }

    /// The fall in loss that each feature brought.
    pub fn gains(&self) -> &[f64] {
        &self.gains
    }

    /// The log odds before any split, and how the splits on each feature moved them for one row.
    pub fn contributions(&self, row: &[u8]) -> (f32, Vec<f32>) {
        let (mut start, mut moved) = (f32::from(self.base) / UNIT, vec![0.0; row.len()]);
        for (tree, covers) in self.trees.iter().zip(&self.covers) {
            let mean = |leaves: std::ops::Range<usize>| {
                let sum: f32 = leaves.clone().map(|leaf| covers[leaf] * f32::from(tree.values[leaf])).sum();
                sum / covers[leaves].iter().sum::<f32>() / UNIT
            };
            let mut leaves = 0..tree.steps.len() + 1;
            start += mean(leaves.clone());
            for (feature, threshold, from, to) in tree.steps.iter().map(Step::parts) {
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
