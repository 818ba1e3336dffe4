//! Gene Ontology enrichment (Lugo-Martinez 2019, section 2.6): the one-sided hypergeometric test, judged
//! against random sets of the same size.

mod background;
mod null;
mod ontology;

use rayon::prelude::*;

pub use self::background::Background;
use self::background::MIN_MEMBERS;
pub use self::null::DRAWS;
use self::null::{LEVEL, Null};
pub use self::ontology::{Ontology, Term};
use crate::data::protein::Protein;

/// How many terms are reported for a complex.
pub const TOP: usize = 3;

#[derive(Clone, Debug, PartialEq)]
pub struct Enrichment {
    /// At most [`TOP`], the most enriched first; of equals, the more specific.
    pub terms: Vec<Hit>,
    /// The members in the background, and the size of that.
    pub members: usize,
    pub background: usize,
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
    /// Whether its corrected p-value is at most 0.05.
    pub is_significant: bool,
}

impl Background {
    /// The enrichment of each complex. Members outside the background are left out.
    pub fn test<M: AsRef<[Protein]> + Sync>(&self, complexes: &[M]) -> Vec<Enrichment> {
        let places = |members: &M| -> Vec<usize> {
            members.as_ref().iter().filter_map(|member| self.proteins.binary_search(member).ok()).collect()
        };
        let found: Vec<(usize, Vec<Hit>)> = (complexes.par_iter().map(places))
            .map_init(|| vec![0; self.terms.len()], |counts, set| (set.len(), self.best_terms(&set, counts)))
            .collect();
        let null = Null::new(self, found.iter().map(|(size, _)| *size));
        let judge = |(size, mut terms): (usize, Vec<Hit>)| {
            terms.iter_mut().for_each(|hit| hit.is_significant = null.corrected(size, hit.neg_ln_p) <= LEVEL);
            let best = terms.first().map_or(0.0, |hit| hit.neg_ln_p);
            Enrichment {
                p: null.corrected(size, best),
                empirical_p: null.empirical(size, best),
                terms,
                members: size,
                background: self.proteins.len(),
            }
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
                hits.push(Hit { term, members, background, neg_ln_p, is_significant: false });
            }
        }
        terms().for_each(|term| counts[term] = 0);
        hits.sort_by(|a, b| b.neg_ln_p.total_cmp(&a.neg_ln_p));
        hits.into_iter().filter(|hit| hit.neg_ln_p > 0.0).take(TOP).collect::<Box<[Hit]>>().into()
    }
}
