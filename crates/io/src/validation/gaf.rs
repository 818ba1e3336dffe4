//! GO annotations in GAF 2.1 or 2.2.

use std::path::Path;

use plexmap_core::protein::Protein;
use rustc_hash::{FxHashMap, FxHashSet};

use super::obo::Obo;
use crate::text::Lines;
use crate::{Error, Result};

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
    protein: Option<Protein>,
    by_synonym: Option<Protein>,
    terms: Vec<u32>,
}

/// A product is found by its accession or its symbol. Failing those, a synonym (where yeast keeps its ORF
/// names) finds a protein that no other product claims.
pub fn read(
    path: &Path,
    obo: &Obo,
    excluded_codes: &[String],
    find: impl Fn(&str) -> Option<Protein>,
) -> Result<Annotations> {
    let (mut lines, mut found) = (Lines::open(path)?, Annotations::default());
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
            let (protein, by_synonym) =
                (find(id).or_else(|| find(symbol)), synonyms.split('|').find_map(&find));
            products.insert(id.into(), Product { protein, by_synonym, terms: Vec::new() });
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
    let claimed: FxHashSet<Protein> = products.values().filter_map(|product| product.protein).collect();
    for product in products.values() {
        if let Some(protein) = product.protein.or(product.by_synonym.filter(|p| !claimed.contains(p))) {
            found.pairs.extend(product.terms.iter().map(|&term| (protein, term)));
        }
    }
    found.pairs.sort_unstable();
    found.pairs.dedup();
    Ok(found)
}
