//! The order in which proteins lie in tiles.

use std::cmp::Reverse;

use crate::data::evidence::Evidence;
use crate::data::protein::Protein;

/// A protein's place in [`Order`].
pub type Rank = u32;

/// Proteins from the most often fractionated to the least. Of a pair, the later one is the tile's row, and
/// the work follows the row's non-zero values, so most pairs cost little.
///
/// All proteins that no source names share the last rank, so that they change no feature of the others.
pub struct Order {
    ranks: Vec<Rank>,
    last: Rank,
}

impl Order {
    pub fn new(evidence: &Evidence) -> Self {
        let mut seen = vec![0u32; evidence.proteins.len()];
        for profiles in evidence.fractionations() {
            profiles.proteins.iter().for_each(|&protein| seen[protein.index()] += 1);
        }
        let mut proteins = evidence.named();
        proteins.sort_by_key(|&protein| Reverse(seen[protein.index()]));
        let last = proteins.len() as Rank;
        let mut ranks = vec![last; seen.len()];
        (0..).zip(proteins).for_each(|(rank, protein)| ranks[protein.index()] = rank);
        Self { ranks, last }
    }

    pub fn len(&self) -> usize {
        self.last as usize + 1
    }

    pub fn rank(&self, protein: Protein) -> Rank {
        self.ranks.get(protein.index()).copied().unwrap_or(self.last)
    }
}
