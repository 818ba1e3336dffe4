//! Tables of orthologs: MGI's HMD report, BioMart exports, InParanoid's tables, and two columns.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::columns::{filled_columns, names_proteins};
use super::keys::{Key, Keys, Role};
use crate::identifiers::name::is_digits;
use crate::summary::some_of;
use crate::table::{Row, Table, key, words};
use crate::{Input, Result};

/// How BioMart's headers of identifiers end, after the organism if they name one. Longer endings come first.
const BIOMART: [&str; 14] = [
    "proteinortranscriptstableid",
    "ensemblproteinid",
    "ensemblpeptideid",
    "ensemblpeptide",
    "proteinstableid",
    "ensembltranscriptid",
    "transcriptstableid",
    "ensemblgeneid",
    "ensemblgene",
    "genestableid",
    "associatedgenename",
    "externalgenename",
    "genename",
    "queryproteinortranscriptid",
];

/// The two organisms come in the file's order: only the other inputs tell which is the reference's.
pub struct RawOrthologs {
    pub path: PathBuf,
    pub layout: &'static str,
    pub sides: [Keys; 2],
    /// Each key of a group's one side is an ortholog of each key of its other side.
    pub groups: Vec<[Vec<Key>; 2]>,
}

pub fn read(input: impl Into<Input>) -> Result<RawOrthologs> {
    let mut table = super::open_pairs(input, None)?;
    let raw = if let Some(mgi) = mgi_column(&table) {
        by_row(&mut table, "MGI's HMD report", [vec![1, 0], vec![mgi - 1, mgi]])?
    } else if is_inparanoid(&table) {
        by_member(&mut table)?
    } else if let [a, b] = filled_columns(&table)[..] {
        if table.preview().take(1).any(|row| row.texts().any(names_proteins)) {
            table.read_header()?;
        }
        by_row(&mut table, "two columns", [vec![a], vec![b]])?
    } else {
        table.read_header()?;
        match ["OrtoA", "OrtoB"].map(|name| table.column(&[name])) {
            [Some(a), Some(b)] => by_group(&mut table, [a, b])?,
            _ => {
                let columns = biomart_columns(&table)?;
                by_row(&mut table, "BioMart", columns)?
            }
        }
    };
    if raw.groups.is_empty() {
        return Err(table.error("the table has no orthologs"));
    }
    Ok(raw)
}

/// Whether a table, still at its first row, can only be one of orthologs.
pub fn has_known_format(table: &Table) -> bool {
    let is_header = |text: &str| ["ortoa", "homologytype"].iter().any(|end| key(text).ends_with(end));
    let is_biomart = |row: Row| {
        let ids = row.texts().filter(|text| key(text).ends_with("genestableid"));
        ids.filter_map(organism).collect::<BTreeSet<_>>().len() > 1
    };
    mgi_column(table).is_some()
        || is_inparanoid(table)
        || table.preview().take(1).any(|row| row.texts().any(is_header) || is_biomart(row))
}

/// A header that someone added does not count against the rows below it.
fn mostly(table: &Table, fits: impl Fn(&Row) -> bool) -> bool {
    table.preview().filter(fits).count() * 2 > table.preview().len()
}

/// The human symbol and Entrez id lead, and the mouse symbol stands before its MGI id. Older reports have
/// HomoloGene's columns between them.
fn mgi_column(table: &Table) -> Option<usize> {
    (3..6).find(|&column| mostly(table, |row| is_digits(row.text(1)) && row.text(column).starts_with("MGI:")))
}

/// Group, bit score, organism, in-paralog score, protein, and for seeds a bootstrap value.
fn is_inparanoid(table: &Table) -> bool {
    mostly(table, |row| {
        (5..=6).contains(&row.len())
            && is_digits(row.text(0))
            && row.try_number(1).is_some()
            && row.try_number(2).is_none()
            && row.try_number(3).is_some_and(|score| (0.0..=1.0).contains(&score))
    }) && table.preview().any(|row| row.text(5).ends_with('%') || row.text(3) == "1.000")
}

/// What stands before the kind of identifier in a header of BioMart's. It is empty for the organism of the query.
fn organism(header: &str) -> Option<String> {
    let header = key(header);
    let header = header.trim_suffix("version");
    BIOMART.iter().find_map(|ending| header.strip_suffix(ending)).map(str::to_owned)
}

