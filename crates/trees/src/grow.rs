//! Grows one tree, for either learner.

use std::collections::BinaryHeap;

use rand::RngExt;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::matrix::Matrix;
use crate::rows::Rows;
use crate::rule::{Rule, Sum};
use crate::split::{self, Penalty};

pub struct Growth<'a> {
    pub matrix: &'a Matrix,
    /// See [`Matrix::modes`].
    pub modes: Vec<u8>,
    /// With a limit, the leaf with most to gain splits first. Without, leaves split until they are pure: all
    /// gradients 0, or all equal to the hessians.
    pub leaves: Option<usize>,
    pub features_per_split: usize,
    pub penalty: Penalty,
}

/// The root is node 0. A split node's children are `left` and `left + 1`.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub sum: Sum,
    pub split: Option<Rule>,
    pub left: usize,
}

/// Smaller searches are not worth handing to another thread.
const SHARED_NODE: usize = 1500;

impl Growth<'_> {
    pub fn grow(&self, rows: Rows, rng: &mut Xoshiro256PlusPlus) -> Vec<Node> {
        let mut features: Vec<u16> = (0..self.matrix.features() as u16).collect();
        let mut nodes = vec![Node { sum: rows.total(), split: None, left: 0 }];
        // For each node that may yet be split: how, and its rows.
        let mut pending: Vec<Option<(Rule, Rows)>> = Vec::new();
        let (mut queue, mut unsearched) = (BinaryHeap::new(), vec![rows]);
        while self.leaves.is_none_or(|leaves| nodes.len() < 2 * leaves - 1) {
            for rows in unsearched.drain(..) {
                let node = pending.len();
                let best = self.search(rows, nodes[node].sum, &mut features, rng);
                // Unlimited trees grow depth first, while a node's rows are still in the cache.
                queue.extend(
                    best.iter().map(|(split, _)| (self.leaves.map_or(0, |_| split.gain.to_bits()), node)),
                );
                pending.push(best);
            }
            let Some((_, node)) = queue.pop() else { break };
            let Some((split, rows)) = pending[node].take() else { break };
            let (left, sum) = (nodes.len(), nodes[node].sum);
            nodes[node] = Node { sum, split: Some(split), left };
            nodes.extend([split.left, sum - split.left].map(|sum| Node { sum, split: None, left: 0 }));
            unsearched.extend(rows.divide(split));
        }
        nodes
    }

    fn search(
        &self,
        rows: Rows,
        total: Sum,
        features: &mut [u16],
        rng: &mut Xoshiro256PlusPlus,
    ) -> Option<(Rule, Rows)> {
        let &Self { leaves, features_per_split, penalty, .. } = self;
        let pure = leaves.is_none() && (total.gradient == 0.0 || total.gradient == total.hessian);
        if pure || total.hessian < 2.0 * penalty.min_hessian {
            return None;
        }
        let rows = rows.gathered(self.matrix);
        let best_of = |features| split::best(&rows, total, features, &self.modes, penalty);
        // Most features are absent in most rows, so a draw may hold nothing to split on: draw again.
        let mut undrawn = features;
        while !undrawn.is_empty() {
            let count = features_per_split.min(undrawn.len());
            (0..count).for_each(|at| undrawn.swap(at, rng.random_range(at..undrawn.len())));
            let (drawn, rest) = undrawn.split_at_mut(count);
            let best = if leaves.is_some() && rows.count >= SHARED_NODE {
                let (early, late) = drawn.split_at(count / 2);
                let (early, late) = rayon::join(|| best_of(early), || best_of(late));
                early.into_iter().chain(late).reduce(|a, b| if b.gain > a.gain { b } else { a })
            } else {
                best_of(drawn)
            };
            if let Some(best) = best {
                return (leaves.is_none() || best.gain > 0.0).then_some((best, rows));
            }
            undrawn = rest;
        }
        None
    }
}

/// Adds each split's gain to its feature.
pub fn add_gains(nodes: &[Node], gains: &mut [f64]) {
    for split in nodes.iter().filter_map(|node| node.split) {
        gains[usize::from(split.feature)] += f64::from(split.gain.max(0.0));
    }
}
