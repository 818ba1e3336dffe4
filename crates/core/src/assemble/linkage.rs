//! Average linkage on a sparse network, by chains of nearest neighbours. A missing edge counts as zero.

use rustc_hash::FxHashMap;

use super::LARGEST;
use crate::protein::{Edge, Members};

/// The members of every inner node of the trees.
pub fn nodes(proteins: usize, edges: impl Iterator<Item = Edge>) -> Vec<Members> {
    let mut members: Vec<Members> = (0..proteins as u32).map(|protein| vec![protein]).collect();
    let mut sums: Vec<FxHashMap<u32, f32>> = vec![FxHashMap::default(); proteins];
    for Edge { a, b, score } in edges {
        sums[a as usize].insert(b, score);
        sums[b as usize].insert(a, score);
    }
    let (mut found, mut chain) = (Vec::new(), Vec::<u32>::new());
    let mut sizes = vec![1; proteins];
    let mut open: Vec<u32> = (0..proteins as u32).collect();
    while let Some(top) = chain.pop().or_else(|| open.pop()) {
        let size = sizes[top as usize];
        let mean = |(&other, &sum): (&u32, &f32)| (sum / (size * sizes[other as usize]) as f32, other);
        let allowed =
            sums[top as usize].iter().filter(|(other, _)| size + sizes[**other as usize] <= LARGEST);
        let Some((_, nearest)) = allowed.map(mean).max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)))
        else {
            continue;
        };
        // Ties and rounding can lead back to any earlier link, not just the last.
        let Some(at) = chain.iter().rposition(|&link| link == nearest) else {
            chain.extend([top, nearest]);
            continue;
        };
        open.extend(chain.drain(at..));
        let (kept, gone) = if sums[top as usize].len() > sums[nearest as usize].len() {
            (top, nearest)
        } else {
            (nearest, top)
        };
        for (other, sum) in std::mem::take(&mut sums[gone as usize]) {
            sums[other as usize].remove(&gone);
            if other != kept {
                *sums[other as usize].entry(kept).or_default() += sum;
                *sums[kept as usize].entry(other).or_default() += sum;
            }
        }
        let joining = std::mem::take(&mut members[gone as usize]);
        let merged = &mut members[kept as usize];
        merged.extend(joining);
        merged.sort_unstable();
        sizes[kept as usize] = merged.len();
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
    use crate::graph::Graph;
    use crate::protein::pairs_of;

    /// Merges the closest two groups, looking at every pair each time.
    fn slow(graph: &Graph) -> Vec<Members> {
        let (mut groups, mut found): (Vec<Members>, _) =
            (graph.nodes().map(|node| vec![node]).collect(), Vec::new());
        loop {
            let mean = |(x, y): (u32, u32)| {
                let (x, y) = (&groups[x as usize], &groups[y as usize]);
                let sum: f32 =
                    x.iter().flat_map(|&a| y.iter().filter_map(move |&b| graph.weight(a, b))).sum();
                sum / (x.len() * y.len()) as f32
            };
            let places: Vec<u32> = (0..groups.len() as u32).collect();
            let best = pairs_of(&places)
                .filter(|&pair| mean(pair) > 0.0)
                .max_by(|&a, &b| mean(a).total_cmp(&mean(b)));
            let Some((x, y)) = best else { return found };
            let joining = groups.remove(y as usize);
            groups[x as usize].extend(joining);
            groups[x as usize].sort_unstable();
            found.push(groups[x as usize].clone());
        }
    }

    #[test]
    fn chains_give_the_tree_that_merging_the_closest_groups_gives() {
        for seed in 0..30 {
            let (mut rng, proteins) = (Xoshiro256PlusPlus::seed_from_u64(seed), Vec::from_iter(0..25));
            let edge =
                |(a, b)| rng.random_bool(0.15).then(|| Edge { a, b, score: rng.random_range(0.01..1.0) });
            let graph = Graph::new(pairs_of(&proteins).filter_map(edge));
            let [fast, slow] =
                [nodes(graph.len(), graph.edges()), slow(&graph)].map(std::collections::BTreeSet::from_iter);
            assert_eq!(fast, slow);
        }
    }
}
