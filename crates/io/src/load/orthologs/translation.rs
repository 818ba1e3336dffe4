//! What stands for each protein of one reference file, and the account of it.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::direction::Direction;
use super::names::{Measured, cell, used};
use crate::SourceReport;
use crate::read::keys::{Key, Keys};
use crate::read::orthologs::RawOrthologs;
use crate::summary::{OrthologReport, some_of};

/// More measured orthologs than this are a family, whose pairs would swamp those of the complex.
const MOST: usize = 4;
const EXAMPLES: usize = 5;

pub struct Translation {
    /// For each key of the reference, sorted.
    orthologs: Vec<Vec<String>>,
    label: String,
    report: SourceReport,
}

impl Translation {
    pub fn new(table: &RawOrthologs, way: &Direction, reference: &Keys, measured: &Measured) -> Self {
        let (from, to) = (&table.sides[way.side], &table.sides[1 - way.side]);
        let mut groups = FxHashMap::<&str, Vec<&[Key]>>::default();
        for group in &table.groups {
            for name in group[way.side].iter().flat_map(|&key| cell(from, key, way.from)) {
                groups.entry(name).or_default().push(&group[1 - way.side]);
            }
        }
        let listed = |name: &str| -> BTreeSet<&str> {
            let keys = groups.get(name).into_iter().flatten().copied().flatten();
            keys.flat_map(|&key| cell(to, key, way.to)).collect()
        };
        let (mut account, mut orthologs) = (Account::default(), vec![Vec::new(); reference.len()]);
        for key in used(reference) {
            let group = cell(reference, key, way.member);
            let Some(&first) = group.first() else { continue };
            let mut names = group.iter().flat_map(|member| measured.spellings(member));
            let found = names.find_map(|name| Some((name, listed(name))).filter(|found| !found.1.is_empty()));
            let (name, listed) = found.unwrap_or((first, BTreeSet::new()));
            orthologs[key as usize] =
                account.choose(name, &listed, measured).into_iter().map(String::from).collect();
        }
        let label = |keys: &Keys, position: usize| keys.labels.get(position).cloned().unwrap_or_default();
        let mut report = SourceReport::default();
        report.note(format!(
            "carried over by {} ({}), from its column {} to {}",
            table.path.display(),
            table.layout,
            label(from, way.from),
            label(to, way.to)
        ));
        account.write(&mut report);
        Self { orthologs, label: format!("{}, as orthologs", label(reference, way.member)), report }
    }

    pub fn of(&self, key: Key) -> &[String] {
        &self.orthologs[key as usize]
    }

    /// Adds the account to a file's report, and gives the empty keys that take the place of its `old` ones.
    pub fn start(&self, old: &Keys, report: &mut SourceReport) -> Keys {
        report.absorb(&self.report);
        Keys::new(old.role, vec![self.label.clone()])
    }
}

/// What became of each protein of the reference.
#[derive(Default)]
struct Account<'a> {
    /// How many orthologs it has, and those that stand for it.
    carried: BTreeMap<&'a str, (usize, Vec<&'a str>)>,
    /// Why none does.
    dropped: BTreeMap<&'a str, &'static str>,
}

impl<'a> Account<'a> {
    /// The measured orthologs. If there is none, one still stands for the protein, so that its complex keeps its size.
    fn choose(&mut self, name: &'a str, listed: &BTreeSet<&'a str>, measured: &Measured<'a>) -> Vec<&'a str> {
        let resolved = listed.iter().filter_map(|name| Some(measured.identifiers.find(name).ok()?.0));
        let all: BTreeSet<&str> = resolved.collect();
        let mut kept: Vec<&str> = all.iter().copied().filter(|name| measured.names.contains(name)).collect();
        let reason = match all.first() {
            None if listed.is_empty() => "protein with no ortholog",
            None => "protein whose orthologs are not in the identifier map",
            Some(_) if kept.len() > MOST => "protein with a family of orthologs in the data",
            Some(&first) => {
                kept.extend(kept.is_empty().then_some(first));
                self.carried.insert(name, (all.len(), kept.clone()));
                return kept;
            }
        };
        self.dropped.insert(name, reason);
        Vec::new()
    }

    fn write(&self, report: &mut SourceReport) {
        self.dropped.iter().for_each(|(name, reason)| report.drop(reason, 1, name));
        let mut sources = BTreeMap::<&str, Vec<&str>>::new();
        let (mut several, mut single) = (Vec::new(), Vec::new());
        for (name, (listed, kept)) in &self.carried {
            kept.iter().for_each(|ortholog| sources.entry(ortholog).or_default().push(name));
            if *listed > 1 {
                let list = if kept.len() > 1 { &mut several } else { &mut single };
                list.push(format!("{name} as {}", kept.join(" + ")));
            }
        }
        sources.retain(|_, names| names.len() > 1);
        let merged: Vec<String> =
            sources.iter().map(|(ortholog, names)| format!("{} as {ortholog}", names.join(" + "))).collect();
        let many_to_one = sources.values().flatten().collect::<BTreeSet<_>>().len();
        for (what, list) in [
            (format!("one-to-many: {} became all their measured orthologs", several.len()), &several),
            (
                format!("one-to-many: {} became one ortholog, the others having no data", single.len()),
                &single,
            ),
            (format!("many-to-one: {many_to_one} were merged into {}", merged.len()), &merged),
        ] {
            if !list.is_empty() {
                report.note(format!("{what}: {}", some_of(list, EXAMPLES)));
            }
        }
        report.orthologs = Some(OrthologReport {
            carried: self.carried.len(),
            one_to_many: several.len() + single.len(),
            many_to_one,
            lost: self.dropped.len(),
        });
    }
}
