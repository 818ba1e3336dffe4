//! Binned features, row by row.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::bins::{BINS, Scale};
use crate::blocks::{Blocks, LANES};

/// Row-major bins: a row is a cache line or two, so any rows are cheap to pick out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Matrix {
    features: usize,
    #[serde(with = "serde_bytes")]
    bins: Vec<u8>,
}

impl Matrix {
    /// `bins` holds whole rows of `features` (at least one) values below [`BINS`].
    pub fn new(features: usize, bins: Vec<u8>) -> Self {
        assert!(features > 0 && bins.len().is_multiple_of(features));
        Self { features, bins }
    }

    pub fn features(&self) -> usize {
        self.features
    }

    pub fn rows(&self) -> usize {
        self.bins.len() / self.features.max(1)
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[u8] {
        &self.bins[row * self.features..][..self.features]
    }

    /// Sixteen bins from a feature of a row on. Those past the row's end mean nothing.
    #[inline(always)]
    pub(crate) fn sixteen(&self, row: usize, feature: usize) -> [u8; 16] {
        #[cold]
        fn padded(bins: &[u8]) -> [u8; 16] {
            std::array::from_fn(|at| bins.get(at).copied().unwrap_or(0))
        }
        let bins = &self.bins[row * self.features + feature..];
        bins.first_chunk().copied().unwrap_or_else(|| padded(bins))
    }

    /// Each feature's most common bin, in a sample of `rows`.
    pub(crate) fn modes(&self, rows: &[u32]) -> Vec<u8> {
        let mut counts = vec![[0u32; BINS]; self.features];
        for &row in rows.iter().step_by(rows.len().div_ceil(1000).max(1)) {
            counts
                .iter_mut()
                .zip(self.row(row as usize))
                .for_each(|(counts, &bin)| counts[usize::from(bin)] += 1);
        }
        counts.iter().map(|counts| (0..BINS).max_by_key(|&bin| counts[bin]).unwrap_or(0) as u8).collect()
    }

    pub fn select(&self, rows: impl IntoIterator<Item = usize>) -> Self {
        let rows = rows.into_iter();
        let mut bins = Vec::with_capacity(rows.size_hint().0 * self.features);
        rows.for_each(|row| bins.extend_from_slice(self.row(row)));
        Self { features: self.features, bins }
    }

    /// Bins rows of `N` values, on scales fitted to them.
    pub fn of_values<const N: usize>(rows: &[[f32; N]]) -> Self {
        let sample = || rows.iter().step_by(rows.len().div_ceil(20_000).max(1));
        let scales: Vec<Scale> =
            (0..N).into_par_iter().map(|at| Scale::fit(sample().map(|row| row[at]))).collect();
        let bins: Vec<[u8; N]> =
            rows.par_iter().map(|row| std::array::from_fn(|at| scales[at].bin(row[at]))).collect();
        Self::new(N, bins.into_flattened())
    }

    pub fn select_features(&self, features: &[usize]) -> Self {
        let rows = self.bins.chunks_exact(self.features);
        Self::new(features.len(), rows.flat_map(|row| features.iter().map(|&f| row[f])).collect())
    }

    /// One score for each of `rows`, from a scorer of blocks.
    pub(crate) fn score(&self, rows: &[u32], scorer: impl Fn(&Blocks) -> Vec<f32> + Sync + Send) -> Vec<f32> {
        let score = |rows: &[u32]| scorer(&Blocks::of(self, rows)).into_iter().take(rows.len());
        rows.par_chunks(7 * LANES).flat_map_iter(score).collect()
    }

    pub fn all_rows(&self) -> Vec<u32> {
        (0..self.rows() as u32).collect()
    }
}
