//! Masses: of proteins, in a UniProt export or a search engine's table, and of the standards of a calibration.

use std::path::Path;

use super::columns::name_columns;
use super::complexes::list::split_names;
use crate::table::{Row, Table, key, words};
use crate::{Result, SourceReport};

/// No protein has this many kDa, and none has so few daltons.
const DALTONS_FROM: f64 = 4500.0;
/// A calibration is a few rows for each experiment.
const MOST_STANDARDS: usize = 5000;

/// A row of a calibration, with its names as written.
pub struct RawStandard {
    pub line: u64,
    pub kda: f32,
    pub fraction: Option<f32>,
    /// A known complex's name, or its members. It is read only where there is no fraction.
    pub complex: String,
    pub experiment: Option<String>,
}

impl RawStandard {
    pub fn members(&self) -> Vec<String> {
        split_names(&self.complex).map(String::from).collect()
    }
}

/// A column of masses, and its unit.
pub struct MassColumn {
    column: usize,
    per_kda: f64,
}

fn column_with(table: &Table, starts: &[&str]) -> Option<usize> {
    let has = |header: &String| {
        words(header)
            .into_iter()
            .any(|word| starts.iter().any(|start| word.to_lowercase().starts_with(start)))
    };
    table.header().iter().position(has)
}

impl MassColumn {
    /// That of MaxQuant or Proteome Discoverer.
    pub fn of_search_engine(table: &Table) -> Option<Self> {
        table
            .column(&["Mol. weight [kDa]", "MW [kDa]", "MW in kDa"])
            .map(|column| Self { column, per_kda: 1.0 })
    }

    /// The unit is kDa if the header says so, and otherwise the values tell.
    fn require(table: &Table) -> Result<Self> {
        let in_kda = table.header().iter().position(|header| key(header).contains("kda"));
        let column = in_kda
            .or_else(|| column_with(table, &["mass", "mw", "weight", "dalton"]))
            .ok_or_else(|| table.lacks("column of masses, such as \"Mass\" or \"kDa\""))?;
        let large = table
            .preview()
            .filter(|&row| number(row, column).is_some_and(|mass| mass > DALTONS_FROM))
            .count();
        Ok(Self {
            column,
            per_kda: if in_kda.is_none() && 2 * large > table.preview().len() { 1000.0 } else { 1.0 },
        })
    }

    /// `None` unless the cell holds a mass.
    pub fn kda(&self, row: Row) -> Option<f32> {
        number(row, self.column)
            .map(|mass| (mass / self.per_kda) as f32)
            .filter(|kda| *kda > 0.0 && kda.is_finite())
    }

    fn expect(&self, row: Row) -> Result<f32> {
        self.kda(row).ok_or_else(|| {
            row.cell_error(self.column, "expected a mass above zero").fix("Write a number, without its unit")
        })
    }
}

/// UniProt writes `41,062`, whatever the table's decimal mark.
fn number(row: Row, column: usize) -> Option<f64> {
    let text = row.text(column);
    let is_grouped = text.contains(',') && text.split(',').skip(1).all(|group| group.len() == 3);
    if is_grouped { text.replace(',', "").parse().ok() } else { row.try_number(column) }
}

/// Each name of each protein, with its mass in kDa.
pub fn monomers(path: &Path, report: &mut SourceReport) -> Result<Vec<(String, f32)>> {
    let mut table = Table::open(path)?;
    table.read_header()?;
    let mass = MassColumn::require(&table)?;
    let mut columns = name_columns(&table, &[mass.column]);
    columns.extend(column_with(&table, &["gene"]).filter(|genes| !columns.contains(genes)));
    let mut found = Vec::new();
    while let Some(row) = table.next_row()? {
        if row.try_number(mass.column).is_some_and(f64::is_nan) {
            report.drop("no mass", 1, row.text(0));
            continue;
        }
        let kda = mass.expect(row)?;
        // UniProt lists a gene's synonyms after its name.
        let names = columns.iter().filter_map(|&column| row.text(column).split([' ', ';']).next());
        found.extend(names.filter(|name| !name.is_empty()).map(|name| (name.to_owned(), kda)));
    }
    Ok(found)
}

pub fn standards(path: &Path) -> Result<Vec<RawStandard>> {
    let mut table = Table::open(path)?;
    table.read_header()?;
    let (mass, experiment) = (MassColumn::require(&table)?, column_with(&table, &["experiment"]));
    let fraction = column_with(&table, &["frac", "elu", "slice", "apex", "band"]);
    let complex = table.column(&["members", "complex", "name", "standard", "protein"]);
    if fraction.or(complex).is_none() {
        return Err(table.lacks("column \"fraction\""));
    }
    let mut standards = Vec::new();
    while let Some(row) = table.next_row()? {
        let filled =
            |column: Option<usize>| column.map(|column| row.text(column)).filter(|text| !text.is_empty());
        let number = fraction
            .map(|column| row.number(column))
            .transpose()?
            .map(|number| number as f32)
            .filter(|number| number.is_finite());
        if number.is_none() && filled(complex).is_none() {
            return Err(row.error("a standard needs a fraction, or a complex or members by which to find it"));
        }
        if standards.len() == MOST_STANDARDS {
            return Err(row.error(format!("there are more than the limit of {MOST_STANDARDS} standards")));
        }
        standards.push(RawStandard {
            line: row.line(),
            kda: mass.expect(row)?,
            fraction: number,
            complex: filled(complex).unwrap_or_default().into(),
            experiment: filled(experiment).map(String::from),
        });
    }
    if standards.is_empty() {
        return Err(table.error("there are no rows below the header"));
    }
    Ok(standards)
}
