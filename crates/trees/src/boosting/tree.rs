//! A boosted tree as it is stored. Its leaves are numbered from the left, and its splits come in preorder.

use serde::{Deserialize, Serialize};

use crate::grow::Node;
use crate::split::Sum;

pub const MAX_LEAVES: usize = 32;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tree {
    steps: Vec<Step>,
    values: [i16; MAX_LEAVES],
}

/// The model's format 1 holds the last three as a byte four times over.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Step {
    feature: u32,
    threshold: i32,
    from: i32,
    to: i32,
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
    /// From grown nodes and the value of a leaf, which is asked for from left to right.
    pub fn new(nodes: &[Node], mut value: impl FnMut(usize, Sum) -> i16) -> Self {
        let repeated = |byte: usize| i32::from_ne_bytes([byte as u8; 4]);
        // A right child carries the step that leads to it.
        let (mut tree, mut stack, mut leaf) = (Self::default(), vec![(0, None::<usize>)], 0);
        while let Some((node, step)) = stack.pop() {
            step.into_iter().for_each(|step| tree.steps[step].to = repeated(leaf));
            let Node { sum, split, left } = nodes[node];
            if let Some(split) = split {
                stack.extend([(left + 1, Some(tree.steps.len())), (left, None)]);
                let (threshold, from) = (repeated(split.threshold.into()), repeated(leaf));
                tree.steps.push(Step { feature: split.feature.into(), threshold, from, to: from });
            } else {
                tree.values[leaf] = value(leaf, sum);
                leaf += 1;
            }
        }
        tree
    }

    pub fn values(&self) -> &[i16] {
        &self.values[..=self.steps.len()]
    }

    pub fn splits(&self) -> impl Iterator<Item = Branch> {
        // Where the subtree that now starts at each leaf ends, and its depth.
        let mut subtrees = [(self.values().len(), 0); MAX_LEAVES];
        self.steps.iter().map(move |step| {
            let (from, to) = (usize::from(step.from as u8), usize::from(step.to as u8));
            let (end, depth) = subtrees[from];
            (subtrees[from], subtrees[to]) = ((to, depth + 1), (end, depth + 1));
            Branch { feature: step.feature as usize, threshold: step.threshold as u8, from, to, end, depth }
        })
    }
}
