//! One value for each column of a tile. Loops over a lane compile to a few vector instructions.

use std::ops::RangeInclusive;

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use plexmap_trees::ones;

pub const WIDTH: usize = 64;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Lane(pub [f32; WIDTH]);

impl Lane {
    pub const ZERO: Self = Self([0.0; WIDTH]);

    #[inline(always)]
    pub fn each(value: impl Fn(usize) -> f32) -> Self {
        let mut lane = Self::ZERO;
        for (column, slot) in lane.0.iter_mut().enumerate() {
            *slot = value(column);
        }
        lane
    }

    /// `values` at `columns`, and NaN past the last column.
    pub fn gather(values: &[f32], columns: &[u32]) -> Self {
        Self::each(|column| columns.get(column).map_or(f32::NAN, |&rank| values[rank as usize]))
    }

    /// As many values from column `first` on as one instruction takes.
    #[inline(always)]
    pub fn vector<S: Simd>(&self, simd: S, first: usize) -> S::f32s {
        S::f32s::from_slice(simd, &self.0[first..][..S::f32s::LEN])
    }

    /// A bit for each column whose value is in `range`.
    #[inline(always)]
    pub fn within<S: Simd>(&self, simd: S, range: &RangeInclusive<f32>) -> u64 {
        let mut mask = 0;
        for (at, values) in self.0.as_chunks().0.iter().enumerate() {
            let values = f32x16::load_array_ref(simd, values);
            mask |= (values.simd_ge(*range.start()) & values.simd_le(*range.end())).to_bitmask() << (16 * at);
        }
        mask
    }

    /// The columns whose value is positive.
    #[inline(always)]
    pub fn above_zero<S: Simd>(&self, simd: S) -> impl Iterator<Item = usize> {
        ones(self.within(simd, &(f32::MIN_POSITIVE..=f32::INFINITY)))
    }

    #[inline(always)]
    pub fn update(&mut self, value: impl Fn(usize, f32) -> f32) {
        for (column, slot) in self.0.iter_mut().enumerate() {
            *slot = value(column, *slot);
        }
    }
}

impl std::ops::Index<usize> for Lane {
    type Output = f32;

    #[inline(always)]
    fn index(&self, column: usize) -> &f32 {
        &self.0[column]
    }
}

/// `N` sums over `items`, each of a lane times a factor.
#[inline(always)]
pub fn sums_of_products<'a, S: Simd, T: Copy, const N: usize>(
    simd: S,
    items: impl Iterator<Item = T> + Clone,
    terms: impl Fn(T) -> [(&'a Lane, f32); N],
) -> [Lane; N] {
    sums(
        simd,
        items,
        #[inline(always)]
        |item, first, sums: &mut [S::f32s; N]| {
            for (sum, (lane, factor)) in sums.iter_mut().zip(terms(item)) {
                *sum = lane.vector(simd, first).mul_add(factor, *sum);
            }
        },
    )
}

/// `N` sums over `items`. `add` gets an item, and the sums of one vector of columns and which is their first. Items
/// come in order, so a pair's result does not depend on its place in a tile.
#[inline(always)]
pub fn sums<S: Simd, T: Copy, const N: usize>(
    simd: S,
    items: impl Iterator<Item = T> + Clone,
    add: impl Fn(T, usize, &mut [S::f32s; N]),
) -> [Lane; N] {
    // As many columns at a time as keep all of the sums in registers.
    const MOST: usize = 8;
    let (length, registers) = (S::f32s::LEN, if S::f32s::LEN == 16 { 24 } else { 12 });
    let vectors = (1 << (registers / N).ilog2()).min(MOST).min(WIDTH / length);
    let mut lanes = [Lane::ZERO; N];
    for first in (0..WIDTH).step_by(vectors * length) {
        let mut sums = [[S::f32s::splat(simd, 0.0); N]; MOST];
        for item in items.clone() {
            for (at, sums) in sums.iter_mut().enumerate().take(vectors) {
                add(item, first + at * length, sums);
            }
        }
        for (at, sums) in sums.iter().enumerate().take(vectors) {
            for (lane, sum) in lanes.iter_mut().zip(sums) {
                sum.store_slice(&mut lane.0[first + at * length..][..length]);
            }
        }
    }
    lanes
}

/// `value`, or absent.
#[inline(always)]
pub fn when(present: bool, value: f32) -> f32 {
    if present { value } else { f32::NAN }
}

/// `a` if it is the larger, so `b` if either is NaN: one instruction, where `f32::max` takes three.
#[inline(always)]
pub fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline(always)]
pub fn smaller(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// Takes rounding error off a correlation. NaN stays.
#[inline(always)]
pub fn bounded(correlation: f32) -> f32 {
    larger(-1.0, smaller(1.0, correlation))
}
