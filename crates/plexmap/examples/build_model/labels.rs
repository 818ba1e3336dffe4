//! The known complexes to learn from: Complex Portal's, and those of the Gene Ontology.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use plexmap_core::data::protein::{Members, Protein};
use plexmap_core::data::reference::{KnownComplex, Reference};
use plexmap_io::Loaded;
use plexmap_io::validation::{gaf, obo};

const PROTEIN_CONTAINING_COMPLEX: &str = "GO:0032991";
/// A term with more children or members than these is a class of complexes, such as all ubiquitin ligases.
const MOST_CHILDREN: usize = 3;
const MOST_MEMBERS: usize = 70;

/// Without the proteins of `hidden`.
pub fn reference(
    loaded: &Loaded,
    ontology: &Path,
    annotations: &Path,
    hidden: &[Protein],
) -> Result<Reference> {
    let (obo, resolver) = (obo::read(ontology)?, loaded.resolver());
    let root = obo.positions.get(PROTEIN_CONTAINING_COMPLEX).context("the ontology has no complexes")?;
    let mut terms = BTreeMap::<u32, Members>::new();
    for (protein, term) in gaf::read(annotations, &obo, &["IEA".into()], |name| resolver.find(name))?.pairs {
        terms.entry(term).or_default().push(protein);
    }
    let children =
        |term: u32| obo.ontology.terms.iter().filter(|other| other.parents.contains(&term)).count();
    terms.retain(|term, members| {
        members.len() <= MOST_MEMBERS
            && obo.ontology.lineage(&[*term]).contains(root)
            && children(*term) <= MOST_CHILDREN
    });
    let curated = loaded.reference.complexes.iter().map(|complex| complex.members.clone());
    let mut sets =
        among(curated.chain(terms.into_values()), |protein| hidden.binary_search(protein).is_err());
    sets.retain(|members| members.len() > 1);
    Ok(reference_of(sets))
}

/// The distinct complexes with only the members that are `kept`. One that is left alone shows what a protein
/// without partners looks like.
pub fn among(complexes: impl Iterator<Item = Members>, kept: impl Fn(&Protein) -> bool) -> Vec<Members> {
    let mut sets: Vec<Members> =
        complexes.map(|members| members.into_iter().filter(&kept).collect()).collect();
    sets.retain(|members| !members.is_empty());
    sets.sort_unstable();
    sets.dedup();
    sets
}

pub fn reference_of(sets: Vec<Members>) -> Reference {
    Reference {
        complexes: sets.into_iter().map(|members| KnownComplex { name: String::new(), members }).collect(),
        pairs: None,
    }
}
