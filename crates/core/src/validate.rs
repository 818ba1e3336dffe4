//! What a reference and independent evidence say about each complex (Lugo-Martinez 2019, sections 2.6, 3.4).

pub mod coelution;
mod mean;
pub mod releases;
pub mod string;

use rayon::prelude::*;

use self::coelution::Coelution;
use self::string::Links;
use crate::data::protein::{Members, Protein};
use crate::data::reference::KnownComplex;
use crate::enrich::{Background, Enrichment, Ontology};
use crate::evaluate::novelty::{Novelty, OverlapClass, classify};
use crate::sets::overlap::{Index, Overlap};

/// Evidence that the map was not made from. Any part may be absent.
#[derive(Default)]
pub struct Independent {
    pub go: Option<GeneOntology>,
    pub string: Option<Links>,
    pub coelution: Option<Coelution>,
}

pub struct GeneOntology {
    pub ontology: Ontology,
    /// Proteins and positions in the ontology.
    pub annotations: Vec<(Protein, u32)>,
}

#[derive(Clone, Debug, Default)]
pub struct Annotation {
    /// The reference complex with the highest overlap score. One that shares two members or more comes before
    /// one that shares a single member.
    pub best_match: Option<Overlap>,
    pub novelty: Novelty,
    pub overlap_class: OverlapClass,
    /// The members that the best match lacks.
    pub added: Members,
    /// Each added member's mean STRING score with the members that the best match has. Empty without STRING.
    pub added_support: Vec<Option<f32>>,
    pub go: Option<Enrichment>,
    pub string_score: Option<f32>,
    pub min_coelution: Option<f32>,
}

/// `network` is the background of the enrichment: sorted, and holding every member.
pub fn annotate(
    complexes: &[&[Protein]],
    network: &[Protein],
    reference: &[KnownComplex],
    other: &Independent,
) -> Vec<Annotation> {
    let index = Index::new(reference.iter().map(|known| &known.members));
    let describe = |members: &&[Protein]| {
        let key = |o: &Overlap| (o.shared > 1, o.score.to_bits(), std::cmp::Reverse(o.complex));
        let best_match = index.overlaps(members).into_iter().max_by_key(key);
        let (shared, added): (Members, Members) = best_match.map_or_else(Default::default, |best| {
            members.iter().partition(|member| reference[best.complex].members.binary_search(member).is_ok())
        });
        let string = other.string.as_ref();
        let support = |links: &Links| added.iter().map(|&member| links.support(member, &shared)).collect();
        let (novelty, overlap_class) = classify(members, &index);
        Annotation {
            best_match,
            novelty,
            overlap_class,
            added_support: string.map_or_else(Vec::new, support),
            added,
            string_score: string.and_then(|links| links.mean(members)),
            ..Annotation::default()
        }
    };
    let mut annotations: Vec<Annotation> = complexes.par_iter().map(describe).collect();
    if let Some(go) = &other.go {
        let background = Background::new(network, &go.ontology, &go.annotations);
        annotations.iter_mut().zip(background.test(complexes)).for_each(|(a, go)| a.go = Some(go));
    }
    if let Some(coelution) = &other.coelution {
        annotations.iter_mut().zip(coelution.minima(complexes)).for_each(|(a, r)| a.min_coelution = r);
    }
    annotations
}
