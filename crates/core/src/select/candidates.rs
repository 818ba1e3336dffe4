//! Groups of proteins that might be complexes.

use rayon::prelude::*;

use super::{growth, linkage};
use crate::data::protein::{Edge, Members};
use crate::sets::graph::Graph;

pub struct Candidate {
    pub members: Members,
    /// How many of the linkage trees have it as a node.
    pub trees: u32,
    /// From how many seeds it grew.
    pub seeds: u32,
}

/// Distinct, and sorted by members. The three trees link by the scores, by each score's share of its proteins'
/// best, which frees weakly measured complexes, and by the cubes, which follow the strongest pairs.
pub fn propose(graph: &Graph) -> Vec<Candidate> {
    let best: Vec<f32> =
        graph.nodes().map(|p| graph.weights(p).iter().copied().fold(0.0, f32::max)).collect();
    let relative = |edge: Edge| edge.score / (best[edge.a.index()] * best[edge.b.index()]).sqrt();
    let views: [&(dyn Fn(Edge) -> f32 + Sync); 3] =
        [&|edge| edge.score, &relative, &|edge| edge.score.powi(3)];
    let linked =
        views.par_iter().flat_map_iter(|view| linkage::nodes(graph, view)).map(|members| (members, true));
    let grown = growth::prefixes(graph).map(|members| (members, false));
    let (mut found, grown): (Vec<_>, Vec<_>) = rayon::join(|| linked.collect(), || grown.collect());
    found.extend(grown);
    found.par_sort_unstable();
    let merge = |same: &mut [(Members, bool)]| {
        let trees = same.iter().filter(|found| found.1).count() as u32;
        Candidate { trees, seeds: same.len() as u32 - trees, members: std::mem::take(&mut same[0].0) }
    };
    found.chunk_by_mut(|a, b| a.0 == b.0).map(merge).collect()
}
