//! Gene Ontology enrichment (Lugo-Martinez 2019, section 2.6): the one-sided hypergeometric test, judged
//! against random sets of the same size.

mod null;
mod ontology;

use std::cmp::Reverse;

use rayon::prelude::*;

pub use self::null::DRAWS;
use self::null::Null;
pub use self::ontology::{Ontology, Term};
use crate::data::protein::Protein;
use crate::hypergeometric::Hypergeometric;

/// How many terms are reported for a complex.
pub const TOP: usize = 3;

/// A term is tested when at least this many members have it.
const MIN_MEMBERS: usize = 2;

#[derive(Clone, Debug, PartialEq)]
pub struct Enrichment {
    /// At most [`TOP`], the most enriched first; of equals, the more specific.
    pub terms: Vec<Hit>,
    /// The best term's p-value, corrected for the overlapping terms tested, in the manner of g:SCS.
    pub p: f64,
    /// The share of random sets that are at least as enriched, from 1/[`DRAWS`] to 1.
    pub empirical_p: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// A position in [`Ontology::terms`].
    pub term: u32,
    /// The members that have the term.
    pub members: usize,
    /// The proteins of the background that have it.
    pub background: usize,
    /// −ln of the uncorrected p-value.
    pub neg_ln_p: f64,
}

/// The terms of each protein of a background, with all their ancestors.
pub struct Background {
    proteins: Vec<Protein>,
    /// For each of `proteins`, positions in `terms`.
    annotated: Vec<Vec<u32>>,
    /// Each term's position in the ontology and its number of proteins, the rarest first.
    terms: Vec<(u32, usize)>,
    tails: Hypergeometric,
}

impl Background {
    /// `proteins` is sorted and distinct; those without an annotation count too. `annotations` pairs a protein
    /// with a position in the ontology.
    pub fn new(proteins: &[Protein], ontology: &Ontology, annotations: &[(Protein, u32)]) -> Self {
        let mut direct = vec![Vec::new(); proteins.len()];
        for (protein, term) in annotations {
            proteins.binary_search(protein).into_iter().for_each(|at| direct[at].push(*term));
        }
        let mut annotated: Vec<Vec<u32>> = direct.par_iter().map(|terms| ontology.lineage(terms)).collect();
        let mut sizes = vec![0; ontology.terms.len()];
        annotated.iter().flatten().for_each(|&term| sizes[term as usize] += 1);
        let mut terms: Vec<(u32, usize)> = (0..).zip(sizes).filter(|term| term.1 >= MIN_MEMBERS).collect();
        terms.par_sort_by_cached_key(|&(term, size)| {
            (size, Reverse(ontology.lineage(&[term]).len()), &ontology.terms[term as usize].id)
        });
        let mut places = vec![None; ontology.terms.len()];
        (0..).zip(&terms).for_each(|(place, term)| places[term.0 as usize] = Some(place));
        for list in &mut annotated {
            *list = list.iter().filter_map(|&term| places[term as usize]).collect();
        }
        Self { proteins: proteins.to_vec(), annotated, terms, tails: Hypergeometric::new(proteins.len()) }
    }

    /// The enrichment of each complex. Members outside the background are left out.
    pub fn test<M: AsRef<[Protein]> + Sync>(&self, complexes: &[M]) -> Vec<Enrichment> {
        let places = |members: &M| -> Vec<usize> {
            members.as_ref().iter().filter_map(|member| self.proteins.binary_search(member).ok()).collect()
        };
        let found: Vec<(usize, Vec<Hit>)> = (complexes.par_iter().map(places))
            .map_init(|| vec![0; self.terms.len()], |counts, set| (set.len(), self.best_terms(&set, counts)))
            .collect();
        let null = Null::new(self, found.iter().map(|(size, _)| *size));
        let judge = |(size, terms): (usize, Vec<Hit>)| {
            let best = terms.first().map_or(0.0, |hit| hit.neg_ln_p);
            Enrichment { p: null.corrected(size, best), empirical_p: null.empirical(size, best), terms }
        };
        found.into_iter().map(judge).collect()
    }

    /// `counts` is all zero before and after.
    fn best_terms(&self, set: &[usize], counts: &mut [usize]) -> Vec<Hit> {
        let terms = || set.iter().flat_map(|&at| &self.annotated[at]).map(|&term| term as usize);
        let mut shared = Vec::new();
        for term in terms() {
            counts[term] += 1;
            if counts[term] == MIN_MEMBERS {
                shared.push(term);
            }
        }
        shared.sort_unstable();
        // A term cannot be among the best once `TOP` rarer ones have as many members.
        let (mut hits, mut most) = (Vec::new(), [0; TOP]);
        for at in shared {
            let ((term, background), members) = (self.terms[at], counts[at]);
            if members > most[0] {
                most[0] = members;
                most.sort_unstable();
                let neg_ln_p = self.tails.neg_ln_tail(members, set.len(), background);
                hits.push(Hit { term, members, background, neg_ln_p });
            }
        }
        terms().for_each(|term| counts[term] = 0);
        hits.sort_by(|a, b| b.neg_ln_p.total_cmp(&a.neg_ln_p));
        hits.into_iter().filter(|hit| hit.neg_ln_p > 0.0).take(TOP).collect::<Box<[Hit]>>().into()
    }
}
