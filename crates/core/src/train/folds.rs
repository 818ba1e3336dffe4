//! Folds for cross-validation.
//!
//! Whole complexes cannot be dealt out, since most are chained together by shared proteins. So communities
//! of the positive pairs are, and each protein has one fold. A fold's model trains on pairs with no protein
//! in it, and is tested on pairs with both.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use crate::data::protein::{Edge, Members, Protein};
use crate::sets::graph::Graph;
use crate::train::labels::Labels;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Split {
    #[default]
    Proteins,
    /// The paper's.
    Pairs,
}

impl Split {
    pub fn folds(self) -> usize {
        if self == Self::Proteins { 5 } else { 10 }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Folds {
    split: Split,
    seed: u64,
    of_protein: Vec<Option<u8>>,
}

/// A number in [0, 1) that depends only on its arguments (SplitMix64's finaliser).
pub fn draw(seed: u64, a: Protein, b: Protein) -> f32 {
    let mut bits = (u64::from(a) << 32 | u64::from(b)).wrapping_add(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    for (shift, factor) in [(30, 0xbf58_476d_1ce4_e5b9), (27, 0x94d0_49bb_1331_11eb)] {
        bits = (bits ^ bits >> shift).wrapping_mul(factor);
    }
    (bits >> 40) as f32 / (1 << 24) as f32
}

impl Folds {
    pub fn new(labels: &Labels, split: Split, seed: u64) -> Self {
        let mut groups = communities(labels, seed);
        groups.sort_by_key(|group| (Reverse(group.len()), draw(seed, group[0], 0).to_bits()));
        let (mut of_protein, mut sizes) =
            (vec![None; labels.partners.len()], vec![0; Split::Proteins.folds()]);
        for group in groups {
            let smallest = (0..sizes.len()).min_by_key(|&fold| sizes[fold]).unwrap_or(0);
            sizes[smallest] += group.len();
            group.into_iter().for_each(|protein| of_protein[protein as usize] = Some(smallest as u8));
        }
        Self { split, seed, of_protein }
    }

    pub fn count(&self) -> usize {
        self.split.folds()
    }

    /// The fold of a protein's community.
    pub fn of(&self, protein: Protein) -> Option<usize> {
        self.of_protein[protein as usize].map(usize::from)
    }

    /// The folds whose models do not train on a labelled pair. The two are equal if it is tested there.
    pub fn hiding(&self, a: Protein, b: Protein) -> [usize; 2] {
        match self.split {
            Split::Proteins => [a, b].map(|protein| self.of(protein).unwrap_or(0)),
            Split::Pairs => [(draw(!self.seed, a, b) * self.count() as f32) as usize; 2],
        }
    }

    pub fn testing(&self, a: Protein, b: Protein) -> Option<usize> {
        let [one, other] = self.hiding(a, b);
        (one == other).then_some(one)
    }
}

/// Louvain's local moves (Blondel et al. 2008), which give small communities.
fn communities(labels: &Labels, seed: u64) -> Vec<Members> {
    let weighted = |&(a, b): &(Protein, Protein)| Edge {
        a,
        b,
        score: 1.0 / (labels.fewer_partners(a, b) as f32).sqrt(),
    };
    let graph = Graph::new(labels.positives.iter().map(weighted));
    let strengths: Vec<f32> =
        (0..labels.partners.len() as Protein).map(|p| graph.weights(p).iter().sum()).collect();
    let total: f32 = strengths.iter().sum();
    let mut order = labels.proteins.clone();
    order.sort_by_key(|&protein| draw(seed, protein, 1).to_bits());
    let (mut community, mut volumes): (Vec<usize>, _) = ((0..strengths.len()).collect(), strengths.clone());
    let mut pull = vec![0.0; strengths.len()];
    for _ in 0..10 {
        for &protein in &order {
            let (own, strength) = (community[protein as usize], strengths[protein as usize]);
            volumes[own] -= strength;
            graph.links(protein).for_each(|(other, weight)| pull[community[other as usize]] += weight);
            let gain = |to: usize| pull[to] - strength * volumes[to] / total;
            let nearby = || graph.neighbours(protein).iter().map(|&other| community[other as usize]);
            let best = nearby().fold(own, |best, to| if gain(to) > gain(best) { to } else { best });
            nearby().for_each(|near| pull[near] = 0.0);
            volumes[best] += strength;
            community[protein as usize] = best;
        }
    }
    let mut groups = vec![Vec::new(); strengths.len()];
    labels.proteins.iter().for_each(|&protein| groups[community[protein as usize]].push(protein));
    groups.retain(|group| !group.is_empty());
    groups
}
