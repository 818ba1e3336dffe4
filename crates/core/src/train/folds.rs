//! Folds for cross-validation.
//!
//! Whole complexes cannot be dealt out, since most are chained together by shared proteins. So communities
//! of the positive pairs are, and each protein has one fold. A fold's model trains on pairs with no protein
//! in it, and is tested on pairs with both.

use std::cmp::Reverse;

use crate::data::protein::{Edge, Members, Protein};
use crate::draw::{Draws, Purpose};
use crate::method::Split;
use crate::sets::graph::Graph;
use crate::train::labels::Labels;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Fold(pub u8);

impl Fold {
    /// The first `count`.
    pub fn first(count: usize) -> Vec<Self> {
        (0..count as u8).map(Self).collect()
    }

    pub fn index(self) -> usize {
        self.0.into()
    }
}

#[derive(Clone, Debug)]
pub struct Folds {
    pub split: Split,
    pub draws: Draws,
    /// The fold of each labelled protein's community, also if the split is over pairs.
    pub of_protein: Vec<Option<Fold>>,
}

impl Folds {
    pub fn new(labels: &Labels, split: Split, draws: Draws) -> Self {
        let mut groups = communities(labels, &draws);
        groups.sort_by_key(|group| (Reverse(group.len()), draws.order(Purpose::FoldOrder, group[0])));
        let (mut of_protein, mut sizes) =
            (vec![None; labels.partners.len()], vec![0; Split::Proteins.folds()]);
        for group in groups {
            let smallest = (0..sizes.len()).min_by_key(|&fold| sizes[fold]).unwrap_or(0);
            sizes[smallest] += group.len();
            group.into_iter().for_each(|protein| of_protein[protein.index()] = Some(Fold(smallest as u8)));
        }
        Self { split, draws, of_protein }
    }

    pub fn count(&self) -> usize {
        self.split.folds()
    }

    pub fn all(&self) -> Vec<Fold> {
        Fold::first(self.count())
    }

    pub fn of(&self, protein: Protein) -> Option<Fold> {
        *self.of_protein.get(protein.index())?
    }

    /// The folds whose models do not train on a labelled pair. The two are equal if it is tested there.
    pub fn hiding(&self, a: Protein, b: Protein) -> [Fold; 2] {
        match self.split {
            Split::Proteins => [a, b].map(|protein| self.of(protein).unwrap_or_default()),
            Split::Pairs => [Fold(self.draws.deal(a, b, self.count()) as u8); 2],
        }
    }

    pub fn testing(&self, a: Protein, b: Protein) -> Option<Fold> {
        let [one, other] = self.hiding(a, b);
        (one == other).then_some(one)
    }
}

/// Louvain's local moves (Blondel et al. 2008), which give small communities.
fn communities(labels: &Labels, draws: &Draws) -> Vec<Members> {
    let weighted = |&(a, b): &(Protein, Protein)| Edge {
        a,
        b,
        score: 1.0 / (labels.fewer_partners(a, b) as f32).sqrt(),
    };
    let graph = Graph::new(labels.positives.iter().map(weighted));
    let strengths: Vec<f32> =
        Protein::first(labels.partners.len()).map(|p| graph.weights(p).iter().sum()).collect();
    let total: f32 = strengths.iter().sum();
    let mut order = labels.proteins.clone();
    order.sort_by_key(|&protein| draws.order(Purpose::CommunityOrder, protein));
    let (mut community, mut volumes): (Vec<usize>, _) = ((0..strengths.len()).collect(), strengths.clone());
    let mut links = vec![0.0; strengths.len()];
    for _ in 0..10 {
        for &protein in &order {
            let (own, strength) = (community[protein.index()], strengths[protein.index()]);
            volumes[own] -= strength;
            graph.links(protein).for_each(|(other, weight)| links[community[other.index()]] += weight);
            let gain = |to: usize| links[to] - strength * volumes[to] / total;
            let nearby = || graph.neighbours(protein).iter().map(|&other| community[other.index()]);
            let best = nearby().fold(own, |best, to| if gain(to) > gain(best) { to } else { best });
            nearby().for_each(|near| links[near] = 0.0);
            volumes[best] += strength;
            community[protein.index()] = best;
        }
    }
    let mut groups = vec![Vec::new(); strengths.len()];
    labels.proteins.iter().for_each(|&protein| groups[community[protein.index()]].push(protein));
    groups.retain(|group| !group.is_empty());
    groups
}
