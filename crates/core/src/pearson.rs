//! The Pearson correlation of elution profiles, in which a missing fraction is zero.

use crate::data::evidence::Profiles;
use crate::data::protein::Protein;

/// The correlation from which two profiles are said to co-elute.
pub const COELUTION: f32 = 0.7;

/// The *spread* and the scaled *mean* of a vector of `dimensions`, from its values other than zero. Both are NaN if
/// it has no variance.
///
/// The correlation of two vectors is their dot product over both spreads, less the product of their means. So zeros
/// cost nothing. `noise` is the sum of squares that chance adds to a vector, which shrinks its correlations.
pub fn moments(values: impl Iterator<Item = f32>, dimensions: usize, noise: f64) -> (f32, f32) {
    let (sum, squares) =
        values.map(f64::from).fold((0.0, 0.0), |(sum, squares), v| (sum + v, squares + v * v));
    let mean = sum / (dimensions as f64).sqrt();
    let variation = squares - mean.powi(2);
    let spread = if variation > 1e-6 * squares { (variation + noise).sqrt() as f32 } else { f32::NAN };
    (spread, mean as f32 / spread)
}

/// The values of a profile that are neither zero nor missing.
pub fn signal(profile: &[f32]) -> impl Iterator<Item = f32> {
    profile.iter().copied().filter(|value| value.abs() > 0.0)
}

/// One experiment's profiles, centred and of unit length, for correlating a few pairs.
pub struct Standardised {
    /// For each protein, where its row starts.
    starts: Vec<Option<usize>>,
    values: Vec<f32>,
    width: usize,
}

impl Standardised {
    /// Takes the profiles that vary, and have signal in `least_fractions` or more.
    pub fn new(table: &Profiles, least_fractions: usize) -> Self {
        let (width, proteins) =
            (table.columns.len(), table.proteins.last().map_or(0, |&last| last.index() + 1));
        let mut all = Self { starts: vec![None; proteins], values: Vec::new(), width };
        for (protein, row) in table.rows().filter(|(_, row)| signal(row).count() >= least_fractions) {
            let (spread, mean) = moments(signal(row), width, 0.0);
            if !spread.is_nan() {
                let centre = mean / (width as f32).sqrt();
                all.starts[protein.index()] = Some(all.values.len());
                all.values.extend(
                    row.iter().map(|&value| if value.is_nan() { 0.0 } else { value / spread } - centre),
                );
            }
        }
        all
    }

    pub fn row(&self, protein: Protein) -> Option<&[f32]> {
        Some(&self.values[(*self.starts.get(protein.index())?)?..][..self.width])
    }

    pub fn pearson(&self, a: Protein, b: Protein) -> Option<f32> {
        self.pearson_with(a, self, b)
    }

    /// With `b` of another table of the same columns.
    pub fn pearson_with(&self, a: Protein, other: &Self, b: Protein) -> Option<f32> {
        Some(self.row(a)?.iter().zip(other.row(b)?).map(|(a, b)| a * b).sum::<f32>().clamp(-1.0, 1.0))
    }

    /// Over all pairs of `members`, from the length of their sum. NaN if there is no pair.
    pub fn summed_pearson(&self, members: &[Protein]) -> f32 {
        let rows = || members.iter().filter_map(|&member| self.row(member));
        let seen = rows().count();
        if seen < 2 {
            return f32::NAN;
        }
        let mut sum = vec![0.0; self.width];
        rows().for_each(|row| sum.iter_mut().zip(row).for_each(|(sum, value)| *sum += value));
        (sum.iter().map(|value| value * value).sum::<f32>() - seen as f32) / 2.0
    }
}
