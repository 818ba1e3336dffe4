//! GO annotations in GAF 2.1 or 2.2.

use plexmap_core::data::protein::Protein;
use rustc_hash::{FxHashMap, FxHashSet};

use super::obo::Obo;
use crate::text::Lines;
use crate::{Error, Input, Result};

#[derive(Debug, Default, PartialEq)]
pub struct Annotations {
    /// Proteins and positions in the ontology, sorted and distinct.
    pub pairs: Vec<(Protein, u32)>,
    pub rows: usize,
    /// Rows with `NOT`, or with an excluded evidence code.
    pub excluded: usize,
    /// Rows whose term is obsolete, or newer than the ontology.
    pub unknown_terms: usize,
}

/// The rows of one gene product.
#[derive(Default)]
struct Product {
    /// The proteins of its accession, its symbol and its synonyms.
    proteins: [Option<Protein>; 3],
    terms: Vec<u32>,
}

/// A product annotates the protein of its accession, and that of its symbol if no accession claims it (identical
/// genes share one). Failing both, a synonym, where yeast keeps its ORF names, can find an unclaimed protein.
pub fn read(
    input: impl Into<Input>,
    obo: &Obo,
    excluded_codes: &[String],
    find: impl Fn(&str) -> Option<Protein>,
) -> Result<Annotations> {
    let input = &input.into();
    let path = input.name();
    let (mut lines, mut found) = (Lines::open(input)?, Annotations::default());
    let mut products: FxHashMap<String, Product> = FxHashMap::default();
    while let Some((number, line)) = lines.next_line()? {
        if line.trim_start_matches('"').starts_with('!') || line.trim().is_empty() {
            continue;
        }
        let mut cells = line.split('\t').map(str::trim);
        let [_, id, symbol, qualifier, term, _, code, _, _, _, synonyms] =
            std::array::from_fn(|_| cells.next().unwrap_or(""));
        if !term.contains(':') || code.is_empty() {
            let error = Error::new(path, "expected a GO term in column 5 and an evidence code in column 7");
            return Err(error.line(number).value(line).fix("Give the annotations as a GAF 2.1 or 2.2 file"));
        }
        found.rows += 1;
        if !products.contains_key(id) {
            let proteins = [find(id), find(symbol), synonyms.split('|').find_map(&find)];
            products.insert(id.into(), Product { proteins, terms: Vec::new() });
        }
        if qualifier.split('|').any(|word| word.eq_ignore_ascii_case("NOT"))
            || excluded_codes.iter().any(|excluded| excluded.eq_ignore_ascii_case(code))
        {
            found.excluded += 1;
        } else if let (Some(&term), Some(product)) = (obo.positions.get(term), products.get_mut(id)) {
            product.terms.push(term);
        } else {
            found.unknown_terms += 1;
        }
    }
    let claims =
        |kind: usize| -> FxHashSet<Protein> { products.values().filter_map(|p| p.proteins[kind]).collect() };
    let (accessions, symbols) = (claims(0), claims(1));
    for Product { proteins: [by_id, by_symbol, by_synonym], terms } in products.values() {
        let by_name = by_symbol.or(by_synonym.filter(|p| by_id.is_none() && !symbols.contains(p)));
        for protein in by_id.iter().copied().chain(by_name.filter(|p| !accessions.contains(p))) {
            found.pairs.extend(terms.iter().map(|&term| (protein, term)));
        }
    }
    found.pairs.sort_unstable();
    found.pairs.dedup();
    Ok(found)
}
