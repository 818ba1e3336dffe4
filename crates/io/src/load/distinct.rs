//! The proteins that a source has.

use plexmap_core::data::protein::Protein;

/// The distinct proteins among `all`, sorted, without sorting millions of repeats.
pub fn distinct(all: impl Iterator<Item = Protein>) -> Vec<Protein> {
    let mut seen = Vec::new();
    for protein in all.map(|protein| protein as usize) {
        if protein >= seen.len() {
            seen.resize(protein + 1, false);
        }
        seen[protein] = true;
    }
    (0..).zip(seen).filter_map(|(protein, seen)| seen.then_some(protein)).collect()
}
