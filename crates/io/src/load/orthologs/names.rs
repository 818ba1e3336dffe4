//! The names by which a table of orthologs meets the reference and the data.

use rustc_hash::FxHashSet;

use crate::Identifiers;
use crate::identifiers::{Standing, name};
use crate::read::keys::{Key, Keys};

/// The names in one cell of a key.
pub fn cell(keys: &Keys, key: Key, position: usize) -> Vec<&str> {
    let mut names = name::members(keys.cell(key, position)).unwrap_or_default();
    names.retain(|&name| name != "NA");
    names
}

/// The keys that some row has.
pub fn used(keys: &Keys) -> impl Iterator<Item = Key> {
    (0..keys.len() as Key).filter(|&key| keys.uses[key as usize] > 0)
}

/// The distinct names of each column.
pub fn columns(keys: &Keys) -> Vec<FxHashSet<&str>> {
    let column = |position| used(keys).flat_map(|key| cell(keys, key, position)).collect();
    (0..keys.labels.len().max(1)).map(column).collect()
}

/// What the evidence calls its proteins, in any of its columns.
pub struct Measured<'a> {
    pub identifiers: &'a Identifiers,
    /// Through the identifier map, if there is one.
    pub names: FxHashSet<&'a str>,
    /// Whether there is any evidence. `check` takes a reference alone.
    pub is_given: bool,
}

impl<'a> Measured<'a> {
    pub fn new(evidence: &[&'a Keys], identifiers: &'a Identifiers) -> Self {
        let written = evidence.iter().flat_map(|keys| columns(keys)).flatten();
        let names = written.filter_map(|name| Some(identifiers.find(name).ok()?.0)).collect();
        Self { identifiers, names, is_given: !evidence.is_empty() }
    }

    /// A member of the reference as the table may have it. An identifier map that covers the reference's organism
    /// too gives its accessions their symbols. Its other names would match across organisms.
    pub fn spellings<'b>(&'b self, member: &'b str) -> impl Iterator<Item = &'b str> {
        let symbol = self.identifiers.find(member).ok().filter(|found| found.1 == Standing::Accession);
        std::iter::once(member).chain(symbol.map(|found| found.0))
    }
}
