//! Where a part writes the features of a tile. What it does not write is absent.

use fearless_simd::Simd;
use plexmap_trees::{Blocks, Scale};

use super::lane::Lane;

pub enum Target<'a> {
    /// A lane for each row and feature, row by row.
    Values {
        features: usize,
        lanes: &'a mut [Lane],
    },
    Bins {
        scales: &'a [Scale],
        blocks: &'a mut Blocks,
    },
}

pub struct Sink<'a> {
    pub target: Target<'a>,
    /// Where the features of the part that is writing begin.
    pub first: usize,
}

impl Sink<'_> {
    #[inline(always)]
    pub fn put<S: Simd>(&mut self, simd: S, feature: usize, row: usize, values: &Lane) {
        let feature = self.first + feature;
        match &mut self.target {
            Target::Values { features, lanes } => lanes[row * *features + feature] = *values,
            Target::Bins { scales, blocks } => {
                *blocks.block_mut(row, feature) = scales[feature].bins(simd, &values.0)
            }
        }
    }

    #[inline(always)]
    pub fn put_one(&mut self, feature: usize, row: usize, column: usize, value: f32) {
        let feature = self.first + feature;
        match &mut self.target {
            Target::Values { features, lanes } => lanes[row * *features + feature].0[column] = value,
            Target::Bins { scales, blocks } => {
                blocks.block_mut(row, feature)[column] = scales[feature].bin(value)
            }
        }
    }
}
