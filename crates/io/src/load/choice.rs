//! With no identifier map, overlap decides which column names a file's proteins, and which member of a group.

use plexmap_core::data::protein::Proteins;
use rustc_hash::{FxHashMap, FxHashSet};

use super::identifier_columns::IdentifierColumns;
use crate::read::apms::baits::{name_parts, without_replicate};
use crate::read::keys::Role;

/// For each table, the position of the column that shares the most names with the other sources.
/// At first every column of the others counts; then only the chosen ones, until all have had two more turns.
pub fn columns(tables: &[IdentifierColumns]) -> Vec<usize> {
    let mut chosen = vec![0; tables.len()];
    if tables.iter().all(|table| table.columns.len() < 2) {
        return chosen;
    }
    let sources = tables.iter().map(|table| table.source + 1).max().unwrap_or(0);
    let names_of = |source: usize, chosen: Option<&[usize]>| -> FxHashSet<&str> {
        let own = tables.iter().enumerate().filter(|(_, table)| table.source == source);
        let columns = own.flat_map(|(at, table)| {
            chosen.map_or(&table.columns[..], |chosen| &table.columns[chosen[at]..=chosen[at]])
        });
        columns.flatten().flatten().flatten().copied().collect()
    };
    let mut names: Vec<FxHashSet<&str>> = (0..sources).map(|source| names_of(source, None)).collect();
    for round in 0..3 {
        for (at, table) in tables.iter().enumerate().filter(|(_, table)| table.columns.len() > 1) {
            let shared = |position: &usize| -> usize {
                let groups = || table.columns[*position].iter().flatten();
                let others = names.iter().enumerate().filter(|&(source, _)| source != table.source);
                others
                    .map(|(_, names)| {
                        groups().filter(|group| group.iter().any(|name| names.contains(name))).count()
                    })
                    .sum()
            };
            // Of columns that share as much, the first is taken, unless it has many gaps.
            let named = |position: usize| table.columns[position].iter().flatten().count();
            let most = (0..table.columns.len()).map(named).max().unwrap_or(0);
            let merit = |position: &usize| (shared(position), named(*position) * 10 >= most * 9);
            let best = (0..table.columns.len()).rev().max_by_key(merit).unwrap_or(0);
            if std::mem::replace(&mut chosen[at], best) != best && round > 0 {
                names[table.source] = names_of(table.source, Some(&chosen));
            }
        }
        if round == 0 {
            names = (0..sources).map(|source| names_of(source, Some(&chosen))).collect();
        }
    }
    chosen
}

/// How widely each name is used.
pub struct Support<'a> {
    known: &'a Proteins,
    /// Whether the reference has the name, and the number of files other than lists of baits that do.
    uses: FxHashMap<&'a str, (bool, u32)>,
    /// For names in columns that were not chosen, the name that their row has.
    synonyms: FxHashMap<&'a str, &'a str>,
    /// The stems of names such as `orf_12`, whose numbers tell proteins apart and not replicates.
    numbered: FxHashSet<&'a str>,
}

impl<'a> Support<'a> {
    pub fn new(tables: &[IdentifierColumns<'a>], chosen: &[usize], known: &'a Proteins) -> Self {
        let mut uses = FxHashMap::<&str, (bool, u32)>::default();
        for (table, &position) in tables.iter().zip(chosen).filter(|(table, _)| table.keys.role != Role::Bait)
        {
            let names: FxHashSet<&str> =
                table.columns[position].iter().flatten().flatten().copied().collect();
            for name in names {
                let (in_reference, files) = uses.entry(name).or_default();
                *in_reference |= table.keys.role == Role::Member;
                *files += 1;
            }
        }
        let numbered = uses.keys().filter_map(|name| without_replicate(name)).collect();
        let mut support = Self { known, uses, numbered, synonyms: FxHashMap::default() };
        if tables.iter().any(|table| table.keys.role == Role::Bait) {
            let rows = tables.iter().zip(chosen).filter(|(table, _)| table.keys.role == Role::Protein);
            rows.for_each(|(table, &position)| support.learn_synonyms(table, position));
        }
        support
    }

    /// Baits are mostly labelled by symbol, while their preys may go by accession.
    fn learn_synonyms(&mut self, table: &IdentifierColumns<'a>, chosen: usize) {
        for others in
            table.columns.iter().enumerate().filter_map(|(at, others)| (at != chosen).then_some(others))
        {
            for (group, other) in table.columns[chosen].iter().zip(others) {
                if let (Ok(group), Ok(other)) = (group, other) {
                    let name = self.best(group);
                    let rival = self.synonyms.get(other[0]).copied().unwrap_or(name);
                    self.synonyms.insert(other[0], self.best(&[name.min(rival), name.max(rival)]));
                }
            }
        }
    }

    /// `name` if a file other than a list of baits has it, or else what such a file calls it.
    pub fn find(&self, name: &'a str) -> Option<&'a str> {
        self.uses.contains_key(name).then_some(name).or_else(|| self.synonyms.get(name).copied())
    }

    /// The protein that a bait's label names. One that no other file has still loses its replicate's number.
    pub fn bait(&self, label: &'a str) -> Option<&'a str> {
        (self.find(label))
            .or_else(|| name_parts(label).into_iter().find_map(|part| self.find(part)))
            .or_else(|| without_replicate(label).filter(|stem| !self.numbered.contains(stem)))
    }

    /// The member that the reference has, else the most widely used, else the first.
    pub fn best(&self, group: &[&'a str]) -> &'a str {
        let support = |name: &&&str| (self.known.find(name).is_some(), self.uses.get(**name).copied());
        group.iter().rev().max_by_key(support).copied().unwrap_or_default()
    }
}
