//! Small cases written with a letter for each protein and a word for each complex.

use plexmap_core::data::protein::{Edge, Members, Protein, pairs_of};
use proptest::prelude::*;

pub fn sets(words: &str) -> Vec<Members> {
    words
        .split_whitespace()
        .map(|word| word.bytes().map(|letter| Protein::new(usize::from(letter - b'a'))).collect())
        .collect()
}

pub fn pair(a: usize, b: usize) -> (Protein, Protein) {
    (Protein::new(a), Protein::new(b))
}

/// Every pair inside each word, at its group's score.
pub fn edges(groups: &[(&str, f32)]) -> Vec<Edge> {
    let mut edges = Vec::new();
    for &(words, score) in groups {
        edges.extend(sets(words).iter().flat_map(|set| pairs_of(set)).map(|(a, b)| Edge::new(a, b, score)));
    }
    edges
}

/// Up to `most` complexes of 2 to 6 out of 14 proteins, so that they often overlap.
pub fn any_sets(most: usize) -> impl Strategy<Value = Vec<Members>> {
    prop::collection::vec(prop::sample::subsequence(Protein::first(14).collect::<Members>(), 2..7), 1..=most)
}

pub fn seeded() -> ProptestConfig {
    let rng_seed = prop::test_runner::RngSeed::Fixed(1);
    ProptestConfig { cases: 128, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}
