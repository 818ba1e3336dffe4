//! The best split of one node among some features, from histograms of gradients.
//!
//! With a gradient of weight × label and a hessian of weight, the gain is the fall in Gini impurity, so
//! the forest and boosting share it.

use crate::bins::{ABSENT, BINS};
use crate::kernel::prefetch;
use crate::matrix::Matrix;

/// A training row as one tree sees it. The hessian is positive.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sample {
    pub row: u32,
    pub sum: Sum,
}

#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(8))]
pub struct Sum {
    pub gradient: f32,
    pub hessian: f32,
}

impl std::ops::AddAssign for Sum {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = Self { gradient: self.gradient + other.gradient, hessian: self.hessian + other.hessian };
    }
}

impl std::ops::Sub for Sum {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self { gradient: self.gradient - other.gradient, hessian: self.hessian - other.hessian }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Penalty {
    pub l2: f32,
    /// The least hessian on each side of a split.
    pub min_hessian: f32,
}

impl Penalty {
    fn fit(self, sum: Sum) -> f32 {
        sum.gradient * sum.gradient / (sum.hessian + self.l2)
    }
}

/// Rows whose bin is above `threshold` go right.
#[derive(Clone, Copy, Debug)]
pub struct Split {
    pub feature: u16,
    pub threshold: u8,
    pub gain: f32,
    pub left: Sum,
}

/// Far enough ahead to hide a miss in the last-level cache.
const LOOKAHEAD: usize = 12;
/// Below this many rows it is cheaper to note the bins in use than to look for them.
const SMALL_NODE: usize = 48;

/// Histograms, kept zeroed between searches.
#[derive(Default)]
pub struct Search {
    histograms: Vec<[Sum; BINS]>,
}

impl Search {
    pub fn best(
        &mut self,
        matrix: &Matrix,
        samples: &[Sample],
        total: Sum,
        features: &[u16],
        penalty: Penalty,
    ) -> Option<Split> {
        if self.histograms.len() < features.len() {
            self.histograms.resize(features.len(), [Sum::default(); BINS]);
        }
        let small = samples.len() < SMALL_NODE;
        if !small {
            let passes = [
                Self::accumulate::<1>,
                Self::accumulate::<2>,
                Self::accumulate::<3>,
                Self::accumulate::<4>,
                Self::accumulate::<5>,
                Self::accumulate::<6>,
                Self::accumulate::<7>,
                Self::accumulate::<8>,
            ];
            for (histograms, features) in
                self.histograms.chunks_mut(passes.len()).zip(features.chunks(passes.len()))
            {
                passes[features.len() - 1](histograms, matrix, samples, features);
            }
        }
        let mut best: Option<Split> = None;
        for (histogram, &feature) in self.histograms.iter_mut().zip(features) {
            let mut used = 0u128;
            if small {
                for sample in samples {
                    let bin = usize::from(matrix.row(sample.row as usize)[usize::from(feature)]) % BINS;
                    histogram[bin] += sample.sum;
                    used |= 1 << bin;
                }
            } else {
                let half = |sums: &[Sum]| sums.iter().rfold(0u64, |m, s| m << 1 | u64::from(s.hessian > 0.0));
                used = u128::from(half(&histogram[..64])) | u128::from(half(&histogram[64..])) << 64;
            }
            let split = scan(histogram, used, total, feature, penalty);
            if split.is_some_and(|split| best.is_none_or(|best| split.gain > best.gain)) {
                best = split;
            }
        }
        best
    }

    /// Counts `N` features in one pass. A row's bins are all read before any is counted, so that no read waits
    /// behind a write.
    fn accumulate<const N: usize>(
        histograms: &mut [[Sum; BINS]],
        matrix: &Matrix,
        samples: &[Sample],
        features: &[u16],
    ) {
        let (histograms, features): (_, [usize; N]) =
            (&mut histograms[..N], std::array::from_fn(|at| features[at].into()));
        assert!(features.iter().all(|&feature| feature < matrix.features()));
        for (at, sample) in samples.iter().enumerate() {
            if let Some(ahead) = samples.get(at + LOOKAHEAD) {
                prefetch(matrix.row(ahead.row as usize));
            }
            let (row, sum) = (matrix.row(sample.row as usize), sample.sum);
            let bins = features.map(|feature| row[feature]);
            (0..N).for_each(|at| histograms[at][usize::from(bins[at]) % BINS] += sum);
        }
    }
}

/// Tries a cut after each used bin but the last, and zeroes the histogram on the way.
fn scan(
    histogram: &mut [Sum; BINS],
    used: u128,
    total: Sum,
    feature: u16,
    penalty: Penalty,
) -> Option<Split> {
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
        Split { feature, threshold, gain: best_fit - penalty.fit(total), left }
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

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
            let samples: Vec<Sample> =
                (0..).zip(&rows).map(|(row, one)| Sample { row, sum: sum(&mut [one].into_iter()) }).collect();
            let (total, penalty) = (sum(&mut rows.iter()), Penalty { l2: 0.0, min_hessian: 0.5 });
            let gain = |feature: usize, cut: u8| {
                let left = sum(&mut rows.iter().filter(|row| row.0[feature] <= cut));
                penalty.fit(left) + penalty.fit(total - left) - penalty.fit(total)
            };
            let slow = (0..3).flat_map(|f| (0..128).map(move |cut| gain(f, cut))).fold(f32::NAN, f32::max);
            match Search::default().best(&matrix, &samples, total, &[0, 1, 2], penalty) {
                Some(fast) => prop_assert_eq!([fast.gain, gain(fast.feature.into(), fast.threshold)], [slow; 2]),
                None => prop_assert!(slow.is_nan()),
            }
        }
    }
}
