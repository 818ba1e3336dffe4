//! Tables of proteins by fractions or samples: wide, long or transposed.

mod blocks;
mod long;
mod order;
mod samples;
mod wide;

use std::path::Path;

pub use long::is_long;
pub use order::{fraction_number, natural};

use super::keys::{Key, Keys};
use crate::sources::ProfileSource;
use crate::table::{Row, Table};
use crate::{Result, SourceKind, SourceReport, limits};

/// Columns whose values tell stacked experiments apart.
const STACKS: [&str; 11] = [
    "condition",
    "treatment",
    "experiment",
    "channel",
    "replicate",
    "replicates",
    "rep",
    "replicate number",
    "replicate id",
    "biological replicate",
    "R.Replicate",
];

pub struct RawProfiles {
    pub keys: Keys,
    /// One, unless replicates are stacked.
    pub experiments: Vec<RawExperiment>,
    pub counts: bool,
    pub report: SourceReport,
}

#[derive(Default)]
pub struct RawExperiment {
    /// What tells it from the others of its file.
    pub label: String,
    pub columns: Vec<String>,
    pub rows: Vec<Key>,
    /// Missing is NaN.
    pub values: Vec<f32>,
}

pub fn read(path: &Path, source: &ProfileSource, kind: SourceKind) -> Result<RawProfiles> {
    let mut table = super::open(path, source.sheet.as_deref())?;
    if !wide::lacks_header(&table) {
        table.read_header()?;
    }
    read_table(table, source, kind)
}

/// Reads a table whose header, if it has one, has been read.
pub fn read_table(mut table: Table, source: &ProfileSource, kind: SourceKind) -> Result<RawProfiles> {
    if table.preview().len() == 0 {
        return Err(table.error("there are no rows below the header"));
    }
    let mut values = Values::new(&table, source);
    let mut raw = if source.samples.is_none() && source.transposed != Some(true) && is_long(&table) {
        long::read(&mut table, source, &mut values)?
    } else if source.transposed.unwrap_or_else(|| source.id.is_none() && wide::looks_transposed(&table)) {
        wide::read_transposed(&mut table, source, &mut values)?
    } else {
        wide::read(&mut table, source, kind, &mut values)?
    };
    values.report_to(&mut raw.report);
    raw.counts = source.counts.unwrap_or(raw.counts || look_like_counts(&raw));
    raw.experiments.sort_by(|a, b| order::natural(&a.label, &b.label));
    for experiment in raw.experiments.iter_mut().filter(|_| kind == SourceKind::Cfms) {
        if experiment.reorder(&order::elution(&experiment.columns)) {
            raw.report.note("fractions were put in the order of their numbers");
        }
    }
    Ok(raw)
}

fn stack_columns(table: &Table) -> Vec<usize> {
    STACKS.iter().filter_map(|name| table.column(&[name])).collect()
}

fn stack_label(row: Row, columns: &[usize]) -> String {
    columns.iter().map(|&column| row.text(column)).collect::<Vec<_>>().join("_")
}

/// Refuses a further experiment in a file that has `known` already, if that is too many to be replicates.
fn check_stacks(known: usize, row: Row, columns: &[usize]) -> Result<()> {
    match columns.first().filter(|_| known >= limits::STACKED) {
        Some(&column) => {
            let cause = format!("the file stacks more than the limit of {} experiments", limits::STACKED);
            Err(row.cell_error(column, cause).fix("Rename the column if it does not tell experiments apart"))
        }
        None => Ok(()),
    }
}

/// Small whole numbers, under headers that do not say they are intensities.
fn look_like_counts(raw: &RawProfiles) -> bool {
    let says_intensity = |text: &String| {
        ["intensit", "ibaq", "ratio", "lfq", "abundance"]
            .iter()
            .any(|word| text.to_lowercase().contains(word))
    };
    let headers = raw.experiments.iter().flat_map(|experiment| experiment.columns.first());
    let values = raw.experiments.iter().flat_map(|experiment| &experiment.values).copied();
    !headers.chain([&raw.report.layout]).any(says_intensity) && are_counts(values)
}

/// Whether the values other than zero are positive, mostly below 100, and nearly all whole:
/// a spectrum that two proteins share is sometimes split between them.
pub fn are_counts(values: impl Iterator<Item = f32>) -> bool {
    let (mut all, mut small, mut split) = (0_usize, 0, 0);
    for value in values.filter(|value| value.abs() > 0.0) {
        if value < 0.0 {
            return false;
        }
        all += 1;
        small += usize::from(value < 100.0);
        split += usize::from(value.fract() != 0.0);
    }
    small * 2 > all && split * 20 < all
}

impl RawExperiment {
    /// Puts the columns in the given order, and tells whether any moved.
    fn reorder(&mut self, order: &[usize]) -> bool {
        if order.is_sorted() {
            return false;
        }
        self.columns = order.iter().map(|&at| self.columns[at].clone()).collect();
        self.values =
            self.values.chunks_exact(order.len()).flat_map(|row| order.iter().map(|&at| row[at])).collect();
        true
    }
}

/// Turns cells into values, and keeps count.
struct Values {
    missing_words: Vec<String>,
    missing_numbers: Vec<f64>,
    /// A word that the table uses for missing values, though no setting says so.
    found_word: Option<String>,
    infinite: u64,
    held: usize,
}

impl Values {
    fn new(table: &Table, source: &ProfileSource) -> Self {
        let found_word = samples::missing_word(table).filter(|word| !source.missing.contains(word));
        Self {
            missing_words: source.missing.iter().chain(&found_word).cloned().collect(),
            missing_numbers: source.missing.iter().filter_map(|word| word.parse().ok()).collect(),
            found_word,
            infinite: 0,
            held: 0,
        }
    }

    fn get(&mut self, row: Row, column: usize) -> Result<f32> {
        match row.try_number(column) {
            Some(number) if (number as f32).is_infinite() => self.infinite += 1,
            Some(number) if !number.is_nan() && !self.missing_numbers.contains(&number) => {
                return Ok(number as f32);
            }
            None if !self.missing_words.iter().any(|word| word == row.text(column)) => {
                row.number(column)?;
            }
            _ => {}
        }
        Ok(f32::NAN)
    }

    /// Counts `more` values against the limit, before they are stored.
    fn hold(&mut self, more: usize, file: &Path) -> Result<()> {
        self.held = self.held.saturating_add(more);
        if self.held > limits::VALUES {
            let cause = format!("the table holds more than the limit of {} values", limits::VALUES);
            return Err(crate::Error::new(file, cause));
        }
        Ok(())
    }

    fn report_to(&self, report: &mut SourceReport) {
        if let Some(word) = &self.found_word {
            report.note(format!("\"{word}\" was read as a missing value"));
        }
        if self.infinite > 0 {
            report.note(format!("{} infinite values were read as missing", self.infinite));
        }
    }
}
