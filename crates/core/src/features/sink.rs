//! Where a part writes the features of a tile. What it does not write is absent.

use plexmap_trees::{Blocks, LANES, Scale};

use super::lane::{Lane, WIDTH};

pub const ROWS_PER_BLOCK: usize = LANES / WIDTH;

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
    pub fn put(&mut self, feature: usize, row: usize, values: &Lane) {
        let feature = self.first + feature;
        match &mut self.target {
            Target::Values { features, lanes } => lanes[row * *features + feature] = *values,
            Target::Bins { scales, blocks } => {
                let (scale, mut bins) = (scales[feature], [0; WIDTH]);
                for (bin, &value) in bins.iter_mut().zip(&values.0) {
                    *bin = scale.bin(value);
                }
                blocks.column_mut(row / ROWS_PER_BLOCK, feature).as_chunks_mut().0[row % ROWS_PER_BLOCK] =
                    bins;
            }
        }
    }

    #[inline(always)]
    pub fn put_one(&mut self, feature: usize, row: usize, column: usize, value: f32) {
        let feature = self.first + feature;
        match &mut self.target {
            Target::Values { features, lanes } => lanes[row * *features + feature].0[column] = value,
            Target::Bins { scales, blocks } => {
                let lane = row % ROWS_PER_BLOCK * WIDTH + column;
                blocks.column_mut(row / ROWS_PER_BLOCK, feature)[lane] = scales[feature].bin(value);
            }
        }
    }
}
