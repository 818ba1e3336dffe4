//! In a table with a row for each member, the columns that name the complex and those that name the member.

use rustc_hash::{FxHashMap, FxHashSet};

use super::refusal::{PROFILES, PROFILES_FIX};
use crate::Result;
use crate::read::columns::{is_measured, name_columns, names_proteins};
use crate::read::profiles::is_long;
use crate::summary::some_of;
use crate::table::{Table, key, words};

/// Words that head a complex's id or name.
const GROUPS: [&str; 10] =
    ["complex", "cluster", "module", "group", "community", "assembly", "set", "term", "go", "cpx"];

pub struct Grouping {
    /// Rows with one value here are one complex.
    pub id: usize,
    pub title: usize,
    pub members: Vec<usize>,
}

/// `title` is the column of the complexes' names, if its header is a usual one.
pub fn find(table: &Table, title: Option<usize>) -> Result<Option<Grouping>> {
    let header = table.header();
    // IDS is a gene, and may stand on the first line of a plain list.
    let heads_proteins = |name: &String| names_proteins(name) && name != "IDS" || key(name) == "systematicid";
    let is_ragged = table.preview().any(|row| row.len() > header.len());
    if !header.iter().any(heads_proteins) || title.is_none() && is_ragged {
        return Ok(None);
    }
    let columns = || 0..header.len().min(100);
    let repeats = |&column: &usize| {
        let distinct = table.preview().map(|row| row.text(column)).collect::<FxHashSet<_>>().len();
        distinct * 3 <= table.preview().len() * 2
            && !is_measured(table, column)
            && table.preview().any(|row| !row.text(column).is_empty())
    };
    let holds_accessions = |column: usize| {
        table.preview().all(|row| ["GO:", "CPX-"].iter().any(|start| row.text(column).starts_with(start)))
    };
    let is_id = |column: usize| {
        let key = key(&header[column]);
        ["id", "ac", "accession", "number"].iter().any(|end| key.ends_with(end)) || holds_accessions(column)
    };
    let is_group = |&column: &usize| {
        let name = &header[column];
        let stem = key(name);
        let stem = stem.strip_suffix("id").or(stem.strip_suffix("name")).unwrap_or(&stem);
        let is_named =
            GROUPS.contains(&stem) || words(name).iter().any(|word| GROUPS.contains(&word.as_str()));
        Some(column) == title
            || (is_named && !names_proteins(name) || holds_accessions(column)) && repeats(&column)
    };
    let mut groups: Vec<usize> = columns().filter(is_group).collect();
    if groups.is_empty() {
        if is_long(table) {
            return Err(table.error(PROFILES).fix(PROFILES_FIX));
        }
        let is_free = |&column: &usize| !heads_proteins(&header[column]) || key(&header[column]).len() <= 4;
        groups = columns().filter(is_free).filter(repeats).collect();
        if groups.len() > 1 {
            let names: Vec<&String> = groups.iter().map(|&column| &header[column]).collect();
            let error =
                table.error(format!("several columns could name the complex: {}", some_of(&names, 12)));
            return Err(error.fix("Give the right one the header \"complex\""));
        }
    }
    let Some(title) = title.or(groups.iter().copied().min_by_key(|&column| is_id(column))) else {
        return Ok(None);
    };
    // An id tells apart complexes of one name. A column that spans several names is of something larger.
    let is_own_id = |&column: &usize| is_id(column) && is_set_by(table, title, column);
    let plain_id = table.column(&["id"]).filter(|column| repeats(column) && header.len() > 2);
    let id = groups.iter().copied().chain(plain_id).find(is_own_id).unwrap_or(title);
    let mut members = name_columns(table, &[id, title]);
    members.extend(table.column(&["systematic id"]).filter(|column| !members.contains(column)));
    members.retain(|&column| header.get(column).is_some_and(heads_proteins));
    if members.iter().any(|&column| !is_set_by(table, column, id)) {
        members.retain(|&column| !is_set_by(table, column, id));
    }
    Ok((!members.is_empty()).then_some(Grouping { id, title, members }))
}

/// Whether rows that agree in the column `by` agree in `column` too.
fn is_set_by(table: &Table, column: usize, by: usize) -> bool {
    let mut seen = FxHashMap::default();
    table.preview().all(|row| *seen.entry(row.text(by)).or_insert(row.text(column)) == row.text(column))
}
