//! Tables with a row for each complex, or for each member of one.

use rustc_hash::{FxHashMap, FxHashSet};

use super::grouping;
use super::raw::RawComplexes;
use crate::Result;
use crate::identifiers::name::is_digits;
use crate::read::keys::{Key, Keys, Role};
use crate::read::{organism, report_on};
use crate::table::{Table, key};

const CORUM: [&[&str]; 3] = [
    &["subunits(UniProt IDs)", "subunits_uniprot_id"],
    &["subunits(Entrez IDs)", "subunits_entrez_id"],
    &["subunits(Gene name)", "subunits_gene_name"],
];
const PORTAL: [&[&str]; 1] = [&["Identifiers (and stoichiometry) of molecules in complex"]];
const HUMAP: [&[&str]; 2] = [&["Uniprot_ACCs"], &["genenames"]];
const MEMBERS: [&[&str]; 1] = [&["members", "subunits", "proteins", "genes"]];
const NAMES: [&str; 8] = [
    "Complex name",
    "Recommended name",
    "HuMAP2_ID",
    "HuMAP3_ID",
    "complex",
    "Complex id",
    "cluster",
    "cluster id",
];

/// The evidence codes that Complex Portal gives to the complexes of machine-learned maps.
const PREDICTED: [&str; 3] = ["ECO:0008004", "ECO:0007653", "automatic assertion"];

pub struct Layout {
    name: &'static str,
    members: Vec<usize>,
    title: Option<usize>,
    /// In a table with a row for each member, the column whose value makes rows one complex.
    group: Option<usize>,
}

struct Entry {
    /// What other entries call it.
    accession: String,
    name: String,
    is_predicted: bool,
    /// With the position of their column in `Layout::members`.
    members: Vec<(usize, String)>,
}

impl Layout {
    pub fn of(table: &Table) -> Result<Option<Self>> {
        let title = table.column(&NAMES);
        let known = [
            ("CORUM", &CORUM[..]),
            ("Complex Portal", &PORTAL),
            ("hu.MAP", &HUMAP),
            ("table of complexes", &MEMBERS),
        ];
        let found = known.into_iter().find_map(|(name, columns)| {
            let members: Vec<usize> = columns.iter().filter_map(|names| table.column(names)).collect();
            let title = title.or_else(|| table.column(&["id", "name"]));
            let is_whole = table.header().len() > 1 && (name != "hu.MAP" || members.len() == 2);
            (is_whole && !members.is_empty()).then_some(Self { name, members, title, group: None })
        });
        let has_lists = |layout: &Self| {
            layout.name != "table of complexes"
                || table.preview().any(|row| split_members(row.text(layout.members[0])).len() > 1)
        };
        if found.as_ref().is_some_and(has_lists) {
            return Ok(found);
        }
        let long = |grouping: grouping::Grouping| Self {
            name: "table of members",
            members: grouping.members,
            title: Some(grouping.title),
            group: Some(grouping.id),
        };
        let by_title = |layout: Self| Self { group: layout.title, ..layout };
        Ok(grouping::find(table, title)?.map(long).or(found.map(by_title)))
    }

