//! With no identifier map, overlap decides which column names a file's proteins, and which member of a group.

use plexmap_core::protein::Proteins;
use rustc_hash::{FxHashMap, FxHashSet};

use super::naming::Party;
use crate::read::keys::Role;

/// For each party, the position of the column that shares the most names with the other sources.
/// At first every column of the others counts; then only the chosen ones, until all have had two more turns.
pub fn columns(parties: &[Party]) -> Vec<usize> {
    let mut chosen = vec![0; parties.len()];
    if parties.iter().all(|party| party.columns.len() < 2) {
        return chosen;
    }
    let sources = parties.iter().map(|party| party.source + 1).max().unwrap_or(0);
    let names_of = |source: usize, chosen: Option<&[usize]>| -> FxHashSet<&str> {
        let own = parties.iter().enumerate().filter(|(_, party)| party.source == source);
        let columns = own.flat_map(|(at, party)| {
            chosen.map_or(&party.columns[..], |chosen| &party.columns[chosen[at]..=chosen[at]])
        });
        columns.flatten().flatten().flatten().copied().collect()
    };
    let mut names: Vec<FxHashSet<&str>> = (0..sources).map(|source| names_of(source, None)).collect();
    for round in 0..3 {
        for (at, party) in parties.iter().enumerate().filter(|(_, party)| party.columns.len() > 1) {
            let shared = |position: &usize| -> usize {
                let groups = || party.columns[*position].iter().flatten();
                let others = names.iter().enumerate().filter(|&(source, _)| source != party.source);
                others
                    .map(|(_, names)| {
                        groups().filter(|group| group.iter().any(|name| names.contains(name))).count()
                    })
                    .sum()
            };
            let named = |position: &usize| party.columns[*position].iter().flatten().count();
            let best = (0..party.columns.len())
                .rev()
                .max_by_key(|position| (shared(position), named(position)))
                .unwrap_or(0);
            if std::mem::replace(&mut chosen[at], best) != best && round > 0 {
                names[party.source] = names_of(party.source, Some(&chosen));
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
}

impl<'a> Support<'a> {
    pub fn new(parties: &[Party<'a>], chosen: &[usize], known: &'a Proteins) -> Self {
        let mut uses = FxHashMap::<&str, (bool, u32)>::default();
        for (party, &position) in
            parties.iter().zip(chosen).filter(|(party, _)| party.keys.role != Role::Bait)
        {
            let names: FxHashSet<&str> =
                party.columns[position].iter().flatten().flatten().copied().collect();
            for name in names {
                let (in_reference, files) = uses.entry(name).or_default();
                *in_reference |= party.keys.role == Role::Member;
                *files += 1;
            }
        }
        Self { known, uses }
    }

    pub fn has(&self, name: &str) -> bool {
        self.uses.contains_key(name)
    }

    /// The member that the reference has, else the most widely used, else the first.
    pub fn best(&self, group: &[&'a str]) -> &'a str {
        let support = |name: &&&str| (self.known.find(name).is_some(), self.uses.get(**name).copied());
        group.iter().rev().max_by_key(support).copied().unwrap_or_default()
    }
}
