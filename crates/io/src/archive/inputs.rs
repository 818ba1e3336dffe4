//! The records of a run's evidence, reference and identifiers.

use std::collections::BTreeMap;

use plexmap_core::data::protein::{Edge, Protein, Proteins};
use plexmap_core::data::{evidence, reference};
use plexmap_core::peaks::calibration;
use serde::{Deserialize, Serialize};

use super::record::{Open, Packed, Save, convert, records};
use crate::{Loaded, Masses, identifiers, summary};

records! {
    struct Inputs for Loaded {
        evidence: Evidence,
        reference: Reference,
        listed: Vec<KnownComplex>,
        conditions: Vec<String>,
        masses: Masses,
        standards: Vec<Standard>,
        identifiers: Identifiers,
        reports: Vec<Report>,
        #[serde(default)]
        genes: GeneNames,
    };
    struct Evidence for evidence::Evidence {
        proteins: Names,
        apms: Vec<Screen>,
        cfms: Vec<Study>,
        expression: Vec<Study>,
        location_profiles: Vec<Study>,
        locations: Vec<Locations>,
        pairs: Vec<PairScores>,
    };
    struct Screen for evidence::Purifications {
        name: String,
        quantity: Quantity,
        baits: Packed<u32>,
        observations: Observations,
        score_names: Vec<String>,
        scores: Packed<f32>,
        listed_runs_only: bool,
        #[serde(default)]
        controls: Controls,
    };
    enum Quantity for evidence::Quantity { Presence, Counts, Intensities };
    struct Study for evidence::Study { name: String, experiments: Vec<Profiles> };
    struct Profiles for evidence::Profiles {
        name: String,
        columns: Vec<String>,
        proteins: Packed<u32>,
        values: Packed<f32>,
        counts: bool,
        condition: Option<String>,
        batch: Option<String>,
    };
    struct Locations for evidence::Locations { name: String, compartments: Vec<String>, sets: Vec<LocationSet> };
    struct PairScores for evidence::PairScores { name: String, edges: Edges, error_rates: bool };
    struct Reference for reference::Reference { complexes: Vec<KnownComplex>, pairs: Option<LabelledPairs> };
    struct KnownComplex for reference::KnownComplex { name: String, members: Vec<u32> };
    struct Standard for calibration::Standard { line: u64, kda: f32, fraction: Option<f32>, members: Vec<u32>, experiment: Option<String> };
    enum Standing for identifiers::Standing { Symbol, Accession, Previous, Alias, OtherCase };
    struct Report for summary::SourceReport {
        name: String,
        kind: SourceKind,
        files: Vec<String>,
        layout: String,
        #[serde(default)] quantity: Option<String>,
        #[serde(default)] column_names: Vec<Vec<String>>,
        #[serde(default)] left_out: Vec<LeftOut>,
        #[serde(default)] experiment_reports: Vec<ExperimentReport>,
        #[serde(default)] file_overlaps: Vec<FileOverlap>,
        identifier_columns: Vec<String>,
        identifier_kinds: BTreeMap<String, u64>,
        proteins: usize,
        examples: Vec<String>,
        columns: usize,
        experiments: usize,
        #[serde(default)]
        runs: Option<usize>,
        #[serde(default)]
        control_runs: Option<usize>,
        #[serde(default)]
        baits: Option<usize>,
        #[serde(default)] orthologs: Option<OrthologReport>,
        rows: u64,
        matched: u64,
        merged: u64,
        dropped: Vec<Dropped>,
        notes: Vec<String>,
        warnings: Vec<String>,
        overlaps: Vec<Overlap>,
    };
    enum SourceKind for summary::SourceKind {
        Apms, Cfms, Expression, Location, LocationProfiles, Pairs, Reference, ReferencePairs,
    };
    struct OrthologReport for summary::OrthologReport { carried: usize, one_to_many: usize, many_to_one: usize, lost: usize };
    struct LeftOut for summary::LeftOut { reason: String, columns: Vec<String> };
    struct ExperimentReport for summary::ExperimentReport {
        name: String,
        file: String,
        condition: Option<String>,
        batch: Option<String>,
        scale: String,
        proteins: usize,
    };
    struct FileOverlap for summary::FileOverlap { file: String, proteins: usize, shared: usize };
    struct Dropped for summary::Dropped { reason: String, count: u64, examples: Vec<String> };
    struct Overlap for summary::Overlap { source: String, proteins: usize };
}

#[derive(Serialize, Deserialize)]
pub struct Names {
    names: Vec<String>,
}

convert!(Names, Proteins,
    save: |proteins| Self { names: proteins.names().to_vec() },
    open: |Self { names }| names.is_sorted_by(|a, b| a < b).then(|| names.into_iter().collect()),
);

#[derive(Default, Serialize, Deserialize)]
pub struct GeneNames {
    by_protein: Vec<Vec<String>>,
}

