//! A boosted tree. Its leaves are numbered from the left, and its splits come in preorder.

use crate::bins::BINS;
use crate::grow::Node;
use crate::rule::Sum;

pub const MAX_LEAVES: usize = 32;

#[derive(Clone, Debug, Default)]
pub struct Tree {
    pub steps: Vec<Step>,
    /// What each leaf adds to the margin.
    pub values: Vec<i16>,
    /// The hessian in each leaf, which weighs it when a score is explained.
    pub covers: Vec<f32>,
}

/// Divides the subtree that starts at leaf `from`: rows whose bin is above the threshold go to leaf `to` or later.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub feature: u16,
    pub threshold: u8,
    pub from: u8,
    pub to: u8,
}

/// Of the rows in leaves `from..end`, those whose bin is above the threshold are in `to..end`.
#[derive(Clone, Copy)]
pub struct Branch {
    pub feature: usize,
    pub threshold: u8,
    pub from: usize,
    pub to: usize,
    pub end: usize,
    pub depth: usize,
}

impl Tree {
    /// From grown nodes and the value of a leaf.
    pub(crate) fn new(nodes: &[Node], value: impl Fn(Sum) -> i16) -> Self {
        // A right child carries the step that leads to it.
        let (mut tree, mut stack) = (Self::default(), vec![(0, None::<usize>)]);
        while let Some((node, step)) = stack.pop() {
            let (Node { sum, split, left }, leaf) = (nodes[node], tree.values.len() as u8);
            step.into_iter().for_each(|step| tree.steps[step].to = leaf);
            if let Some(split) = split {
                stack.extend([(left + 1, Some(tree.steps.len())), (left, None)]);
                tree.steps.push(Step {
                    feature: split.feature,
                    threshold: split.threshold,
                    from: leaf,
                    to: leaf,
                });
            } else {
                tree.values.push(value(sum));
                tree.covers.push(sum.hessian.max(1e-6));
            }
        }
        tree
    }

    /// Whether the steps divide the leaves as a tree does, by features under `features`.
    pub(crate) fn is_sound(&self, features: usize) -> bool {
        let leaves = self.values.len();
        let is_sound = |Branch { feature, threshold, from, to, end, .. }| {
            feature < features && usize::from(threshold) < BINS && from < to && to < end
        };
        leaves <= MAX_LEAVES
            && leaves == self.steps.len() + 1
            && leaves == self.covers.len()
            && self.steps.iter().all(|step| usize::from(step.from.max(step.to)) < leaves)
            && self.splits().all(is_sound)
    }

    pub(crate) fn splits(&self) -> impl Iterator<Item = Branch> {
        // Where the subtree that now starts at each leaf ends, and its depth.
        let mut subtrees = [(0, 0); MAX_LEAVES];
        subtrees[0].0 = self.values.len();
        self.steps.iter().map(move |&Step { feature, threshold, from, to }| {
            let (from, to) = (usize::from(from), usize::from(to));
            let (end, depth) = subtrees[from];
            (subtrees[from], subtrees[to]) = ((to, depth + 1), (end, depth + 1));
            Branch { feature: feature.into(), threshold, from, to, end, depth }
        })
    }
}
