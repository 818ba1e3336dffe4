//! Sources that are already in memory. They are checked here, and then built as files are.

use std::path::Path;
use std::sync::Arc;

use super::raw::Raw;
use crate::read::apms::{RawObservation, RawScreen};
use crate::read::complexes::RawComplexes;
use crate::read::keys::{Key, Keys, Role};
use crate::read::locations::RawLocations;
use crate::read::pairs::RawPairs;
use crate::read::profiles::{RawExperiment, RawProfiles};
use crate::{Error, Result, SourceKind, SourceReport, limits};

/// Experiments and known complexes, with proteins by name.
///
/// Any one kind of evidence is enough. Each source has a name of its own; a second call with the same name
/// adds a replicate to that source. Names of proteins are treated as in files read without an identifier map,
/// so decoys and contaminants are dropped and `A;B` is a protein group. The order of rows does not matter.
#[derive(Clone, Debug, Default)]
pub struct Tables {
    pub(super) sources: Vec<(String, SourceKind, Arc<Parts>)>,
}

/// The rows of each call.
#[derive(Clone, Debug, Default)]
pub struct Parts(Vec<Vec<Row>>);

/// Every kind of table has rows of some names and some numbers.
#[derive(Clone, Debug)]
struct Row {
    names: Vec<String>,
    values: Vec<f32>,
}

impl Tables {
    /// Adds a fractionation: each protein's amounts in order of elution, with NaN or 0 where it was not seen.
    /// Small whole numbers are taken for spectral counts.
    pub fn cfms<P, V>(&mut self, source: &str, rows: impl IntoIterator<Item = (P, V)>) -> &mut Self
    where
        P: Into<String>,
        V: IntoIterator<Item = f32>,
    {
        self.add(source, SourceKind::Cfms, rows.into_iter().map(|(protein, values)| row([protein], values)))
    }

    /// Adds each protein's abundance over samples, with NaN where it was not measured.
    pub fn expression<P, V>(&mut self, source: &str, rows: impl IntoIterator<Item = (P, V)>) -> &mut Self
    where
        P: Into<String>,
        V: IntoIterator<Item = f32>,
    {
        let rows = rows.into_iter().map(|(protein, values)| row([protein], values));
        self.add(source, SourceKind::Expression, rows)
    }

    /// Adds each protein's profile over organelle fractions, with NaN where it was not measured.
    pub fn location_profiles<P, V>(
        &mut self,
        source: &str,
        rows: impl IntoIterator<Item = (P, V)>,
    ) -> &mut Self
    where
        P: Into<String>,
        V: IntoIterator<Item = f32>,
    {
        let rows = rows.into_iter().map(|(protein, values)| row([protein], values));
        self.add(source, SourceKind::LocationProfiles, rows)
    }

    /// Adds one purification of each bait, without controls, as rows of bait, prey and amount. Amounts are
    /// spectral counts or intensities; in a bare list of interactors, make them all 1.
    pub fn apms<P: Into<String>>(
        &mut self,
        source: &str,
        rows: impl IntoIterator<Item = (P, P, f32)>,
    ) -> &mut Self {
        let rows = rows.into_iter().map(|(bait, prey, amount)| row([bait, prey], [amount]));
        self.add(source, SourceKind::Apms, rows)
    }

    /// Adds rows of a protein and one of its compartments.
    pub fn locations(
        &mut self,
        source: &str,
        rows: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>,
    ) -> &mut Self {
        let rows = rows.into_iter().map(|(protein, place)| row([protein.into(), place.into()], []));
        self.add(source, SourceKind::Location, rows)
    }

    /// Adds ready-made scores of pairs. A repeated pair keeps its highest score.
    pub fn pair_scores<P: Into<String>>(
        &mut self,
        source: &str,
        rows: impl IntoIterator<Item = (P, P, f32)>,
    ) -> &mut Self {
        self.add(source, SourceKind::Pairs, rows.into_iter().map(|(a, b, score)| row([a, b], [score])))
    }

    /// Adds to the reference that the model learns from: the members of each complex.
    pub fn known_complexes(
        &mut self,
        complexes: impl IntoIterator<Item = impl IntoIterator<Item = impl Into<String>>>,
    ) -> &mut Self {
        self.add("reference", SourceKind::Reference, complexes.into_iter().map(|members| row(members, [])))
    }

    fn add(&mut self, source: &str, kind: SourceKind, rows: impl Iterator<Item = Row>) -> &mut Self {
        match self.sources.iter_mut().find(|known| known.0 == source && known.1 == kind) {
            Some((.., parts)) => Arc::make_mut(parts).0.push(rows.collect()),
            None => self.sources.push((source.into(), kind, Arc::new(Parts(vec![rows.collect()])))),
        }
        self
    }
}

fn row(names: impl IntoIterator<Item = impl Into<String>>, values: impl IntoIterator<Item = f32>) -> Row {
    Row { names: names.into_iter().map(Into::into).collect(), values: values.into_iter().collect() }
}

