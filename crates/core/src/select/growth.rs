//! Greedy growth from each protein's two best pairs, which finds the overlapping groups that a tree cannot hold.

use rayon::prelude::*;

use crate::data::protein::{Members, Protein};
use crate::sets::graph::Graph;
use crate::sets::sums::SparseSums;

/// The partners of each member that may join.
const NEAREST: usize = 40;
/// Larger groups come from the trees.
const LONGEST: usize = 30;
/// Growth ends where the mean score of the next member falls under this share of the first pair's.
const FADED: f32 = 0.2;

/// Every stage of every growth: each step adds the protein with the highest mean score to the group.
pub fn prefixes(graph: &Graph) -> impl ParallelIterator<Item = Members> {
    let nearest: Vec<Vec<(Protein, f32)>> =
        graph.par_nodes().map(|p| graph.strongest_first(p).into_iter().take(NEAREST).collect()).collect();
    let best_pairs = |a: Protein| nearest[a.index()].iter().take(2).map(move |&(b, _)| (a.min(b), a.max(b)));
    let mut seeds: Vec<(Protein, Protein)> = graph.nodes().flat_map(best_pairs).collect();
    seeds.sort_unstable();
    seeds.dedup();
    let grow = move |sums: &mut SparseSums, (a, b)| {
        let (mut members, mut stages) = (Members::new(), Vec::new());
        let least = graph.weight(a, b).unwrap_or(0.0) * FADED;
        let mut next = Some(a);
        while let Some(joining) = next {
            members.insert(members.partition_point(|&member| member < joining), joining);
            sums.bar(joining);
            sums.add(&nearest[joining.index()]);
            next = Some(b);
            if members.len() > 1 {
                stages.push(members.clone());
                let best = sums.iter().reduce(|best, other| if other.1 > best.1 { other } else { best });
                next = best
                    .filter(|best| members.len() < LONGEST && best.1 >= least * members.len() as f32)
                    .map(|best| best.0);
            }
        }
        sums.clear(&members);
        stages
    };
    seeds.into_par_iter().map_init(|| SparseSums::new(graph.len()), grow).flatten_iter()
}
