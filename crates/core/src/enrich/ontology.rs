//! Terms, and the broader terms that each implies.

use rustc_hash::FxHashSet;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ontology {
    pub terms: Vec<Term>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Term {
    pub id: String,
    pub name: String,
    /// Positions of the terms that it is a kind of, or a part of.
    pub parents: Vec<u32>,
}

impl Ontology {
    /// `terms` and all their ancestors, each once.
    pub fn lineage(&self, terms: &[u32]) -> Vec<u32> {
        let mut seen = FxHashSet::default();
        let mut lineage: Vec<u32> = terms.iter().copied().filter(|&term| seen.insert(term)).collect();
        let mut next = 0;
        while let Some(&term) = lineage.get(next) {
            lineage.extend(self.terms[term as usize].parents.iter().filter(|&&parent| seen.insert(parent)));
            next += 1;
        }
        lineage
    }
}
