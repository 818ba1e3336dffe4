//! Splits one profile at the valleys that noise does not explain.

use std::ops::Range;

use crate::features::bridged;

/// A peak has at least this share of its protein's signal.
const LEAST_SHARE: f32 = 0.03;
/// A valley must lie this share under the lower of its two peaks,
const LEAST_DIP: f32 = 0.08;
/// and this many standard deviations of the noise.
const DIP_IN_NOISE: f32 = 1.5;

/// Ratios have a baseline, and a peak must stand this many standard deviations above it.
const OVER_BASE: f32 = 6.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Peak {
    /// A position among the columns, from 0.
    pub apex: f32,
    /// Of the protein's signal.
    pub share: f32,
    /// At half height, in columns.
    pub width: f32,
    pub columns: Range<usize>,
}

/// Gaussian weights, from the centre outward.
pub fn kernel(deviation: f32) -> Vec<f32> {
    (0..=(2.5 * deviation) as usize).map(|at| libm::expf(-0.5 * (at as f32 / deviation).powi(2))).collect()
}

pub fn smoothed(values: &[f32], kernel: &[f32]) -> Vec<f32> {
    let mean = |at: usize| {
        let near = at.saturating_sub(kernel.len() - 1)..values.len().min(at + kernel.len());
        let weight = |other: usize| kernel[other.abs_diff(at)];
        near.clone().map(|other| weight(other) * values[other]).sum::<f32>() / near.map(weight).sum::<f32>()
    };
    (0..values.len()).map(mean).collect()
}

/// A profile without gaps. A zero among counts is a measurement, so those are not bridged.
pub fn amounts(profile: &[f32], are_counts: bool) -> Vec<f32> {
    if are_counts { profile.iter().map(|value| value.max(0.0)).collect() } else { bridged(profile) }
}

pub fn peaks(profile: &[f32], kernel: &[f32], are_counts: bool) -> Vec<Peak> {
    // Scaled, so that sums of squares of intensities cannot overflow.
    let scale = profile.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
    let values: Vec<f32> = amounts(profile, are_counts).into_iter().map(|value| value / scale).collect();
    let (smooth, total) = (smoothed(&values, kernel), values.iter().sum::<f32>());
    let both_sides = |power: i32| 2.0 * kernel.iter().map(|weight| weight.powi(power)).sum::<f32>() - 1.0;
    let left_by_smoothing = both_sides(2).sqrt() / both_sides(1);
    let roughness = values.iter().zip(&smooth).map(|(raw, smooth)| (raw - smooth).abs()).sum::<f32>() / total;
    let noise = |height: f32| {
        left_by_smoothing * if are_counts { (height / scale).sqrt() } else { 1.5 * roughness * height }
    };

    let height = |at: usize| smooth.get(at).copied().unwrap_or(0.0);
    let mut sorted = smooth.clone();
    let base = *sorted.select_nth_unstable_by(smooth.len() / 4, f32::total_cmp).1;
    let is_top = |&at: &usize| {
        smooth[at] > height(at.wrapping_sub(1)).max(base + OVER_BASE * noise(base))
            && smooth[at] >= height(at + 1)
    };
    let mut tops: Vec<usize> = (0..smooth.len()).filter(is_top).collect();
    let valley =
        |from: usize, to: usize| (from..to).min_by(|&a, &b| smooth[a].total_cmp(&smooth[b])).unwrap_or(from);
    let clearness = |&[a, b]: &[usize; 2]| {
        let lower = smooth[a].min(smooth[b]);
        (lower - smooth[valley(a, b)]) / (LEAST_DIP * lower).max(DIP_IN_NOISE * noise(lower))
    };
    while let Some((at, _)) = tops
        .array_windows()
        .map(clearness)
        .enumerate()
        .filter(|dip| dip.1 < 1.0)
        .min_by(|a, b| a.1.total_cmp(&b.1))
    {
        tops.remove(at + usize::from(smooth[tops[at]] >= smooth[tops[at + 1]]));
    }

    let inner = tops.array_windows().map(|&[a, b]| valley(a, b) + 1);
    let bounds: Vec<usize> = [0].into_iter().chain(inner).chain([smooth.len()]).collect();
    let peak = |(&top, &[start, end]): (&usize, &[usize; 2])| {
        let share = values[start..end].iter().sum::<f32>() / total;
        let seen = profile[start..end].iter().filter(|&&value| value > 0.0).count();
        // The centre of the upper part is steadier than the highest point.
        let above =
            |level: f32| (start..end).map(move |at| (at as f32, (height(at) / height(top) - level).max(0.0)));
        let apex = above(0.6).map(|(at, excess)| at * excess).sum::<f32>()
            / above(0.6).map(|point| point.1).sum::<f32>();
        let width = above(0.4).map(|(_, excess)| (excess / 0.2).min(1.0)).sum();
        (share >= LEAST_SHARE && seen > 1).then_some(Peak { apex, share, width, columns: start..end })
    };
    tops.iter().zip(bounds.array_windows()).filter_map(peak).collect()
}
