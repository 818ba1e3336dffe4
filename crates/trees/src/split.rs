//! The best split of one node among some features, from histograms of gradients.
//!
//! With a gradient of weight × label and a hessian of weight, the gain is the fall in Gini impurity, so
//! the forest and boosting share it.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16, u64x8};

use crate::bins::{ABSENT, BINS};
use crate::kernel::{Kernel, ones};
use crate::rows::Rows;
use crate::rule::{Rule, Sum};

#[derive(Clone, Copy, Debug)]
pub struct Penalty {
    pub l2: f32,
    /// The least hessian on each side of a split.
    pub min_hessian: f32,
}

impl Penalty {
    #[inline(always)]
    fn fit(self, sum: Sum) -> f32 {
        sum.gradient * sum.gradient / (sum.hessian + self.l2)
    }
}

/// Features that are counted in one pass over the rows.
const TOGETHER: usize = 4;

type Histogram = [Sum; BINS];

/// The best split of `rows`, which sum to `total`. `modes` has each feature's most common bin.
pub fn best(rows: &Rows, total: Sum, features: &[u16], modes: &[u8], penalty: Penalty) -> Option<Rule> {
    let (mut histograms, mut best) = ([[Sum::default(); BINS]; TOGETHER], None::<Rule>);
    dispatch!(Kernel::best().level(), simd => {
        for features in features.chunks(TOGETHER) {
            let left_out = count(simd, rows, features, modes, &mut histograms);
            for ((histogram, &feature), left_out) in histograms.iter_mut().zip(features).zip(left_out) {
                let mut used = used_bins(simd, histogram);
                if left_out != 0 {
                    let mode = modes[usize::from(feature)];
                    histogram[usize::from(mode)] = total - sum(simd, histogram);
                    used |= 1 << mode;
                }
                let split = scan(histogram, used, total, feature, penalty);
                if split.is_some_and(|split| best.is_none_or(|best| split.gain > best.gain)) {
                    best = split;
                }
            }
        }
    });
    best
}

/// Fills empty histograms. It leaves out the rows in a feature's mode, which are often most, and returns zero for a
/// feature that has none there.
#[inline(always)]
fn count<S: Simd>(
    simd: S,
    rows: &Rows,
    features: &[u16],
    modes: &[u8],
    histograms: &mut [Histogram; TOGETHER],
) -> [u64; TOGETHER] {
    let columns: [_; TOGETHER] = std::array::from_fn(|at| {
        let feature = usize::from(features[at.min(features.len() - 1)]);
        (rows.sheet.blocks.column(feature), modes[feature] as i8)
    });
    let mut left_out = [0; TOGETHER];
    for &(block, mask) in &rows.masks {
        // All masks come first, so that their cache misses overlap and the loops' ends are known early.
        let mut counted = [0; TOGETHER];
        for (at, (column, mode)) in columns.iter().enumerate() {
            let common = column[block].load(simd).simd_eq(*mode).to_bitmask();
            (counted[at], left_out[at]) = (mask & !common, left_out[at] | mask & common);
        }
        let sums = &rows.sums[block];
        for at in 0..features.len().min(TOGETHER) {
            let (bins, histogram) = (&columns[at].0[block].0, &mut histograms[at]);
            for row in ones(counted[at]) {
                histogram[usize::from(bins[row % 64]) % BINS] += sums[row % 64];
            }
        }
    }
    left_out
}

#[inline(always)]
fn used_bins<S: Simd>(simd: S, histogram: &Histogram) -> u128 {
    let mut used = [0; BINS / 8];
    for (used, sums) in used.iter_mut().zip(bytemuck::cast_slice(histogram)) {
        *used = u64x8::load_array_ref(simd, sums).simd_ne(0).to_bitmask() as u8;
    }
    u128::from_le_bytes(used)
}

#[inline(always)]
fn sum<S: Simd>(simd: S, histogram: &Histogram) -> Sum {
    let mut sums = f32x16::splat(simd, 0.0);
    bytemuck::cast_slice(histogram).iter().for_each(|some| sums += f32x16::load_array_ref(simd, some));
    let mut total = Sum::default();
    sums.as_chunks().0.iter().for_each(|&[gradient, hessian]| total += Sum { gradient, hessian });
    total
}

/// Tries a cut after each used bin but the last, and zeroes the histogram on the way.
#[inline(always)]
fn scan(histogram: &mut Histogram, used: u128, total: Sum, feature: u16, penalty: Penalty) -> Option<Rule> {
    let (mut left, mut previous) = (Sum::default(), 0);
    let (mut best_fit, mut best) = (f32::NEG_INFINITY, None);
    for (base, mut word) in [(0, used as u64), (64, (used >> 64) as u64)] {
        while word != 0 {
            let bin = base + word.trailing_zeros() as u8;
            word &= word - 1;
            let right = total - left;
            if left.hessian >= penalty.min_hessian && right.hessian >= penalty.min_hessian {
                let fit = penalty.fit(left) + penalty.fit(right);
                if fit > best_fit {
                    (best_fit, best) = (fit, Some((previous, bin, left)));
                }
            }
            left += std::mem::take(&mut histogram[usize::from(bin) % BINS]);
            previous = bin;
        }
    }
    best.map(|(below, above, left)| {
        let threshold = if below == ABSENT { ABSENT } else { (below + above - 1) / 2 };
        Rule { feature, threshold, gain: best_fit - penalty.fit(total), left }
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::matrix::Matrix;
    use crate::rows::Sheet;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn histograms_find_the_gain_that_trying_every_cut_finds(
            rows in prop::collection::vec((prop::array::uniform3(0u8..128), any::<bool>()), 2..150),
        ) {
            let matrix = Matrix::new(3, rows.iter().flat_map(|row| row.0).collect());
            let sum = |rows: &mut dyn Iterator<Item = &([u8; 3], bool)>| {
                rows.fold(Sum::default(), |sum, row| Sum {
                    gradient: sum.gradient + f32::from(row.1),
                    hessian: sum.hessian + 1.0,
                })
            };
            let sums: Vec<Sum> = rows.iter().map(|one| sum(&mut [one].into_iter())).collect();
            let node = Rows::new(Sheet::new(&matrix, matrix.all_rows()), &sums);
            let (total, penalty) = (sum(&mut rows.iter()), Penalty { l2: 0.0, min_hessian: 0.5 });
            let gain = |feature: usize, cut: u8| {
                let left = sum(&mut rows.iter().filter(|row| row.0[feature] <= cut));
                penalty.fit(left) + penalty.fit(total - left) - penalty.fit(total)
            };
            let slow = (0..3).flat_map(|f| (0..128).map(move |cut| gain(f, cut))).fold(f32::NAN, f32::max);
            match best(&node, total, &[0, 1, 2], &matrix.modes(&matrix.all_rows()), penalty) {
                Some(fast) => prop_assert_eq!([fast.gain, gain(fast.feature.into(), fast.threshold)], [slow; 2]),
                None => prop_assert!(slow.is_nan()),
            }
        }
    }
}
