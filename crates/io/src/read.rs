//! A reader for each kind of file. Readers keep names as written; [`crate::load`] resolves them.

pub(crate) mod apms;
pub(crate) mod columns;
pub(crate) mod complexes;
pub(crate) mod design;
mod guess;
pub(crate) mod keys;
pub(crate) mod locations;
pub(crate) mod masses;
mod organism;
pub(crate) mod orthologs;
mod pair_rows;
pub(crate) mod pairs;
pub(crate) mod profiles;
mod proteins;

pub use complexes::{NamedComplex, complexes};
pub use guess::{FileKind, guess, skim};
pub use pairs::{EdgeList, edges, pairs};
pub use profiles::fraction_numbers;
pub use proteins::{proteins, proteins_among};

pub use crate::load::profile_table;
use crate::table::Table;
use crate::{Input, Result, SourceReport};

/// Opens a table at its header, or at its first row of data if it has none.
pub(crate) fn open(input: impl Into<Input>, sheet: Option<&str>) -> Result<Table> {
    Table::open_sheet(input, sheet).map(at_header)
}

/// Like [`open`], for lists of pairs, whose names hold no spaces.
fn open_pairs(input: impl Into<Input>, sheet: Option<&str>) -> Result<Table> {
    Table::open_sheet(input, sheet).map(at_pairs)
}

fn at_pairs(mut table: Table) -> Table {
    table.split_at_spaces_if_mixed();
    table.skip_titles();
    if pair_rows::is_pair(&table, columns::rows_above_header(&table)) { table } else { at_header(table) }
}

fn at_header(mut table: Table) -> Table {
    table.skip_titles();
    table.skip(columns::rows_above_header(&table));
    table
}

/// The start of the report on one file.
fn report_on(table: &Table, layout: &str) -> SourceReport {
    let notes = table.sheet().map(|sheet| format!("read the sheet \"{sheet}\"; set `sheet` for another"));
    let lines: Vec<String> = table.titles().iter().map(u64::to_string).collect();
    let titles = (!lines.is_empty())
        .then(|| format!("lines skipped as titles: {}", crate::summary::some_of(&lines, 5)));
    SourceReport {
        layout: layout.to_owned(),
        notes: notes.into_iter().chain(titles).collect(),
        ..SourceReport::default()
    }
}
