//! A forest's tree as it is stored.

use serde::{Deserialize, Serialize};

use crate::grow;

/// The vote of a leaf that holds only positives.
pub const VOTE: u16 = 4096;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tree {
    pub nodes: Vec<Node>,
    /// The positives' share of [`VOTE`] in each node.
    pub shares: Vec<u16>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Node {
    /// The right child follows the left. 0 in a leaf.
    pub left: u32,
    pub feature: u16,
    pub threshold: u8,
    /// The model's format 1 has a byte here.
    unused: u8,
}

impl Tree {
    pub fn new(nodes: &[grow::Node]) -> Self {
        let share =
            |node: &grow::Node| (node.sum.gradient / node.sum.hessian * f32::from(VOTE)).round() as u16;
        let stored = |node: &grow::Node| {
            node.split.map_or_else(Node::default, |split| Node {
                left: node.left as u32,
                feature: split.feature,
                threshold: split.threshold,
                unused: 0,
            })
        };
        Self { nodes: nodes.iter().map(stored).collect(), shares: nodes.iter().map(share).collect() }
    }
}
