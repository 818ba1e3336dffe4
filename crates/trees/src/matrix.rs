//! Binned features, row by row.

use rayon::prelude::*;

use crate::bins::{BINS, Scale};

/// Row-major bins: a row is a cache line or two, so any rows are cheap to pick out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Matrix {
    features: usize,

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

    /// Bins `rows`: feature `f` is `value(row, f)` on `scales[f]`.
    pub fn of_values<R: Sync>(rows: &[R], scales: &[Scale], value: impl Fn(&R, usize) -> f32 + Sync) -> Self {
        let mut bins = vec![0; rows.len() * scales.len()];
        bins.par_chunks_mut(scales.len()).zip(rows).for_each(|(bins, row)| {
            bins.iter_mut()
                .zip(scales)
                .enumerate()
                .for_each(|(at, (bin, scale))| *bin = scale.bin(value(row, at)));
        });
        Self::new(scales.len(), bins)
    }

    pub fn select(&self, rows: &[u32], features: &[usize]) -> Self {
        let bins =
            rows.iter().flat_map(|&row| features.iter().map(move |&feature| self.row(row as usize)[feature]));
        Self::new(features.len(), bins.collect())
    }

    pub fn all_rows(&self) -> Vec<u32> {
        (0..self.rows() as u32).collect()
    }
}
