//! The columns by which a file could name its proteins.

use rustc_hash::FxHashMap;

use crate::identifiers::escape;
use crate::identifiers::name::{self, Reject};
use crate::read::keys::{Key, Keys};

type Group<'a> = std::result::Result<Vec<&'a str>, Reject>;

/// The names that one file has in plexmap's escape, and what they stand for.
pub struct Unescaped<'a>(FxHashMap<&'a str, String>);

impl<'a> Unescaped<'a> {
    pub fn new(keys: &'a Keys) -> Self {
        let cells = (0..keys.len() as Key).flat_map(|key| keys.cells(key)).filter(|cell| cell.contains('%'));
        let names = cells.flat_map(|cell| name::members(cell).unwrap_or_default());
        Self(names.map(|name| (name, escape::read(name).trim().to_owned())).collect())
    }

    fn members(&'a self, cell: &'a str) -> Group<'a> {
        let plain = |name| self.0.get(name).filter(|plain| !plain.is_empty()).map_or(name, String::as_str);
        Ok(name::members(cell)?.into_iter().map(plain).collect())
    }
}

/// One file's keys, split into the members of their groups.
pub struct IdentifierColumns<'a> {
    pub source: usize,
    pub keys: &'a Keys,
    /// For each column, a group for each key.
    pub columns: Vec<Vec<Group<'a>>>,
}

impl<'a> IdentifierColumns<'a> {
    pub fn new(source: usize, keys: &'a Keys, unescaped: &'a Unescaped<'a>) -> Self {
        let column = |position: usize| {
            // A matrix has names that a list lacks: those of only zeros, or only in controls.
            let group = |key: Key| {
                if keys.uses[key as usize] > 0 {
                    unescaped.members(keys.cell(key, position))
                } else {
                    Err(Reject::Blank)
                }
            };
            let mut groups: Vec<Group> = (0..keys.len() as Key).map(group).collect();
            let named = groups.iter().flatten().count();
            let among_symbols =
                groups.iter().flatten().filter(|group| name::is_digits(group[0])).count() * 2 < named;
            // One row named NA is a protein. Many are R's missing names.
            let rows_named_na =
                (groups.iter().zip(&keys.uses)).filter(|(group, _)| group.as_deref() == Ok(&["NA"]));
            let na_is_blank =
                rows_named_na.map(|(_, &uses)| if keys.one_row_each { uses } else { 1 }).sum::<u64>() > 2;
            for group in &mut groups {
                match group.as_deref() {
                    Ok([only]) if among_symbols && name::is_day_number(only) => *group = Err(Reject::Date),
                    Ok(["NA"]) if na_is_blank => *group = Err(Reject::Blank),
                    _ => {}
                }
            }
            groups
        };
        Self { source, keys, columns: (0..keys.labels.len().max(1)).map(column).collect() }
    }
}
