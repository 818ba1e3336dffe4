//! From a feature's values to bytes.
//!
//! Bins are evenly spaced on a scale that is linear near a centre and logarithmic away from it. Unlike
//! quantile bins this needs no search, so binning costs a few vector instructions, and it keeps resolution
//! in the tails, where the rare positives lie.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16};

/// Bins fit in seven bits, so that signed byte comparisons serve.
pub const BINS: usize = 128;
/// The bin of a missing value: below every other, so that a split can set it apart.
pub const ABSENT: u8 = 0;

const TOP: f32 = (BINS - 1) as f32;
/// Adding 2^23 rounds into the low bits, which vectorises where a checked cast does not.
const ROUNDER: f32 = 8_388_608.0;
/// Enough values to choose a scale's shape.
const PROBES: usize = 512;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    pub centre: f32,
    pub stretch: f32,
    pub offset: f32,
    pub step: f32,
}

impl Scale {
    /// The scale that spreads the distinct `values` most evenly. NaN is ignored.
    pub fn fit(values: impl IntoIterator<Item = f32>) -> Self {
        let mut values: Vec<f32> = values.into_iter().filter(|value| value.is_finite()).collect();
        values.sort_unstable_by(f32::total_cmp);
        values.dedup();
        let (low, high) = match values[..] {
            [low, .., high] => (low, high),
            [only] => (only - only.abs().max(1.0), only + only.abs().max(1.0)),
            [] => (0.0, 1.0),
        };
        let probes: Vec<f32> = values.iter().copied().step_by(values.len().div_ceil(PROBES).max(1)).collect();
        let mut best = Self::spanning(low, high, low, 1.0);
        let mut best_evenness = best.evenness(&probes);
        for centre in [low, 0f32.clamp(low, high), high] {
            for octaves in [2, 4, 6, 8, 11, 14, 18, 24, 32] {
                let scale = Self::spanning(low, high, centre, 2f32.powi(octaves));
                let evenness = scale.evenness(&probes);
                if evenness > best_evenness * 1.02 {
                    (best, best_evenness) = (scale, evenness);
                }
            }
        }
        best
    }

    fn spanning(low: f32, high: f32, centre: f32, linear_parts: f32) -> Self {
        let stretch = (linear_parts / (high - low)).clamp(f32::MIN_POSITIVE, f32::MAX);
        let mut scale = Self { centre, stretch, offset: 0.0, step: 1.0 };
        let (first, last) = (scale.warp(low), scale.warp(high));
        scale.step = (TOP - 1.0) / (last - first).max(1.0);
        scale.offset = 1.0 - first * scale.step;
        scale
    }

    /// Grows with the number of bins in use, and does not mind that some are crowded.
    fn evenness(&self, values: &[f32]) -> f32 {
        let mut counts = [0f32; BINS];
        values.iter().for_each(|&value| counts[usize::from(self.bin(value))] += 1.0);
        counts.iter().map(|count| count.sqrt()).sum()
    }

    /// A float's bits are a piecewise linear logarithm of it.
    #[inline(always)]
    fn warp(&self, value: f32) -> f32 {
        let distance = (value - self.centre) * self.stretch;
        let bits = (distance.abs() + 1.0).to_bits().wrapping_sub(1f32.to_bits());
        (bits as i32 as f32).copysign(distance)
    }

    #[inline(always)]
    pub fn bin(&self, value: f32) -> u8 {
        let position = self.warp(value) * self.step + self.offset;
        let position = if position > 1.0 { position } else { 1.0 };
        let position = if position < TOP { position } else { TOP };
        let bin = (position + ROUNDER).to_bits() as u8;
        if value.is_nan() { ABSENT } else { bin }
    }

    /// [`Self::bin`] of each value. Narrowing saturates, which is most of the clamp.
    #[inline(always)]
    pub fn bins<S: Simd>(&self, simd: S, values: &[f32; 64]) -> [u8; 64] {
        let mut bins = [i32x16::splat(simd, 0); 4];
        for (bins, values) in bins.iter_mut().zip(values.as_chunks().0) {
            let values = f32x16::load_array_ref(simd, values);
            let distance = (values - self.centre) * self.stretch;
            let bits = (distance.abs() + 1.0).bitcast::<i32x16<S>>() - 1f32.to_bits() as i32;
            let position = bits.to_float::<f32x16<S>>().copysign(distance) * self.step + self.offset;
            let rounded = (position.max(1.0) + ROUNDER).bitcast::<i32x16<S>>() - ROUNDER.to_bits() as i32;
            *bins = values.is_nan().select(i32x16::splat(simd, ABSENT.into()), rounded);
        }
        let [a, b, c, d] = bins;
        a.saturating_narrow(b).saturating_narrow(c.saturating_narrow(d)).to_bytes().to_array()
    }
}
