//! Gives every key of every file its protein, and counts what became of the names.

use plexmap_core::data::protein::Proteins;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::choice::{self, Support};
use super::gene_names;
use super::identifier_columns::{IdentifierColumns, Unescaped};
use crate::identifiers::Standing;
use crate::identifiers::name::{Kind, Reject};
use crate::read::apms::baits::name_parts;
use crate::read::keys::{Key, Keys, Role};
use crate::summary::some_of;
use crate::{Error, GeneNames, Identifiers, Result, SourceReport, limits};

/// How a key came by its protein.
struct Found<'a> {
    protein: &'a str,
    written: &'a str,
    standing: Standing,
    position: usize,
    from_group: bool,
    from_label: bool,
}

enum Namer<'a> {
    Map(&'a Identifiers),
    Overlap(Support<'a>),
}

/// Fills in the proteins and the report of each `(source, keys)`, and gives all proteins. With no map, it
/// also gives the gene names that their rows carry.
pub fn assign(
    mut all: Vec<(usize, &mut Keys)>,
    identifiers: &Identifiers,
    known: &Proteins,
) -> Result<(Proteins, GeneNames)> {
    let unescaped: Vec<Unescaped> = all.par_iter().map(|(_, keys)| Unescaped::new(keys)).collect();
    let tables: Vec<IdentifierColumns> = (all.par_iter().zip(&unescaped))
        .map(|((source, keys), unescaped)| IdentifierColumns::new(*source, keys, unescaped))
        .collect();
    let (namer, chosen): (Namer, Vec<Option<usize>>) = if identifiers.has_map() {
        (Namer::Map(identifiers), tables.iter().map(|table| table.fullest_column(identifiers)).collect())
    } else {
        let chosen = choice::columns(&tables);
        (Namer::Overlap(Support::new(&tables, &chosen, known)), chosen.into_iter().map(Some).collect())
    };
    let named: Vec<_> =
        tables.par_iter().zip(chosen).map(|(table, column)| table.name(&namer, column)).collect();
    let names: FxHashSet<&str> = named.iter().flat_map(|(names, _)| names).flatten().copied().collect();
    if names.len() > limits::PROTEINS {
        let cause =
            format!("the sources name {} proteins, and the limit is {}", names.len(), limits::PROTEINS);
        return Err(
            Error::plain(cause).fix("Give an identifier map with --ids, so that each protein has one name")
        );
    }
    let proteins: Proteins = names.into_iter().collect();
    let find =
        |names: Vec<Option<&str>>| names.into_iter().map(|name| proteins.find(name?)).collect::<Vec<_>>();
    let found: Vec<_> = named.into_par_iter().map(|(names, report)| (find(names), report)).collect();
    let rows = tables.iter().zip(found.iter().map(|(proteins, _)| &proteins[..]));
    let genes =
        if identifiers.has_map() { GeneNames::default() } else { gene_names::collect(rows, &proteins) };
    for ((_, keys), found) in all.iter_mut().zip(found) {
        (keys.proteins, keys.report) = found;
    }
    Ok((proteins, genes))
}

impl<'a> IdentifierColumns<'a> {
    /// For a reference, the column in which the map finds the most proteins. Other files use all their columns.
    fn fullest_column(&self, identifiers: &'a Identifiers) -> Option<usize> {
        let found = |position: &usize| {
            let names = self.columns[*position].iter().flatten().flatten();
            names.filter_map(|name| Some(identifiers.find(name).ok()?.0)).collect::<FxHashSet<_>>().len()
        };
        (self.keys.role == Role::Member).then(|| (0..self.columns.len()).rev().max_by_key(found).unwrap_or(0))
    }

    fn find(
        &self,
        key: Key,
        namer: &Namer<'a>,
        only: Option<usize>,
    ) -> std::result::Result<Found<'a>, Reject> {
        let group = |position: usize| &self.columns[position][key as usize];
        let mut rejects = (0..self.columns.len()).filter_map(|position| group(position).as_ref().err());
        if let Some(&reject) = rejects.find(|&&reject| reject <= Reject::Contaminant) {
            return Err(reject);
        }
        let mut reject = Reject::Blank;
        for position in only.map_or(0..self.columns.len(), |only| only..only + 1) {
            match group(position)
                .as_deref()
                .map_err(|&reject| reject)
                .and_then(|group| namer.find(group, self.keys.role))
            {
                Ok(found) => return Ok(Found { position, ..found }),
                Err(why) => reject = reject.min(why),
            }
        }
        Err(reject)
    }

    fn name(&self, namer: &Namer<'a>, only: Option<usize>) -> (Vec<Option<&'a str>>, SourceReport) {
        let (keys, mut report) = (self.keys, SourceReport::default());
        let what = match keys.role {
            Role::Protein => "",
            Role::Bait => "bait: ",
            Role::Member => "member: ",
        };
        let (mut names, mut found, mut strays) = (vec![None; keys.len()], Vec::new(), Vec::new());
        for key in (0..keys.len() as Key).filter(|&key| keys.uses[key as usize] > 0) {
            let shown = only.map_or(keys.shown(key), |only| keys.cell(key, only));
            match self.find(key, namer, only) {
                _ if keys.role == Role::Member && shown.is_empty() => {}
                Ok(one) => {
                    names[key as usize] = Some(one.protein);
                    strays.extend(
                        matches!(namer, Namer::Overlap(support) if support.find(one.protein).is_none())
                            .then_some(shown),
                    );
                    found.push(one);
                }
                Err(reject) => {
                    report.drop(&format!("{what}{}", reject.reason()), keys.uses[key as usize], shown);
                    strays.extend((!shown.is_empty()).then_some(shown));
                }
            }
        }
        if keys.role == Role::Bait && !strays.is_empty() {
            strays.sort_unstable();
            strays.dedup();
            report.warnings.push(format!("baits that match no protein: {}", some_of(&strays, 30)));
        }
        if let Some(dates) =
            report.dropped.iter().find(|dropped| dropped.reason.ends_with(Reject::Date.reason()))
        {
            let examples = dates.examples.join(", ");
            report.warnings.push(format!(
                "a spreadsheet turned names into dates ({examples}); they were dropped, so restore them"
            ));
        }
        self.describe(&found, only, namer, &mut report);
        (names, report)
    }

    fn describe(&self, found: &[Found], only: Option<usize>, namer: &Namer, report: &mut SourceReport) {
        let labels = self.keys.labels.iter().enumerate();
        let is_used = |position: usize| {
            only.map_or(found.is_empty(), |only| only == position)
                || found.iter().any(|one| one.position == position)
        };
        report.identifier_columns =
            labels.filter(|&(position, _)| is_used(position)).map(|(_, label)| label.clone()).collect();
        let mut kinds = std::collections::BTreeMap::<&str, u64>::new();
        for one in found {
            let kind = match one.standing {
                Standing::Previous => "previous symbol",
                Standing::Alias => "alias",
                Standing::OtherCase => "name in another letter case",
                Standing::Symbol if matches!(namer, Namer::Map(_)) => "symbol",
                Standing::Symbol | Standing::Accession => Kind::of(one.written).label(),
            };
            *kinds.entry(kind).or_default() += 1;
        }
        report.identifier_kinds = kinds.into_iter().map(|(kind, count)| (kind.to_owned(), count)).collect();
        if found.iter().any(|one| one.from_group) {
            report.note(match namer {
                Namer::Map(_) => "a protein group stands for its first member that the map knows",
                Namer::Overlap(_) => {
                    "a protein group stands for its member that the reference or most other files have"
                }
            });
        }
        if matches!(namer, Namer::Overlap(_)) && self.columns.len() > 1 {
            report.note(format!(
                "of {}, the column was chosen by overlap with the other inputs",
                self.keys.labels.join(", ")
            ));
        }
        let mut note_renamed = |what: &str, applies: fn(&&Found) -> bool| {
            let mut renamed: Vec<String> = found
                .iter()
                .filter(applies)
                .map(|one| format!("{} as {}", one.written, one.protein))
                .collect();
            renamed.sort_unstable();
            renamed.dedup();
            if !renamed.is_empty() {
                report.note(format!("{what}: {}", some_of(&renamed, 8)));
            }
        };
        note_renamed("bait labels were read", |one| one.from_label);
        note_renamed("genes of one accession are one protein", |one| {
            !one.from_label && one.standing == Standing::Symbol && one.written != one.protein
        });
    }
}

