//! Binned features in the two layouts that growing and scoring each want.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::bins::Scale;

/// Rows that are scored together.
pub const LANES: usize = 256;

/// Row-major bins: a row is a cache line or two, whichever features a split looks at.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Matrix {
    features: usize,
    #[serde(with = "serde_bytes")]
    bins: Vec<u8>,
}

impl Matrix {
    /// `bins` holds whole rows of `features` (at least one) values below [`crate::BINS`].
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

    /// The rows in column-major groups of `rows`, the last padded with absent values.
    pub(crate) fn tiles(&self, rows: usize) -> impl IndexedParallelIterator<Item = Blocks> {
        self.bins.par_chunks(rows * self.features).map(|bins| {
            let mut blocks = Blocks::new(self.features, bins.len() / self.features);
            let groups = bins.chunks(LANES * self.features);
            for (block, group) in blocks.columns.chunks_exact_mut(self.features).zip(groups) {
                for (lane, row) in group.chunks_exact(self.features).enumerate() {
                    block.iter_mut().zip(row).for_each(|(column, &bin)| column.0[lane] = bin);
                }
            }
            blocks
        })
    }

    /// One score a row, from a scorer of tiles.
    pub(crate) fn score(&self, scorer: impl Fn(&Blocks) -> Vec<f32> + Sync + Send) -> Vec<f32> {
        let mut scores: Vec<f32> = self.tiles(16 * LANES).flat_map_iter(|tile| scorer(&tile)).collect();
        scores.truncate(self.rows());
        scores
    }
}

/// One feature of one block.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Column(pub [u8; LANES]);

/// Column-major bins in blocks of [`LANES`] rows, each small enough for the first-level cache.
#[derive(Clone)]
pub struct Blocks {
    pub(crate) features: usize,
    pub(crate) columns: Vec<Column>,
}

impl Blocks {
    /// Room for at least `rows`, all absent.
    pub fn new(features: usize, rows: usize) -> Self {
        Self { features, columns: vec![Column([0; LANES]); features * rows.div_ceil(LANES)] }
    }

    /// As [`Self::new`], in the same memory.
    pub fn reset(&mut self, rows: usize) {
        self.columns.clear();
        self.columns.resize(self.features * rows.div_ceil(LANES), Column([0; LANES]));
    }

    pub fn rows(&self) -> usize {
        self.columns.len() / self.features * LANES
    }

    #[inline(always)]
    pub fn column_mut(&mut self, block: usize, feature: usize) -> &mut [u8; LANES] {
        &mut self.columns[block * self.features + feature].0
    }

    #[inline]
    pub fn bin(&self, row: usize, feature: usize) -> u8 {
        self.columns[row / LANES * self.features + feature].0[row % LANES]
    }

    #[inline]
    pub fn row(&self, row: usize) -> impl Iterator<Item = u8> {
        (0..self.features).map(move |feature| self.bin(row, feature))
    }

    pub(crate) fn blocks(&self) -> impl Iterator<Item = &[Column]> {
        self.columns.chunks_exact(self.features)
    }
}
