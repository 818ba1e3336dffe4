//! Column-major bins, in blocks of 64 rows: what vector kernels read.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, i8x64, u8x16};
use rayon::prelude::*;

use crate::kernel::{Kernel, prefetch};
use crate::matrix::Matrix;

/// Scoring takes this many rows at a time.
pub const LANES: usize = 512;
/// Smaller copies are not worth handing to another thread.
const SHARED_COPY: usize = 4096;

/// One feature of 64 rows.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Block(pub [u8; 64]);

impl Block {
    const ABSENT: Self = Self([crate::ABSENT; 64]);

    #[inline(always)]
    pub(crate) fn load<S: Simd>(&self, simd: S) -> i8x64<S> {
        fearless_simd::u8x64::load_array_ref(simd, &self.0).bitcast()
    }

    /// A bit for each row whose bin is above `threshold`.
    #[inline(always)]
    pub(crate) fn above<S: Simd>(&self, simd: S, threshold: u8) -> u64 {
        self.load(simd).simd_gt(threshold as i8).to_bitmask()
    }
}

#[derive(Clone)]
pub struct Blocks {
    features: usize,
    rows: usize,
    /// From one feature to the next. It is odd, or a row's bins would all compete for one set of the cache.
    stride: usize,
    blocks: Vec<Block>,
}

impl Blocks {
    /// Room for at least `rows`, all absent.
    pub fn new(features: usize, rows: usize) -> Self {
        let mut blocks = Self { features, rows: 0, stride: 0, blocks: Vec::new() };
        blocks.reset(rows);
        blocks
    }

    /// As [`Self::new`], in the same memory.
    pub fn reset(&mut self, rows: usize) {
        self.resize(rows.next_multiple_of(LANES));
    }

    fn resize(&mut self, rows: usize) {
        (self.rows, self.stride) = (rows, rows.div_ceil(64) | 1);
        self.blocks.clear();
        self.blocks.resize(self.features * self.stride, Block::ABSENT);
    }

    /// Some rows of a matrix, ready to be scored. What follows them means nothing.
    pub fn of(matrix: &Matrix, rows: &[u32]) -> Self {
        Self::padded(matrix, rows, LANES)
    }

    /// As [`Self::of`], with room for a multiple of `unit` rows.
    pub(crate) fn padded(matrix: &Matrix, rows: &[u32], unit: usize) -> Self {
        let mut blocks = Self::new(matrix.features(), 0);
        blocks.resize(rows.len().next_multiple_of(unit));
        let stride = blocks.stride;
        let copy = |(at, columns)| {
            dispatch!(Kernel::best().level(), simd => transpose(simd, matrix, rows, 64 * at, columns, stride));
        };
        match rows.len() {
            ..SHARED_COPY => blocks.blocks.chunks_mut(64 * stride).enumerate().for_each(copy),
            _ => blocks.blocks.par_chunks_mut(64 * stride).enumerate().for_each(copy),
        }
        blocks
    }

    /// One score for each of `rows`, from a scorer of blocks.
    pub(crate) fn score(
        matrix: &Matrix,
        rows: &[u32],
        scorer: impl Fn(&Self) -> Vec<f32> + Sync + Send,
    ) -> Vec<f32> {
        let score = |rows: &[u32]| scorer(&Self::of(matrix, rows)).into_iter().take(rows.len());
        rows.par_chunks(7 * LANES).flat_map_iter(score).collect()
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    #[inline(always)]
    pub(crate) fn column(&self, feature: usize) -> &[Block] {
        &self.blocks[feature * self.stride..][..self.stride]
    }

    #[inline(always)]
    pub fn block_mut(&mut self, block: usize, feature: usize) -> &mut [u8; 64] {
        &mut self.blocks[feature * self.stride + block].0
    }

    #[inline]
    pub fn bin(&self, row: usize, feature: usize) -> u8 {
        self.blocks[feature * self.stride + row / 64].0[row % 64]
    }

    #[inline]
    pub fn row(&self, row: usize) -> impl Iterator<Item = u8> {
        (0..self.features).map(move |feature| self.bin(row, feature))
    }

    /// Replaces `out` by some whole blocks' rows, each in pieces of 32 features. What pads the last means nothing.
    pub(crate) fn write_rows(&self, rows: Range<usize>, out: &mut Vec<[u8; 32]>) {
        let sixteens = 2 * self.features.div_ceil(32);
        out.resize(rows.len() * sixteens / 2, [0; 32]);
        let out = out.as_flattened_mut().as_chunks_mut::<16>().0;
        dispatch!(Kernel::best().level(), simd => {
            for (row, out) in rows.step_by(16).zip(out.chunks_mut(16 * sixteens)) {
                for part in 0..self.features.div_ceil(16) {
                    let mut square = [u8x16::splat(simd, 0); 16];
                    for (at, line) in square.iter_mut().enumerate() {
                        let block = &self.column((16 * part + at).min(self.features - 1))[row / 64];
                        *line = u8x16::load_array_ref(simd, &block.0.as_chunks().0[row % 64 / 16]);
                    }
                    for (at, line) in turned(square).iter().enumerate() {
                        line.store_array(&mut out[at * sixteens + part]);
                    }
                }
            }
        });
    }
}

#[inline(always)]
fn turned<S: Simd>(mut square: [u8x16<S>; 16]) -> [u8x16<S>; 16] {
    for _ in 0..4 {
        let before = square;
        for at in 0..8 {
            (square[2 * at], square[2 * at + 1]) = before[at].interleave(before[at + 8]);
        }
    }
    square
}

/// Fills `columns` with the features from `first` on, in squares of 16 rows and 16 features.
#[inline(always)]
fn transpose<S: Simd>(
    simd: S,
    matrix: &Matrix,
    rows: &[u32],
    first: usize,
    columns: &mut [Block],
    stride: usize,
) {
    let features = columns.len() / stride;
    for (at, some) in rows.chunks(16).enumerate() {
        for &ahead in rows.iter().skip(16 * (at + 2)).take(16) {
            prefetch(&matrix.row(ahead as usize)[first..first + features]);
        }
        for start in (0..features).step_by(16) {
            let mut square = [u8x16::splat(simd, 0); 16];
            for (at, line) in square.iter_mut().enumerate() {
                let row = some[at.min(some.len() - 1)] as usize;
                *line = u8x16::load_array(simd, matrix.sixteen(row, first + start));
            }
            for (feature, line) in turned(square).iter().enumerate() {
                if let Some(block) = columns.get_mut((start + feature) * stride + at / 4) {
                    line.store_array(&mut block.0.as_chunks_mut().0[at % 4]);
                }
            }
        }
    }
}
