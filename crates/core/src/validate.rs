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
use crate::evaluate::novelty::{Class, Novelty, OverlapClass, classify};
use crate::sets::overlap::{Index, Overlap};

/// A match is close from this overlap score, and from this share of the best one's.
const NAMING_OVERLAP: f64 = 0.5;
const NEARLY_BEST: f64 = 0.75;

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
    /// Of the reference complexes that share two members or more, the one with the highest overlap score; of
    /// equals, the one with the plainest name.
    pub best_match: Option<Overlap>,
    /// The reference complex that it may be named after: of the close matches, the one that it holds most nearly whole.
    pub namesake: Option<usize>,
    /// Absent if there is no reference.
    pub class: Option<Class>,
    pub novelty: Novelty,
    pub overlap_class: OverlapClass,
    /// The members that the best match lacks.
    pub added: Members,
    /// Each added member's mean STRING score with the members that the best match has. Empty without STRING.
    pub added_string_support: Vec<Option<f32>>,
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
        let key = |o: &Overlap| (o.score.to_bits(), std::cmp::Reverse(reference[o.complex].plainness()));
        let overlaps = Vec::from_iter(index.overlaps(members).into_iter().filter(|o| o.shared > 1));
        let best_match = overlaps.iter().copied().max_by_key(key);
        let least = best_match.map_or(0.0, |best| (NEARLY_BEST * best.score).max(NAMING_OVERLAP));
        let held = |o: &Overlap| (o.shared as f32 / index.size(o.complex) as f32).to_bits();
        let namesake = overlaps.iter().filter(|o| o.score >= least).max_by_key(|o| (held(o), key(o)));
        let (shared, added): (Members, Members) = best_match.map_or_else(Default::default, |best| {
            members.iter().partition(|member| reference[best.complex].members.binary_search(member).is_ok())
        });
        let string = other.string.as_ref();
        let support = |links: &Links| added.iter().map(|&member| links.support(member, &shared)).collect();
        let (novelty, overlap_class) = classify(members, &index);
        Annotation {
            best_match,
            namesake: namesake.map(|o| o.complex),
            class: (!reference.is_empty()).then(|| Class::of(members, &index)),
            novelty,
            overlap_class,
            added_string_support: string.map_or_else(Vec::new, support),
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
