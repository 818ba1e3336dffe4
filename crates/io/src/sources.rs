//! Which files to read, and what cannot be told from their headers.

mod files;
mod listing;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

pub use files::{Files, identity, stem};
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::table::Table;

/// The input keys of a config.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sources {
    /// The HGNC table, a UniProt export or a two-column map.
    pub identifiers: Option<PathBuf>,
    /// Several files are joined, as are those of `reference_pairs`.
    pub reference: Option<Files>,
    pub reference_pairs: Option<Files>,
    /// A table that carries the reference over from another organism.
    pub orthologs: Option<PathBuf>,
    /// A table of the condition and batch of each fractionation.
    pub design: Option<PathBuf>,
    /// Standards of known mass, by which fractions get apparent masses.
    pub calibration: Option<PathBuf>,
    /// The masses of proteins: a UniProt export, or a name and a mass.
    pub masses: Option<PathBuf>,
    /// Whose complexes to take from a reference of several organisms.
    pub organism: Option<String>,
    /// The block to read from a search engine's table, for sources that name none.
    pub quantity: Option<String>,
    pub apms: Vec<ApmsSource>,
    pub cfms: Vec<ProfileSource>,
    pub expression: Vec<ProfileSource>,
    pub location: Vec<LocationSource>,
    pub location_profiles: Vec<ProfileSource>,
    pub pairs: Vec<PairSource>,
}

/// A column by its header, or by its position from 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a column's header in quotes, or its position from 1")]
pub enum Column {
    Position(usize),
    Name(String),
}

/// The columns that hold values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a pattern such as \"F*\", or a list of columns")]
pub enum Samples {
    Pattern(String),
    List(Vec<Column>),
}

/// Whether a table holds amounts or their logarithms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scale {
    Linear,
    Log2,
    Log10,
    Ln,
}

impl Scale {
    pub(crate) fn base(self) -> Option<f64> {
        match self {
            Self::Linear => None,
            Self::Log2 => Some(2.0),
            Self::Log10 => Some(10.0),
            Self::Ln => Some(std::f64::consts::E),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ApmsSource {
    pub name: Option<String>,
    pub file: Files,
    pub sheet: Option<String>,
    pub header: Option<bool>,
    pub bait: Option<Column>,
    pub prey: Option<Column>,
    pub run: Option<Column>,
    pub count: Option<Column>,
    pub intensity: Option<Column>,
    /// Whether the amounts are spectral counts, for a table whose headers do not say.
    pub counts: Option<bool>,
    pub scores: Option<Vec<Column>>,
    /// For a protein, the labels, runs or columns that have it as their bait. Each may be a pattern.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub baits: BTreeMap<String, Vec<String>>,
    /// The same for controls, besides those that are named like one.
    pub controls: Vec<String>,
    pub quantity: Option<String>,
}

/// Tables of proteins by fractions or samples. Each file is an experiment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ProfileSource {
    pub name: Option<String>,
    pub file: Files,
    pub sheet: Option<String>,
    pub id: Option<Column>,
    #[serde(alias = "fractions")]
    pub samples: Option<Samples>,
    pub scale: Option<Scale>,
    pub quantity: Option<String>,
    /// Cells that mean "not measured", besides the usual ones.
    pub missing: Vec<String>,
    /// Whether proteins are columns.
    pub transposed: Option<bool>,
    /// Whether the values are spectral counts.
    pub counts: Option<bool>,
    /// Of all its experiments.
    pub condition: Option<String>,
    #[serde(deserialize_with = "label")]
    pub batch: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LocationSource {
    pub name: Option<String>,
    pub file: Files,
    pub sheet: Option<String>,
    pub id: Option<Column>,
    pub location: Option<Column>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PairSource {
    pub name: Option<String>,
    pub file: Files,
    pub sheet: Option<String>,
    pub header: Option<bool>,
    pub a: Option<Column>,
    pub b: Option<Column>,
    pub score: Option<Column>,
    /// Whose pairs to take from BioGRID or MITAB. The default is the commonest organism.
    pub organism: Option<String>,
}

/// Batches are often numbered.
fn label<'de, D: serde::Deserializer<'de>>(value: D) -> std::result::Result<Option<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "a name in quotes, or a number")]
    enum Label {
        Name(String),
        Number(u64),
    }
    Ok(Option::deserialize(value)?.map(|label| match label {
        Label::Name(name) => name,
        Label::Number(number) => number.to_string(),
    }))
}

impl Sources {
    /// Makes relative paths start from `folder`.
    pub fn rebase(&mut self, folder: &Path) {
        self.paths().for_each(|path| *path = folder.join(&path));
    }

    fn paths(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let profiles = self.cfms.iter_mut().chain(&mut self.expression).chain(&mut self.location_profiles);
        (profiles.map(|source| &mut source.file))
            .chain(self.apms.iter_mut().map(|source| &mut source.file))
            .chain(self.location.iter_mut().map(|source| &mut source.file))
            .chain(self.pairs.iter_mut().map(|source| &mut source.file))
            .chain(self.reference.iter_mut().chain(&mut self.reference_pairs))
            .flat_map(|files| &mut files.0)
            .chain(&mut self.identifiers)
            .chain(&mut self.orthologs)
            .chain(&mut self.design)
            .chain(&mut self.calibration)
            .chain(&mut self.masses)
    }
}

impl ApmsSource {
    /// Each entry of `baits` with its protein, and each of `controls` with none.
    pub(crate) fn entries(&self) -> impl Iterator<Item = (&String, Option<&String>)> {
        let baits = self.baits.iter().flat_map(|(bait, runs)| runs.iter().map(move |run| (run, Some(bait))));
        baits.chain(self.controls.iter().map(|run| (run, None)))
    }
}

impl Column {
    /// The position from 0 in `table`, whose header has been read if it has one.
    pub(crate) fn find(&self, table: &Table) -> Result<usize> {
        match self {
            Self::Name(name) => table.require(&[name]),
            &Self::Position(position) if (1..=table.width()).contains(&position) => Ok(position - 1),
            Self::Position(position) => {
                Err(table.lacks(format_args!("column {position}: positions run from 1 to {}", table.width())))
            }
        }
    }

    /// The column that was set, if any.
    pub(crate) fn find_set(column: &Option<Self>, table: &Table) -> Result<Option<usize>> {
        column.as_ref().map(|column| column.find(table)).transpose()
    }
}

/// The names that sources or experiments have taken.
#[derive(Default)]
pub struct Names(BTreeSet<String>);

impl Names {
    /// Takes `name`, or `name_2` and so on if that is taken.
    pub fn unused(&mut self, name: &str) -> String {
        let (mut unused, mut number) = (name.to_owned(), 1);
        while !self.0.insert(unused.clone()) {
            number += 1;
            unused = format!("{name}_{number}");
        }
        unused
    }
}
