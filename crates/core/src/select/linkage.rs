//! Average linkage on a sparse network, by chains of nearest neighbours. A missing edge counts as zero.

use std::mem::take;

use crate::data::protein::{Edge, Members, Protein};
use crate::sets::graph::Graph;
use crate::sets::sums::SparseSums;

/// Above the largest assemblies known, such as the whole spliceosome.
const LARGEST: usize = 250;

/// The members of every inner node of the trees that link by `view` of each edge.
pub fn nodes(graph: &Graph, view: impl Fn(Edge) -> f32) -> Vec<Members> {
    // A group is named after one of its members. Its links are brought up to date only when they are needed.
    let mut members: Vec<Members> = graph.nodes().map(|protein| vec![protein]).collect();
    let mut group_of: Vec<Protein> = graph.nodes().collect();
    let own_links = |a| graph.links(a).map(|(b, score)| (b, view(Edge::new(a, b, score)))).collect();
    let mut links: Vec<Vec<(Protein, f32)>> = graph.nodes().map(own_links).collect();
    let (mut found, mut chain, mut sums) = (Vec::new(), Vec::<Protein>::new(), SparseSums::new(graph.len()));
    let mut sizes = vec![1; graph.len()];
    let mut open: Vec<Protein> = graph.nodes().collect();
    while let Some(top) = chain.pop().or_else(|| open.pop()) {
        let (size, own) = (sizes[top.index()], &mut links[top.index()]);
        own.iter_mut().for_each(|link| link.0 = group_of[link.0.index()]);
        sums.bar(top);
        sums.add(own);
        own.clear();
        // Groups only grow, so one that is too large now always will be.
        own.extend(sums.iter().filter(|&(other, _)| size + sizes[other.index()] <= LARGEST));
        sums.clear(&[top]);
        let means = own.iter().map(|&(other, sum)| (sum / (size * sizes[other.index()]) as f32, other));
        let Some((_, nearest)) = means.max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1))) else {
            continue;
        };
        // Ties and rounding can lead back to any earlier link, not just the last.
        let Some(at) = chain.iter().rposition(|&link| link == nearest) else {
            chain.extend([top, nearest]);
            continue;
        };
        open.extend(chain.drain(at..));
        let (kept, gone) = if size > sizes[nearest.index()] { (top, nearest) } else { (nearest, top) };
        let (joining, their_links) = (take(&mut members[gone.index()]), take(&mut links[gone.index()]));
        joining.iter().for_each(|&member| group_of[member.index()] = kept);
        links[kept.index()].extend(their_links);
        let merged = &mut members[kept.index()];
        merged.extend(joining);
        merged.sort();
        sizes[kept.index()] = merged.len();
        found.push(merged.clone());
        open.push(kept);
    }
    found
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;
    use crate::data::protein::pairs_of;

    /// Merges the closest two groups, looking at every pair each time.
    fn slow(graph: &Graph) -> Vec<Members> {
        let (mut groups, mut found): (Vec<Members>, _) =
            (graph.nodes().map(|node| vec![node]).collect(), Vec::new());
        loop {
            let mean = |(x, y): (Protein, Protein)| {
                let (x, y) = (&groups[x.index()], &groups[y.index()]);
                let sum: f32 =
                    x.iter().flat_map(|&a| y.iter().filter_map(move |&b| graph.weight(a, b))).sum();
                sum / (x.len() * y.len()) as f32
            };
            let places: Members = Protein::first(groups.len()).collect();
            let best = pairs_of(&places)
                .filter(|&pair| mean(pair) > 0.0)
                .max_by(|&a, &b| mean(a).total_cmp(&mean(b)));
            let Some((x, y)) = best else { return found };
            let joining = groups.remove(y.index());
            groups[x.index()].extend(joining);
            groups[x.index()].sort_unstable();
            found.push(groups[x.index()].clone());
        }
    }

    #[test]
    fn chains_give_the_tree_that_merging_the_closest_groups_gives() {
        for seed in 0..30 {
            let (mut rng, proteins) =
                (Xoshiro256PlusPlus::seed_from_u64(seed), Vec::from_iter(Protein::first(25)));
            let edge =
                |(a, b)| rng.random_bool(0.15).then(|| Edge { a, b, score: rng.random_range(0.01..1.0) });
            let graph = Graph::new(pairs_of(&proteins).filter_map(edge));
            let [fast, slow] =
                [nodes(&graph, |edge| edge.score), slow(&graph)].map(std::collections::BTreeSet::from_iter);
            assert_eq!(fast, slow);
        }
    }
}