    /// Predicted complexes are dropped if `known_only`, or if they stand among curated ones.
    pub fn read(&self, mut table: Table, wanted: Option<&str>, known_only: bool) -> Result<RawComplexes> {
        let evidence =
            table.column(&["Evidence Code", "Confidence"]).filter(|_| self.name == "Complex Portal");
        let organism = table.column(&["Organism", "Taxonomy identifier", "species"]);
        let accession = table.column(&["Complex ac"]).or(self.group);
        let (mut entries, mut organisms) = (Vec::<Entry>::new(), Vec::new());
        let mut index = FxHashMap::<String, usize>::default();
        let mut ungrouped = Vec::new();
        while let Some(row) = table.next_row()? {
            let text = |column: Option<usize>| column.map_or_default(|column| row.text(column)).to_owned();
            let members = self.members.iter().enumerate().flat_map(|(position, &column)| {
                split_members(row.text(column)).into_iter().map(move |member| (position, member))
            });
            // Organisms have complexes of the same name.
            let id = text(accession) + &text(organism.filter(|_| self.group.is_some()));
            if self.group.is_some() && text(accession).is_empty() {
                ungrouped.push(row.text(self.members[0]).to_owned());
                continue;
            }
            match index.get(&id).filter(|_| self.group.is_some()) {
                Some(&at) => entries[at].members.extend(members),
                None => {
                    index.insert(id, entries.len());
                    entries.push(Entry {
                        accession: text(accession),
                        name: text(self.title),
                        is_predicted: PREDICTED.iter().any(|code| text(evidence).contains(code)),
                        members: members.collect(),
                    });
                    organisms.push(text(organism));
                }
            }
        }
        let keep = organism::select(table.path(), &organisms, wanted.filter(|_| organism.is_some()))?;
        let mut keys = Keys::of_columns(Role::Member, &table, self.members.clone());
        let mut report = report_on(&table, self.name);
        report.rows = entries.len() as u64;
        ungrouped.iter().for_each(|member| report.drop("member of no complex", 1, member));
        let known_only = known_only || entries.iter().any(|entry| !entry.is_predicted);
        let mut complexes = Vec::new();
        for (at, entry) in entries.iter().enumerate() {
            if !keep[at] {
                report.drop(organism::OTHER, 1, &organisms[at]);
                continue;
            }
            if entry.is_predicted && known_only {
                report.drop("complex that is predicted, not curated", 1, &entry.accession);
                continue;
            }
            let mut members: Vec<Key> = Vec::new();
            for (position, member) in unnested(entry, &entries, &index) {
                if ["chebi", "urs0", "ebi", "cpx"].iter().any(|start| key(member).starts_with(start))
                    && self.name == "Complex Portal"
                {
                    report.drop("member that is no protein", 1, member);
                } else {
                    members.push(keys.add_at(position, member, table.path())?);
                }
            }
            complexes.push((entry.name.clone(), members));
        }
        Ok(RawComplexes { keys, complexes, report, ..RawComplexes::default() })
    }
}

/// An entry's members, with those of the Complex Portal entries that it holds.
fn unnested<'a>(
    entry: &'a Entry,
    entries: &'a [Entry],
    index: &FxHashMap<String, usize>,
) -> Vec<(usize, &'a str)> {
    let (mut members, mut open) = (Vec::new(), vec![entry]);
    let mut seen = FxHashSet::from_iter([&entry.accession]);
    while let Some(entry) = open.pop() {
        for (position, member) in &entry.members {
            match index.get(member).filter(|_| member.starts_with("CPX-")) {
                Some(&inner) => open.extend(seen.insert(member).then_some(&entries[inner])),
                None => members.push((*position, member.as_str())),
            }
        }
    }
    members
}

/// Whether a semicolon between these is part of a plant gene's name, such as `PIP1;2`.
fn numbers_copy(before: &str, after: &str) -> bool {
    let copy = after.split([' ', ';', ',']).next().unwrap_or(after);
    before.starts_with(char::is_alphabetic)
        && before.ends_with(char::is_numeric)
        && copy.len() <= 2
        && is_digits(copy)
}

/// Splits a cell into members. Alternatives in brackets become a protein group, and a stoichiometry is dropped.
fn split_members(cell: &str) -> Vec<String> {
    let (mut members, mut depth, mut start) = (Vec::new(), 0_usize, 0);
    let has_bars = !cell.contains("sp|") && !cell.contains("tr|");
    for (at, c) in cell.char_indices().chain([(cell.len(), ';')]) {
        match c {
            '(' | '[' => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
            ';' if at < cell.len() && numbers_copy(&cell[start..at], &cell[at + 1..]) => {}
            ';' | ',' | ' ' | '\u{a0}' | '\n' | '|'
                if (depth == 0 || at == cell.len()) && (c != '|' || has_bars) =>
            {
                members.push(&cell[start..at]);
                start = at + c.len_utf8();
            }
            _ => {}
        }
    }
    let bare = |member: &str| {
        let counted = member.strip_suffix(')').and_then(|rest| rest.rsplit_once('('));
        let member = counted
            .filter(|(name, count)| !name.is_empty() && count.parse::<u32>().is_ok())
            .map_or(member, |(name, _)| name);
        let group = member.strip_circumfix(['(', '['], [')', ']']);
        group.map_or(member.to_owned(), |group| group.replace(',', ";"))
    };
    members.into_iter().map(bare).filter(|member| !member.is_empty()).collect()
}
