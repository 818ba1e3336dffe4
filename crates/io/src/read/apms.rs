//! AP-MS and proximity labelling: lists of baits and preys, and matrices of the two.

pub mod baits;
mod design;
pub mod files;
pub mod labelled;
mod layout;
mod list;
mod matrix;
mod mist;
mod raw;
pub mod saint;

use std::path::PathBuf;

use layout::Layout;
pub use raw::{RawObservation, RawScreen};

use super::pair_rows;
use super::pairs::Database;
use crate::sources::{ApmsSource, Column};
use crate::table::Table;
use crate::{Error, Input, Result};

/// Reads one table. `bait_files` are SAINT's lists of which runs are controls, or MiST's keys.
pub fn read(input: impl Into<Input>, source: &ApmsSource, bait_files: &[PathBuf]) -> Result<RawScreen> {
    let input = input.into();
    let (mut screen, has_marks) = read_layout(&input, source, bait_files)?;
    design::apply(&mut screen, source, !has_marks, input.name())?;
    Ok(screen)
}

fn read_layout(input: &Input, source: &ApmsSource, bait_files: &[PathBuf]) -> Result<(RawScreen, bool)> {
    let table = Table::open_sheet(input, source.sheet.as_deref())?;
    if let Some(layout) = labelled::Layout::of(&table) {
        refuse_list_keys(input, source)?;
        let mut screen = layout.read(table)?;
        screen.stated = source.counts.map(raw::quantity_by_counts).or(screen.stated);
        return Ok((screen, false));
    }
    let mut table = super::at_pairs(table);
    if let Some(format) = Database::format_of(&table).filter(|_| source.bait.is_none()) {
        let error = table.error(format!("this is a {format} table of interactions, not a screen"));
        return Err(error.fix("Give it to --pairs"));
    }
    let is_named = [&source.bait, &source.prey].iter().any(|set| matches!(set, Some(Column::Name(_))));
    let has_header =
        || is_named || table.width() > 4 || pair_rows::has_header(&table) || layout::heads_amounts(&table);
    if source.header.unwrap_or_else(has_header) {
        table.read_header()?;
    }
    if table.preview().len() == 0 {
        return Err(table.error("the file has no rows of data"));
    }
    match Layout::of(&table, source)? {
        Some(layout) => list::read(table, &layout, source, bait_files),
        None => {
            let screen = matrix::read(table, source)?;
            refuse_list_keys(input, source)?;
            Ok((screen, false))
        }
    }
}

fn refuse_list_keys(input: &Input, source: &ApmsSource) -> Result<()> {
    let ApmsSource { bait, prey, run, count, intensity, scores, .. } = source;
    let columns = [("bait", bait), ("prey", prey), ("run", run), ("count", count), ("intensity", intensity)];
    let set = columns.into_iter().find(|(_, column)| column.is_some()).map(|(key, _)| key);
    set.or(scores.as_ref().map(|_| "scores")).map_or(Ok(()), |key| {
        let error = Error::new(input.name(), format!("`{key}` is set, but the table is a matrix"));
        Err(error.fix("Remove it; `baits` and `controls` say what a matrix's columns are"))
    })
}