impl<'a> Namer<'a> {
    fn find(&self, group: &[&'a str], role: Role) -> std::result::Result<Found<'a>, Reject> {
        let found = |(protein, standing), written, from_label| Found {
            protein,
            written,
            standing,
            position: 0,
            from_group: group.len() > 1,
            from_label,
        };
        let parts = || if role == Role::Bait { name_parts(group[0]) } else { Vec::new() };
        match self {
            Self::Map(identifiers) => {
                let whole =
                    group.iter().find_map(|name| Some(found(identifiers.find(name).ok()?, name, false)));
                // Short words are aliases of something by chance, so in a label a symbol counts first.
                let part = || {
                    let known = parts().into_iter().filter_map(|part| {
                        identifiers
                            .find(part)
                            .ok()
                            .filter(|&(_, standing)| standing != Standing::Alias || part.len() > 3)
                    });
                    known
                        .min_by_key(|&(_, standing)| standing == Standing::Alias)
                        .map(|known| found(known, group[0], true))
                };
                whole.or_else(part).ok_or_else(|| identifiers.find(group[0]).err().unwrap_or(Reject::Unknown))
            }
            Self::Overlap(support) => {
                let best = support.best(group);
                let protein = if role == Role::Bait { support.bait(best).unwrap_or(best) } else { best };
                Ok(found((protein, Standing::Symbol), best, protein != best))
            }
        }
    }
}