impl Parts {
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Errors name `source` where they would name a file.
    pub fn read(&self, source: &Path, kind: SourceKind) -> Result<Raw> {
        self.0.iter().try_for_each(|rows| check(rows, source, kind))?;
        Ok(match kind {
            SourceKind::Apms => Raw::Apms(self.each(source, screen)?),
            SourceKind::Cfms | SourceKind::Expression | SourceKind::LocationProfiles => {
                Raw::Profiles(self.each(source, profiles)?)
            }
            SourceKind::Location => Raw::Locations(self.each(source, locations)?),
            SourceKind::Pairs => Raw::Pairs(self.each(source, pairs)?),
            SourceKind::Reference => Raw::Complexes(self.each(source, complexes)?),
            SourceKind::ReferencePairs => Raw::Labels(self.each(source, pairs)?),
        })
    }

    fn each<T>(&self, source: &Path, read: fn(&[Row], &Path) -> Result<T>) -> Result<Vec<T>> {
        self.0.iter().map(|rows| read(rows, source)).collect()
    }
}

fn check(rows: &[Row], source: &Path, kind: SourceKind) -> Result<()> {
    let width = rows.first().ok_or_else(|| Error::new(source, "the table has no rows"))?.values.len();
    if width > limits::COLUMNS {
        return Err(Error::new(
            source,
            format!("it has {width} columns, and the limit is {}", limits::COLUMNS),
        ));
    }
    let is_pair = matches!(kind, SourceKind::Apms | SourceKind::Pairs);
    for (at, Row { names, values }) in rows.iter().enumerate() {
        let fault = if names.iter().any(|name| name.trim().is_empty() || name.contains(char::is_control)) {
            "a name is empty, or holds a tab or a line break".into()
        } else if values.len() != width {
            format!("it has {} values, and the first row has {width}", values.len())
        } else if values.is_empty() && !matches!(kind, SourceKind::Location | SourceKind::Reference) {
            "it has no values".into()
        } else if values.iter().any(|value| value.is_infinite() || is_pair && value.is_nan()) {
            "a value is not finite".into()
        } else if kind == SourceKind::Apms && values[0] < 0.0 {
            "the amount is negative".into()
        } else {
            continue;
        };
        return Err(Error::new(source, format!("row {}: {fault}", at + 1)).value(&names.join(" ")));
    }
    Ok(())
}

fn keys(role: Role) -> Keys {
    Keys::new(role, vec!["protein".into()])
}

fn report(rows: &[Row]) -> SourceReport {
    SourceReport { layout: "table in memory".into(), rows: rows.len() as u64, ..SourceReport::default() }
}

fn profiles(rows: &[Row], source: &Path) -> Result<RawProfiles> {
    let mut keys = keys(Role::Protein);
    keys.one_row_each = true;
    let experiment = RawExperiment {
        columns: (1..=rows[0].values.len()).map(|number| number.to_string()).collect(),
        rows: rows.iter().map(|row| keys.add(&row.names[0], source)).collect::<Result<_>>()?,
        values: rows.iter().flat_map(|row| &row.values).copied().collect(),
        ..RawExperiment::default()
    };
    Ok(RawProfiles { keys, experiments: vec![experiment], stated_counts: None, report: report(rows) })
}

fn screen(rows: &[Row], source: &Path) -> Result<RawScreen> {
    let (mut baits, mut preys, mut runs) = (keys(Role::Bait), keys(Role::Protein), Keys::default());
    let run = runs.add("", source)?;
    let observe = |Row { names, values }: &Row| {
        let (bait, prey) = (baits.add(&names[0], source)?, preys.add(&names[1], source)?);
        Ok(RawObservation { bait, run, prey, amount: values[0], ..RawObservation::default() })
    };
    Ok(RawScreen {
        rows: rows.iter().filter(|row| row.values[0] > 0.0).map(observe).collect::<Result<_>>()?,
        baits,
        preys,
        runs,
        stated: None,
        score_names: Vec::new(),
        scores: Vec::new(),
        unmatched: Vec::new(),
        listed_controls: Default::default(),
        report: report(rows),
    })
}

fn locations(rows: &[Row], source: &Path) -> Result<RawLocations> {
    let mut keys = keys(Role::Protein);
    let place = |Row { names, .. }: &Row| Ok((keys.add(&names[0], source)?, names[1..].to_vec()));
    Ok(RawLocations { rows: rows.iter().map(place).collect::<Result<_>>()?, keys, report: report(rows) })
}

fn pairs(rows: &[Row], source: &Path) -> Result<RawPairs> {
    let mut keys = keys(Role::Protein);
    let pair = |Row { names, values }: &Row| {
        Ok((keys.add(&names[0], source)?, keys.add(&names[1], source)?, f64::from(values[0])))
    };
    let pairs = rows.iter().map(pair).collect::<Result<_>>()?;
    Ok(RawPairs { keys, pairs, score_name: Some(String::new()), report: report(rows) })
}

fn complexes(rows: &[Row], source: &Path) -> Result<RawComplexes> {
    let mut keys = keys(Role::Member);
    let complex = |Row { names, .. }: &Row| {
        let members: Result<Vec<Key>> = names.iter().map(|name| keys.add(name, source)).collect();
        Ok((String::new(), members?))
    };
    let complexes = rows.iter().map(complex).collect::<Result<_>>()?;
    Ok(RawComplexes { keys, complexes, report: report(rows), ..RawComplexes::default() })
}
