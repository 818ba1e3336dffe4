//! Reads the HGNC table, UniProt exports and two-column maps.

use std::collections::BTreeSet;
use std::path::Path;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::name::{self, Kind};
use super::{Entry, Identifiers, Standing, caseless};
use crate::read::columns::{filled_columns, kind_of, names_proteins};
use crate::read::profiles::natural;
use crate::table::{Row, Table};
use crate::{Input, Result, limits};

const SYMBOLS: [&str; 10] = [
    "symbol",
    "Approved symbol",
    "Gene Names (primary)",
    "Gene symbol",
    "Marker symbol",
    "HGNC symbol",
    "external_gene_name",
    "Gene name",
    "Gene Names",
    "To",
];
const PREVIOUS: [&str; 2] = ["prev_symbol", "Previous symbols"];
const ALIASES: [&str; 5] =
    ["alias_symbol", "Alias symbols", "Gene Names", "Gene Names (synonym)", "Synonyms"];
const ACCESSIONS: [&str; 6] =
    ["From", "Entry Name", "Gene Names (ordered locus)", "Gene Names (ORF)", "hgnc_id", "STRING"];

/// A name, how good its claim is, and the row that makes it.
type Claim = (String, Standing, u32);

struct Layout {
    /// The first of these that is filled names the gene.
    symbol: Vec<usize>,
    others: Vec<(usize, Standing)>,
    /// HGNC's columns that tell the genes of proteins from the rest.
    locus_group: Option<usize>,
    locus_type: Option<usize>,
    /// HGNC's columns that mark a withdrawn symbol, and say what replaces it.
    status: Option<usize>,
    description: Option<usize>,
    /// Whether spaces separate the names in a cell.
    spaced: bool,
}

impl Identifiers {
    /// Reads the HGNC table, a UniProt export or a two-column map.
    pub fn read(path: Option<&Path>) -> Result<Self> {
        path.map_or_else(|| Ok(Self::default()), Self::from_input)
    }

    /// As [`Self::read`], from any input.
    pub fn from_input(input: impl Into<Input>) -> Result<Self> {
        let mut table = Table::open(input)?;
        let layout = layout(&mut table)?;
        let (mut symbols, mut claims, mut replaced) = (Vec::new(), Vec::new(), Vec::new());
        while let Some(row) = table.next_row()? {
            let Some(symbol) = layout.symbol.iter().find_map(|&column| layout.names(row, column).next())
            else {
                continue;
            };
            if let Some(successors) = layout.successors(row, symbol) {
                let symbol = symbol.trim_suffix("~withdrawn");
                replaced.extend(successors.map(|successor| (symbol.to_owned(), successor.to_owned())));
                continue;
            }
            if !layout.has_protein(row) {
                continue;
            }
            let at = symbols.len() as u32;
            symbols.push(symbol.to_owned());
            claims.push((symbol.to_owned(), Standing::Symbol, at));
            for &(column, standing) in &layout.others {
                claims.extend(layout.names(row, column).map(|name| (name.to_owned(), standing, at)));
            }
            if claims.len() > 10 * limits::NAMES {
                let cause = format!("the map holds more than the limit of {} names", 10 * limits::NAMES);
                return Err(row.error(cause).fix("Export the identifiers of one organism"));
            }
        }
        if symbols.is_empty() {
            return Err(table.error("the identifier map names no protein"));
        }
        let rows: FxHashMap<&String, u32> = symbols.iter().zip(0..).collect();
        claims.extend(
            replaced.into_iter().filter_map(|(old, new)| Some((old, Standing::Previous, *rows.get(&new)?))),
        );
        let symbols = join_identical(&symbols, &claims);
        Ok(settle(&symbols, claims, table.column(&["hgnc_id"]).is_some()))
    }
}

impl Layout {
    /// If the row is withdrawn, the words after "see" in its description, which are the symbols that replace it.
    fn successors<'a>(&self, row: Row<'a>, symbol: &str) -> Option<impl Iterator<Item = &'a str> + use<'a>> {
        let text = |column: Option<usize>| column.map_or_default(|column| row.text(column));
        let is_withdrawn =
            [text(self.status), symbol].iter().any(|text| text.to_lowercase().ends_with("withdrawn"));
        let words = text(self.description).split([' ', ',']).skip_while(|word| *word != "see").skip(1);
        is_withdrawn.then_some(words)
    }

    /// HGNC files antibodies, T cell receptors and clustered genes such as `UGT1A1` under "other".
    fn has_protein(&self, row: Row) -> bool {
        let text = |column: Option<usize>| column.map(|column| row.text(column).to_lowercase());
        let types = ["immunoglobulin gene", "t cell receptor gene", "complex locus constituent"];
        let accessions = self.others.iter().filter(|(_, standing)| *standing == Standing::Accession);
        match text(self.locus_group).as_deref() {
            None | Some("protein-coding gene") => true,
            // A readthrough has the accession of one of its two genes, and would take that gene's place.
            Some("other") if text(self.locus_type).as_deref() != Some("readthrough") => {
                text(self.locus_type).is_none_or(|own| types.contains(&&*own))
                    || accessions
                        .flat_map(|&(column, _)| self.names(row, column))
                        .any(|name| Kind::of(name) == Kind::UniProt)
            }
            Some(_) => false,
        }
    }

    fn names<'a>(&self, row: Row<'a>, column: usize) -> impl Iterator<Item = &'a str> {
        let spaced = self.spaced;
        let words = row.text(column).split(move |c| spaced && c == ' ').filter(|word| !word.is_empty());
        // In a map, a comma and a space always separate names.
        words.flat_map(|word| word.split(", ")).flat_map(|word| name::members(word).unwrap_or_default())
    }
}

