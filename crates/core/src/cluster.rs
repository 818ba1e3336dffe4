//! From scored pairs to complexes. Every method returns distinct clusters of two or more proteins, the
//! strongest first and ties by members, whatever the order of the edges and the number of threads.

pub mod cliques;
pub mod clusterone;
pub mod mcl;
pub mod refine;
pub mod two_stage;

use rayon::prelude::*;

use crate::data::protein::{Edge, Members};
use crate::sets::graph::Graph;

#[derive(Clone, Debug, PartialEq)]
pub struct Cluster {
    pub members: Members,
    /// The weakest of the edges that join two members.
    pub score: f32,
}

/// How many of the best pairs to keep.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Top {
    Count(usize),
    /// A share, from 0 to 1, of `of` pairs: all that were scored, of which the edges are the best.
    Share {
        share: f64,
        of: u64,
    },
}

impl Top {
    /// At least 1.
    pub fn count(self) -> usize {
        match self {
            Self::Count(count) => count,
            Self::Share { share, of } => (share * of as f64).round() as usize,
        }
        .max(1)
    }

    /// The score of the last pair kept, or of the weakest if there are too few. Cutting at it with
    /// [`Graph::at_least`] keeps all its ties.
    pub fn threshold(self, edges: &[Edge]) -> Option<f32> {
        let last = self.count().min(edges.len()).checked_sub(1)?;
        let mut scores: Vec<f32> = edges.iter().map(|edge| edge.score).collect();
        Some(*scores.select_nth_unstable_by(last, |a, b| b.total_cmp(a)).1)
    }
}

/// Scores groups of proteins and ranks them. A group with no edge in it is left out.
fn scored(graph: &Graph, groups: Vec<Members>) -> Vec<Cluster> {
    let score = |members: Members| {
        let score = graph.edges_within(&members).iter().map(|edge| edge.score).reduce(f32::min)?;
        Some(Cluster { members, score })
    };
    ranked(groups.into_par_iter().filter_map(score).collect())
}

pub(crate) fn ranked(mut clusters: Vec<Cluster>) -> Vec<Cluster> {
    clusters.par_sort_unstable_by(|a, b| b.score.total_cmp(&a.score).then_with(|| a.members.cmp(&b.members)));
    clusters.dedup();
    clusters
}
