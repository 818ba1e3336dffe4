//! Grows one tree, for either learner.

use std::collections::BinaryHeap;
use std::ops::Range;

use rand::RngExt;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::matrix::Matrix;
use crate::split::{Penalty, Sample, Search, Split, Sum};

#[derive(Clone, Copy, Debug)]
pub struct Growth {
    /// With a limit, the leaf with most to gain splits first. Without, leaves split until they are pure.
    pub leaves: Option<usize>,
    pub features_per_split: usize,
    pub penalty: Penalty,
}

/// The root is node 0. A split node's children are `left` and `left + 1`.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub sum: Sum,
    pub split: Option<Split>,
    pub left: usize,
}

/// Smaller searches are not worth handing to another thread.
const SHARED_NODE: usize = 1500;

struct Grower<'a> {
    matrix: &'a Matrix,
    growth: Growth,
    rng: &'a mut Xoshiro256PlusPlus,
    features: Vec<u16>,
    searches: [Search; 2],
}

pub fn grow(
    matrix: &Matrix,
    samples: &mut [Sample],
    growth: Growth,
    rng: &mut Xoshiro256PlusPlus,
) -> Vec<Node> {
    let features = (0..matrix.features() as u16).collect();
    let mut grower = Grower { matrix, growth, rng, features, searches: Default::default() };
    let (gradient, hessian) = samples
        .iter()
        .fold((0.0, 0.0), |(g, h), s| (g + f64::from(s.sum.gradient), h + f64::from(s.sum.hessian)));
    let sum = Sum { gradient: gradient as f32, hessian: hessian as f32 };
    let mut nodes = vec![Node { sum, split: None, left: 0 }];
    let mut pending: Vec<(Range<usize>, Option<Split>)> = vec![(0..samples.len(), None)];
    let (mut queue, mut spare) = (BinaryHeap::new(), vec![Sample::default(); samples.len()]);
    let mut unsearched = 0..1;
    while growth.leaves.is_none_or(|leaves| nodes.len() < 2 * leaves - 1) {
        for node in unsearched {
            let (range, best) = &mut pending[node];
            *best = grower.search(&samples[range.clone()], nodes[node].sum);
            // Unlimited trees grow depth first, while a node's rows are still in the cache.
            queue.extend(best.map(|split| (growth.leaves.map_or(0, |_| split.gain.to_bits()), node)));
        }
        let Some((_, node)) = queue.pop() else { break };
        let (range, Some(split)) = pending[node].clone() else { break };
        let middle = range.start + partition(matrix, &mut samples[range.clone()], &mut spare, split);
        let (left, sum) = (nodes.len(), nodes[node].sum);
        nodes[node] = Node { sum, split: Some(split), left };
        nodes.extend([split.left, sum - split.left].map(|sum| Node { sum, split: None, left: 0 }));
        pending.extend([(range.start..middle, None), (middle..range.end, None)]);
        unsearched = left..left + 2;
    }
    nodes
}

impl Grower<'_> {
    fn search(&mut self, samples: &[Sample], total: Sum) -> Option<Split> {
        let first = samples.first()?.sum;
        if samples.iter().all(|s| s.sum.gradient * first.hessian == first.gradient * s.sum.hessian) {
            return None;
        }
        let Growth { leaves, features_per_split, penalty } = self.growth;
        if total.hessian < 2.0 * penalty.min_hessian {
            return None;
        }
        // Most features are absent in most rows, so a draw may hold nothing to split on: draw again.
        for start in (0..self.features.len()).step_by(features_per_split) {
            let end = (start + features_per_split).min(self.features.len());
            for at in start..end {
                let other = self.rng.random_range(at..self.features.len());
                self.features.swap(at, other);
            }
            let (drawn, matrix, [one, two]) = (&self.features[start..end], self.matrix, &mut self.searches);
            let best = if leaves.is_some() && samples.len() >= SHARED_NODE {
                let (early, late) = drawn.split_at(drawn.len() / 2);
                let (early, late) = rayon::join(
                    || one.best(matrix, samples, total, early, penalty),
                    || two.best(matrix, samples, total, late, penalty),
                );
                early.into_iter().chain(late).reduce(|a, b| if b.gain > a.gain { b } else { a })
            } else {
                one.best(matrix, samples, total, drawn, penalty)
            };
            if let Some(best) = best {
                return (leaves.is_none() || best.gain > 0.0).then_some(best);
            }
        }
        None
    }
}

/// Moves the rows that go left to the front, keeping their order, and counts them.
fn partition(matrix: &Matrix, samples: &mut [Sample], spare: &mut [Sample], split: Split) -> usize {
    let (mut left, mut right, feature) = (0, 0, usize::from(split.feature));
    // Reading a batch of bins before moving any row lets their cache misses overlap.
    for start in (0..samples.len()).step_by(64) {
        let batch = start..samples.len().min(start + 64);
        let above = |sample: &Sample| u64::from(matrix.row(sample.row as usize)[feature] > split.threshold);
        let mut sides = samples[batch.clone()].iter().rfold(0, |sides, sample| sides << 1 | above(sample));
        for at in batch {
            let (sample, above) = (samples[at], (sides & 1) as usize);
            (samples[left], spare[right]) = (sample, sample);
            (left, right, sides) = (left + 1 - above, right + above, sides >> 1);
        }
    }
    samples[left..].copy_from_slice(&spare[..right]);
    left
}

/// Adds each split's gain to its feature.
pub fn add_gains(nodes: &[Node], gains: &mut [f64]) {
    for split in nodes.iter().filter_map(|node| node.split) {
        gains[usize::from(split.feature)] += f64::from(split.gain.max(0.0));
    }
}
