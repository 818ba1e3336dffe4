//! The annotation of a map's complexes, for `run` and `validate` alike.

mod independent;

use std::cmp::Reverse;
use std::io::{self, Write};

use plexmap_core::data::protein::{Protein, Proteins, distinct};
use plexmap_core::data::reference::{Reference, UNNAMED};
use plexmap_core::enrich::{Enrichment, Hit, Ontology};
use plexmap_core::map::{Complex, Map};
use plexmap_core::sets::graph::Graph;
use plexmap_core::validate::{self, Annotation, Independent};
use plexmap_io::folder::RunFolder;
use plexmap_io::write::complexes::{self, Row};
use plexmap_io::{GeneNames, archive, escape};
use rayon::prelude::*;

pub use self::independent::{Subject, read_independent};
use crate::outputs::{COMPLEXES_TSV, COMPLEXES_TXT, PARTS_TSV, SUPPORT_TSV};

/// A complex without a known name is named after this many of its members.
const NAMING_MEMBERS: usize = 3;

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
    let members: Vec<&[Protein]> = map.groups().map(|complex| &complex.members[..]).collect();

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

    /// Writes the tables of the complexes and their parts, and stores and returns the rows.
    pub fn write(&self, folder: &RunFolder) -> plexmap_io::Result<Vec<Row>> {
        let members = self.map.complexes.iter().map(|complex| &complex.members);
        folder.write(COMPLEXES_TXT, |out| complexes::write_list(out, members, self.proteins))?;
        let (rows, validated) = (self.rows(), self.independent.is_some());
        let (wholes, parts) = rows.split_at(self.map.complexes.len());
        folder.write(COMPLEXES_TSV, |out| complexes::write_table(out, wholes.iter(), validated, false))?;
        folder.write(PARTS_TSV, |out| complexes::write_table(out, parts.iter(), validated, true))?;
        if !self.map.sources.is_empty() {
            folder.write(SUPPORT_TSV, |out| complexes::write_support(out, self.map, &rows))?;
        }
        archive::store(folder, &format!("{rows:?}"), &rows)?;
        Ok(rows)
    }

    /// Writes `complexes.tsv` alone.
    pub fn write_table(&self, out: &mut dyn Write) -> io::Result<()> {
        complexes::write_table(
            out,
            self.rows()[..self.map.complexes.len()].iter(),
            self.independent.is_some(),
            false,
        )
    }

    /// Of the complexes, without their parts.
    pub fn annotations(&self) -> &[Annotation] {
        &self.annotations[..self.map.complexes.len()]
    }

    /// One for each of the map's groups.
    pub fn rows(&self) -> Vec<Row> {
        let Map { complexes, parts, pairs, .. } = self.map;
        let graph = Graph::new(pairs.iter().map(|pair| pair.edge));
        let both: Vec<_> = self.map.groups().zip(&self.annotations).collect();
        let mut rows: Vec<Row> = both
            .into_par_iter()
            .enumerate()
            .map(|(at, (complex, annotation))| self.row(at, complex, annotation, &graph))
            .collect();
        for (at, part) in (complexes.len()..).zip(parts) {
            let parent = part.parent as usize;
            if rows[at].name == rows[parent].name {
                rows[at].name = self.name_by_members(&part.complex);
            }
            (rows[at].parent, rows[at].kind) = (Some(self.id(parent)), Some(part.kind));
        }
        rows
    }

    /// Of a position among the map's groups. The parts of C7 are C7.1, C7.2 and so on.
    fn id(&self, at: usize) -> String {
        let Map { complexes, parts, .. } = self.map;
        let Some(at) = at.checked_sub(complexes.len()) else { return complexes::id(at) };
        let first = parts.partition_point(|other| other.parent < parts[at].parent);
        format!("{}.{}", complexes::id(parts[at].parent as usize), at - first + 1)
    }

    /// Its best supported members, as in `COG1/COG2/COG4 +5`.
    fn name_by_members(&self, Complex { members, support, .. }: &Complex) -> String {
        let mut order: Vec<usize> = (0..members.len()).collect();
        order.sort_by_key(|&at| Reverse(support.get(at).map(|support| support.to_bits())));
        let label = |&at: &usize| {
            self.genes
                .and_then(|genes| genes.of(members[at]).first())
                .map_or(self.proteins.name(members[at]), String::as_str)
        };
        let mut names: Vec<&str> = order.iter().take(NAMING_MEMBERS).map(label).collect();
        names.sort_unstable();
        let more = if members.len() > names.len() {
            format!(" +{}", members.len() - names.len())
        } else {
            String::new()
        };
        names.join("/") + &more
    }

    fn row(&self, at: usize, complex: &Complex, annotation: &Annotation, graph: &Graph) -> Row {
        let names = |members: &[Protein]| members.iter().map(|&p| self.proteins.name(p).into()).collect();
        let flags = [(complex.no_ms_evidence, "no_ms_evidence"), (complex.copied_profile, "copied_profile")];
        let known = annotation.best_match.map(|best| &self.reference.complexes[best.complex]);
        let go = annotation.go.as_ref().zip(self.independent.and_then(|other| other.go.as_ref()));
        let namesake = annotation
            .namesake
            .map(|at| &self.reference.complexes[at])
            .filter(|known| !known.name.starts_with(UNNAMED));
        let shared: Vec<Protein> =
            complex.members.iter().copied().filter(|member| !annotation.added.contains(member)).collect();
        let added = annotation.added.iter().filter(|_| !graph.is_empty());
        Row {
            id: self.id(at),
            name: namesake.map_or_else(|| self.name_by_members(complex), |known| known.name.clone()),
            class: annotation.class,
            parent: None,
            kind: None,
            peripheral: names(&complex.peripheral()),
            added_support: added.map(|&member| graph.mean_between(&[member], &shared)).collect(),
            members: names(&complex.members),
            size: complex.members.len(),
            score: Some(complex.score).filter(|score| !score.is_nan()),
            tier: complex.tier,
            tier_hit_rate: complex.tier_hit_rate,
            member_support: complex.support.clone(),
            inside: complex.inside.map(|other| self.id(other as usize)),
            flags: flags.iter().filter(|flag| flag.0).map(|flag| flag.1.into()).collect(),
            best_match: known.map(|known| known.name.clone()),
            best_match_members: known
                .map(|k| complexes::spaced(&k.members, self.proteins))
                .unwrap_or_default(),
            overlap_score: annotation.best_match.map_or(0.0, |best| best.score as f32),
            overlap_class: annotation.overlap_class,
            novelty: annotation.novelty,
            added_members: names(&annotation.added),
            added_string_support: annotation
                .added_string_support
                .iter()
                .map(|s| s.unwrap_or(f32::NAN))
                .collect(),
            go_terms: go.map(|(found, go)| term_names(found, &go.ontology)).unwrap_or_default(),
            go_p: annotation.go.as_ref().map(|found| found.p),
            go_empirical_p: annotation.go.as_ref().map(|found| found.empirical_p),
            string_score: annotation.string_score,
            min_coelution: annotation.min_coelution,
            apparent_kda: complex.apparent_kda,
            subunit_kda: complex.subunit_kda,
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
    let describe = |hit: &Hit| {
        let term = &ontology.terms[hit.term as usize];
        format!(
            "{} ({}, {} of {} members, {} of {} in the background)",
            term.name, term.id, hit.members, found.members, hit.background, found.background
        )
    };
    found.terms.iter().filter(|hit| hit.is_significant).map(describe).collect::<Vec<_>>().join("; ")
}
