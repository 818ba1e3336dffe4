//! A simulated, unfiltered AP-MS screen with spectral counts.

use std::collections::BTreeMap;

use rand::RngExt;

use super::cell::Cell;
use super::random::{Random, log_normal, poisson};
use crate::data::evidence::{Observation, Purifications, Quantity};
use crate::data::protein::Protein;

const SHARE_OF_BAITS: f64 = 0.25;
const REPLICATES: usize = 2;
/// The chance that the tag spoils a bait's interactions.
const SPOILT: f64 = 0.2;
const STRAY_PREYS: usize = 12;

pub fn screen(cell: &Cell, rng: &mut Random) -> Purifications {
    let mut screen =
        Purifications { name: "pulldowns".into(), quantity: Quantity::Counts, ..Purifications::default() };
    for bait in cell.proteins() {
        if !rng.random_bool(SHARE_OF_BAITS) {
            continue;
        }
        let expected = expected_counts(cell, bait, rng);
        for _ in 0..REPLICATES {
            let run = screen.baits.len() as u32;
            screen.baits.push(bait);
            for (&prey, &mean) in &expected {
                let amount = poisson(mean * log_normal(0.4, rng), rng) + f32::from(prey == bait);
                if amount > 0.0 {
                    screen.observations.push(Observation { run, prey, amount });
                }
            }
        }
    }
    screen
}

fn expected_counts(cell: &Cell, bait: Protein, rng: &mut Random) -> BTreeMap<Protein, f32> {
    let mut expected = BTreeMap::new();
    for _ in 0..STRAY_PREYS {
        expected.insert(cell.random_protein(rng), 1.2 * log_normal(0.9, rng));
    }
    for &contaminant in &cell.contaminants {
        if rng.random_bool(0.5) {
            expected.insert(contaminant, 8.0 * log_normal(0.6, rng));
        }
    }
    if !rng.random_bool(SPOILT) {
        for &partner in cell.complexes_of(bait).iter().flat_map(|&complex| &cell.complexes[complex].members) {
            if rng.random_bool(0.8) && cell.detects(partner, 0.2, rng) {
                expected.insert(partner, 6.0 * log_normal(0.8, rng));
            }
        }
    }
    expected.insert(bait, 40.0);
    expected
}
