//! Sets of complexes: CORUM, Complex Portal, hu.MAP, GMT, tables and plain lists.

mod grouping;
pub(crate) mod json;
pub(crate) mod list;
pub(crate) mod margins;
mod raw;
mod refusal;
mod tables;
mod turned;

pub(crate) use raw::{Margins, RawComplexes};

use super::keys::Key;
use crate::identifiers::name;
use crate::table::Table;
use crate::text::Lines;
use crate::{Identifiers, Input, Result};

const MEMBERS_SHEET: &str = "Members";

/// A complex with its members as written, in file order. One from a plain list has an empty name.
#[derive(Clone, Debug, PartialEq)]
pub struct NamedComplex {
    pub name: String,
    pub members: Vec<String>,
}

/// Reads complexes of any size, repeats included. Of several columns of identifiers, the one is taken in which
/// `is_known` accepts the most names, or else the first. `organism` defaults to human if the file has several.
pub fn complexes(
    input: impl Into<Input>,
    organism: Option<&str>,
    is_known: impl Fn(&str) -> bool,
) -> Result<Vec<NamedComplex>> {
    let mut raw = read_any(input, organism, false)?;
    margins::trim(&mut raw, &is_known);
    let RawComplexes { keys, complexes, .. } = raw;
    let known = |position: usize| {
        let cells = (0..keys.len() as Key).map(|key| keys.cell(key, position));
        cells
            .filter(|cell| name::members(cell).is_ok_and(|members| members.into_iter().any(&is_known)))
            .count()
    };
    let position = (0..keys.labels.len()).rev().max_by_key(|&position| known(position)).unwrap_or(0);
    let members = |members: Vec<Key>| {
        let cells = members.into_iter().map(|key| keys.cell(key, position));
        let is_plain = keys.labels.len() == 1;
        let named =
            |cell: &&str| !cell.is_empty() && (is_plain || Identifiers::default().resolve(cell).is_some());
        cells.filter(named).map(str::to_owned).collect()
    };
    Ok(complexes.into_iter().map(|(name, keys)| NamedComplex { name, members: members(keys) }).collect())
}

/// Reads known complexes. [`margins::trim`] finishes the work once the other inputs are read.
pub(crate) fn read(input: impl Into<Input>, organism: Option<&str>) -> Result<RawComplexes> {
    read_any(input, organism, true)
}

fn read_any(input: impl Into<Input>, organism: Option<&str>, known_only: bool) -> Result<RawComplexes> {
    let input = &Input::open(input)?;
    // In a workbook of `plexmap export`, the fullest sheet is often that of the pairs.
    if let Ok(mut table) = Table::open_sheet(input, Some(MEMBERS_SHEET))
        && table.sheet() == Some(MEMBERS_SHEET)
        && table.read_header().is_ok()
        && let Some(layout) = tables::Layout::of(&table)?
    {
        return layout.read(table, organism, known_only);
    }
    if is_json(input)? {
        return json::read(input, organism);
    }
    if list::is_named_gmt(input.name()) {
        return list::read(input);
    }
    let mut table = Table::open(input)?;
    table.skip_titles();
    refusal::check(&table)?;
    if table.preview().len() > 0 {
        table.read_header()?;
    }
    if let Some(layout) = tables::Layout::of(&table)? {
        return layout.read(table, organism, known_only);
    }
    let mut table = Table::open(input)?;
    table.skip_titles();
    if turned::fits(&table) { turned::read(table) } else { list::read(input) }
}

fn is_json(input: &Input) -> Result<bool> {
    let mut lines = Lines::open(input)?;
    while let Some((_, line)) = lines.next_line()? {
        if !line.trim().is_empty() {
            return Ok(json::starts(line));
        }
    }
    Ok(false)
}
