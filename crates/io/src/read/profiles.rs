//! Tables of proteins by fractions or samples: wide, long or transposed.

mod blocks;
mod long;
mod order;
mod raw;
mod samples;
mod stacks;
mod values;
mod wide;

pub use long::is_long;
pub use order::{fraction_number, natural};
pub use raw::{RawExperiment, RawProfiles, are_counts};
use values::Values;

use crate::sources::ProfileSource;
use crate::table::Table;
use crate::{Input, Result, SourceKind};

pub fn read(input: impl Into<Input>, source: &ProfileSource, kind: SourceKind) -> Result<RawProfiles> {
    let mut table = super::open(input, source.sheet.as_deref())?;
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
    raw.stated_counts = source.counts.or(raw.stated_counts).or(names_intensities(&raw).then_some(false));
    raw.experiments.sort_by(|a, b| order::natural(&a.label, &b.label));
    for experiment in raw.experiments.iter_mut().filter(|_| kind == SourceKind::Cfms) {
        if experiment.reorder(&order::elution(&experiment.columns)) {
            raw.report.note("fractions were put in the order of their numbers");
        }
    }
    Ok(raw)
}

/// Whether the headers say that the values are intensities.
fn names_intensities(raw: &RawProfiles) -> bool {
    let says_intensity = |text: &String| {
        ["intensit", "ibaq", "ratio", "lfq", "abundance"]
            .iter()
            .any(|word| text.to_lowercase().contains(word))
    };
    let headers = raw.experiments.iter().flat_map(|experiment| experiment.columns.first());
    headers.chain([&raw.report.layout]).any(says_intensity)
}
