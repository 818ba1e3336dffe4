//! Co-elution of a complex's members in an experiment that the model has not seen.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::mean::mean;
use crate::data::evidence::Profiles;
use crate::data::protein::{Members, Protein, pairs_of};
use crate::pearson::{Standardised, signal};

/// A protein is seen in a replicate when it has signal in this many fractions.
pub const MIN_FRACTIONS: usize = 5;

/// For each replicate, the profiles of the proteins seen.
pub struct Coelution(Vec<Standardised>);

impl Coelution {
    pub fn new(replicates: &[Profiles]) -> Self {
        Self(replicates.iter().map(|table| Standardised::new(table, MIN_FRACTIONS)).collect())
    }

    pub fn has_seen(&self, protein: Protein) -> bool {
        self.0.iter().any(|replicate| replicate.row(protein).is_some())
    }

    /// Each complex's lowest Pearson correlation between members, each pair averaged over the replicates that
    /// saw both. `None` unless at least half the members were seen.
    pub fn minima(&self, complexes: &[&[Protein]]) -> Vec<Option<f32>> {
        // Overlapping cliques ask for the same pairs thousands of times.
        let minimum = |memo: &mut FxHashMap<_, _>, members: &&[Protein]| {
            let seen: Members = members.iter().copied().filter(|&member| self.has_seen(member)).collect();
            let of_pair = |(a, b)| *memo.entry((a, b)).or_insert_with(|| self.correlation(a, b));
            pairs_of(&seen).filter_map(of_pair).reduce(f32::min).filter(|_| 2 * seen.len() >= members.len())
        };
        complexes.par_iter().map_init(FxHashMap::default, minimum).collect()
    }

    fn correlation(&self, a: Protein, b: Protein) -> Option<f32> {
        mean(self.0.iter().filter_map(|replicate| replicate.pearson(a, b)))
    }
}

/// Whether two tables hold the same experiment: most of the proteins seen in both have the same values, up to
/// rounding, a factor for each protein and the order of the fractions.
pub fn same_experiment(a: &Profiles, b: &Profiles) -> bool {
    let shape = |row: &[f32]| {
        let mut values: Vec<f32> = signal(row).collect();
        values.sort_unstable_by(f32::total_cmp);
        let peak = values.iter().fold(0.0, |peak, value| value.abs().max(peak));
        // A flat run of ones is the same in any table of counts.
        let telling = values.len() >= MIN_FRACTIONS && values.first() != values.last();
        telling.then(|| values.iter().map(|value| value / peak).collect::<Vec<f32>>())
    };
    let (mut compared, mut same) = (0, 0);
    for (x, y) in a.rows().filter_map(|(protein, row)| shape(b.row(protein)?).zip(shape(row))) {
        compared += 1;
        same += usize::from(x.len() == y.len() && x.iter().zip(&y).all(|(x, y)| (x - y).abs() < 1e-3));
    }
    2 * same > compared
}
