//! Tables of proteins by fractions or samples: wide, long or transposed.

mod blocks;
mod families;
mod formats;
mod fractions;
mod likeness;
mod long;
mod numbering;
mod preamble;
mod raw;
mod samples;
mod scale;
mod sheets;
mod stacks;
mod values;
mod wide;

use formats::{Format, Shape};
use fractions::Known;
pub use likeness::Columns;
pub use long::is_long;
pub use numbering::{fraction_number, fraction_numbers, natural};
use preamble::Preamble;
pub use raw::{RawExperiment, RawProfiles, are_counts};
use rustc_hash::FxHashMap;
use values::Values;

use crate::sources::ProfileSource;
use crate::table::Table;
use crate::{Input, Result, SourceKind};

pub fn read(input: impl Into<Input>, source: &ProfileSource, kind: SourceKind) -> Result<RawProfiles> {
    let input = &input.into();
    let table = Table::open(input)?;
    let names = table.sheets().to_vec();
    let read = |name: &str| read_sheet(Table::open_sheet(input, Some(name))?, source, kind);
    match source.sheet.as_deref() {
        None if names.len() > 1 => sheets::choose(input, &names, read),
        None => Ok(read_sheet(table, source, kind)?.0),
        Some(wanted) if names.is_empty() => {
            Err(table.error("a sheet is named, but this is no workbook").value(wanted))
        }
        Some(wanted) => {
            let pattern =
                glob::Pattern::new(wanted).ok().filter(|_| !names.iter().any(|name| name == wanted));
            let matches = names.iter().filter(|name| pattern.as_ref().is_some_and(|it| it.matches(name)));
            let matches: Vec<_> = matches.map(|name| Ok((name, read(name)?.0))).collect::<Result<_>>()?;
            if matches.is_empty() { Ok(read(wanted)?.0) } else { sheets::join(input, matches) }
        }
    }
}

/// Whether a table is a search engine's, by the marks of its format.
pub fn has_known_format(mut table: Table) -> Result<bool> {
    if Preamble::of_mztab(&mut table)?.is_some() {
        return Ok(true);
    }
    table = super::at_header(table);
    Ok(table.read_header().is_ok() && !matches!(Format::of(&table).shape, Shape::Free))
}

fn read_sheet(mut table: Table, source: &ProfileSource, kind: SourceKind) -> Result<sheets::Sheet> {
    let preamble = match Preamble::of_mztab(&mut table)? {
        Some(preamble) => preamble,
        None => {
            preamble::check_header_rows(&table)?;
            table = super::at_header(table);
            if !wide::lacks_header(&table) {
                table.read_header()?;
            }
            Preamble::of_perseus(&mut table)
        }
    };
    let (log2, peptides) = (Format::of(&table).log2, formats::lists_peptides(&table));
    let mut raw = read_rows(table, source, kind, &preamble)?;
    scale::settle(&mut raw, source.scale, log2, kind);
    Ok((raw, peptides))
}

/// Reads a table whose header, if it has one, has been read. Its values stay on their scale.
pub fn read_table(mut table: Table, source: &ProfileSource, kind: SourceKind) -> Result<RawProfiles> {
    let preamble = Preamble::of_perseus(&mut table);
    read_rows(table, source, kind, &preamble)
}

fn read_rows(
    mut table: Table,
    source: &ProfileSource,
    kind: SourceKind,
    preamble: &Preamble,
) -> Result<RawProfiles> {
    if table.preview().len() == 0 {
        return Err(table.error("there are no rows below the header"));
    }
    let (mut values, shape) = (Values::new(&table, source), &Format::of(&table).shape);
    let is_free = matches!(shape, Shape::Free) && preamble.main_columns.is_none();
    let is_long = matches!(shape, Shape::Long(_))
        || source.samples.is_none() && source.transposed != Some(true) && is_long(&table);
    let mut raw = if is_long {
        let (raw, conditions) = long::read(&mut table, source, kind, &mut values)?;
        in_fractions(raw, &conditions, source, kind, &table)?
    } else if source
        .transposed
        .unwrap_or_else(|| is_free && source.id.is_none() && wide::looks_transposed(&table))
    {
        let raw = wide::read_transposed(&mut table, source, &mut values)?;
        in_fractions(raw, &FxHashMap::default(), source, kind, &table)?
    } else {
        wide::read(&mut table, source, kind, preamble, &mut values)?
    };
    values.report_to(&mut raw.report);
    raw.stated_counts = source.counts.or(raw.stated_counts).or(names_intensities(&raw).then_some(false));
    raw.experiments.sort_by(|a, b| natural(&a.label, &b.label));
    Ok(raw)
}

/// Parts and orders the runs of a table in which they are rows, as a matrix's columns are before it is read.
fn in_fractions(
    mut raw: RawProfiles,
    conditions: &FxHashMap<String, String>,
    source: &ProfileSource,
    kind: SourceKind,
    table: &Table,
) -> Result<RawProfiles> {
    if kind != SourceKind::Cfms {
        return Ok(raw);
    }
    let known = if source.samples.is_some() { Known::Wanted } else { Known::Runs };
    let are_several = conditions.values().any(|condition| Some(condition) != conditions.values().next());
    for whole in std::mem::take(&mut raw.experiments) {
        let values = Columns::of_matrix(&whole.values, whole.columns.len());
        let selection = fractions::fractions(&whole.columns, &whole.headers, &values, known, table.path())?;
        selection.left_out.iter().for_each(|&(at, reason)| raw.report.leave_out(reason, &whole.headers[at]));
        for (label, columns) in &selection.experiments {
            let mut part = whole.part(label, columns);
            let mut own = part.columns.iter().map(|run| conditions.get(run));
            let shared =
                own.next().flatten().filter(|&first| are_several && own.all(|other| other == Some(first)));
            part.condition = shared.cloned().or(part.condition);
            raw.experiments.push(part);
        }
    }
    Ok(raw)
}

/// Whether the headers say that the values are intensities.
fn names_intensities(raw: &RawProfiles) -> bool {
    let says_intensity = |text: &String| {
        ["intensit", "ibaq", "ratio", "lfq", "abundance", "quantity"]
            .iter()
            .any(|word| text.to_lowercase().contains(word))
    };
    let headers = raw.experiments.iter().flat_map(|experiment| experiment.columns.first());
    headers.chain([&raw.report.layout]).any(says_intensity)
}
