//! What simulated curators know of the planted complexes: a reference, an ontology and a table of links.

use std::collections::BTreeMap;

use rand::RngExt;

use super::cell::{COMPARTMENTS, Cell};
use super::random::Random;
use crate::data::protein::{Edge, Members, pairs_of};
use crate::data::reference::{KnownComplex, Reference};

/// A term of a simulated ontology.
#[derive(Clone, Debug)]
pub struct Term {
    pub name: String,
    /// The position of a broader term. The root has none.
    pub parent: Option<usize>,
    /// Those annotated to this very term.
    pub proteins: Members,
}

/// The reference, the planted complexes that it knows, and those that it does not.
pub fn curate(cell: &Cell, rng: &mut Random) -> (Reference, Vec<Members>, Vec<Members>) {
    let (mut reference, mut known, mut hidden) = (Reference::default(), Vec::new(), Vec::new());
    for (at, planted) in cell.complexes.iter().enumerate() {
        let mut members = planted.members.clone();
        if at % 2 == 1 {
            hidden.push(members);
            continue;
        }
        known.push(members.clone());
        if members.len() > 3 && rng.random_bool(0.3) {
            members.remove(rng.random_range(0..members.len()));
        }
        reference
            .complexes
            .push(KnownComplex { name: format!("Simulated complex {}", known.len()), members });
    }
    reference.complexes.sort_by(|a, b| a.members.cmp(&b.members));
    (reference, known, hidden)
}

/// A root, a broad term for each compartment, and below those a narrow term for most complexes.
pub fn terms(cell: &Cell, rng: &mut Random) -> Vec<Term> {
    let mut terms = vec![Term { name: "simulated process".into(), parent: None, proteins: Vec::new() }];
    for (at, compartment) in COMPARTMENTS.iter().enumerate() {
        let inside = cell.proteins().filter(|&protein| cell.compartment[protein.index()] == at);
        terms.push(Term {
            name: format!("simulated process of the {}", compartment.to_lowercase()),
            parent: Some(0),
            proteins: inside.filter(|_| rng.random_bool(0.7)).collect(),
        });
    }
    for planted in &cell.complexes {
        if rng.random_bool(0.75) {
            let mut proteins = planted.members.clone();
            proteins.retain(|_| rng.random_bool(0.8));
            proteins.extend((0..rng.random_range(1..8)).map(|_| cell.random_protein(rng)));
            proteins.sort_unstable();
            proteins.dedup();
            let name = format!("simulated pathway {}", terms.len() - COMPARTMENTS.len());
            terms.push(Term { name, parent: Some(1 + planted.compartment), proteins });
        }
    }
    terms
}

/// Half of the true pairs, among twice as many weak random links as there are proteins.
pub fn links(cell: &Cell, rng: &mut Random) -> Vec<Edge> {
    let mut links = BTreeMap::new();
    for _ in 0..2 * cell.proteins().len() {
        let (a, b) = (cell.random_protein(rng), cell.random_protein(rng));
        if a != b {
            links.insert((a.min(b), a.max(b)), rng.random_range(0.15..0.5));
        }
    }
    for pair in cell.complexes.iter().flat_map(|planted| pairs_of(&planted.members)) {
        if rng.random_bool(0.5) {
            links.insert(pair, rng.random_range(0.3..0.99));
        }
    }
    links.into_iter().map(|((a, b), score)| Edge { a, b, score }).collect()
}
