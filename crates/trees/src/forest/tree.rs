//! A forest's tree.

use crate::bins::BINS;
use crate::grow;

/// The vote of a leaf that holds only positives.
pub const VOTE: u16 = 4096;

#[derive(Clone, Debug)]
pub struct Tree {
    pub nodes: Vec<Node>,
    /// The positives' share of [`VOTE`] in each node.
    pub shares: Vec<u16>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Node {
    /// The right child follows the left. 0 in a leaf.
    pub left: u32,
    pub feature: u16,
    pub threshold: u8,
}

impl Tree {
    /// Whether every node but the root is the child of one earlier node, and the features are under `features`.
    pub(crate) fn is_sound(&self, features: usize) -> bool {
        let mut parents = vec![0; self.nodes.len()];
        for (at, node) in self.nodes.iter().enumerate().filter(|(_, node)| node.left != 0) {
            let left = node.left as usize;
            let is_sound =
                left > at && usize::from(node.feature) < features && usize::from(node.threshold) < BINS;
            let Some(children) = parents.get_mut(left..left + 2).filter(|_| is_sound) else { return false };
            children.iter_mut().for_each(|parents| *parents += 1);
        }
        parents.get(1..).is_some_and(|children| children.iter().all(|&parents| parents == 1))
            && self.shares.len() == self.nodes.len()
            && self.shares.iter().all(|&share| share <= VOTE)
    }

    pub(crate) fn new(nodes: &[grow::Node]) -> Self {
        let share =
            |node: &grow::Node| (node.sum.gradient / node.sum.hessian * f32::from(VOTE)).round() as u16;
        let stored = |node: &grow::Node| {
            node.split.map_or_else(Node::default, |split| Node {
                left: node.left as u32,
                feature: split.feature,
                threshold: split.threshold,
            })
        };
        Self { nodes: nodes.iter().map(stored).collect(), shares: nodes.iter().map(share).collect() }
    }
}