convert!(GeneNames, identifiers::GeneNames,
    save: |genes| Self { by_protein: genes.by_protein.clone() },
    open: |Self { by_protein }| Some(identifiers::GeneNames { by_protein }),
);

#[derive(Serialize, Deserialize)]
pub struct LocationSet {
    protein: u32,
    compartments: Vec<u32>,
}

convert!(LocationSet, (Protein, Vec<u32>),
    save: |(protein, set)| Self { protein: Save::save(protein), compartments: set.clone() },
    open: |set| Some((set.protein.open()?, set.compartments)),
);

#[derive(Default, Serialize, Deserialize)]
pub struct Controls {
    runs: u32,
    observations: Option<Observations>,
}

convert!(Controls, evidence::Controls,
    save: |controls| Self { runs: controls.runs, observations: Some(Save::save(&controls.observations)) },
    open: |Self { runs, observations }| {
        let observations: Vec<evidence::Observation> = observations.map_or(Some(Vec::new()), Open::open)?;
        observations.iter().all(|seen| seen.run < runs).then_some(evidence::Controls { runs, observations })
    },
);

#[derive(Serialize, Deserialize)]
pub struct Observations {
    run: Packed<u32>,
    prey: Packed<u32>,
    amount: Packed<f32>,
}

convert!(Observations, Vec<evidence::Observation>,
    save: |all| Self {
        run: Packed::column(all, |seen| seen.run),
        prey: Packed::column(all, |seen| u32::save(&seen.prey)),
        amount: Packed::column(all, |seen| seen.amount),
    },
    open: |Self { run, prey, amount }| {
        let one = |at| Some(evidence::Observation { run: run.get(at)?, prey: prey.get(at)?.open()?, amount: amount.get(at)? });
        (0..run.0.len()).map(one).collect()
    },
);

#[derive(Serialize, Deserialize)]
pub struct Edges {
    a: Packed<u32>,
    b: Packed<u32>,
    score: Packed<f32>,
}

impl Edges {
    pub fn of<R>(rows: &[R], edge: impl Fn(&R) -> Edge) -> Self {
        Self {
            a: Packed::column(rows, |row| u32::save(&edge(row).a)),
            b: Packed::column(rows, |row| u32::save(&edge(row).b)),
            score: Packed::column(rows, |row| edge(row).score),
        }
    }

    /// Makes a row of each edge and its position.
    pub fn rows<R>(&self, row: impl Fn(Edge, usize) -> Option<R>) -> Option<Vec<R>> {
        let edge = |at| {
            Some(Edge { a: self.a.get(at)?.open()?, b: self.b.get(at)?.open()?, score: self.score.get(at)? })
        };
        (0..self.a.0.len()).map(|at| row(edge(at)?, at)).collect()
    }
}

convert!(Edges, Vec<Edge>, save: |all| Self::of(all, |edge| *edge), open: |all| all.rows(|edge, _| Some(edge)));

#[derive(Serialize, Deserialize)]
pub struct LabelledPairs {
    a: Packed<u32>,
    b: Packed<u32>,
    positive: Packed<u8>,
}

convert!(LabelledPairs, Vec<reference::LabelledPair>,
    save: |all| Self {
        a: Packed::column(all, |pair| u32::save(&pair.a)),
        b: Packed::column(all, |pair| u32::save(&pair.b)),
        positive: Packed::column(all, |pair| pair.positive.into()),
    },
    open: |Self { a, b, positive }| {
        let one = |at| Some(reference::LabelledPair { a: a.get(at)?.open()?, b: b.get(at)?.open()?, positive: positive.get(at)? == 1 });
        (0..a.0.len()).map(one).collect()
    },
);

#[derive(Serialize, Deserialize)]
pub struct Identifiers {
    genes: Vec<String>,
    /// The next two go with these.
    names: Vec<String>,
    standings: Vec<Standing>,
    genes_named: Vec<Option<u32>>,
    aliases: Vec<Vec<u32>>,
}

convert!(Identifiers, identifiers::Identifiers,
    save: |map| Self {
        genes: map.genes.clone(),
        names: map.entries.iter().map(|entry| entry.name.clone()).collect(),
        standings: map.entries.iter().map(|entry| Standing::save(&entry.standing)).collect(),
        genes_named: map.entries.iter().map(|entry| entry.gene).collect(),
        aliases: map.aliases.clone(),
    },
    open: |Self { genes, names, standings, genes_named, aliases }| {
        let entries = (names.into_iter().zip(standings).zip(genes_named))
            .map(|((name, standing), gene)| Some(identifiers::Entry { name, standing: standing.open()?, gene }));
        Some(identifiers::Identifiers { genes, entries: entries.collect::<Option<_>>()?, aliases, ..Default::default() })
    },
);
