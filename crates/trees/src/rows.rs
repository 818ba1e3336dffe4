//! The training rows of a node, as bit masks over a column-major copy of them and some others.
//!
//! Trees on sparse evidence shed a few rows at each split, so most of a node's rows stay together for long. Masks
//! make that cost a comparison for each 64 rows. Rows that have become scattered get a copy of their own.

use std::sync::Arc;

use fearless_simd::dispatch;

use crate::blocks::Blocks;
use crate::kernel::{Kernel, ones};
use crate::matrix::Matrix;
use crate::rule::{Rule, Sum};

/// With fewer rows than this in the average block, they are scattered.
const SCATTERED: usize = 5;
/// Fewer rows than this do not repay a copy.
const FEWEST_COPIED: usize = 24;

/// Some rows of a matrix.
pub struct Sheet {
    pub blocks: Blocks,
    /// Where each is in the matrix.
    origins: Vec<u32>,
}

impl Sheet {
    pub fn new(matrix: &Matrix, origins: Vec<u32>) -> Arc<Self> {
        Arc::new(Self { blocks: Blocks::padded(matrix, &origins, 64), origins })
    }
}

pub struct Rows {
    pub sheet: Arc<Sheet>,
    /// What each row of the sheet weighs in this tree, block by block.
    pub sums: Arc<[[Sum; 64]]>,
    /// The blocks that hold any of the rows, and which those are.
    pub masks: Vec<(usize, u64)>,
    pub count: usize,
}

impl Rows {
    /// The rows of `sheet` that have a positive hessian.
    pub fn new(sheet: Arc<Sheet>, sums: &[Sum]) -> Self {
        let padded = |sums: &[Sum]| std::array::from_fn(|at| sums.get(at).copied().unwrap_or_default());
        let mask = |sums: &[Sum]| sums.iter().rfold(0, |mask, sum| mask << 1 | u64::from(sum.hessian > 0.0));
        Self::masked(
            sheet,
            sums.chunks(64).map(padded).collect(),
            sums.chunks(64).map(mask).enumerate().collect(),
        )
    }

    #[inline(always)]
    fn masked(sheet: Arc<Sheet>, sums: Arc<[[Sum; 64]]>, mut masks: Vec<(usize, u64)>) -> Self {
        masks.retain(|&(_, mask)| mask != 0);
        Self { sheet, sums, count: masks.iter().map(|(_, mask)| mask.count_ones() as usize).sum(), masks }
    }

    pub fn total(&self) -> Sum {
        let sums = self.places().map(|place| self.sums.as_flattened()[place]);
        let (gradient, hessian) =
            sums.fold((0.0, 0.0), |(g, h), sum| (g + f64::from(sum.gradient), h + f64::from(sum.hessian)));
        Sum { gradient: gradient as f32, hessian: hessian as f32 }
    }

    fn places(&self) -> impl Iterator<Item = usize> {
        self.masks.iter().flat_map(|&(block, mask)| ones(mask).map(move |at| 64 * block + at))
    }

    /// The same rows in the same order, on a sheet of their own if they are scattered.
    pub fn gathered(self, matrix: &Matrix) -> Self {
        if self.count < FEWEST_COPIED || self.count >= SCATTERED * self.masks.len() {
            return self;
        }
        let (mut origins, mut sums) = (Vec::with_capacity(self.count), Vec::with_capacity(self.count));
        self.places().for_each(|place| {
            origins.push(self.sheet.origins[place]);
            sums.push(self.sums.as_flattened()[place]);
        });
        Self::new(Sheet::new(matrix, origins), &sums)
    }

    /// Those that go left, and those that go right.
    pub fn divide(self, split: Rule) -> [Self; 2] {
        let Self { sheet, sums, masks: mut left, .. } = self;
        let mut right = left.clone();
        dispatch!(Kernel::best().level(), simd => {
            let column = sheet.blocks.column(split.feature.into());
            for ((block, left), (_, right)) in left.iter_mut().zip(&mut right) {
                *right &= column[*block].above(simd, split.threshold);
                *left ^= *right;
            }
            [Self::masked(sheet.clone(), sums.clone(), left), Self::masked(sheet, sums, right)]
        })
    }
}
