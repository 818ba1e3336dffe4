//! Sets of complexes: CORUM, Complex Portal, hu.MAP, GMT, tables and plain lists.

pub(crate) mod list;
mod organism;
mod raw;
mod tables;

pub(crate) use raw::RawComplexes;

use super::keys::Key;
use crate::identifiers::name;
use crate::table::Table;
use crate::{Identifiers, Input, Result};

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
    let RawComplexes { keys, complexes, .. } = read(input, organism)?;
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

pub(crate) fn read(input: impl Into<Input>, organism: Option<&str>) -> Result<RawComplexes> {
    let input = &Input::open(input)?;
    let mut table = Table::open(input)?;
    if table.preview().len() > 0 {
        table.read_header()?;
    }
    match tables::Layout::of(&table) {
        Some(layout) => layout.read(table, organism),
        None => list::read(input),
    }
}
