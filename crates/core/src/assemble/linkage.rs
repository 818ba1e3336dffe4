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
