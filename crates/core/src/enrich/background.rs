//! The annotated proteins that complexes are held against.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::ontology::Ontology;
use crate::data::protein::Protein;
use crate::hypergeometric::Hypergeometric;

/// A term is tested when at least this many members have it.
pub const MIN_MEMBERS: usize = 2;

/// The terms of each protein of a background, with all their ancestors.
pub struct Background {
    pub(super) proteins: Vec<Protein>,
    /// For each of `proteins`, positions in `terms`.
    pub(super) annotated: Vec<Vec<u32>>,
    /// Each term's position in the ontology and its number of proteins, the rarest first.
    pub(super) terms: Vec<(u32, usize)>,
    pub(super) tails: Hypergeometric,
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
}
