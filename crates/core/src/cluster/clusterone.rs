//! ClusterONE (Nepusz 2012): grow cohesive groups from seeds, keep the dense ones, merge near-copies.

mod growth;

use rayon::prelude::*;

use self::growth::Growth;
use super::{Cluster, scored};
use crate::data::protein::{Members, Protein};
use crate::sets::graph::{Graph, components};
use crate::sets::overlap::{Index, union};

/// The defaults are the original's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClusterOne {
    pub min_size: usize,
    /// `None` is 0.3; if every weight is 1, 0.5, or 0.6 when the network's transitivity is under 0.1.
    pub min_density: Option<f32>,
    /// Clusters with at least this overlap score are merged.
    pub max_overlap: f64,
    /// The weight of the unseen edges that each member is taken to have.
    pub penalty: f64,
}

impl Default for ClusterOne {
    fn default() -> Self {
        Self { min_size: 3, min_density: None, max_overlap: 0.8, penalty: 2.0 }
    }
}

/// Seeds that each thread grows before their results are looked at.
const SEEDS_PER_ROUND: usize = 8;

impl ClusterOne {
    /// Weights must not be negative.
    pub fn cluster(&self, graph: &Graph) -> Vec<Cluster> {
        scored(graph, self.merge(&self.grow(graph)))
    }

    /// Grows from each protein that no accepted cluster holds yet, by falling degree and then by name.
    fn grow(&self, graph: &Graph) -> Vec<Members> {
        let min_density = f64::from(self.min_density.unwrap_or_else(|| default_density(graph)));
        let mut seeds: Vec<Protein> = graph.nodes().filter(|&node| graph.degree(node) > 0).collect();
        seeds.sort_by_key(|&seed| std::cmp::Reverse(graph.degree(seed)));
        let mut workers = vec![Growth::new(graph, self.penalty, min_density); rayon::current_num_threads()];
        let (mut used, mut accepted) = (vec![false; graph.len()], Vec::new());
        let mut seeds = seeds.into_iter();
        loop {
            // Growth does not depend on earlier clusters, so seeds can be grown ahead of their turn.
            let unused = seeds.by_ref().filter(|&seed| !used[seed.index()]);
            let round: Vec<Protein> = unused.take(SEEDS_PER_ROUND * workers.len()).collect();
            if round.is_empty() {
                return accepted;
            }
            let shares = workers.par_iter_mut().zip(round.par_chunks(SEEDS_PER_ROUND));
            let grown: Vec<Option<Members>> =
                shares.flat_map_iter(|(growth, seeds)| seeds.iter().map(|&seed| growth.run(seed))).collect();
            for (seed, members) in round.into_iter().zip(grown) {
                if let Some(members) = members.filter(|m| m.len() >= self.min_size && !used[seed.index()]) {
                    members.iter().for_each(|&member| used[member.index()] = true);
                    accepted.push(members);
                }
            }
        }
    }

    fn merge(&self, clusters: &[Members]) -> Vec<Members> {
        let index = Index::new(clusters);
        let links = clusters.iter().enumerate().flat_map(|(at, members)| {
            let close = index.overlaps(members).into_iter().filter(|other| other.score >= self.max_overlap);
            close.map(move |other| (at, other.complex))
        });
        let groups = components(clusters.len(), links);
        groups.iter().map(|group| union(group.iter().map(|&at| &clusters[at]))).collect()
    }
}

fn default_density(graph: &Graph) -> f32 {
    if graph.nodes().flat_map(|node| graph.weights(node)).any(|&weight| weight != 1.0) {
        return 0.3;
    }
    let nodes = || graph.par_nodes();
    let triples: usize = nodes().map(|n| graph.degree(n) * graph.degree(n).saturating_sub(1) / 2).sum();
    let closed: usize = nodes().map(|node| graph.edges_within(graph.neighbours(node)).len()).sum();
    if 10 * closed < triples { 0.6 } else { 0.5 }
}
