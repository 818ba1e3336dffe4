//! One value for each column of a tile. Loops over a lane compile to a few vector instructions.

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

    /// The columns whose value is positive.
    #[inline(always)]
    pub fn above_zero<S: Simd>(&self, simd: S) -> impl Iterator<Item = usize> {
        let mut mask = 0;
        for (at, values) in self.0.as_chunks().0.iter().enumerate() {
            mask |= f32x16::load_array_ref(simd, values).simd_gt(0.0).to_bitmask() << (16 * at);
        }
        ones(mask)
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

/// `N` sums over `items`, each of a lane times a factor. Terms are added in order, so a pair's result does not
/// depend on its place in a tile.
#[inline(always)]
pub fn sums_of_products<'a, S: Simd, T, const N: usize>(
    simd: S,
    items: impl Iterator<Item = T> + Clone,
    terms: impl Fn(T) -> [(&'a Lane, f32); N],
) -> [Lane; N] {
    // As many columns at a time as keep all of the sums in registers.
    const MOST: usize = 8;
    let (length, registers) = (S::f32s::LEN, if S::f32s::LEN == 16 { 24 } else { 12 });
    let vectors = (1 << (registers / N).ilog2()).min(MOST).min(WIDTH / length);
    let mut lanes = [Lane::ZERO; N];
    for first in (0..WIDTH).step_by(vectors * length) {
        let mut sums = [[S::f32s::splat(simd, 0.0); MOST]; N];
        for item in items.clone() {
            for (sums, (lane, factor)) in sums.iter_mut().zip(terms(item)) {
                for (at, sum) in sums.iter_mut().enumerate().take(vectors) {
                    *sum = S::f32s::from_slice(simd, &lane.0[first + at * length..][..length])
                        .mul_add(factor, *sum);
                }
            }
        }
        for (lane, sums) in lanes.iter_mut().zip(sums) {
            for (at, sum) in sums.iter().enumerate().take(vectors) {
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
