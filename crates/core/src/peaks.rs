//! Each profile as peaks, with apparent masses where the fractionation is calibrated.

pub mod calibration;
pub mod quality;
pub(crate) mod split;

use rayon::prelude::*;

use self::calibration::Calibration;
pub use self::split::Peak;
use crate::data::evidence::Profiles;
use crate::data::protein::Protein;
use crate::statistics::median;

/// A peak is assembled from this many times its protein's own mass (Heusel et al. 2019).
pub const ASSEMBLED: f32 = 2.0;

/// One fractionation, and the peaks in it.
pub struct Experiment<'a> {
    /// Distinct within a run.
    pub name: String,
    pub study: &'a str,
    pub table: &'a Profiles,
    /// The number of each column, rising.
    pub fractions: Vec<f32>,
    /// Of each row of the table, in order of elution.
    pub peaks: Vec<Vec<Peak>>,
    /// The median width of the main peaks at half height, in columns.
    pub width: f32,
    pub calibration: Option<Calibration>,
}

impl<'a> Experiment<'a> {
    pub fn new(name: String, study: &'a str, table: &'a Profiles, fractions: Vec<f32>) -> Self {
        let rows: Vec<&[f32]> = table.rows().map(|row| row.1).collect();
        let split = |step: usize, smoothing: f32| -> Vec<Vec<Peak>> {
            let kernel = split::kernel(smoothing);
            rows.par_iter().step_by(step).map(|row| split::peaks(row, &kernel, table.counts)).collect()
        };
        let width_of =
            |peaks: &[Vec<Peak>]| median(peaks.iter().filter_map(|own| Some(main(own)?.width))).max(1.0);
        // How far to smooth depends on the width, which a first look at some rows tells.
        let rough = width_of(&split(rows.len().div_ceil(500).max(1), 0.7));
        let peaks = split(1, (rough / if table.counts { 4.0 } else { 6.0 }).clamp(0.5, 4.0));
        Self { name, study, table, fractions, width: width_of(&peaks), peaks, calibration: None }
    }

    pub fn peaks_of(&self, protein: Protein) -> &[Peak] {
        self.table.proteins.binary_search(&protein).map_or(&[], |row| &self.peaks[row])
    }

    /// The numbers of its first and last fractions.
    pub fn ends(&self) -> [f32; 2] {
        [self.fractions[0], self.fractions[self.fractions.len() - 1]]
    }

    /// The fraction of a protein's main peak.
    pub fn main_apex(&self, protein: Protein) -> Option<f32> {
        Some(self.fraction(main(self.peaks_of(protein))?.apex))
    }

    /// The fraction at a position among the columns, which may lie between two.
    pub fn fraction(&self, position: f32) -> f32 {
        let column = (position as usize).min(self.fractions.len() - 1);
        let (own, next) = (self.fractions[column], self.fractions.get(column + 1));
        own + next.map_or(0.0, |next| (next - own) * (position - column as f32))
    }

    /// In kDa.
    pub fn apparent_mass(&self, position: f32) -> Option<f32> {
        Some(self.calibration.as_ref()?.mass(self.fraction(position)))
    }

    pub fn is_extrapolated(&self, position: f32) -> bool {
        self.calibration.as_ref().is_some_and(|calibration| !calibration.covers(self.fraction(position)))
    }

    /// `None` unless the experiment is calibrated and the protein's mass is known.
    pub fn is_assembled(&self, peak: &Peak, monomer: Option<f32>) -> Option<bool> {
        Some(self.apparent_mass(peak.apex)? >= ASSEMBLED * monomer?)
    }
}

/// The peak with the largest share.
fn main(peaks: &[Peak]) -> Option<&Peak> {
    peaks.iter().max_by(|a, b| a.share.total_cmp(&b.share))
}
