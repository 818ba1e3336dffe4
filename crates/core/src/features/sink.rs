//! Where a part writes the features of a tile. What it does not write is absent.

use std::ops::RangeInclusive;

use fearless_simd::Simd;
use plexmap_trees::{Blocks, Scale};

use super::feature::Feature;
use super::lane::{Lane, WIDTH};
use super::support::Support;
use crate::data::evidence::Kind;

/// One of a part's features.
#[derive(Clone, Copy)]
pub struct Output(pub(super) usize);

/// What becomes of each feature's values when they are binned for a model.
pub struct Binning {
    features: Vec<Binned>,
    columns: usize,
}

struct Binned {
    /// The model's column and its scale, if it has a use for the feature.
    column: Option<(usize, Scale)>,
    supports: Option<(Kind, RangeInclusive<f32>)>,
}

impl Binning {
    /// Each of `columns` has its place in `features`, or else stays absent, and its scale.
    pub fn new(features: &[Feature], columns: impl ExactSizeIterator<Item = (Option<usize>, Scale)>) -> Self {
        let unused = |feature: &Feature| Binned {
            column: None,
            supports: feature.supports.clone().map(|range| (feature.kind, range)),
        };
        let mut binning = Self { features: features.iter().map(unused).collect(), columns: columns.len() };
        for (column, (feature, scale)) in columns.enumerate() {
            feature.into_iter().for_each(|feature| binning.features[feature].column = Some((column, scale)));
        }
        binning
    }

    pub fn columns(&self) -> usize {
        self.columns
    }
}

/// A tile's bins, and its support. That is judged on the values, since a bin may hold some on both sides of a limit.
pub struct BinnedTile {
    pub blocks: Blocks,
    /// For each row and kind of evidence, a bit for each column.
    supports: Vec<[u64; Kind::ALL.len()]>,
}

impl BinnedTile {
    pub(super) fn new(binning: &Binning) -> Self {
        Self { blocks: Blocks::new(binning.columns, 0), supports: Vec::new() }
    }

    pub(super) fn reset(&mut self, rows: usize) {
        self.blocks.reset(rows * WIDTH);
        self.supports.clear();
        self.supports.resize(rows, Default::default());
    }

    /// Of the pair at a row of the blocks.
    pub fn support(&self, at: usize) -> Support {
        Support::new(|kind| self.supports[at / WIDTH][kind as usize] >> (at % WIDTH) & 1 == 1)
    }
}

pub enum Target<'a> {
    /// A lane for each row and feature, row by row.
    Values {
        features: usize,
        lanes: &'a mut [Lane],
    },
    Bins {
        binning: &'a Binning,
        tile: &'a mut BinnedTile,
    },
}

pub struct Sink<'a> {
    pub target: Target<'a>,
    /// Where the features of the part that is writing begin.
    pub first: usize,
}

impl Sink<'_> {
    #[inline(always)]
    pub fn put<S: Simd>(&mut self, simd: S, output: Output, row: usize, values: &Lane) {
        let feature = self.first + output.0;
        match &mut self.target {
            Target::Values { features, lanes } => lanes[row * *features + feature] = *values,
            Target::Bins { binning, tile } => {
                let Binned { column, supports } = &binning.features[feature];
                if let Some((column, scale)) = column {
                    *tile.blocks.block_mut(row, *column) = scale.bins(simd, &values.0);
                }
                if let Some((kind, range)) = supports {
                    tile.supports[row][*kind as usize] |= values.within(simd, range);
                }
            }
        }
    }

    #[inline(always)]
    pub fn put_one(&mut self, output: Output, row: usize, at: usize, value: f32) {
        let feature = self.first + output.0;
        match &mut self.target {
            Target::Values { features, lanes } => lanes[row * *features + feature].0[at] = value,
            Target::Bins { binning, tile } => {
                let Binned { column, supports } = &binning.features[feature];
                if let Some((column, scale)) = column {
                    tile.blocks.block_mut(row, *column)[at] = scale.bin(value);
                }
                if let Some((kind, range)) = supports {
                    tile.supports[row][*kind as usize] |= u64::from(range.contains(&value)) << at;
                }
            }
        }
    }
}
