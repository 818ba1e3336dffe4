//! Simulated co-fractionation: Gaussian peaks, as intensities and as spectral counts.

use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use super::cell::Cell;
use super::random::{Random, log_normal, normal, poisson};
use crate::data::evidence::{Profiles, Study};
use crate::data::protein::Protein;

pub const FRACTIONS: usize = 48;
/// The chance that a complex survives one fractionation.
const INTACT: f64 = 0.85;
const DETECTION_LIMIT: f32 = 0.2;

/// Experiments alternate between a size-exclusion and an ion-exchange study.
pub fn studies(cell: &Cell, fractionations: usize, rng: &mut Random) -> Vec<Study> {
    let seeds: Vec<u64> = (0..fractionations).map(|_| rng.random()).collect();
    let study = |name: &str, first: usize, counts: bool| Study {
        name: name.into(),
        experiments: (seeds.par_iter().skip(first).step_by(2).enumerate())
            .map(|(at, &seed)| {
                fractionate(cell, format!("{name}_{:03}", at + 1), counts, &mut Random::seed_from_u64(seed))
            })
            .collect(),
    };
    let studies = [study("sec", 0, false), study("iex", 1, true)];
    studies.into_iter().filter(|study| !study.experiments.is_empty()).collect()
}

#[derive(Clone, Copy)]
pub struct Peak {
    pub apex: f32,
    pub width: f32,
}

impl Peak {
    pub fn anywhere(rng: &mut Random) -> Self {
        Self { apex: rng.random_range(2.0..FRACTIONS as f32 - 3.0), width: rng.random_range(1.0..2.4) }
    }

    pub fn add_to(self, profile: &mut [f32], height: f32) {
        for (fraction, value) in profile.iter_mut().enumerate() {
            *value += height * (-0.5 * ((fraction as f32 - self.apex) / self.width).powi(2)).exp();
        }
    }
}

pub fn fractionate(cell: &Cell, name: String, counts: bool, rng: &mut Random) -> Profiles {
    let peaks: Vec<_> =
        cell.complexes.iter().map(|_| rng.random_bool(INTACT).then(|| Peak::anywhere(rng))).collect();
    let mut table = table(name, counts);
    for protein in cell.proteins() {
        if !cell.detects(protein, DETECTION_LIMIT, rng) {
            continue;
        }
        let mut profile = [if cell.contaminants.contains(&protein) { 0.3 } else { 0.004 }; FRACTIONS];
        let mut bound = false;
        for peak in cell.complexes_of(protein).iter().filter_map(|&complex| peaks[complex]) {
            if rng.random_bool(0.9) {
                Peak { apex: peak.apex + 0.25 * normal(rng), ..peak }
                    .add_to(&mut profile, log_normal(0.4, rng));
                bound = true;
            }
        }
        Peak::anywhere(rng).add_to(&mut profile, if bound { 0.2 * log_normal(0.9, rng) } else { 1.0 });
        measure(&mut table, cell, protein, profile, rng);
    }
    table
}

pub fn table(name: String, counts: bool) -> Profiles {
    let columns = (1..=FRACTIONS).map(|fraction| format!("F{fraction:02}")).collect();
    Profiles { name, columns, counts, ..Profiles::default() }
}

/// Adds a protein's profile to `table` with the instrument's noise, if enough of it is seen.
pub fn measure(
    table: &mut Profiles,
    cell: &Cell,
    protein: Protein,
    mut profile: [f32; FRACTIONS],
    rng: &mut Random,
) {
    for value in &mut profile {
        let signal = *value * cell.abundance[protein.index()] * log_normal(0.2, rng);
        *value = if table.counts {
            poisson(10.0 * signal, rng)
        } else if signal < 0.02 || rng.random_bool(0.02) {
            0.0
        } else {
            (1e5 * signal).round()
        };
    }
    if profile.iter().filter(|&&value| value > 0.0).count() >= 2 {
        table.proteins.push(protein);
        table.values.extend(profile);
    }
}