fn layout(table: &mut Table) -> Result<Layout> {
    table.skip_titles();
    let filled = filled_columns(table);
    let is_header = |text: &str| names_proteins(text) || ["from", "to"].contains(&&*text.to_lowercase());
    if table.preview().next().is_none_or(|first| first.texts().any(is_header)) {
        table.read_header()?;
    }
    let entry = table.column(&["Entry"]);
    let symbol = table.column(&SYMBOLS).or(entry).or_else(|| target(table, &filled)).ok_or_else(|| {
        let fix =
            "Use the HGNC table, a UniProt export, or two columns: an identifier and its protein's name";
        table.error("this is no identifier map that plexmap knows").fix(fix)
    })?;
    let mut others: Vec<(usize, Standing)> = Vec::new();
    for (names, standing) in
        [(&PREVIOUS[..], Standing::Previous), (&ALIASES, Standing::Alias), (&ACCESSIONS, Standing::Accession)]
    {
        others.extend(names.iter().filter_map(|name| table.column(&[name])).map(|column| (column, standing)));
    }
    // UniProt lists all the genes of an identical protein in the cell of its symbol.
    others.extend(entry.filter(|&entry| entry != symbol).map(|_| (symbol, Standing::Alias)));
    for &column in &filled {
        let is_name = filled.len() == 2
            || table
                .header()
                .get(column)
                .is_some_and(|name| names_proteins(name) && !name.eq_ignore_ascii_case("name"));
        if is_name && column != symbol && others.iter().all(|&(other, _)| other != column) {
            others.push((column, Standing::Accession));
        }
    }
    Ok(Layout {
        symbol: [Some(symbol), table.column(&["Gene Names"]), entry].into_iter().flatten().collect(),
        others,
        locus_group: table.column(&["locus_group"]),
        locus_type: table.column(&["locus_type"]),
        status: table.column(&["status"]),
        description: table.column(&["Approved name", "name"]),
        spaced: entry.is_some(),
    })
}

/// Of two columns, the one that names the proteins: the second, unless only the first holds symbols or repeats.
fn target(table: &Table, filled: &[usize]) -> Option<usize> {
    let &[first, second] = filled else { return None };
    let rank = |column| {
        let distinct = table.preview().map(|row| row.text(column)).collect::<FxHashSet<_>>().len();
        (kind_of(table, column) == Some(Kind::Symbol), distinct * 3 < table.preview().len() * 2)
    };
    Some(if rank(first) > rank(second) { first } else { second })
}

/// Each row's symbol, once genes with the same UniProt accessions have become one protein, named by the last of them.
fn join_identical(symbols: &[String], claims: &[Claim]) -> Vec<String> {
    let mut accessions = FxHashMap::<&String, BTreeSet<&str>>::default();
    for (name, standing, row) in claims {
        if *standing == Standing::Accession && Kind::of(name) == Kind::UniProt {
            accessions.entry(&symbols[*row as usize]).or_default().insert(name);
        }
    }
    let mut last = FxHashMap::<&BTreeSet<&str>, &String>::default();
    for (&symbol, own) in &accessions {
        let kept = last.entry(own).or_insert(symbol);
        *kept = std::cmp::max_by(*kept, symbol, |a, b| natural(a, b).then(a.cmp(b)));
    }
    symbols.iter().map(|symbol| accessions.get(symbol).map_or(symbol, |own| last[own]).clone()).collect()
}

/// Gives each name to the gene with the best claim that no other gene shares. With `share_accessions`, an
/// accession of several genes goes to the last.
fn settle(symbols: &[String], mut claims: Vec<Claim>, share_accessions: bool) -> Identifiers {
    let mut genes = symbols.to_vec();
    genes.sort_unstable();
    genes.dedup();
    let gene_of_row: Vec<u32> =
        symbols.iter().map(|symbol| genes.partition_point(|g| g < symbol) as u32).collect();
    claims.iter_mut().for_each(|claim| claim.2 = gene_of_row[claim.2 as usize]);
    claims.par_sort_unstable_by(|a, b| caseless(&a.0, &b.0).then_with(|| a.cmp(b)));
    claims.dedup();
    let (mut entries, mut aliases) = (Vec::new(), vec![Vec::new(); genes.len()]);
    for rivals in claims.chunk_by(|a, b| a.0 == b.0) {
        let is_settled =
            |equals: &&[Claim]| equals.len() == 1 || share_accessions && equals[0].1 == Standing::Accession;
        let last_gene = |equals: &[Claim]| {
            equals.iter().max_by(|a, b| natural(&genes[a.2 as usize], &genes[b.2 as usize])).cloned()
        };
        let winner = rivals.chunk_by(|a, b| a.1 == b.1).find(is_settled).and_then(last_gene);
        if let Some((ref name, _, gene)) = winner
            && *name != genes[gene as usize]
        {
            aliases[gene as usize].push(entries.len() as u32);
        }
        let (name, standing, _) = winner.as_ref().unwrap_or(&rivals[0]).clone();
        entries.push(Entry { name, standing, gene: winner.map(|claim| claim.2) });
    }
    Identifiers { genes, entries, aliases, ..Identifiers::default() }
}
