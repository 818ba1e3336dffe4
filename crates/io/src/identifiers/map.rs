//! Reads the HGNC table, UniProt exports and two-column maps.

use std::path::Path;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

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
    /// HGNC's column that tells protein-coding genes from the rest.
    locus_group: Option<usize>,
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
        let (mut symbols, mut claims) = (Vec::new(), Vec::new());
        while let Some(row) = table.next_row()? {
            if layout
                .locus_group
                .is_some_and(|column| !row.text(column).eq_ignore_ascii_case("protein-coding gene"))
            {
                continue;
            }
            let Some(symbol) = layout.symbol.iter().find_map(|&column| layout.names(row, column).next())
            else {
                continue;
            };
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
        // HGNC gives one accession to all the genes of an identical protein; the last of them stands for it.
        Ok(settle(&symbols, claims, table.column(&["hgnc_id"]).is_some()))
    }
}

impl Layout {
    fn names<'a>(&self, row: Row<'a>, column: usize) -> impl Iterator<Item = &'a str> {
        let spaced = self.spaced;
        let words = row.text(column).split(move |c| spaced && c == ' ').filter(|word| !word.is_empty());
        words.flat_map(|word| name::members(word).unwrap_or_default())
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

/// Gives each name to the gene with the best claim that no other gene shares.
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
        if let Some((_, standing, gene)) = winner
            && standing != Standing::Symbol
        {
            aliases[gene as usize].push(entries.len() as u32);
        }
        let (name, standing, _) = winner.as_ref().unwrap_or(&rivals[0]).clone();
        entries.push(Entry { name, standing, gene: winner.map(|claim| claim.2) });
    }
    Identifiers { genes, entries, aliases, ..Identifiers::default() }
}
