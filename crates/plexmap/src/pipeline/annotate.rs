//! The annotation of a map's complexes, for `run` and `validate` alike.

mod independent;

use std::io::{self, Write};

use plexmap_core::data::protein::{Protein, Proteins, distinct};
use plexmap_core::data::reference::Reference;
use plexmap_core::enrich::{Enrichment, Ontology};
use plexmap_core::map::{Complex, Map};
use plexmap_core::validate::{self, Annotation, Independent};
use plexmap_io::folder::RunFolder;
use plexmap_io::write::complexes::{self, Row};
use plexmap_io::{GeneNames, archive, escape};

pub use self::independent::{Subject, read_independent};
use crate::outputs::{COMPLEXES_TSV, COMPLEXES_TXT};

/// A map, with what the reference and any independent evidence say about each complex.
pub struct Annotated<'a> {
    map: &'a Map,
    proteins: &'a Proteins,
    reference: &'a Reference,
    independent: Option<&'a Independent>,
    annotations: Vec<Annotation>,
    genes: Option<&'a GeneNames>,
}

/// The background of GO enrichment is every protein of the map's pairs and complexes.
pub fn annotate<'a>(
    map: &'a Map,
    proteins: &'a Proteins,
    reference: &'a Reference,
    independent: Option<&'a Independent>,
) -> Annotated<'a> {
    let members: Vec<&[Protein]> = map.complexes.iter().map(|complex| &complex.members[..]).collect();

    let paired = map.pairs.iter().flat_map(|pair| [pair.edge.a, pair.edge.b]);
    let network = distinct(paired.chain(members.iter().copied().flatten().copied()));
    let none = Independent::default();
    let annotations =
        validate::annotate(&members, &network, &reference.complexes, independent.unwrap_or(&none));
    Annotated { map, proteins, reference, independent, annotations, genes: None }
}

impl<'a> Annotated<'a> {
    pub fn with_genes(self, genes: &'a GeneNames) -> Self {
        Self { genes: Some(genes).filter(|genes| !genes.is_empty()), ..self }
    }

    /// Writes `complexes.txt` and `complexes.tsv`, and stores and returns the rows.
    pub fn write(&self, folder: &RunFolder) -> plexmap_io::Result<Vec<Row>> {
        let members = self.map.complexes.iter().map(|complex| &complex.members);
        folder.write(COMPLEXES_TXT, |out| complexes::write_list(out, members, self.proteins))?;
        let rows: Vec<Row> = self.rows().collect();
        folder.write(COMPLEXES_TSV, |out| {
            complexes::write_table(out, rows.iter().cloned(), self.independent.is_some())
        })?;
        archive::store(folder, &format!("{rows:?}"), &rows)?;
        Ok(rows)
    }

    pub fn write_table(&self, out: &mut dyn Write) -> io::Result<()> {
        complexes::write_table(out, self.rows(), self.independent.is_some())
    }

    pub fn annotations(&self) -> &[Annotation] {
        &self.annotations
    }

    /// The rows of `complexes.tsv`, made as they are asked for.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row> + '_ {
        let both = self.map.complexes.iter().zip(&self.annotations);
        both.enumerate().map(|(at, (complex, annotation))| self.row(at, complex, annotation))
    }

    fn row(&self, at: usize, complex: &Complex, annotation: &Annotation) -> Row {
        let names = |members: &[Protein]| members.iter().map(|&p| self.proteins.name(p).into()).collect();
        let flags = [(complex.no_ms_evidence, "no_ms_evidence"), (complex.copied_profile, "copied_profile")];
        let known = annotation.best_match.map(|best| &self.reference.complexes[best.complex]);
        let go = annotation.go.as_ref().zip(self.independent.and_then(|other| other.go.as_ref()));
        Row {
            id: complexes::id(at),
            members: names(&complex.members),
            size: complex.members.len(),
            score: Some(complex.score).filter(|score| !score.is_nan()),
            tier: complex.tier,
            tier_hit_rate: complex.tier_hit_rate,
            member_support: complex.support.clone(),
            inside: complex.inside.map(|other| complexes::id(other as usize)),
            flags: flags.iter().filter(|flag| flag.0).map(|flag| flag.1.into()).collect(),
            best_match: known.map(|known| known.name.clone()),
            best_match_members: known
                .map(|k| complexes::spaced(&k.members, self.proteins))
                .unwrap_or_default(),
            overlap_score: annotation.best_match.map_or(0.0, |best| best.score as f32),
            overlap_class: annotation.overlap_class,
            novelty: annotation.novelty,
            added_members: names(&annotation.added),
            added_string_support: annotation.added_support.iter().map(|s| s.unwrap_or(f32::NAN)).collect(),
            go_terms: go.map(|(found, go)| term_names(found, &go.ontology)).unwrap_or_default(),
            go_p: annotation.go.as_ref().map(|found| found.p),
            go_empirical_p: annotation.go.as_ref().map(|found| found.empirical_p),
            string_score: annotation.string_score,
            min_coelution: annotation.min_coelution,
            member_genes: complex.members.iter().filter_map(|&member| self.gene(member)).collect(),
        }
    }

    /// A protein without a gene keeps its place in the list by its own name.
    fn gene(&self, protein: Protein) -> Option<String> {
        let gene = self.genes?.escaped(protein);
        Some(if gene.is_empty() { escape::name(self.proteins.name(protein)).into() } else { gene })
    }
}

fn term_names(found: &Enrichment, ontology: &Ontology) -> String {
    let terms = found.terms.iter().map(|hit| &ontology.terms[hit.term as usize]);
    terms.map(|term| format!("{} ({})", term.name, term.id)).collect::<Vec<_>>().join("; ")
}
