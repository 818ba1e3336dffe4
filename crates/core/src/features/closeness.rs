//! How closely two proteins co-elute over all fractionations, in bits: −log₂(1 − similarity), added up.
//!
//! The three measures of [`Fractionations`] are taken of the amounts, and of their smoothed logarithms, in which
//! minor peaks count too.

use fearless_simd::Simd;
use rayon::prelude::*;

use super::lane::{Lane, larger, when};
use super::order::{Order, Rank};
use super::pooled::fractionations::{Columns, Fractionations};
use crate::data::evidence::Profiles;

pub const MEASURES: [&str; 6] =
    ["pearson", "root_cosine", "whitened", "log_pearson", "log_cosine", "log_whitened"];
/// No two profiles are taken to be closer than this.
const CLOSEST: f32 = 0.002;
/// Logarithms level off under this share of a profile's peak.
const FAINT: f32 = 0.02;

pub struct Closeness([Fractionations; 2]);

/// The profiles of a tile's columns.
pub struct Panel {
    views: [Vec<Option<Columns>>; 2],
    detections: Lane,
}

impl Closeness {
    pub fn new(tables: &[&Profiles], order: &Order) -> Self {
        let logs: Vec<Profiles> = tables.par_iter().map(|table| logarithms(table)).collect();
        Self([tables, &Vec::from_iter(&logs)].map(|tables| Fractionations::new(tables, order)))
    }

    pub fn detections(&self, rank: Rank) -> usize {
        self.0[0].detections(rank)
    }

    pub fn panel(&self, columns: &[Rank]) -> Panel {
        Panel {
            views: self.0.each_ref().map(|view| view.columns(columns)),
            detections: Lane::each(|c| columns.get(c).map_or(0, |&rank| self.detections(rank)) as f32),
        }
    }

    /// A fractionation that has only one of the two counts against them. Absent if none has both.
    #[inline(always)]
    pub fn measure<S: Simd>(&self, simd: S, panel: &Panel, rank: Rank) -> [Lane; MEASURES.len()] {
        let (mut sums, mut shared) = ([Lane::ZERO; MEASURES.len()], Lane::ZERO);
        for (view, sums) in sums.as_chunks_mut::<3>().0.iter_mut().enumerate() {
            for (own, signals) in self.0[view].profiles(rank) {
                let Some(columns) = &panel.views[view][own.experiment as usize] else { continue };
                let (measures, gap) = columns.measure(simd, own, signals);
                for (sum, values) in sums.iter_mut().zip(&measures) {
                    sum.update(|c, sum| {
                        sum - if gap[c] == 0.0 { log2(larger(1.0 - values[c], 0.0) + CLOSEST) } else { 0.0 }
                    });
                }
                if view == 0 {
                    shared.update(|c, shared| shared + f32::from(gap[c] == 0.0));
                }
            }
        }
        let own = self.detections(rank) as f32;
        let weight = Lane::each(|c| when(shared[c] > 0.0, 1.0 / (own * panel.detections[c]).sqrt()));
        for sum in &mut sums {
            sum.update(|c, sum| sum * weight[c]);
        }
        sums
    }
}

/// Within 0.008, from a float's bits, so that it vectorises and is the same on every processor.
#[inline(always)]
fn log2(value: f32) -> f32 {
    let bits = value.to_bits();
    let mantissa = f32::from_bits(bits & 0x007f_ffff | 1f32.to_bits()) - 1.0;
    ((bits >> 23) as i32 - 127) as f32 + mantissa + 0.3466 * mantissa * (1.0 - mantissa)
}

fn around(values: &[f32], at: usize) -> [f32; 3] {
    [at.wrapping_sub(1), at, at + 1].map(|at| values.get(at).map_or(0.0, |value| value.max(0.0)))
}

/// A profile with each lone gap filled by its lower neighbour. Missing and negative are zero.
pub fn bridged(profile: &[f32]) -> Vec<f32> {
    let bridge = |at| match around(profile, at) {
        [before, 0.0, after] => before.min(after),
        [_, value, _] => value,
    };
    (0..profile.len()).map(bridge).collect()
}

/// A profile bridged, and then smoothed over three fractions.
pub fn smoothed(profile: &[f32]) -> Vec<f32> {
    let bridged = bridged(profile);
    (0..profile.len())
        .map(|at| around(&bridged, at))
        .map(|[before, own, after]| 0.2 * before + 0.6 * own + 0.2 * after)
        .collect()
}

/// Squared, since the measures take roots.
fn logarithms(table: &Profiles) -> Profiles {
    let of_row = |(_, row): (_, &[f32])| {
        let smooth = smoothed(row);
        let peak = smooth.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        // Smoothing would make a profile of a lone value.
        let is_profile = crate::pearson::signal(row).nth(1).is_some();
        smooth
            .into_iter()
            .map(move |value| if is_profile { libm::log1pf(value / peak / FAINT).powi(2) } else { 0.0 })
    };
    Profiles {
        columns: table.columns.clone(),
        proteins: table.proteins.clone(),
        values: table.rows().flat_map(of_row).collect(),
        ..Profiles::default()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_quick_logarithm_is_near_the_true_one() {
        for value in (2..2100).map(|step| step as f32 / 1000.0) {
            assert!((super::log2(value) - value.log2()).abs() < 0.008, "{value}");
        }
    }
}
