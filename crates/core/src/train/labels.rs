//! Which pairs are known to belong together, and which not.
//!
//! Positives share a reference complex; negatives are the other pairs of reference proteins.

use rayon::prelude::*;

use crate::data::evidence::Evidence;
use crate::data::protein::{Members, Protein};
use crate::data::reference::{LabelledPair, Reference};
use crate::sets::overlap::{Index, union};

/// Fewer pairs of either kind than this cannot train anything.
const FEWEST: u64 = 5;

#[derive(Debug, thiserror::Error)]
#[error(
    "too little of the reference is in the data to train on: {covered} of its {listed} proteins have evidence, \
     which gives {positives} positive and {negatives} negative pairs, and at least {FEWEST} of each are needed. \
     Check that the reference is of the same organism and kind of identifier (`plexmap check`, --ids)"
)]
pub struct TooFewLabels {
    pub listed: usize,
    pub covered: usize,
    pub positives: u64,
    pub negatives: u64,
}

pub struct Labels<'a> {
    /// Those with evidence and a label.
    pub proteins: Members,
    /// Sorted.
    pub positives: Vec<(Protein, Protein)>,
    pub negatives: u64,
    /// Each protein's number of positive partners.
    pub partners: Vec<u32>,
    labelled: Vec<bool>,
    source: Source<'a>,
}

enum Source<'a> {
    Given(&'a [LabelledPair]),
    /// Every complex, also those over the size cap, whose pairs are neither positive nor negative.
    Derived(Index),
}

impl<'a> Labels<'a> {
    /// Complexes of more than `cap` members give no labels.
    pub fn new(
        reference: &'a Reference,
        evidence: &Evidence,
        cap: Option<usize>,
    ) -> Result<Self, TooFewLabels> {
        let mut labelled = vec![false; evidence.proteins.len()];
        let kept = || {
            reference.complexes.iter().map(|c| &c.members).filter(|m| cap.is_none_or(|cap| m.len() <= cap))
        };
        match &reference.pairs {
            Some(pairs) => {
                pairs.iter().flat_map(|pair| [pair.a, pair.b]).for_each(|p| labelled[p.index()] = true)
            }
            None => kept().flatten().for_each(|&protein| labelled[protein.index()] = true),
        }
        let listed = labelled.iter().filter(|&&is| is).count();
        let proteins: Members = evidence.covered(true).into_iter().filter(|&p| labelled[p.index()]).collect();
        labelled.fill(false);
        proteins.iter().for_each(|&protein| labelled[protein.index()] = true);
        let usable = |&(a, b): &(Protein, Protein)| labelled[a.index()] && labelled[b.index()];
        let distinct_pairs = |complexes: &mut dyn Iterator<Item = &Members>| {
            let index: Vec<&Members> = complexes.collect();
            let by_member = Index::new(&index);
            let later = |&a: &Protein| {
                let partners = union(by_member.complexes_of(a).iter().map(|&at| index[at as usize]));
                partners.into_iter().filter(move |&b| a < b).map(move |b| (a, b))
            };
            proteins.iter().flat_map(later).filter(usable).collect::<Vec<_>>()
        };
        let (positives, negatives, source): (Vec<_>, u64, _) = match &reference.pairs {
            Some(pairs) => {
                let with = |label| {
                    pairs.iter().filter(move |p| p.positive == label).map(|p| (p.a, p.b)).filter(usable)
                };
                (with(true).collect(), with(false).count() as u64, Source::Given(pairs))
            }
            None => {
                let all = || reference.complexes.iter().map(|complex| &complex.members);
                let negatives = pair_count(proteins.len()) - distinct_pairs(&mut all()).len() as u64;
                (distinct_pairs(&mut kept()), negatives, Source::Derived(Index::new(all())))
            }
        };
        if (positives.len() as u64).min(negatives) < FEWEST {
            return Err(TooFewLabels {
                listed,
                covered: proteins.len(),
                positives: positives.len() as u64,
                negatives,
            });
        }
        let mut partners = vec![0; labelled.len()];
        positives.iter().flat_map(|&(a, b)| [a, b]).for_each(|protein| partners[protein.index()] += 1);
        Ok(Self { proteins, positives, negatives, partners, labelled, source })
    }

    /// `a < b`.
    pub fn of(&self, a: Protein, b: Protein) -> Option<bool> {
        if [a, b].iter().any(|&protein| self.labelled.get(protein.index()) != Some(&true)) {
            return None;
        }
        match &self.source {
            Source::Given(pairs) => {
                pairs.binary_search_by_key(&(a, b), |p| (p.a, p.b)).ok().map(|at| pairs[at].positive)
            }
            Source::Derived(index) if !index.joins(a, b) => Some(false),
            Source::Derived(_) => self.positives.binary_search(&(a, b)).ok().map(|_| true),
        }
    }

    /// Whether every pair of [`Self::proteins`] has a label.
    pub fn are_complete(&self) -> bool {
        self.positives.len() as u64 + self.negatives == pair_count(self.proteins.len())
    }

    /// The negatives that `keep` picks, sorted. They are too many to list first.
    pub fn negatives_where(&self, keep: impl Fn(Protein, Protein) -> bool + Sync) -> Vec<(Protein, Protein)> {
        match &self.source {
            Source::Given(pairs) => {
                (pairs.par_iter().filter(|pair| !pair.positive).map(|pair| (pair.a, pair.b)))
                    .filter(|&(a, b)| self.labelled[a.index()] && self.labelled[b.index()] && keep(a, b))
                    .collect()
            }
            Source::Derived(index) => (self.proteins.par_iter().enumerate())
                .flat_map_iter(|(at, &a)| self.proteins[at + 1..].iter().map(move |&b| (a, b)))
                .filter(|&(a, b)| keep(a, b) && !index.joins(a, b))
                .collect(),
        }
    }

    /// The partners of whichever of the two has fewer: about the size of the complex that they share.
    pub fn fewer_partners(&self, a: Protein, b: Protein) -> u32 {
        self.partners[a.index()].min(self.partners[b.index()])
    }
}

pub fn pair_count(proteins: usize) -> u64 {
    proteins as u64 * (proteins as u64).saturating_sub(1) / 2
}
