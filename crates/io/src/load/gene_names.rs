//! Takes each protein's gene name from the rows that name both.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use plexmap_core::data::protein::{Protein, Proteins};

use super::identifier_columns::IdentifierColumns;
use crate::GeneNames;
use crate::identifiers::name::Kind;
use crate::table::key;

/// Each table comes with the protein of each of its keys. Where rows disagree, the one that names the fewest genes
/// is believed, and then the majority. A group keeps all its genes, since they need not follow its members' order.
pub fn collect<'a>(
    tables: impl Iterator<Item = (&'a IdentifierColumns<'a>, &'a [Option<Protein>])>,
    proteins: &Proteins,
) -> GeneNames {
    let mut votes = vec![BTreeMap::<Vec<&str>, u32>::new(); proteins.len()];
    for (table, found) in tables {
        let Some(column) = gene_column(table) else { continue };
        for (group, protein) in table.columns[column].iter().zip(found) {
            let (Ok(group), Some(protein)) = (group, protein) else { continue };
            let mut genes: Vec<&str> = group.iter().copied().filter(|name| is_gene(name)).collect();
            genes.sort_unstable();
            genes.dedup();
            if !genes.is_empty() && !genes.contains(&proteins.name(*protein)) {
                *votes[protein.index()].entry(genes).or_default() += 1;
            }
        }
    }
    if votes.iter().all(BTreeMap::is_empty) {
        return GeneNames::default();
    }
    let elect = |votes: BTreeMap<Vec<&str>, u32>| {
        let best = votes.into_iter().min_by_key(|(genes, count)| (genes.len(), Reverse(*count)));
        best.map_or_default(|(genes, _)| genes.into_iter().map(String::from).collect())
    };
    GeneNames { by_protein: votes.into_iter().map(elect).collect() }
}

/// Symbols such as `P2RX7` have the form of an accession, so that form rules nothing out.
fn is_gene(name: &str) -> bool {
    name != "NA" && matches!(Kind::of(name), Kind::Symbol | Kind::UniProt)
}

/// The column whose header most plainly promises gene names, of those that mostly hold them.
fn gene_column(table: &IdentifierColumns) -> Option<usize> {
    let merit = |position: usize| {
        let header = key(&table.keys.labels[position]);
        let names = || table.columns[position].iter().flatten().map(|group| group[0]);
        let mostly = |is: fn(&str) -> bool| names().filter(|name| is(name)).count() * 2 > names().count();
        let merit = match &*header {
            _ if header.contains("symbol") || header.contains("genename") => 3,
            _ if header == "gn" || header.contains("gene") && !header.contains("id") => 2,
            // Under this header there may as well be descriptions.
            "name" if mostly(|name| !name.contains(' ')) => 1,
            _ => return None,
        };
        mostly(|name| name == "NA" || is_gene(name)).then_some((merit, Reverse(position)))
    };
    let positions = (0..table.keys.labels.len()).filter(|_| table.columns.len() > 1);
    positions.filter_map(merit).max().map(|(_, Reverse(position))| position)
}
