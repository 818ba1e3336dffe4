//! Scores of STRING's experimental channel, from 0 to 1.

use super::mean::mean;
use crate::data::protein::{Edge, Members, Protein};
use crate::sets::graph::Graph;

/// A pair that is not listed scores 0 if STRING knows both proteins, and has no score otherwise.
pub struct Links {
    graph: Graph,
    known: Vec<bool>,
}

impl Links {
    /// `known` says of each protein whether STRING has it.
    pub fn new(edges: Vec<Edge>, known: Vec<bool>) -> Self {
        Self { graph: Graph::new(edges), known }
    }

    pub fn knows(&self, protein: Protein) -> bool {
        self.known.get(protein.index()) == Some(&true)
    }

    /// The mean over the pairs of known members.
    pub fn mean(&self, members: &[Protein]) -> Option<f32> {
        let known: Members = members.iter().copied().filter(|&member| self.knows(member)).collect();
        let sum = self.graph.edges_within(&known).iter().fold(0.0, |sum, edge| sum + f64::from(edge.score));
        (known.len() > 1).then(|| (2.0 * sum / (known.len() * (known.len() - 1)) as f64) as f32)
    }

    /// The mean between `protein` and the known ones of `others`.
    pub fn support(&self, protein: Protein, others: &[Protein]) -> Option<f32> {
        let known = others.iter().filter(|&&other| self.knows(other) && self.knows(protein));
        let scores = known.map(|&other| self.graph.weight(protein, other).unwrap_or(0.0));
        mean(scores)
    }
}