fn biomart_columns(table: &Table) -> Result<[Vec<usize>; 2]> {
    let mut organisms = BTreeMap::<String, Vec<usize>>::new();
    for (column, header) in table.header().iter().enumerate() {
        if words(header).iter().any(|word| word.starts_with("paralog")) {
            continue;
        }
        // Identifiers of other databases are only offered for the organism of the query.
        let is_external = ["uniprot", "ncbigene", "entrez"].iter().any(|name| key(header).starts_with(name));
        if let Some(organism) = if is_external { Some(String::new()) } else { organism(header) } {
            organisms.entry(organism).or_default().push(column);
        }
    }
    <[Vec<usize>; 2]>::try_from(organisms.into_values().collect::<Vec<_>>()).map_err(|organisms| {
        if organisms.len() > 2 {
            let labels: Vec<String> = organisms.iter().map(|columns| table.label(columns[0])).collect();
            let cause = format!("the columns are of more than two organisms: {}", some_of(&labels, 6));
            return table.error(cause).fix("Keep those of the reference's organism and of the data's");
        }
        table.error("this is no table of orthologs that plexmap knows").fix(
            "Use MGI's HMD report, a BioMart export of orthologues, an InParanoid table, or two columns: a protein and its ortholog",
        )
    })
}

fn by_row(table: &mut Table, layout: &'static str, columns: [Vec<usize>; 2]) -> Result<RawOrthologs> {
    let mut sides = columns.map(|columns| Keys::of_columns(Role::Protein, table, columns));
    let mut groups = Vec::new();
    while let Some(row) = table.next_row()? {
        groups.push([vec![sides[0].add_row(row)?], vec![sides[1].add_row(row)?]]);
    }
    Ok(RawOrthologs { path: table.path().to_owned(), layout, sides, groups })
}

/// InParanoid's `table`, whose cells are like `Q19020 1.000 Q15413 0.498`.
fn by_group(table: &mut Table, columns: [usize; 2]) -> Result<RawOrthologs> {
    let mut sides = columns.map(|column| Keys::new(Role::Protein, vec![table.label(column)]));
    let mut groups = Vec::new();
    while let Some(row) = table.next_row()? {
        let mut keys = |side: usize| -> Result<Vec<Key>> {
            let words = row.text(columns[side]).split_whitespace().filter(|word| !word.ends_with('%'));
            words.step_by(2).map(|name| sides[side].add(name, row.path())).collect()
        };
        groups.push([keys(0)?, keys(1)?]);
    }
    Ok(RawOrthologs { path: table.path().to_owned(), layout: "InParanoid", sides, groups })
}

/// InParanoid's `sqltable`, with a row for each member of a group.
fn by_member(table: &mut Table) -> Result<RawOrthologs> {
    if table.preview().take(1).any(|row| !is_digits(row.text(0))) {
        table.read_header()?;
    }
    let mut sides = [(); 2].map(|()| Keys::of_columns(Role::Protein, table, vec![4]));
    let (mut organisms, mut groups) = (Vec::<String>::new(), BTreeMap::<String, [Vec<Key>; 2]>::new());
    while let Some(row) = table.next_row()? {
        if row.text(4).is_empty() {
            return Err(row.cell_error(4, "expected a protein").fix("Check that the file is whole"));
        }
        let side = organisms.iter().position(|name| name == row.text(2)).unwrap_or(organisms.len());
        let Some(keys) = sides.get_mut(side) else {
            let fix = format!("Give a table of two organisms; the others are {}", organisms.join(" and "));
            return Err(row.cell_error(2, "this is a third organism").fix(fix));
        };
        organisms.extend((side == organisms.len()).then(|| row.text(2).to_owned()));
        groups.entry(row.text(0).to_owned()).or_default()[side].push(keys.add_row(row)?);
    }
    for (keys, organism) in sides.iter_mut().zip(organisms) {
        keys.labels = vec![format!("5 ({organism})")];
    }
    let groups = groups.into_values().collect();
    Ok(RawOrthologs { path: table.path().to_owned(), layout: "InParanoid", sides, groups })
}
