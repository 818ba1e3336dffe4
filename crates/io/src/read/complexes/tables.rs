//! Tables with a row for each complex, or for each member of one.

use rustc_hash::{FxHashMap, FxHashSet};

use super::organism;
use super::raw::RawComplexes;
use crate::Result;
use crate::read::columns::{name_columns, names_proteins};
use crate::read::keys::{Key, Keys, Role};
use crate::read::report_on;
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

pub struct Layout {
    name: &'static str,
    members: Vec<usize>,
    title: Option<usize>,
    /// Whether the rows with one title make up one complex.
    long: bool,
}

struct Entry {
    /// What other entries call it.
    accession: String,
    name: String,
    /// With the position of their column in `Layout::members`.
    members: Vec<(usize, String)>,
}

impl Layout {
    pub fn of(table: &Table) -> Option<Self> {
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
            (is_whole && !members.is_empty()).then_some(Self { name, members, title, long: false })
        });
        found.or_else(|| {
            let is_member = |column: &usize| names_proteins(&table.header()[*column]);
            let members: Vec<usize> = name_columns(table, &[title?])
                .into_iter()
                .filter(|&c| c < table.header().len())
                .filter(is_member)
                .collect();
            (!members.is_empty()).then_some(Self { name: "table of members", members, title, long: true })
        })
    }

    pub fn read(&self, mut table: Table, wanted: Option<&str>) -> Result<RawComplexes> {
        let organism = table.column(&["Organism", "Taxonomy identifier", "species"]);
        let accession = table.column(&["Complex ac"]).or(self.title.filter(|_| self.long));
        let (mut entries, mut organisms) = (Vec::<Entry>::new(), Vec::new());
        let mut index = FxHashMap::<String, usize>::default();
        while let Some(row) = table.next_row()? {
            let text = |column: Option<usize>| column.map_or_default(|column| row.text(column)).to_owned();
            let members = self.members.iter().enumerate().flat_map(|(position, &column)| {
                split_members(row.text(column)).into_iter().map(move |member| (position, member))
            });
            match index.get(&text(accession)).filter(|_| self.long) {
                Some(&at) => entries[at].members.extend(members),
                None => {
                    index.insert(text(accession), entries.len());
                    entries.push(Entry {
                        accession: text(accession),
                        name: text(self.title),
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
        let mut complexes = Vec::new();
        for (at, entry) in entries.iter().enumerate() {
            if !keep[at] {
                report.drop("complex of another organism", 1, &organisms[at]);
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
        Ok(RawComplexes { keys, complexes, report })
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

/// Splits a cell into members. Alternatives in brackets become a protein group, and a stoichiometry is dropped.
fn split_members(cell: &str) -> Vec<String> {
    let (mut members, mut depth, mut start) = (Vec::new(), 0_usize, 0);
    let has_bars = !cell.contains("sp|") && !cell.contains("tr|");
    for (at, c) in cell.char_indices().chain([(cell.len(), ';')]) {
        match c {
            '(' | '[' => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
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
