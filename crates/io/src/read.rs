//! A reader for each kind of file. Readers keep names as written; [`crate::load`] resolves them.

pub(crate) mod apms;
pub(crate) mod columns;
pub(crate) mod complexes;
mod guess;
pub(crate) mod keys;
pub(crate) mod locations;
pub(crate) mod pairs;
pub(crate) mod profiles;
mod proteins;

pub use complexes::{NamedComplex, complexes};
pub use guess::{FileKind, guess, skim};
pub use pairs::{EdgeList, edges, pairs};
pub use proteins::proteins;

use crate::SourceReport;
pub use crate::load::profile_table;
use crate::table::Table;

/// The start of the report on one file.
fn report_on(table: &Table, layout: &str) -> SourceReport {
    let notes = table.sheet().map(|sheet| format!("read the sheet \"{sheet}\"; set `sheet` for another"));
    SourceReport { layout: layout.to_owned(), notes: notes.into_iter().collect(), ..SourceReport::default() }
}
