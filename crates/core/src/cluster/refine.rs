//! Algorithm 2 of Lugo-Martinez 2019: grow each clique in the network of a lower threshold.
//!
//! The paper leaves the order of additions open. Here the candidate whose weakest link to the members is
//! strongest goes first, ties by name.

use rayon::prelude::*;

use super::{Cluster, ranked};
use crate::data::protein::Protein;
use crate::sets::graph::Graph;

/// The paper's t − t'.
pub const RELAXATION: f32 = 0.02;

/// Grows each of `cliques` to a maximal clique of `relaxed`. Those that become the same are listed once.
pub fn refine(cliques: &[Cluster], relaxed: &Graph) -> Vec<Cluster> {
    ranked(cliques.par_iter().map(|clique| grow(clique.clone(), relaxed)).collect())
}

fn grow(mut clique: Cluster, graph: &Graph) -> Cluster {
    let Some(&sparsest) = clique.members.iter().min_by_key(|&&member| graph.degree(member)) else {
        return clique;
    };
    let mut candidates: Vec<(Protein, f32)> =
        graph.links(sparsest).filter(|(other, _)| clique.members.binary_search(other).is_err()).collect();
    let keep_linked = |candidates: &mut Vec<(Protein, f32)>, member: Protein| {
        candidates.retain_mut(|(candidate, weakest)| {
            graph.weight(member, *candidate).inspect(|&weight| *weakest = weakest.min(weight)).is_some()
        });
    };
    for &member in &clique.members {
        keep_linked(&mut candidates, member);
    }
    while let Some(&(best, link)) = candidates.iter().max_by(|a, b| a.1.total_cmp(&b.1).then(b.0.cmp(&a.0))) {
        clique.members.push(best);
        clique.score = clique.score.min(link);
        keep_linked(&mut candidates, best);
    }
    clique.members.sort_unstable();
    clique
}
